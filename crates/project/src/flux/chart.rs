//! From a HelmRelease's `chart` or `chartRef` to its chart.

use super::artifact::{self, Copying};
use super::objects::{Applied, Lookup, Reference};
use super::source::{self, BOOTSTRAP, cleaned, git_reference, missing, unsupported};
use crate::kustomize::tree::{is_true, items, word};
use crate::problem::Problem;
use crate::reader::Reader;
use crate::reads::Reads;
use crate::release::{ChartRef, Release, RemoteChart, ValuesSource};
use helmloupe_text::data::Node;

/// Sets a release's chart, and the values files that are packed into it.
pub struct ChartSearch<'a> {
    pub lookup: Lookup<'a>,
    pub reader: &'a Reader,
    pub release: &'a mut Release,
}

impl<'a> ChartSearch<'a> {
    pub fn run(&mut self, object: &Applied) -> Result<(), Problem> {
        let (template, written) =
            (object.node.at(&["spec", "chart", "spec"]), object.node.at(&["spec", "chartRef"]));
        match (template, written.filter(|it| !it.is_null())) {
            (Some(template), None) => self.template(template, object),
            (None, Some(written)) => {
                self.release.declared.chart_span = written.place();
                self.referred_to(Reference::new(written, object))
            }
            _ => Err(Problem::refused(
                "a HelmRelease needs either `chart` or `chartRef`",
                object.span(),
            )),
        }
    }

    fn source(&mut self, reference: Reference<'_>) -> Result<&'a Applied, Problem> {
        let source = self.lookup.find(reference).ok_or_else(|| missing(reference))?;
        self.release.reads = Reads::after([&self.release.reads, &source.reads]);
        source.problems.iter().find(|it| it.stops()).cloned().map_or(Ok(source), Err)
    }

    fn referred_to(&mut self, reference: Reference<'_>) -> Result<(), Problem> {
        if reference.kind == artifact::KIND {
            return self.composed(reference);
        }
        let source = self.source(reference)?;
        match (reference.kind, source.node.get("spec")) {
            ("HelmChart", Some(spec)) => self.template(spec, source),
            ("OCIRepository", Some(spec)) => {
                let stated =
                    ["semver", "tag", "digest"].into_iter().find_map(|key| spec.at(&["ref", key]));
                self.release.declared.chart_span = stated.or(spec.get("url")).and_then(Node::place);
                self.release.chart = ChartRef::Remote(source::oci_artifact(source));
                Ok(())
            }
            _ => Err(unsupported(reference)),
        }
    }

    /// An artifact that is a chart, with other files copied over its `values.yaml` or merged into it.
    fn composed(&mut self, reference: Reference<'_>) -> Result<(), Problem> {
        let (generator, copies) = artifact::find(reference, self.lookup, self.reader)?
            .ok_or_else(|| missing(reference))?;
        self.release.reads = Reads::after([&self.release.reads, &generator.reads]);
        let (lookup, reader) = (self.lookup, self.reader);
        let tree_of = |it: &Copying<'_>| source::tree_of(it.source, it.base(), lookup, reader);
        let (chart, others) = copies.split_first().ok_or_else(|| unsupported(reference))?;
        match chart.source.kind {
            "HelmChart" | "OCIRepository" => self.referred_to(chart.source)?,
            _ => self.release.chart = tree_of(chart).and_then(|it| it.reader.chart(&it.folder))?,
        }
        for copy in others {
            let destination = copy.destination(true);
            if !destination.ends_with("values.yaml") || destination.iter().count() > 2 {
                let message =
                    "of a chart's files, only a `values.yaml` from elsewhere is supported";
                return Err(Problem::not_checked(
                    message,
                    copy.written.get("to").and_then(Node::place),
                ));
            }
            let values = &mut self.release.chart_values;
            match word(copy.written, &["strategy"]) {
                "Merge" if values.is_empty() => values.push(ValuesSource::InChart {
                    path: "values.yaml".into(),
                    is_optional: true,
                    named_at: None,
                }),
                "Merge" => {}
                _ => values.clear(),
            }
            let file = tree_of(copy).and_then(|it| it.reader.text(&it.folder));
            values.push(ValuesSource::File(file.map_err(|it| it.or_at(copy.written.place()))?));
        }
        Ok(())
    }

    /// `spec` is that of a HelmChart, or of a HelmRelease's template for one.
    fn template(&mut self, spec: &Node, holder: &Applied) -> Result<(), Problem> {
        let (name, version) = (word(spec, &["chart"]), word(spec, &["version"]));
        let version = if version == "*" { "" } else { version };
        self.release.declared.chart_span =
            spec.get("version").or(spec.get("chart")).and_then(Node::place);
        let lacking = || Problem::refused("a chart needs a `sourceRef`", spec.place());
        let reference = Reference::new(spec.get("sourceRef").ok_or_else(lacking)?, holder);
        let is_optional = is_true(spec, &["ignoreMissingValuesFiles"]);
        let in_chart = |path: &str, at: &Node| ValuesSource::InChart {
            path: path.into(),
            is_optional,
            named_at: at.place(),
        };
        let listed = spec.get("valuesFile").filter(|it| !it.text().is_empty());
        let listed: Vec<_> = listed.into_iter().chain(items(spec, &["valuesFiles"])).collect();
        if reference.kind == "HelmRepository" {
            self.release.chart_values =
                listed.iter().map(|it| in_chart(&cleaned(word(it, &[])), it)).collect();
            // Without its source it is still known which version the release wants.
            let mut chart =
                RemoteChart { is_for_flux: true, ..RemoteChart::new("", name, version) };
            let source = self.source(reference);
            if let Ok(source) = &source {
                chart.repository = word(&source.node, &["spec", "url"]).into();
                chart.plain_http = is_true(&source.node, &["spec", "insecure"]);
            }
            self.release.chart = ChartRef::Remote(chart);
            return source.map(|_| ());
        }
        // In any other source, paths are from its top.
        let inside = format!("{}/", cleaned(name));
        let own_path = |it: &Node| {
            cleaned(word(it, &[])).strip_prefix(inside.trim_start_matches('/')).map(String::from)
        };
        let in_own_chart = listed.iter().filter_map(|it| Some(in_chart(&own_path(it)?, it)));
        self.release.chart_values = in_own_chart.collect();
        let git = match reference.name {
            BOOTSTRAP => None,
            _ if reference.kind == "GitRepository" => Some(self.source(reference)?),
            _ => return Err(unsupported(reference)),
        };
        let git = git.map(|it| (word(&it.node, &["spec", "url"]), git_reference(it)));
        let git = git.filter(|(url, _)| !source::is_own(url, name, self.reader));
        let own = self.reader.own();
        self.release.chart = match git.clone() {
            Some((url, reference)) => {
                ChartRef::Git { url: url.into(), reference, path: cleaned(name).into() }
            }
            None => own.chart(&own.at_top(name))?,
        };
        if self.release.chart_values.len() < listed.len() {
            let files =
                git.map_or(Ok(own), |(url, reference)| self.reader.repository(url, &reference))?;
            self.release.chart_values.clear();
            for written in listed {
                let path = files.at_top(word(written, &[]));
                if files.is_file(&path) || !is_optional {
                    let file = files.text(&path).map_err(|it| it.or_at(written.place()))?;
                    self.release.chart_values.push(ValuesSource::File(file));
                }
            }
        }
        Ok(())
    }
}
