//! Argo CD: the releases that Applications and ApplicationSets declare.

mod application;
mod directory;
mod family;
mod helm;
mod kustomization;
mod repository;
mod set;
mod source;
mod variables;

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::application::{Application, GROUP, Kind};
use self::directory::has;
use self::family::Root;
use self::helm::Home;
use crate::fields::{Fields, empty_map};
use crate::problem::Problem;
use crate::reader::{Reader, documents_in};
use crate::release::{ChartRef, Declaration, DeclaredBy, Release};
use crate::scan::Scan;
use crate::templating::has_action;
use helmloupe_text::data::Node;
use helmloupe_text::{SourceFile, Text};

/// The releases of the Applications in a repository's files, and of those among the plain objects
/// that other tools have `applied`.
pub fn discover(scan: &Scan, reader: &Reader, applied: &[Release]) -> Vec<Release> {
    let (mut roots, mut broken, mut cluster_files) = (Vec::new(), Vec::new(), Vec::new());
    for parent in applied {
        if let ChartRef::Objects { objects, .. } = &parent.chart {
            roots.extend(Root::all_in(objects, Some(parent), &reader.after([&parent.reads])));
        }
    }
    let kustomizations = LazyCell::new(|| kustomizations(scan, &reader.branch()));
    let is_in_a_kustomization = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        kustomizations.iter().any(|text| has(text, &name))
    };
    for path in scan.yaml_files() {
        let reader = reader.branch();
        let Ok(file) = reader.text(path) else { continue };
        let text = Text::of_file(&file);
        if has(&text, set::SECRET_TYPE) && documents_in(&text).is_ok() {
            cluster_files.push(path.to_owned());
        }
        if !may_declare(&text) {
            continue;
        }
        match documents_in(&text) {
            Ok(documents) => {
                let is_patch = |it: &Node| !is_complete(it) && is_in_a_kustomization(path);
                let whole: Vec<_> = documents.into_iter().filter(|it| !is_patch(it)).collect();
                roots.extend(Root::all_in(&whole, None, &reader));
            }
            // It is a template of some other program.
            Err(_) if has_action(&text) => {}
            Err(problem) => {
                let name = path.file_stem().unwrap_or_default().to_string_lossy();
                let declared =
                    Declaration::new(DeclaredBy::Application, name, problem.span.clone());
                let release = Release::new(ChartRef::Unknown, declared, reader.reads());
                broken.push(Release { problems: vec![problem], ..release });
            }
        }
    }
    family::releases(roots, cluster_files).into_iter().chain(broken).collect()
}

/// The releases of the Applications among `objects`, which `parent` rendered or holds.
pub fn follow(objects: &[Node], parent: &Release, reader: &Reader) -> Vec<Release> {
    family::releases(Root::all_in(objects, Some(parent), reader), Vec::new())
}

/// What the Application in a file after `-f` does with the chart at `chart`, which takes the place
/// of the one that it names. `None` if the file holds no Application.
pub fn given(
    file: &Arc<SourceFile>,
    chart: &Path,
    reader: &Reader,
) -> Result<Option<Release>, Problem> {
    if memchr::memmem::find(file.bytes(), GROUP.as_bytes()).is_none() {
        return Ok(None);
    }
    let documents = documents_in(&Text::of_file(file)).unwrap_or_default();
    let applications = documents.into_iter().filter(|it| Kind::of(it) == Some(Kind::Application));
    let applications: Vec<_> =
        applications.map(|it| Application::new(it, DeclaredBy::Application, None)).collect();
    let Some(first) = applications.first() else { return Ok(None) };
    let sources = || applications.iter().flat_map(|it| it.sources().iter().map(move |s| (it, s)));
    let mut with_settings = sources().filter(|(_, source)| source.field("helm").is_some());
    let no_source = empty_map();
    let (application, source) = (with_settings.next())
        .or_else(|| sources().find(|(_, source)| source.field("chart").is_some()))
        .unwrap_or((first, &no_source));
    if let Some((_, second)) = with_settings.next() {
        return Err(Problem::second_release(second.get("helm").and_then(Node::place)));
    }
    let mut release = application.release(source, reader);
    release.chart = source::remote_chart(source).ok().flatten().unwrap_or(ChartRef::Unknown);
    match reader.is_folder(chart) {
        true => {
            let source = source::with_overrides(application, source, reader, chart)?;
            helm::apply(application, &source, Home::Folder(reader, chart), reader, &mut release);
        }
        false => helm::apply(application, source, Home::Chart, reader, &mut release),
    }
    Ok(Some(release))
}

/// A quick look, which saves parsing most files. A kustomization that patches an Application, or
/// the definition of its kind, names it further in.
fn may_declare(text: &Text) -> bool {
    let has = |word| has(text, word);
    has(GROUP) && has("Application") && (has("repoURL") || has("generators"))
}

fn kustomizations(scan: &Scan, reader: &Reader) -> Vec<Text> {
    let is_one = |path: &&PathBuf| {
        path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("kustomization"))
    };
    let files = scan.files.iter().filter(is_one).filter_map(|path| reader.text(path).ok());
    files.map(|file| Text::of_file(&file)).collect()
}

/// A file may hold just the fields that kustomize is to change in an Application.
fn is_complete(object: &Node) -> bool {
    let has = |keys: &[&str]| object.at(keys).is_some();
    match Kind::of(object) {
        Some(Kind::Application) => has(&["spec", "destination"]) && has(&["spec", "project"]),
        Some(Kind::Set) => has(&["spec", "generators"]) && has(&["spec", "template"]),
        None => true,
    }
}
