//! Where templates name values, and which of those places a render got to.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::Analysis;
use helmloupe_helm::chart::Chart;
use helmloupe_helm::render::Rendered;
use helmloupe_template::{Branch, Mention};
use helmloupe_text::{Origin, Segment, SourceFile, Span, ValuePath};

/// All that a chart and its subcharts name.
#[derive(Default)]
pub struct Namings<'a> {
    pub all: Vec<Naming<'a>>,
    /// Positions in `all`, by each key on their routes.
    pub by_key: FxHashMap<&'a str, Vec<usize>>,
    /// Of those that may use all that is inside, by their last key.
    pub by_map: FxHashMap<&'a str, Vec<usize>>,
    paths: OnceLock<Vec<Option<ValuePath>>>,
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
        Self { all, by_key, by_map, paths: OnceLock::new() }
    }

    /// Those whose path is known without a render, with it.
    pub fn named(&self) -> impl Iterator<Item = (&ValuePath, &Naming<'a>)> {
        let paths = self.paths.get_or_init(|| self.all.iter().map(Naming::path).collect());
        paths.iter().zip(&self.all).filter_map(|(path, naming)| Some((path.as_ref()?, naming)))
    }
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
    file: &'a Arc<SourceFile>,
    pub mention: Mention<'a>,
}

impl<'a> Naming<'a> {
    /// Every such place in a chart and its subcharts.
    pub fn all_in(top: &'a Chart) -> Vec<Self> {
        let mut all = Vec::new();
        for chart in top.all() {
            for template in chart.templates() {
                let mentions =
                    template.parsed().map(|parsed| parsed.mentions()).unwrap_or_default();
                all.extend(mentions.into_iter().map(|mention| Self {
                    chart,
                    file: &template.file,
                    mention,
                }));
            }
        }
        all
    }

    pub fn span(&self) -> Span {
        Span::new(self.file, self.mention.range.clone())
    }

    /// The path that it names, where that is known without a render.
    pub fn path(&self) -> Option<ValuePath> {
        let route = &self.mention.route;
        let keys = route.keys.iter().map(|key| Segment::Key((*key).into()));
        route.is_rooted.then(|| keys.fold(self.chart.prefix().clone(), |path, key| path.child(key)))
    }
}

/// The way that a render took through the templates.
pub struct Course<'a> {
    branches: FxHashMap<(usize, usize), &'a Branch>,
    /// By file, the starts in order of what fetched a value or looked for one, each with the
    /// furthest end so far.
    fetches: FxHashMap<usize, Vec<(usize, usize)>>,
}

fn identity(file: &SourceFile) -> usize {
    std::ptr::from_ref(file) as usize
}

impl<'a> Course<'a> {
    pub fn of(rendered: &'a Rendered) -> Self {
        let trace = &rendered.trace;
        let keyed = |branch: &'a Branch| {
            branch.site.span().map(|span| ((identity(&span.file), span.range().start), branch))
        };
        let mut fetches: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let sites =
            trace.reads().iter().map(|it| &it.site).chain(trace.misses().iter().map(|it| &it.site));
        for span in sites.filter_map(|site| site.span()) {
            fetches
                .entry(identity(&span.file))
                .or_default()
                .push((span.range().start, span.range().end));
        }
        for spans in fetches.values_mut() {
            spans.sort_unstable();
            (1..spans.len()).for_each(|at| spans[at].1 = spans[at].1.max(spans[at - 1].1));
        }
        Self { branches: trace.branches().iter().filter_map(keyed).collect(), fetches }
    }

    /// Whether it ran each time that the template around it did.
    pub fn always_reached(&self, naming: &Naming<'_>) -> bool {
        let went_both_ways =
            |start| self.branch(naming, start).is_some_and(|it| it.entered && it.skipped);
        if !naming.mention.route.is_rooted
            && naming.mention.guards.iter().any(|guard| went_both_ways(guard.start))
        {
            return false;
        }
        let range = &naming.mention.range;
        let Some(fetches) = self.fetches.get(&identity(naming.file)) else { return false };
        let earlier = &fetches[..fetches.partition_point(|(start, _)| *start < range.end)];
        earlier.last().is_some_and(|(_, end)| range.start < *end)
    }

    fn branch(&self, naming: &Naming<'_>, start: usize) -> Option<&'a Branch> {
        self.branches.get(&(identity(naming.file), start)).copied()
    }

    /// The value that turned the render away from it.
    pub fn switch_before(&self, naming: &Naming<'_>) -> Option<&'a ValuePath> {
        naming.mention.guards.iter().find_map(|guard| {
            let branch = self.branch(naming, guard.start)?;
            let was_taken = if guard.is_in_else { branch.skipped } else { branch.entered };
            let is_off = |origin: &&Origin| origin.value().is_none_or(|it| it.typed == "false");
            let off = branch.depends_on.iter().find(is_off).filter(|_| !guard.is_in_else);
            off.or(branch.depends_on.first()).filter(|_| !was_taken)?.path()
        })
    }
}
