//! Which repository a `repoURL` is.

use crate::fields::Fields;
use crate::problem::Problem;
use crate::reader::Reader;
use crate::release::GitReference;
use helmloupe_text::data::Node;

/// The repository that `settings` name, at the revision under `revision_key`.
///
/// Argo CD often pulls from a mirror, and a clone may be of a fork or have no remote. So a URL that
/// [may be](Reader::may_be_own) the user's repository is, if one of the `wanted` paths is there.
pub fn open(
    settings: &Node,
    revision_key: &str,
    wanted: &[&str],
    reader: &Reader,
) -> Result<Reader, Problem> {
    let url = settings.string("repoURL").unwrap_or_default();
    let own = reader.own();
    let is_here = |path: &&str| {
        let path = own.at_top(path);
        path != own.top() && (own.is_folder(&path) || own.is_file(&path))
    };
    if own.may_be_own(&url) && wanted.iter().any(is_here) {
        return Ok(own);
    }
    let span = settings.field("repoURL").unwrap_or(settings).place();
    if url.is_empty() {
        return Err(Problem::refused("`repoURL` is missing", span));
    }
    let reference = match settings.string(revision_key) {
        Some(revision) if revision != "HEAD" => GitReference::Any(revision),
        _ => GitReference::Head,
    };
    reader.repository(&url, &reference).map_err(|problem| problem.in_repository().or_at(span))
}
