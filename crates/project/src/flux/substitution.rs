//! A Kustomization's `postBuild`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::envsubst::{self, Variables};
use super::objects::{self, Applied};
use crate::kustomize::tree::{map_of, mentions, word};
use crate::problem::{Problem, ProblemKind};
use crate::{inserted, stand_in};
use helmloupe_formats::yaml;
use helmloupe_text::data::{Content, Entry, Node, locate};
use helmloupe_text::{Text, TextBuilder, text};

const SWITCH: &str = "kustomize.toolkit.fluxcd.io/substitute";

#[derive(Debug, Default)]
pub struct Substitution {
    known: FxHashMap<Text, Text>,
    /// The names of those whose line breaks matter, and are gone.
    joined: FxHashSet<Text>,
    pub others: Others,
    /// Those of the values that come from a Secret.
    pub secrets: Vec<Text>,
}

/// What is known of the variables that have no value here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Others {
    #[default]
    Unset,
    /// They may be in a ConfigMap or a Secret that only the cluster has.
    Hidden,
    /// No Kustomization is known to apply the object, so they may not be variables at all.
    Unknown,
}

pub fn is_disabled(object: &Node) -> bool {
    ["labels", "annotations"]
        .iter()
        .any(|key| word(object, &["metadata", key, SWITCH]) == "disabled")
}

impl Substitution {
    pub fn unknown() -> Self {
        Self { others: Others::Unknown, ..Self::default() }
    }

    /// Flux drops the line breaks of a value.
    pub fn set(&mut self, name: &Text, value: &Text) {
        let (mut out, mut start) = (TextBuilder::new(), 0);
        for end in memchr::memchr_iter(b'\n', value.as_bytes()).chain([value.len()]) {
            out.push_slice(value, std::mem::replace(&mut start, end + 1)..end);
        }
        match needs_its_lines(value.as_bytes()) {
            true => self.joined.insert(name.clone()),
            false => self.joined.remove(name),
        };
        let value = out.finish();
        let is_hidden = value.has_stand_in();
        self.known
            .insert(name.clone(), if is_hidden { hidden(&name.to_str(), &value) } else { value });
    }

    pub fn names(&self) -> impl Iterator<Item = &Text> {
        self.known.keys()
    }

    /// Without any, Flux leaves the objects alone.
    pub fn has_variables(&self) -> bool {
        !self.known.is_empty() || self.others != Others::Unset
    }

    pub fn check_names(&self) -> Result<(), Problem> {
        let is_valid = |name: &[u8]| {
            name.first().is_some_and(|it| !it.is_ascii_digit())
                && name.iter().all(|it| it.is_ascii_alphanumeric() || *it == b'_')
        };
        match self.known.keys().filter(|name| !is_valid(name.as_bytes())).min() {
            None => Ok(()),
            Some(name) => Err(Problem::refused(
                text![
                    "Flux refuses the variable `",
                    name,
                    "`: a name has only letters, digits and `_`"
                ],
                name.spelt_at(0..name.len()),
            )),
        }
    }

    pub fn apply(&self, object: &mut Applied) {
        if !is_disabled(&object.node) {
            let mut pass = Pass { substitution: self, problems: &mut object.problems };
            let node = pass.node(&object.node, |it| map_of([("k", it)]));
            if !node.is_spelt_like(&object.node) {
                object.variables = objects::Variables::Replaced;
            }
            object.node = node;
        }
    }
}

/// JSON, base64 and a list with marks between its items are wrapped only to be read more easily.
fn needs_its_lines(value: &[u8]) -> bool {
    let value = value.trim_ascii();
    let is_base64 = || {
        let mut digits = value.iter().filter(|it| **it != b'\n');
        digits.clone().count().is_multiple_of(4)
            && value.len() > 16
            && digits.all(|it| it.is_ascii_alphanumeric() || b"+/=".contains(it))
    };
    let is_marked = |at: usize| {
        let around = [value[..at].trim_ascii_end().last(), value[at..].trim_ascii_start().first()];
        around.into_iter().flatten().any(|it| b",;".contains(it))
    };
    !memchr::memchr_iter(b'\n', value).all(is_marked)
        && !matches!(value, [b'[', .., b']'] | [b'{', .., b'}'])
        && !is_base64()
}

/// A stand-in of the shape that the name suggests, since charts and schemas may look at it. For an
/// encrypted value, `written` is a stand-in that changes with it, and this one changes too.
fn hidden(name: &str, written: &Text) -> Text {
    let is_encrypted = written.has_stand_in();
    let [a, b] = if is_encrypted { stand_in::digest(written) } else { [0, 0] };
    let lower = name.to_ascii_lowercase();
    let spelling = match lower.rsplit('_').next().unwrap_or_default() {
        "ip" | "ips" | "addr" | "vip" => format!("198.18.{a}.{b}"),
        "cidr" | "subnet" => format!("198.18.{a}.{b}/32"),
        "port" | "uid" | "gid" | "puid" | "pgid" => {
            (1024 + u16::from_be_bytes([a, b]) / 2).to_string()
        }
        "replicas" | "count" => "1".into(),
        "enabled" => "true".into(),
        _ if is_encrypted => return stand_in::changing(name, written),
        _ => return stand_in::text(name, written),
    };
    stand_in::spelt(&spelling, written)
}

struct Pass<'a> {
    substitution: &'a Substitution,
    problems: &'a mut Vec<Problem>,
}

/// Puts a scalar where it stands in its document: after a key, after a dash, or as a key.
type Setting = fn(Node) -> Node;

impl Pass<'_> {
    fn node(&mut self, node: &Node, setting: Setting) -> Node {
        let has_dollar = |it: &Node| it.text().as_bytes().contains(&b'$');
        if !mentions(node, &|it| {
            has_dollar(it) || it.entries().iter().any(|it| has_dollar(&it.key))
        }) {
            return node.clone();
        }
        match node.content() {
            Content::Scalar(_) => self.scalar(node, setting).unwrap_or_else(|problem| {
                if self.substitution.others != Others::Unknown {
                    self.problems.push(problem.or_at(node.place()));
                }
                node.clone()
            }),
            Content::List(items) => {
                let items = items.iter().map(|it| self.node(it, |it| Node::list(vec![it], 0..0)));
                node.with_content(Content::List(items.collect()))
            }
            Content::Map(entries) => {
                let entry = |it: &Entry| {
                    let key =
                        self.node(&it.key, |it| Node::map(vec![Entry::new(it, map_of([]))], 0..0));
                    Entry::new(key, self.node(&it.value, |it| map_of([("k", it)])))
                        .merged_if(it.merged)
                };
                node.with_content(Content::Map(entries.iter().map(entry).collect()))
            }
        }
    }

    /// Flux substitutes in the YAML that kustomize writes, which has quotes only where they are
    /// needed. So `"${PORT}"` becomes a number, whatever quotes the user gave it.
    fn scalar(&mut self, node: &Node, setting: Setting) -> Result<Node, Problem> {
        let before = setting(node.clone());
        let written = yaml::emit(&before);
        let expanded = envsubst::expand(&written, self)?;
        if expanded == written && !expanded.has_stand_in() {
            return Ok(node.clone());
        }
        let reading = yaml::read_kubernetes_first(&expanded);
        let is_key = before.entries().first().is_some_and(|it| it.key.is(node));
        let inner = reading.root().and_then(|root| match root.entries() {
            [entry] => Some(if is_key { &entry.key } else { &entry.value }),
            _ => root.items().first(),
        });
        match (inner, &reading.error) {
            (Some(inner), None) => {
                let help = "Flux drops the quotes around `${…}`: write `${quote}${NAME}${quote}`, \
                            and set the variable `quote` to `'\"'`";
                self.problems.extend(inserted::spoilt(&expanded, "Flux", help));
                Ok(node.with_content(locate(inner, &expanded).content().clone()))
            }
            (_, error) => {
                let cause = error.as_ref().map(|it| it.message.clone()).unwrap_or_default();
                let message =
                    text!["this is no longer YAML once Flux has put in its variables: ", cause];
                Err(Problem::refused(message, node.place()))
            }
        }
    }
}

impl Variables for Pass<'_> {
    fn value(&mut self, name: &str, written: &Text, has_default: bool) -> Option<Text> {
        let known = self.substitution.known.get(name.as_bytes());
        if let Some(value) = known.filter(|_| self.substitution.joined.contains(name.as_bytes())) {
            let message = format!("Flux removes the line breaks of `{name}`");
            let problem =
                Problem::new(ProblemKind::Changed, message, written.spelt_at(0..written.len()))
                    .with_help("give it in base64, or through `valuesFrom`");
            self.problems.push(Problem { set_at: value.spelt_at(0..value.len()), ..problem });
        }
        if known.is_some() || has_default {
            return known.cloned();
        }
        match self.substitution.others {
            Others::Hidden => Some(hidden(name, written)),
            Others::Unknown => Some(stand_in::spelt(&written.to_str(), written)),
            Others::Unset => {
                let message =
                    text!["Flux puts nothing in place of `", written, "`, which is not set"];
                let span = written.spelt_at(0..written.len());
                let help =
                    "set it in the Kustomization's `postBuild`, or write `$${` to keep it as it is";
                self.problems
                    .push(Problem::new(ProblemKind::UnsetVariable, message, span).with_help(help));
                None
            }
        }
    }

    fn unescapes(&self) -> bool {
        self.substitution.others != Others::Unknown
    }
}
