//! Judging one assertion. The verdicts are helm-unittest's; the words are not.

mod compare;
mod configs;
mod documents;
mod findings;
mod select;
mod vacuous;
mod values;

use std::cell::RefCell;

use crate::case::Case;
use crate::miss::Miss;
use crate::render::Output;
use crate::snapshot::Taker;
use crate::suite::{Assertion, Check};
use helmloupe_template::pattern::Pattern;
use helmloupe_text::{Text, text};

pub enum Verdict {
    Passed,
    /// Its selector found no document, which the test allows.
    Skipped,
    Failed(Vec<Miss>),
}

/// One assertion, and all that it is judged by.
pub struct Trial<'a> {
    pub assertion: &'a Assertion,
    pub case: &'a Case<'a>,
    pub output: &'a Output,
    pub snapshots: &'a Taker<'a>,
    /// Why it passes whatever the chart renders, if it does.
    pub doubt: RefCell<Option<String>>,
}

impl Trial<'_> {
    /// The render must have succeeded, if the assertion [needs that](Assertion::needs_output).
    pub fn judge(&self) -> Verdict {
        match self.misses() {
            Ok(None) => Verdict::Skipped,
            Ok(Some(misses)) if misses.is_empty() => Verdict::Passed,
            Ok(Some(misses)) => Verdict::Failed(misses),
            Err(miss) => Verdict::Failed(vec![*miss]),
        }
    }

    fn misses(&self) -> Result<Option<Vec<Miss>>, Box<Miss>> {
        if let Check::Finding(filter) = &self.assertion.check {
            return Ok(Some(self.findings(filter)));
        }
        match (&self.output.failure, self.assertion.expects_failure()) {
            (None, true) => return Err(Box::new(Miss::new("the chart renders without an error"))),
            (Some(failure), true) if let Some(message) = &failure.message => {
                return Ok(Some(Vec::from_iter(self.error_message(message))));
            }
            _ => {}
        }
        let mut selected = self.select()?;
        if selected.is_empty() && self.case.test.skips_empty {
            return Ok(None);
        } else if let Check::Arrives(value) = &self.assertion.check {
            return self.arrival(value, &selected).map(Some);
        } else if let Some(name) = &self.assertion.config {
            selected = self.configs(name, selected)?;
        } else if selected.is_empty() {
            return Ok(Some(self.of_template(&[], &[])));
        }
        let of_template = |it: &select::Selected| {
            let misses = self.of_template(&it.all, &it.chosen).into_iter();
            let template = Some(it.template.clone());
            misses.map(move |miss| Miss { template: template.clone(), ..miss })
        };
        Ok(Some(selected.iter().flat_map(of_template).collect()))
    }

    /// For a render that failed, as the assertion expects.
    fn error_message(&self, actual: &Text) -> Option<Miss> {
        let Check::Fails { message, pattern } = &self.assertion.check else { return None };
        let (fits, wanted) = match (message, pattern) {
            (None, None) => return None,
            (Some(_), Some(_)) => {
                return Some(Miss::new("give `errorMessage` or `errorPattern`, not both"));
            }
            (Some(message), _) => (*actual == message.as_str(), message),
            // A pattern may also be meant word for word.
            (_, Some(pattern)) => {
                let matches =
                    Pattern::compile(pattern.as_bytes()).is_ok_and(|it| it.is_match(actual));
                (matches || actual.to_str().contains(pattern), pattern)
            }
        };
        (fits == self.assertion.is_negated).then(|| Miss {
            span: self.output.failure.as_ref().and_then(|it| it.problem.span.clone()),
            wanted: Some(wanted.clone()),
            ..Miss::new(text![
                if fits { "the error is: " } else { "the error is another: " },
                actual
            ])
        })
    }

    /// The words for what was found, if that is not what the assertion wants.
    fn unless_wanted(&self, is_so: bool, if_so: &str, if_not: &str) -> Option<String> {
        (is_so == self.assertion.is_negated).then(|| if is_so { if_so } else { if_not }.into())
    }
}
