//! The hosts, domains and names that a change replaced, and where a text still has one.

use std::net::Ipv4Addr;
use std::ops::Range;

use memchr::memmem;

use helmloupe_analysis::diff::{Change, Diff, Edit, Kind, Pair, Trail, Weight};
use helmloupe_text::data::Node;
use helmloupe_text::{Span, Text, ValuePath};

/// The ends of words that are taken for hosts wherever they stand.
const TOP_LEVEL: &[&str] = &[
    "com", "org", "net", "io", "dev", "cloud", "edu", "gov", "local", "internal", "lan", "corp",
    "home", "svc", "example", "test", "de", "eu", "uk", "fr", "nl", "ch", "cn", "jp", "co",
];
/// Parts of keys under which any dotted word is a host.
const HOST_KEYS: &[&str] = &["host", "domain", "fqdn", "dns", "addr", "endpoint", "registry"];
/// The ends of keys that hold the name of something.
const NAME_KEYS: &[&str] = &[
    "name",
    "nameoverride",
    "namespace",
    "secret",
    "claim",
    "configmap",
    "database",
    "bucket",
    "realm",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// With the hosts below it.
    Host,
    /// What is left of a host without the labels that stayed.
    Domain,
    Name,
}

/// Something that one place of the release no longer says.
pub struct Superseded {
    pub sort: Sort,
    pub old: Text,
    pub new: Text,
    /// Where the new one is set.
    pub span: Option<Span>,
    pub value: Option<ValuePath>,
    /// False where the old one may well be meant to stay in other places.
    pub is_sure: bool,
}

/// The surest first, and each once.
pub fn all(diff: &Diff<'_>) -> Vec<Superseded> {
    let mut found = Vec::new();
    for (pair, change) in diff.changes().filter(|(_, it)| it.weight == Weight::Real) {
        found.extend(hosts(diff, pair, change));
    }
    found.extend(diff.pairs.iter().filter_map(|pair| renamed(diff, pair)));
    found.extend(diff.edits.iter().filter_map(|edit| edited(diff, edit)));
    found.sort_by_key(|it| (!it.is_sure, it.sort == Sort::Domain));
    let mut seen = rustc_hash::FxHashSet::default();
    found.retain(|it| seen.insert(it.old.clone()));
    found
}

fn hosts(diff: &Diff<'_>, pair: &Pair<'_>, change: &Change) -> Vec<Superseded> {
    let Some((before, after)) = change.replacement().filter(|_| !is_vocabulary(&change.trail))
    else {
        return Vec::new();
    };
    let cause = &change.cause;
    let key = change.trail.field();
    let [was, is] = [before, after].map(|text| hosts_in(text, key));
    let is_users = cause
        .value
        .as_ref()
        .is_some_and(|path| diff.edits.iter().any(|it| it.by_user && path.starts_with(&it.path)));
    // One image may move to another registry by itself, and a new chart has its reasons.
    let is_global = cause.value.as_ref().is_some_and(|path| path.keys().any(|key| key == "global"));
    let is_sure = (is_users || diff.edits.iter().all(|it| it.by_user))
        && (!key.to_lowercase().contains("image") || is_global);
    let is_public = ["Ingress", "Route", "Gateway", "VirtualService", "Certificate"]
        .iter()
        .any(|kind| pair.kind().ends_with(kind));
    let superseded = |sort, old, new, is_sure| Superseded {
        sort,
        old,
        new,
        span: cause.span.clone(),
        value: cause.value.clone(),
        is_sure,
    };
    let mut found = Vec::new();
    let come = is.iter().filter(|it| !was.contains(it));
    for (old, new) in was.iter().filter(|it| !is.contains(it)).zip(come) {
        found.push(superseded(Sort::Host, old.clone(), new.clone(), is_sure));
        let moved = domains(old, new).filter(|_| !key.contains("image"));
        found.extend(
            moved.map(|(old, new)| superseded(Sort::Domain, old, new, is_sure && is_public)),
        );
    }
    found
}

/// `old.example.com` and `new.example.com`, when `harbor` moves from the one to the other.
fn domains(old: &Text, new: &Text) -> Option<(Text, Text)> {
    let (was, is) = (old.as_str()?, new.as_str()?);
    let shared = was.split_inclusive('.').zip(is.split_inclusive('.')).take_while(|(a, b)| a == b);
    let start: usize = shared.map(|(label, _)| label.len()).sum();
    let is_domain = start > 0 && was[start..].contains('.') && was.parse::<Ipv4Addr>().is_err();
    is_domain.then(|| (old.slice(start..was.len()), new.slice(start..is.len())))
}

fn renamed(diff: &Diff<'_>, pair: &Pair<'_>) -> Option<Superseded> {
    let change =
        pair.rename().filter(|it| it.kind == Kind::Changed && it.trail.field() == "name")?;
    let (old, new) = change.replacement()?;
    let is_named_so = |it: &helmloupe_kube::Resource| *old == it.name();
    (!diff.after.resources.iter().any(is_named_so)).then(|| Superseded {
        sort: Sort::Name,
        old: old.clone(),
        new: new.clone(),
        span: change.cause.span.clone(),
        value: change.cause.value.clone(),
        is_sure: true,
    })
}

/// A value that is a name or a domain by itself. The output may hold it only as part of a host.
fn edited(diff: &Diff<'_>, edit: &Edit) -> Option<Superseded> {
    let [old, new] =
        [&edit.before, &edit.after].map(|it| it.as_ref().map(Node::text).filter(|it| it.len() > 2));
    let (old, new, key) = (old?, new?, edit.path.keys().next()?.to_lowercase());
    let is_secret = edit.value().is_some_and(|value| diff.after.secrets().is_secret(value));
    let is_idle = edit.effect.as_ref().is_some_and(|it| it.is_empty());
    let sort = match hosts_in(old, &key).as_slice() {
        _ if is_secret || is_idle || !edit.by_user || key.contains("registry") => return None,
        [host] if host == old => Sort::Host,
        _ if !old.as_bytes().iter().all(|byte| is_word_byte(*byte)) => return None,
        _ if NAME_KEYS.iter().chain(&["host"]).any(|end| key.ends_with(end)) => Sort::Name,
        _ => return None,
    };
    let span = edit.value().and_then(|value| value.span.clone());
    Some(Superseded {
        sort,
        old: old.clone(),
        new: new.clone(),
        span,
        value: Some(edit.path.clone()),
        is_sure: true,
    })
}

/// Whether dotted words here are Kubernetes' own terms.
pub fn is_vocabulary(trail: &Trail) -> bool {
    matches!(
        trail.field(),
        "apiVersion" | "apiGroup" | "apiGroups" | "group" | "topologyKey" | "key"
    )
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_.".contains(&byte)
}

fn hosts_in(text: &Text, key: &str) -> Vec<Text> {
    let (bytes, key) = (text.as_bytes(), key.to_lowercase());
    let is_host_key = HOST_KEYS.iter().any(|part| key.contains(part));
    let (mut found, mut start) = (Vec::new(), 0);
    for word in bytes.split(|byte| !is_word_byte(*byte)) {
        let whole = String::from_utf8_lossy(word);
        let name = whole.trim_matches('.');
        let from = start + whole.len() - whole.trim_start_matches('.').len();
        start += word.len() + 1;
        let Some((_, last)) = name.rsplit_once('.') else { continue };
        let range = from..from + name.len();
        let is_address =
            name.parse::<Ipv4Addr>().is_ok_and(|it| !it.is_loopback() && !it.is_unspecified());
        let is_named = last.len() > 1
            && last.bytes().all(|byte| byte.is_ascii_lowercase())
            && (is_host_key || TOP_LEVEL.contains(&last) || stands_as_host(bytes, &range));
        if (is_address || is_named) && !text.slice(range.clone()).is_unstable() {
            found.push(text.slice(range));
        }
    }
    found
}

/// After a scheme or a login, or before a port or a cluster's domain.
pub fn stands_as_host(bytes: &[u8], range: &Range<usize>) -> bool {
    let (before, after) = (&bytes[..range.start], &bytes[range.end..]);
    let word = after.split(|byte| !is_word_byte(*byte)).next().unwrap_or_default();
    let has_port =
        matches!(after, [b':', digit, ..] if digit.is_ascii_digit()) && !before.ends_with(b"/");
    before.ends_with(b"://")
        || before.ends_with(b"@")
        || has_port
        || memmem::find(word, b".svc").is_some()
}

impl Superseded {
    /// Where `text` has the old word, whole, and not as part of the new one.
    pub fn places_in(&self, text: &Text) -> Vec<Range<usize>> {
        let bytes = text.as_bytes();
        let ranges = |word: &Text| -> Vec<_> {
            memmem::find_iter(bytes, word.as_bytes()).map(|at| at..at + word.len()).collect()
        };
        let goes_on = |byte: &u8| is_word_byte(*byte) && *byte != b'.';
        let is_whole = |range: &Range<usize>| {
            let has_more_labels =
                matches!(&bytes[range.end..], [b'.', next, ..] if next.is_ascii_alphanumeric());
            let (before, after) = (bytes[..range.start].last(), bytes.get(range.end));
            let is_cut =
                if self.sort == Sort::Name { before == Some(&b'.') } else { has_more_labels };
            !before.is_some_and(goes_on) && !after.is_some_and(goes_on) && !is_cut
        };
        let mut places = ranges(&self.old);
        if !places.is_empty() {
            let new = ranges(&self.new);
            places.retain(|old| {
                is_whole(old) && !new.iter().any(|it| it.start <= old.start && old.end <= it.end)
            });
        }
        places
    }
}
