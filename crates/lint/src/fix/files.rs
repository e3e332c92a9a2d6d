//! Files as fixes leave them: in memory first, and then on disk.

use std::io;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::finding::Edit;
use helmloupe_analysis::{Input, Subject};
use helmloupe_helm::chart::Chart;
use helmloupe_text::{FileId, SourceFile, check_writable, without_mark, write_atomically};

/// A file as it was read, and as fixes leave it.
#[derive(Clone)]
pub struct EditedFile {
    pub before: Arc<SourceFile>,
    pub after: Arc<SourceFile>,
    /// `None` if it is not on disk.
    pub id: Option<FileId>,
}

/// Each file is here once, however many names and links lead to it.
#[derive(Clone, Default)]
pub struct EditedFiles(Arc<[EditedFile]>);

#[derive(Debug, thiserror::Error)]
#[error("cannot fix {file}: {cause}")]
pub struct SaveError {
    file: String,
    cause: io::Error,
}

impl EditedFiles {
    /// `None` if two of the edits overlap.
    pub fn of<'a>(edits: impl IntoIterator<Item = &'a Edit>) -> Option<Self> {
        let mut sorted = Vec::from_iter(edits);
        sorted.sort_by_key(|edit| &edit.span);
        let by_file = sorted.chunk_by(|a, b| a.span.file.name() == b.span.file.name());
        by_file.map(EditedFile::of).collect::<Option<_>>().map(Self)
    }

    pub fn iter(&self) -> impl Iterator<Item = &EditedFile> {
        self.0.iter()
    }

    /// Whether both leave the same files with the same text.
    pub(super) fn is(&self, other: &Self) -> bool {
        self.0.len() == other.0.len()
            && self.iter().zip(other.iter()).all(|(a, b)| a.after.reads_as(&b.after))
    }

    /// What the file at `path` would hold, if it is one of these.
    pub fn content_of(&self, path: &Path) -> Option<Vec<u8>> {
        let id = FileId::of(path)?;
        let after = &self.iter().find(|file| file.id.as_ref() == Some(&id))?.after;
        Some(after.encoding().encode(after.bytes()))
    }

    /// These edits, and then the `later` ones. `None` if those were made to another version.
    pub(super) fn then(&self, later: &Self) -> Option<Self> {
        let mut all = self.0.to_vec();
        let by_name =
            FxHashMap::from_iter(self.iter().enumerate().map(|(at, it)| (it.before.name(), at)));
        let mut by_id = FxHashMap::from_iter(
            self.iter().enumerate().filter_map(|(at, it)| Some((it.id.as_ref()?, at))),
        );
        by_id.reserve(later.0.len());
        all.reserve(later.0.len());
        for file in later.iter() {
            let known = by_name.get(file.before.name()).or_else(|| by_id.get(file.id.as_ref()?));
            match known.map(|at| &mut all[*at]) {
                Some(known) if known.after.bytes() != file.before.bytes() => return None,
                Some(known) => {
                    known.after = known.before.edited(file.after.bytes());
                }
                None => {
                    by_id.extend(file.id.as_ref().map(|id| (id, all.len())));
                    all.push(file.clone());
                }
            }
        }
        Some(Self(all.into()))
    }

    /// `input` with those of the files that are in its chart or among its values files. `None` if
    /// one no longer loads.
    pub fn applied_to(&self, input: &Input) -> Option<Input> {
        let mut subject = input.subject.clone();
        for file in self.iter() {
            match &mut subject {
                Subject::Built { .. } => return None,
                Subject::Manifests(old) => {
                    *old = file.in_place_of(old).unwrap_or_else(|| Arc::clone(old));
                }
                Subject::Chart { chart, values } => {
                    let edit = |old: &Arc<SourceFile>| file.in_place_of(old);
                    let layers = values.layers().iter().filter_map(|layer| edit(layer.file()));
                    for new in Vec::from_iter(layers) {
                        *values = values.with_file(new).ok()?;
                    }
                    for new in Vec::from_iter(files_of(chart).filter_map(edit)) {
                        *chart = chart.with_file(new).ok()?;
                    }
                }
            }
        }
        Some(input.with_subject(subject))
    }

    /// Nothing is written if one of the files is read-only, or has changed since it was read.
    pub fn save(&self) -> Result<(), SaveError> {
        let failed =
            |file: &EditedFile, cause| SaveError { file: file.before.name().into(), cause };
        let ready = self.iter().map(|file| file.prepared().map_err(|cause| failed(file, cause)));
        for (file, (path, bytes)) in self.iter().zip(ready.collect::<Result<Vec<_>, _>>()?) {
            write_atomically(path, &bytes).map_err(|cause| failed(file, cause))?;
        }
        Ok(())
    }
}

pub(super) fn files_of(top: &Chart) -> impl Iterator<Item = &Arc<SourceFile>> {
    top.all().into_iter().flat_map(|chart| {
        let assets = chart.assets().iter().map(|asset| &asset.file);
        chart.template_files().chain(chart.values_file().map(|values| &values.file)).chain(assets)
    })
}

impl EditedFile {
    /// The edits are in order, and all in one file.
    fn of(edits: &[&Edit]) -> Option<Self> {
        let (before, mut bytes, mut done) = (&edits[0].span.file, Vec::new(), 0);
        for edit in edits {
            bytes.extend_from_slice(before.bytes().get(done..edit.span.range().start)?);
            bytes.extend_from_slice(edit.replacement.as_bytes());
            done = edit.span.range().end;
        }
        bytes.extend_from_slice(&before.bytes()[done..]);
        let id = before.disk_path().and_then(FileId::of);
        Some(Self { before: Arc::clone(before), after: before.edited(bytes), id })
    }

    fn is(&self, file: &SourceFile) -> bool {
        file.name() == self.before.name()
            || self.id.is_some() && self.id == file.disk_path().and_then(FileId::of)
    }

    /// The new version of `old` under its own name, if that is this file.
    fn in_place_of(&self, old: &SourceFile) -> Option<Arc<SourceFile>> {
        // Comparing the bytes spares most files a call of the system.
        let may_be_it = old.name() == self.before.name() || old.bytes() == self.before.bytes();
        (may_be_it && self.is(old)).then(|| old.edited(self.after.bytes()))
    }

    pub(super) fn is_template_of(&self, input: &Input) -> bool {
        let charts = input.chart().into_iter().flat_map(|top| top.all());
        charts.flat_map(Chart::template_files).any(|file| file.name() == self.before.name())
    }

    fn prepared(&self) -> io::Result<(&Path, Vec<u8>)> {
        let path = self.before.disk_path().ok_or_else(|| io::Error::other("it is not on disk"))?;
        check_writable(path)?;
        let (saved, encoding) = (std::fs::read(path)?, self.before.encoding());
        let (old, new) =
            (encoding.encode(self.before.bytes()), encoding.encode(self.after.bytes()));
        if saved != old && without_mark(saved.clone()) != old {
            return Err(io::Error::other("it has changed since it was read"));
        }
        // Helm drops the byte order mark of a template, but the user's editor put it there.
        Ok((path, [&saved[..saved.len() - old.len()], &new].concat()))
    }
}
