//! What follows a dot: the keys of maps, and the fields and methods of objects.

use super::expression::Arguments;
use super::{Evaluator, Pushed, Scope};
use crate::error::Lack;
use crate::functions::{Method, values_method};
use crate::syntax::{Extent, Operand, Term};
use crate::{Call, Fault, Kind, Map, MapType, Object, Outcome, Value};
use helmloupe_text::text;
use helmloupe_text::{Origin, Text};

impl Evaluator<'_> {
    /// Follows the operand's fields. The last one gets the arguments.
    pub(super) fn members(
        &mut self,
        scope: &Scope,
        operand: &Operand,
        arguments: &Arguments,
    ) -> Pushed {
        let mut fetched;
        let mut owner = match operand.term {
            Term::Dot => scope.dot,
            Term::Variable(slot) => &self.stack[self.slot(scope, slot, operand.term_extent())?],
            _ => {
                self.term(scope, operand)?;
                fetched = self.pop();
                &fetched
            }
        };
        self.arrive_at(operand.extent);
        for field in operand.fields(scope.source.as_bytes()) {
            if field.end < operand.extent.end {
                fetched = self.member(scope, owner, field)?;
                owner = &fetched;
                continue;
            }
            if arguments.len() == 0 {
                let value = self.member(scope, owner, field)?;
                self.stack.push(value);
            } else {
                self.method(scope, &owner.clone(), field, arguments)?;
            }
            break;
        }
        self.context.note_read(&self.stack[self.stack.len() - 1]);
        Ok(())
    }

    #[inline]
    fn member(&self, scope: &Scope, owner: &Value, field: Extent) -> Outcome {
        let name = scope.spelling(field);
        let missing = |origin| {
            let key = self.is_traced().then(|| scope.source.slice(field.range()))?;
            self.context.note_miss(origin, &key)
        };
        let call = |name| Call { context: &self.context, name, arguments: &[], literals: 0 };
        match &owner.kind {
            Kind::Map(map) => match method_of(map, name) {
                Some((name, method)) => method(map, &call(name)),
                None => Ok(match map.get(name) {
                    Some(value) => value.boxed(true),
                    None if let Some(value) = self.in_place_of(scope, field)? => value,
                    None => map.go_type().zero().with_origin(missing(map.origin())),
                }),
            },
            Kind::Object(object) => {
                object_member(owner, &**object, &call(str::from_utf8(name).unwrap_or_default()))
            }
            Kind::Nil { boxed: false } => {
                Ok(Value::NIL.with_origin(missing(owner.origin.as_ref())))
            }
            Kind::Nil { boxed: true } => {
                Err(no_field(owner, "nil pointer evaluating interface {}.", name, ""))
            }
            _ => {
                let in_type = format!(" in type {}", owner.type_name());
                Err(no_field(owner, "can't evaluate field ", name, &in_type))
            }
        }
    }

    /// What the host, if there is one, makes of a key that is missing.
    #[inline]
    fn in_place_of(&self, scope: &Scope, key: Extent) -> Result<Option<Value>, Fault> {
        match &self.context.settings.host {
            Some(host) => host.missing_key(&scope.source.slice(key.range())),
            None => Ok(None),
        }
    }

    /// A member that is given arguments.
    fn method(
        &mut self,
        scope: &Scope,
        owner: &Value,
        field: Extent,
        arguments: &Arguments,
    ) -> Pushed {
        let name = scope.spelling(field);
        match &owner.kind {
            Kind::Map(map) => match method_of(map, name) {
                Some((name, method)) => {
                    self.with_arguments(scope, name, arguments, |call| method(map, call))
                }
                None => Err(refusal(owner, "", name, " is not a method but has arguments")),
            },
            Kind::Object(object) => {
                let name = str::from_utf8(name).unwrap_or_default();
                self.with_arguments(scope, name, arguments, |call| {
                    object_member(owner, &**object, call)
                })
            }
            _ => {
                let value = self.member(scope, owner, field)?;
                self.stack.truncate(self.stack.len() - usize::from(arguments.is_piped));
                self.stack.push(value);
                Ok(())
            }
        }
    }
}

fn method_of(map: &Map, name: &[u8]) -> Option<(&'static str, Method)> {
    matches!(map.go_type(), MapType::Values | MapType::Values3).then(|| values_method(name))?
}

#[cold]
fn refusal(owner: &Value, before: &str, name: &[u8], after: &str) -> Fault {
    Fault::new(text![before, Text::plain(name), after]).about(owner.path())
}

#[cold]
fn no_field(owner: &Value, before: &str, name: &[u8], after: &str) -> Fault {
    refusal(owner, before, name, after).lacking(Lack::Field(String::from_utf8_lossy(name).into()))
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
