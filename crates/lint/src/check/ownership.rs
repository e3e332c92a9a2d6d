//! A finding's main place is in a file that the user can edit.

use crate::finding::{Finding, Related, Relation};
use crate::rules::TemplateFailed;
use helmloupe_text::{Span, text};

/// Moves a finding out of a fetched chart: to where the user set the value, or else to `declared`,
/// where the release is declared. The chart's own place becomes a related one.
pub fn move_to_users_file(finding: &mut Finding, declared: Option<&Span>) {
    let is_users =
        |span: &Span| span.file.disk_path().is_some() || span.file.name().starts_with("--");
    if finding.span.as_ref().is_some_and(is_users) {
        return;
    }
    let setting = finding.related.iter().position(|it| is_users(&it.span));
    let place = match setting {
        Some(at) => finding.related.remove(at).span,
        None => match declared.filter(|span| is_users(span)) {
            Some(declared) => declared.clone(),
            None => return,
        },
    };
    let Some(span) = finding.span.replace(place) else { return };
    let message =
        finding.label.take().map_or("in the chart".into(), |it| text!["in the chart: ", it]);
    finding.related.insert(0, Related { span, relation: Relation::Context, message });
    let own = match (&finding.value, setting) {
        // The chart's own `fail`, whose help is about the values already.
        (None, _) if finding.page == TemplateFailed::PAGE && finding.help.is_some() => return,
        (None, None) if finding.page == TemplateFailed::PAGE => {
            "check the values that this template reads, or try another version of the chart".into()
        }
        (Some(value), Some(_)) => format!("change `{value}` here"),
        (Some(value), None) => format!("set `{value}` in your values"),
        (None, Some(_)) => "change this value".into(),
        (None, None) => "try another version of the chart".into(),
    };
    finding.help = Some(match finding.help.take() {
        Some(help) => text![own, "; or, in the chart: ", help],
        None => own.into(),
    });
}
