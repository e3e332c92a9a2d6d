//! Go's `fmt`.

use super::{Fault, Value};
use crate::text::Text;

/// `%v`.
pub fn display(value: &Value) -> Result<Text, Fault> {
    Ok(Text::plain(scalar(value)))
}

/// `%v` of a number or a bool.
pub fn scalar(value: &Value) -> String {
    value.type_name().to_owned()
}
