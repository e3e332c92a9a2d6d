//! Text, actions and blocks.

use super::{Evaluator, Scope};
use crate::template::syntax::{Block, Keyword, Statement};
use crate::template::{Fault, Kind, Outcome, Value};
use crate::text;
use crate::text::TextBuilder;

/// How a list of statements ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done,
    Break,
    Continue,
}

type Ran = Result<Exit, Fault>;

impl Evaluator<'_> {
    pub(super) fn run(
        &mut self,
        scope: Scope,
        statements: &[Statement],
        out: &mut TextBuilder,
    ) -> Ran {
        for statement in statements {
            match statement {
                Statement::Text(extent) => {
                    self.write_text(scope, *extent, out)
                        .map_err(|fault| scope.blame(*extent, fault))?;
                }
                Statement::Action(extent, pipeline) => {
                    let value = self.pipeline(scope, pipeline)?;
                    if pipeline.targets.is_empty() {
                        let printed = self.print(scope, *extent, &value, out);
                        printed.map_err(|fault| scope.blame(*extent, fault))?;
                    }
                }
                Statement::Block(block) => {
                    match self.nested(|this| this.block(scope, block, out)) {
                        Ok(Exit::Done) => {}
                        ran => return ran.map_err(|fault| scope.blame(block.extent, fault)),
                    }
                }
                Statement::Template { extent, name, argument } => {
                    let dot = match argument {
                        Some(pipeline) => self.pipeline(scope, pipeline)?,
                        None => Value::NIL,
                    };
                    self.calling(scope, *extent, name, |this| this.run_named(name, &dot, out))?;
                }
                Statement::Break => return Ok(Exit::Break),
                Statement::Continue => return Ok(Exit::Continue),
            }
        }
        Ok(Exit::Done)
    }

    fn block(&mut self, scope: Scope, block: &Block, out: &mut TextBuilder) -> Ran {
        let value = if self.is_traced() {
            self.traced_condition(scope, block)?
        } else {
            self.pipeline(scope, &block.condition)?
        };
        match block.keyword {
            Keyword::Range => self.range(scope, block, &value, out),
            _ if !value.is_true() => self.run(scope, &block.otherwise, out),
            Keyword::If => self.run(scope, &block.body, out),
            Keyword::With => self.run(Scope { dot: &value, ..scope }, &block.body, out),
        }
    }

    fn traced_condition(&mut self, scope: Scope, block: &Block) -> Outcome {
        self.context.recorder().iter_mut().for_each(|recorder| recorder.begin_condition());
        let (value, keyword) = (self.pipeline(scope, &block.condition), block.keyword.name());
        self.arrive_at(block.extent);
        if let Some(mut recorder) = self.context.recorder() {
            recorder.end_condition(block, value.as_ref().ok());
        }
        let value = value?;
        if !value.is_true() && block.keyword != Keyword::Range {
            self.context.note_passed_over(keyword, &value, None);
        }
        Ok(value)
    }

    fn range(&mut self, scope: Scope, block: &Block, over: &Value, out: &mut TextBuilder) -> Ran {
        let over = over.underlying();
        let ran_once = if let Some(map) = over.as_map() {
            let entries = map.entries().into_iter();
            self.repeat(scope, block, entries.map(|(key, value)| (key.into(), value)), out)?
        } else if let Some(list) = over.to_list() {
            self.repeat(scope, block, (0..).map(Value::int).zip(list.iter().cloned()), out)?
        } else if let Some(count) = over.as_integer() {
            if block.condition.targets.len() > 1 {
                let cause = format!("can't use {count} to iterate over more than one variable");
                return Err(Fault::new(cause).about(over.path()));
            }
            let same_type = |number: i64| match over.kind {
                Kind::Int(_) => Kind::Int(number),
                Kind::Byte(_) => Kind::Byte(number as u8),
                Kind::Uint64(_) => Kind::Uint64(number.cast_unsigned()),
                _ => Kind::Int64(number),
            };
            let numbers = (0..i64::try_from(count).unwrap_or(i64::MAX)).map(same_type);
            self.repeat(scope, block, numbers.map(|kind| (Value::NIL, Value::new(kind))), out)?
        } else if over.is_nil() {
            false
        } else {
            let cause = text!["range can't iterate over ", over.to_text()?];
            return Err(Fault::new(cause).about(over.path()));
        };
        if ran_once {
            return Ok(Exit::Done);
        }
        // In Go, a `break` in the `else` of a loop leaves that loop, not the one around it.
        let exit = self.run(scope, &block.otherwise, out)?;
        Ok(if exit == Exit::Break { Exit::Done } else { exit })
    }

    /// Runs a loop's body for each key and item, and says whether there were any.
    fn repeat(
        &mut self,
        scope: Scope,
        block: &Block,
        items: impl Iterator<Item = (Value, Value)>,
        out: &mut TextBuilder,
    ) -> Result<bool, Fault> {
        let mut ran_once = false;
        for (key, item) in items {
            ran_once = true;
            self.context.budget.spend(1)?;
            let item = item.boxed(true);
            self.arrive_at(block.extent);
            self.context.note_read(&item);
            for (target, value) in block.condition.targets.iter().rev().zip([&item, &key]) {
                *self.variable(scope, *target)? = value.clone();
            }
            if self.run(Scope { dot: &item, ..scope }, &block.body, out)? == Exit::Break {
                break;
            }
        }
        Ok(ran_once)
    }
}
