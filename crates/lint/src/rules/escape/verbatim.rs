//! The strings that a program is handed as they are, with no parser of its own on the way.

use crate::finding::{Draft, Report, Severity};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{ConfigId, Slot};
use helmloupe_kube::Resource;
use helmloupe_text::Text;
use helmloupe_text::data::Node;

#[derive(Clone, Copy)]
pub enum Verbatim<'a> {
    /// An entry of a ConfigMap or Secret that is no config.
    Entry(ConfigId),
    Variable {
        resource: &'a Resource,
        name: &'a Node,
        value: &'a Node,
    },
    Argument {
        resource: &'a Resource,
        word: &'a Node,
    },
}

impl<'a> Verbatim<'a> {
    pub fn all(analysis: &'a Analysis) -> impl Iterator<Item = Self> {
        let entries =
            analysis.configs().filter(|(_, it)| it.slot == Slot::Entry && it.consumer.is_none());
        let in_containers = analysis.containers().flat_map(|(resource, container)| {
            let variables = container.list("env").iter().filter_map(move |variable| {
                Some(Self::Variable {
                    resource,
                    name: variable.get("name")?,
                    value: variable.get("value")?,
                })
            });
            variables
                .chain(container.command_line().map(move |word| Self::Argument { resource, word }))
        });
        entries.map(|(id, _)| Self::Entry(id)).chain(in_containers)
    }

    pub fn text(self, analysis: &'a Analysis) -> &'a Text {
        match self {
            Self::Entry(id) => &analysis.configs[id].text,
            Self::Variable { value: node, .. } | Self::Argument { word: node, .. } => node.text(),
        }
    }

    pub fn resource(self, analysis: &'a Analysis) -> Option<&'a Resource> {
        match self {
            Self::Entry(id) => analysis.resource_of(&analysis.configs[id]),
            Self::Variable { resource, .. } | Self::Argument { resource, .. } => Some(resource),
        }
    }

    /// As the object of a sentence.
    pub fn title(self, analysis: &Analysis) -> String {
        match self {
            Self::Entry(id) => analysis.configs[id].name.clone(),
            Self::Variable { name, .. } => format!("env {}", name.text().to_str()),
            Self::Argument { .. } => "an argument".into(),
        }
    }

    /// Adds a finding about the value that starts at `at` of the string.
    pub fn report<'r>(
        self,
        analysis: &'a Analysis,
        report: &'r mut Report<'_>,
        severity: Severity,
        at: usize,
        message: impl Into<Text>,
    ) -> Draft<'r> {
        let text = self.text(analysis);
        let finding = report.add(severity, text.written_at(at..at + 1), message);
        let finding = match self {
            Self::Entry(id) => finding.config(id, 0..text.len()),
            Self::Variable { resource, value: node, .. }
            | Self::Argument { resource, word: node } => finding.resource(resource, node),
        };
        match text.origin_at(at) {
            Some(origin) => finding.origin(origin),
            None => finding,
        }
    }
}
