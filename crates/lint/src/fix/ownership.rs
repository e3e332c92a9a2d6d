//! Files that are not the user's to edit, though they are on the user's disk.

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::files::files_of;
use crate::edits::Proposal;
use helmloupe_analysis::Input;
use helmloupe_helm::chart::Chart;
use helmloupe_text::SourceFile;

/// In each format that SOPS writes, its checksum of all keys and values starts so.
const SOPS_MARK: &str = "ENC[AES256_GCM,";

/// What generators write at the top of their output.
const GENERATED_MARKS: &[&str] = &["do not edit", "do not modify", "do not change", "@generated"];

/// Any edit would keep SOPS from decrypting it.
pub fn is_encrypted(file: &SourceFile) -> bool {
    memmem::find(file.bytes(), SOPS_MARK.as_bytes()).is_some()
}

/// Which files of one release may be edited.
pub struct Rights<'a> {
    input: &'a Input,
    by_file: FxHashMap<String, bool>,
}

impl<'a> Rights<'a> {
    pub fn of(input: &'a Input) -> Self {
        Self { input, by_file: FxHashMap::default() }
    }

    pub fn allow(&mut self, proposal: &Proposal) -> bool {
        proposal.edits.iter().map(|edit| &edit.span.file).all(|file| {
            *self
                .by_file
                .entry(file.name().into())
                .or_insert_with(|| !is_off_limits(file, self.input))
        })
    }
}

/// Whether an edit would spoil the file, or be lost when a tool writes it again.
fn is_off_limits(file: &SourceFile, input: &Input) -> bool {
    is_encrypted(file) || is_generated(file) || is_in_dependency(file, input)
}

fn is_generated(file: &SourceFile) -> bool {
    let text = String::from_utf8_lossy(file.bytes());
    let is_comment = |line: &&str| {
        line.is_empty() || ["#", "---", "{{/*", "{{- /*"].iter().any(|it| line.starts_with(it))
    };
    let mut header = text.lines().map(str::trim).take_while(is_comment).map(str::to_lowercase);
    header.any(|line| GENERATED_MARKS.iter().any(|mark| line.contains(mark)))
}

/// Whether it is in an unpacked copy of a repository's chart.
fn is_in_dependency(file: &SourceFile, input: &Input) -> bool {
    let holds_it = |chart: &Chart| files_of(chart).any(|it| it.name() == file.name());
    input.chart().into_iter().flat_map(|top| top.all()).any(|parent| {
        let mut copies = parent.subcharts().iter().filter(|it| is_fetched(parent, it));
        copies.any(|chart| holds_it(chart))
    })
}

fn is_fetched(parent: &Chart, subchart: &Chart) -> bool {
    parent.metadata().dependencies.iter().flatten().any(|it| {
        parent.name_of(it) == subchart.name()
            && !it.repository.is_empty()
            && !it.repository.starts_with("file://")
    })
}
