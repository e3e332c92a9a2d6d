//! What Argo CD makes of each source of an Application: a chart, a kustomization or a directory.

use std::path::Path;

use super::application::Application;
use super::helm::{self, Home};
use super::variables::Variables;
use super::{directory, kustomization, repository};
use crate::fields::{Fields, patched};
use crate::kustomize;
use crate::problem::Problem;
use crate::reader::Reader;
use crate::release::{ChartRef, Release, RemoteChart};
use helmloupe_text::data::Node;

/// One release for each chart, and one for the plain objects of each other source.
pub fn releases(application: &Application, reader: &Reader) -> Vec<Release> {
    let mut releases = Vec::new();
    for source in application.sources().iter().filter(|source| !only_lends_files(source)) {
        let reader = reader.branch();
        releases.extend(of_source(application, source, &reader).unwrap_or_else(|problem| {
            let release = application.release(source, &reader);
            let span = release.declared.chart_span.clone().or(release.declared.span.clone());
            vec![Release { problems: vec![problem.or_at(span)], ..release }]
        }));
    }
    releases
}

fn only_lends_files(source: &Node) -> bool {
    let has = |key| source.field(key).is_some();
    has("ref") && !has("path") && !has("chart") && oci_url(source).is_none()
}

fn oci_url(source: &Node) -> Option<String> {
    source.string("repoURL").filter(|url| url.starts_with("oci://"))
}

fn of_source(
    application: &Application,
    source: &Node,
    reader: &Reader,
) -> Result<Vec<Release>, Problem> {
    let mut release = application.release(source, reader);
    if let Some(chart) = remote_chart(source)? {
        tool_named_in(source)?;
        release.chart = chart;
        helm::apply(application, source, Home::Chart, reader, &mut release);
        return Ok(vec![release]);
    }
    let path = source.string("path").unwrap_or_default();
    let repository = repository::open(source, "targetRevision", &[&path], reader)?;
    let folder = repository.at_top(&path);
    repository.admit(&folder)?;
    if !repository.is_folder(&folder) {
        return Err(Problem::not_checked("the repository has no folder of this path", None));
    }
    let source = with_overrides(application, source, &repository, &folder)?;
    let tool = match tool_named_in(&source)? {
        Some(tool) => tool,
        None if kustomize::file_in(&folder, &repository).is_some() => Tool::Kustomize,
        None if repository.is_file(&folder.join("Chart.yaml")) => Tool::Helm,
        None => Tool::Directory,
    };
    match tool {
        Tool::Helm => {
            release.chart = repository.chart(&folder)?;
            let home = Home::Folder(&repository, &folder);
            helm::apply(application, &source, home, reader, &mut release);
        }
        Tool::Kustomize => {
            let variables = Variables { application, source: &source };
            return Ok(kustomization::releases(&variables, &repository, &folder, &release));
        }
        Tool::Directory => {
            let objects = directory::objects(source.get("directory"), &repository, &folder)?;
            if objects.is_empty() {
                return Ok(Vec::new());
            }
            release.chart =
                ChartRef::Objects { name: repository.name(&folder), objects: objects.into() };
        }
    }
    Ok(vec![release])
}

#[derive(Clone, Copy)]
enum Tool {
    Helm,
    Kustomize,
    Directory,
}

/// Settings that are all empty choose no tool.
fn tool_named_in(source: &Node) -> Result<Option<Tool>, Problem> {
    if let Some(plugin) = source.field("plugin") {
        let message = "a config management plugin makes these manifests, and plugins are not run";
        return Err(Problem::not_checked(message, plugin.place()));
    }
    let tools =
        [("helm", Tool::Helm), ("kustomize", Tool::Kustomize), ("directory", Tool::Directory)];
    let mut named = tools.iter().filter(|(key, _)| source.get(key).is_some_and(|it| !it.is_zero()));
    match (named.next(), named.next()) {
        (Some((first, _)), Some((second, _))) => Err(Problem::refused(
            format!("Argo CD refuses a source that has both `{first}` and `{second}`"),
            source.entry(second).and_then(|entry| entry.key.place()),
        )),
        (first, _) => Ok(first.map(|(_, tool)| *tool)),
    }
}

/// The chart of a source that is a chart repository or a registry.
pub fn remote_chart(source: &Node) -> Result<Option<ChartRef>, Problem> {
    let version = source.string("targetRevision").unwrap_or_default();
    let chart = match (oci_url(source), source.string("chart")) {
        (Some(_), _) if source.string("path").is_some_and(|it| !matches!(&*it, "." | "./")) => {
            let message = "a folder inside an OCI artifact is not supported";
            return Err(Problem::not_checked(message, None));
        }
        (Some(name), _) if version.starts_with("sha256:") => {
            RemoteChart { name, digest: Some(version), ..RemoteChart::default() }
        }
        (Some(name), _) => RemoteChart { name, version, ..RemoteChart::default() },
        (None, Some(name)) => {
            let url = source.string("repoURL").unwrap_or_default();
            let repository = if url.contains("://") { url } else { format!("oci://{url}") };
            RemoteChart { repository, name, version, ..RemoteChart::default() }
        }
        (None, None) => return Ok(None),
    };
    Ok(Some(ChartRef::Remote(chart)))
}

/// A source under the `.argocd-source*.yaml` files of its folder, which cannot move it.
pub fn with_overrides(
    application: &Application,
    source: &Node,
    reader: &Reader,
    folder: &Path,
) -> Result<Node, Problem> {
    let mut source = source.clone();
    for name in [".argocd-source.yaml".into(), format!(".argocd-source-{}.yaml", application.name)]
    {
        let path = reader.join(folder, name);
        if reader.is_file(&path)
            && let Some(patch) = reader.documents(&path)?.first()
        {
            let fixed = ["chart", "path", "repoURL", "targetRevision"];
            source = patched(&source, &fixed.iter().fold(patch.clone(), |it, key| it.without(key)));
        }
    }
    Ok(source)
}
