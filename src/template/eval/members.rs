//! What follows a dot: the keys of maps, and the fields and methods of objects.

use super::expression::Arguments;
use super::{Evaluator, Scope};
use crate::template::functions::values_method;
use crate::template::syntax::{Extent, Operand};
use crate::template::{Call, Fault, Kind, MapType, Object, Outcome, Value};
use crate::text;
use crate::text::{Origin, Text};

impl Evaluator<'_> {
    /// Follows the operand's fields. The last one gets the arguments.
    pub(super) fn members(
        &mut self,
        scope: Scope,
        operand: &Operand,
        arguments: Arguments,
    ) -> Outcome {
        let mut value = self.term(scope, operand)?;
        self.arrive_at(operand.extent);
        let Some((last, before)) = operand.fields.split_last() else { return Ok(value) };
        for field in before {
            value = self.member(scope, &value, *field, Arguments::none(operand.extent))?;
        }
        value = self.member(scope, &value, *last, arguments)?;
        self.context.note_read(&value);
        Ok(value)
    }

    #[inline]
    fn member(
        &mut self,
        scope: Scope,
        owner: &Value,
        field: Extent,
        arguments: Arguments,
    ) -> Outcome {
        let name = scope.spelling(field);
        let missing = |origin| {
            let key = self.is_traced().then(|| scope.source.slice(field.range()))?;
            self.context.note_miss(origin, &key)
        };
        let refuse = |before: &str, after: &str| {
            Err(Fault::new(text![before, Text::plain(name), after]).about(owner.path()))
        };
        match &owner.kind {
            Kind::Map(map) => {
                if matches!(map.go_type(), MapType::Values | MapType::Values3)
                    && let Some((name, method)) = values_method(name)
                {
                    return self.with_arguments(scope, name, arguments, |call| method(map, call));
                }
                if arguments.len() > 0 {
                    return refuse("", " is not a method but has arguments");
                }
                Ok(match map.get(name) {
                    Some(value) => value.boxed(true),
                    None => map.go_type().zero().with_origin(missing(map.origin())),
                })
            }
            Kind::Object(object) => {
                let name = String::from_utf8_lossy(name);
                self.with_arguments(scope, &name, arguments, |call| {
                    object_member(owner, &**object, call)
                })
            }
            Kind::Nil { boxed: false } => {
                Ok(Value::NIL.with_origin(missing(owner.origin.as_ref())))
            }
            Kind::Nil { boxed: true } => refuse("nil pointer evaluating interface {}.", ""),
            _ => refuse("can't evaluate field ", &format!(" in type {}", owner.type_name())),
        }
    }
}

fn object_member(owner: &Value, object: &dyn Object, call: &Call) -> Outcome {
    let name = call.name;
    let value = match object.method(name, call) {
        Some(outcome) => outcome?,
        None => {
            let key = || {
                let map = object.underlying()?.as_map()?.clone();
                Some(map.get(name).unwrap_or_else(|| map.go_type().zero()))
            };
            let Some(value) = object.field(name).or_else(key) else {
                let type_name = object.type_name();
                return Err(Fault::new(format!("can't evaluate field {name} in type {type_name}")));
            };
            if !call.arguments.is_empty() {
                return Err(Fault::new(format!(
                    "{name} has arguments but cannot be invoked as function"
                )));
            }
            value
        }
    };
    // The parts of a computed object, such as a version or a certificate, depend on what it does.
    Ok(match Origin::derived("field", &owner.origin) {
        Some(origin) if value.origins().next().is_none() => value.throughout(&origin),
        _ => value,
    })
}
