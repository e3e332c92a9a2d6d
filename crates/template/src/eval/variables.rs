//! Where on the stack a variable is.
//!
//! The parser gives each its slot. But Go declares a variable only when it runs the declaration, and
//! `and` and `or` may skip one. Its name then still means what it meant before.

use super::{Evaluator, Scope};
use crate::syntax::{Extent, Operand, Term, Variable};
use crate::{Fault, Object, Value};
use helmloupe_text::text;

/// What the slot of a skipped declaration holds. No template can fetch it.
struct Skipped {
    outer: Option<u32>,
}

impl Object for Skipped {
    fn type_name(&self) -> &'static str {
        "<undeclared>"
    }
}

impl Evaluator<'_> {
    #[inline]
    pub(super) fn slot(
        &self,
        scope: &Scope,
        mut slot: Option<u32>,
        name: Extent,
    ) -> Result<usize, Fault> {
        while let Some(at) = slot.map(|slot| scope.base + slot as usize) {
            let Some(Skipped { outer }) = self.stack[at].as_object() else { return Ok(at) };
            self.context.budget.spend(1)?;
            slot = *outer;
        }
        let message = text!["undefined variable: ", scope.source.slice(name.range())];
        Err(scope.blame(name, Fault::new(message)))
    }

    /// The slot that a declaration or an assignment fills.
    #[inline]
    pub(super) fn target_slot(&self, scope: &Scope, target: &Variable) -> Result<usize, Fault> {
        match target.slot {
            Some(slot) if target.is_declared => Ok(scope.base + slot as usize),
            slot => self.slot(scope, slot, target.extent),
        }
    }

    /// Marks the variables that these operands would have declared.
    pub(super) fn skip(&mut self, scope: &Scope, operands: &[Operand]) -> Result<(), Fault> {
        for operand in operands {
            let Term::Pipeline(pipeline) = operand.term else { continue };
            let pipeline = &scope.store[pipeline];
            if !pipeline.declares {
                continue;
            }
            for target in scope.store[pipeline.targets].iter().filter(|it| it.is_declared) {
                let slot = self.target_slot(scope, target)?;
                self.stack[slot] = Value::object(Skipped { outer: target.hides });
            }
            for command in &scope.store[pipeline.commands] {
                let operands = &scope.store[command.operands];
                self.context.budget.spend(1 + operands.len())?;
                self.skip(scope, operands)?;
            }
        }
        Ok(())
    }
}
