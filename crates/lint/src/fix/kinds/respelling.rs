//! Quoting or escaping a value in the user's own file, where the template cannot do it: one that
//! prints any entry of a map, or that is part of a packaged dependency.

use super::spelling::RULES;
use crate::fix::action::edit;
use crate::fix::proposal::{Aim, Fault, Proposal};
use helmloupe_formats::Dialect;
use helmloupe_text::{Layer, Role};

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let dialect = fault.config()?.dialect().filter(|_| fault.is(RULES))?;
    let value = fault.value().filter(|it| it.layer == Layer::User && it.role == Role::String)?;
    let text = value.typed.as_str().filter(|text| !text.contains(char::is_control))?;
    let span = value.span.as_ref().filter(|span| span.start().line == span.end().line)?;
    let propose = |(how, spelt): (&str, String)| {
        // Double quotes stay, for the file may be JSON.
        let scalar = match span.source().starts_with('"') {
            true => serde_json::Value::from(spelt).to_string(),
            false => format!("'{}'", spelt.replace('\'', "''")),
        };
        let edits = vec![edit(span, span.range(), &scalar)];
        Proposal::new(format!("{how} in the values, for its consumer"), edits, Aim::Respelling)
    };
    let all = spellings(dialect, text).into_iter().filter(|(_, spelt)| spelt != text);
    Some(all.map(propose).collect())
}

fn spellings(dialect: &Dialect, text: &str) -> Vec<(&'static str, String)> {
    let quoted = |mark: &str, inside: &str| ("quote it", format!("{mark}{inside}{mark}"));
    let escaped = |spelt: String| ("escape it", spelt);
    let backslashed = text.replace('\\', r"\\");
    let in_double_quotes = backslashed.replace('"', "\\\"");
    match dialect.name {
        "go-ini" | "grafana-ini" => vec![quoted(r#"""""#, text), quoted("`", text)],
        "configparser" => vec![escaped(text.replace('%', "%%"))],
        "properties" => vec![escaped(backslashed)],
        "kubelet" | "grafana-yaml" if text.contains('$') => vec![escaped(text.replace('$', "$$"))],
        "url" => vec![escaped(text.bytes().map(percent_encoded).collect())],
        "xml" => {
            vec![escaped(text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;"))]
        }
        "shell" | "haproxy" => vec![quoted("'", &text.replace('\'', r"'\''"))],
        _ => vec![quoted("\"", &in_double_quotes), quoted("'", text), escaped(in_double_quotes)],
    }
}

fn percent_encoded(byte: u8) -> String {
    match byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) {
        true => char::from(byte).into(),
        false => format!("%{byte:02X}"),
    }
}
