//! A finding: what is wrong, where, what to change, and why the rule exists.

use ratatui::text::{Line, Span};

use super::writer::Writer;
use crate::model::Model;
use crate::paint::on_one_line;
use crate::paint::theme::{self, Mark};
use helmloupe_lint::finding::{Family, Finding};
use helmloupe_text::Text;

pub fn describe(writer: &mut Writer<'_>, finding: &Finding) -> Line<'static> {
    let (model, mark) = (writer.model, Mark::of(finding.severity));
    let shown = |text: &Text| model.message(text);
    writer.prose(vec![Span::styled(shown(&finding.message), theme::BOLD)]);
    if let Some(span) = &finding.span {
        writer.source(span, mark.style(), finding.label.as_ref().map(shown));
    }
    if let Some(example) = &finding.counterexample {
        let value = Span::styled(on_one_line(&example.value), theme::CAUTION.bold());
        writer.field("try", vec![value, Span::styled("  (Enter)", theme::DIM)]);
    }
    if let Some(help) = &finding.help {
        writer.field("help", vec![Span::styled(shown(help), theme::GOOD)]);
    }
    for (name, text) in compared(finding, model) {
        writer.field(name, vec![text.into()]);
    }
    for related in &finding.related {
        match shown(&related.message).as_str() {
            "set here" => writer.place("set at", &model.place(&related.span)),
            message => writer
                .field("see", vec![format!("{}: {message}", model.place(&related.span)).into()]),
        }
    }
    let names = [&finding.resource, &finding.config].into_iter().flatten().map(|it| model.name(it));
    let names = names.chain(finding.setting.as_ref().map(|setting| model.shown(setting)));
    names
        .reduce(|all, name| all + " › " + &name)
        .inspect(|all| writer.field("in", vec![all.clone().into()]));
    let page = Vec::from_iter(finding.page.lines().take_while(|line| !line.starts_with('#')));
    for paragraph in page.split(|line| line.is_empty()).filter(|lines| !lines.is_empty()) {
        writer.gap();
        writer.prose(vec![Span::styled(paragraph.join(" "), theme::DIM)]);
    }
    let title = format!(" {} {}", finding.severity, finding.rule());
    vec![mark.sign(), Span::styled(title, theme::severity(finding.severity))].into()
}

/// The two sides of a finding. "Written" is only ever what the user typed.
fn compared(finding: &Finding, model: &Model) -> Vec<(&'static str, String)> {
    let [expected, actual] =
        [&finding.expected, &finding.actual].map(|it| it.as_ref().map(|it| model.shown(it)));
    let value = finding.value.as_ref().filter(|_| finding.counterexample.is_none());
    let sides = match finding.page.family {
        _ if finding.meant_key.is_some() => [("written", actual), ("known key", expected)],
        Family::Comment | Family::Escape | Family::Latent | Family::Type => {
            let typed = value.and_then(|path| model.typed_otherwise(path));
            let loaded = || Some(model.summary(model.values()?.at_path(value?)?));
            let read = actual.or_else(|| typed.as_ref().and_then(|_| loaded()));
            [("written", typed.or(expected)), ("read", read)]
        }
        _ => [("expected", expected), ("found", actual)],
    };
    sides.into_iter().filter_map(|(name, text)| Some((name, text?))).collect()
}
