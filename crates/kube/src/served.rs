//! Which Kubernetes 1.x serves which built-in API version.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::custom::table;
pub use crate::schema::Unserved;
use crate::schema::{self, NEWEST};

/// A cluster lists these subresources under another API version than their own.
const SUBRESOURCES: [&str; 4] = ["apps/v1/Scale", "v1/Eviction", "v1/Scale", "v1/TokenRequest"];
/// New beta versions have been off by default since this one, except for flow control.
const BETAS_ARE_OFF: u8 = 24;

/// The API versions of each built-in group.
static GROUPS: LazyLock<FxHashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut groups: FxHashMap<_, Vec<_>> = FxHashMap::default();
    schema::kinds()
        .for_each(|(version, ..)| groups.entry(group_of(version)).or_default().push(version));
    groups
});

/// What Helm finds when it asks Kubernetes 1.`minor`: each `group/version`, and each
/// `group/version/Kind`. `helm template` has only the former, and removed ones among them.
pub fn served_apis(minor: u64) -> Arc<[String]> {
    static KNOWN: Mutex<BTreeMap<u64, Arc<[String]>>> = Mutex::new(BTreeMap::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    Arc::clone(known.entry(minor).or_insert_with(|| list_apis(minor).into()))
}

fn list_apis(minor: u64) -> Vec<String> {
    let served = schema::kinds().filter(|(version, _, lifetime)| {
        let is_off = version.contains("beta") && lifetime.start >= BETAS_ARE_OFF;
        schema::outside(lifetime, minor).is_none()
            && (!is_off || version.starts_with("flowcontrol."))
    });
    let served =
        served.flat_map(|(version, kind, _)| [version.into(), format!("{version}/{kind}")]);
    let mut apis: Vec<_> = served.chain(SUBRESOURCES.map(String::from)).collect();
    apis.sort();
    apis.dedup();
    apis
}

fn group_of(api_version: &str) -> &str {
    api_version.rsplit_once('/').map_or("", |(group, _)| group)
}

/// Why Kubernetes 1.`minor` does not serve this kind in this API version, if that is known.
pub fn unserved(api_version: &str, kind: &str, minor: u64) -> Option<Unserved> {
    if let Some(lifetime) = schema::lifetime_of(api_version, kind) {
        return schema::outside(lifetime, minor);
    }
    let group = group_of(api_version);
    // A definition's group has a dot, and alpha versions are not in the table.
    let is_alpha = api_version.contains("alpha");
    let is_closed = |versions: &Vec<&str>| !is_alpha || versions.contains(&api_version);
    let is_in_built_in_group = minor <= NEWEST && GROUPS.get(group).is_some_and(is_closed);
    let is_misplaced = schema::versions_of(kind).any(|other| {
        let is_slip = (1..=2).contains(&strsim::damerau_levenshtein(group_of(other), group));
        (!group.contains('.') && !is_alpha) || is_slip
    });
    let is_miscased = table::kinds()
        .any(|it| it.0 == api_version && it.1 != kind && it.1.eq_ignore_ascii_case(kind));
    let is_typed = !api_version.is_empty() && !kind.is_empty() && kind != "List";
    (is_typed && (is_in_built_in_group || is_misplaced || is_miscased)).then_some(Unserved::Never)
}

/// The newest API version of this kind that Kubernetes 1.`minor` serves.
pub fn served_version(kind: &str, minor: u64) -> Option<&'static str> {
    schema::versions_of(kind).filter(|version| unserved(version, kind, minor).is_none()).last()
}

/// The kind of this API version whose name is nearly `kind`.
pub fn meant_kind(api_version: &str, kind: &str) -> Option<&'static str> {
    let all = schema::kinds().map(|it| (it.0, it.1)).chain(table::kinds().map(|it| (it.0, it.1)));
    let distance =
        |other: &str| strsim::damerau_levenshtein(&other.to_lowercase(), &kind.to_lowercase());
    all.filter(|it| it.0 == api_version).map(|it| it.1).find(|other| distance(other) <= 2)
}
