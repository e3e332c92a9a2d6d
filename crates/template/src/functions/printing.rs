//! Turning values into text, bare, quoted or escaped.

use crate::limits::check_length;
use crate::{Fault, Value, format};
use helmloupe_formats::go_syntax::{is_printable, quoted};
use helmloupe_text::text;
use helmloupe_text::{Text, TextBuilder};

functions! {
    "print" => Change, print;
    "println" => Change, |values: &[Value]| format::joined(values, |_, _| true).map(|line| text![line, "\n"]);
    "printf" => Change, format::printf;
    "cat" => Change, |values: &[Value]| format::joined(present(values), |_, _| true);
    "toString" => Change, Value::to_text;
    "quote" => Encode, |values: &[Value]| each_spaced(values, |value| Ok(quoted(&value.to_text()?)));
    "squote" => Encode, |values: &[Value]| each_spaced(values, |v| Ok(text!["'", format::display(v)?, "'"]));
    "html" => Encode, |values: &[Value]| escaped(values, html_escape);
    "js" => Encode, |values: &[Value]| escaped(values, js_escape);
    "urlquery" => Encode, |values: &[Value]| escaped(values, query_escape);
}

fn print(values: &[Value]) -> Result<Text, Fault> {
    format::joined(values, |a, b| a.as_text().is_none() && b.as_text().is_none())
}

fn present(values: &[Value]) -> impl Iterator<Item = &Value> {
    values.iter().filter(|value| !value.is_nil())
}

fn each_spaced(values: &[Value], spell: fn(&Value) -> Result<Text, Fault>) -> Result<Text, Fault> {
    if let [value] = values
        && !value.is_nil()
    {
        return spell(value);
    }
    let mut out = TextBuilder::new();
    for value in present(values) {
        out.push(if out.is_empty() { "" } else { " " });
        out.push_text(&spell(value)?);
        check_length(out.len())?;
    }
    Ok(out.finish())
}

type Escape = Option<String>;

fn escaped(values: &[Value], escape: fn(Result<char, u8>) -> Escape) -> Result<Text, Fault> {
    let shown = |value: &Value| if value.is_nil() { "<no value>".into() } else { value.clone() };
    let text = print(&values.iter().map(shown).collect::<Vec<_>>())?;
    let mut out = TextBuilder::new();
    out.push_rewritten(&text, escape);
    Ok(out.finish())
}

fn html_escape(character: Result<char, u8>) -> Escape {
    Some(String::from(match character.ok()? {
        '"' => "&#34;",
        '\'' => "&#39;",
        '&' => "&amp;",
        '<' => "&lt;",
        '>' => "&gt;",
        '\0' => "\u{FFFD}",
        _ => return None,
    }))
}

fn js_escape(character: Result<char, u8>) -> Escape {
    match character.ok()? {
        c @ ('\\' | '\'' | '"') => Some(format!("\\{c}")),
        c if matches!(c, '<' | '>' | '&' | '=') || (c != '\x7F' && !is_printable(c)) => {
            Some(format!("\\u{:04X}", u32::from(c)))
        }
        _ => None,
    }
}

fn query_escape(character: Result<char, u8>) -> Escape {
    let percent = |byte: u8| format!("%{byte:02X}");
    match character {
        Ok(c) if c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.' | '~') => None,
        Ok(' ') => Some("+".into()),
        Ok(c) => Some(c.to_string().bytes().map(percent).collect()),
        Err(byte) => Some(percent(byte)),
    }
}
