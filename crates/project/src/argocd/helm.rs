//! The flags that Argo CD gives `helm template` for a source's `helm`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::application::Application;
use super::repository;
use super::variables::Variables;
use crate::fields::Fields;
use crate::inserted;
use crate::problem::{Problem, ProblemKind};
use crate::reader::{Reader, with_last_break};
use crate::release::{DeclaredBy, Release, ValuesSource};
use crate::set_argument::{self, escaped, set_content};
use crate::stand_in;
use crate::wildcard::{self, Syntax};
use helmloupe_formats::yaml;
use helmloupe_helm::chart::SetFlag;
use helmloupe_text::data::{Node, locate};
use helmloupe_text::{SourceFile, Text, text};

/// What the paths of a source are relative to.
#[derive(Clone, Copy)]
pub enum Home<'a> {
    Folder(&'a Reader, &'a Path),
    /// A chart that has yet to be fetched or unpacked.
    Chart,
}

/// Where a path of `valueFiles` or `fileParameters` leads.
enum Location {
    /// From a folder of a repository.
    Repository(Reader, PathBuf, String),
    Chart(String),
    Url(String),
}

struct Settings<'a> {
    helm: &'a Node,
    variables: Variables<'a>,
    home: Home<'a>,
    reader: &'a Reader,
}

pub fn apply(
    application: &Application,
    source: &Node,
    home: Home,
    reader: &Reader,
    release: &mut Release,
) {
    release.install.include_crds = true;
    let Some(helm) = source.field("helm") else { return };
    release.install.include_crds = !helm.is_on("skipCrds");
    release.install.skip_tests = helm.is_on("skipTests");
    release.install.skip_schema_validation = helm.is_on("skipSchemaValidation");
    if let Some(name) = helm.string("releaseName") {
        release.name = name;
    }
    if let Some(namespace) = helm.string("namespace") {
        release.namespace = namespace;
    }
    release.take_capabilities(helm);
    let settings = Settings { helm, variables: Variables { application, source }, home, reader };
    settings.value_files(release);
    release.problems.extend(lost_in_values(helm, release.declared.kind));
    match inline_values(helm) {
        Ok(values) => release.values.extend(values.map(ValuesSource::Inline)),
        Err(problem) => release.problems.push(problem),
    }
    settings.parameters(release);
    for parameter in last_of_each_name(helm.list("fileParameters").iter()) {
        match settings.file_parameter(parameter) {
            Ok(values) => release.values.push(values),
            Err(problem) => release.problems.push(problem.or_at(parameter.place())),
        }
    }
}

/// What does not arrive of the text in `values`.
fn lost_in_values(helm: &Node, by: DeclaredBy) -> Vec<Problem> {
    match (helm.field("valuesObject"), helm.field("values")) {
        // What a chart spoils in an Application that it renders is a finding of that chart.
        (None, Some(values)) if by == DeclaredBy::ApplicationSet => {
            let help = "use `valuesObject`, or pass it through `quote` under `goTemplate`";
            inserted::spoilt(values.text(), "Helm", help)
        }
        (Some(_), Some(values)) if !values.is_zero() => {
            let message = "Argo CD ignores `values`, because there is a `valuesObject`";
            let entry = helm.entries().iter().rfind(|it| it.value.is(values));
            let problem =
                Problem::new(ProblemKind::Ignored, message, entry.and_then(|it| it.key.place()));
            vec![problem.with_help("move these values into `valuesObject`")]
        }
        _ => Vec::new(),
    }
}

/// Argo CD does not merge the two forms: the map replaces the text.
fn inline_values(helm: &Node) -> Result<Option<Node>, Problem> {
    let values = match (helm.field("valuesObject"), helm.field("values")) {
        (None, Some(values)) if values.as_scalar().is_some() => {
            let text = &with_last_break(values.text());
            let reading = yaml::read_kubernetes_first(text);
            if let Some(error) = reading.error {
                let span = text.spelt_at(error.range).or_else(|| values.place());
                return Err(Problem::refused(error.message, span));
            }
            reading.root().filter(|root| !root.is_null()).map(|root| locate(root, text))
        }
        (object, values) => object.or(values).cloned(),
    };
    match values {
        Some(values) if !values.is_map() => {
            Err(Problem::refused("the values must be a map", values.place()))
        }
        values => Ok(values),
    }
}

/// The path in `secrets://PATH` or `secrets+age-import://KEY?PATH`, if SOPS has encrypted that file.
fn decrypted_by_plugin<'a>(
    scheme: &str,
    rest: &'a str,
    reader: &Reader,
    folder: &Path,
) -> Option<&'a str> {
    let path = rest.rsplit('?').next().filter(|_| scheme.split('+').next() == Some("secrets"))?;
    let documents = reader.documents(&reader.join(folder, path)).ok()?;
    documents.iter().any(stand_in::is_encrypted).then_some(path)
}

fn text_of<'a>(parameter: &'a Node, key: &str) -> &'a Text {
    static EMPTY: Text = Text::EMPTY;
    parameter.field(key).map_or(&EMPTY, Node::text)
}

fn last_of_each_name<'a>(parameters: impl Iterator<Item = &'a Node>) -> Vec<&'a Node> {
    let by_name: IndexMap<_, _> = parameters.map(|it| (text_of(it, "name"), it)).collect();
    by_name.into_values().collect()
}

impl Settings<'_> {
    /// A file that is listed by name keeps that place, even if an earlier pattern matches it.
    fn value_files(&self, release: &mut Release) {
        let is_optional = self.helm.is_on("ignoreMissingValueFiles");
        let listed = self.helm.list("valueFiles").iter().map(|it| (it, self.locate(it)));
        let listed: Vec<_> = listed.collect();
        let by_name = listed.iter().filter_map(|(_, location)| match location {
            Ok(Location::Repository(reader, folder, path)) => Some(reader.join(folder, path)),
            _ => None,
        });
        let (by_name, mut seen) = (by_name.collect::<FxHashSet<_>>(), FxHashSet::default());
        for (item, location) in listed {
            if let (true, Ok(Location::Repository(reader, folder, path))) = (is_optional, &location)
            {
                let other = reader.misspelt(&reader.join(folder, path)).filter(|it| {
                    !by_name.contains(it) && *it != reader.join(folder, "values.yaml")
                });
                release
                    .problems
                    .extend(other.map(|it| Problem::passed_over(reader.name(&it), item.place())));
            }
            let files = |location| match location {
                Location::Url(url) => Ok(vec![ValuesSource::File(self.reader.download(&url)?)]),
                Location::Chart(path) if wildcard::is_pattern(&path) => Err(Problem::not_checked(
                    "a pattern for values files inside a packaged chart is not supported",
                    None,
                )),
                Location::Chart(path) => {
                    Ok(vec![ValuesSource::InChart { path, is_optional, named_at: item.place() }])
                }
                Location::Repository(reader, folder, path) => {
                    let mut paths = vec![reader.join(&folder, &path)];
                    if wildcard::is_pattern(&path) {
                        paths = wildcard::expand(&reader, &folder, &path, Syntax::DoubleStar);
                        if paths.is_empty() && !is_optional {
                            return Err(Problem::not_checked("no file matches this pattern", None));
                        }
                        paths.retain(|path| !by_name.contains(path) && reader.is_file(path));
                    }
                    paths.iter().try_for_each(|path| reader.admit(path))?;
                    paths.retain(|it| {
                        (!is_optional || reader.is_file(it)) && seen.insert(it.clone())
                    });
                    paths.iter().map(|path| reader.text(path).map(ValuesSource::File)).collect()
                }
            };
            match location.and_then(files) {
                Ok(files) => release.values.extend(files),
                Err(problem) => release.problems.push(problem.in_repository().or_at(item.place())),
            }
        }
    }

    /// Helm applies every `--set` before any `--set-string`.
    fn parameters(&self, release: &mut Release) {
        for flag in [SetFlag::Typed, SetFlag::String] {
            let all = self.helm.list("parameters").iter();
            let all = all.filter(|it| it.is_on("forceString") == (flag == SetFlag::String));
            for parameter in last_of_each_name(all) {
                let (name, written) = (text_of(parameter, "name"), text_of(parameter, "value"));
                let (mut value, lost) = self.variables.expand_noting_loss(written);
                if let Some(lost) = lost {
                    let message = text![
                        "Argo CD takes part of the value of `",
                        name,
                        "` for a variable that it does not have, and leaves it out"
                    ];
                    let span = written.spelt_at(lost).or_else(|| parameter.place());
                    let problem = Problem::new(ProblemKind::UnsetVariable, message, span);
                    release.problems.push(problem.with_help("write `$$` for a dollar sign"));
                }
                if !matches!(value.as_bytes(), [b'{', .., b'}']) {
                    value = escaped(&value, |before, byte| byte == b',' && before != Some(b'\\'));
                }
                let place = parameter.get("name").and_then(Node::place);
                release.problems.extend(set_argument::spoilt(name, &value, place));
                release.values.push(ValuesSource::Set(flag, text![name, "=", value]));
            }
        }
    }

    fn file_parameter(&self, parameter: &Node) -> Result<ValuesSource, Problem> {
        let file: Arc<SourceFile> = match self.locate(parameter.get("path").unwrap_or(parameter))? {
            Location::Repository(reader, folder, path) => {
                reader.exactly(&reader.join(&folder, path))?
            }
            Location::Url(url) => self.reader.download(&url).map_err(Problem::in_repository)?,
            Location::Chart(_) => {
                let message = "a file parameter from inside a packaged chart is not supported";
                return Err(Problem::not_checked(message, None));
            }
        };
        Ok(set_content(text_of(parameter, "name"), &Text::of_file(&file)))
    }

    fn locate(&self, item: &Node) -> Result<Location, Problem> {
        let written = item.text().to_str();
        if let Some((name, _)) = written.strip_prefix('$').and_then(|rest| rest.split_once('/')) {
            let mut sources = self.variables.application.sources().iter();
            if let Some(source) = sources.find(|it| it.string("ref").as_deref() == Some(name)) {
                return self.in_other_source(source, name, item);
            }
        }
        let (path, lost) = self.variables.expand_noting_loss(item.text());
        if lost.is_some_and(|lost| lost.start == 0) {
            let message = "no source of the Application has this `ref`";
            return Err(Problem::refused(message, item.place()));
        }
        let path = path.to_str().into_owned();
        Ok(match (path.split_once("://"), self.home) {
            (Some(("http" | "https", _)), _) => Location::Url(path),
            (Some((scheme, rest)), Home::Folder(reader, folder))
                if let Some(path) = decrypted_by_plugin(scheme, rest, reader, folder) =>
            {
                Location::Repository(reader.clone(), folder.into(), path.into())
            }
            (Some(_), _) => {
                let message = "a values file that a Helm plugin supplies is not supported";
                return Err(Problem::not_checked(message, item.place()));
            }
            (None, Home::Chart) => Location::Chart(path.trim_start_matches('/').into()),
            (None, Home::Folder(reader, folder)) => match path.strip_prefix('/') {
                Some(path) => Location::Repository(reader.clone(), reader.top(), path.into()),
                None => Location::Repository(reader.clone(), folder.into(), path),
            },
        })
    }

    /// `$NAME/PATH` is from the top of the repository of the source whose `ref` is `NAME`.
    fn in_other_source(&self, source: &Node, name: &str, item: &Node) -> Result<Location, Problem> {
        let prefix = format!("${name}/");
        let path_of = |item: &Node| {
            let text = item.text();
            let rest = text.as_bytes().starts_with(prefix.as_bytes());
            let rest =
                rest.then(|| self.variables.expand(&text.slice(prefix.len()..text.len())))?;
            Some(rest.to_str().trim_start_matches('/').to_owned())
        };
        let all = self.helm.list("valueFiles").iter().chain([item]);
        let all: Vec<_> = all.filter_map(path_of).collect();
        let wanted: Vec<_> = all.iter().map(|path| wildcard::fixed_part(path)).collect();
        let reader = repository::open(source, "targetRevision", &wanted, self.reader)?;
        let top = reader.top();
        Ok(Location::Repository(reader, top, path_of(item).unwrap_or_default()))
    }
}
