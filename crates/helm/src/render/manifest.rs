//! One YAML document of the output.

use std::ops::Range;
use std::sync::Arc;

use super::{ErrorKind, Options, Purpose, RenderError, split};
use crate::chart::{Fields, Warning, WarningKind};
use helmloupe_formats::{ParseError, Reading, yaml};
use helmloupe_text::data::Node;
use helmloupe_text::{Text, TextBuilder};

const HOOK: &str = "helm.sh/hook";
const EVENTS: &[&str] = &[
    "pre-install",
    "post-install",
    "pre-delete",
    "post-delete",
    "pre-upgrade",
    "post-upgrade",
    "pre-rollback",
    "post-rollback",
    "test",
];

#[derive(Clone, Debug)]
pub struct Manifest {
    /// As in Helm's `# Source:` line: `demo/templates/x.yaml`.
    pub template: String,
    /// As the cluster gets it, with the line break that Helm adds.
    pub text: Text,
    /// Of `text`. Its error is Helm's reason to refuse the whole release.
    pub reading: Reading,
    pub kind: String,
    /// The events in `helm.sh/hook`, if it is a hook.
    pub hook: Option<Vec<String>>,
}

impl Manifest {
    /// The documents of a file of plain manifests, in their order.
    pub fn split(template: &str, text: &Text) -> Vec<Self> {
        let documents = split::as_kubectl(text.as_bytes()).into_iter();
        documents.map(|range| Self::read(template, text.slice(range), Purpose::Analyse)).collect()
    }

    /// The same without origins, and one at a time.
    pub fn each_in(bytes: &[u8]) -> impl Iterator<Item = Self> {
        let documents = split::as_kubectl(bytes).into_iter();
        documents.map(|range| Self::read("", Text::plain(&bytes[range]), Purpose::Analyse))
    }

    /// The documents in the output of a template, which may be those of its `earlier` run.
    pub(super) fn all_in(
        template: &str,
        output: &Text,
        options: &Options,
        earlier: &[Self],
    ) -> Arc<[Self]> {
        let document = |(at, range)| {
            let text = with_line_break(output, range);
            let known = earlier.get(at).and_then(|earlier: &Self| earlier.moved_to(&text));
            let mut manifest = known.unwrap_or_else(|| Self::read(template, text, options.purpose));
            if options.purpose == Purpose::Apply && manifest.unknown_hook().is_none() {
                // Nobody looks at the tree again, and its memory serves the next one.
                manifest.reading.documents.clear();
            }
            manifest
        };
        let documents = split::as_helm(output.as_bytes(), options.helm);
        documents.into_iter().enumerate().map(document).collect()
    }

    /// This manifest after a post-renderer has rewritten it.
    pub fn rewritten(&self, text: Text, reading: Reading) -> Self {
        Self::of(&self.template, text, reading)
    }

    fn moved_to(&self, text: &Text) -> Option<Self> {
        let reading = self.reading.moved(&self.text, text)?;
        let (template, kind, hook) = (self.template.clone(), self.kind.clone(), self.hook.clone());
        Some(Self { template, text: text.clone(), reading, kind, hook })
    }

    fn read(template: &str, text: Text, purpose: Purpose) -> Self {
        let reading = match purpose {
            Purpose::Apply => yaml::read_kubernetes_outline(&text),
            Purpose::Analyse => yaml::read_kubernetes_first(&text),
        };
        Self::of(template, text, reading)
    }

    fn of(template: &str, text: Text, mut reading: Reading) -> Self {
        let (kind, hook) = head(reading.root()).unwrap_or_else(|error| {
            reading.error.get_or_insert(error);
            Default::default()
        });
        Self { template: template.into(), text, reading, kind, hook }
    }

    pub(super) fn is_test(&self) -> bool {
        self.hook.iter().flatten().any(|event| event == "test")
    }

    /// Helm drops such a manifest with hardly a word.
    pub(super) fn unknown_hook(&self) -> Option<Warning> {
        let event = self.hook.iter().flatten().find(|event| !EVENTS.contains(&event.as_str()))?;
        let annotation =
            self.reading.root().and_then(|it| it.at(&["metadata", "annotations", HOOK]));
        let span = annotation.and_then(|node| self.text.written_at(node.range()));
        let message = format!("Helm knows no hook `{event}`, and leaves this {} out", self.kind);
        let kind = match event.as_str() {
            "crd-install" => WarningKind::CrdInstallHook,
            _ => WarningKind::UnknownHook,
        };
        Some(Warning::new(kind, message, span))
    }

    /// Why Helm refuses it, placed in the template and blamed on a value on the broken line.
    pub fn error(&self) -> Option<RenderError> {
        let error = self.reading.error.as_ref()?;
        let line = self.text.line_around(error.range.start);
        let mut runs = self.text.runs_in(line).iter().filter(|run| run.origin.carries_value());
        let nearest =
            runs.clone().rfind(|run| run.range().start <= error.range.start).or(runs.next());
        let range = nearest.map_or(error.range.clone(), |run| run.range());
        let message =
            helmloupe_text::text!["YAML parse error on ", &*self.template, ": ", &error.message];
        let kind = if error.is_past_a_limit() { ErrorKind::Limit } else { ErrorKind::Failed };
        Some(RenderError {
            value: nearest.and_then(|run| Some(run.origin.value()?.path.clone())),
            template: Some(self.template.clone()),
            ..RenderError::new(kind, message, self.text.written_at(range))
        })
    }
}

fn with_line_break(output: &Text, range: Range<usize>) -> Text {
    let (mut text, end) = (TextBuilder::new(), range.end);
    text.reserve(range.len() + 1);
    text.push_slice(output, range);
    match output.as_bytes().get(end) {
        Some(b'\n') => text.push_slice(output, end..end + 1),
        _ => text.push("\n"),
    }
    text.finish()
}

/// The kind and the hook's events. These and a few other fields are all that Helm reads.
fn head(root: Option<&Node>) -> Result<(String, Option<Vec<String>>), ParseError> {
    let fields = Fields::of(root, "a manifest")?;
    let metadata = Fields::of(fields.node("metadata"), "metadata")?;
    fields.string("apiVersion")?;
    metadata.string("name")?;
    let annotations = metadata.string_map("annotations")?;
    let event = |typed: &str| match typed.trim().to_lowercase() {
        old if old == "test-success" => "test".to_owned(),
        event => event,
    };
    let hook = annotations.iter().find(|(name, _)| name == HOOK);
    Ok((fields.string("kind")?, hook.map(|(_, events)| events.split(',').map(event).collect())))
}
