//! Definitions, references and renames, of values and named templates.

use std::collections::BTreeSet;

use gen_lsp_types::{ReferenceParams, RenameParams};
use serde_json::{Value, from_value, json};

use super::actions::workspace_edit;
use super::cursor::{Answer, Context, Cursor, Failure};
use helmloupe_editing::template::{Named, Use};
use helmloupe_session::live::Symbol;
use helmloupe_text::{Span, ValuePath};

fn definitions(cursor: &Cursor<'_>, symbol: &Symbol) -> Vec<Span> {
    match symbol {
        Symbol::NamedTemplate(name) => named(cursor, name, true),
        // A key inside a free map has the map's default, and one without a default only its readers.
        Symbol::Value(path) => {
            let default =
                |path: &ValuePath| cursor.checked.catalog.note(path).key.map(|it| vec![it]);
            let readers = || {
                Some(readers(cursor, path)).filter(|it| !it.is_empty() && !cursor.is_in_template())
            };
            let own = default(path).or_else(|| path.ancestors().find_map(default)).or_else(readers);
            own.unwrap_or_default()
        }
    }
}

fn named(cursor: &Cursor<'_>, name: &str, are_definitions: bool) -> Vec<Span> {
    let all = Named::all_of(cursor.chart).into_iter();
    all.filter(|it| it.name == name && it.is_definition == are_definitions)
        .map(|it| it.span)
        .collect()
}

/// Those that name it or something inside; or else those that take the nearest map around it.
fn readers(cursor: &Cursor<'_>, path: &ValuePath) -> Vec<Span> {
    let all = Use::all(cursor.analysis);
    let own = Vec::from_iter(
        all.iter()
            .filter(|it| it.path.starts_with(path))
            .map(|it| it.name_of(path).unwrap_or(it.span.clone())),
    );
    let of_map = |map: &ValuePath| {
        let uses = all
            .iter()
            .filter(|it| it.path == *map)
            .map(|it| it.name_of(map).unwrap_or(it.span.clone()));
        Some(Vec::from_iter(uses))
            .filter(|it| !it.is_empty() && cursor.analysis.usage().uses_all_of(map))
    };
    if own.is_empty() { path.ancestors().find_map(of_map).unwrap_or_default() } else { own }
}

fn located(
    context: &Context<'_>,
    parameters: &Value,
    places: impl Fn(&Cursor<'_>, &Symbol) -> Vec<Span>,
) -> Answer {
    let locations = context.cursor(parameters)?.and_then(|cursor| {
        let places = BTreeSet::from_iter(places(&cursor, &cursor.symbol()?.0));
        Some(Vec::from_iter(places.iter().filter_map(|span| cursor.locate(span))))
    });
    Ok(json!(locations))
}

pub fn definition(context: &Context<'_>, parameters: Value) -> Answer {
    located(context, &parameters, definitions)
}

pub fn references(context: &Context<'_>, parameters: Value) -> Answer {
    let with_definitions =
        from_value::<ReferenceParams>(parameters.clone())?.context.include_declaration;
    located(context, &parameters, |cursor, symbol| {
        let mut places = if with_definitions { definitions(cursor, symbol) } else { Vec::new() };
        places.extend(match symbol {
            Symbol::NamedTemplate(name) => named(cursor, name, false),
            Symbol::Value(path) => readers(cursor, path),
        });
        places
    })
}

pub fn prepare_rename(context: &Context<'_>, parameters: Value) -> Answer {
    let symbol = context.cursor(&parameters)?.and_then(|cursor| cursor.symbol());
    Ok(json!(symbol.map(|(_, span)| context.locator.units.range(&span))))
}

pub fn rename(context: &Context<'_>, parameters: Value) -> Answer {
    let name = from_value::<RenameParams>(parameters.clone())?.new_name;
    let Some(cursor) = context.cursor(&parameters)? else { return Ok(Value::Null) };
    let Some((symbol, _)) = cursor.symbol() else { return Ok(Value::Null) };
    if !context.open.releases.iter().any(|it| std::ptr::eq(&**it, cursor.checked)) {
        return Err(Failure::refusal("the chart does not render, so the rename cannot be proven"));
    }
    let places = cursor.checked.rename(&symbol, &name).map_err(Failure::refusal)?;
    Ok(json!(workspace_edit(context, places.into_iter().map(|span| (span, name.clone())))))
}
