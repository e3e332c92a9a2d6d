//! One YAML document of the output.

use crate::dialect::Reading;
use crate::text::Text;

#[derive(Clone, Debug)]
pub struct Manifest {
    /// As in Helm's `# Source:` line: `demo/templates/x.yaml`.
    pub template: String,
    pub text: Text,
    /// Of `text`. Its error is Helm's reason to refuse the whole release.
    pub reading: Reading,
    /// The events in `helm.sh/hook`, if it is a hook.
    pub hook: Option<Vec<&'static str>>,
}

impl Manifest {
    /// The documents of a file of plain manifests, in their order.
    pub fn split(_template: &str, _text: &Text) -> Vec<Self> {
        todo!()
    }
}
