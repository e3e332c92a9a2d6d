//! Keeping what was meant for a comment inside it.

use crate::fix::action::{Action, insertion};
use crate::fix::proposal::{Aim, Fault, Proposal};
use helmloupe_text::{Origin, Role};

const ONE_LINE: &str = r#"replace "\n" " ""#;
const LAYOUT: &[&str] = &["toYaml", "indent", "nindent", "wrap", "trim"];

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let span =
        fault.finding.span.as_ref().filter(|_| fault.is(&["comment/tail-becomes-config"]))?;
    let Some(action) = Action::at(span) else {
        let mark = fault.related("the comment starts")?.source().split(' ').next()?.to_owned();
        let edits = vec![insertion(span, span.range().start, &format!("{mark} "))];
        return Some(vec![Proposal::new("make this line a comment too", edits, Aim::Marks)]);
    };
    if !is_meant_as_comment(fault, &action) {
        return None;
    }
    let is_layout =
        |at: &usize| LAYOUT.iter().any(|it| action.stage(*at).split(' ').next() == Some(it));
    let takes_width = |at: &usize| *at == 0 && !action.stage(0).starts_with("toYaml");
    let layout = (0..action.count()).filter(is_layout).filter(|at| !takes_width(at));
    let plain = layout.map(|at| action.remove(at)).chain(action.append(ONE_LINE)).collect();
    let title = format!("keep it on one line with `{ONE_LINE}`");
    let propose = |edits| Proposal::new(&title, edits, Aim::Output(span.clone()));
    Some(vec![propose(plain), propose(action.append(ONE_LINE))])
}

/// Whether the tail is the rest of a text that starts in the comment. Whole entries that a
/// commented line prints do arrive, and only the chart's author knows whether they should.
fn is_meant_as_comment(fault: Fault<'_>, action: &Action) -> bool {
    let (Some(config), Some(mark)) = (fault.config(), fault.finding.marks.first()) else {
        return false;
    };
    let Some(path) = fault.origin().and_then(Origin::path) else {
        return config.reading.error.is_some() && action.find(&["nindent", "toYaml"]).is_none();
    };
    let comment = config.reading.comments.iter().rfind(|it| it.end <= mark.range.start);
    let runs = comment.into_iter().flat_map(|it| config.text.runs_in(it.clone()));
    runs.filter_map(|run| run.origin.value()).any(|it| it.role == Role::String && it.path == *path)
}
