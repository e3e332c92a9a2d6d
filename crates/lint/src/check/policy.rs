//! The user's word on findings: their severities, and which to ignore.

use rustc_hash::FxHashMap;

use super::RulePattern;
use super::ignore_comment::IgnoreComment;
use super::ignore_entry::Ignore;
use super::root::Root;
use super::run::{check_on_all_cores, sort};
use super::written::Level;
use crate::finding::{Finding, Severity};
use crate::rules::UnusedIgnore;
use helmloupe_analysis::{Analysis, Input};
use helmloupe_text::Span;

/// Without a configuration file, only comments silence findings.
#[derive(Default)]
pub struct Policy {
    pub root: Root,
    pub severities: Vec<(RulePattern, Level)>,
    /// Each with its place in the configuration file.
    pub ignores: Vec<(Span, Ignore)>,
}

/// Findings after a [`Policy`].
#[derive(Default)]
pub struct Sifted {
    /// The worst first, and then by place.
    pub findings: Vec<Finding>,
    /// Each with the places of the ignores that cover it.
    pub silenced: Vec<(Finding, Vec<Span>)>,
}

impl Policy {
    /// The findings of an analysis, as the user configured them.
    pub fn check(&self, analysis: &Analysis) -> Vec<Finding> {
        self.apply(check_on_all_cores(analysis)).findings
    }

    pub fn apply(&self, findings: Vec<Finding>) -> Sifted {
        let mut sifted = Sifted::default();
        let mut comments = FxHashMap::default();
        for finding in findings.into_iter().filter_map(|finding| self.graded(finding)) {
            let configured = self.ignores.iter().filter(|(_, it)| it.covers(&finding, &self.root));
            let mut ignores: Vec<_> = configured.map(|(span, _)| span.clone()).collect();
            for place in finding.span.iter().chain(finding.related.iter().map(|it| &it.span)) {
                let in_file = comments
                    .entry(place.file.name().to_owned())
                    .or_insert_with(|| IgnoreComment::all_in(&place.file));
                let covering = in_file.iter().filter(|comment| comment.covers(&finding, place));
                ignores.extend(covering.map(|comment| comment.span.clone()));
            }
            match ignores.is_empty() {
                true => sifted.findings.push(finding),
                false => sifted.silenced.push((finding, ignores)),
            }
        }
        sort(&mut sifted.findings);
        sifted
    }

    /// With the severity that the narrowest pattern gives it, or `None` if that turns it off.
    fn graded(&self, finding: Finding) -> Option<Finding> {
        let matching = self.severities.iter().filter(|(rule, _)| rule.matches(finding.page));
        match matching.max_by_key(|(rule, _)| rule) {
            Some((_, level)) => Some(Finding { severity: level.severity()?, ..finding }),
            None => Some(finding),
        }
    }

    /// For each ignore comment in an input, the finding to report should no render need it.
    /// `ran` tells whether the rules of a family are part of this run.
    pub fn comments_if_unused(
        &self,
        input: &Input,
        severity: Severity,
        ran: impl Fn(&str) -> bool,
    ) -> Vec<Finding> {
        let unused = |comment: IgnoreComment| {
            self.if_unused(comment.span, &comment.rules.ok()?, severity, &ran)
        };
        IgnoreComment::all_of(input).into_iter().filter_map(unused).collect()
    }

    /// The same for the ignores in the configuration file.
    pub fn entries_if_unused(&self, ran: impl Fn(&str) -> bool) -> Vec<Finding> {
        let unused = |(span, ignore): &(Span, Ignore)| {
            self.if_unused(span.clone(), &[ignore.rule.0], Severity::Warning, &ran)
        };
        self.ignores.iter().filter_map(unused).collect()
    }

    fn if_unused(
        &self,
        span: Span,
        rules: &[RulePattern],
        severity: Severity,
        ran: impl Fn(&str) -> bool,
    ) -> Option<Finding> {
        let was_tried = |rule: &RulePattern| rule.pages().any(|page| ran(page.family()));
        let names: Vec<_> = rules.iter().map(|rule| format!("`{rule}`")).collect();
        let message = format!("there is no finding of {} here to ignore", names.join(" or "));
        let finding = Finding::new(UnusedIgnore::PAGE, severity, Some(span), message.into());
        let finding = Finding { help: Some("remove it".into()), ..finding };
        self.graded(finding).filter(|_| rules.iter().all(was_tried))
    }
}
