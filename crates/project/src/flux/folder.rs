//! The kustomization that Flux writes for a folder that has none.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::source::Tree;
use crate::kustomize::file_in;
use crate::kustomize::tree::{map_of, string};
use crate::problem::Problem;
use crate::reader::Reader;
use helmloupe_text::FileKind;
use helmloupe_text::data::Node;

/// The YAML that a source leaves out of its artifact unless told otherwise.
const LEFT_OUT: &str = ".github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml .drone.yml \
    cloudbuild.yaml codeship-services.yml codeship-steps.yml .goreleaser.yml .sops.yaml .flux.yaml";

/// It lists every YAML file below `folder`, and every folder that has a kustomization of its own.
pub fn kustomization(tree: &Tree) -> Result<Node, Problem> {
    let Tree { reader, folder, ignored, .. } = tree;
    let mut walk = Walk {
        tree,
        reader,
        rules: Vec::new(),
        last_rules: rules("", ignored.lines()),
        found: Vec::new(),
    };
    walk.rules.push(rules(
        "",
        ignored.is_empty().then_some(LEFT_OUT).into_iter().flat_map(str::split_whitespace),
    ));
    let relative = reader.relative(folder);
    let mut above: Vec<_> = Path::new(&relative).ancestors().skip(1).collect();
    above.reverse();
    above.into_iter().for_each(|it| walk.add_rules(&reader.at_top(&it.to_string_lossy())));
    walk.visit(folder, ".")?;
    Ok(map_of([("resources", Node::list(walk.found, 0..0))]))
}

struct Walk<'a> {
    tree: &'a Tree,
    reader: &'a Reader,
    rules: Vec<Gitignore>,
    last_rules: Gitignore,
    found: Vec<Node>,
}

impl Walk<'_> {
    /// What git ignores never reaches Flux either.
    fn add_rules(&mut self, folder: &Path) {
        for name in [".gitignore", ".sourceignore"] {
            if let Ok(file) = self.reader.text(&self.reader.join(folder, name)) {
                let lines = String::from_utf8_lossy(file.bytes());
                self.rules.push(rules(&self.reader.relative(folder), lines.lines()));
            }
        }
    }

    fn is_ignored(&self, path: &Path) -> bool {
        let relative = Path::new("/").join(self.reader.relative(path));
        let all = self.rules.iter().chain([&self.last_rules]).rev();
        let mut verdicts = all.map(|it| it.matched_path_or_any_parents(&relative, false));
        verdicts.find(|it| !it.is_none()).is_some_and(|it| it.is_ignore())
    }

    fn visit(&mut self, folder: &Path, written: &str) -> Result<(), Problem> {
        let depth = self.rules.len();
        self.add_rules(folder);
        for (name, kind) in self.reader.list(folder)? {
            let path = self.reader.join(folder, &name);
            let written = format!("{written}/{}", name.to_string_lossy());
            let listed = match kind {
                FileKind::Folder if name != ".git" => match file_in(&path, self.reader) {
                    Some(file) => Some(file),
                    None => self.visit(&path, &written).map(|()| None)?,
                },
                FileKind::File if written.ends_with(".yaml") || written.ends_with(".yml") => {
                    Some(path)
                }
                _ => None,
            };
            if listed.is_some_and(|file| !self.is_ignored(&file) && self.tree.holds(&file)) {
                self.found.push(string(written));
            }
        }
        self.rules.truncate(depth);
        Ok(())
    }
}

/// For paths from the top of the repository, with a slash before them.
pub fn rules<'a>(folder: &str, lines: impl Iterator<Item = &'a str>) -> Gitignore {
    let mut rules =
        GitignoreBuilder::new(Path::new("/").join(if folder == "." { "" } else { folder }));
    for line in lines {
        // As in git, a pattern that makes no sense is passed over.
        let _ = rules.add_line(None, line);
    }
    rules.build().unwrap_or_else(|_| Gitignore::empty())
}
