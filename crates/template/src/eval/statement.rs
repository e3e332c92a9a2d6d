//! Text, actions and blocks.

use super::{Evaluator, Pushed, Scope};
use crate::error::Lack;
use crate::syntax::{Block, Invocation, Keyword, Parts, Statement};
use crate::trace::BlockShape;
use crate::{Fault, Kind, PointKind, Value};
use helmloupe_text::TextBuilder;
use helmloupe_text::text;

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
        scope: &Scope,
        statements: Parts<Statement>,
        out: &mut TextBuilder,
    ) -> Ran {
        for statement in &scope.store[statements] {
            if let Some(reached) = &mut self.reached
                && let Some(extent) = statement.extent(scope.store)
            {
                reached.note(scope.source, extent, PointKind::Statement);
            }
            match statement {
                Statement::Text(extent) => {
                    self.write_text(scope, *extent, out)
                        .map_err(|fault| scope.blame(*extent, fault))?;
                }
                Statement::Action(extent, pipeline) => {
                    self.commands(scope, pipeline.commands)?;
                    let last = self.stack.len() - 1;
                    if let [target] = scope.store[pipeline.targets] {
                        let slot = self.target_slot(scope, &target)?;
                        self.stack.swap(slot, last);
                    } else {
                        let printed = self.print(scope, *extent, &self.stack[last], out);
                        printed.map_err(|fault| scope.blame(*extent, fault))?;
                    }
                    self.stack.truncate(last);
                }
                Statement::Block(block) => {
                    let block = &scope.store[*block];
                    match self.nested(|this| this.block(scope, block, out)) {
                        Ok(Exit::Done) => {}
                        ran => return ran.map_err(|fault| scope.blame(block.extent, fault)),
                    }
                }
                Statement::Template(invocation) => {
                    let Invocation { extent, name, argument } = &scope.store[*invocation];
                    match argument {
                        Some(pipeline) => self.pipeline(scope, pipeline)?,
                        None => self.stack.push(Value::NIL),
                    }
                    self.calling(scope, *extent, name, |this| this.run_named(name, out))?;
                }
                Statement::Break => return Ok(Exit::Break),
                Statement::Continue => return Ok(Exit::Continue),
            }
        }
        Ok(Exit::Done)
    }

    fn block(&mut self, scope: &Scope, block: &Block, out: &mut TextBuilder) -> Ran {
        match self.is_traced() {
            true => self.traced_condition(scope, block)?,
            false => self.pipeline(scope, &block.condition)?,
        }
        if let Some(host) = &self.context.settings.host {
            let checked = host.check_condition(&self.stack[self.stack.len() - 1]);
            checked.map_err(|fault| scope.blame(block.extent, fault))?;
        }
        let is_true = block.keyword != Keyword::Range && self.top().is_true();
        if block.keyword != Keyword::Range {
            self.note_way(scope, block, is_true);
        }
        match block.keyword {
            Keyword::Range => {
                let over = self.pop();
                self.range(scope, block, &over, out)
            }
            Keyword::With if is_true => {
                let dot = self.pop();
                self.run(&Scope { dot: &dot, ..*scope }, block.body, out)
            }
            _ => {
                self.stack.truncate(self.stack.len() - 1);
                self.run(scope, if is_true { block.body } else { block.otherwise }, out)
            }
        }
    }

    #[inline]
    fn note_way(&mut self, scope: &Scope, block: &Block, is_entered: bool) {
        if let Some(reached) = &mut self.reached {
            let way = if is_entered { PointKind::Entered } else { PointKind::Skipped };
            reached.note(scope.source, block.extent, way);
        }
    }

    fn traced_condition(&mut self, scope: &Scope, block: &Block) -> Pushed {
        self.context.recorder().iter_mut().for_each(|recorder| recorder.begin_condition());
        let pushed = self.pipeline(scope, &block.condition);
        let value = self.stack.last().filter(|_| pushed.is_ok());
        self.arrive_at(block.extent);
        if let Some(mut recorder) = self.context.recorder() {
            let (keyword, end, has_else) = (block.keyword.name(), block.end, block.has_else);
            recorder.end_condition(BlockShape { keyword, end, has_else }, value);
        }
        if let Some(value) = value.filter(|it| !it.is_true() && block.keyword != Keyword::Range) {
            self.context.note_passed_over(block.keyword.name(), value, None);
        }
        pushed
    }

    fn range(&mut self, scope: &Scope, block: &Block, over: &Value, out: &mut TextBuilder) -> Ran {
        let over = over.underlying();
        let ran_once = if let Some(map) = over.as_map() {
            let entries = map.entries().into_iter();
            self.repeat(scope, block, entries.map(|(key, value)| (key.into(), value)), out)?
        } else if let Some(list) = over.to_list() {
            self.repeat(scope, block, (0..).map(Value::int).zip(list.iter().cloned()), out)?
        } else if let Some(count) = over.as_integer() {
            if scope.store[block.condition.targets].len() > 1 {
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
            return Err(Fault::new(cause).about(over.path()).lacking(Lack::Collection));
        };
        if ran_once {
            return Ok(Exit::Done);
        }
        self.note_way(scope, block, false);
        // In Go, a `break` in the `else` of a loop leaves that loop, not the one around it.
        let exit = self.run(scope, block.otherwise, out)?;
        Ok(if exit == Exit::Break { Exit::Done } else { exit })
    }

    /// Runs a loop's body for each key and item, and says whether there were any.
    fn repeat(
        &mut self,
        scope: &Scope,
        block: &Block,
        items: impl Iterator<Item = (Value, Value)>,
        out: &mut TextBuilder,
    ) -> Result<bool, Fault> {
        let mut ran_once = false;
        for (key, item) in items {
            ran_once = true;
            self.note_way(scope, block, true);
            self.context.budget.spend(1)?;
            let item = item.boxed(true);
            self.arrive_at(block.extent);
            self.context.note_read(&item);
            let targets = scope.store[block.condition.targets].iter().rev();
            for (target, value) in targets.zip([&item, &key]) {
                let slot = self.target_slot(scope, target)?;
                self.stack[slot] = value.clone();
            }
            if self.run(&Scope { dot: &item, ..*scope }, block.body, out)? == Exit::Break {
                break;
            }
        }
        Ok(ran_once)
    }
}
