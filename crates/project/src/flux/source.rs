//! From a `sourceRef` to the files of a repository or an artifact.

use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;

use super::objects::{Applied, Lookup, Reference};
use crate::kustomize::tree::{is_true, word};
use crate::problem::Problem;
use crate::reader::Reader;
use crate::release::{GitReference, RemoteChart};
use helmloupe_text::data::Node;

/// What `flux bootstrap` and the operator call the source of the repository that they start from.
pub const BOOTSTRAP: &str = "flux-system";

pub fn missing(reference: Reference<'_>) -> Problem {
    let namespace = Some(reference.namespace).filter(|it| !it.is_empty());
    let place = namespace.map(|it| format!(" in `{it}`")).unwrap_or_default();
    let message = format!("{}{place} is not declared here", reference.label());
    Problem::not_checked(message, reference.written.place()).with_help(
        "add that source to the repository, or give the chart: `helmloupe --check CHART -f FILE`",
    )
}

pub fn unsupported(reference: Reference<'_>) -> Problem {
    Problem::not_checked(
        format!("the files of {} are not available", reference.label()),
        reference.written.place(),
    )
}

/// A path in a source.
pub struct Tree {
    pub reader: Reader,
    pub folder: PathBuf,
    /// The source's `spec.ignore`.
    pub ignored: String,
    /// For a generated artifact: each matches some of the files that are copied into it.
    pub copied: Option<Vec<Gitignore>>,
}

impl Tree {
    /// Whether a file is copied, if only some are.
    pub fn holds(&self, file: &Path) -> bool {
        let path = Path::new("/").join(self.reader.relative(file));
        let matches = |it: &Gitignore| it.matched_path_or_any_parents(&path, false).is_ignore();
        self.copied.as_ref().is_none_or(|all| all.iter().any(matches))
    }
}

/// A path in a source that is not generated.
pub fn tree_of(
    reference: Reference<'_>,
    path: &str,
    lookup: Lookup<'_>,
    reader: &Reader,
) -> Result<Tree, Problem> {
    let reader = files(reference, path, lookup, reader)?;
    let ignored = lookup.find(reference).map_or("", |it| word(&it.node, &["spec", "ignore"]));
    Ok(Tree { folder: reader.at_top(path), reader, ignored: ignored.into(), copied: None })
}

/// An artifact, a bucket or an undeclared source is taken to be made from this repository if `path`
/// is here.
pub fn files(
    reference: Reference<'_>,
    path: &str,
    lookup: Lookup<'_>,
    reader: &Reader,
) -> Result<Reader, Problem> {
    let (own, source) = (reader.own(), lookup.find(reference));
    let Some(source) = source.filter(|_| reference.name != BOOTSTRAP) else {
        let is_own = reference.name == BOOTSTRAP || is_here(path, &own);
        return is_own.then_some(own).ok_or_else(|| Problem { help: None, ..missing(reference) });
    };
    let (own, url) =
        (own.after([&own.reads(), &source.reads]), word(&source.node, &["spec", "url"]));
    let files = match reference.kind {
        "GitRepository" if is_own(url, path, &own) => Ok(own),
        "GitRepository" => own.repository(url, &git_reference(source)),
        _ if is_here(path, &own) => Ok(own),
        "OCIRepository" => own.artifact(&oci_artifact(source)),
        _ => Err(unsupported(reference)),
    };
    files.map_err(|it| it.or_at(reference.written.place()))
}

/// Any repository has a top, so that tells nothing.
fn is_here(path: &str, own: &Reader) -> bool {
    let path = own.at_top(path);
    path != own.top() && (own.is_folder(&path) || own.is_file(&path))
}

/// Whether a git URL is the user's repository, or a mirror or a fork of it that has `path`.
pub fn is_own(url: &str, path: &str, reader: &Reader) -> bool {
    reader.is_own(url)
        || ((reader.may_be_own(url) || url.contains("${")) && is_here(path, &reader.own()))
}

/// What an OCIRepository names.
pub fn oci_artifact(source: &Applied) -> RemoteChart {
    let spec = source.node.get("spec").unwrap_or(&source.node);
    let stated = |key| spec.at(&["ref", key]).filter(|it| !it.is_null() && !it.text().is_empty());
    let text = |key| stated(key).map(|it| it.text().to_str().into_owned());
    let version = text("semver").or_else(|| text("tag"));
    let version =
        version.unwrap_or_else(|| if stated("digest").is_some() { "" } else { "latest" }.into());
    let (version, pinned) =
        version.split_once('@').map_or((&*version, None), |(tag, digest)| (tag, Some(digest)));
    RemoteChart {
        digest: text("digest").or(pinned.map(Into::into)),
        tag_filter: text("semverFilter").filter(|_| stated("semver").is_some()),
        layer_media_type: spec
            .at(&["layerSelector", "mediaType"])
            .and_then(Node::as_str)
            .map(Into::into),
        is_for_flux: true,
        plain_http: is_true(spec, &["insecure"]),
        ..RemoteChart::new("", word(spec, &["url"]), version)
    }
}

/// In Flux's order of precedence.
pub fn git_reference(source: &Applied) -> GitReference {
    let stated = |key| Some(word(&source.node, &["spec", "ref", key])).filter(|it| !it.is_empty());
    let named =
        |name: &str| match (name.strip_prefix("refs/heads/"), name.strip_prefix("refs/tags/")) {
            (Some(branch), _) => GitReference::Branch(branch.into()),
            (_, Some(tag)) => GitReference::Tag(tag.into()),
            _ => GitReference::Any(name.into()),
        };
    (stated("commit").map(|it| GitReference::Commit(it.into())))
        .or_else(|| stated("name").map(named))
        .or_else(|| stated("semver").map(|it| GitReference::Semver(it.into())))
        .or_else(|| stated("tag").map(|it| GitReference::Tag(it.into())))
        .unwrap_or_else(|| GitReference::Branch(stated("branch").unwrap_or("master").into()))
}

/// `a/b` for `./a//b/`.
pub fn cleaned(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/').filter(|it| !matches!(*it, "" | ".")) {
        match part {
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
