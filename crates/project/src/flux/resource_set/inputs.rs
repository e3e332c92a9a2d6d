//! The sets of inputs that a ResourceSet's templates are run with.

use crate::flux::objects::{Applied, Lookup, OPERATOR, Reference};
use crate::kustomize::tree::{is_true, items, map_of, string, with, word};
use crate::problem::{Problem, ProblemKind};
use crate::reads::Reads;
use crate::selector::selects;
use crate::stand_in;
use helmloupe_text::Text;
use helmloupe_text::data::Node;

const PROVIDER: &str = "ResourceSetInputProvider";
/// The operator's own limit.
const MOST_PERMUTATIONS: usize = 10_000;
/// What the providers that ask a server export: a branch, a tag or a pull request.
const EXPORTED: [&str; 6] = ["author", "branch", "digest", "sha", "tag", "title"];

pub struct Inputs {
    pub sets: Vec<Node>,
    pub reads: Reads,
    /// Whether one made-up set stands for those that a server would give.
    is_made_up: bool,
}

impl Inputs {
    /// A template that fails on made-up inputs may well run on the real ones.
    pub fn excuse(&self, problem: Problem) -> Problem {
        match self.is_made_up {
            true => Problem { kind: ProblemKind::NotChecked, ..problem }.with_help(
                "its inputs come from a server; give examples as the provider's `defaultValues`",
            ),
            false => problem,
        }
    }
}

/// Whether the cluster has all that the set takes inputs from. A selector may yet match more.
pub fn has_providers(set: &Applied, lookup: Lookup<'_>) -> bool {
    let lookup = Lookup { elsewhere: &(), ..lookup };
    let named = items(&set.node, &["spec", "inputsFrom"]);
    named.iter().all(|it| it.get("selector").is_none()) && providers(set, lookup).is_ok()
}

fn providers<'a>(set: &Applied, lookup: Lookup<'a>) -> Result<Vec<&'a Applied>, Problem> {
    let mut all = lookup.of_kind(PROVIDER);
    all.retain(|it| Reference::new(&map_of([]), set).may_be(it));
    let mut found: Vec<&Applied> = Vec::new();
    for written in items(&set.node, &["spec", "inputsFrom"]) {
        let is_meant = |it: &&Applied| match written.get("selector") {
            Some(selector) => {
                selects(selector, it.node.at(&["metadata", "labels"]).unwrap_or(&map_of([])))
            }
            None => it.name() == word(written, &["name"]),
        };
        let count = found.len();
        found.extend(all.iter().copied().filter(is_meant));
        if found.len() == count {
            return Err(Problem::not_checked(
                format!("no such {PROVIDER} is declared here"),
                written.place(),
            ));
        }
    }
    found.sort_by_key(|it| it.name());
    found.dedup_by_key(|it| it.name());
    Ok(found)
}

pub fn of(set: &Applied, lookup: Lookup<'_>) -> Result<Inputs, Problem> {
    let providers = providers(set, lookup)?;
    let own = (set, items(&set.node, &["spec", "inputs"]).to_vec());
    let all = [own].into_iter().chain(providers.iter().map(|it| (*it, vec![exported(it)])));
    let all = all.map(|(by, sets)| {
        (by, sets.iter().map(|it| with(it, "provider", described(by))).collect())
    });
    let all: Vec<(_, Vec<_>)> = all.collect();
    let mut sets = match word(&set.node, &["spec", "inputStrategy", "name"]) {
        "Permute" => {
            permuted(&all, is_true(&set.node, &["spec", "inputStrategy", "includeEmptyProviders"]))?
        }
        _ => all.into_iter().flat_map(|(_, sets)| sets).collect(),
    };
    if sets.is_empty() && providers.is_empty() {
        sets.push(map_of([]));
    }
    let reads = Reads::after(providers.iter().chain([&set]).map(|it| &it.reads));
    Ok(Inputs { sets, reads, is_made_up: !providers.iter().all(|it| is_static(it)) })
}

fn is_static(provider: &Applied) -> bool {
    word(&provider.node, &["spec", "type"]) == "Static"
}

fn exported(provider: &Applied) -> Node {
    let defaults = provider.node.at(&["spec", "defaultValues"]).cloned().unwrap_or(map_of([]));
    let set = with(&defaults, "id", made_up_id(1));
    let asked =
        EXPORTED.into_iter().filter(|it| !is_static(provider) && defaults.get(it).is_none());
    asked.fold(set, |set, key| with(&set, key, string(stand_in::text(key, &Text::EMPTY))))
}

/// The real one is a checksum, of such things as the provider's UID.
fn made_up_id(number: usize) -> Node {
    string(stand_in::spelt(&number.to_string(), &Text::EMPTY))
}

fn described(provider: &Applied) -> Node {
    map_of([
        ("apiVersion", string(format!("{OPERATOR}v1"))),
        ("kind", string(word(&provider.node, &["kind"]))),
        ("name", string(provider.name())),
        ("namespace", string(provider.namespace())),
    ])
}

/// Each way to take one set from every provider, under the provider's name.
fn permuted(all: &[(&Applied, Vec<Node>)], counts_empty: bool) -> Result<Vec<Node>, Problem> {
    let mut sets = vec![map_of([])];
    for (provider, own) in all.iter().filter(|(_, own)| counts_empty || !own.is_empty()) {
        if sets.len() * own.len() > MOST_PERMUTATIONS {
            return Err(Problem::refused(
                format!("there are over {MOST_PERMUTATIONS} permutations of inputs"),
                None,
            ));
        }
        let words = provider.name().split(|it: char| !it.is_ascii_alphanumeric());
        let key = words.filter(|it| !it.is_empty()).collect::<Vec<_>>().join("_");
        sets =
            sets.iter().flat_map(|set| own.iter().map(|it| with(set, &key, it.clone()))).collect();
    }
    Ok(sets.iter().zip(1..).map(|(set, number)| with(set, "id", made_up_id(number))).collect())
}
