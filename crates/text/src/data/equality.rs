//! Comparing trees.

use super::{Content, Entry, Node, Type};

impl Node {
    /// Whether both have the same keys and scalars in the same order, wherever they came from.
    pub fn is_spelt_like(&self, other: &Self) -> bool {
        match (self.content(), other.content()) {
            _ if self.is(other) => true,
            (Content::Scalar(a), Content::Scalar(b)) => (a.kind, &a.text) == (b.kind, &b.text),
            (Content::List(a), Content::List(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_spelt_like(b))
            }
            (Content::Map(a), Content::Map(b)) => {
                let same = |(a, b): (&Entry, &Entry)| {
                    a.name() == b.name() && a.value.is_spelt_like(&b.value)
                };
                a.len() == b.len() && a.iter().zip(b).all(same)
            }
            _ => false,
        }
    }

    /// Whether both mean the same, whatever their spelling and the order of their keys.
    pub fn means_the_same(&self, other: &Self) -> bool {
        match (self.content(), other.content()) {
            _ if self.is(other) => true,
            (Content::Scalar(a), Content::Scalar(b)) => match (a.kind, b.kind) {
                (Type::String, Type::String) => a.text == b.text,
                (Type::Int(i), Type::Float(f)) | (Type::Float(f), Type::Int(i)) => i as f64 == f,
                (a, b) => a == b,
            },
            (Content::List(a), Content::List(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.means_the_same(b))
            }
            (Content::Map(_), Content::Map(_)) => {
                let [a, b] = [self, other].map(Self::sorted_entries);
                let same = |(a, b): (&&Entry, &&Entry)| {
                    a.name() == b.name() && a.value.means_the_same(&b.value)
                };
                a.len() == b.len() && a.iter().zip(&b).all(same)
            }
            _ => false,
        }
    }
}
