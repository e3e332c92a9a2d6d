//! Go's `fmt`, keeping origins.

mod directive;
mod number;
mod printer;
mod spec;

pub use directive::printf;
use printer::Printer;
use spec::Spec;

use super::{Fault, Kind, Value};
use helmloupe_formats::go_syntax;
use helmloupe_text::Text;

impl Value {
    /// What `toString` gives, with origins.
    pub fn to_text(&self) -> Result<Text, Fault> {
        match &self.kind {
            Kind::String(text) | Kind::Bytes(text) => Ok(text.clone()),
            _ => display(self),
        }
    }
}

/// `%v`.
pub fn display(value: &Value) -> Result<Text, Fault> {
    let mut printer = Printer::default();
    printer.argument(value, Spec::of('v'))?;
    Ok(printer.out.finish())
}

/// `%v` of a number or a bool.
pub fn scalar(value: &Value) -> String {
    match value.kind {
        Kind::Bool(truth) => truth.to_string(),
        Kind::Float(number) => go_syntax::float(number),
        _ => value.as_integer().map(|number| number.to_string()).unwrap_or_default(),
    }
}

/// `%v` of each value, with a space between two of them wherever `spaced` says so.
pub fn joined<'a>(
    values: impl IntoIterator<Item = &'a Value>,
    spaced: fn(&Value, &Value) -> bool,
) -> Result<Text, Fault> {
    let (mut printer, mut previous) = (Printer::default(), None);
    for value in values {
        if previous.replace(value).is_some_and(|previous| spaced(previous, value)) {
            printer.out.push(" ");
        }
        printer.argument(value, Spec::of('v'))?;
    }
    Ok(printer.out.finish())
}
