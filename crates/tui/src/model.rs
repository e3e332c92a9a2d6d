//! What every pane draws from.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::paint::{BULLETS, by_line, on_one_line, with_bullets};
use super::sandbox::{Role, Sandbox};
use super::scene::{Culprits, Landing, Scene, Spot, ancestors, projected};
use helmloupe_analysis::{Analysis, Secrets};
use helmloupe_editing::{Holding, ProgramSetting, program_setting};
use helmloupe_formats::yaml::plain_type;
use helmloupe_lint::finding::{Finding, Mark, Related, Relation};
use helmloupe_lint::rules::ValueCutShort;
use helmloupe_report::counted;
use helmloupe_text::data::{Content, Node, Type};
use helmloupe_text::{Layer, Origin, SourceFile, Span, Text, ValuePath, overlaps};

/// What a pane's cursor is on. The details describe it, and most keys act on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Nothing,
    Value(ValuePath),
    Byte(Spot),
    Config(usize),
    Finding(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    pub reveals_secrets: bool,
    pub colours_origins: bool,
    pub shows_invisibles: bool,
}

/// Changes whenever something that was worked out from a model must be worked out again.
pub type Version = (u64, Look);

pub struct Model {
    pub sandbox: Sandbox,
    pub scene: Arc<Scene>,
    /// Those of the newest render, which is not the scene's if that is stale.
    pub findings: Vec<Finding>,
    /// The newest render failed, and the scene is an earlier one.
    pub is_stale: bool,
    pub has_rendered: bool,
    pub look: Look,
    pub query: String,
    /// The value under the cursor, and where it lands.
    pub traced: Option<(ValuePath, Vec<Landing>)>,
    /// Where a deployment tool declares the release.
    pub declared: Option<Span>,
    /// Those of known programs, as they were when the last search for a value began.
    pub settings: Vec<ValuePath>,
    /// The newest analysis that has values, if it is not the scene's.
    failed: Option<Arc<Analysis>>,
    /// What the names of the chart's files start with.
    chart_prefix: String,
    secrets: Arc<Secrets>,
    /// Those of `findings`.
    pub culprits: Culprits,
    /// The sandbox's files as the findings quote them, and their secrets.
    quoted: Vec<(Arc<SourceFile>, Vec<Range<usize>>)>,
    revision: u64,
}

impl Model {
    pub fn new(sandbox: Sandbox, chart: &str, look: Look) -> Self {
        Self {
            sandbox,
            scene: Arc::new(Scene::empty()),
            findings: Vec::new(),
            is_stale: false,
            has_rendered: false,
            look,
            query: String::new(),
            traced: None,
            declared: None,
            settings: Vec::new(),
            failed: None,
            chart_prefix: format!("{}/", chart.trim_end_matches('/')),
            secrets: Arc::default(),
            culprits: Culprits::default(),
            quoted: Vec::new(),
            revision: 0,
        }
    }

    pub fn version(&self) -> Version {
        (self.revision, self.look)
    }

    /// Takes in the newest render. One that failed leaves the last good one on the screen.
    pub fn accept(&mut self, rendered: Result<Arc<Scene>, Box<Finding>>) {
        let has_good_one = self.scene.is_complete() && !self.scene.outline.is_empty();
        let (mut findings, new) = match rendered {
            Ok(scene) => (scene.findings.clone(), Some(scene)),
            Err(finding) => (vec![*finding], None),
        };
        self.culprits =
            new.as_ref().map_or_else(|| Culprits::of(None, &findings), |it| it.culprits.clone());
        let is_complete = new.as_ref().is_some_and(|scene| scene.is_complete());
        let secrets = new.as_ref().map(|scene| Arc::clone(scene.analysis.secrets()));
        let secrets = secrets.unwrap_or_default();
        self.sandbox.buffers.iter_mut().for_each(|buffer| buffer.vet(&secrets, is_complete));
        let buffers = self.sandbox.buffers.iter();
        self.quoted = buffers.map(|it| (Arc::clone(it.file()), it.hidden().to_vec())).collect();
        let has_values = |it: &&Arc<Scene>| it.values().is_some_and(|it| !it.entries().is_empty());
        if let Some(scene) = new.as_ref().filter(has_values) {
            self.failed = Some(Arc::clone(&scene.analysis));
        }
        let new = new.filter(|_| is_complete || !has_good_one);
        self.is_stale = new.is_none() && !self.scene.outline.is_empty();
        if let Some(scene) = new {
            (self.scene, self.secrets, self.failed) = (scene, secrets, None);
        } else {
            findings.iter_mut().for_each(|finding| finding.marks.clear());
            let mut secrets = secrets.and(self.scene.analysis.secrets());
            // The scene knows where secrets were. Only the buffers know where edits moved them.
            self.quoted.iter().for_each(|(file, hidden)| secrets.note_spelt(file, hidden));
            self.secrets = Arc::new(secrets);
        }
        self.group_notes(&mut findings);
        (self.findings, self.has_rendered, self.traced) = (findings, true, None);
        self.revision += 1;
    }

    /// Forgets the last render, which is of another release.
    pub fn clear(&mut self) {
        (self.scene, self.findings) = (Arc::new(Scene::empty()), Vec::new());
        (self.is_stale, self.has_rendered, self.traced) = (false, false, None);
        self.query.clear();
        self.settings.clear();
        self.failed = None;
        self.revision += 1;
    }

    /// Puts first the notes that the user's values cause, and there the rarest rule's.
    fn group_notes(&self, findings: &mut [Finding]) {
        let first = findings.partition_point(Finding::is_loud);
        let mut counts = FxHashMap::<_, usize>::default();
        findings[first..].iter().for_each(|note| *counts.entry(note.rule()).or_default() += 1);
        findings[first..]
            .sort_by_cached_key(|it| (self.is_charts_note(it), counts[it.rule()], it.rule()));
    }

    /// Whether it is a note that none of the user's values causes.
    pub fn is_charts_note(&self, finding: &Finding) -> bool {
        let value = || self.values()?.at_path(finding.value.as_ref()?);
        let is_set = |it: &Related| {
            it.relation == Relation::Setting && self.sandbox.has_values_file(it.span.file.name())
        };
        !finding.is_loud()
            && finding.counterexample.is_none()
            && !value().is_some_and(is_yours)
            && !finding.related.iter().any(is_set)
    }

    /// How the file in the editor holds values, if it does.
    pub fn holding(&self) -> Option<Holding> {
        let buffer = self.sandbox.buffer();
        let has = |key: &[u8]| {
            buffer.file().bytes().split(|it| *it == b'\n').any(|it| it.starts_with(key))
        };
        let is_inline =
            self.declared.as_ref().is_some_and(|it| it.file.name() == buffer.file().name())
                || (has(b"apiVersion:") && has(b"kind:"));
        (buffer.role == Role::Values).then_some(if is_inline {
            Holding::Inline
        } else {
            Holding::Whole
        })
    }

    /// The chart's own `values.yaml`.
    pub fn defaults_file(&self) -> Option<&Arc<SourceFile>> {
        Some(&self.scene.analysis.input.chart()?.values_file()?.file)
    }

    /// What the user typed for a value, masked, if Helm loads something else from it.
    pub fn typed_otherwise(&self, path: &ValuePath) -> Option<String> {
        let node = self.values()?.at_path(path)?;
        let value = node.origin()?.value().filter(|it| it.layer == Layer::User)?;
        let span = value.span.as_ref()?;
        let is_cut = |it: &Finding| {
            it.page == ValueCutShort::PAGE
                && it.value.as_ref() == Some(path)
                && it.span == value.key_span
        };
        let number = node.kind().and_then(Type::number);
        let is_respelt = number.is_some_and(|it| value.typed.to_str() != it.to_string());
        let end = match self.findings.iter().any(is_cut) {
            true => span.file.line_range(span.start().line).end,
            false => is_respelt.then_some(span.range().end)?,
        };
        let range = span.range().start..end;
        Some(match overlaps(&self.hidden_in_file(&span.file), &range) {
            true => BULLETS.into(),
            false => on_one_line(&Span::new(&span.file, range).source()),
        })
    }

    /// The newest that has values. A template may have failed in it.
    pub fn analysis(&self) -> &Analysis {
        self.failed.as_ref().unwrap_or(&self.scene.analysis)
    }

    /// The merged values, also where they stop the render.
    pub fn values(&self) -> Option<&Node> {
        self.analysis().rendered.as_ref().map(|rendered| &rendered.values)
    }

    /// Whether a render that ran to its end read nothing of a node of the values.
    pub fn is_unused(&self, node: &Node) -> bool {
        !self.is_stale && self.scene.is_complete() && !self.scene.is_used(node)
    }

    pub fn setting(&self, path: &ValuePath) -> Option<ProgramSetting> {
        program_setting(&self.scene.analysis, path)
    }

    pub fn choices(&self, path: &ValuePath) -> Vec<String> {
        self.scene.catalog.choices(path, &self.scene.analysis)
    }

    /// Whether the user has given it any content.
    pub fn is_filled_in(&self, path: &ValuePath) -> bool {
        let node = self.values().and_then(|values| values.at_path(path));
        let is_empty = |it: &Node| {
            it.is_null()
                || (it.text().is_empty() && it.entries().is_empty() && it.items().is_empty())
        };
        node.is_some_and(|node| is_yours(node) && !is_empty(node))
    }

    /// A comment or an example of the chart, masked.
    pub fn documentation(&self, text: &str) -> String {
        with_bullets(&self.secrets().show_config(&Text::plain(text)))
    }

    /// Puts a file of the scene in the editor, with the cursor at the start of a span.
    pub fn open(&mut self, span: &Span) {
        let is_new = self.sandbox.position(span.file.name()).is_none();
        self.sandbox.show(&span.file);
        let buffer = self.sandbox.buffer_mut();
        if is_new {
            buffer.vet(self.scene.analysis.secrets(), true);
        }
        // The file may have been edited since, so the line is a better guide than the offset.
        let (line, before) =
            (buffer.file().line_range(span.start().line), span.file.line_range(span.start().line));
        buffer.move_to((line.start + span.range().start - before.start).min(line.end));
    }

    /// Lists what a probe found, and tells where in the list that is.
    pub fn add_latent(&mut self, mut latent: Vec<Finding>) -> usize {
        // Their marks are in the renders of the probe.
        latent.iter_mut().for_each(|finding| finding.marks.clear());
        self.findings.retain(|finding| finding.counterexample.is_none());
        let at = self.findings.partition_point(Finding::is_loud);
        self.findings.splice(at..at, latent);
        self.revision += 1;
        at
    }

    /// Marks where a value lands, and tells whether it is another than before.
    pub fn trace(&mut self, path: Option<ValuePath>) -> bool {
        let is_new = self.traced.as_ref().map(|(path, _)| path) != path.as_ref();
        if is_new {
            self.traced = path.map(|path| (path.clone(), self.scene.landings_of(&path)));
        }
        is_new
    }

    /// As [`Scene::landings_of`], but without a search for the traced value.
    pub fn landings_of(&self, path: &ValuePath) -> Cow<'_, [Landing]> {
        match &self.traced {
            Some((traced, landings)) if traced == path => landings.into(),
            _ => self.scene.landings_of(path).into(),
        }
    }

    pub fn secrets(&self) -> Arc<Secrets> {
        if self.look.reveals_secrets {
            Arc::new(Secrets::shown())
        } else {
            Arc::clone(&self.secrets)
        }
    }

    pub fn hidden_in(&self, text: &Text) -> Vec<Range<usize>> {
        if self.look.reveals_secrets {
            return Vec::new();
        }
        let hidden = by_line(text.as_bytes(), self.scene.analysis.secrets().hidden_in(text));
        self.scene.culprits.shown_in(text, hidden)
    }

    pub fn hidden_in_file(&self, file: &Arc<SourceFile>) -> Vec<Range<usize>> {
        let hidden = match self.quoted.iter().find(|(quoted, _)| Arc::ptr_eq(quoted, file)) {
            _ if self.look.reveals_secrets => Vec::new(),
            Some((_, hidden)) => hidden.clone(),
            None => by_line(file.bytes(), self.secrets.hidden_in_editor(file)),
        };
        self.culprits.shown_in_file(file, hidden)
    }

    /// A message, masked, with its line breaks.
    pub fn message(&self, text: &Text) -> String {
        with_bullets(self.secrets().show(text).trim())
    }

    /// A value or a piece of a config on one line, masked.
    pub fn shown(&self, text: &Text) -> String {
        on_one_line(&self.secrets().show_config(text))
    }

    /// The name of a resource, a config or a value, masked.
    pub fn name(&self, name: impl ToString) -> String {
        on_one_line(&self.secrets().show(&Text::plain(name.to_string())))
    }

    /// A path as a user would say it, masked.
    pub fn value_name(&self, path: &ValuePath) -> String {
        self.name(spelt(path))
    }

    /// A node of the values in a few words, masked.
    pub fn summary(&self, node: &Node) -> String {
        match node.content() {
            Content::Map(entries) if entries.is_empty() => "{}".into(),
            Content::List(items) if items.is_empty() => "[]".into(),
            Content::Map(entries) => format!("{{{}}}", counted(entries.len(), "key")),
            Content::List(items) => format!("[{}]", counted(items.len(), "item")),
            Content::Scalar(scalar) => match scalar.kind {
                Type::Null => "null".into(),
                Type::String if plain_type(scalar.text.as_bytes()) != Type::String => {
                    format!("\"{}\"", self.shown(&scalar.text))
                }
                _ => self.shown(&scalar.text),
            },
        }
    }

    /// A file's name, from the chart's folder if it lies there.
    pub fn file_name(&self, file: &SourceFile) -> String {
        on_one_line(file.name().strip_prefix(&self.chart_prefix).unwrap_or(file.name()))
    }

    /// `templates/config.yaml:14`.
    pub fn place(&self, span: &Span) -> String {
        format!("{}:{}", self.file_name(&span.file), span.start().line)
    }

    /// The worst finding that marks a byte, or any byte of a config.
    pub fn finding_at(&self, config: usize, at: Option<usize>) -> Option<usize> {
        let analysis = &self.scene.analysis;
        let covers = |mark: &Mark| {
            let seen = || projected(analysis, mark.config, config, vec![mark.range.clone()], true);
            ancestors(analysis, mark.config).any(|it| it == config)
                && at.is_none_or(|at| {
                    seen().iter().any(|range| range.contains(&at) || range.start == at)
                })
        };
        self.findings.iter().position(|finding| finding.marks.iter().any(covers))
    }
}

/// With no backslash before the dots of a key.
pub fn spelt(path: &ValuePath) -> String {
    path.to_string().replace("\\.", ".")
}

/// Whether the user set it, or something in it.
pub fn is_yours(node: &Node) -> bool {
    let own = node.origin().and_then(Origin::value).is_some_and(|value| value.layer == Layer::User);
    own || node.entries().iter().any(|entry| is_yours(&entry.value))
}
