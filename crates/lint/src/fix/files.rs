//! Applying edits to files in memory, and saving those.

use std::io;
use std::sync::Arc;

use crate::finding::Edit;
use helmloupe_analysis::{Input, Subject};
use helmloupe_text::{SourceFile, without_mark, write_atomically};

/// Each file that the edits touch, as they leave it. `None` if two of them overlap.
pub fn edited(edits: &[Edit]) -> Option<Vec<Arc<SourceFile>>> {
    let mut sorted: Vec<_> = edits.iter().collect();
    sorted.sort_by_key(|edit| &edit.span);
    let apply = |edits: &[&Edit]| {
        let (file, mut bytes, mut done) = (&edits[0].span.file, Vec::new(), 0);
        for edit in edits {
            bytes.extend_from_slice(file.bytes().get(done..edit.span.range().start)?);
            bytes.extend_from_slice(edit.replacement.as_bytes());
            done = edit.span.range().end;
        }
        bytes.extend_from_slice(&file.bytes()[done..]);
        Some(file.edited(bytes))
    };
    sorted.chunk_by(|a, b| a.span.file.name() == b.span.file.name()).map(apply).collect()
}

/// `input` with those of the files that it has. `None` if one no longer loads.
pub fn with_files(input: &Input, files: &[Arc<SourceFile>]) -> Option<Input> {
    let mut subject = input.subject.clone();
    for file in files {
        let is_it = |old: &Arc<SourceFile>| old.name() == file.name();
        match &mut subject {
            Subject::Manifests(old) if is_it(old) => *old = Arc::clone(file),
            Subject::Manifests(_) => {}
            Subject::Chart { chart, values } => {
                if values.layers().iter().any(|layer| is_it(layer.file())) {
                    *values = values.with_file(Arc::clone(file)).ok()?;
                }
                let has_it = |part: &helmloupe_helm::chart::Chart| {
                    let assets = part.assets().iter().map(|asset| &asset.file);
                    let values = part.values_file().map(|values| &values.file);
                    part.template_files().chain(values).chain(assets).any(is_it)
                };
                if chart.all().into_iter().any(has_it) {
                    *chart = chart.with_file(Arc::clone(file)).ok()?;
                }
            }
        }
    }
    Some(input.with_subject(subject))
}

/// A file as it was read, and as the repairs leave it.
pub struct Rewrite {
    pub before: Arc<SourceFile>,
    pub after: Arc<SourceFile>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot repair {file}: {cause}")]
pub struct SaveError {
    file: String,
    cause: io::Error,
}

/// Replaces each file in one step. Nothing is written if one has changed since it was read.
pub fn save(rewrites: &[Rewrite]) -> Result<(), SaveError> {
    let failed = |rewrite: &Rewrite, cause| SaveError { file: rewrite.before.name().into(), cause };
    let ready = rewrites.iter().map(|it| it.prepared().map_err(|cause| failed(it, cause)));
    for (rewrite, (path, bytes)) in rewrites.iter().zip(ready.collect::<Result<Vec<_>, _>>()?) {
        write_atomically(path, &bytes).map_err(|cause| failed(rewrite, cause))?;
    }
    Ok(())
}

impl Rewrite {
    fn prepared(&self) -> io::Result<(&std::path::Path, Vec<u8>)> {
        let path = self.before.disk_path().ok_or_else(|| io::Error::other("it is not on disk"))?;
        if path.metadata()?.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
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
