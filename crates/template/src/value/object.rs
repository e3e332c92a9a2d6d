//! Values of Go types that are not plain data: `.Files`, `.Capabilities`, versions, times.

use std::any::Any;

use super::{Map, Value};
use crate::{Call, Outcome};
use helmloupe_text::Text;

/// A Go struct, or a named map, slice or scalar with methods.
pub trait Object: Any {
    /// What `%T` prints. A leading `*` makes it a pointer.
    fn type_name(&self) -> &'static str;

    /// A struct's fields in Go's order, which is how `%v` prints them.
    fn fields(&self) -> Vec<(&'static str, Value)> {
        Vec::new()
    }

    fn field(&self, name: &str) -> Option<Value> {
        self.fields().into_iter().find(|(field, _)| *field == name).map(|(_, value)| value)
    }

    /// Calls a method, or returns `None` if there is none of this name. The adapter checks the
    /// arguments: `"Has" => Some(call.invoke(|name: &Text| self.has(name)))`.
    fn method(&self, _name: &str, _call: &Call) -> Option<Outcome> {
        None
    }

    /// What `range`, `len`, `index` and `if` see of a named map, slice or scalar.
    fn underlying(&self) -> Option<Value> {
        None
    }

    /// Whether `if` takes it for true.
    fn is_true(&self) -> bool {
        self.underlying().is_none_or(|value| value.is_true())
    }

    /// The result of its `String` method, which printing prefers to the fields.
    fn display(&self) -> Option<Text> {
        None
    }

    /// What a function that takes a `string` gets, if it may be given to one.
    fn as_text(&self) -> Option<&Text> {
        None
    }

    /// The plain data that `toJson` and `toYaml` write.
    fn data(&self) -> Value {
        self.underlying().unwrap_or_else(|| self.fields().into_iter().collect::<Map>().into())
    }
}
