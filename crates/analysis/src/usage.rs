//! Which values a render used, and which it might have used had it taken another way.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Analysis;
use helmloupe_helm::chart::Chart;
use helmloupe_helm::render::Rendered;
use helmloupe_template::{Branch, Mention};
use helmloupe_text::{Origin, Role, Segment, SourceFile, Span, ValuePath};

/// What the templates, and Helm itself, fetched from the values.
#[derive(Debug, Default)]
pub struct Usage {
    /// Fetched, or on the way to something that was.
    touched: FxHashSet<ValuePath>,
    /// Used with all that is inside.
    whole: FxHashSet<ValuePath>,
    /// In the manifests, as it is or as a digest.
    printed: FxHashSet<ValuePath>,
    /// The maps and lists of which a part reaches the manifests through `fromYaml` or its kin.
    decoded: FxHashSet<ValuePath>,
    /// The maps and lists that the manifests depend on as a whole, as on a digest.
    digested: FxHashSet<ValuePath>,
    /// As `touched`, without what was only encoded. Empty if nothing was decoded.
    needed: FxHashSet<ValuePath>,
}

/// A path, then each one around it up to the root.
fn outwards(path: &ValuePath) -> impl Iterator<Item = &ValuePath> {
    std::iter::successors(Some(path), |path| path.parent())
}

/// Adds a path and those around it.
fn add_way(paths: &mut FxHashSet<ValuePath>, path: &ValuePath) {
    for step in outwards(path) {
        if paths.contains(step) {
            break;
        }
        paths.insert(step.clone());
    }
}

impl Usage {
    pub(super) fn of(analysis: &Analysis) -> Self {
        let mut usage = Self::default();
        let Some(rendered) = &analysis.rendered else { return usage };
        let origins = analysis.manifests().flat_map(|(_, manifest)| manifest.text.origins());
        for origin in origins.filter(|origin| origin.file().is_none()) {
            if let Some(path) = origin.path().filter(|_| origin.was_decoded()) {
                add_way(&mut usage.decoded, path);
            }
            origin.each_source(&mut |source| {
                let collection =
                    source.value().filter(|it| matches!(it.role, Role::Map | Role::List));
                usage.digested.extend(collection.map(|it| it.path.clone()));
                if let Some(path) = source.path().filter(|path| !usage.prints(path)) {
                    usage.printed.insert(path.clone());
                    usage.add(path, false);
                }
            });
        }
        rendered.trace.used().for_each(|(path, whole)| usage.add(path, *whole));
        let dependencies = &rendered.dependencies;
        dependencies.switches.iter().for_each(|switch| usage.add(switch, false));
        dependencies.imports.iter().for_each(|path| usage.add(path, true));
        if !usage.decoded.is_empty() {
            // Branches do not count: a test of a copy's text depends on all that is in it.
            let fetched = rendered
                .trace
                .reads()
                .iter()
                .filter(|it| !it.whole)
                .filter_map(|it| it.origin.path());
            let in_notes =
                rendered.notes.iter().flat_map(|it| it.origins()).filter_map(Origin::path);
            let needed =
                fetched.chain(in_notes).chain(&usage.printed).chain(&dependencies.switches);
            needed.for_each(|path| add_way(&mut usage.needed, path));
        }
        usage
    }

    fn add(&mut self, path: &ValuePath, whole: bool) {
        if whole {
            self.whole.insert(path.clone());
        }
        for step in path.ancestors() {
            if self.touched.contains(step) {
                break;
            }
            self.touched.insert(step.clone());
        }
    }

    /// Whether it, or anything inside it, was used.
    pub fn uses(&self, path: &ValuePath) -> bool {
        self.touched.contains(path) || self.uses_all_of(path)
    }

    pub fn prints(&self, path: &ValuePath) -> bool {
        self.printed.contains(path)
    }

    pub fn uses_all_of(&self, path: &ValuePath) -> bool {
        outwards(path).any(|at| self.whole.contains(at))
    }

    /// Whether it lies in something that a template copied by `toYaml | fromYaml` or the like,
    /// which uses all of it without needing any.
    pub fn is_in_copy(&self, path: &ValuePath) -> bool {
        !self.decoded.is_empty()
            && outwards(path).any(|at| self.whole.contains(at) && self.decoded.contains(at))
            && !outwards(path).any(|at| self.digested.contains(at))
    }

    /// Whether it is [in a copy](Self::is_in_copy), and nothing was seen to be taken from it there.
    pub fn only_copies(&self, path: &ValuePath) -> bool {
        self.is_in_copy(path) && !self.needed.contains(path)
    }
}

/// A place where a template names a value.
pub struct Naming<'a> {
    pub chart: &'a Chart,
    file: &'a std::sync::Arc<SourceFile>,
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
