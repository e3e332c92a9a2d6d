//! What the edits really do: the semantic diff, as a list.

use ratatui::text::{Line, Span};

use super::Picker;
use crate::action::Action;
use crate::keys::{Keymap, key};
use crate::paint::theme::{self, Mark};
use crate::paint::{on_one_line, wrapped};
use helmloupe_lint::finding::Severity;
use helmloupe_report::{Comparison, ShownChange, ShownFinding};

/// Of one changed value.
const MOST_LINES: usize = 12;

pub const COMPARING: Keymap = Keymap {
    title: "In a comparison",
    bindings: &[
        key("Esc q", Action::Back, "Close it").hint("close"),
        key("d", Action::DiffStart, "Compare with the start of the session")
            .hint("since the start"),
        key("D", Action::DiffRevision, "Compare with a git revision").hint("since a commit"),
    ],
};

/// `None` if nothing differs.
pub fn of(
    with: &str,
    comparison: &Comparison,
    new: &[ShownFinding],
    width: usize,
) -> Option<Picker> {
    let mut rows = Rows { lines: Vec::new(), width };
    let findings = |rows: &mut Rows, title, all: &[ShownFinding], are_notes| {
        let some =
            Vec::from_iter(all.iter().filter(|it| (it.severity == Severity::Note) == are_notes));
        rows.section(title, &some, |rows, finding| rows.finding(finding));
    };
    findings(&mut rows, "New findings", new, false);
    findings(&mut rows, "Findings that are gone", &comparison.gone, false);
    rows.section("Restarts", &comparison.restarts, |rows, it| {
        rows.add(2, vec![on_one_line(&it.description()).into()])
    });
    // A checksum says nothing that the restarts do not, unless nothing else changed.
    let has_real_one = comparison.changes.iter().any(|change| !change.harmless);
    for changes in comparison.by_resource() {
        let listed = Vec::from_iter(changes.iter().filter(|it| !(it.harmless && has_real_one)));
        rows.section(&changes[0].resource, &listed, |rows, change| rows.change(change));
    }
    findings(&mut rows, "New notes", new, true);
    findings(&mut rows, "Notes that are gone", &comparison.gone, true);
    let rows = Vec::from_iter(rows.lines.into_iter().map(|line| (line, None)));
    (!rows.is_empty())
        .then(|| Picker::new(format!("Compared with {with}"), rows, 0).with_keys(&COMPARING))
}

struct Rows {
    lines: Vec<Line<'static>>,
    width: usize,
}

impl Rows {
    fn section<T>(&mut self, title: &str, items: &[T], add: impl Fn(&mut Self, &T)) {
        if !items.is_empty() {
            self.lines.extend((!self.lines.is_empty()).then(Line::default));
            self.add(0, vec![Span::styled(on_one_line(title), theme::BOLD)]);
            items.iter().for_each(|item| add(self, item));
        }
    }

    fn add(&mut self, indent: usize, mut spans: Vec<Span<'static>>) {
        spans.insert(0, " ".repeat(indent).into());
        self.lines.extend(wrapped(spans, self.width, indent + 2));
    }

    fn finding(&mut self, finding: &ShownFinding) {
        let rule = Span::styled(format!(" {} ", finding.rule), theme::severity(finding.severity));
        self.add(
            2,
            vec![Mark::of(finding.severity).sign(), rule, on_one_line(&finding.message).into()],
        );
    }

    fn change(&mut self, change: &ShownChange) {
        let cause =
            change.value.as_ref().map(|value| format!("  from {value}")).unwrap_or_default();
        let title = Span::styled(on_one_line(&change.title()), theme::KEY);
        self.add(2, vec![title, Span::styled(on_one_line(&cause), theme::DIM)]);
        for line in change.lines(MOST_LINES) {
            let style = match line.sign {
                '+' => theme::GOOD,
                '-' => theme::BAD,
                _ => theme::DIM,
            };
            self.add(4, vec![Span::styled(on_one_line(&line.to_string()), style)]);
        }
    }
}
