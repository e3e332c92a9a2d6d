//! The types of fields, and which YAML each accepts.

use crate::quantity;
use helmloupe_formats::yaml;
use helmloupe_text::data::{Content, Node, Style, Type};

/// What a field takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    Anything,
    Map,
    List,
    String,
    Base64,
    Bool,
    Number,
    Integer,
    /// 32 bits.
    SmallInteger,
    IntegerOrString,
    /// In a custom resource, where the string may also be a number in quotes.
    IntegerOrAnyString,
    /// A number, or one with a unit: `500m`, `1Gi`.
    Quantity,
}

impl Expected {
    /// Whether a string would fit if it had no quotes.
    pub fn accepts_unquoted(self, node: &Node) -> bool {
        let kind = yaml::plain_type(node.text().as_bytes());
        kind != Type::Null
            && self.accepts(&Node::scalar(node.text().clone(), kind, Style::Plain, 0..0))
    }

    /// Null fits everywhere, as it means "not set".
    pub fn accepts(self, node: &Node) -> bool {
        let scalar = match node.content() {
            _ if self == Self::Anything => return true,
            Content::Map(_) => return self == Self::Map,
            Content::List(_) => return self == Self::List,
            Content::Scalar(scalar) => scalar,
        };
        // Manifests reach the server as JSON, where `1e+06` has become `1000000`.
        let number = scalar.kind.number();
        let fits = |bits| {
            number.is_some_and(|n| {
                n.fract() == 0.0 && (-(2_f64.powi(bits))..2_f64.powi(bits)).contains(&n)
            })
        };
        let string = (scalar.kind == Type::String).then(|| scalar.text.to_str());
        match self {
            _ if scalar.kind == Type::Null => true,
            Self::Anything => true,
            Self::Map | Self::List => false,
            Self::String | Self::Base64 => string.is_some(),
            Self::Bool => matches!(scalar.kind, Type::Bool(_)),
            Self::Number => number.is_some(),
            Self::Integer => matches!(scalar.kind, Type::Int(_)) || fits(63),
            Self::SmallInteger => fits(31),
            // As a string it must be a name or a percentage.
            Self::IntegerOrString => {
                fits(31) || string.is_some_and(|text| text.parse::<u32>().is_err())
            }
            Self::IntegerOrAnyString => fits(63) || string.is_some(),
            Self::Quantity => {
                quantity::of(node).is_some() && (number.is_some() || string.is_some())
            }
        }
    }
}
