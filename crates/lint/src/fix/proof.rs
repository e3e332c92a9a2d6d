//! Proving a repair, by rendering with it.
//!
//! The finding must be gone, no new one may appear, and whatever was read correctly must be read
//! the same: under the values that show the fault, and under every other set at hand.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::files::{edited, with_files};
use super::proposal::{Aim, Fault, Proposal};
use super::readings::{self, Licence};
use crate::check::{check, check_rules};
use crate::finding::{Finding, Mark, Page};
use helmloupe_analysis::consumer::ConfigId;
use helmloupe_analysis::{Analysis, Arrival, Fate};
use helmloupe_text::data::{Node, Style};
use helmloupe_text::{Role, SourceFile, Text, ValuePath};

/// A spelling that carries this carries any password.
const WORST_VALUE: &str = r#"a$$b$C'd"e\f #g;h%i&j<k/l"#;

/// Any quoting carries this. Escapes that do not are meant for quotes which are not there.
const MILD_VALUE: &str = "a b;c#d&e";

const MOST_CULPRITS: usize = 8;

/// A render before the repair.
pub struct Witness<'a> {
    pub analysis: &'a Analysis,
    findings: OnceLock<Vec<Finding>>,
}

impl<'a> Witness<'a> {
    pub fn of(analysis: &'a Analysis) -> Self {
        Self { analysis, findings: OnceLock::new() }
    }

    /// All of them, whatever the user chose to ignore.
    pub fn findings(&self) -> &[Finding] {
        self.findings.get_or_init(|| check(self.analysis))
    }

    /// The render with the files edited, if that harms nothing. `goal` must be gone from it.
    fn after(
        &self,
        files: &[Arc<SourceFile>],
        rule: &str,
        aim: &Aim,
        goal: Option<&Finding>,
    ) -> Option<Analysis> {
        let after = self.analysis.again(with_files(&self.analysis.input, files)?);
        let wrong = self.findings().iter().filter(|it| it.is_loud() || it.rule() == rule);
        let licence = Licence::new(wrong.flat_map(|finding| &finding.marks), aim);
        let is_sound = (after.renders() || !self.analysis.renders())
            && readings::are_kept(self.analysis, &after, &licence)
            && self.has_nothing_new(&after, goal);
        is_sound.then_some(after)
    }

    fn has_nothing_new(&self, after: &Analysis, goal: Option<&Finding>) -> bool {
        let is_goal =
            |it: &Finding| goal.is_some_and(|goal| is_alike(it, goal) && it.span == goal.span);
        let mut old: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for finding in self.findings().iter().filter(|it| !is_goal(it)) {
            old.entry(likeness(finding)).or_default().push(finding.severity);
        }
        let found = check(after);
        found.iter().all(|new| {
            let old = old.entry(likeness(new)).or_default();
            let known = old.iter().rposition(|severity| *severity >= new.severity);
            known.map(|at| old.remove(at)).is_some()
                || !new.is_loud()
                    && new.family() == "fallback"
                    && goal.is_none_or(|it| !is_alike(it, new))
                || goal.is_some_and(|goal| self.hid(goal, new))
        })
    }

    /// Whether `new` is another value's own fault, which could not be seen while `goal` kept the
    /// config from parsing.
    fn hid(&self, goal: &Finding, new: &Finding) -> bool {
        let is_broken = |mark: &Mark| self.analysis.configs[mark.config].reading.error.is_some();
        let line = |finding: &Finding| finding.span.as_ref().map(|span| span.start().line);
        goal.marks.iter().any(is_broken)
            && new.value.is_some()
            && new.value != goal.value
            && line(new) != line(goal)
    }
}

/// Edits move lines, so a finding is known again by its rule, its value and its file.
fn likeness(finding: &Finding) -> (&str, &Option<ValuePath>, Option<&str>) {
    (finding.rule(), &finding.value, finding.span.as_ref().map(|span| span.file.name()))
}

fn is_alike(a: &Finding, b: &Finding) -> bool {
    likeness(a) == likeness(b)
}

/// The first proposal that is proven. Of the spellings of a value, one that would carry any other
/// value too is preferred, and one in the template to one in the values.
pub fn best(
    finding: &Finding,
    proposals: Vec<Proposal>,
    showing: &Witness<'_>,
    others: &[&Witness<'_>],
) -> Option<Proposal> {
    let fault = Fault { analysis: showing.analysis, finding };
    let mut second_best = None;
    for proposal in proposals {
        let (rule, aim) = (finding.rule(), &proposal.aim);
        if matches!(aim, Aim::Respelling) && second_best.is_some() {
            break;
        }
        let Some(files) = edited(&proposal.edits) else { continue };
        let Some(after) = showing.after(&files, rule, aim, Some(finding)) else { continue };
        let must_deliver = matches!(aim, Aim::Delivery | Aim::Respelling);
        let after = if must_deliver { without_other_culprits(fault, after) } else { after };
        if must_deliver && !delivers(fault, &after)
            || others.iter().any(|other| other.after(&files, rule, aim, None).is_none())
        {
            continue;
        }
        if !matches!(aim, Aim::Delivery) || carries_anything(fault, &after) {
            return Some(proposal);
        }
        if second_best.is_none() && !spoils_mild_text(fault, &after) {
            second_best = Some(proposal);
        }
    }
    second_best
}

/// A config that another value still breaks shows nothing of this one, so those are made harmless.
fn without_other_culprits(fault: Fault<'_>, mut after: Analysis) -> Analysis {
    let blames = |page: &Page| {
        ["escape/value-breaks-config", "render/invalid-manifest"].contains(&page.name)
    };
    for _ in 0..MOST_CULPRITS {
        let culprits = check_rules(&after, blames).into_iter().filter_map(|finding| finding.value);
        let others = culprits.filter(|path| Some(path) != fault.finding.value.as_ref());
        let changes: Vec<_> = others.map(|path| (path, string("harmless"))).collect();
        match (!changes.is_empty()).then(|| after.with_values(&changes)).flatten() {
            Some(cured) => after = cured,
            None => break,
        }
    }
    after
}

fn string(text: &str) -> Node {
    Node::string(Text::from(text), Style::DoubleQuoted, 0..0)
}

/// Whether the consumer now reads the value as the template had it before. No finding is not
/// enough: a `replace` that the consumer does not undo would pass for a deliberate change.
fn delivers(fault: Fault<'_>, after: &Analysis) -> bool {
    let Some(origin) = fault.origin() else { return false };
    let meant: Vec<_> =
        origin.stages().into_iter().map(|(stage, _)| stage.trim_ascii_end()).collect();
    let reads = reads(fault, after);
    reads.iter().any(|read| meant.contains(&read.as_bytes().trim_ascii_end()))
}

fn carries_anything(fault: Fault<'_>, after: &Analysis) -> bool {
    let Some(value) = fault.value().filter(|value| value.role == Role::String) else { return true };

    let tried = after.with_values(&[(value.path.clone(), string(WORST_VALUE))]);
    tried.is_some_and(|tried| reads(fault, &tried).iter().any(|read| read == WORST_VALUE))
}

fn spoils_mild_text(fault: Fault<'_>, after: &Analysis) -> bool {
    let (Some(path), Some(mark)) = (&fault.finding.value, fault.finding.marks.first()) else {
        return false;
    };
    after.with_values(&[(path.clone(), string(MILD_VALUE))]).is_some_and(|tried| {
        fault.analysis.counterpart(mark.config, &tried).is_some_and(|(id, config)| {
            let is_spoilt = |it: &Arrival| it.origin.path() == Some(path) && it.fate.is_damage();
            config.reading.error.is_some() || tried.arrivals(id).iter().any(is_spoilt)
        })
    })
}

/// What the last consumers on its way read of the value, in the marked config or inside it.
fn reads(fault: Fault<'_>, after: &Analysis) -> Vec<Text> {
    let path = fault.finding.value.as_ref();
    let mut marked = fault.finding.marks.first().map(|mark| mark.config);
    // The kubelet's reading comes and goes with a `$`, and takes what is inside it along.
    while let Some(id) = marked.filter(|id| fault.analysis.counterpart(*id, after).is_none()) {
        marked = fault.analysis.configs[id].parent;
    }
    let counterpart = marked.and_then(|id| fault.analysis.counterpart(id, after));
    counterpart.map(|(id, _)| reads_in(after, id, path)).unwrap_or_default()
}

fn reads_in(analysis: &Analysis, id: ConfigId, path: Option<&ValuePath>) -> Vec<Text> {
    let own = analysis.arrivals(id).into_iter();
    let own = own.filter(|it| {
        it.origin.path() == path && matches!(it.fate, Fate::Intact | Fate::Interpreted)
    });
    let inner = analysis.children(id).flat_map(|(child, _)| reads_in(analysis, child, path));
    // In Grafana's provisioning files a scalar keeps the `$$` that stands for a dollar sign.
    let is_doubled = analysis.configs[id].dialect().is_some_and(|it| it.name == "grafana-yaml");
    let read = |it: Arrival| match is_doubled {
        true => Text::from(it.read.to_str().replace("$$", "$")),
        false => it.read,
    };
    own.map(read).chain(inner).collect()
}
