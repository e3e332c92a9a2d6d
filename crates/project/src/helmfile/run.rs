//! One run of helmfile: a state file and those that it includes, in one environment.

use std::path::PathBuf;

use indexmap::IndexSet;

use super::chart::{Charts, lock_of};
use super::environment::values_in;
use super::files::{File, may_be_missing};
use super::layering::{Lists, layered};
use super::recognise::Root;
use super::release::Releases;
use super::spoilt::Spoilt;
use super::state::{Loader, State};
use super::strictness;
use super::template::{Environment, Scope};
use crate::fields::{Fields, empty_map};
use crate::problem::{Problem, ProblemKind};
use crate::reader::Reader;
use crate::release::{ChartRef, Declaration, DeclaredBy, Release};
use helmloupe_text::data::Node;

const DEFAULT: &str = "default";
const MOST_ENVIRONMENTS: usize = 200;
const MOST_STATES: usize = 2000;

/// The releases of a state file, and the other state files that it reads. `default` is run only if
/// it is declared, or if no environment is. `asked` is what `--environment` names, which a template
/// may declare only when it is asked for.
pub fn in_every_environment(
    root: &Root,
    asked: Option<&str>,
    reader: &Reader,
) -> (Vec<Release>, Vec<PathBuf>) {
    let (mut releases, mut included) = (Vec::new(), Vec::new());
    let (mut names, mut next) = (IndexSet::from([DEFAULT.to_owned()]), 0);
    names.extend(named_environments(root, reader).into_iter().chain(asked.map(Into::into)));
    while let Some(name) = names.get_index(next).cloned() {
        next += 1;
        let mut run = Run { name: &name, ..Run::default() };
        let reader = reader.branch();
        let ran = match next > MOST_ENVIRONMENTS {
            true => Err(too_many(MOST_ENVIRONMENTS, "environments")),
            false => {
                File::read(&reader, &root.path).and_then(|it| run.state(&it, &Inclusion::top()))
            }
        };
        if let Err(problem) = ran {
            run.fail(problem, &root.path, &reader);
        }
        let is_named = !run.declared.iter().all(|it| it == DEFAULT) || name != DEFAULT;
        let is_refused =
            |it: &Release| it.problems.iter().any(|it| it.kind == ProblemKind::Refused);
        // An empty `default` that helmfile refuses is there to make the user name an environment.
        if name == DEFAULT && is_named && !run.has_values && run.releases.iter().any(is_refused) {
            run.releases.clear();
        }
        let place = root.place(&reader);
        for mut release in run.releases {
            release.environment = is_named.then(|| name.clone());
            release.cluster.name = release.cluster.name.take().or(place.clone());
            if !root.has_usual_name && matches!(release.chart, ChartRef::Unknown) {
                release.problems.iter_mut().for_each(may_need_flags);
            }
            releases.push(release);
        }
        included.extend(run.included);
        match next > MOST_ENVIRONMENTS {
            true => break,
            false => names.extend(run.declared),
        }
    }
    (releases, included)
}

/// Those that a state declares when it is not run in `default`.
fn named_environments(root: &Root, reader: &Reader) -> IndexSet<String> {
    const ANY: &str = "any-other";
    let mut loader = Loader::default();
    // What is wrong with the file shows in the runs that count.
    if let Ok(file) = File::read(&reader.branch(), &root.path) {
        let _ = loader.load(&file, Environment::named(ANY), &empty_map());
    }
    loader.declared.shift_remove(ANY);
    loader.declared
}

/// Nothing tells how a file of another name is meant to be run.
fn may_need_flags(problem: &mut Problem) {
    if problem.kind == ProblemKind::Refused {
        problem.kind = ProblemKind::NotChecked;
    }
}

fn too_many(limit: usize, what: &str) -> Problem {
    Problem::not_checked(format!("there are more than {limit} {what}"), None)
}

#[derive(Default)]
struct Run<'a> {
    /// That of the environment.
    name: &'a str,
    /// The environments of the outermost state.
    declared: IndexSet<String>,
    /// Helm keeps the repositories that any state has added.
    repositories: Vec<Node>,
    included: Vec<PathBuf>,
    /// Whether the outermost state has any values in this environment.
    has_values: bool,
    states: usize,
    releases: Vec<Release>,
}

/// What a state hands to one of its `helmfiles`.
struct Inclusion {
    /// The states that lead to it.
    chain: Vec<PathBuf>,
    values: Option<Node>,
    selectors: Vec<String>,
    /// What `inherits` names.
    settings: Node,
    environment: Option<Environment>,
}

impl Inclusion {
    fn top() -> Self {
        let (chain, selectors) = Default::default();
        Self { chain, values: None, selectors, settings: empty_map(), environment: None }
    }
}

impl Run<'_> {
    fn state(&mut self, file: &File, inclusion: &Inclusion) -> Result<(), Problem> {
        let mut loader = Loader::default();
        let environment =
            inclusion.environment.clone().unwrap_or_else(|| Environment::named(self.name));
        let loaded =
            loader.load(file, environment, inclusion.values.as_ref().unwrap_or(&empty_map()));
        let Loader { declared, bases, has_values } = loader;
        let is_given_values = inclusion.values.is_some() || inclusion.environment.is_some();
        let is_undeclared = !declared.contains(self.name);
        let is_left_out = match self.name {
            // helmfile would run it, but it is not meant for `default`.
            DEFAULT => {
                let is_implied = inclusion.chain.is_empty()
                    || !(self.declared.contains(DEFAULT) || is_given_values);
                is_undeclared && !declared.is_empty() && is_implied
            }
            _ => is_undeclared && (!declared.is_empty() || (!is_given_values && loaded.is_ok())),
        };
        self.included.extend(bases);
        if inclusion.chain.is_empty() {
            (self.declared, self.has_values) = (declared, has_values);
        } else if !is_left_out || is_given_values {
            self.included.push(file.path.clone());
        }
        if is_left_out {
            return Ok(());
        }
        let State { settings, environment } = loaded?;
        strictness::of_state(&settings).map_or(Ok(()), Err)?;
        let repositories =
            [inclusion.settings.list("repositories"), settings.list("repositories")].concat();
        let settings = layered(&inclusion.settings, &settings, Lists::Replace);
        self.repositories.extend(repositories.iter().cloned());
        let state = State { settings, environment };
        let spoilt = Spoilt::new(file.folder.take_spoilt(), &state.settings);
        for item in state.settings.list("helmfiles") {
            let first = self.releases.len();
            if let Err(problem) = self.include(item, &state, file, inclusion) {
                self.fail(problem.or_at(item.place()), &file.path, &file.folder.reader);
            }
            let in_its_files = file.folder.take_spoilt();
            for release in &mut self.releases[first..] {
                spoilt.add_to(release, item);
                release.problems.extend_from_slice(&in_its_files);
            }
        }
        self.repositories.extend(repositories);
        self.own_releases(&state, file, &inclusion.selectors, &spoilt)
    }

    fn own_releases(
        &mut self,
        state: &State,
        file: &File,
        selectors: &[String],
        spoilt: &Spoilt,
    ) -> Result<(), Problem> {
        let lock = lock_of(&state.settings, &file.path, &file.folder)?;
        let releases = Releases {
            state: &state.settings,
            scope: &Scope::new(&state.environment),
            folder: &file.folder,
            charts: Charts { repositories: &self.repositories, lock: lock.as_ref() },
            selectors,
        };
        let first = self.releases.len();
        for written in state.settings.list("releases") {
            let Some(mut release) = releases.one(written) else { continue };
            spoilt.add_to(&mut release, written);
            release.problems.extend(strictness::of_release(written));
            let id =
                |it: &Release| (it.cluster.name.clone(), it.namespace.clone(), it.name.clone());
            let is_twin = |it: &&mut Release| {
                !it.problems.iter().any(Problem::stops)
                    && id(it) == id(&release)
                    && it.is_plain() == release.is_plain()
            };
            match self.releases[first..]
                .iter_mut()
                .find(is_twin)
                .filter(|_| !release.problems.iter().any(Problem::stops))
            {
                Some(twin) => {
                    let message = format!(
                        "helmfile refuses a second release `{}` in one namespace",
                        release.name
                    );
                    twin.problems.push(Problem::refused(message, release.declared.span));
                }
                None => self.releases.push(release),
            }
        }
        Ok(())
    }

    fn include(
        &mut self,
        item: &Node,
        state: &State,
        file: &File,
        outer: &Inclusion,
    ) -> Result<(), Problem> {
        let inherits = item.strings("inherits");
        let inherited = inherits.iter().filter(|key| *key != "environments");
        let inherited = inherited.filter_map(|key| Some((key, state.settings.get(key)?)));
        let fresh = Environment::named(self.name);
        let inclusion = Inclusion {
            chain: [&outer.chain[..], std::slice::from_ref(&file.path)].concat(),
            values: match item.list("values") {
                [] => None,
                _ => Some(values_in(item, &file.folder, &fresh, false)?),
            },
            selectors: item
                .get("selectors")
                .map_or(outer.selectors.clone(), |_| item.strings("selectors")),
            settings: inherited.fold(empty_map(), |all, (key, value)| all.with(key, value.clone())),
            environment: inherits
                .iter()
                .any(|it| it == "environments")
                .then(|| state.environment.clone()),
        };
        let named = item.get("path").unwrap_or(item);
        for mut inner in file.folder.require(named, may_be_missing(&[&state.settings]))? {
            self.states += 1;
            if inclusion.chain.contains(&inner.path) {
                return Err(Problem::refused("the state file includes itself", named.place()));
            } else if self.states > MOST_STATES {
                return Err(too_many(MOST_STATES, "state files"));
            }
            inner.folder.reader = inner.folder.reader.branch();
            if let Err(problem) = self.state(&inner, &inclusion) {
                self.fail(problem, &inner.path, &inner.folder.reader);
            }
        }
        Ok(())
    }

    /// One release stands for all those of a state that does not load.
    fn fail(&mut self, problem: Problem, path: &std::path::Path, reader: &Reader) {
        let start = reader.text(path).ok().map(|file| helmloupe_text::Span::new(&file, 0..0));
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let declared = Declaration::new(DeclaredBy::Helmfile, name.clone(), start.clone());
        let release = Release::new(ChartRef::Unknown, declared, reader.reads());
        self.releases.push(Release {
            name: name.into(),
            problems: vec![problem.or_at(start)],
            ..release
        });
    }
}
