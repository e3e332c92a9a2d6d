//! YAML as programs written in Rust read it: serde_yaml's verdict and values, in our parser's
//! places. `<<` is an ordinary key to it.

use serde_yaml::Value;

use super::{Extent, Flavor, parse};
use crate::{ParseError, Reading};
use helmloupe_text::Text;
use helmloupe_text::data::{Content, Entry, Node, Scalar, Style, Type};

pub fn read(text: &Text) -> Reading {
    let mut reading = parse(text, Flavor::Serde, Extent::Stream);
    // serde_yaml refuses such a text too, but may take far longer to find that out.
    if reading.error.as_ref().is_some_and(ParseError::is_past_a_limit) {
        return reading;
    }
    let ours = reading.error.take();
    match serde_yaml::from_slice(text.as_bytes()) {
        Ok(value) => {
            let spelt = reading.documents.drain(..).next();
            let placed = |spelt| place(&value, &spelt);
            reading.documents.extend(spelt.or(ours.map(|_| Node::null(0..0))).map(placed));
        }
        Err(error) => {
            let theirs = error.location().map(|at| at.index().min(text.len()));
            let second = reading.documents.get(1).map(|document| document.range().start);
            let at = theirs.or(second).unwrap_or(0);
            let range = ours.map_or(at..text.line_around(at).end, |ours| ours.range);
            reading.error = Some(ParseError::quoting(&error.to_string(), text, range));
        }
    }
    reading
}

/// `value`, with the ranges, styles and origins of `spelt` wherever the two have the same shape.
fn place(value: &Value, spelt: &Node) -> Node {
    let stand_in = || Node::null(spelt.range());
    let kind = match value {
        Value::Tagged(tagged) => return place(&tagged.value, spelt),
        Value::Sequence(items) => {
            let places = spelt.items().iter().cloned().chain(std::iter::repeat_with(stand_in));
            let items = items.iter().zip(places).map(|(item, spelt)| place(item, &spelt));
            return spelt.with_content(Content::List(items.collect()));
        }
        Value::Mapping(map) => {
            let stand_ins = std::iter::repeat_with(|| Entry::new(stand_in(), stand_in()));
            let entries = map.iter().zip(spelt.entries().iter().cloned().chain(stand_ins)).map(
                |((key, value), spelt)| {
                    Entry::new(place(key, &spelt.key), place(value, &spelt.value))
                },
            );
            return spelt.with_content(Content::Map(entries.collect()));
        }
        Value::Null => Type::Null,
        Value::Bool(bool) => Type::Bool(*bool),
        Value::String(_) => Type::String,
        Value::Number(number) => {
            let integer = number.as_i64().map(Type::Int).or(number.as_u64().map(Type::Uint));
            integer.unwrap_or(Type::Float(number.as_f64().unwrap_or(f64::NAN)))
        }
    };
    let text = match value {
        Value::String(string) if spelt.text() != string.as_str() => Text::plain(string),
        _ => spelt.text().clone(),
    };
    let style = spelt.as_scalar().map_or(Style::Plain, |scalar| scalar.style);
    spelt.with_content(Content::Scalar(Scalar { text, kind, style }))
}
