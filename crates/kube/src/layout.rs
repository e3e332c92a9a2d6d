//! How a manifest's lines came to be indented as they are.

use super::Resource;
use helmloupe_text::Span;
use helmloupe_text::data::{Node, Style};

impl Resource {
    /// How many bytes are before the one at `at` on its line.
    pub fn column(&self, at: usize) -> usize {
        at - self.text.line_around(at).start
    }

    /// The action that printed the start of the line around `at`, as `nindent` does.
    pub fn indented_by(&self, at: usize) -> Option<Span> {
        self.text.origin_at(self.text.line_around(at).start)?.action()
    }

    /// Whether `key` was printed by the action that was meant to fill `block`, a `|` or `>` scalar
    /// that stayed empty.
    pub(super) fn has_left(&self, block: &Node, key: &Node) -> bool {
        let is_block =
            block.as_scalar().is_some_and(|it| matches!(it.style, Style::Literal | Style::Folded));
        let follows = || {
            let header = self.text.spelt_at(block.range().start..block.range().start + 1)?;
            let action = self
                .indented_by(key.range().start)
                .filter(|it| it.file.name() == header.file.name())?;
            let between = header.file.bytes().get(header.range().end..action.range().start)?;
            let between = String::from_utf8_lossy(between);
            let opens_body = |action: &str| {
                matches!(
                    action.trim_start_matches('-').split_whitespace().next(),
                    Some("with" | "if")
                )
            };
            Some(between.split("{{").skip(1).all(opens_body) && between.lines().count() <= 3)
        };
        is_block && block.text().trim().is_empty() && follows() == Some(true)
    }
}
