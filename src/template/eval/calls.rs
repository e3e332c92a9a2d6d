//! One template running another: `template`, `include` and `tpl`.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use super::output::without_no_value;
use super::{Evaluator, Scope};
use crate::dialect::go_syntax::quoted;
use crate::template::limits::DEEPEST_INCLUDE;
use crate::template::syntax::{Body, Extent, Tree};
use crate::template::{Fault, Outcome, Value, set};
use crate::text;
use crate::text::{Effect, Frame, Text, TextBuilder};

/// An error lists this many of the calls that led to it, which in a runaway recursion is plenty.
const LONGEST_CHAIN: usize = 32;

static TPL: LazyLock<Text> = LazyLock::new(|| "tpl".into());

impl Evaluator<'_> {
    pub(super) fn include(
        &mut self,
        scope: Scope,
        call: Extent,
        name: &Text,
        dot: &Value,
    ) -> Outcome {
        let mut output = TextBuilder::new();
        self.calling(scope, call, name, |this| {
            this.check_recursion(name)?;
            this.run_named(name, dot, &mut output)
        })?;
        Ok(output.finish().into())
    }

    pub(super) fn tpl(
        &mut self,
        scope: Scope,
        call: Extent,
        source: &Text,
        dot: &Value,
    ) -> Outcome {
        self.context.budget.spend_bytes(source.len())?;
        if memchr::memmem::find(source.as_bytes(), b"{{").is_none() {
            return Ok(without_no_value(source.clone()).into());
        }
        let output = self.calling(scope, call, &TPL, |this| this.run_text(source, dot));
        let output = output.map_err(|fault| fault.about(Value::from(source).path()))?;
        Ok(if self.is_traced() { output.staged("tpl", Effect::Change) } else { output }.into())
    }

    pub(super) fn run_text(&mut self, source: &Text, dot: &Value) -> Result<Text, Fault> {
        let (tree, outer) = (self.parse(source)?, self.local_templates.len());
        if !tree.defines.is_empty() {
            self.local_templates.push((Rc::clone(&tree), source.clone()));
        }
        let mut output = TextBuilder::new();
        let ran = self.run_body(&TPL, &tree.main, source, dot, &mut output);
        self.local_templates.truncate(outer);
        ran.map(|()| without_no_value(output.finish()))
    }

    fn parse(&mut self, source: &Text) -> Result<Rc<Tree>, Fault> {
        if let Some(tree) = self.parsed.get(source) {
            return Ok(Rc::clone(tree));
        }
        // A tree is many times the size of its source, and is kept.
        self.context.budget.spend(source.len())?;
        let tree = Rc::new(set::parse(source)?);
        self.parsed.insert(source.clone(), Rc::clone(&tree));
        Ok(tree)
    }

    /// Runs the call of a template, making it known to origins and to errors.
    pub(super) fn calling<T>(
        &mut self,
        scope: Scope,
        call: Extent,
        name: &Text,
        run: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let caller = self.frame.clone();
        if self.is_traced() {
            let frame =
                Frame { name: name.clone(), site: scope.site(call), caller: caller.clone() };
            self.frame = Some(Arc::new(frame));
        }
        let ran = self.nested(run);
        self.frame = caller;
        ran.map_err(|mut fault| {
            if fault.span.is_some() && fault.includes.len() < LONGEST_CHAIN {
                fault
                    .includes
                    .extend(scope.source.spelt_at(call.range()).map(|at| (name.clone(), at)));
            }
            scope.blame(call, fault)
        })
    }

    pub(super) fn run_named(
        &mut self,
        name: &Text,
        dot: &Value,
        out: &mut TextBuilder,
    ) -> Result<(), Fault> {
        let shared = self.templates.get(name.as_bytes());
        if self.is_traced() && !self.called.contains_key(name) {
            let name = Text::plain(name.as_bytes());
            self.called.insert(name, shared.map(|(_, source)| source.clone()));
        }
        let local = self.local_templates.iter().rev().find_map(|(tree, source)| {
            let counts = |body: &Body| !body.is_blank || shared.is_none();
            let at = tree.defines.iter().position(|(known, body)| known == name && counts(body))?;
            Some((Rc::clone(tree), at, source.clone()))
        });
        match (local, shared) {
            (Some((tree, at, source)), _) => {
                self.run_body(name, &tree.defines[at].1, &source, dot, out)
            }
            (None, Some((body, source))) => self.run_body(name, body, source, dot, out),
            (None, None) => Err(Fault::new(text!["no template ", quoted(name), " is defined"])),
        }
    }

    fn check_recursion(&self, name: &Text) -> Result<(), Fault> {
        let callers = self.context.callers.borrow();
        if callers.len() > DEEPEST_INCLUDE
            && callers.iter().filter(|caller| *caller == name).count() > DEEPEST_INCLUDE
        {
            let cause = format!(" includes itself more than {DEEPEST_INCLUDE} deep");
            return Err(Fault::limit(text!["template ", quoted(name), cause]));
        }
        self.context.budget.spend(1 + callers.len() / 64)
    }

    fn run_body(
        &mut self,
        name: &Text,
        body: &Body,
        source: &Text,
        dot: &Value,
        out: &mut TextBuilder,
    ) -> Result<(), Fault> {
        let (base, dot) = (self.stack.len(), dot.clone().boxed(false));
        self.stack.push(dot.clone());
        self.stack.resize_with(base + body.slots, || Value::NIL);
        self.context.callers.borrow_mut().push(name.clone());
        let outer = self.context.recorder().map(|mut recorder| recorder.enter(source));
        let ran = self.run(Scope { source, base, dot: &dot }, &body.statements, out);
        if let Some((mut recorder, outer)) = self.context.recorder().zip(outer) {
            recorder.place = outer;
        }
        self.context.callers.borrow_mut().pop();
        self.stack.truncate(base);
        ran.map(drop)
    }
}
