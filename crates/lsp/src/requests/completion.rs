//! Completion of keys and values, and of the names in a template.

use std::ops::Range;

use gen_lsp_types::{
    CompletionItem, CompletionItemKind as Kind, CompletionItemTextEdit, Documentation, TextEdit,
};
use serde_json::{Value, json};

use super::cursor::{Answer, Context, Cursor, under};
use super::hover::{markdown, of_function, of_note, summary};
use helmloupe_editing::template::{Word, WordKind, words_at};
use helmloupe_editing::{Candidate, Wanted};
use helmloupe_report::inert;
use helmloupe_text::Span;

pub fn complete(context: &Context<'_>, parameters: Value) -> Answer {
    let items = context.cursor(&parameters)?.and_then(|cursor| match cursor.is_in_template() {
        true => in_template(&cursor),
        false => in_values(&cursor),
    });
    Ok(json!(items.unwrap_or_default()))
}

fn item(
    cursor: &Cursor<'_>,
    range: &Range<usize>,
    label: &str,
    new_text: String,
    kind: Kind,
) -> CompletionItem {
    let range = cursor.context.locator.units.range(&Span::new(cursor.file, range.clone()));
    let text_edit = Some(CompletionItemTextEdit::TextEdit(TextEdit { range, new_text }));
    CompletionItem { label: inert(label), kind: Some(kind), text_edit, ..CompletionItem::default() }
}

fn documented(item: CompletionItem, detail: Option<String>, parts: Vec<String>) -> CompletionItem {
    let documentation =
        (!parts.is_empty()).then(|| Documentation::MarkupContent(markdown(parts.join("\n\n"))));
    CompletionItem { detail, documentation, ..item }
}

fn in_values(cursor: &Cursor<'_>) -> Option<Vec<CompletionItem>> {
    let (holding, prefix) = cursor.context.open.holding(cursor.checked)?;
    let (catalog, mask) = (&cursor.checked.catalog, cursor.checked.mask());
    Some(match holding.wanted_at(cursor.file, cursor.at)? {
        Wanted::Key(map, range, has_colon) => {
            let key = |Candidate { name, default, note, is_map }| {
                let rest = if has_colon {
                    ""
                } else if is_map {
                    ":"
                } else {
                    ": "
                };
                let item = item(cursor, &range, &name, format!("{name}{rest}"), Kind::Property);
                documented(item, default.map(|it| summary(&it, &mask)), of_note(&note, &mask))
            };
            catalog.keys(&under(&prefix, &map), cursor.analysis).into_iter().map(key).collect()
        }
        Wanted::Value(path, range) => {
            let gap = if cursor.file.bytes()[..range.start].ends_with(b":") { " " } else { "" };
            let choices = catalog.choices(&under(&prefix, &path), cursor.analysis).into_iter();
            choices
                .map(|it| item(cursor, &range, &it, format!("{gap}{it}"), Kind::EnumMember))
                .collect()
        }
    })
}

fn in_template(cursor: &Cursor<'_>) -> Option<Vec<CompletionItem>> {
    let (catalog, mask) = (&cursor.checked.catalog, cursor.checked.mask());
    let (range, words) = words_at(cursor.file, cursor.at, cursor.chart, catalog)?;
    let word = |Word { text, kind }| {
        let item = |kind| item(cursor, &range, &text, text.clone(), kind);
        match kind {
            WordKind::Value(path) => {
                let default = catalog.default_of(&path).map(|it| summary(it, &mask));
                documented(item(Kind::Property), default, of_note(&catalog.note(&path), &mask))
            }
            WordKind::Function(it) => {
                documented(item(Kind::Function), Some(it.arguments.into()), vec![of_function(it)])
            }
            WordKind::NamedTemplate => item(Kind::Module),
            WordKind::Field => item(Kind::Field),
            WordKind::Keyword => item(Kind::Keyword),
        }
    };
    Some(words.into_iter().map(word).collect())
}
