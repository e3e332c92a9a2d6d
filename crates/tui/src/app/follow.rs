//! Keeping the panes on the same thing, and jumping between a value, its template and its output.

use std::sync::Arc;

use super::{App, List, Progress};
use crate::action::{Direction, Slot};
use crate::model::Target;
use crate::panes::editor::Editor;
use crate::panes::places::Places;
use crate::scene::{Rendering, Spot};
use helmloupe_lint::finding::Finding;
use helmloupe_text::{Layer, Origin, Span, ValuePath};

impl App {
    /// Takes in a render, and goes to what is new in it.
    pub(super) fn accept(&mut self, outcome: Rendering) {
        let (old, is_first) = (Arc::clone(&self.model.scene), !self.model.has_rendered);
        let known = std::mem::take(&mut self.model.findings);
        self.progress = Progress::Idle;
        self.model.accept(outcome.scene);
        self.background.forget();
        // They stay until the probe has been run again.
        let probed = Vec::from_iter(known.iter().filter(|it| it.counterexample.is_some()).cloned());
        if !probed.is_empty() {
            self.model.add_latent(probed);
        }
        if self.panes.shows_releases {
            return self.relist();
        } else if self.has_current_render() {
            let start = || Arc::clone(&self.model.scene.analysis);
            self.starts.entry(self.job.environment).or_insert_with(start);
        }
        self.panes.output.carry_over(&old, &self.model.scene);
        let is_new =
            |finding: &Finding| finding.is_loud() && !known.iter().any(|it| is_alike(it, finding));
        match self.model.findings.iter().position(is_new) {
            Some(new) => {
                self.panes.findings.choose(new, &self.model);
                self.panes.list = List::Findings;
                self.show_finding(new, is_first);
            }
            None if !self.model.is_stale
                && !old.analysis.has_same_output(&self.model.scene.analysis) =>
            {
                self.panes.output.follow_change(&self.model);
            }
            None => {}
        }
        if is_first && self.model.sandbox.buffer().cursor() == 0 && !self.panes.editor.is_editing {
            Editor::go_to_value(self.model.sandbox.buffer_mut(), false);
        }
        self.target = self.panes.at(self.focus).target(&self.model);
        // Those of a search under way are places in the old scene.
        self.set_bookmarks();
        if is_first {
            self.resume_search();
        }
        if let Some((request, activity)) = self.postponed.take() {
            self.ask_about_scene(request, activity);
        }
    }

    /// After every event: the details and the marks follow the cursor.
    pub(super) fn follow_cursor(&mut self) {
        self.panes.resources.select(self.panes.output.config(), &self.model);
        let before =
            std::mem::replace(&mut self.target, self.panes.at(self.focus).target(&self.model));
        self.model.trace(
            self.target_value().filter(|_| matches!(self.focus, Slot::Values | Slot::Findings)),
        );
        let has_moved = matches!((&before, &self.target), (Target::Value(old), Target::Value(new)) if old != new);
        if let Some((_, landings)) = self.model.traced.as_ref().filter(|_| has_moved) {
            self.panes.output.follow(landings, &self.model.scene);
            self.panes.resources.select(self.panes.output.config(), &self.model);
        }
        // A note is not worth hiding what a value is, and a byte's origin mentions its finding.
        let outweighs = |at: &usize| match self.target {
            Target::Byte(_) => false,
            _ if self.panes.editor.is_completing() => false,
            Target::Value(_) | Target::Config(_) | Target::Nothing => {
                self.model.findings[*at].is_loud()
            }
            Target::Finding(_) => true,
        };
        self.described =
            self.target_finding().filter(outweighs).map_or(self.target.clone(), Target::Finding);
    }

    /// The output shows whatever is chosen in a list.
    pub(super) fn moved_in(&mut self, slot: Slot) {
        match (slot, self.panes.at(slot).target(&self.model)) {
            (_, Target::Config(config)) => self.panes.output.open(config, &self.model.scene),
            (_, Target::Finding(finding)) => self.show_finding(finding, false),
            (Slot::Findings, Target::Byte(spot)) => self.panes.output.show(spot, &self.model.scene),
            _ => {}
        }
    }

    fn show_finding(&mut self, at: usize, moves_values: bool) {
        let (finding, scene) = (&self.model.findings[at], &self.model.scene);
        match (finding.marks.first(), &finding.value) {
            (Some(mark), _) => {
                self.panes.output.show(Spot { config: mark.config, at: mark.range.start }, scene)
            }
            (None, Some(path)) => self.panes.output.follow(&scene.landings_of(path), scene),
            (None, None) => {}
        }
        let in_sandbox = |span: &Span| self.model.sandbox.position(span.file.name()).is_some();
        match (finding.span.clone().filter(in_sandbox), finding.value.clone()) {
            _ if !moves_values || self.panes.editor.is_editing || self.overlay.is_some() => {}
            (_, Some(path)) => self.point_at_value(&path),
            // A finding with no better place is put at the release's name, which is not the fix.
            (Some(span), None) if self.model.declared.as_ref() == Some(&span) => {}
            (Some(span), None) => self.point_at(&span),
            (None, None) => {}
        }
    }

    pub(super) fn cycle_finding(&mut self, direction: Direction) {
        if self.model.findings.is_empty() {
            return self.notify("There are no findings.");
        }
        let (list, count) = (&mut self.panes.findings, self.model.findings.len());
        let at = list.chosen().min(count - 1);
        // The first press goes to the chosen finding, unless that is being described already.
        let moves_on = self.described == Target::Finding(at) && !list.is_on_fold();
        list.choose(if moves_on { direction.next(at, count) } else { at }, &self.model);
        self.open_list(List::Findings);
    }

    /// The finding that is about whatever the cursor is on.
    pub(super) fn target_finding(&self) -> Option<usize> {
        let (findings, buffer) = (&self.model.findings, self.model.sandbox.buffer());

        let is_at_cursor = |span: &Span| {
            span.file.name() == buffer.file().name() && span.start().line == buffer.line()
        };
        let on_line = || {
            findings
                .iter()
                .position(|it| self.is_in_editor() && it.span.as_ref().is_some_and(is_at_cursor))
        };
        let has_failed = self.model.is_stale || self.model.scene.outline.is_empty();
        let first = (!findings.is_empty()).then_some(0);
        match &self.target {
            Target::Finding(at) => Some(*at),
            Target::Byte(spot) => self.model.finding_at(spot.config, Some(spot.at)),
            Target::Config(config) => self.model.finding_at(*config, None),
            // Whoever looks up another value may be looking for the way out.
            Target::Value(path)
                if has_failed && self.panes.shows_tree && !self.model.is_filled_in(path) =>
            {
                findings.iter().position(|it| it.value.as_ref() == Some(path))
            }
            _ if has_failed => first,
            Target::Value(path) => {
                findings.iter().position(|it| it.value.as_ref() == Some(path)).or_else(on_line)
            }
            Target::Nothing => on_line().or(first),
        }
    }

    /// The finding at the cursor, unless that is only a passing note and one fault stands alone.
    pub(super) fn finding_to_fix(&self) -> Option<usize> {
        let (findings, at_cursor) = (&self.model.findings, self.target_finding());
        let is_meant = |at: &usize| findings[*at].is_loud() || self.target == Target::Finding(*at);
        let worst = findings.first().filter(|worst| worst.is_loud());
        let is_alone = worst
            .is_some_and(|worst| findings.get(1).is_none_or(|next| next.severity < worst.severity));
        at_cursor.filter(is_meant).or(is_alone.then_some(0)).or(at_cursor)
    }

    pub(super) fn target_value(&self) -> Option<ValuePath> {
        let lists_fallbacks = self.focus == Slot::Findings && self.panes.list == List::Fallbacks;
        match &self.target {
            _ if lists_fallbacks => self.panes.fallbacks.passed_over().cloned(),
            Target::Value(path) => Some(path.clone()),
            Target::Finding(at) => self.model.findings[*at].value.clone(),
            Target::Byte(Spot { config, at }) => {
                let origin = self.model.scene.analysis.configs[*config].text.origin_at(*at)?;
                let own = origin.values().first().map(|value| value.path.clone());
                own.or_else(|| origin.passed_over().find_map(Origin::path).cloned())
            }
            Target::Config(_) | Target::Nothing => None,
        }
    }

    /// The place in a template that is behind whatever the cursor is on.
    pub(super) fn target_template(&self) -> Option<Span> {
        let scene = &self.model.scene;
        let written =
            |Spot { config, at }| scene.analysis.configs[config].text.written_at(at..at + 1);
        match &self.target {
            Target::Finding(at) => self.model.findings[*at].span.clone(),
            Target::Byte(spot) => written(*spot),
            Target::Config(config) => written(Spot { config: *config, at: 0 }),
            Target::Value(path) => {
                scene.landings_of(path).first().and_then(|it| written(it.spot())).or_else(|| {
                    let mut reads = scene.analysis.rendered.as_ref()?.trace.reads().iter();
                    reads.find(|read| read.origin.path() == Some(path))?.site.span()
                })
            }
            Target::Nothing => None,
        }
    }

    /// Where the value that wins was set, and by whom.
    pub(super) fn set_at(&self, path: &ValuePath) -> Option<(Span, Layer)> {
        let value = self.model.values()?.at_path(path)?.origin()?.value()?;
        let is_scalar = !value.typed.is_empty();
        let span = if is_scalar {
            value.span.as_ref()
        } else {
            value.key_span.as_ref().or(value.span.as_ref())
        };
        Some((span?.clone(), value.layer))
    }

    pub(super) fn point_at(&mut self, span: &Span) {
        self.model.open(span);
        self.panes.shows_tree = false;
    }

    /// In its file if it is the user's, unless they work in the tree.
    fn point_at_value(&mut self, path: &ValuePath) {
        let is_editable = |(span, layer): &(Span, Layer)| {
            *layer == Layer::User && self.model.sandbox.position(span.file.name()).is_some()
        };
        if let Some((span, _)) =
            self.set_at(path).filter(is_editable).filter(|_| !self.panes.shows_tree)
        {
            self.point_at(&span);
            Editor::go_to_value(self.model.sandbox.buffer_mut(), false);
        } else {
            self.panes.tree.go_to(path, &self.model);
            self.panes.shows_tree = true;
        }
    }

    pub(super) fn go_to_value(&mut self) {
        let Some(path) = self.target_value() else { return self.go_to_template() };
        self.point_at_value(&path);
        self.focus_on(Slot::Values);
        if self.model.values().is_some_and(|values| values.at_path(&path).is_none()) {
            self.start_assigning(path, None);
        }
    }

    pub(super) fn go_to_template(&mut self) {
        let Some(span) = self.target_template() else {
            return self.complain("This does not come from a template.");
        };
        self.point_at(&span);
        self.focus_on(Slot::Values);
    }

    pub(super) fn list_landings(&mut self) {
        let Some(path) = self.target_value() else {
            return self.complain("Move to a value first.");
        };
        self.panes.landings = Places::of(path);
        self.open_list(List::Landings);
    }
}

/// Whether both are one fault, though an edit may have moved it or changed its message.
fn is_alike(a: &Finding, b: &Finding) -> bool {
    (a.rule(), &a.value, &a.config) == (b.rule(), &b.value, &b.config)
}
