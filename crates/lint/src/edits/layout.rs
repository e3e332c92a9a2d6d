//! The indentation and the style of a block.

use super::{Action, Aim, Fault, Proposal, edit};
use helmloupe_text::Span;

/// The width of `indent` or `nindent` that the finding expects.
pub fn right_width(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let span = fault.finding.span.as_ref()?;
    let (right, wrong) =
        (fault.finding.expected.as_ref()?.to_str(), fault.finding.actual.as_ref()?.to_str());
    let start = span.range().start + span.source().rfind(&*wrong)?;
    let edits = vec![edit(span, start..start + wrong.len(), &right)];
    Some(vec![Proposal::new(format!("use `{right}`"), edits, Aim::Output(span.clone()))])
}

/// For a config that does not parse.
pub fn aligned_nearby(fault: Fault<'_>) -> Vec<Proposal> {
    fault.actions_near().iter().filter_map(aligned).collect()
}

/// For an action on a line of its own: all its lines start alike, and no further left than it does.
fn aligned(action: &Action) -> Option<Proposal> {
    let (at, column) = (action.find(&["indent", "nindent"])?, action.indentation()?);
    let mut words = action.words(at);
    let width = words.get(1)?.parse::<usize>().ok()?.max(column);
    words.splice(..2, [format!("nindent {width}")]);
    let edits = action.trimming().into_iter().chain([action.rewrite(at, &words.join(" "))]);
    let title = format!("use `{{{{-` and `nindent {width}`");
    Some(Proposal::new(title, edits.collect(), Aim::Output(action.span.clone())))
}

/// Changes the last `>` header before a place.
pub fn unfolded(inside: &Span, aim: Aim) -> Option<Proposal> {
    let at = (1..inside.start().line).rev().find_map(|number| {
        let line = inside.file.line_range(number);
        let source = Span::new(&inside.file, line.clone());
        let header =
            source.source().trim_end().trim_end_matches(['-', '+']).strip_suffix(" >")?.len();
        Some(line.start + header + 1)
    })?;
    Some(Proposal::new("use `|` in place of `>`", vec![edit(inside, at..at + 1, "|")], aim))
}
