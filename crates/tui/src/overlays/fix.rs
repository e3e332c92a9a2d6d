//! What a fix would change, line by line.

use std::ops::Range;
use std::sync::Arc;

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::Picker;
use crate::action::Action;
use crate::keys::{Keymap, key};
use crate::model::Model;
use crate::paint::{BULLETS, Spelling, on_one_line, theme};
use crate::task::Offer;
use helmloupe_lint::finding::Edit;
use helmloupe_text::{SourceFile, overlaps};

pub const PREVIEWING: Keymap = Keymap {
    title: "In the preview of a fix",
    bindings: &[
        key("Enter r", Action::ApplyFix, "Make the change in the editor").hint("apply"),
        key("Esc q", Action::Back, "Leave the files as they are").hint("cancel"),
    ],
};

pub fn preview(Offer { fix, is_guess }: &Offer, model: &Model) -> Picker {
    let assurance = match is_guess {
        true => "A guess: this is the most similar key that the chart reads.",
        false => "Tested: the finding goes away, and nothing else breaks.",
    };
    let mut lines = vec![Line::styled(assurance, theme::DIM)];
    for Edit { span, replacement } in &fix.edits {
        let (file, changed) = (&span.file, span.range());
        let whole = file.line_range(span.start().line).start..file.line_range(span.end().line).end;
        let is_secret = overlaps(&model.hidden_in_file(file), &changed);
        let new = if is_secret { BULLETS.into() } else { model.secrets().show_config(replacement) };
        let after = [
            masked(file, whole.start..changed.start, model),
            new,
            masked(file, changed.end..whole.end.max(changed.end), model),
        ];
        lines.extend([Line::default(), Line::styled(model.place(span), theme::ACCENT)]);
        lines.extend(signed('-', &masked(file, whole, model), theme::BAD));
        lines.extend(signed('+', &after.concat(), theme::GOOD));
    }
    let rows = lines.into_iter().map(|line| (line, None)).collect();
    let title = format!("Fix: {}", on_one_line(&model.message(&fix.title)));
    Picker::new(title, rows, 0).with_keys(&PREVIEWING)
}

fn masked(file: &Arc<SourceFile>, part: Range<usize>, model: &Model) -> String {
    Spelling::new(file.bytes(), &model.hidden_in_file(file), false).masked(part)
}

fn signed(sign: char, text: &str, style: Style) -> Vec<Line<'static>> {
    let line = |line| Span::styled(format!("{sign} {}", on_one_line(line)), style).into();
    text.lines().map(line).collect()
}
