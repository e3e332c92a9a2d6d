//! The Go templates that a program runs itself, as in an alert's annotations.

use std::ops::Range;

use crate::check::{Checker, Setting};
use helmloupe_formats::ParseError;
use helmloupe_template::functions_named;

const BUILT_IN: [&str; 19] = [
    "and", "call", "eq", "ge", "gt", "html", "index", "js", "le", "len", "lt", "ne", "not", "or",
    "print", "printf", "println", "slice", "urlquery",
];

/// `names` is the type that lists the program's functions and, with their `$`, its variables.
pub fn go_template(checker: &mut Checker<'_>, setting: Setting<'_>, names: &'static str) {
    let text = setting.value.text();
    if !setting.text().contains("{{") || text.is_unstable() || text.has_stand_in() {
        return;
    }
    let types = checker.with_parts(names, false);
    let all = types.iter().flat_map(|it| &it.fields).map(|field| field.name);
    let variables = all.filter(|name| name.starts_with('$'));
    let declarations: String = variables.map(|name| format!("{{{{{name} := .}}}}")).collect();
    let own = |range: Range<usize>| {
        let [start, end] = [range.start, range.end].map(|at| at.saturating_sub(declarations.len()));
        start..end
    };
    match functions_named(&[declarations.as_bytes(), text.as_bytes()].concat()) {
        Ok(functions) => {
            for part in functions.into_iter().map(|extent| own(extent.range())) {
                let name = &setting.text()[part.clone()];
                if !BUILT_IN.contains(&name) && checker.look_up(&types, name).is_empty() {
                    let place = checker.place_of(setting.value, part.clone());
                    checker.unknown_name("template function", names, text.slice(part), place);
                }
            }
        }
        Err(error) if error.is_limit || setting.text().contains("${") => {}
        Err(error) => {
            let why = ParseError::quoting(&error.message, text, own(error.extent.range()));
            checker.expression("Go template", setting, why.range, why.message);
        }
    }
}
