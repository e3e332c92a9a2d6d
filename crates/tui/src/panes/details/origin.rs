//! A byte of the output: which value it is, and which template line wrote it.

use ratatui::text::{Line, Span};

use super::writer::Writer;
use crate::paint::theme::{self, Mark, Provenance};
use crate::scene::Spot;
use helmloupe_text::{Event, Origin, ValueOrigin};

/// A checksum may depend on hundreds of values.
const MOST_VALUES: usize = 8;

pub fn describe(writer: &mut Writer<'_>, Spot { config, at }: Spot) -> Line<'static> {
    let model = writer.model;
    let text = &model.scene.analysis.configs[config].text;
    let finding = model.finding_at(config, Some(at)).map(|it| &model.findings[it]);
    let origin = text.origin_at(at);
    origin.inspect(|origin| supplier(writer, origin));
    let run = text.runs_in(at..at + 1).first().map_or(at..at, |run| run.range());
    let line = text.line_around(at);
    if let Some(span) = text.written_at(run.start.max(line.start)..run.end.min(line.end)) {
        writer.source(&span, theme::BOLD.underlined(), None);
    }
    finding.inspect(|finding| writer.mention(finding));
    origin.inspect(|origin| way(writer, origin));
    vec!["Origin: ".into(), Provenance::of(origin).label()].into()
}

fn supplier(writer: &mut Writer<'_>, origin: &Origin) {
    let model = writer.model;
    for passed_over in origin.passed_over() {
        let Some(path) = passed_over.path() else { continue };
        let state = if passed_over.missing().is_some() { " is not set" } else { " is empty" };
        writer.field(
            "because",
            vec![Span::styled(model.name(path), Mark::Fallback.style()), state.into()],
        );
    }
    let values = origin.values();
    let name = if origin.carries_value() { "value" } else { "from" };
    for ValueOrigin { path, span, .. } in values.iter().take(MOST_VALUES) {
        writer.field(name, vec![Span::styled(model.name(path), theme::KEY.bold())]);
        if let Some(span) = span.as_ref().filter(|_| values.len() == 1) {
            writer.place("set at", &model.place(span));
        }
    }
    if values.len() > MOST_VALUES {
        writer.field("", vec![format!("and {} more", values.len() - MOST_VALUES).into()]);
    }
}

/// The functions that it went through, and the calls that it came back from.
fn way(writer: &mut Writer<'_>, origin: &Origin) {
    let model = writer.model;
    let functions = origin.events().filter_map(|event| match event {
        Event::Step { function, .. }
        | Event::Wrapped { function, .. }
        | Event::Derived { function, .. }
        | Event::Unstable { function }
        | Event::Fallback { function, .. } => Some(*function),
        _ => None,
    });
    let mut functions = Vec::from_iter(functions);
    functions.reverse();
    if !functions.is_empty() {
        writer.field("through", vec![functions.join(" | ").into()]);
    }
    let via = origin.ways().last().and_then(|(_, via)| via);
    for frame in via.iter().flat_map(|it| it.chain()) {
        let place = frame.site.span().map(|span| format!(" at {}", model.place(&span)));
        writer.field(
            "included",
            vec![
                model.shown(&frame.name).into(),
                Span::styled(place.unwrap_or_default(), theme::DIM),
            ],
        );
    }
}
