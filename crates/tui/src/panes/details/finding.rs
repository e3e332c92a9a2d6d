//! A finding: what is wrong, where, what to change, and why the rule exists.

use ratatui::text::{Line, Span};

use super::writer::Writer;
use crate::paint::on_one_line;
use crate::paint::theme::{self, Mark};
use helmloupe_lint::finding::Finding;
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
    for (name, text) in [("written", &finding.expected), ("read", &finding.actual)] {
        text.as_ref().inspect(|text| writer.field(name, vec![model.shown(text).into()]));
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
