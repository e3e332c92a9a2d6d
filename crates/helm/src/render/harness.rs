//! Helm's engine as a library, the way that a test runner uses it.

use std::fmt;
use std::sync::Arc;

use helmloupe_template::KeyPool;
use helmloupe_text::data::Node;

/// With one, none of `helm template`'s checks of the chart are made: it may be a library, lack
/// dependencies, or ask for another Kubernetes. The render stays on the calling thread.
pub trait Harness: fmt::Debug + Send + Sync {
    /// Whether the template of this name takes part. Those that start with `_` always do.
    fn loads(&self, template: &str) -> bool;

    fn facts(&self) -> Facts<'_>;

    /// Where generated keys come from.
    fn keys(&self) -> Arc<KeyPool>;

    /// Answers `lookup`, in place of [`Options::cluster`](super::Options::cluster).
    fn lookup(&self, version: &str, kind: &str, namespace: &str, name: &str) -> Option<Node>;
}

/// What templates see that no flag of Helm's can set.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub revision: i64,
    /// For the top chart and the subcharts directly below it.
    pub chart_version: Option<&'a str>,
    pub app_version: Option<&'a str>,
    /// The major and the minor version, which need not be numbers: `29+`.
    pub kubernetes: Option<(&'a str, &'a str)>,
}

impl Default for Facts<'_> {
    fn default() -> Self {
        Self { revision: 1, chart_version: None, app_version: None, kubernetes: None }
    }
}
