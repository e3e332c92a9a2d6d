//! Go's `fmt`, keeping origins.

mod directive;
mod number;
mod printer;

pub use directive::printf;
use printer::Printer;

use super::{Fault, Kind, Value};
use helmloupe_formats::go_syntax;
use helmloupe_text::Text;

/// A verb and what was written between it and its `%`.
#[derive(Clone, Copy, Default)]
#[expect(clippy::struct_excessive_bools, reason = "these are the independent flags of printf")]
struct Spec {
    verb: char,
    plus: bool,
    minus: bool,
    sharp: bool,
    space: bool,
    zero: bool,
    is_complaint: bool,
    width: usize,
    precision: Option<usize>,
}

impl Spec {
    fn of(verb: char) -> Self {
        Self { verb, ..Self::default() }
    }

    /// `%v` as Go's complaints about a verb use it, where `+` and `#` keep their plain meanings.
    fn complaining(self) -> Self {
        Self { verb: 'v', is_complaint: true, ..self }
    }

    /// Whether `+` and `#` shape a number, and do not ask `%v` for names or Go's syntax.
    fn has_plain_flags(self) -> bool {
        self.verb != 'v' || self.is_complaint
    }

    /// `%v` or `%d` with nothing that shapes a number.
    fn is_bare_number(self) -> bool {
        let is_shaped = self.plus || self.sharp || self.space || self.precision.is_some();
        matches!(self.verb, 'v' | 'd') && self.width == 0 && !is_shaped
    }

    /// `%#v`.
    fn is_go_syntax(self) -> bool {
        self.sharp && !self.has_plain_flags()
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
