//! Loading one state file: its parts, each rendered with what the earlier ones set, and its bases.

use std::path::PathBuf;

use indexmap::IndexSet;

use super::environment;
use super::files::{File, Folder, is_template, maps_in};
use super::layering::{Lists, layered, on_base, state_values};
use super::template::{Environment, Scope};
use crate::fields::{Fields, empty_map};
use crate::problem::{Problem, ProblemKind};
use crate::templating::has_action;
use helmloupe_text::Text;
use helmloupe_text::data::Node;

pub struct State {
    pub settings: Node,
    pub environment: Environment,
}

/// Loads a state, and keeps what it learns even if that fails.
#[derive(Default)]
pub struct Loader {
    /// The environments that the state declares.
    pub declared: IndexSet<String>,
    pub bases: Vec<PathBuf>,
    /// Whether it names any state values for the environment.
    pub has_values: bool,
}

impl Loader {
    /// `passed` are the values that the state which includes this one gives it.
    pub fn load(
        &mut self,
        file: &File,
        environment: Environment,
        passed: &Node,
    ) -> Result<State, Problem> {
        self.parts(file, &file.folder, environment, Some(passed))
    }

    /// The paths of a base are relative to the state that has it, and nothing is `passed` to it.
    fn parts(
        &mut self,
        file: &File,
        folder: &Folder,
        mut environment: Environment,
        passed: Option<&Node>,
    ) -> Result<State, Problem> {
        let (text, mut settings) = (file.text(), empty_map());
        let is_rendered = is_template(&file.path) || is_template_of_version_0(&text);
        for mut part in split(&text) {
            if let Some(passed) = passed {
                environment.values = state_values(&environment.values, passed);
            }
            if is_rendered {
                let rendered = Scope::new(&environment).render(&part, folder);
                // Version 0 let a part see the environments that it declares itself.
                part = rendered.map_err(|problem| match is_template(&file.path) {
                    true => problem,
                    false => Problem { kind: ProblemKind::NotChecked, ..problem },
                })?;
            }
            let documents = maps_in(&folder.inspect(part))?;
            let own =
                documents.iter().fold(empty_map(), |all, it| layered(&all, it, Lists::Append));
            let names = own.get("environments").map_or(&[][..], Node::entries).iter();
            let names = names.map(|it| it.name()).filter(|name| !name.has_stand_in());
            self.declared.extend(names.map(|name| name.to_str().into_owned()));
            let mut layers = empty_map();
            for named in own.list("bases") {
                if passed.is_none() {
                    return Err(Problem::refused("a base cannot have bases", named.place()));
                }
                for base in folder.require(named, false)? {
                    self.bases.push(base.path.clone());
                    let base = self.parts(&base, folder, environment.clone(), None)?;
                    layers = on_base(&layers, &base.settings);
                }
            }
            let part = on_base(&layers, &own);
            let holders = [Some(&part), part.at(&["environments", &environment.name])];
            let names_files =
                |it: &Node| ["values", "secrets"].iter().any(|key| !it.list(key).is_empty());
            self.has_values |= holders.into_iter().flatten().any(names_files);
            environment = environment::load(&part, folder, &environment)?;
            settings = layered(&settings, &part, Lists::Replace);
        }
        Ok(State { settings, environment })
    }
}

/// Before version 1, and since then under `HELMFILE_RENDER_YAML`, helmfile renders every state file.
/// One that is not YAML as it stands, or that escapes an action, can only be meant for that.
fn is_template_of_version_0(text: &Text) -> bool {
    has_action(text)
        && (text.to_str().contains("{{`{{") || split(text).iter().any(|it| maps_in(it).is_err()))
}

/// The parts between lines of `---`.
fn split(text: &Text) -> Vec<Text> {
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    for line in text.as_bytes().split_inclusive(|byte| *byte == b'\n') {
        if at > start && matches!(line, b"---\n" | b"---\r\n") {
            let before = &text.as_bytes()[start..at - 1];
            parts.push(text.slice(start..at - 1 - usize::from(before.ends_with(b"\r"))));
            start = at + line.len();
        }
        at += line.len();
    }
    parts.push(text.slice(start..text.len()));
    parts
}
