//! Asking a value for its Go type.

use crate::limits::Walk;
use crate::{Context, Fault, Kind, Value};
use helmloupe_text::Text;

functions! {
    "typeOf" => Inspect, Value::type_name;
    "kindOf" => Inspect, Value::kind_name;
    "typeIs" => Inspect, |name: &Text, value: &Value| *name == value.type_name();
    "kindIs" => Inspect, |name: &Text, value: &Value| *name == value.kind_name();
    "typeIsLike" => Inspect, |name: &Text, value: &Value| {
        *name == value.type_name() || *name == value.type_name().trim_start_matches('*')
    };
    "deepEqual" => Derive, deep_equal;
}

/// Equal in type as well as content: `1` is not `1.0`.
pub fn deep_equal(context: &Context, a: &Value, b: &Value) -> Result<bool, Fault> {
    same(context, a, b, &mut Walk::default())
}

fn same(context: &Context, a: &Value, b: &Value, walk: &mut Walk) -> Result<bool, Fault> {
    context.budget.spend(1)?;
    let mut all_same = |pairs: &mut dyn Iterator<Item = (Value, Option<Value>)>| {
        walk.descend(0, |walk| {
            for (a, b) in pairs {
                if !b.map_or(Ok(false), |b| same(context, &a, &b, walk))? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    };
    Ok(match (&a.kind, &b.kind) {
        (Kind::String(a), Kind::String(b)) | (Kind::Bytes(a), Kind::Bytes(b)) => a == b,
        _ if a.type_name() != b.type_name() => false,
        (Kind::Nil { .. }, _) => true,
        (Kind::Bool(a), Kind::Bool(b)) => a == b,
        (Kind::Float(a), Kind::Float(b)) => a == b,
        (Kind::List(a), Kind::List(b)) => {
            (a.is_nil(), a.len()) == (b.is_nil(), b.len())
                && all_same(&mut a.iter().cloned().zip(b.iter().cloned().map(Some)))?
        }
        (Kind::Map(a), Kind::Map(b)) if a.is(b) => true,
        (Kind::Map(a), Kind::Map(b)) => {
            let pair = |(key, value): (Text, _)| (value, b.get(key.as_bytes()));
            (a.is_nil(), a.len()) == (b.is_nil(), b.len())
                && all_same(&mut a.unsorted_entries().into_iter().map(pair))?
        }
        (Kind::Object(a), Kind::Object(b)) => {
            all_same(&mut [(a.data(), Some(b.data()))].into_iter())?
        }
        _ => a.as_integer().is_some_and(|a| Some(a) == b.as_integer()),
    })
}
