//! Cutting YAML into documents as helm-unittest does, for suites and for output alike.

use std::ops::Range;

use helmloupe_text::Text;

/// It cuts at every line that starts with `---`, and drops the white space on both sides.
pub fn parts(text: &Text) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let later = memchr::memmem::find_iter(bytes, b"\n---").map(|at| at + 1);
    let (mut parts, mut start) = (Vec::new(), 0);
    for marker in bytes.starts_with(b"---").then_some(0).into_iter().chain(later) {
        // A marker whose line break went with the one before it is no cut.
        if marker > start || marker == 0 {
            parts.push(start..start + bytes[start..marker].trim_ascii_end().len());
            start = bytes.len() - bytes[marker + 3..].trim_ascii_start().len();
        }
    }
    parts.push(start..bytes.len());
    parts
}

#[cfg(test)]
mod tests {
    #[test]
    fn white_space_around_a_cut_is_dropped() {
        for (text, parts) in [
            ("a: 1\n", &["a: 1\n"][..]),
            ("---\na: |\n  x\n\n--- \n  b: 1\n", &["", "a: |\n  x", "b: 1\n"]),
            ("a\n---\n---\nb", &["a", "---\nb"]),
            ("a\n ---\n", &["a\n ---\n"]),
        ] {
            let found = super::parts(&text.into()).into_iter().map(|part| &text[part]);
            assert_eq!(Vec::from_iter(found), parts);
        }
    }
}
