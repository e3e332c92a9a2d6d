//! Cutting text into YAML documents, which Helm and kubectl both do before they parse it.

use std::ops::Range;

use crate::chart::Helm;

/// As Helm cuts a template's output: at any line that starts with `---`, even in a block scalar.
pub(super) fn as_helm(bytes: &[u8], helm: Helm) -> Vec<Range<usize>> {
    if helm >= Helm::V4_2_4 { keeping_ends(bytes) } else { trimming_ends(bytes, helm) }
}

/// Only the white space that starts a document is dropped.
fn keeping_ends(bytes: &[u8]) -> Vec<Range<usize>> {
    let first = trimmed(bytes, 0..bytes.len()).start;
    let later = memchr::memmem::find_iter(&bytes[first..], b"\n---").map(|at| first + at + 1);
    let markers = bytes[first..].starts_with(b"---").then_some(first).into_iter().chain(later);
    let mut start = first;
    let parts = markers.chain([bytes.len()]).map(|end| std::mem::replace(&mut start, end + 3)..end);
    let document = |part: Range<usize>| {
        let inner = trimmed(bytes, part.clone());
        (!inner.is_empty()).then_some(inner.start..part.end)
    };
    parts.filter_map(document).collect()
}

/// The white space around each cut is dropped. Helm 4 keeps what ends the last document.
fn trimming_ends(bytes: &[u8], helm: Helm) -> Vec<Range<usize>> {
    let mut start = trimmed(bytes, 0..bytes.len()).start;
    let mut cut = bytes[start..].starts_with(b"---").then_some(start);
    let mut documents = Vec::new();
    loop {
        let next = cut
            .take()
            .or_else(|| Some(start + memchr::memmem::find(&bytes[start..], b"\n---")? + 1));
        let end = next.map_or(bytes.len(), |at| start + bytes[start..at].trim_ascii_end().len());
        let inner = trimmed(bytes, start..end);
        if !inner.is_empty() {
            documents.push(if helm == Helm::V3 { inner } else { inner.start..end });
        }
        let Some(at) = next else { return documents };
        start = bytes.len() - bytes[at + 3..].trim_ascii_start().len();
    }
}

/// As kubectl cuts a file: before each line that is a YAML document marker. A lone CR ends a line
/// here, as it does in YAML, so that what kubectl would pass over is checked too.
pub(super) fn as_kubectl(bytes: &[u8]) -> Vec<Range<usize>> {
    let markers = memchr::memmem::find_iter(bytes, b"---");
    let markers = markers.filter(|at| matches!(bytes[..*at], [.., b'\n' | b'\r']));
    let markers = markers.filter(|at| bytes.get(at + 3).is_none_or(u8::is_ascii_whitespace));
    let mut start = 0;
    let documents = markers.chain([bytes.len()]).map(|end| std::mem::replace(&mut start, end)..end);
    documents.filter(|range| !matches!(bytes[range.clone()].trim_ascii(), b"" | b"---")).collect()
}

/// Without Unicode white space at either end.
pub(super) fn trimmed(bytes: &[u8], range: Range<usize>) -> Range<usize> {
    let part = &bytes[range.clone()];
    let rest = part.trim_ascii_start();
    let (start, rest) = (range.end - rest.len(), rest.trim_ascii_end());
    if [rest.first(), rest.last()].iter().flatten().all(|byte| byte.is_ascii_graphic()) {
        return start..start + rest.len();
    }
    let text = std::str::from_utf8(rest);
    let start = start + text.map_or(0, |text| text.len() - text.trim_start().len());
    start..start + text.map_or(rest.len(), |text| text.trim().len())
}

#[cfg(test)]
mod tests {
    use super::{Helm, as_helm};

    #[test]
    fn from_4_2_4_a_document_keeps_its_end() {
        for (output, documents) in [
            ("a: |+\n  x\n\n---\nb: 1\n", &["a: |+\n  x\n\n", "b: 1\n"][..]),
            ("\n  --- \t\n\n a: 1\r\n---b: 1", &["a: 1\r\n", "b: 1"]),
            ("---\n---\n---\na: 1\n---", &["a: 1\n"]),
            ("a\n ---\n------\n", &["a\n ---\n", "---\n"]),
            (" \n", &[]),
        ] {
            let ranges = as_helm(output.as_bytes(), Helm::V4_2_4);
            assert_eq!(ranges.into_iter().map(|it| &output[it]).collect::<Vec<_>>(), documents);
        }
    }
}
