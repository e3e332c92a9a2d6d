//! What the probe does to the values.

use helmloupe_text::ValuePath;
use helmloupe_text::data::{Node, Type};

/// A path of the values, and what it is set to.
pub type Change = (ValuePath, Node);

/// Whether `if` takes it for true.
pub fn is_true(node: Option<&Node>) -> bool {
    node.is_some_and(|node| match node.kind() {
        None => !node.items().is_empty() || !node.entries().is_empty(),
        Some(Type::Null | Type::Bool(false) | Type::Int(0)) => false,
        Some(Type::Float(number)) => number != 0.0,
        Some(Type::String) => !node.text().is_empty(),
        Some(_) => true,
    })
}
