//! What an ArtifactGenerator copies into an ExternalArtifact.
//!
//! Nothing is put together. A folder of the artifact is read where it is copied from, so that
//! findings point at the files that people edit.

use std::path::{Path, PathBuf};

use super::folder::rules;
use super::objects::{Applied, Lookup, Reference};
use super::source::{self, Tree};
use crate::kustomize::tree::{items, word};
use crate::problem::Problem;
use crate::reader::Reader;
use crate::wildcard::{self, Syntax, fixed_part, is_pattern};
use helmloupe_text::data::Node;

pub const KIND: &str = "ExternalArtifact";

/// One entry of `copy`. Its paths are clean, and have their captures filled in.
pub struct Copying<'a> {
    pub source: Reference<'a>,
    pub written: &'a Node,
    pub from: String,
    to: String,
    is_into_folder: bool,
}

/// The names in a `pathPattern`, braces and all, each with the folder's name that it matched.
type Captures = Vec<(String, String)>;

fn generators<'a>(reference: Reference<'a>, lookup: Lookup<'a>) -> Vec<&'a Applied> {
    lookup.of_kind("ArtifactGenerator").into_iter().filter(|it| reference.may_be(it)).collect()
}

/// Whether the cluster has a generator that may make the artifact.
pub fn is_declared(reference: Reference<'_>, lookup: Lookup<'_>) -> bool {
    let may_be =
        |it: &Node| word(it, &["name"]) == reference.name || word(it, &["name"]).contains('{');
    let lookup = Lookup { elsewhere: &(), ..lookup };
    generators(reference, lookup)
        .iter()
        .any(|it| items(&it.node, &["spec", "artifacts"]).iter().any(may_be))
}

/// The generator of an artifact, and what it copies, in order.
pub fn find<'a>(
    reference: Reference<'a>,
    lookup: Lookup<'a>,
    reader: &Reader,
) -> Result<Option<(&'a Applied, Vec<Copying<'a>>)>, Problem> {
    for generator in generators(reference, lookup) {
        for captures in matches(generator, lookup, reader)? {
            let is_it = |it: &&Node| {
                filled(word(it, &["name"]), &captures).eq_ignore_ascii_case(reference.name)
            };
            if let Some(artifact) =
                items(&generator.node, &["spec", "artifacts"]).iter().find(is_it)
            {
                let all = items(artifact, &["copy"])
                    .iter()
                    .map(|it| Copying::read(it, generator, &captures));
                return Ok(Some((generator, all.collect::<Result<_, _>>()?)));
            }
        }
    }
    Ok(None)
}

fn filled(written: &str, captures: &Captures) -> String {
    captures.iter().fold(written.into(), |text, (name, value)| text.replace(name, value))
}

/// The source that `@alias/path` names, and the path.
fn aliased<'a>(
    written: &'a Node,
    generator: &'a Applied,
) -> Result<(Reference<'a>, &'a str), Problem> {
    let (alias, path) = word(written, &[]).split_once('/').unwrap_or_default();
    let is_it = |it: &&Node| alias.strip_prefix('@') == Some(word(it, &["alias"]));
    let source = items(&generator.node, &["spec", "sources"]).iter().find(is_it);
    let message = "this does not start with `@ALIAS/` for one of the generator's `sources`";
    Ok((
        Reference::new(
            source.ok_or_else(|| Problem::refused(message, written.place()))?,
            generator,
        ),
        path,
    ))
}

/// One set for each folder that the `pathPattern` matches; an empty one if there is no pattern.
fn matches(
    generator: &Applied,
    lookup: Lookup<'_>,
    reader: &Reader,
) -> Result<Vec<Captures>, Problem> {
    let Some(written) = generator.node.at(&["spec", "pathPattern"]) else {
        return Ok(vec![Vec::new()]);
    };
    let (source, pattern) = aliased(written, generator)?;
    let parts: Vec<_> =
        pattern.split('/').filter(|it| !it.is_empty()).map(around_capture).collect();
    let glob = parts
        .iter()
        .map(|&(start, name, end)| [start, if name.is_empty() { "" } else { "*" }, end].concat());
    let glob = glob.collect::<Vec<_>>().join("/");
    let files = source::files(source, fixed_part(&glob), lookup, reader)?;
    let captures = |folder: PathBuf| {
        let relative = files.relative(&folder);
        let named =
            parts.iter().zip(relative.split('/')).filter(|((_, name, _), _)| !name.is_empty());
        named
            .map(|((start, name, end), it)| {
                Some(((*name).into(), it.strip_prefix(start)?.strip_suffix(end)?.into()))
            })
            .collect()
    };
    let found = wildcard::expand(&files, &files.top(), &glob, Syntax::Go).into_iter();
    Ok(found.filter(|it| files.is_folder(it)).filter_map(captures).collect())
}

/// `("env-", "{name}", "")` for `env-{name}`.
fn around_capture(part: &str) -> (&str, &str, &str) {
    match (part.find('{'), part.find('}')) {
        (Some(start), Some(end)) if start < end => {
            (&part[..start], &part[start..=end], &part[end + 1..])
        }
        _ => (part, "", ""),
    }
}

impl<'a> Copying<'a> {
    fn read(
        written: &'a Node,
        generator: &'a Applied,
        captures: &Captures,
    ) -> Result<Self, Problem> {
        let (source, from) = aliased(written.get("from").unwrap_or(written), generator)?;
        let to = filled(word(written, &["to"]), captures);
        let misplaced = || Problem::refused("`to` must start with `@artifact/`", written.place());
        Ok(Self {
            source,
            written,
            from: source::cleaned(&filled(from, captures)),
            is_into_folder: to.ends_with('/'),
            to: source::cleaned(to.strip_prefix("@artifact/").ok_or_else(misplaced)?),
        })
    }

    /// The file or the folder in the source that holds all that is copied.
    pub fn base(&self) -> &str {
        fixed_part(&self.from)
    }

    /// Where the [base](Self::base) ends up.
    pub fn destination(&self, is_file: bool) -> PathBuf {
        let (to, base) = (Path::new(&self.to), Path::new(self.base()));
        match self.from.strip_suffix("**") {
            Some(start) if start.trim_end_matches('/') == self.base() => to.into(),
            _ if is_pattern(&self.from) => to.join(base),
            _ if is_file && !self.is_into_folder => to.into(),
            _ => to.join(base.file_name().unwrap_or_default()),
        }
    }

    /// What it copies, as the lines of a `.gitignore` would match it.
    fn patterns(&self) -> Vec<String> {
        let excluded = items(self.written, &["exclude"]).iter().filter_map(Node::as_str).flat_map(
            |it| match it.contains('/') {
                true => vec![
                    format!("!/{it}"),
                    format!("!/{}", source::cleaned(&format!("{}/{it}", self.base()))),
                ],
                false => vec![format!("!{it}")],
            },
        );
        let all = if self.from.is_empty() { "**" } else { &self.from };
        [format!("/{all}")].into_iter().chain(excluded).collect()
    }
}

/// Where the folder `path` of an artifact is copied from.
fn tree(
    copies: &[Copying<'_>],
    path: &str,
    lookup: Lookup<'_>,
    reader: &Reader,
) -> Result<Tree, Problem> {
    let (path, mut found) = (PathBuf::from(source::cleaned(path)), None::<Tree>);
    for copy in copies {
        let unsupported = || {
            let message =
                "an artifact's folder that is put together from several places is not supported";
            Problem::not_checked(message, copy.written.get("from").and_then(Node::place))
        };
        if !path.starts_with(&copy.to) && !Path::new(&copy.to).starts_with(&path) {
            continue;
        }
        let mut tree = source::tree_of(copy.source, copy.base(), lookup, reader)?;
        let destination = copy.destination(tree.reader.is_file(&tree.folder));
        if let Ok(below) = path.strip_prefix(&destination) {
            tree.folder = tree.reader.join(&tree.folder, below);
            if !tree.reader.is_folder(&tree.folder) {
                continue;
            }
        } else if let Ok(inner) = destination.strip_prefix(&path) {
            let above = tree.folder.ancestors().nth(inner.iter().count());
            let above = above.filter(|_| tree.folder.ends_with(inner)).ok_or_else(unsupported)?;
            tree.folder = tree.reader.join(above, ".");
        } else {
            continue;
        }
        if word(copy.written, &["strategy"]) == "Extract"
            || found.is_some_and(|it| it.folder != tree.folder)
        {
            return Err(unsupported());
        }
        found = Some(tree);
    }
    let lacking = format!("nothing is copied to `{}` in the artifact", path.display());
    let tree = found.ok_or_else(|| Problem::not_checked(lacking, None))?;
    let copied = copies.iter().map(|it| rules("", it.patterns().iter().map(String::as_str)));
    Ok(Tree { copied: Some(copied.collect()), ..tree })
}

/// Whether the answer for a Kustomization's source does not wait on more of the cluster.
pub fn is_settled(reference: Reference<'_>, lookup: Lookup<'_>) -> bool {
    match reference.kind {
        KIND => is_declared(reference, lookup),
        _ => reference.name == source::BOOTSTRAP || lookup.cluster.find(reference).is_some(),
    }
}

/// The folder that a Kustomization builds.
pub fn tree_to_build(
    reference: Reference<'_>,
    path: &str,
    lookup: Lookup<'_>,
    reader: &Reader,
) -> Result<Tree, Problem> {
    let generated = (reference.kind == KIND).then(|| find(reference, lookup, reader));
    match generated.transpose()?.flatten() {
        Some((generator, copies)) => {
            tree(&copies, path, lookup, &reader.after([&reader.reads(), &generator.reads]))
        }
        None => source::tree_of(reference, path, lookup, reader),
    }
}
