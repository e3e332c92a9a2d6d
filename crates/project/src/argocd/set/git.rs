//! The git generator: a set of parameters for each folder, or for each map in some files.

use std::collections::BTreeSet;

use super::functions::normalize;
use super::template::Syntax;
use crate::argocd::repository;
use crate::fields::{Fields, empty_map, string};
use crate::problem::Problem;
use crate::reader::Reader;
use crate::selector::flattened;
use crate::wildcard;
use helmloupe_text::data::Node;

pub fn parameters(git: &Node, syntax: Syntax, reader: &Reader) -> Result<Vec<Node>, Problem> {
    let of_folders = !git.list("directories").is_empty();
    let items = git.list(if of_folders { "directories" } else { "files" });
    if items.is_empty() {
        return Err(Problem::refused(
            "a git generator takes `directories` or `files`",
            git.place(),
        ));
    }
    let patterns: Vec<_> = items.iter().map(|it| it.string("path").unwrap_or_default()).collect();
    let wanted: Vec<_> = patterns.iter().map(|pattern| wildcard::fixed_part(pattern)).collect();
    let reader = repository::open(git, "revision", &wanted, reader)?;
    let (mut included, mut excluded) = (BTreeSet::new(), BTreeSet::new());
    for (item, pattern) in items.iter().zip(&patterns) {
        let paths = if of_folders { folders(&reader, pattern) } else { files(&reader, pattern)? };
        if item.is_on("exclude") { &mut excluded } else { &mut included }.extend(paths);
    }
    let mut sets = Vec::new();
    for path in included.difference(&excluded) {
        if of_folders {
            sets.push(completed(git, syntax, empty_map(), path, None)?);
            continue;
        }
        let (folder, name) = path.rsplit_once('/').unwrap_or((".", path));
        let documents = reader.documents(&reader.at_top(path))?;
        let content = documents.into_iter().next().unwrap_or_else(empty_map);
        for map in if content.is_list() { content.items() } else { std::slice::from_ref(&content) }
        {
            if !map.is_map() {
                let message = "a generator's file must hold a map, or a list of maps";
                return Err(Problem::refused(message, map.place()));
            }
            let map = if syntax == Syntax::Plain { flattened(map) } else { map.clone() };
            sets.push(completed(git, syntax, map, folder, Some(name))?);
        }
    }
    Ok(sets)
}

/// Argo CD leaves out hidden folders.
fn folders(reader: &Reader, pattern: &str) -> Vec<String> {
    let paths = wildcard::expand(reader, &reader.top(), pattern, wildcard::Syntax::Go);
    let paths = paths.iter().filter(|path| reader.is_folder(path)).map(|it| reader.relative(it));
    paths.filter(|path| !path.split('/').any(|part| part.starts_with('.'))).collect()
}

/// As `git ls-files PATTERN`, where `*` matches `/` too and a folder stands for all inside it.
fn files(reader: &Reader, pattern: &str) -> Result<Vec<String>, Problem> {
    let pattern = pattern.trim_start_matches("./");
    let start = reader.at_top(wildcard::fixed_part(pattern));
    let paths = match reader.is_folder(&start) {
        true => wildcard::below(reader, &start)?.into_iter().map(|(path, _)| path).collect(),
        false => vec![start],
    };
    let matcher = wildcard::matcher(pattern, wildcard::Syntax::Go);
    let is_match = |path: &String| {
        !wildcard::is_pattern(pattern) || matcher.as_ref().is_some_and(|it| it.is_match(path))
    };
    let paths = paths.iter().map(|path| reader.relative(path)).filter(is_match);
    Ok(paths.filter(|path| reader.is_file(&reader.at_top(path))).collect())
}

/// `parameters` with those that tell the path, and with the generator's `values`.
fn completed(
    git: &Node,
    syntax: Syntax,
    mut parameters: Node,
    folder: &str,
    file: Option<&str>,
) -> Result<Node, Problem> {
    let base = folder.rsplit('/').next().unwrap_or(folder);
    let mut names = vec![("basename", base.to_owned()), ("basenameNormalized", normalize(base))];
    if let Some(file) = file {
        names.extend([("filename", file.to_owned()), ("filenameNormalized", normalize(file))]);
    }
    let prefix = git.string("pathParamPrefix");
    if syntax == Syntax::Plain {
        let path = prefix.map_or("path".into(), |prefix| format!("{prefix}.path"));
        parameters = parameters.with(&path, string(folder));
        for (key, name) in names {
            parameters = parameters.with(&format!("{path}.{key}"), string(name));
        }
        for (at, segment) in folder.split('/').enumerate() {
            parameters = parameters.with(&format!("{path}[{at}]"), string(segment));
        }
    } else {
        let segments = Node::list(folder.split('/').map(string).collect(), 0..0);
        let path = empty_map().with("path", string(folder)).with("segments", segments);
        let path = names.into_iter().fold(path, |path, (key, name)| path.with(key, string(name)));
        parameters = match prefix {
            Some(prefix) => parameters.with(&prefix, empty_map().with("path", path)),
            None => parameters.with("path", path),
        };
    }
    syntax.with_values(parameters, git)
}
