//! Where templates name values, and which of those places a render got to.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::Analysis;
use helmloupe_helm::chart::Chart;
use helmloupe_helm::render::Rendered;
use helmloupe_template::{Branch, Guard, Mention, Trace};
use helmloupe_text::{Origin, Site, SourceFile, Span, ValuePath};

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
    file: &'a Arc<SourceFile>,
    /// Its [identity].
    template: usize,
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
                let Some(id) = parsed.source().origin_at(0).and_then(identity) else { continue };
                all.extend(parsed.mentions().into_iter().map(|mention| Self {
                    chart,
                    file: &template.file,
                    template: id,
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

/// The way that a render took through the templates. Few of them are asked about, so each is
/// indexed on first use.
pub struct Course<'a>(FxHashMap<usize, InFile<'a>>);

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

/// Tells the template in which a byte was typed from every other. Each alias of a subchart runs its
/// own copy of a file, but all call the definitions of one copy.
fn identity(origin: &Origin) -> Option<usize> {
    let file = origin.file()?;
    let is_partial = file.name().rsplit(['/', '\\']).next()?.starts_with('_');
    Some(if is_partial { Arc::as_ptr(file).addr() } else { origin.root().id() })
}

impl<'a> Course<'a> {
    pub fn of(rendered: &'a Rendered) -> Self {
        let mut files: FxHashMap<_, InFile<'_>> = FxHashMap::default();
        let mut last = (0, None);
        let mut file_of = |site: &Site| {
            let origin = match site.source.runs() {
                [only] => &only.origin,
                _ => site.source.origin_at(site.range.start as usize)?,
            };
            if last.0 != origin.id() {
                last = (origin.id(), identity(origin));
            }
            last.1
        };
        for Trace { reads, misses, branches, .. } in rendered.trace.files() {
            let sites = reads.iter().map(|it| &it.site).chain(misses.iter().map(|it| &it.site));
            for (file, site) in sites.filter_map(|it| Some((file_of(it)?, it))) {
                files.entry(file).or_default().fetches.push(site);
            }
            for (file, branch) in branches.iter().filter_map(|it| Some((file_of(&it.site)?, it))) {
                files.entry(file).or_default().branches.push(branch);
            }
        }
        Self(files)
    }

    /// Whether it ran each time that the template around it did.
    pub fn always_reached(&self, naming: &Naming<'_>) -> bool {
        let Some(file) = self.0.get(&naming.template) else { return false };
        let Mention { route, guards, range, .. } = &naming.mention;
        let went_both_ways = |guard: &Guard| {
            let runs = file.branches_at(guard.start);
            runs.iter().any(|it| it.entered) && runs.iter().any(|it| it.skipped)
        };
        (route.is_rooted || !guards.iter().any(went_both_ways)) && file.has_fetched(range)
    }

    /// The value that turned the render away from it.
    pub fn switch_before(&self, naming: &Naming<'_>) -> Option<&'a ValuePath> {
        let file = self.0.get(&naming.template)?;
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
