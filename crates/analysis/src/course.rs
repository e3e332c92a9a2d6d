//! Which of the places that name a value a render got to.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Analysis, Naming};
use helmloupe_helm::chart::Chart;
use helmloupe_helm::render::Rendered;
use helmloupe_template::{Branch, Guard, Mention, Trace};
use helmloupe_text::{Origin, Site, SourceFile, ValuePath};

/// The way that a render took through the templates. Few of them are asked about, so each is
/// indexed on first use.
pub struct Course<'a> {
    rendered: &'a Rendered,
    whole: OnceCell<Files<'a>>,
    /// By the path of each chart that is used more than once, with the [scope] of every use.
    aliases: FxHashMap<&'a str, (Rc<[String]>, OnceCell<Files<'a>>)>,
}

#[derive(Default)]
struct InFile<'a> {
    /// What fetched a value or looked for one.
    fetches: Vec<&'a Site>,
    /// Their starts in order, each with the furthest end so far.
    extents: OnceCell<Vec<(usize, usize)>>,
    /// A block has one for each file that ran it.
    branches: Vec<&'a Branch>,
    by_start: OnceCell<FxHashMap<usize, Vec<&'a Branch>>>,
}

impl<'a> InFile<'a> {
    fn has_fetched(&self, range: &Range<usize>) -> bool {
        let extents = self.extents.get_or_init(|| {
            let spans = self.fetches.iter().filter_map(|site| site.span());
            let mut all = Vec::from_iter(spans.map(|it| (it.range().start, it.range().end)));
            all.sort_unstable();
            (1..all.len()).for_each(|at| all[at].1 = all[at].1.max(all[at - 1].1));
            all
        });
        let earlier = &extents[..extents.partition_point(|(start, _)| *start < range.end)];
        earlier.last().is_some_and(|(_, end)| range.start < *end)
    }

    fn branches_at(&self, start: u32) -> &[&'a Branch] {
        let by_start = self.by_start.get_or_init(|| {
            let mut all: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (span, branch) in self.branches.iter().filter_map(|it| Some((it.site.span()?, it)))
            {
                all.entry(span.range().start).or_default().push(*branch);
            }
            all
        });
        by_start.get(&(start as usize)).map_or(&[], Vec::as_slice)
    }
}

type Files<'a> = FxHashMap<*const SourceFile, InFile<'a>>;

fn by_file<'a>(traces: impl Iterator<Item = &'a Trace>) -> Files<'a> {
    let mut files = Files::default();
    let file_of = |site: &Site| match site.source.runs() {
        [only] if let Some(file) = only.origin.file() => Some(Arc::as_ptr(file)),
        _ => Some(Arc::as_ptr(&site.span()?.file)),
    };
    for Trace { reads, misses, branches, .. } in traces {
        let sites = reads.iter().map(|it| &it.site).chain(misses.iter().map(|it| &it.site));
        for (file, site) in sites.filter_map(|it| Some((file_of(it)?, it))) {
            files.entry(file).or_default().fetches.push(site);
        }
        for (file, branch) in branches.iter().filter_map(|it| Some((file_of(&it.site)?, it))) {
            files.entry(file).or_default().branches.push(branch);
        }
    }
    files
}

/// How the names of the templates begin that run with a chart's values. A library has its caller's.
fn scope(chart: &Chart) -> String {
    let caller = chart.path().rsplit_once("/charts/").filter(|_| chart.metadata().is_library());
    format!("{}/", caller.map_or(chart.path(), |(caller, _)| caller))
}

impl<'a> Course<'a> {
    pub fn of(analysis: &'a Analysis, rendered: &'a Rendered) -> Self {
        let mut uses: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for chart in analysis.input.chart().into_iter().flat_map(|top| top.all()) {
            uses.entry(Arc::as_ptr(chart.chart_file())).or_default().push(chart);
        }
        let mut aliases = FxHashMap::default();
        for charts in uses.into_values().filter(|it| it.len() > 1) {
            let scopes: Rc<[_]> = charts.iter().map(|it| scope(it)).collect();
            aliases
                .extend(charts.iter().map(|it| (it.path(), (Rc::clone(&scopes), OnceCell::new()))));
        }
        Self { rendered, whole: OnceCell::new(), aliases }
    }

    /// The aliases of a subchart share its files, and each goes its own way through them.
    fn file_of(&self, naming: &Naming<'_>) -> Option<&InFile<'a>> {
        let files = match self.aliases.get(naming.chart.path()) {
            None => self.whole.get_or_init(|| by_file(self.rendered.trace.files())),
            Some((scopes, files)) => files.get_or_init(|| {
                let own = scope(naming.chart);
                let is_own = |template: &str| {
                    let around = scopes.iter().filter(|it| template.starts_with(*it));
                    around.max_by_key(|it| it.len()).is_none_or(|it| *it == own)
                };
                by_file(self.rendered.traces().filter(|(name, _)| is_own(name)).map(|it| it.1))
            }),
        };
        files.get(&Arc::as_ptr(naming.file))
    }

    /// Whether it ran each time that the template around it did.
    pub fn always_reached(&self, naming: &Naming<'_>) -> bool {
        let Some(file) = self.file_of(naming) else { return false };
        let Mention { route, guards, range, .. } = &naming.mention;
        let went_both_ways = |guard: &Guard| {
            let runs = file.branches_at(guard.start);
            runs.iter().any(|it| it.entered) && runs.iter().any(|it| it.skipped)
        };
        (route.is_rooted || !guards.iter().any(went_both_ways)) && file.has_fetched(range)
    }

    /// The value that turned the render away from it.
    pub fn switch_before(&self, naming: &Naming<'_>) -> Option<&'a ValuePath> {
        let file = self.file_of(naming)?;
        naming.mention.guards.iter().find_map(|guard| {
            let runs = file.branches_at(guard.start);
            let was_taken =
                runs.iter().any(|it| if guard.is_in_else { it.skipped } else { it.entered });
            let deciders = || runs.iter().flat_map(|it| &it.depends_on);
            let is_off = |origin: &&Origin| origin.value().is_none_or(|it| it.typed == "false");
            let off = deciders().find(is_off).filter(|_| !guard.is_in_else);
            off.or(deciders().next()).filter(|_| !was_taken)?.path()
        })
    }
}
