//! An entry of `helmCharts`, as a release.

use std::path::Path;

use super::location::Location;
use super::manifests;
use super::merge::merge;
use super::settings::Settings;
use super::tree::{map_of, mentions};
use crate::problem::Problem;
use crate::reader::Reader;
use crate::release::{ChartRef, Declaration, DeclaredBy, Release, RemoteChart, ValuesSource};
use helmloupe_formats::yaml;
use helmloupe_text::data::{Node, Style, Type};
use helmloupe_text::{Text, text};

pub const FIELDS: &str = "name version repo releaseName namespace additionalValuesFiles valuesFile \
    valuesInline valuesMerge includeCRDs skipHooks apiVersions kubeVersion nameTemplate skipTests \
    debug devel";

pub struct Entry<'a> {
    pub settings: Settings<'a>,
    /// `helmGlobals.chartHome`; empty for the default.
    pub home: &'a str,
    /// That of the nearest kustomization that has one.
    pub namespace: Option<&'a str>,
    pub folder: &'a Path,
    pub reader: &'a Reader,
}

impl Entry<'_> {
    pub fn release(&self) -> Release {
        let it = self.settings;
        let name = it.scalar("releaseName").or(it.scalar("name")).unwrap_or(it.0);
        let mut declared =
            Declaration::new(DeclaredBy::Kustomization, name.text().to_str(), name.place());
        declared.chart_span = it.scalar("version").or(it.scalar("name")).and_then(Node::place);
        let mut release = Release::new(ChartRef::Unknown, declared, self.reader.reads());
        if let Some(name) = it.scalar("releaseName").or(it.scalar("nameTemplate")) {
            release.name = name.text().to_str().into();
        }
        if let Some(namespace) = it.scalar("namespace").and_then(Node::as_str).or(self.namespace) {
            release.namespace = namespace.into();
        }
        release.apply = Some(helmloupe_kube::Apply::ClientSide);
        release.install.include_crds = it.is_true("includeCRDs");
        release.install.no_hooks = it.is_true("skipHooks");
        release.install.skip_tests = it.is_true("skipTests");
        if let Err(problem) = self.complete(&mut release) {
            release.problems.push(problem.or_at(it.0.place()));
        }
        release
    }

    fn complete(&self, release: &mut Release) -> Result<(), Problem> {
        let it = self.settings;
        release.chart = self.chart()?;
        if let Some(template) = it.scalar("nameTemplate").filter(|_| release.name.contains("{{")) {
            let message = "a `nameTemplate` with actions is not supported";
            return Err(
                Problem::not_checked(message, template.place()).with_help("set `releaseName`")
            );
        }
        if let Some(version) = it.scalar("kubeVersion") {
            let message = text!["`", version.text(), "` is not a version of Kubernetes"];
            let parsed = version.text().to_str().parse();
            release.cluster.kube_version =
                Some(parsed.map_err(|_| Problem::refused(message, version.place()))?);
        }
        let apis = it.list("apiVersions")?.iter().filter_map(Node::as_str);
        release.cluster.api_versions = apis.flat_map(|it| it.split(',')).map(Into::into).collect();
        release.values = self.values()?;
        for name in it.list("additionalValuesFiles")? {
            release.values.push(self.file(name)?);
        }
        Ok(())
    }

    /// A chart that an earlier build has pulled, or that is kept in the repository, comes first.
    fn chart(&self) -> Result<ChartRef, Problem> {
        let it = self.settings;
        let written = it.needed("name")?;
        let (name, version, repository) = (it.word("name"), it.word("version"), it.word("repo"));
        let mut home =
            self.reader.join(self.folder, if self.home.is_empty() { "charts" } else { self.home });
        if !version.is_empty() && !repository.is_empty() {
            home.push(format!("{name}-{version}"));
        }
        let local = self.reader.join(&home, name);
        if self.reader.is_folder(&local) {
            return self.reader.chart(&local);
        } else if repository.is_empty() {
            let message =
                format!("there is no chart at {}, and no `repo`", self.reader.name(&local));
            return Err(Problem::not_checked(message, written.place()));
        }
        let version = if version.is_empty() && it.is_true("devel") { ">0.0.0-0" } else { version };
        let (repository, name, version) = (repository.into(), name.into(), version.into());
        Ok(ChartRef::Remote(RemoteChart { repository, name, version, ..RemoteChart::default() }))
    }

    fn values(&self) -> Result<Vec<ValuesSource>, Problem> {
        let it = self.settings;
        let file = it.scalar("valuesFile").map(|name| self.file(name)).transpose()?;
        let Some(inline) = it.map("valuesInline")? else { return Ok(Vec::from_iter(file)) };
        let own = ValuesSource::Inline(inline.clone());
        let in_file = match &file {
            Some(ValuesSource::File(file)) => manifests::documents(&Text::of_file(file)).ok(),
            _ => None,
        };
        let in_file = in_file.and_then(|it| it.into_iter().next()).unwrap_or_else(|| map_of([]));
        let (under, over, layers) = match it.word("valuesMerge") {
            "replace" => return Ok(vec![own]),
            "" | "override" => (&in_file, inline, file.into_iter().chain([own]).collect()),
            "merge" => {
                let path = "values.yaml".into();
                let defaults =
                    ValuesSource::InChart { path, is_optional: false, named_at: inline.place() };
                (inline, &in_file, vec![own, file.unwrap_or(defaults)])
            }
            _ => {
                let message = "`valuesMerge` is `override`, `merge` or `replace`";
                return Err(Problem::refused(message, it.get("valuesMerge").and_then(Node::place)));
            }
        };
        // kustomize merges the two itself. A null then only uncovers the chart's default, and a
        // `yes` in the file is a string.
        let is_bool_to_helm = |it: &Node| {
            it.as_scalar().is_some_and(|it| {
                (it.kind, it.style) == (Type::String, Style::Plain)
                    && matches!(yaml::plain_type(it.text.as_bytes()), Type::Bool(_))
            })
        };
        let differs = mentions(over, &Node::is_null) || mentions(&in_file, &is_bool_to_helm);
        let merged = merge(None, under, over)?.filter(|_| differs);
        Ok(merged.map_or(layers, |merged| vec![ValuesSource::Inline(merged)]))
    }

    fn file(&self, name: &Node) -> Result<ValuesSource, Problem> {
        let written = name.text().to_str();
        let file = match Location::of(&written) {
            Location::Local(path) => self.reader.text(&self.reader.join(self.folder, path)),
            _ => self.reader.download(&written),
        };
        file.map(ValuesSource::File).map_err(|it| it.or_at(name.place()))
    }
}
