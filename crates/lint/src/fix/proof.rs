//! Choosing among the proposed fixes of a finding, by rendering with each.
//!
//! The finding must be gone, no new one may appear, and whatever was read correctly must be read
//! the same: under the values that show the fault, and under every other set at hand.

use std::sync::Arc;

use super::files::EditedFiles;
use super::witness::{Reload, Trial, Witness};
use super::{document, ownership};
use crate::check::check_rules;
use crate::edits::{Aim, Fault, Proposal, ValuesEdit};
use crate::finding::{Edit, Finding, Fix, Page};
use crate::rules::{self, InvalidManifest, ValueBreaksConfig};
use helmloupe_analysis::consumer::ConfigId;
use helmloupe_analysis::{Analysis, Arrival, Fate, Input, Subject};
use helmloupe_formats::yaml;
use helmloupe_helm::chart::UserValues;
use helmloupe_text::data::{Node, Style};
use helmloupe_text::{Role, Text, ValuePath};

/// A spelling that carries this carries any password.
const WORST_VALUE: &str = r#"a$$b$C'd"e\f #g;h%i&j<k/l"#;

/// Any quoting carries this. Escapes that do not are meant for quotes which are not there.
const MILD_VALUE: &str = "a b;c#d&e";

const MOST_CULPRITS: usize = 8;

/// Tells whether the other releases allow an edit.
type Consent<'a> = dyn Fn(&Trial<'_>) -> bool + 'a;

/// Proves fixes for one release.
pub struct Prover<'a> {
    own: Witness<'a>,
    /// The chart without the user's values, if there are any. It has other users too.
    defaults: Option<Analysis>,
}

impl<'a> Prover<'a> {
    pub fn new(analysis: &'a Analysis, reload: &'a Reload<'a>) -> Self {
        let has_values = analysis.input.values().is_some_and(|it| !it.layers().is_empty());
        let defaults = with_values(&analysis.input, |_| UserValues::default());
        let defaults = defaults.filter(|_| has_values).map(|input| analysis.again(input));
        Self { own: Witness::of(analysis, reload), defaults }
    }

    pub fn findings(&self) -> &[Finding] {
        self.own.findings()
    }

    /// `finding` is one of the release's own, or of its probe.
    pub fn fix(&self, finding: &Finding, others_allow: &Consent<'_>) -> Option<Fix> {
        let is_allowed = |trial: &Trial<'_>| {
            self.defaults_allow(trial) && self.other_phases_allow(trial) && others_allow(trial)
        };
        let Some(example) = &finding.counterexample else {
            return best(finding, &self.own, &is_allowed);
        };
        let with_example = |values: &UserValues| {
            let settings = example.settings.iter();
            settings.fold(values.clone(), |all, (path, node)| all.with_value(path, node.clone()))
        };
        let reload = |files: &EditedFiles| with_values(&self.own.input_with(files)?, with_example);
        let probed = self.own.analysis.with_values(&example.settings)?;
        let showing = Witness::of(&probed, &reload);
        let cause = showing.findings().iter().find(|it| is_same_place(it, finding))?;
        best(cause, &showing, &|trial| self.own.is_unharmed_by(trial) && is_allowed(trial))
    }

    /// An upgrade reads the same values as an install, and so do the hooks that a flag leaves out.
    fn other_phases_allow(&self, trial: &Trial<'_>) -> bool {
        let own = &self.own.analysis.input;
        if own.chart().is_none() || trial.files.iter().all(|file| file.is_template_of(own)) {
            return true;
        }
        let is_whole = !own.options.no_hooks && !own.options.skip_tests;
        let mut phases =
            [false, true].into_iter().filter(|it| !is_whole || *it != own.options.is_upgrade);
        phases.all(|is_upgrade| {
            let in_phase = |mut input: Input| {
                let options = &mut input.options;
                (options.is_upgrade, options.no_hooks, options.skip_tests) =
                    (is_upgrade, false, false);
                input
            };
            let reload = |files: &EditedFiles| self.own.input_with(files).map(in_phase);
            let before = self.own.analysis.again(in_phase(own.clone()));
            !before.renders() || Witness::of(&before, &reload).is_unharmed_by(trial)
        })
    }

    fn defaults_allow(&self, trial: &Trial<'_>) -> bool {
        self.defaults.as_ref().is_none_or(|defaults| {
            let reload = |files: &EditedFiles| files.applied_to(&defaults.input);
            Witness::of(defaults, &reload).is_unharmed_by(trial)
        })
    }
}

fn with_values(input: &Input, change: impl Fn(&UserValues) -> UserValues) -> Option<Input> {
    let (chart, values) = (Arc::clone(input.chart()?), change(input.values()?));
    Some(input.with_subject(Subject::Chart { chart, values }))
}

/// Whether two findings, of two renders, are about one value on one line.
pub fn is_same_place(a: &Finding, b: &Finding) -> bool {
    let line = |it: &Finding| {
        it.span.as_ref().map(|span| (span.file.name().to_owned(), span.start().line))
    };
    a.value == b.value && line(a) == line(b)
}

/// The first proposal that is proven. Of the spellings of a value, one that would carry any other
/// value too is preferred, and one in the template to one in the values.
fn best(finding: &Finding, showing: &Witness<'_>, is_allowed: &Consent<'_>) -> Option<Fix> {
    let fault = Fault { analysis: showing.analysis, finding };
    let accepted = |it: Proposal| Fix { title: it.title.into(), edits: it.edits };
    let mut second_best = None;
    for proposal in rules::proposals(fault) {
        let aim = &proposal.aim;
        if matches!(aim, Aim::Respelling) && second_best.is_some() {
            break;
        }
        let Some(files) = EditedFiles::of(&proposal.edits) else { continue };
        let input = &fault.analysis.input;
        if files.iter().any(|file| ownership::is_off_limits(&file.before, input))
            || rewrites_a_variable(fault, &proposal)
            || !files.iter().all(|file| document::is_kept(file, &proposal, input))
        {
            continue;
        }
        let is_rename = matches!(proposal.values_edit, ValuesEdit::Rename { .. });
        let old_key = finding.meant_key.as_ref().filter(|_| is_rename).map(|it| &it.given);
        let trial =
            Trial { files, page: finding.page, aim, old_key, keeps_course: proposal.keeps_course };
        let Some(after) = showing.without(finding, &trial) else { continue };
        let must_deliver = matches!(aim, Aim::Delivery | Aim::Respelling);
        let after = if must_deliver { without_other_culprits(fault, after) } else { after };
        if must_deliver && !delivers(fault, &after) || !is_allowed(&trial) {
            continue;
        }
        if !matches!(aim, Aim::Delivery) || carries_anything(fault, &after) {
            return Some(accepted(proposal));
        }
        if second_best.is_none() && !spoils_mild_text(fault, &after) {
            second_best = Some(proposal);
        }
    }
    second_best.map(accepted)
}

/// Whether it edits a value that a deployment tool made of something else, such as `${PASSWORD}`.
/// Today's result would take the variable's place.
fn rewrites_a_variable(fault: Fault<'_>, proposal: &Proposal) -> bool {
    let value =
        fault.value().filter(|it| matches!(it.role, Role::String | Role::Number | Role::Bool));
    let Some((value, span)) = value.and_then(|it| Some((it, it.span.as_ref()?))) else {
        return false;
    };
    let is_inside = |edit: &Edit| {
        let (own, at) = (span.range(), edit.span.range());
        edit.span.file.name() == span.file.name() && own.start <= at.end && at.start <= own.end
    };
    let is_as_typed = || {
        let reading = yaml::read(&Text::plain(&span.file.bytes()[span.range()]));
        reading.root().is_some_and(|it| it.text().trim() == value.typed.trim())
    };
    proposal.edits.iter().any(is_inside) && !is_as_typed()
}

/// A config that another value still breaks shows nothing of this one, so those are made harmless.
fn without_other_culprits(fault: Fault<'_>, mut after: Analysis) -> Analysis {
    let blames = |page: &Page| [ValueBreaksConfig::PAGE, InvalidManifest::PAGE].contains(&page);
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
    own.map(|it| it.read).chain(inner).collect()
}
