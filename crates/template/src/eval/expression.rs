//! Pipelines, commands and operands.

use super::{Evaluator, Pushed, Scope};
use crate::functions::wrong_arity;
use crate::syntax::{Callee, Command, Extent, Operand, Parts, Pipeline, Term};
use crate::{Call, Fault, Kind, Outcome, Value};
use helmloupe_text::text;
use helmloupe_text::{Origin, Text, TextBuilder};

/// What a function or a method is given: the operands after it, then what was piped into it.
pub struct Arguments<'a> {
    pub operands: &'a [Operand],
    /// The value on top of the stack is the last.
    pub is_piped: bool,
    /// The whole command.
    pub extent: Extent,
}

impl Arguments<'_> {
    pub fn none(extent: Extent) -> Self {
        Self { operands: &[], is_piped: false, extent }
    }

    pub fn len(&self) -> usize {
        self.operands.len() + usize::from(self.is_piped)
    }
}

impl Evaluator<'_> {
    #[inline]
    pub(super) fn pipeline(&mut self, scope: &Scope, pipeline: &Pipeline) -> Pushed {
        self.commands(scope, pipeline.commands)?;
        for target in &scope.store[pipeline.targets] {
            let slot = self.target_slot(scope, target)?;
            self.stack[slot] = self.top().clone();
        }
        Ok(())
    }

    pub(super) fn commands(&mut self, scope: &Scope, commands: Parts<Command>) -> Pushed {
        for (stage, Command { operands, extent }) in scope.store[commands].iter().enumerate() {
            let [head, operands @ ..] = &scope.store[*operands] else { continue };
            let arguments = Arguments { operands, is_piped: stage > 0, extent: *extent };
            self.command(scope, head, &arguments).map_err(|fault| scope.blame(*extent, fault))?;
            self.top().set_boxed(false);
        }
        Ok(())
    }

    #[inline]
    fn command(&mut self, scope: &Scope, head: &Operand, arguments: &Arguments) -> Pushed {
        self.context.budget.spend(1 + arguments.operands.len())?;
        match head.term {
            _ if head.has_fields() => self.members(scope, head, arguments),
            Term::Callee(callee) => self.call(scope, callee, arguments),
            Term::Nil => Err(Fault::new("nil is not a command")),
            _ if arguments.len() > 0 => {
                let spelling = scope.source.slice(head.extent.range());
                Err(Fault::new(text!["can't give argument to non-function ", spelling]))
            }
            _ => self.term(scope, head),
        }
    }

    #[inline]
    fn operand(&mut self, scope: &Scope, operand: &Operand) -> Pushed {
        let pushed = match operand.has_fields() {
            true => self.members(scope, operand, &Arguments::none(operand.extent)),
            false => self.term(scope, operand),
        };
        pushed.map_err(|fault| scope.blame(operand.extent, fault))
    }

    /// The operand without its fields.
    pub(super) fn term(&mut self, scope: &Scope, operand: &Operand) -> Pushed {
        let extent = operand.extent;
        match operand.term {
            Term::Dot => self.push_with(|| scope.dot.clone()),
            Term::Variable(slot) => {
                let slot = self.slot(scope, slot, operand.term_extent())?;
                self.stack.extend_from_within(slot..slot + 1);
            }
            Term::Nil => self.push_with(|| Value::NIL),
            Term::Bool(truth) => self.push_with(|| truth.into()),
            Term::Int(number) => self.push_with(|| Value::int(number)),
            Term::Float(number) => self.push_with(|| number.into()),
            Term::Unusable => return Err(Fault::new("the constant overflows int, or is complex")),
            Term::String(literal) => {
                let decoded = || scope.store[literal].text(scope.spelling(extent));
                let text = match self.is_traced() {
                    true => scope.store[literal]
                        .placed_in(scope.source, || with_its_place(scope, extent, decoded)),
                    false => decoded().clone(),
                };
                self.push_with(|| text.into());
            }
            Term::Callee(callee) => self.call(scope, callee, &Arguments::none(extent))?,
            Term::Pipeline(pipeline) => {
                self.nested(|this| this.pipeline(scope, &scope.store[pipeline]))?;
            }
        }
        Ok(())
    }

    fn call(&mut self, scope: &Scope, callee: Callee, arguments: &Arguments) -> Pushed {
        match callee {
            Callee::And => self.first_deciding(scope, false, arguments),
            Callee::Or => self.first_deciding(scope, true, arguments),
            Callee::Function(function) => {
                self.with_arguments(scope, function.name, arguments, |call| function.call(call))
            }
            Callee::Hosted(name) => self.with_arguments(scope, name, arguments, |call| {
                let host = call.context.settings.host.as_ref();
                let result = host.ok_or_else(|| call.undefined(name))?.call(call)?;
                result.as_text().map(|text| call.context.budget.spend_text(text)).transpose()?;
                Ok(result)
            }),
            Callee::Include => self.run_other(scope, "include", arguments, Self::include),
            Callee::Tpl => self.run_other(scope, "tpl", arguments, Self::tpl),
        }
    }

    /// Calls `run` with the first argument, and leaves it the second on the stack.
    fn run_other(
        &mut self,
        scope: &Scope,
        name: &str,
        arguments: &Arguments,
        run: impl FnOnce(&mut Self, &Scope, Extent, Text) -> Result<Text, Fault>,
    ) -> Pushed {
        let (first, literals) = self.push_arguments(scope, arguments)?;
        let call = Call { context: &self.context, name, arguments: &self.stack[first..], literals };
        call.check_text_and_any()?;
        let text = self.stack.swap_remove(first).into_text().unwrap_or_default();
        let output = run(self, scope, arguments.extent, text)?;
        self.push_with(|| output.into());
        Ok(())
    }

    /// Returns where they start, and a bit for each that is a literal number.
    #[inline]
    fn push_arguments(
        &mut self,
        scope: &Scope,
        arguments: &Arguments,
    ) -> Result<(usize, u32), Fault> {
        let (first, mut literals) = (self.stack.len() - usize::from(arguments.is_piped), 0);
        for (at, operand) in arguments.operands.iter().enumerate() {
            if at < 32 && matches!(operand.term, Term::Int(_) | Term::Float(_)) {
                literals |= 1 << at;
            }
            self.operand(scope, operand)?;
            if arguments.is_piped {
                self.stack.swap(first + at, first + at + 1);
            }
        }
        self.arrive_at(arguments.extent);
        Ok((first, literals))
    }

    /// Evaluates the arguments, and puts what `run` makes of them in their place.
    #[inline]
    pub(super) fn with_arguments(
        &mut self,
        scope: &Scope,
        name: &str,
        arguments: &Arguments,
        run: impl FnOnce(&Call) -> Outcome,
    ) -> Pushed {
        let (first, literals) = self.push_arguments(scope, arguments)?;
        let outcome =
            run(&Call { context: &self.context, name, arguments: &self.stack[first..], literals });
        if let Some(message) = self.context.difference.take() {
            self.note_difference(message, scope.source.spelt_at(arguments.extent.range()));
        }
        self.stack.truncate(first);
        self.stack.push(outcome?);
        Ok(())
    }

    /// `and` and `or`, which stop at the first argument whose truth is `deciding`.
    fn first_deciding(&mut self, scope: &Scope, deciding: bool, arguments: &Arguments) -> Pushed {
        let name = if deciding { "or" } else { "and" };
        let mut piped = arguments.is_piped.then(|| self.pop());
        let (count, first) = (arguments.len(), self.stack.len());
        for at in 0..count {
            match arguments.operands.get(at) {
                Some(operand) => self.operand(scope, operand)?,
                None => self.stack.extend(piped.take()),
            }
            if self.top().is_true() == deciding || at + 1 == count {
                self.arrive_at(arguments.extent);
                if self.stack.len() > first + 1 {
                    let last = self.pop();
                    self.stack[first] = self.decided(name, &self.stack[first..], last);
                    self.stack.truncate(first + 1);
                }
                return self.skip(scope, arguments.operands.get(at + 1..).unwrap_or_default());
            } else if !self.is_traced() {
                self.stack.truncate(first);
            }
        }
        Err(wrong_arity(name, 1, true, 0))
    }

    /// Gives the result of `and` or `or` the history of the arguments before it.
    fn decided(&self, name: &'static str, earlier: &[Value], value: Value) -> Value {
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
fn with_its_place<'a>(scope: &Scope, quoted: Extent, decoded: impl Fn() -> &'a Text) -> Text {
    let inside = quoted.range().start + 1..quoted.range().end - 1;
    let is_verbatim = !scope.spelling(quoted).iter().any(|byte| matches!(byte, b'\\' | b'\r'));
    if is_verbatim || inside.len() == decoded().len() {
        return scope.source.slice(inside);
    }
    let mut text = TextBuilder::new();
    text.push_for(decoded().as_bytes(), scope.source, inside.start);
    text.finish()
}
