//! One template running another: `template`, `include` and `tpl`. Each takes its `.` off the stack.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use super::memo::{Known, Tracing};
use super::no_value::without_no_value;
use super::{Evaluator, Scope};
use crate::error::Lack;
use crate::limits::DEEPEST_INCLUDE;
use crate::set::{self, Defined};
use crate::syntax::{Body, Extent, Tree};
use crate::value::Watch;
use crate::{Fault, Value};
use helmloupe_formats::go_syntax::quoted;
use helmloupe_text::text;
use helmloupe_text::{Effect, Frame, Text, TextBuilder};

/// An error lists this many of the calls that led to it, which in a runaway recursion is plenty.
const LONGEST_CHAIN: usize = 32;

static TPL: LazyLock<Text> = LazyLock::new(|| "tpl".into());

impl Evaluator<'_> {
    pub(super) fn include(
        &mut self,
        scope: &Scope,
        call: Extent,
        name: Text,
    ) -> Result<Text, Fault> {
        self.calling(scope, call, &name, |this| {
            this.check_recursion(&name)?;
            match !this.local_templates.is_empty() || this.context.has_changed_a_list.get() {
                true => this.captured(|this, out| this.run_named(&name, out)),
                false => this.remembered(&name),
            }
        })
    }

    fn remembered(&mut self, name: &Text) -> Result<Text, Fault> {
        let condition = |this: &Self| this.context.recorder()?.open_condition();
        let noted = condition(self);
        let tracing = self.is_traced().then_some(Tracing { is_in_condition: noted.is_some() });
        let key = match self.memo.get(name, &self.stack[self.stack.len() - 1], tracing) {
            Ok(known) => {
                // The limits hold for a chart whether or not origins are kept.
                self.context.budget.spend(known.steps)?;
                known.validity.rely_on();
                self.stack.pop();
                return Ok(match known.frame.as_ref().zip(self.frame.as_ref()) {
                    Some((first, again)) => {
                        known.output.map_origins(|it| it?.recalled(first, again))
                    }
                    None => known.output.clone(),
                });
            }
            Err(key) => key,
        };
        let (outer, before) = (Watch::begin(), self.context.budget.spent());
        let output = self.captured(|this, out| this.run_named(name, out));
        // What it added to the condition around it would be missing the next time.
        if let (Some(validity), Ok(output)) = (outer.end(), &output)
            && condition(self) == noted
        {
            let (output, steps) = (output.clone(), self.context.budget.spent() - before);
            self.memo.add(key, Known { output, steps, validity, frame: self.frame.clone() });
        }
        output
    }

    pub(super) fn tpl(&mut self, scope: &Scope, call: Extent, source: Text) -> Result<Text, Fault> {
        self.context.budget.spend_bytes(source.len())?;
        let bytes = source.as_bytes();
        if !memchr::memchr_iter(b'{', bytes).any(|at| bytes.get(at + 1) == Some(&b'{')) {
            self.pop();
            return Ok(self.cleaned(source));
        }
        let output = self.calling(scope, call, &TPL, |this| this.run_text(&source));
        let output = output.map_err(|fault| fault.about(Value::from(source).path()))?;
        Ok(if self.is_traced() { output.staged("tpl", Effect::Change) } else { output })
    }

    pub(super) fn run_text(&mut self, source: &Text) -> Result<Text, Fault> {
        let (tree, outer) = (self.parse(source)?, self.local_templates.len());
        if !tree.defines.is_empty() {
            self.local_templates.push((Rc::clone(&tree), source.clone()));
        }
        let main = Defined { body: &tree.main, store: &tree.store, source };
        let output = self.captured(|this, out| this.run_body(&TPL, main, out));
        self.local_templates.truncate(outer);
        output.map(|output| self.cleaned(output))
    }

    fn cleaned(&self, output: Text) -> Text {
        if self.context.settings.host.is_some() { output } else { without_no_value(output) }
    }

    fn parse(&mut self, source: &Text) -> Result<Rc<Tree>, Fault> {
        if let Some(tree) = self.parsed.get(source) {
            return Ok(Rc::clone(tree));
        }
        // A tree is many times the size of its source, and is kept.
        self.context.budget.spend(source.len())?;
        let host = self.context.settings.host.as_ref().map(|host| host.functions());
        let tree = Rc::new(set::parse(source, host)?);
        set::check_functions(&tree, source, self.context.settings.helm)?;
        self.parsed.insert(source.clone(), Rc::clone(&tree));
        Ok(tree)
    }

    /// Runs the call of a template, making it known to origins and to errors.
    pub(super) fn calling<T>(
        &mut self,
        scope: &Scope,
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

    pub(super) fn run_named(&mut self, name: &Text, out: &mut TextBuilder) -> Result<(), Fault> {
        let shared = self.templates.get(name.as_bytes());
        if self.is_traced() && !self.called.contains_key(name) {
            let name = Text::plain(name.as_bytes());
            self.called.insert(name, shared.map(|defined| defined.source.clone()));
        }
        let local = self.local_templates.iter().rev().find_map(|(tree, source)| {
            let counts = |body: &Body| !body.is_blank || shared.is_none();
            let at = tree.defines.iter().position(|(known, body)| known == name && counts(body))?;
            Some((Rc::clone(tree), at, source.clone()))
        });
        match (local, shared) {
            (Some((tree, at, source)), _) => {
                let (body, store) = (&tree.defines[at].1, &tree.store);
                self.run_body(name, Defined { body, store, source: &source }, out)
            }
            (None, Some(defined)) => self.run_body(name, defined, out),
            (None, None) => Err(Fault::new(text!["no template ", quoted(name), " is defined"])
                .lacking(Lack::Definition(name.clone()))),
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
        Defined { body, store, source }: Defined,
        out: &mut TextBuilder,
    ) -> Result<(), Fault> {
        self.top().set_boxed(false);
        let (base, dot) = (self.stack.len() - 1, self.top().clone());
        self.stack.resize_with(base + body.slots, || Value::NIL);
        self.context.callers.borrow_mut().push(name.clone());
        let outer = self.context.recorder().map(|mut recorder| recorder.enter(source));
        let ran = self.run(&Scope { store, source, base, dot: &dot }, body.statements, out);
        if let Some((mut recorder, outer)) = self.context.recorder().zip(outer) {
            recorder.place = outer;
        }
        self.context.callers.borrow_mut().pop();
        self.stack.truncate(base);
        ran.map(drop)
    }
}
