//! Environments that nothing declares: `values-staging.yaml`, where a run has `-f values-prod.yaml`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::project::Project;
use crate::reader::documents_in;
use crate::reads::Reads;
use crate::release::{ChartRef, Release, ValuesSource};
use helmloupe_text::{SourceFile, Text};

impl Project {
    /// The charts of `selected` under the values files that lie around and that no `known` release has.
    pub(crate) fn presumed_releases<'a>(
        &self,
        selected: &[Release],
        known: impl Iterator<Item = &'a Release>,
    ) -> Vec<Release> {
        let declared = known.flat_map(files_of).filter_map(|file| file.disk_path());
        let declared: FxHashSet<_> = declared.map(|path| self.real(path)).collect();
        let (mut all, mut seen) = (Vec::new(), FxHashSet::default());
        for release in selected.iter().filter(|it| !it.is_deployed() && !it.is_adopted) {
            let ChartRef::Local(chart) = &release.chart else { continue };
            let defaults = self.read(&chart.join("values.yaml"), &Reads::default()).ok();
            let keys: FxHashSet<_> =
                files_of(release).chain(&defaults).flat_map(top_keys).collect();
            let mut is_new = |path: &PathBuf| {
                let real = self.real(path);
                real != self.real(&chart.join("values.yaml"))
                    && !declared.contains(&real)
                    && seen.insert((chart.clone(), real))
            };
            for (path, replaced) in self.candidates(release, chart) {
                let is_readable = is_new(&path) && self.admit_from(chart, &path).is_ok();
                let file = is_readable.then(|| self.read(&path, &Reads::default()).ok());
                let Some(file) = file.flatten() else { continue };
                let own = top_keys(&file);
                if own.iter().filter(|it| keys.contains(*it)).count() * 2 >= own.len().max(1) {
                    all.push(with_file(release, replaced, file));
                }
            }
        }
        all
    }

    /// The files in the chart's folder, beside each values file, and of its name in the next
    /// folders; each with the file that it would replace.
    fn candidates<'r>(
        &self,
        release: &'r Release,
        chart: &Path,
    ) -> Vec<(PathBuf, Option<&'r Arc<SourceFile>>)> {
        let inside = |folder: &Path| {
            let entries = self.files.list(&Path::new(".").join(folder)).unwrap_or_default();
            Vec::from_iter(entries.into_iter().map(|(name, _)| folder.join(name)))
        };
        let mut all = Vec::new();
        for file in Vec::from_iter(files_of(release)).into_iter().rev() {
            let parts = file.disk_path().and_then(|it| it.parent().zip(it.file_name()));
            let Some((folder, name)) = parts else { continue };
            let cousins = folder.parent().map(inside).into_iter().flatten().map(|it| it.join(name));
            all.extend(inside(folder).into_iter().chain(cousins).map(|path| (path, Some(file))));
        }
        all.extend(inside(chart).into_iter().map(|path| (path, None)));
        all.retain(|(path, _)| {
            path.extension().is_some_and(|it| it == "yaml" || it == "yml" || it == "json")
                && self.files.is_file(path)
        });
        all
    }
}

fn files_of(release: &Release) -> impl Iterator<Item = &Arc<SourceFile>> {
    release.values.iter().filter_map(|source| match source {
        ValuesSource::File(file) => Some(file),
        _ => None,
    })
}

fn top_keys(file: &Arc<SourceFile>) -> Vec<String> {
    let documents = documents_in(&Text::of_file(file)).unwrap_or_default();
    documents.iter().flat_map(|it| it.entries()).map(|it| it.name().to_str().into()).collect()
}

/// `file` takes the place of `replaced` and goes on top of the files before it.
fn with_file(
    release: &Release,
    replaced: Option<&Arc<SourceFile>>,
    file: Arc<SourceFile>,
) -> Release {
    let is_below = |it: &&Arc<SourceFile>| replaced.is_some_and(|old| !Arc::ptr_eq(it, old));
    let environment = Some(file.name().to_owned());
    let given = Vec::from_iter(files_of(release).take_while(is_below).cloned().chain([file]));
    let reads = Reads::default();
    given
        .iter()
        .filter_map(|it| it.disk_path())
        .for_each(|it| reads.note(it, crate::Access::Found));
    let values = given.iter().cloned().map(ValuesSource::File).collect();
    Release { values, given, reads, environment, ..release.clone() }
}
