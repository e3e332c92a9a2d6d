//! What helm-unittest hands to Helm's engine in place of a command line and a cluster.

use std::sync::Arc;

use regex::Regex;
use rustc_hash::FxHashSet;

use crate::suite::{Setup, Suite};
use helmloupe_helm::chart::Chart;
use helmloupe_helm::render::{Facts, Harness};
use helmloupe_template::KeyPool;
use helmloupe_text::data::{Entry, Node, Style};

/// The names of the templates that a suite loads, besides those that start with `_`.
#[derive(Debug)]
pub struct Loaded(FxHashSet<String>);

impl Loaded {
    /// A pattern need only match the start of a name, and its `*` crosses folders.
    pub fn by(suite: &Suite, chart: &Chart) -> Self {
        let compile = |pattern: &str| {
            let escaped = regex::escape(&suite.full_name(pattern));
            Regex::new(&escaped.replace(r"\*\*", r"[\w/.-]+").replace(r"\*", r"[\w/.-]*")).ok()
        };
        let compile_all = |all: &[String]| Vec::from_iter(all.iter().filter_map(|it| compile(it)));
        let (mut wanted, excluded) = (compile_all(&suite.templates), compile_all(&suite.excluded));
        wanted.extend(suite.templates.is_empty().then(|| compile("**")).flatten());
        let fits = |all: &[Regex], name| all.iter().any(|pattern| pattern.is_match(name));
        let names = chart.all().into_iter().flat_map(Chart::templates).map(|it| it.name.as_str());
        Self(names.filter(|it| fits(&wanted, it) && !fits(&excluded, it)).map(Into::into).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Debug)]
pub struct TestHarness {
    /// `None` for every template.
    pub loaded: Option<Arc<Loaded>>,
    pub setup: Setup,
    pub keys: Arc<KeyPool>,
}

impl Harness for TestHarness {
    fn loads(&self, template: &str) -> bool {
        self.loaded.as_ref().is_none_or(|loaded| loaded.0.contains(template))
    }

    fn keys(&self) -> Arc<KeyPool> {
        Arc::clone(&self.keys)
    }

    fn facts(&self) -> Facts<'_> {
        let setup = &self.setup;
        Facts {
            revision: setup.revision.unwrap_or_default(),
            chart_version: setup.chart_version.as_deref(),
            app_version: setup.app_version.as_deref(),
            kubernetes: setup.major.as_deref().zip(setup.minor.as_deref()),
        }
    }

    /// As client-go's fake client, which files each object under a plural that it guesses.
    fn lookup(&self, version: &str, kind: &str, namespace: &str, name: &str) -> Option<Node> {
        let wanted = format!("{version}/{kind}");
        let served = self.setup.kinds.iter().find(|it| it.name == wanted)?;
        let namespace = if served.is_namespaced { namespace } else { "" };
        let field = |object: &Node, keys: &[&str]| {
            object.at(keys).map(|it| it.text().to_str().into_owned()).unwrap_or_default()
        };
        let is_everywhere = namespace.is_empty() && name.is_empty();
        let mut found = self.setup.objects.iter().filter(|object| {
            field(object, &["apiVersion"]) == served.api_version
                && plural(&field(object, &["kind"])) == served.resource
                && (is_everywhere || field(object, &["metadata", "namespace"]) == namespace)
        });
        if !name.is_empty() {
            return found.find(|object| field(object, &["metadata", "name"]) == name).cloned();
        }
        let mut items: Vec<_> = found.cloned().collect();
        items.sort_by_key(|it| ["namespace", "name"].map(|key| field(it, &["metadata", key])));
        let string = |text: &str| Node::string(text.into(), Style::DoubleQuoted, 0..0);
        let map = |entries: Vec<(&str, Node)>| {
            Node::map(
                entries.into_iter().map(|(key, it)| Entry::new(string(key), it)).collect(),
                0..0,
            )
        };
        (!self.setup.objects.is_empty()).then(|| {
            map(vec![
                ("apiVersion", string(&served.api_version)),
                ("items", Node::list(items, 0..0)),
                ("kind", string(&format!("{kind}List"))),
                ("metadata", map(vec![("continue", string("")), ("resourceVersion", string(""))])),
            ])
        })
    }
}

fn plural(kind: &str) -> String {
    let kind = kind.to_lowercase();
    match kind.strip_suffix('y') {
        Some(stem) => format!("{stem}ies"),
        None if kind.ends_with("endpoints") => kind,
        None if kind.ends_with('s') => kind + "es",
        None => kind + "s",
    }
}
