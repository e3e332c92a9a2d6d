//! The sets of parameters that a generator gives, each a map.

use std::path::PathBuf;

use indexmap::IndexMap;

use super::template::Syntax;
use super::unknown::check_known;
use super::{clusters, git, unknown};
use crate::fields::{Fields, combined, empty_map, merged, string};
use crate::problem::Problem;
use crate::reader::{Reader, documents_in};
use crate::selector::{flattened, selects};
use helmloupe_text::data::{Content, Entry, Node, Type};
use helmloupe_text::{Text, text};

const MOST_SETS: usize = 10_000;

pub struct Generators<'a> {
    pub syntax: Syntax,
    /// The files that may hold the Secrets of clusters.
    pub cluster_files: &'a [PathBuf],
    pub reader: &'a Reader,
}

type Sets = Result<Vec<Node>, Problem>;

impl Generators<'_> {
    pub fn parameters(&self, generator: &Node) -> Sets {
        let mut sets = Vec::new();
        for Entry { key, value, .. } in generator.effective_entries() {
            sets.extend(match &*key.text().to_str() {
                "selector" => continue,
                "list" => self.list(value)?,
                "git" => git::parameters(value, self.syntax, self.reader)?,
                "clusters" => {
                    clusters::parameters(value, self.syntax, self.cluster_files, self.reader)?
                }
                "matrix" => self.matrix(value)?,
                "merge" => self.merge(value)?,
                _ => {
                    let cause = "` generator asks a cluster or a service, which is not supported";
                    let message = text!["the `", key.text(), cause];
                    return Err(Problem::not_checked(message, key.place()));
                }
            });
        }
        check_count(sets.len())?;
        if let Some(selector) = generator.field("selector") {
            if sets.iter().any(unknown::is_unknown) {
                return Err(unknown::depends_on_the_cluster().or_at(selector.place()));
            }
            sets.retain(|parameters| selects(selector, parameters));
        }
        Ok(sets)
    }

    fn list(&self, list: &Node) -> Sets {
        let mut sets = list.list("elements").to_vec();
        if self.syntax == Syntax::Plain {
            sets = sets.iter().map(plain_element).collect::<Result<_, _>>()?;
        }
        if let Some(more) = list.field("elementsYaml")
            && let Some(elements) = documents_in(more.text())?.first()
        {
            if !elements.is_list() {
                return Err(Problem::refused("`elementsYaml` must hold a list", more.place()));
            }
            sets.extend(elements.items().iter().cloned());
        }
        match sets.iter().find(|element| !element.is_map()) {
            Some(element) => Err(Problem::refused("an element must be a map", element.place())),
            None => Ok(sets),
        }
    }

    /// The second generator may use the parameters of the first, which win over its own.
    fn matrix(&self, matrix: &Node) -> Sets {
        let [first, second] = matrix.list("generators") else {
            return Err(Problem::refused("a matrix takes exactly two generators", matrix.place()));
        };
        let mut sets = Vec::new();
        for outer in self.parameters(first)? {
            let second = self.interpolated(second, &outer)?;
            check_known(&second)?;
            for inner in self.parameters(&second)? {
                if self.syntax == Syntax::Plain {
                    check_agreement(&outer, &inner)?;
                }
                sets.push(merged(&inner, &outer));
            }
            check_count(sets.len())?;
        }
        Ok(sets)
    }

    /// A generator's `values` may also use its own parameters, so those wait for them.
    fn interpolated(&self, generator: &Node, parameters: &Node) -> Result<Node, Problem> {
        let mut filler = self.syntax.filler(parameters);
        let with_values =
            |kind| Some((kind, generator.get(kind)?, generator.at(&[kind, "values"])?));
        let Some((kind, own, values)) = with_values("git").or_else(|| with_values("clusters"))
        else {
            return filler.tree(generator);
        };
        let strict = match self.syntax {
            Syntax::Plain => Syntax::Plain,
            Syntax::Go { .. } => Syntax::Go { refuses_missing_keys: true },
        };
        let mut strict = strict.filler(parameters);
        let values = combined(&empty_map(), values, |_, _, value| {
            Some(strict.tree(value).unwrap_or_else(|_| value.clone()))
        });
        let own = filler.tree(&own.without("values"))?.with("values", values);
        Ok(filler.tree(&generator.without(kind))?.with(kind, own))
    }

    fn merge(&self, merge: &Node) -> Sets {
        let keys = merge.strings("mergeKeys");
        let ([first, others @ ..], false) = (merge.list("generators"), keys.is_empty()) else {
            return Err(Problem::refused(
                "a merge takes `mergeKeys` and generators",
                merge.place(),
            ));
        };
        if others.is_empty() {
            return Err(Problem::refused("a merge takes two generators or more", merge.place()));
        }
        let mut sets = self.by_keys(first, &keys)?;
        for other in others {
            for (key, over) in self.by_keys(other, &keys)? {
                sets.entry(key).and_modify(|base| *base = merged(base, &over));
            }
        }
        Ok(sets.into_values().collect())
    }

    fn by_keys(&self, generator: &Node, keys: &[String]) -> Result<IndexMap<Key, Node>, Problem> {
        let mut sets = IndexMap::new();
        for set in self.parameters(generator)? {
            if unknown::is_unknown(&set) {
                return Err(unknown::depends_on_the_cluster().or_at(generator.place()));
            }
            let leaves = |value: &Node| {
                let flat = flattened(value);
                let entries = flat.sorted_entries().into_iter();
                entries.map(|it| (it.name().clone(), it.value.text().clone())).collect()
            };
            let key = keys.iter().map(|key| set.get(key).map(leaves)).collect();
            if sets.insert(key, set).is_some() {
                let message = "two of this generator's results have the same `mergeKeys`";
                return Err(Problem::refused(message, generator.place()));
            }
        }
        Ok(sets)
    }
}

/// For each merge key, the names and texts of all that it holds.
type Key = Vec<Option<Vec<(Text, Text)>>>;

fn check_count(count: usize) -> Result<(), Problem> {
    let message = || format!("the generator gives more than {MOST_SETS} Applications");
    if count > MOST_SETS { Err(Problem::not_checked(message(), None)) } else { Ok(()) }
}

fn check_agreement(outer: &Node, inner: &Node) -> Result<(), Problem> {
    let differs = |it: &&Entry| {
        outer.get(&it.name().to_str()).is_some_and(|other| other.text() != it.value.text())
    };
    let Some(entry) = inner.entries().iter().find(differs) else { return Ok(()) };
    let message = text!["the generators of a matrix give `", entry.name(), "` different values"];
    Err(Problem::refused(message, entry.value.place()))
}

/// Without `goTemplate` an element holds strings only, and so does its `values`.
fn plain_element(element: &Node) -> Result<Node, Problem> {
    let Content::Map(_) = element.content() else { return Ok(element.clone()) };
    let mut entries = element.without("values").entries().to_vec();
    for entry in element.get("values").map_or(&[][..], Node::entries) {
        entries.push(Entry::new(string(text!["values.", entry.name()]), entry.value.clone()));
    }
    match entries.iter().find(|entry| entry.value.kind() != Some(Type::String)) {
        Some(entry) => {
            let message = text!["without `goTemplate`, `", entry.name(), "` must be a string"];
            Err(Problem::refused(message, entry.value.place()).with_help("put it in quotes"))
        }
        None => Ok(element.with_content(Content::Map(entries))),
    }
}
