//! A value: where it was set, what it overrode, what the chart says of it, and where it lands.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::writer::Writer;
use crate::paint::theme::{self, Provenance};
use helmloupe_report::counted;
use helmloupe_text::data::Node;
use helmloupe_text::{Origin, ValuePath};

const MOST_PLACES: usize = 6;

pub fn describe(writer: &mut Writer<'_>, path: &ValuePath) -> Line<'static> {
    let model = writer.model;
    let input = &model.analysis().input;
    let supplied = input.chart().zip(input.values());
    let supplied = supplied.map(|(chart, user)| chart.supplied(user, path, input.options.helm));
    let merged = model.values().and_then(|values| values.at_path(path));
    let is_merged =
        |node: &&Node| merged.is_some_and(|it| it.is_map() || it.origin() == node.origin());
    if let Some(node) = merged {
        source(writer, "value", node, !node.is_map());
    }
    let is_null = |node: &Node| merged.is_none() && node.is_null();
    for node in supplied.iter().flatten().filter(|node| !is_merged(node)) {
        source(writer, if is_null(node) { "unset by" } else { "overrides" }, node, true);
    }
    model
        .findings
        .iter()
        .filter(|it| it.value.as_ref() == Some(path))
        .take(2)
        .for_each(|it| writer.mention(it));
    if merged.is_none() && supplied.iter().all(Vec::is_empty) {
        writer.field("value", vec![Span::styled("not set", theme::DIM.italic())]);
    }
    let setting = model.setting(path);
    let (note, choices) = (model.scene.catalog.note(path), model.choices(path));
    if !choices.is_empty() && choices != ["false", "true"] && setting.is_none() {
        writer.field("choices", vec![model.name(choices.join(", ")).into()]);
    }
    if !note.text.is_empty() {
        writer.prose(vec![Span::styled(model.documentation(&note.text), Style::new().italic())]);
    }
    if let Some(setting) = setting {
        writer.field("takes", vec![setting.takes.into()]);
    }
    let is_filled_in = model.is_filled_in(path);
    if is_filled_in {
        effects(writer, path, merged);
    }
    if let Some(example) = note.example {
        let advice = if is_filled_in { "" } else { "x inserts it" };
        writer.field("example", vec![Span::styled(advice, theme::DIM)]);
        for line in model.documentation(&example).lines() {
            writer.prose(vec![Span::styled(format!("  {line}"), theme::KEY)]);
        }
    }
    if !is_filled_in {
        effects(writer, path, merged);
    }
    model.value_name(path).into()
}

fn source(writer: &mut Writer<'_>, name: &str, node: &Node, has_one_source: bool) {
    const LONGEST: usize = 160;
    let model = writer.model;
    let summary = model.summary(node);
    let cut = summary.floor_char_boundary(LONGEST);
    let summary = if cut < summary.len() { format!("{}…", &summary[..cut]) } else { summary };
    let is_yours = has_one_source && Provenance::of(node.origin()) == Provenance::Yours;
    let span = node
        .origin()
        .and_then(Origin::value)
        .and_then(|it| it.key_span.as_ref().or(it.span.as_ref()));
    let place = span
        .filter(|_| has_one_source)
        .map(|span| format!("  {}", writer.fitted(&model.place(span))));
    let style = if is_yours { Provenance::Yours.style() } else { theme::PLAIN };
    writer.field(
        name,
        vec![Span::styled(summary, style), Span::styled(place.unwrap_or_default(), theme::DIM)],
    );
}

fn effects(writer: &mut Writer<'_>, path: &ValuePath, merged: Option<&Node>) {
    let (model, scene) = (writer.model, &writer.model.scene);
    let landings = model.landings_of(path);
    let by_config = Vec::from_iter(landings.chunk_by(|a, b| a.config == b.config));
    for (nth, landings) in by_config.iter().take(MOST_PLACES).enumerate() {
        let how = match landings {
            [first, ..] if first.is_derived() => " (in a checksum)".into(),
            [_] => String::new(),
            many => format!(" ×{}", many.len()),
        };
        let place = model.name(scene.title(landings[0].config)) + &how;
        writer.place(if nth == 0 { "lands in" } else { "" }, &place);
    }
    if by_config.len() > MOST_PLACES {
        let all = format!("w lists all {}", counted(landings.len(), "place"));
        writer.field("", vec![Span::styled(all, theme::DIM)]);
    }
    let decided = scene.analysis.rendered.iter().flat_map(|it| it.trace.decided_by(path));
    for (nth, span) in decided.filter_map(|site| site.span()).take(MOST_PLACES).enumerate() {
        writer.place(if nth == 0 { "decides" } else { "" }, &model.place(&span));
    }
    if merged.is_some_and(|node| model.is_unused(node)) {
        writer.field(
            "unused",
            vec![Span::styled("with these values, no template reads it", theme::CAUTION)],
        );
    }
}
