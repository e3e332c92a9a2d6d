//! Lines that a backslash continues.

use helmloupe_formats::decoded::Decoded;
use helmloupe_formats::stretch::Stretch;
use helmloupe_text::Text;

/// Each line, joined with the next while it ends in a backslash.
pub fn joined_lines(text: &Text) -> impl Iterator<Item = Decoded> {
    let mut lines = Stretch::whole(text).lines().map(Stretch::first_line).peekable();
    std::iter::from_fn(move || {
        lines.peek()?;
        let mut joined = Decoded::default();
        for line in lines.by_ref() {
            let continued = line.strip_suffix("\\");
            joined.copy(continued.unwrap_or(line));
            if continued.is_none() {
                break;
            }
        }
        Some(joined)
    })
}
