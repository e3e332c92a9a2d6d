//! Which workloads replace their pods, and why.

use rustc_hash::FxHashSet;

use super::{Change, Churn, Kind, Object, Pair, Weight};
use crate::consumer::Mounts;
use helmloupe_text::Text;
use helmloupe_text::data::{Node, Type};
use helmloupe_text::text;

/// How many changes of a pod's template are named.
const MOST_REASONS: usize = 3;

pub struct Restart {
    /// The position of its pair.
    pub pair: usize,
    pub reasons: Vec<Text>,
}

/// How a change to a ConfigMap or Secret reaches a workload.
pub struct Delivery<'a> {
    /// The position of the pair of the ConfigMap or Secret.
    pub config: usize,
    pub change: &'a Change,
    pub way: Way,
    /// The path of the file, or the name of the variable.
    pub name: String,
}

/// From the one that needs a restart most surely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    Variable,
    /// The kubelet never refreshes a file that is mounted by `subPath`.
    SubPath,
    /// The file is replaced under the running program.
    Volume,
}

pub fn restarts(pairs: &[Pair<'_>], churn: &[Churn]) -> Vec<Restart> {
    let restart = |(at, pair): (usize, &Pair<'_>)| {
        let (_, workload) = pair.both().filter(|(_, after)| after.is_workload())?;
        let reasons = match pair.rename() {
            Some(_) => vec![text!["it is deleted, and created under its new name"]],
            None if waits(workload) => return None,
            None => reasons(pair, workload, pairs, churn),
        };
        (!reasons.is_empty()).then_some(Restart { pair: at, reasons })
    };
    pairs.iter().enumerate().filter_map(restart).collect()
}

/// Whether it leaves its pods alone when their template changes.
pub fn waits(workload: &Object<'_>) -> bool {
    let field = |keys| workload.tree.at(keys);
    field(&["spec", "updateStrategy", "type"]).and_then(Node::as_str) == Some("OnDelete")
        || field(&["spec", "paused"]).and_then(Node::kind) == Some(Type::Bool(true))
        || field(&["spec", "replicas"]).and_then(Node::kind) == Some(Type::Int(0))
}

fn reasons(
    pair: &Pair<'_>,
    workload: &Object<'_>,
    pairs: &[Pair<'_>],
    churn: &[Churn],
) -> Vec<Text> {
    let counts = |it: &&Change| it.trail.is_within("spec.template") && it.weight > Weight::Default;
    let mut changes: Vec<_> = pair.changes.iter().filter(counts).collect();
    changes.sort_by_key(|change| std::cmp::Reverse(change.weight));
    let all = changes.len();
    // One change speaks for the others of its value.
    let mut values = FxHashSet::default();
    changes.retain(|change| change.cause.value.as_ref().is_none_or(|path| values.insert(path)));
    let mut reasons: Vec<_> = changes.into_iter().take(MOST_REASONS).map(reason).collect();
    if all > reasons.len() {
        reasons.push(format!("{} more in its template", all - reasons.len()).into());
    }
    let mut watched: Vec<_> = deliveries(workload, pairs).iter().map(|it| it.config).collect();
    watched.dedup();
    for config in watched.into_iter().map(|at| &pairs[at]).filter(|it| is_watched(workload, it)) {
        reasons.push(format!("{} changes, and Reloader watches it", config.title()).into());
    }
    if let Some(random) = churn.iter().find(|it| it.restarts && it.resource == pair.title()) {
        let function = format!(" differs on every upgrade ({})", random.sources());
        reasons.push(text![random.trail.inside_pod().text(), function]);
    }
    reasons
}

fn reason(change: &Change) -> Text {
    let what = match change.kind {
        Kind::Added => " is added",
        Kind::Removed => " is removed",
        Kind::Changed => " changes",
        Kind::Moved(..) if change.weight == Weight::Order => " is in another order",
        Kind::Moved(..) => " moves",
    };
    let value = change.cause.value.as_ref().map(|path| format!(" (`{path}`)"));
    text![change.trail.inside_pod().text(), what, value.unwrap_or_default()]
}

/// Whether Stakater's Reloader is asked to restart the workload for this ConfigMap or Secret.
fn is_watched(workload: &Object<'_>, config: &Pair<'_>) -> bool {
    let Some(config) = config.after.as_ref().map(|it| it.resource) else { return false };
    let asked = |key: &str| {
        let on_pod = || workload.resource.pod()?.metadata?.at(&["annotations", key])?.as_str();
        workload.resource.annotation(key).or_else(on_pod).unwrap_or_default()
    };
    let own = |key| asked(&format!("{}.reloader.stakater.com/{key}", config.kind().to_lowercase()));
    let is_matched = config.annotation("reloader.stakater.com/match") == Some("true");
    [asked("reloader.stakater.com/auto"), own("auto")].contains(&"true")
        || own("reload").split(',').any(|name| name.trim() == config.name())
        || (is_matched && asked("reloader.stakater.com/search") == "true")
}

/// The changes to ConfigMaps and Secrets that the containers of a workload get.
pub fn deliveries<'a>(workload: &Object<'_>, pairs: &'a [Pair<'_>]) -> Vec<Delivery<'a>> {
    let mounts = Mounts::of(std::slice::from_ref(workload.resource));
    let mut found = Vec::new();
    for (at, pair) in pairs.iter().enumerate() {
        let Some((_, config)) =
            pair.both().filter(|(_, it)| it.holds_entries() && it.namespace == workload.namespace)
        else {
            continue;
        };
        for change in pair.changes.iter().filter(|change| change.weight == Weight::Real) {
            let Some(key) = change.trail.entry() else { continue };
            for used in mounts.uses(config.resource, &key.to_str()) {
                let is_mount_point = |mount: &Node| {
                    mount.get("mountPath").and_then(Node::as_str) == Some(&used.name)
                };
                let way = match used.as_file {
                    false => Way::Variable,
                    true if used.container.list("volumeMounts").iter().any(is_mount_point) => {
                        Way::SubPath
                    }
                    true => Way::Volume,
                };
                found.push(Delivery { config: at, change, way, name: used.name });
            }
        }
    }
    found
}
