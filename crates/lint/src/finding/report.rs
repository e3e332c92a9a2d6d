//! How a rule writes its findings.

use std::ops::Range;

use super::{Finding, Mark, Page, Related, Relation, Severity};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{ConfigId, Slot};
use helmloupe_formats::Shape;
use helmloupe_kube::Resource;
use helmloupe_text::data::Node;
use helmloupe_text::text;
use helmloupe_text::{Origin, Span, Text, TextBuilder, ValueOrigin, ValuePath};

/// The findings of one rule on one analysis.
pub struct Report<'a> {
    analysis: &'a Analysis,
    page: &'static Page,
    findings: Vec<Finding>,
}

/// The finding just added, open for details.
pub struct Draft<'a> {
    analysis: &'a Analysis,
    pub finding: &'a mut Finding,
}

impl<'a> Report<'a> {
    pub fn new(analysis: &'a Analysis, page: &'static Page) -> Self {
        Self { analysis, page, findings: Vec::new() }
    }

    pub fn add(
        &mut self,
        severity: Severity,
        span: Option<Span>,
        message: impl Into<Text>,
    ) -> Draft<'_> {
        self.push(Finding::new(self.page, severity, span, message.into()))
    }

    pub fn push(&mut self, finding: Finding) -> Draft<'_> {
        Draft { analysis: self.analysis, finding: self.findings.push_mut(finding) }
    }

    /// A finding about some bytes of a config, placed where the template wrote them.
    pub fn in_config(
        &mut self,
        severity: Severity,
        config: ConfigId,
        range: Range<usize>,
        message: impl Into<Text>,
    ) -> Draft<'_> {
        let span = self.analysis.configs[config].text.written_at(range.clone());
        self.add(severity, span, message).config(config, range)
    }

    /// A finding about a node of a resource, placed where the template wrote it.
    pub fn in_resource(
        &mut self,
        severity: Severity,
        resource: &Resource,
        node: &Node,
        message: impl Into<Text>,
    ) -> Draft<'_> {
        self.add(severity, resource.span_of(node), message).resource(resource, node)
    }

    /// Marks more bytes for the `nth` finding of this report.
    pub fn mark(&mut self, nth: usize, config: ConfigId, range: Range<usize>) {
        self.findings[nth].marks.push(Mark { config, range });
    }

    pub fn finish(self) -> Vec<Finding> {
        self.findings
    }
}

impl Draft<'_> {
    pub fn label(self, label: impl Into<Text>) -> Self {
        self.finding.label = Some(label.into());
        self
    }

    pub fn help(self, help: impl Into<Text>) -> Self {
        self.finding.help = Some(help.into());
        self
    }

    pub fn compared(self, expected: impl Into<Text>, actual: impl Into<Text>) -> Self {
        (self.finding.expected, self.finding.actual) = (Some(expected.into()), Some(actual.into()));
        self
    }

    /// Adds another place, unless there is none or the finding already has it.
    pub fn related(self, span: impl Into<Option<Span>>, message: impl Into<Text>) -> Self {
        self.related_as(Relation::Context, span, message)
    }

    /// As [`related`](Self::related), for a place that a fix or a report looks for.
    pub fn related_as(
        self,
        relation: Relation,
        span: impl Into<Option<Span>>,
        message: impl Into<Text>,
    ) -> Self {
        self.with(span.into().map(|span| Related { span, relation, message: message.into() }))
    }

    /// Adds where the value was set.
    pub fn set_at(self, span: Option<Span>) -> Self {
        self.with(span.map(Related::setting))
    }

    fn with(self, place: Option<Related>) -> Self {
        let finding = &mut *self.finding;
        if let Some(place) = place
            && finding.span.as_ref() != Some(&place.span)
            && finding.related.iter().all(|known| known.span != place.span)
        {
            finding.related.push(place);
        }
        self
    }

    pub fn path(self, path: &ValuePath) -> Self {
        self.finding.value = Some(path.clone());
        self
    }

    /// Names the value, and where it was set.
    pub fn value(self, value: &ValueOrigin) -> Self {
        // A deployment tool may have put it together from variables.
        let source = value
            .span
            .as_ref()
            .and_then(|set| value.typed.places().find(|it| !set.has_line_of(it)));
        self.path(&value.path).set_at(value.span.clone()).related(source, "it comes from here")
    }

    /// Names the value behind some bytes, where it was set, and each action and include on its way.
    pub fn origin(mut self, origin: &Origin) -> Self {
        if let Some(value) = origin.values().first() {
            self = self.value(value);
        }
        // Nobody edits a library's all-purpose template; the call of it is what can change.
        if self.finding.span.as_ref().is_some_and(|span| self.is_in_library(span)) {
            let call = origin.calls().find(|span| !self.is_in_library(span));
            self.finding.span = call.or(self.finding.span.take());
        }
        for (site, via) in origin.ways() {
            self = self.related(site.span(), "printed here");
            for frame in via.iter().flat_map(|frame| frame.chain()) {
                self = self.related(frame.site.span(), text!["through `", &frame.name, "`"]);
            }
        }
        self
    }

    fn is_in_library(&self, span: &Span) -> bool {
        let subcharts = self.analysis.input.chart().into_iter().flat_map(|top| top.all()).skip(1);
        let mut files = subcharts
            .filter(|chart| chart.metadata().is_library())
            .flat_map(|chart| chart.template_files());
        files.any(|file| file.name() == span.file.name())
    }

    /// Names the config, its resource and consumer, and marks the bytes.
    pub fn config(self, id: ConfigId, range: Range<usize>) -> Self {
        let config = &self.analysis.configs[id];
        let finding = &mut *self.finding;
        finding.resource = self.analysis.resource_of(config).map(Resource::title);
        finding.config = (config.slot != Slot::Manifest).then(|| config.name.clone());
        finding.consumer = config.dialect().map(|dialect| dialect.name);
        let has_keys =
            config.dialect().is_some_and(|d| matches!(d.shape, Shape::Tree | Shape::Settings));
        let mut settings =
            config.reading.documents.iter().map(|root| setting_at(root, range.start));
        finding.setting = settings.find(|setting| has_keys && !setting.is_empty());
        finding.marks.push(Mark { config: id, range });
        self
    }

    /// Names the resource, and marks the node.
    pub fn resource(mut self, resource: &Resource, node: &Node) -> Self {
        if let Some(manifest) = self.analysis.manifest_of(resource) {
            self = self.config(manifest, node.range());
        }
        self.finding.resource = Some(resource.title());
        self
    }
}

/// The keys on the way to a byte. They keep their origins, since a broken secret can become a key.
fn setting_at(root: &Node, at: usize) -> Text {
    let (mut node, mut setting) = (root, TextBuilder::new());
    loop {
        if let Some(entry) = node.entry_over(at) {
            setting.push(if setting.is_empty() { "" } else { "." });
            setting.push_text(entry.name());
            node = &entry.value;
        } else if let Some(index) = node.item_over(at) {
            setting.push(format!("[{index}]"));
            node = &node.items()[index];
        } else {
            return setting.finish();
        }
    }
}
