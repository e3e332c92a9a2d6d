//! Hover: a value, a function, a named template, or what an action printed.

use gen_lsp_types::{Contents, Hover, MarkupContent, MarkupKind};
use serde_json::{Value, json};

use super::cursor::{Answer, Context, Cursor};
use helmloupe_editing::template::{Named, Signature, action_around, printed_by, signature_at};
use helmloupe_editing::{Note, landings};
use helmloupe_formats::yaml;
use helmloupe_report::{Mask, markdown_block, markdown_code, markdown_prose};
use helmloupe_session::live::Symbol;
use helmloupe_text::data::Node;
use helmloupe_text::{Layer, Origin, Span, Text, ValuePath};

const MOST_PLACES: usize = 8;
const MOST_LINES: usize = 40;
const LONGEST_VALUE: usize = 200;

pub fn hover(context: &Context<'_>, parameters: Value) -> Answer {
    let Some(cursor) = context.cursor(&parameters)? else { return Ok(Value::Null) };
    let (mask, symbol) = (cursor.checked.mask(), cursor.symbol());
    let mut parts = match &symbol {
        Some((Symbol::Value(path), _)) => of_value(&cursor, path, &mask),
        Some((Symbol::NamedTemplate(name), _)) => of_named(&cursor, name, &mask),
        None => signature_at(cursor.file.bytes(), cursor.at)
            .filter(|_| cursor.is_in_template())
            .map(of_function)
            .into_iter()
            .collect(),
    };
    parts.extend(cursor.is_in_template().then(|| of_action(&cursor)).flatten());
    let range = symbol.map(|(_, span)| context.locator.units.range(&span));
    let contents = Contents::MarkupContent(markdown(parts.join("\n\n")));
    Ok(json!((!parts.is_empty()).then_some(Hover { contents, range })))
}

pub fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

pub fn of_function(signature: Signature) -> String {
    format!(
        "{}\n\n{}",
        markdown_block(&signature.to_string(), "text"),
        markdown_prose(signature.description)
    )
}

pub fn of_note(note: &Note, mask: &Mask<'_>) -> Vec<String> {
    let text = mask.config(&Text::plain(&note.text));
    let text =
        (!text.is_empty()).then(|| Vec::from_iter(text.lines().map(markdown_prose)).join("\n"));
    let example = note
        .example
        .iter()
        .map(|it| format!("Example:\n{}", block(&mask.config(&Text::plain(it)))));
    text.into_iter().chain(example).collect()
}

fn block(yaml: &str) -> String {
    let mut lines = Vec::from_iter(yaml.trim_matches('\n').lines().take(MOST_LINES + 1));
    lines.get_mut(MOST_LINES).into_iter().for_each(|last| *last = "…");
    markdown_block(&lines.join("\n"), "yaml")
}

fn shortened(shown: &str) -> String {
    let cut = shown.floor_char_boundary(LONGEST_VALUE);
    format!("{}{}", &shown[..cut], if cut < shown.len() { "…" } else { "" })
}

/// On one line.
pub fn summary(node: &Node, mask: &Mask<'_>) -> String {
    match (node.entries().len(), node.items().len()) {
        (0, 0) => shortened(mask.config(&yaml::emit(node)).trim_end()),
        (0, items) => format!("a list of {items}"),
        (keys, _) => format!("a map of {keys}"),
    }
}

fn of_value(cursor: &Cursor<'_>, path: &ValuePath, mask: &Mask<'_>) -> Vec<String> {
    let input = &cursor.analysis.input;
    let release = mask.name(&cursor.checked.release.description());
    let mut parts = vec![format!(
        "{} in {}",
        markdown_code(&mask.name(&path.to_string())),
        markdown_code(&release)
    )];
    parts.extend(of_note(&cursor.checked.catalog.note(path), mask));
    let supplied =
        input.values().map(|values| cursor.chart.supplied(values, path, input.options.helm));
    let mut rows = Vec::new();
    for (nth, node) in supplied.iter().flatten().enumerate() {
        let value = node.origin().and_then(Origin::value);
        let role = match value.map(|it| it.layer) {
            Some(Layer::Default) => "Default",
            _ if nth == 0 => "Value",
            _ if node.is_map() => "Merged over",
            _ => "Overrides",
        };
        let place = value.and_then(|it| it.key_span.as_ref().or(it.span.as_ref()));
        let place = place.map(|it| {
            format!(
                " at {}",
                markdown_code(&mask.name(&format!("{}:{}", it.file.name(), it.start().line)))
            )
        });
        rows.push(format!(
            "- {role}: {}{}",
            markdown_code(&summary(node, mask)),
            place.unwrap_or_default()
        ));
    }
    let landings = landings(cursor.analysis, path);
    for landing in landings.iter().take(MOST_PLACES) {
        let read = markdown_code(&shortened(&mask.text(&landing.read)));
        let reading = match landing.reader.as_deref().map(markdown_prose) {
            Some(reader) if landing.is_intact => format!(", where {reader} reads {read}"),
            Some(reader) => format!(", where {reader} reads {read}, **not what was written**"),
            None => format!(" as {read}"),
        };
        rows.push(format!("- Lands in {}{reading}", markdown_code(&mask.name(&landing.place))));
    }
    rows.extend(
        (landings.len() > MOST_PLACES)
            .then(|| format!("- Lands in {} more places", landings.len() - MOST_PLACES)),
    );
    if cursor.checked.renders() && !cursor.analysis.usage().uses(path) {
        rows.push("- With these values, no template reads it".into());
    }
    parts.extend((!rows.is_empty()).then(|| rows.join("\n")));
    parts
}

fn of_named(cursor: &Cursor<'_>, name: &str, mask: &Mask<'_>) -> Vec<String> {
    let definitions =
        Named::all_of(cursor.chart).into_iter().filter(|it| it.is_definition && it.name == name);
    definitions
        .map(|it| format!("Defined at {}", markdown_code(&mask.name(&it.span.to_string()))))
        .collect()
}

/// In the first release for which it printed anything.
fn of_action(cursor: &Cursor<'_>) -> Option<String> {
    let action = Span::new(cursor.file, action_around(cursor.file.bytes(), cursor.at)?);
    cursor.context.open.releases.iter().take(MOST_PLACES).find_map(|checked| {
        let (analysis, mask) = (checked.analysis.as_ref()?, checked.mask());
        let mut printed = Vec::new();
        for (config, range) in printed_by(analysis, &action) {
            let shown = block(&mask.part_of(&analysis.configs[config], range));
            printed.extend((!printed.contains(&shown)).then_some(shown));
        }
        printed.truncate(MOST_PLACES);
        let release = markdown_code(&mask.name(&checked.release.description()));
        (!printed.is_empty())
            .then(|| format!("In {release} the action printed:\n{}", printed.join("\n")))
    })
}
