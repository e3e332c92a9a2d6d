//! The work that the benchmarks time.

use std::path::Path;
use std::sync::Arc;

use anyhow::{anyhow, ensure};

use helmloupe_analysis::{Analysis, Input, Subject};
use helmloupe_formats::yaml;
use helmloupe_helm::chart::{Chart, Links, UserValues};
use helmloupe_helm::render::Options;
use helmloupe_lint::check::check;
use helmloupe_template::{Evaluator, Settings, TemplateSet, Value};
use helmloupe_text::data::{Node, stamp};
use helmloupe_text::{Layer, SourceFile, Text, ValuePath};

/// A YAML document.
pub struct Document(Node);

impl Document {
    pub fn read(source: &str) -> anyhow::Result<Self> {
        let mut reading = yaml::read(&source.into());
        ensure!(reading.error.is_none() && !reading.documents.is_empty(), "it is not YAML");
        Ok(Self(reading.documents.remove(0)))
    }

    pub fn write(&self) -> Vec<u8> {
        yaml::emit(&self.0).as_bytes().into()
    }

    /// The same values, each with an origin, so that a render traces them.
    pub fn with_origins(&self) -> Self {
        Self(stamp(&self.0, &Text::EMPTY, &ValuePath::default(), Layer::User))
    }

    /// Parses a template and runs it with this document as `.`.
    pub fn render(&self, template: &str) -> anyhow::Result<Vec<u8>> {
        let settings = Settings { traced: self.0.origin().is_some(), ..Settings::default() };
        let source = Text::of_file(&SourceFile::new("template", template));
        let output = Evaluator::new(&TemplateSet::new([]), settings)
            .evaluate(&source, &Value::from_node(&self.0));
        Ok(output.map_err(|error| anyhow!("{error:?}"))?.as_bytes().into())
    }
}

/// A chart that was rendered, read and checked with every rule.
pub struct Checked(Analysis);

impl Checked {
    pub fn load(chart: &Path) -> anyhow::Result<Self> {
        let chart = Chart::load(chart, Links::default())?;
        let subject = Subject::Chart { chart, values: UserValues::default() };
        Self::of(Analysis::of(Input::new(subject, Options::default())))
    }

    /// With this as the user's values file.
    pub fn with_overrides(&self, values: &str) -> anyhow::Result<Self> {
        let file = SourceFile::new("overrides.yaml", values);
        self.with(Arc::clone(self.chart()?), UserValues::default().with_file(file)?)
    }

    /// With this in place of the chart's own `values.yaml`.
    pub fn with_defaults(&self, values: &str) -> anyhow::Result<Self> {
        let chart = self.chart()?;
        let own = chart.values_file().ok_or_else(|| anyhow!("the chart has no values.yaml"))?;
        self.with(chart.with_file(own.file.edited(values))?, UserValues::default())
    }

    fn chart(&self) -> anyhow::Result<&Arc<Chart>> {
        self.0.input.chart().ok_or_else(|| anyhow!("it is no chart"))
    }

    fn with(&self, chart: Arc<Chart>, values: UserValues) -> anyhow::Result<Self> {
        Self::of(self.0.again(self.0.input.with_subject(Subject::Chart { chart, values })))
    }

    fn of(analysis: Analysis) -> anyhow::Result<Self> {
        ensure!(analysis.renders(), "the chart does not render");
        std::hint::black_box(check(&analysis));
        Ok(Self(analysis))
    }
}
