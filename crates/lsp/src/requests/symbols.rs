//! The outline of a template: what it defines, and the objects that it writes.

use gen_lsp_types::SymbolKind;
use serde_json::{Value, json};

use super::cursor::{Answer, Context};
use helmloupe_editing::YamlLine;
use helmloupe_editing::template::Named;
use helmloupe_report::inert;
use helmloupe_text::Span;

pub fn list(context: &Context<'_>, _: Value) -> Answer {
    if !context.open.is_template() {
        return Ok(Value::Null);
    }
    let file = &context.document.file;
    let defined = Named::all_in(file).into_iter().filter(|it| it.is_definition);
    let lines = (1..=file.position(file.bytes().len()).line).map(|line| YamlLine::of(file, line));
    let kinds = lines
        .filter(|line| line.content_column() == 0 && line.name(file).as_deref() == Some("kind"));
    let mut all = Vec::from_iter(defined.map(|it| (it.span, SymbolKind::Function)));
    all.extend(kinds.map(|line| (Span::new(file, line.inside_quotes(file)), SymbolKind::Object)));
    all.retain(|(span, _)| !span.source().trim().is_empty());
    all.sort_by_key(|(span, _)| span.range().start);
    let symbol = |(span, kind): (Span, SymbolKind)| {
        let range = context.locator.units.range(&span);
        json!({"name": inert(&span.source()), "kind": kind, "range": range, "selectionRange": range})
    };
    Ok(all.into_iter().map(symbol).collect())
}
