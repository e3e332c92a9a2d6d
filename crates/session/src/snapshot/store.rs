//! The folder of snapshots: which file is whose, and reading and writing them.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::contents::{Masking, Tags};
use super::error::failed;
use super::{Approved, Drift, Header, Key, SnapshotError, key, repository};
use helmloupe_analysis::Analysis;
use helmloupe_lint::finding::Finding;
use helmloupe_lint::rules::snapshot::{Drifted, Missing, NotCompared};
use helmloupe_project::{Others, Release, SNAPSHOT_FOLDER};
use helmloupe_text::{Span, typed_name, write_atomically};

pub struct Store {
    /// The folder that holds `snapshots/`, as the user would type it.
    pub(super) base: PathBuf,
    /// The same, absolute.
    pub(super) root: PathBuf,
    key: Option<Key>,
}

/// What came of comparing a render with its snapshot.
#[derive(Default)]
pub struct Verdict {
    pub findings: Vec<Finding>,
    pub drift: Option<Drift>,
}

impl Store {
    pub fn new(base: &Path, key: Option<Key>) -> io::Result<Self> {
        Ok(Self { base: base.into(), root: fs::canonicalize(base)?, key })
    }

    pub(super) fn folder(&self) -> PathBuf {
        self.base.join(SNAPSHOT_FOLDER)
    }

    /// The folder inside it that holds the snapshots of a release.
    pub(super) fn folder_of(&self, release: &Release) -> PathBuf {
        let chart = || super::header::inside(&self.root, release.local_path()?);
        let inner = if release.is_deployed() { Some("releases".into()) } else { chart() };
        self.folder().join(inner.unwrap_or_default())
    }

    pub fn exists(&self) -> bool {
        self.folder().is_dir()
    }

    pub fn header(&self, release: &Release, analysis: &Analysis) -> Header {
        Header::new(&self.root, release, &analysis.input)
    }

    /// Two sets of values may want one name, as the environment `prod` and `-f prod.yaml` do.
    /// Whichever is approved first has it. Releases of one name are approved together, so none of
    /// them takes it, but one keeps it from the time when it was alone.
    pub fn path_of(&self, header: &Header) -> PathBuf {
        let [own, spare] =
            [header.file_name(), header.spare_file_name()].map(|it| self.folder().join(it));
        let is_free = || match Approved::read(&own).ok().flatten() {
            None => header.others != Others::Present,
            Some(Approved { header: other, .. }) => {
                other.subject() == header.subject()
                    && (header.others == Others::Absent || other.declaration == header.declaration)
            }
        };
        if !spare.exists() && is_free() { own } else { spare }
    }

    pub fn compare(&self, analysis: &Analysis, header: &Header) -> Result<Verdict, SnapshotError> {
        let path = self.path_of(header);
        match Approved::read(&path)? {
            Some(approved) => self.compare_with(&approved, analysis, header),
            None => {
                let chart = analysis
                    .input
                    .chart()
                    .map(|chart| Span::new(chart.chart_file(), chart.chart_file().line_range(1)));
                Ok(Verdict {
                    findings: vec![Missing::finding(&typed_name(&path), chart)],
                    drift: None,
                })
            }
        }
    }

    /// For a check, which asks for no snapshot. With `has_flags` it is told to render for some
    /// release or cluster, which need not be the snapshot's.
    pub fn compare_if_approved(
        &self,
        analysis: &Analysis,
        header: &Header,
        has_flags: bool,
    ) -> Result<Verdict, SnapshotError> {
        match Approved::read(&self.path_of(header)) {
            Ok(None) => Ok(Verdict::default()),
            Ok(Some(approved)) if has_flags && approved.header.other_option(header).is_some() => {
                Ok(Verdict {
                    findings: vec![NotCompared::other_options(approved.line_of("release"))],
                    drift: None,
                })
            }
            Ok(Some(approved)) => self.compare_with(&approved, analysis, header),
            Err(error) => Err(error),
        }
    }

    fn compare_with(
        &self,
        approved: &Approved,
        analysis: &Analysis,
        header: &Header,
    ) -> Result<Verdict, SnapshotError> {
        let name = approved.file.name();
        let mut verdict = Verdict::default();
        let tags = match (&approved.header.key_id, &self.key) {
            (Some(id), Some(key)) if *id != key.id() => {
                return Err(SnapshotError::OtherKey { path: name.into() });
            }
            (Some(_), None) => {
                verdict.findings.push(NotCompared::without_key(approved.line_of("key-id")));
                Tags::None
            }
            (Some(_), Some(key)) => Tags::Key(key),
            (None, _) if approved.header.version() > 1 => Tags::Digest,
            (None, _) => {
                let has_secrets = !key::masks_in(approved.file.bytes()).is_empty();
                let line = has_secrets.then(|| approved.line_of("helmloupe-snapshot"));
                verdict.findings.extend(line.map(NotCompared::without_digests));
                Tags::None
            }
        };
        let masking = Masking::new(analysis, &approved.header, tags);
        let current = masking.snapshot(header.clone());
        if current.text().as_bytes() == approved.file.bytes() {
            return Ok(verdict);
        }
        let drift = Drift::between(approved, (&current, &masking), &analysis.input.consumers)?;
        let count = drift
            .pairs()
            .iter()
            .flat_map(|pair| &pair.changes)
            .filter(|it| it.is_reported())
            .count();
        if count > 0 {
            verdict.findings.push(Drifted::finding(name, approved.line_of("chart"), count));
            verdict.drift = Some(drift);
        } else if let Some(field @ ("release" | "namespace")) = approved.header.other_option(header)
        {
            // The manifests need not name either, and are installed elsewhere all the same.
            verdict.findings.push(Drifted::of_field(name, approved.line_of(field), field));
        }
        Ok(verdict)
    }

    /// Writes the snapshot of a render, and tells whether its file is new or different.
    pub fn approve(&self, analysis: &Analysis, header: &Header) -> Result<bool, SnapshotError> {
        let path = self.path_of(header);
        let old = match Approved::read(&path) {
            Err(SnapshotError::Damaged { .. }) => None,
            old => old?,
        };
        let masking =
            Masking::new(analysis, header, self.key.as_ref().map_or(Tags::Digest, Tags::Key));
        if self.key.is_none() {
            let path = typed_name(&path);
            if old.as_ref().is_some_and(|old| old.header.key_id.is_some()) {
                return Err(SnapshotError::KeyNeeded { path });
            }
            if let Some((file, how)) = repository::first_outside(&self.root, &masking.sources()) {
                return Err(SnapshotError::SecretOutside { path, file: file.name().into(), how });
            }
        }
        let text = masking.snapshot(header.clone()).text();
        if old.is_some_and(|old| old.file.bytes() == text.as_bytes()) {
            return Ok(false);
        }
        self.ensure_inside(&path)?;
        write_atomically(&path, text.as_bytes()).map_err(failed("write", &path))?;
        Ok(true)
    }

    /// A stranger's pull request may bring symbolic links.
    fn ensure_inside(&self, path: &Path) -> Result<(), SnapshotError> {
        let real = path.ancestors().find_map(|it| fs::canonicalize(it).ok());
        match real.is_none_or(|real| real.starts_with(&self.root)) {
            true => Ok(()),
            false => Err(failed("write", path)(io::Error::other(
                "a symbolic link leads out of the working folder",
            ))),
        }
    }

    /// Deletes a snapshot, and the folders that this leaves empty.
    pub fn remove(&self, approved: &Approved) -> Result<(), SnapshotError> {
        self.ensure_inside(&approved.path)?;
        fs::remove_file(&approved.path).map_err(failed("delete", &approved.path))?;
        let folders = approved.path.ancestors().skip(1).take_while(|it| *it != self.folder());
        folders.take_while(|folder| fs::remove_dir(folder).is_ok()).for_each(drop);
        Ok(())
    }

    /// Every snapshot, in the order of their paths. Other files are passed over.
    pub fn all(&self) -> Result<Vec<Approved>, SnapshotError> {
        let (mut found, mut pending) =
            (Vec::new(), Vec::from_iter(self.exists().then(|| self.folder())));
        while let Some(folder) = pending.pop() {
            let entries = fs::read_dir(&folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
            for entry in entries.map_err(failed("read", &folder))? {
                let (path, kind) =
                    (entry.path(), entry.file_type().map_err(failed("read", &folder))?);
                if kind.is_dir() {
                    pending.push(path);
                } else if kind.is_file() && path.extension().is_some_and(|it| it == "yaml") {
                    // Whoever compares with a damaged or a newer one will complain of it.
                    found.extend(Approved::read(&path).ok().flatten());
                }
            }
        }
        found.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(found)
    }
}
