//! The ports that a change replaced, and where one is still expected.
//!
//! A number alone says nothing: two Services may both have port 80. So a port counts only beside
//! the host that had it, or around the pod that listened on it.

use std::ops::Range;

use memchr::memmem;

use helmloupe_analysis::diff::{Change, Diff, Object, Pair, Step, Trail, Weight};
use helmloupe_kube::{Reference, Selector};
use helmloupe_text::Text;
use helmloupe_text::data::Node;

const OWN_HOSTS: &[&str] = &["", "localhost", "127.0.0.1", "0.0.0.0", "*"];

/// Who had the port.
enum Owner<'a> {
    /// A Service, or a host that some address names.
    Host(String),
    /// A pod, given as its workload with the Services and configs around it.
    Pod(Vec<&'a Pair<'a>>),
}

pub struct MovedPort<'a> {
    pub old: Text,
    pub new: Text,
    pub change: &'a Change,
    owner: Owner<'a>,
}

pub fn all<'a>(diff: &'a Diff<'a>) -> Vec<MovedPort<'a>> {
    let moved = |(pair, change): (&'a Pair<'a>, &'a Change)| {
        let (before, after) = change.replacement().filter(|_| change.weight == Weight::Real)?;
        let (_, object) = pair.both()?;
        let [was, is] = [before, after].map(|text| ports_in(&change.trail, text));
        let (host, old) = was.iter().find(|(_, old)| {
            is.iter().all(|(_, new)| before.slice(old.clone()) != after.slice(new.clone()))
        })?;
        let (_, new) = is.iter().find(|(other, _)| other == host)?;
        let old = before.slice(old.clone());
        let owner = match (object.resource.kind(), change.trail.field()) {
            (_, "nodePort" | "hostPort") => return None,
            ("Service", "port") if has_port(object, &old) => return None,
            ("Service", "port") => Owner::Host(object.resource.name().to_owned()),
            _ if !OWN_HOSTS.contains(&host.as_str()) => Owner::Host(host.clone()),
            _ => Owner::Pod(surroundings(diff, object)),
        };
        Some(MovedPort { old, new: after.slice(new.clone()), change, owner })
    };
    diff.changes().filter_map(moved).collect()
}

fn has_port(service: &Object<'_>, port: &Text) -> bool {
    let ports = service.tree.at(&["spec", "ports"]).map_or(&[][..], Node::items);
    ports.iter().any(|it| it.get("port").is_some_and(|it| it.text() == port))
}

/// The workloads that an object is or belongs to, and all that belongs to those.
fn surroundings<'a>(diff: &'a Diff<'a>, object: &Object<'_>) -> Vec<&'a Pair<'a>> {
    let present = || diff.pairs.iter().filter_map(|pair| Some((pair, pair.after.as_ref()?)));
    let workloads: Vec<_> = present().filter(|(_, it)| belongs(object, it)).collect();
    present()
        .filter(|(_, it)| workloads.iter().any(|(_, workload)| belongs(it, workload)))
        .map(|(pair, _)| pair)
        .collect()
}

fn belongs(object: &Object<'_>, workload: &Object<'_>) -> bool {
    let Some(pod) = workload.resource.pod().filter(|_| workload.is_workload()) else {
        return false;
    };
    let selector = object
        .tree
        .at(&["spec", "selector"])
        .filter(|it| object.resource.is_core("Service") && !it.entries().is_empty());
    let is_it = |it: &Reference<'_>| {
        it.kind == object.resource.kind() && it.name.text() == object.resource.name()
    };
    let is_named = object.holds_entries() && pod.references().iter().any(is_it);
    std::ptr::eq(object.resource, workload.resource)
        || is_named
        || selector.is_some_and(|it| Selector::of(it).matches(pod.labels()))
}

fn is_port_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_other_word =
        ["report", "support", "import", "export", "transport"].iter().any(|it| name.ends_with(it));
    (name.ends_with("port") && !is_other_word) || name == "listen"
}

/// Each port in a text with its host, which is empty where none is given.
fn ports_in(trail: &Trail, text: &Text) -> Vec<(String, Range<usize>)> {
    let Some(whole) = text.as_str() else { return Vec::new() };
    let digits = |from: usize| {
        let end = whole[from..]
            .find(|c: char| !c.is_ascii_digit())
            .map_or(whole.len(), |length| from + length);
        let goes_on = whole[end..].starts_with(|c: char| c.is_alphanumeric() || ".-:".contains(c));
        (end - from > 1 && !goes_on && whole[from..end].parse::<u16>().is_ok()).then_some(from..end)
    };
    let word_before = |end: usize| {
        whole[..end]
            .rsplit(|c: char| !c.is_alphanumeric() && !"-_.*".contains(c))
            .next()
            .unwrap_or_default()
    };
    let is_named = match trail.steps() {
        [.., Step::Item(name), Step::Key(key)] if *key == "value" => is_port_name(&name.to_str()),
        _ => is_port_name(trail.field()),
    };
    let mut found: Vec<_> =
        digits(0).filter(|_| is_named).map(|it| (String::new(), it)).into_iter().collect();
    for at in memchr::memchr2_iter(b':', b'=', text.as_bytes()).filter(|_| trail.field() != "image")
    {
        let host = match word_before(at) {
            name if is_port_name(name) => "",
            host if whole[at..].starts_with(':') => host,
            _ => continue,
        };
        found.extend(digits(at + 1).map(|range| (host.to_owned(), range)));
    }
    found
}

impl MovedPort<'_> {
    /// Where a scalar of `pair` still has the old port.
    pub fn places_in(&self, pair: &Pair<'_>, trail: &Trail, text: &Text) -> Vec<Range<usize>> {
        if memmem::find(text.as_bytes(), self.old.as_bytes()).is_none() {
            return Vec::new();
        }
        let is_meant = |host: &str| match &self.owner {
            Owner::Host(owner) => host
                .strip_prefix(owner.as_str())
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.')),
            Owner::Pod(around) => {
                let is_outside = pair.kind() == "Service" && trail.field() != "targetPort";
                OWN_HOSTS.contains(&host)
                    && !is_outside
                    && trail.field() != "hostPort"
                    && around.iter().any(|it| it.title() == pair.title())
            }
        };
        let ports = ports_in(trail, text).into_iter();
        ports
            .filter(|(host, range)| text.slice(range.clone()) == self.old && is_meant(host))
            .map(|(_, range)| range)
            .collect()
    }

    /// The numbers by which a route in `object` still asks the Service for the old port.
    pub fn backends_in<'o>(&self, object: &'o Object<'_>) -> Vec<&'o Text> {
        let Owner::Host(service) = &self.owner else { return Vec::new() };
        let backends = object
            .resource
            .backends()
            .into_iter()
            .filter(|(name, _)| name.as_str() == Some(service));
        backends
            .filter_map(|(_, port)| Some(port?.text()))
            .filter(|port| **port == self.old)
            .collect()
    }
}
