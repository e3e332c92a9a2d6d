//! Which bytes of a config have which mark.

use std::collections::BTreeMap;
use std::ops::Range;

use ratatui::style::Style;

use crate::paint::theme::{self, Mark};
use crate::scene::{Scene, ancestors, projected};
use helmloupe_analysis::consumer::{Config, ConfigId};
use helmloupe_text::data::Node;
use helmloupe_text::{joined, overlaps};

#[derive(Default)]
pub struct Marks {
    /// Each list is in order and apart.
    marks: BTreeMap<Mark, Vec<Range<usize>>>,
    keys: Vec<Range<usize>>,
}

impl Marks {
    /// `config` is the one at `id`, perhaps as another dialect reads it. The comments and the
    /// findings of the configs inside it show too.
    pub fn of(scene: &Scene, id: ConfigId, config: &Config) -> Self {
        let (analysis, mut all) = (&scene.analysis, Self::default());
        let is_inside = |inner: ConfigId| ancestors(analysis, inner).any(|outer| outer == id);
        all.add(Mark::Comment, config.reading.comments.clone());
        for (inner, nested) in analysis.configs().skip(id + 1).take_while(|(it, _)| is_inside(*it))
        {
            all.add(
                Mark::Comment,
                projected(analysis, inner, id, nested.reading.comments.clone(), false),
            );
        }
        let fallbacks = config.text.runs().iter().filter(|run| run.origin.is_fallback());
        all.add(Mark::Fallback, fallbacks.map(|run| run.range()).collect());
        all.add(Mark::Changed, scene.changes[id].ranges(config.text.as_bytes()));
        for finding in &scene.findings {
            for mark in finding.marks.iter().filter(|mark| is_inside(mark.config)) {
                let start = mark
                    .range
                    .start
                    .min(analysis.configs[mark.config].text.len().saturating_sub(1));
                let range = std::iter::once(start..mark.range.end.max(start + 1)).collect();
                all.add(
                    Mark::of(finding.severity),
                    projected(analysis, mark.config, id, range, true),
                );
            }
        }
        for document in &config.reading.documents {
            document.walk(&mut |key, _| all.keys.extend(key.map(Node::range)));
        }
        for ranges in all.marks.values_mut().chain([&mut all.keys]) {
            *ranges = joined(std::mem::take(ranges));
        }
        all
    }

    fn add(&mut self, mark: Mark, ranges: Vec<Range<usize>>) {
        self.marks.entry(mark).or_default().extend(ranges);
    }

    /// The marks on any of these bytes, the topmost last.
    pub fn on(&self, range: &Range<usize>) -> impl DoubleEndedIterator<Item = Mark> {
        self.marks.iter().filter(|(_, ranges)| overlaps(ranges, range)).map(|(mark, _)| *mark)
    }

    pub fn first(&self, mark: Mark) -> Option<usize> {
        Some(self.marks.get(&mark)?.first()?.start)
    }

    pub fn style(&self, range: &Range<usize>) -> Style {
        let base = if overlaps(&self.keys, range) { theme::KEY } else { theme::PLAIN };
        self.on(range).fold(base, |below, mark| below.patch(mark.style()))
    }
}
