//! Which objects a patch or a replacement is for.

use std::sync::LazyLock;

use regex::Regex;

use super::object::{Id, Object};
use super::settings::Settings;
use crate::problem::Problem;
use helmloupe_text::data::Node;
use helmloupe_text::text;

#[derive(Clone, Debug)]
pub struct Target {
    group: Pattern,
    version: Pattern,
    kind: Pattern,
    name: Pattern,
    namespace: Pattern,
    labels: Vec<Requirement>,
    annotations: Vec<Requirement>,
}

impl Target {
    pub fn read(node: &Node) -> Result<Self, Problem> {
        let known = "group version kind name namespace labelSelector annotationSelector";
        let target = Settings::of(node, known)?;
        let pattern = |key| Pattern::read(target.scalar(key));
        let selector = |key| target.scalar(key).map_or(Ok(Vec::new()), Requirement::read_all);
        Ok(Self {
            group: pattern("group")?,
            version: pattern("version")?,
            kind: pattern("kind")?,
            name: pattern("name")?,
            namespace: pattern("namespace")?,
            labels: selector("labelSelector")?,
            annotations: selector("annotationSelector")?,
        })
    }

    /// As a patch selects: by the first name or the current one, and likewise the namespace.
    pub fn selects(&self, object: &Object) -> bool {
        let ids = [object.id(), object.first_id()];
        self.has_kind_of(object.id())
            && ids.iter().any(|id| self.name.matches(&id.name))
            && ids.iter().any(|id| self.has_namespace_of(id))
            && self.selects_metadata(object)
    }

    pub fn selects_id(&self, id: &Id) -> bool {
        self.has_kind_of(id) && self.name.matches(&id.name) && self.has_namespace_of(id)
    }

    pub fn selects_metadata(&self, object: &Object) -> bool {
        let hold = |all: &[Requirement], key| {
            all.iter().all(|it| it.holds(object.node().at(&["metadata", key])))
        };
        hold(&self.labels, "labels") && hold(&self.annotations, "annotations")
    }

    pub fn asks_for_id(&self) -> bool {
        let patterns = [&self.group, &self.version, &self.kind, &self.name, &self.namespace];
        patterns.iter().any(|it| !matches!(it, Pattern::Any))
    }

    pub fn asks_for_metadata(&self) -> bool {
        !self.labels.is_empty() || !self.annotations.is_empty()
    }

    fn has_kind_of(&self, Id { kind, .. }: &Id) -> bool {
        self.kind.matches(&kind.name)
            && self.group.matches(&kind.group)
            && self.version.matches(&kind.version)
    }

    fn has_namespace_of(&self, id: &Id) -> bool {
        self.namespace.matches(id.namespace.as_deref().unwrap_or("_non_namespaceable_"))
    }
}

/// A regular expression for a whole name.
#[derive(Clone, Debug)]
pub enum Pattern {
    Any,
    Exactly(String),
    Matching(Regex),
}

impl Pattern {
    pub fn read(node: Option<&Node>) -> Result<Self, Problem> {
        let Some(node) = node else { return Ok(Self::Any) };
        let written = node.text().to_str();
        if written.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-/".contains(&byte)) {
            return Ok(Self::Exactly(written.into()));
        }
        regex(&format!("^(?:{written})$"), node).map(Self::Matching)
    }

    pub fn matches(&self, name: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Exactly(wanted) => wanted == name,
            Self::Matching(pattern) => pattern.is_match(name),
        }
    }
}

/// To Go, a brace that starts no count is itself, as in a `${VARIABLE}` that Flux fills in later.
pub fn regex(pattern: &str, written: &Node) -> Result<Regex, Problem> {
    Regex::new(pattern).or_else(|_| Regex::new(&pattern.replace("${", "$\\{"))).map_err(|_| {
        let message = text!["`", written.text(), "` cannot be read as a regular expression"];
        Problem::not_checked(message, written.place())
    })
}

/// One term of a selector such as `tier=web,track notin (canary)`.
#[derive(Clone, Debug)]
struct Requirement {
    key: String,
    /// `None` for any value.
    values: Option<Vec<String>>,
    is_negated: bool,
}

impl Requirement {
    fn read_all(node: &Node) -> Result<Vec<Self>, Problem> {
        static TERM: LazyLock<Regex> = LazyLock::new(|| {
            let condition = r"(==?|!=)\s*([\w.-]*)|\s(in|notin)\s*\(([^)]*)\)";
            Regex::new(&format!(r"^\s*(!)?\s*([\w./-]+)\s*?(?:{condition})?\s*(?:,|$)"))
                .expect("the pattern is valid")
        });
        let (written, mut all) = (node.text().to_str(), Vec::new());
        let mut rest = written.trim();
        while !rest.is_empty() {
            let term = TERM.captures(rest).ok_or_else(|| {
                let message = text!["`", node.text(), "` cannot be read as a selector"];
                Problem::not_checked(message, node.place())
            })?;
            let part = |one, other| term.get(one).or(term.get(other)).map(|it| it.as_str());
            all.push(Self {
                key: term[2].into(),
                values: part(4, 6).map(|it| it.split(',').map(|it| it.trim().into()).collect()),
                is_negated: term.get(1).is_some() || matches!(part(3, 5), Some("!=" | "notin")),
            });
            rest = &rest[term[0].len()..];
        }
        Ok(all)
    }

    fn holds(&self, pairs: Option<&Node>) -> bool {
        let is_listed = |found: &Node| {
            self.values.as_ref().is_none_or(|all| all.iter().any(|it| found.text() == it.as_str()))
        };
        pairs.and_then(|it| it.get(&self.key)).is_some_and(is_listed) != self.is_negated
    }
}
