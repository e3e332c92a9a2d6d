//! The releases of the open files, checked under the buffers.

use std::cell::LazyCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::checked::{Checked, Unjudged};
use super::index::{Index, is_written_in};
use helmloupe_editing::Holding;
use helmloupe_lint::finding::Finding;
use helmloupe_project::{Project, Reads, Release, ValuesSource, documents_in};
use helmloupe_text::{SourceFile, Text, cores, typed_name};

#[derive(Default)]
pub struct Scene {
    index: Option<Arc<Index>>,
    pub files: Vec<OpenFile>,
}

#[derive(Clone)]
pub struct OpenFile {
    pub file: Arc<SourceFile>,
    pub releases: Vec<Arc<Checked>>,
    /// The same from the last time that one rendered, to answer questions in the middle of an edit.
    pub last_good: Vec<Arc<Checked>>,
    /// Why it no longer declares a release, if that is so.
    pub fault: Option<Finding>,
    /// Its releases as the disk has them.
    saved: Arc<[(Release, Reads)]>,
    /// The unsaved files that those read.
    edits: Vec<Arc<SourceFile>>,
}

fn are_same(a: &[Arc<SourceFile>], b: &[Arc<SourceFile>]) -> bool {
    a.iter().map(Arc::as_ptr).eq(b.iter().map(Arc::as_ptr))
}

impl Scene {
    /// It checks only the releases that read a buffer that has changed. `None` if it was cancelled.
    pub fn next(
        &self,
        index: &Arc<Index>,
        open: &[Arc<SourceFile>],
        cancel: &Arc<AtomicBool>,
    ) -> Option<Self> {
        let edits = Vec::from_iter(open.iter().filter(|it| index.is_edit(it)).cloned());
        let project = index.project.with_more_edits(edits.iter().cloned());
        let is_current = self.index.as_ref().is_some_and(|own| Arc::ptr_eq(own, index));
        let (mut files, mut stale) = (Vec::new(), Vec::new());
        for file in open {
            let earlier = self.file(file.name());
            let current = earlier.filter(|_| is_current);
            let saved =
                current.map_or_else(|| index.releases_of(file).into(), |it| Arc::clone(&it.saved));
            let reads = Reads::after(saved.iter().map(|(_, reads)| reads));
            let is_read = |edit: &&Arc<SourceFile>| {
                edit.name() == file.name() || reads.any(|path, _| typed_name(path) == edit.name())
            };
            let edits = Vec::from_iter(edits.iter().filter(is_read).cloned());
            if current.is_none_or(|it| !are_same(&it.edits, &edits)) {
                stale.push(files.len());
            }
            let (releases, last_good, fault) = earlier
                .map(|it| (it.releases.clone(), it.last_good.clone(), it.fault.clone()))
                .unwrap_or_default();
            files.push(OpenFile {
                file: Arc::clone(file),
                releases,
                last_good,
                fault,
                saved,
                edits,
            });
        }

        let wanted =
            Vec::from_iter(stale.iter().flat_map(|at| files[*at].saved.iter().map(|(it, _)| it)));
        let relisted = LazyCell::new(|| index.relisted(&project, &wanted));
        let mut releases = IndexMap::new();
        let mut identities = Vec::new();
        for open in stale.iter().map(|at| &files[*at]) {
            let own = open.under_edits(&project, &|| &relisted);
            identities.push(Vec::from_iter(own.iter().map(|it| project.identity(it))));
            releases.extend(own.into_iter().map(|it| (project.identity(&it), it)));
        }
        let checked = self.check(index, &project, releases, cancel)?;
        for (at, identities) in stale.into_iter().zip(identities) {
            let open = &mut files[at];
            open.releases = identities.iter().map(|it| Arc::clone(&checked[it])).collect();
            open.fault = open.syntax_error();
            if open.releases.iter().any(|it| it.has_chart() && it.renders()) {
                open.last_good = open.releases.clone();
            } else if open.last_good.is_empty() {
                let saved = open.saved.iter().map(|(it, _)| (project.identity(it), it.clone()));
                open.last_good = self
                    .check(index, &index.project, saved.collect(), cancel)?
                    .into_values()
                    .collect();
            }
        }
        Some(Self { index: Some(Arc::clone(index)), files })
    }

    fn check(
        &self,
        index: &Arc<Index>,
        project: &Project,
        releases: IndexMap<String, Release>,
        cancel: &Arc<AtomicBool>,
    ) -> Option<IndexMap<String, Arc<Checked>>> {
        let is_wanted = || (!cancel.load(Ordering::Relaxed)).then_some(());
        let others =
            Vec::from_iter(self.checked().filter(|it| !releases.contains_key(&it.identity)));
        let (is_alone, releases) = (releases.len() + others.len() == 1, Vec::from_iter(releases));
        let analyse = |(identity, release): (String, Release)| {
            let mut earlier =
                self.files.iter().flat_map(|it| it.last_good.iter().chain(&it.releases));
            let earlier = earlier.find(|it| it.identity == identity);
            is_wanted()
                .map(|()| Unjudged::of((index, project), release, earlier.map(Arc::as_ref), cancel))
        };
        let unjudged =
            cores::map_long(releases, analyse).into_iter().collect::<Option<Vec<_>>>()?;
        // The survey knows nothing of a key that has been typed into a shared file since.
        let mut keys = FxHashSet::default();
        if !is_alone {
            keys.extend(unjudged.iter().flat_map(Unjudged::keys_read));
            keys.extend(others.iter().flat_map(|it| it.release.keys_read(it.analysis.as_ref())));
        }
        let judged =
            cores::map_long(unjudged, |it| is_wanted().map(|()| Arc::new(it.judged(&keys))));
        is_wanted()?;
        judged.into_iter().map(|it| it.map(|it| (it.identity.clone(), it))).collect()
    }

    pub fn file(&self, name: &str) -> Option<&OpenFile> {
        self.files.iter().find(|it| it.file.name() == name)
    }

    /// Each release once.
    pub fn checked(&self) -> impl Iterator<Item = &Arc<Checked>> {
        let mut seen = FxHashSet::default();
        self.files
            .iter()
            .flat_map(|it| &it.releases)
            .filter(move |it| seen.insert(it.identity.as_str()))
    }
}

impl OpenFile {
    fn under_edits<'a>(
        &self,
        project: &Project,
        relisted: &dyn Fn() -> &'a Vec<Release>,
    ) -> Vec<Release> {
        let same =
            self.saved.iter().map(|(it, _)| project.under_edits(it)).collect::<Option<Vec<_>>>();
        // A file of no release may be on its way to declaring one.
        let may_declare = self.saved.is_empty() && !self.edits.is_empty() && self.is_yaml();
        same.filter(|_| !may_declare).unwrap_or_else(|| {
            let known = FxHashSet::from_iter(self.saved.iter().map(|(it, _)| project.identity(it)));
            let is_own = |it: &&Release| {
                is_written_in(it, &self.file) || known.contains(&project.identity(it))
            };
            relisted().iter().filter(is_own).cloned().collect()
        })
    }

    fn is_yaml(&self) -> bool {
        [".yaml", ".yml"].iter().any(|it| self.file.name().ends_with(it))
    }

    /// A declaration that does not parse declares nothing, so no release has that finding.
    fn syntax_error(&self) -> Option<Finding> {
        let mut findings = self.releases.iter().flat_map(|it| &it.findings).flat_map(|it| &it.span);
        let is_told = findings.any(|span| span.file.name() == self.file.name());
        let has_lost =
            self.releases.iter().filter(|it| it.analysis.is_some()).count() < self.saved.len();
        let declared = self.saved.iter().any(|(it, _)| is_written_in(it, &self.file));
        let is_asked = !is_told && has_lost && declared && self.is_yaml();
        is_asked.then(|| documents_in(&Text::of_file(&self.file)).err())?.map(|it| it.finding())
    }

    /// The release with a chart that a line is about. One that renders now wins over an older state.
    pub fn release_at(&self, line: usize) -> Option<&Arc<Checked>> {
        let declared_at = |it: &Checked| {
            let span = it
                .release
                .declared
                .span
                .as_ref()
                .filter(|it| it.file.name() == self.file.name())?;
            Some(span.start().line).filter(|declared| *declared <= line)
        };
        let usable = self.last_good.iter().chain(&self.releases).filter(|it| it.has_chart());
        usable.rev().max_by_key(|it| declared_at(it))
    }

    /// Whether it is one of a chart's templates.
    pub fn is_template(&self) -> bool {
        let charts = self
            .last_good
            .iter()
            .chain(&self.releases)
            .filter_map(|it| it.analysis.as_ref()?.input.chart());
        charts
            .flat_map(|top| top.all())
            .flat_map(|it| it.template_files())
            .any(|it| it.name() == self.file.name())
    }

    /// How it holds values of a release, and the path that they stand under.
    pub fn holding(&self, checked: &Checked) -> Option<(Holding, helmloupe_text::ValuePath)> {
        let is_it = |file: &SourceFile| file.name() == self.file.name();
        let charts = checked.analysis.as_ref()?.input.chart()?.all();
        if let Some(chart) =
            charts.iter().find(|it| it.values_file().is_some_and(|it| is_it(&it.file)))
        {
            return Some((Holding::Whole, chart.prefix().clone()));
        }
        let is_whole =
            |source: &ValuesSource| matches!(source, ValuesSource::File(file) if is_it(file));
        let holding = match checked.release.values.iter().any(is_whole) {
            true => Holding::Whole,
            false if is_written_in(&checked.release, &self.file) => checked.holding_of(&self.file),
            false => return None,
        };
        Some((holding, Default::default()))
    }
}
