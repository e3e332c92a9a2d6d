//! Finding and reading the suites of a chart and of its subcharts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::glob;
use crate::options::Options;
use crate::render::{TestHarness, ValuesFiles};
use crate::suite::{Setup, Source, Suite, read_suites};
use helmloupe_helm::chart::{Chart, Dependency, Helm, LoadError, UserValues};
use helmloupe_helm::render::{self, Purpose};
use helmloupe_project::{Problem, Project};
use helmloupe_text::data::{Node, Type};
use helmloupe_text::{Disk, Files, Text, cores};

/// A file of suites, or the folder of a chart that renders some.
pub struct Found {
    pub path: PathBuf,
    route: String,
    is_chart: bool,
    /// Whether its subchart is switched off.
    pub is_off: bool,
}

pub struct Search<'a> {
    pub options: &'a Options,
    /// What switches subcharts on and off, the weakest first.
    pub switches: Vec<Node>,
}

impl Search<'_> {
    pub fn find(&self, folder: &Path, chart: &Chart) -> Vec<Found> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        self.add(folder, chart, chart.name(), &mut found);
        found.retain(|it| seen.insert(Disk.real(&it.path).unwrap_or_else(|_| it.path.clone())));
        found
    }

    fn add(&self, folder: &Path, chart: &Chart, route: &str, found: &mut Vec<Found>) {
        let from_working_folder = format!("{}/", folder.display());
        for pattern in &self.options.patterns {
            let base = if pattern.contains(&from_working_folder) { Path::new("") } else { folder };
            let files = glob::files(base, pattern).into_iter();
            found.extend(files.map(|path| Found {
                path,
                route: route.into(),
                is_chart: false,
                is_off: false,
            }));
        }
        let rendering = self.options.suites_chart.as_ref().map(|it| folder.join(it));
        let rendering = rendering.filter(|path| Disk.is_folder(path));
        found.extend(rendering.map(|path| Found {
            path,
            route: route.into(),
            is_chart: true,
            is_off: false,
        }));
        for subchart in chart.subcharts().iter().filter(|_| self.options.with_subcharts) {
            let name = &subchart.metadata().name;
            let declared = chart.metadata().declared().iter().find(|it| it.used_name() == name);
            let first = found.len();
            self.add(
                &folder.join("charts").join(name),
                subchart,
                &format!("{route}/charts/{name}"),
                found,
            );
            let is_off = declared.is_some_and(|it| !self.is_on(it));
            found[first..].iter_mut().for_each(|it| it.is_off |= is_off);
        }
    }

    /// helm-unittest's own rule, which is not Helm's: one condition, read from the top chart's
    /// values, and tags that are off unless one of them is true.
    fn is_on(&self, dependency: &Dependency) -> bool {
        let at = |keys: &[&str]| self.switches.iter().rev().find_map(|values| values.at(keys));
        let is = |keys: &[&str], state| at(keys).and_then(Node::kind) == Some(Type::Bool(state));
        if !dependency.condition.is_empty() {
            return !is(&Vec::from_iter(dependency.condition.split('.')), false);
        }
        dependency.tags.is_empty()
            || !at(&["tags"]).is_some_and(Node::is_map)
            || dependency.tags.iter().any(|tag| is(&["tags", tag], true))
    }
}

/// Each file's suites, or why they cannot be read.
pub fn read_all(
    found: &[Found],
    project: &Project,
    files: &ValuesFiles,
    (options, values): (&Options, &[PathBuf]),
) -> Vec<Result<Vec<Suite>, Problem>> {
    cores::map_long(found, |Found { path, route, is_chart, .. }| {
        files.admit(path)?;
        let source = Source {
            file: path,
            route,
            values,
            is_strict: options.is_strict,
            is_rendered: *is_chart,
        };
        if *is_chart {
            return rendered(&project.chart_alone(path)?, source);
        }
        let file =
            Disk.text(path).map_err(|cause| LoadError::unreadable(Disk.name(path), &cause))?;
        read_suites(&Text::of_file(&file), source)
    })
}

/// Every template of such a chart gives suites.
fn rendered(chart: &Arc<Chart>, source: Source<'_>) -> Result<Vec<Suite>, Problem> {
    let setup = Setup { revision: Some(1), ..Setup::default() };
    let options = render::Options {
        release: "TEST-SUITE-RELEASE".into(),
        namespace: "NAMESPACE".into(),
        helm: Helm::V3,
        purpose: Purpose::Analyse,
        harness: Some(Arc::new(TestHarness { loaded: None, setup, keys: Arc::default() })),
        ..render::Options::default()
    };
    let rendered = render::render(chart, &UserValues::default(), &options);
    if let Some(error) = rendered.errors.first() {
        return Err(Problem::refused(error.message.clone(), error.span.clone()));
    }
    let mut suites = Vec::new();
    for (name, output) in rendered.outputs() {
        let file = source.file.join(name.split_once('/').map_or(name, |(_, inside)| inside));
        let own = read_suites(output, Source { file: &file, ..source })?;
        if own.is_empty() {
            return Err(Problem::refused(format!("{} renders no suite", Disk.name(&file)), None));
        }
        suites.extend(own);
    }
    Ok(suites)
}
