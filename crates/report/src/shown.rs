//! Findings and configs as a report holds them.

use std::collections::BTreeSet;

use serde::Serialize;

use super::essence::essence;
use super::fix::ShownFix;
use super::place::{Excerpt, Place, place_or_nulls};
use super::{Mask, inert};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{Config, ConfigId, Depth, Slot};
use helmloupe_lint::finding::{Finding, Related, Relation, Severity};
use helmloupe_text::Text;

#[derive(Clone, Debug, Serialize)]
pub struct ShownFinding {
    pub rule: &'static str,
    pub family: &'static str,
    pub severity: Severity,
    pub message: String,
    pub chart: Option<String>,
    #[serde(flatten, serialize_with = "place_or_nulls")]
    pub place: Option<Place>,
    pub value: Option<String>,
    pub resource: Option<String>,
    pub config: Option<String>,
    pub setting: Option<String>,
    pub consumer: Option<&'static str>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub label: Option<String>,
    pub help: Option<String>,
    pub related: Vec<ShownRelated>,
    pub excerpt: Option<Excerpt>,
    #[serde(rename = "repair")]
    pub fix: Option<ShownFix>,
    pub counterexample: Option<ShownCounterexample>,
    /// Given by the report, which knows the other findings.
    pub fingerprint: String,
    #[serde(skip)]
    pub(super) essence: String,
    /// The positions in the report's `targets` of those that have this finding.
    pub targets: Vec<usize>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ShownCounterexample {
    pub value: String,
    pub reproduce: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct ShownRelated {
    #[serde(flatten)]
    pub place: Place,
    #[serde(skip)]
    pub relation: Relation,
    pub message: String,
}

impl ShownFinding {
    pub fn of(finding: &Finding, mask: &Mask<'_>) -> Self {
        let text = |text: &Option<Text>| text.as_ref().map(|text| mask.text(text));
        let name = |name: &Option<String>| name.as_ref().map(|name| mask.name(name));
        let related = |related: &Related| ShownRelated {
            place: Place::of(&related.span),
            relation: related.relation,
            message: mask.text(&related.message),
        };
        let message = mask.message(&finding.message, finding.span.as_ref());
        Self {
            rule: finding.rule(),
            family: finding.family(),
            severity: finding.severity,
            message: message.trim().to_owned(),
            chart: None,
            place: finding.span.as_ref().map(Place::of),
            value: name(&finding.value.as_ref().map(ToString::to_string)),
            resource: name(&finding.resource),
            config: name(&finding.config),
            setting: text(&finding.setting),
            consumer: finding.consumer,
            expected: text(&finding.expected),
            actual: text(&finding.actual),
            label: text(&finding.label),
            help: text(&finding.help),
            related: finding.related.iter().map(related).collect(),
            excerpt: finding.span.as_ref().map(|span| Excerpt::of(span, mask)),
            fix: finding.fix.as_ref().map(|fix| ShownFix::of(fix, mask)),
            counterexample: finding.counterexample.as_ref().map(|it| ShownCounterexample {
                value: inert(&it.value),
                reproduce: mask.text(&it.reproduce),
            }),
            fingerprint: String::new(),
            essence: essence(finding, mask),
            targets: Vec::new(),
        }
    }

    /// Where in the output it is: `ConfigMap/demo-mailer, grafana.ini, smtp.password`.
    pub fn whereabouts(&self) -> Option<String> {
        let parts = [&self.resource, &self.config, &self.setting];
        let parts: Vec<&str> = parts.into_iter().flatten().map(String::as_str).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    /// What follows the message where there is only text to say it in, as names and their lines.
    pub fn details(&self) -> Vec<(&'static str, String)> {
        let is_elsewhere = |other: &Place| {
            self.place.as_ref().is_none_or(|own| (&own.file, own.line) != (&other.file, other.line))
        };
        let related = self.related.iter().filter(|it| !it.is_setting() || is_elsewhere(&it.place));
        let related = related.map(|related| match related.is_setting() {
            true => ("set at", related.place.to_string()),
            false => ("see", format!("{}: {}", related.place, related.message)),
        });
        let others = [
            ("in", self.whereabouts()),
            ("reproduce", self.counterexample.as_ref().map(|it| it.reproduce.clone())),
            // A fix that was proven says more than general advice.
            ("help", self.help.clone().filter(|_| self.fix.is_none())),
            ("fix", self.fix.as_ref().map(|fix| fix.title.clone())),
        ];
        related.chain(others.into_iter().filter_map(|(name, text)| Some((name, text?)))).collect()
    }
}

impl ShownRelated {
    /// Whether it is where the finding's value was set.
    pub(super) fn is_setting(&self) -> bool {
        self.relation == Relation::Setting
    }
}

/// A config file or a script in the output, and who is taken to read it.
#[derive(Clone, Debug, Serialize)]
pub struct ShownConfig {
    pub resource: Option<String>,
    pub config: String,
    pub slot: Slot,
    pub lines: usize,
    /// `None` if it was not checked.
    pub consumer: Option<&'static str>,
    pub parses: Option<bool>,
    pub depth: Depth,
    /// The settings that were not checked, where the others were.
    pub passed_over: Vec<String>,
    pub program: Option<String>,
    /// From the tag of the program's image.
    pub version: Option<String>,
    /// How the consumer was decided.
    pub basis: Option<String>,
    pub guessed: bool,
    /// Its position in the report's `targets`.
    pub target: usize,
}

impl ShownConfig {
    pub fn all_in(analysis: &Analysis, mask: &Mask<'_>) -> Vec<Self> {
        let shown = |(id, config): (ConfigId, &Config)| {
            let consumer = config.consumer.as_ref();
            let names = analysis.settings_passed_over(id).map(|it| mask.name(&it.to_str()));
            Self {
                resource: analysis.resource_of(config).map(|it| mask.name(&it.title())),
                config: mask.name(&config.name),
                consumer: consumer.map(|consumer| consumer.dialect.name),
                slot: config.slot,
                lines: config.lines(),
                parses: consumer.map(|_| config.reading.error.is_none()),
                depth: analysis.depth_of(id),
                passed_over: names.collect::<BTreeSet<_>>().into_iter().collect(),
                program: consumer.and_then(|it| Some(mask.name(it.program.as_ref()?))),
                version: consumer.and_then(|it| Some(it.known.as_ref()?.version?.to_string())),
                basis: consumer.map(|consumer| consumer.reason()),
                guessed: consumer.is_some_and(|consumer| consumer.is_guess()),
                target: 0,
            }
        };
        analysis.configs().filter(|(_, config)| config.is_file()).map(shown).collect()
    }

    /// `ConfigMap/web, nginx.conf: nginx (a known program: nginx), settings checked`.
    pub(super) fn description(&self) -> String {
        let resource = self.resource.as_ref().map(|it| format!("{it}, ")).unwrap_or_default();
        let program =
            self.program.as_ref().map(|program| format!(": {program}")).unwrap_or_default();
        let depth = match &self.passed_over[..] {
            [] => self.depth.to_string(),
            names => format!("{} (not {})", self.depth, names.join(", ")),
        };
        let reader = match self.consumer.zip(self.basis.as_ref()) {
            Some((consumer, basis)) => format!("{consumer} ({basis}{program}), {depth}"),
            None => "not checked (name its consumer with --consumer)".to_owned(),
        };
        format!("{resource}{}: {reader}", self.config)
    }
}
