//! The settings and variables of the output that are named as an unused value is.

use std::cell::{Cell, OnceCell};

use rustc_hash::FxHashMap;

use crate::edits::names::folded;
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::Config;
use helmloupe_text::data::Node;
use helmloupe_text::{Span, ValuePath};

const MOST: usize = 2;
/// Filing every setting costs about as much as this many searches of all of them.
const SEARCHES_BEFORE_FILING: usize = 8;

pub struct Settings<'a> {
    analysis: &'a Analysis,
    searches: Cell<usize>,
    by_ending: OnceCell<FxHashMap<Ending, Vec<Setting<'a>>>>,
}

struct Setting<'a> {
    config: &'a Config,
    name: &'a Node,
    value: &'a Node,
}

type Ending = [u8; 4];

fn ending(name: &str) -> Option<Ending> {
    name.as_bytes().last_chunk().copied()
}

impl<'a> Settings<'a> {
    pub fn of(analysis: &'a Analysis) -> Self {
        Self { analysis, searches: Cell::new(0), by_ending: OnceCell::new() }
    }

    /// Where the first few are written.
    pub fn named_like(&self, path: &ValuePath) -> Vec<Span> {
        let name = folded(path.keys().next().unwrap_or_default());
        // A name such as `path` or `port` is everywhere, so its setting must hold the chart's default.
        let is_telling = name.len() > 4 && name != "enabled";
        let default = super::chart_default(self.analysis, path).filter(|it| !it.text().is_empty());
        let mut found = Vec::new();
        if !is_telling && default.is_none() {
            return found;
        }
        let mut consider = |it: &Setting<'_>| {
            let is_alike = found.len() < MOST
                && (is_telling
                    || default.as_ref().is_some_and(|own| own.text() == it.value.text()))
                && it.name.text().len() >= name.len()
                && folded(&it.name.text().to_str()).ends_with(&name);
            found.extend(is_alike.then(|| it.config.text.written_at(it.name.range())).flatten());
        };
        self.searches.update(|count| count + 1);
        match ending(&name).filter(|_| self.searches.get() > SEARCHES_BEFORE_FILING) {
            Some(ending) => self.by_ending().get(&ending).into_iter().flatten().for_each(consider),
            None => self.each(|setting| consider(&setting)),
        }
        found
    }

    fn by_ending(&self) -> &FxHashMap<Ending, Vec<Setting<'a>>> {
        self.by_ending.get_or_init(|| {
            let mut by_ending: FxHashMap<_, Vec<_>> = FxHashMap::default();
            self.each(|setting| {
                if let Some(ending) = ending(&folded(&setting.name.text().to_str())) {
                    by_ending.entry(ending).or_default().push(setting);
                }
            });
            by_ending
        })
    }

    fn each(&self, mut visit: impl FnMut(Setting<'a>)) {
        for (_, config) in self.analysis.configs() {
            for root in &config.reading.documents {
                root.walk(&mut |key, value| {
                    let name = key.map(|key| if key.text() == "name" { value } else { key });
                    name.into_iter().for_each(|name| visit(Setting { config, name, value }));
                });
            }
        }
    }
}
