//! Where templates name values.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::Analysis;
use helmloupe_helm::chart::Chart;
use helmloupe_template::Mention;
use helmloupe_text::{SourceFile, Span, ValuePath};

/// All that a chart and its subcharts name.
#[derive(Default)]
pub struct Namings<'a> {
    pub all: Vec<Naming<'a>>,
    /// Positions in `all`, by each key on their routes.
    pub by_key: FxHashMap<&'a str, Vec<usize>>,
    /// Of those that may use all that is inside, by their last key.
    pub by_map: FxHashMap<&'a str, Vec<usize>>,
    charts: Vec<&'a Chart>,
    actions_in_files: OnceLock<Vec<u8>>,
}

impl<'a> Namings<'a> {
    fn of(top: &'a Chart) -> Self {
        let Self { mut by_key, mut by_map, .. } = Self::default();
        let all = Naming::all_in(top);
        for (at, Naming { mention, .. }) in all.iter().enumerate() {
            mention.route.keys.iter().for_each(|key| by_key.entry(*key).or_default().push(at));
            let whole = mention.route.keys.last().filter(|_| mention.may_use_all);
            whole.into_iter().for_each(|key| by_map.entry(*key).or_default().push(at));
        }
        Self { all, by_key, by_map, charts: top.all(), actions_in_files: OnceLock::new() }
    }

    /// The [actions](actions_in) in the charts' defaults and other files.
    pub fn actions_in_files(&self) -> &[u8] {
        self.actions_in_files.get_or_init(|| {
            let defaults = self.charts.iter().filter_map(|it| Some(&it.values_file()?.file));
            let assets = self.charts.iter().flat_map(|it| it.assets().iter()).map(|it| &it.file);
            actions_in(defaults.chain(assets))
        })
    }
}

/// What only `tpl` would run: of each line that opens an action and is no comment, the rest from there.
pub fn actions_in<'a>(files: impl Iterator<Item = &'a Arc<SourceFile>>) -> Vec<u8> {
    let mut lines = Vec::new();
    for file in files {
        let (bytes, mut done) = (file.bytes(), 0);
        for at in memchr::memmem::find_iter(bytes, "{{") {
            if at < done {
                continue;
            }
            let start = memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |found| found + 1);
            done = memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |end| at + end + 1);
            if !bytes[start..at].trim_ascii_start().starts_with(b"#") {
                lines.extend_from_slice(&bytes[at..done]);
            }
        }
    }
    lines
}

self_cell::self_cell! {
    pub(super) struct NamingsOfChart {
        owner: Option<Arc<Chart>>,
        #[covariant]
        dependent: Namings,
    }
}

impl Analysis {
    /// Later analyses of the same chart share them.
    pub fn namings(&self) -> &Namings<'_> {
        let gather = || {
            let chart = self.input.chart().cloned();
            NamingsOfChart::new(chart, |chart| {
                chart.as_deref().map(Namings::of).unwrap_or_default()
            })
        };
        self.namings.get_or_init(gather).borrow_dependent()
    }
}

/// A place where a template names a value.
pub struct Naming<'a> {
    pub chart: &'a Chart,
    pub(crate) file: &'a Arc<SourceFile>,
    pub mention: Mention<'a>,
    path: OnceLock<ValuePath>,
}

impl<'a> Naming<'a> {
    /// Every such place in a chart and its subcharts.
    pub fn all_in(top: &'a Chart) -> Vec<Self> {
        let mut all = Vec::new();
        for chart in top.all() {
            for template in chart.templates() {
                let Ok(parsed) = template.parsed() else { continue };
                all.extend(parsed.mentions().into_iter().map(|mention| Self {
                    chart,
                    file: &template.file,
                    mention,
                    path: OnceLock::new(),
                }));
            }
        }
        all
    }

    pub fn span(&self) -> Span {
        Span::new(self.file, self.mention.range.clone())
    }

    /// The path that it names, where that is known without a render.
    pub fn path(&self) -> Option<&ValuePath> {
        let (route, start) = (&self.mention.route, self.chart.prefix());
        let follow = || route.keys.iter().fold(start.clone(), |path, key| path.key(key));
        route.is_rooted.then(|| self.path.get_or_init(follow))
    }
}
