//! From an entry of `releases` to a release.

use super::chart::Charts;
use super::chartify::Chartify;
use super::files::Folder;
use super::spec::Specs;
use super::template::Scope;
use super::values::Values;
use crate::fields::{Fields, empty_map};
use crate::problem::Problem;
use crate::release::{ChartRef, Declaration, DeclaredBy, Release};
use helmloupe_text::data::Node;

/// The releases of one state in one environment.
pub struct Releases<'a> {
    pub state: &'a Node,
    pub scope: &'a Scope,
    pub folder: &'a Folder,
    pub charts: Charts<'a>,
    /// A release must match one of them, if there are any.
    pub selectors: &'a [String],
}

impl Releases<'_> {
    /// `None` if it is not installed. Its cluster is named after its own `kubeContext`, if any.
    pub fn one(&self, written: &Node) -> Option<Release> {
        let folder = &Folder::new(self.folder.reader.branch(), self.folder.path.clone());
        let specs = Specs { state: self.state, scope: self.scope, folder };
        let spec = match specs.resolve(written) {
            Ok(spec) => spec,
            Err(problem) => return Some(failed(declared(written, folder), problem)),
        };
        if !self.selectors.is_empty() && !self.selectors.iter().any(|it| selects(it, &spec)) {
            return None;
        }
        let mut release = declared(&spec, folder);
        match specs.is_installed(&spec) {
            Ok(true) => {}
            Ok(false) => return None,
            Err(problem) => return Some(failed(release, problem)),
        }
        let defaults = self.state.get("helmDefaults").cloned().unwrap_or_else(empty_map);
        let skips = [&spec, &defaults].iter().find_map(|it| it.switch("skipSchemaValidation"));
        release.install.skip_schema_validation = skips == Some(true);
        release.take_capabilities(&spec);
        match self.charts.find(&spec, folder) {
            Ok(chart) => release.chart = chart,
            Err(problem) => {
                let span = release.declared.chart_span.clone();
                release = failed(release, problem.in_repository().or_at(span));
            }
        }
        release.problems.extend(unsupported(&spec, &defaults));
        let scope = &self.scope.with_release(self.state, &spec);
        Values { state: self.state, spec: &spec, scope, folder }.add_to(&mut release);
        let patched =
            Chartify { state: self.state, spec: &spec, scope, folder }.apply(&mut release);
        release.problems.extend(folder.take_spoilt());
        match patched {
            Ok(()) => Some(release),
            Err(problem) => Some(failed(release, problem)),
        }
    }
}

fn declared(spec: &Node, folder: &Folder) -> Release {
    let name = spec.string("name").unwrap_or_default();
    let span = spec.get("name").unwrap_or(spec).place();
    let mut declared = Declaration::new(DeclaredBy::Helmfile, &name, span);
    declared.chart_span =
        spec.field("version").or_else(|| spec.field("chart")).and_then(Node::place);
    let mut release =
        Release { name, ..Release::new(ChartRef::Unknown, declared, folder.reader.reads()) };
    release.namespace = spec.string("namespace").unwrap_or(release.namespace);
    let context = spec.field("kubeContext").filter(|it| !it.text().has_stand_in());
    release.cluster.name = context.and_then(Node::as_str).map(Into::into);
    release
}

fn failed(mut release: Release, problem: Problem) -> Release {
    release.problems.push(problem.or_at(release.declared.span.clone()));
    release
}

/// A selector is `KEY=VALUE` or `KEY!=VALUE`, or several between commas, which must all hold.
fn selects(selector: &str, spec: &Node) -> bool {
    let label = |key: &str| match key {
        "name" | "namespace" => spec.string(key),
        "chart" => spec.string(key)?.rsplit('/').next().map(Into::into),
        _ => spec.get("labels")?.string(key),
    };
    selector.split(',').all(|term| match (term.split_once("!="), term.split_once('=')) {
        (Some((key, value)), _) => label(key).as_deref() != Some(value),
        (None, pair) => pair.is_some_and(|(key, value)| label(key).as_deref() == Some(value)),
    })
}

/// A setting that changes the manifests in a way that is not followed here.
fn unsupported(spec: &Node, defaults: &Node) -> Option<Problem> {
    if let Some(program) = spec.field("postRenderer").or_else(|| defaults.field("postRenderer")) {
        let message = "a post-renderer changes these manifests, and programs are not run";
        return Some(Problem::not_checked(message, program.place()));
    }
    let sets_values = |it: &&Node| {
        it.text()
            .to_str()
            .split_whitespace()
            .any(|word| word == "-f" || word.starts_with("--set") || word.starts_with("--values"))
    };
    let argument = defaults.list("args").iter().find(sets_values)?;
    Some(Problem::not_checked("values in `helmDefaults.args` are not supported", argument.place()))
}
