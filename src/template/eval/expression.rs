//! Pipelines, commands and operands.

use super::{Evaluator, Scope};
use crate::template::functions::wrong_arity;
use crate::template::syntax::{Callee, Extent, Operand, Pipeline, Term, Variable};
use crate::template::{Call, Fault, Kind, Outcome, Value};
use crate::text;
use crate::text::{Origin, Text, TextBuilder};

/// What a function or a method is given: the operands after it, then what was piped into it.
pub struct Arguments<'a> {
    pub operands: &'a [Operand],
    pub piped: Option<Value>,
    /// The whole command.
    pub extent: Extent,
}

impl Arguments<'_> {
    pub fn none(extent: Extent) -> Self {
        Self { operands: &[], piped: None, extent }
    }

    pub fn len(&self) -> usize {
        self.operands.len() + usize::from(self.piped.is_some())
    }
}

impl Evaluator<'_> {
    pub(super) fn pipeline(&mut self, scope: Scope, pipeline: &Pipeline) -> Outcome {
        let mut piped = None;
        for command in &pipeline.commands {
            let arguments =
                Arguments { operands: &command.arguments, piped, extent: command.extent };
            let value = self.command(scope, &command.head, arguments);
            piped = Some(value.map_err(|fault| scope.blame(command.extent, fault))?.boxed(false));
        }
        let value = piped.unwrap_or(Value::NIL);
        for target in &pipeline.targets {
            *self.variable(scope, *target)? = value.clone();
        }
        Ok(value)
    }

    pub(super) fn variable(
        &mut self,
        scope: Scope,
        variable: Variable,
    ) -> Result<&mut Value, Fault> {
        let Some(slot) = variable.slot else {
            let cause = text!["undefined variable: ", scope.source.slice(variable.extent.range())];
            return Err(scope.blame(variable.extent, Fault::new(cause)));
        };
        Ok(&mut self.stack[scope.base + slot as usize])
    }

    fn command(&mut self, scope: Scope, head: &Operand, arguments: Arguments) -> Outcome {
        self.context.budget.spend(1 + arguments.operands.len())?;
        match &head.term {
            _ if !head.fields.is_empty() => self.members(scope, head, arguments),
            Term::Callee(callee) => self.call(scope, *callee, arguments),
            Term::Nil => Err(Fault::new("nil is not a command")),
            _ if arguments.len() > 0 => {
                let spelling = scope.source.slice(head.extent.range());
                Err(Fault::new(text!["can't give argument to non-function ", spelling]))
            }
            _ => self.term(scope, head),
        }
    }

    #[inline]
    fn operand(&mut self, scope: Scope, operand: &Operand) -> Outcome {
        let value = if operand.fields.is_empty() {
            self.term(scope, operand)
        } else {
            self.members(scope, operand, Arguments::none(operand.extent))
        };
        value.map_err(|fault| scope.blame(operand.extent, fault))
    }

    /// The operand without its fields.
    pub(super) fn term(&mut self, scope: Scope, operand: &Operand) -> Outcome {
        Ok(match &operand.term {
            Term::Dot => scope.dot.clone(),
            Term::Variable(variable) => self.variable(scope, *variable)?.clone(),
            Term::Nil => Value::NIL,
            Term::Bool(truth) => (*truth).into(),
            Term::Int(number) => Value::int(*number),
            Term::Float(number) => (*number).into(),
            Term::Unusable => return Err(Fault::new("the constant overflows int, or is complex")),
            Term::String(text) if self.is_traced() => literal(scope, operand.extent, text).into(),
            Term::String(text) => text.into(),
            Term::Callee(callee) => self.call(scope, *callee, Arguments::none(operand.extent))?,
            Term::Pipeline(pipeline) => self.nested(|this| this.pipeline(scope, pipeline))?,
        })
    }

    fn call(&mut self, scope: Scope, callee: Callee, arguments: Arguments) -> Outcome {
        let extent = arguments.extent;
        match callee {
            Callee::And => self.first_deciding(scope, "and", arguments),
            Callee::Or => self.first_deciding(scope, "or", arguments),
            Callee::Function(function) => {
                self.with_arguments(scope, function.name, arguments, |call| function.call(call))
            }
            Callee::Include | Callee::Tpl => {
                let is_tpl = matches!(callee, Callee::Tpl);
                let name = if is_tpl { "tpl" } else { "include" };
                let (text, dot) =
                    self.with_arguments(scope, name, arguments, |call| call.text_and_any())?;
                if is_tpl {
                    self.tpl(scope, extent, &text, &dot)
                } else {
                    self.include(scope, extent, &text, &dot)
                }
            }
        }
    }

    /// Evaluates the arguments and hands them to `run`.
    pub(super) fn with_arguments<T>(
        &mut self,
        scope: Scope,
        name: &str,
        arguments: Arguments,
        run: impl FnOnce(&Call) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let (first, mut literals) = (self.stack.len(), 0);
        for (at, operand) in arguments.operands.iter().enumerate() {
            if at < 32 && matches!(operand.term, Term::Int(_) | Term::Float(_)) {
                literals |= 1 << at;
            }
            let value = self.operand(scope, operand)?;
            self.stack.push(value);
        }
        self.stack.extend(arguments.piped);
        self.arrive_at(arguments.extent);
        let result =
            run(&Call { context: &self.context, name, arguments: &self.stack[first..], literals });
        self.stack.truncate(first);
        result
    }

    /// `and` and `or`, which stop at the first argument that decides them.
    fn first_deciding(
        &mut self,
        scope: Scope,
        name: &'static str,
        arguments: Arguments,
    ) -> Outcome {
        let (count, first) = (arguments.len(), self.stack.len());
        let Arguments { operands, mut piped, extent } = arguments;
        for at in 0..count {
            let value = match operands.get(at) {
                Some(operand) => self.operand(scope, operand)?,
                None => piped.take().unwrap_or(Value::NIL),
            };
            if value.is_true() == (name == "or") || at + 1 == count {
                self.arrive_at(extent);
                let value = self.decided(name, &self.stack[first..], value);
                self.stack.truncate(first);
                return Ok(value);
            }
            if self.is_traced() {
                self.stack.push(value);
            }
        }
        Err(wrong_arity(name, 1, true, 0))
    }

    /// Gives the result of `and` or `or` the history of the arguments before it.
    fn decided(&self, name: &'static str, earlier: &[Value], value: Value) -> Value {
        if earlier.is_empty() {
            return value;
        }
        if let Some(mut recorder) = self.context.recorder() {
            recorder.also_deciding(earlier.iter().flat_map(Value::origins));
        }
        if matches!(value.kind, Kind::Bool(_)) {
            let origin =
                Origin::derived(name, earlier.iter().chain([&value]).flat_map(Value::origins));
            value.with_origin(origin)
        } else if name == "or" && value.is_true() {
            self.context.fall_back(name, earlier, value)
        } else {
            value
        }
    }
}

/// A string literal with the origin of the place where it is spelt.
fn literal(scope: Scope, quoted: Extent, decoded: &Text) -> Text {
    let inside = quoted.range().start + 1..quoted.range().end - 1;
    if inside.len() == decoded.len() {
        return scope.source.slice(inside);
    }
    let mut text = TextBuilder::new();
    text.push_for(decoded.as_bytes(), scope.source, inside.start);
    text.finish()
}
