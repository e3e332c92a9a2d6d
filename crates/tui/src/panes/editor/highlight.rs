//! The styles of one line in the editor.

use std::ops::Range;

use ratatui::style::Style;

use crate::model::Model;
use crate::paint::theme::{self, Mark};
use crate::search;
use helmloupe_editing::YamlLine;
use helmloupe_lint::finding::{Relation, Severity};

pub struct Styles {
    /// Later ones are drawn on top.
    layers: Vec<(Range<usize>, Style)>,
    worst: Option<Severity>,
}

impl Styles {
    pub fn of(model: &Model, line: &YamlLine, hidden: &[Range<usize>]) -> Self {
        let buffer = model.sandbox.buffer();
        let mut layers = Vec::from_iter(line.key.clone().map(|key| (key, theme::KEY)));
        layers.extend(line.comment.clone().map(|comment| (comment, Mark::Comment.style())));
        let mut worst = None;
        for finding in model.findings.iter().rev() {
            let set_here = finding.related.iter().filter(|it| it.relation == Relation::Setting);
            for span in finding.span.iter().chain(set_here.map(|related| &related.span)) {
                let range = span.range();
                let is_here = range.start <= line.range.end
                    && line.range.start < range.end.max(range.start + 1);
                if is_here && span.file.name() == buffer.file().name() {
                    worst = worst.max(Some(finding.severity));
                    layers.push((range, Mark::of(finding.severity).style()));
                }
            }
        }
        let matches =
            search::matches(&model.query, buffer.file().bytes(), line.range.clone(), hidden);
        layers.extend(matches.into_iter().map(|found| (found, theme::MATCH)));
        layers.extend(buffer.selection().map(|selection| (selection, theme::SELECTED)));
        Self { layers, worst }
    }

    /// Of the findings on the line.
    pub fn worst(&self) -> Option<Severity> {
        self.worst
    }

    pub fn at(&self, glyph: &Range<usize>) -> Style {
        let here =
            self.layers.iter().filter(|(it, _)| it.start < glyph.end && glyph.start < it.end);
        here.fold(theme::PLAIN, |below, (_, style)| below.patch(*style))
    }
}
