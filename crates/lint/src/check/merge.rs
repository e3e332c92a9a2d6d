//! One fault gives one finding: the cause and not its effects, however often the output repeats it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::finding::{Family, Finding, Mark, Page, Related, Relation};
use crate::rules::{
    BadFormat, DroppedNull, JoinedLines, LostOnLoad, MissingKey, MissingObject, PrintedNil,
    PrintedNothing, ReadAsValue, RequiredField, RetypedKey, TemplateFailed, ValueCutShort,
};
use helmloupe_analysis::Analysis;

/// The rules whose fault is that something is absent, which one edit fixes for all its uses.
const ABOUT_ABSENCE: &[&Page] = &[
    TemplateFailed::PAGE,
    PrintedNil::PAGE,
    PrintedNothing::PAGE,
    MissingKey::PAGE,
    MissingObject::PAGE,
];

/// The rules that tell why a program refuses the setting on a line.
const GARBLE_A_LINE: &[&Page] = &[ReadAsValue::PAGE, JoinedLines::PAGE];

/// Takes the findings in the order of their rules, causes first.
pub fn one_for_each_fault(analysis: &Analysis, mut findings: Vec<Finding>) -> Vec<Finding> {
    // A note never stands in for something louder.
    findings.sort_by_key(|finding| !finding.is_loud());
    let mut kept: Vec<Finding> = Vec::new();
    let mut by_place: FxHashMap<_, usize> = FxHashMap::default();
    let mut values_on_lines = FxHashMap::default();
    let mut explained = FxHashSet::default();
    let mut garbled_lines: FxHashMap<_, usize> = FxHashMap::default();
    let mut first_refusal = None;
    for finding in findings {
        // Without a place, or with a whole config typed as one value, only the message tells two
        // findings apart.
        let is_vague = finding.span.is_none() || finding.page.family == Family::Setting;
        let message = is_vague.then(|| finding.message.clone());
        let place = (finding.rule(), finding.span.clone(), finding.value.clone(), message);
        if let Some(&at) = by_place.get(&place) {
            kept[at].severity = kept[at].severity.max(finding.severity);
            explained.extend(broken_config(analysis, &finding));
            kept[at].marks.extend(finding.marks);
            continue;
        }
        let line =
            finding.span.as_ref().map(|span| (span.file.name().to_owned(), span.start().line));
        let is_effect = finding.value.clone().zip(line).is_some_and(|key| {
            *values_on_lines.entry(key).or_insert(finding.rule()) != finding.rule()
        });
        let is_explained =
            broken_config(analysis, &finding).is_some_and(|config| !explained.insert(config));
        if finding.page.family == Family::Setting {
            let cause = lines_of(analysis, &finding).find_map(|line| garbled_lines.get(&line));
            if let Some(cause) = cause.and_then(|at| kept.get_mut(*at)) {
                cause.severity = cause.severity.max(finding.severity);
                continue;
            }
        }
        let is_refusal = |it: &Finding| it.page.family == Family::Kubernetes;
        let rivals = if is_refusal(&finding) {
            0..first_refusal.unwrap_or(kept.len())
        } else {
            first_refusal.unwrap_or(kept.len())..kept.len()
        };
        let same = kept[rivals]
            .iter_mut()
            .find(|it| is_refusal(it) != is_refusal(&finding) && is_about_same_field(it, &finding));
        if let Some(first) = same {
            first.severity = first.severity.max(finding.severity);
        } else if !is_effect && !is_explained {
            first_refusal = first_refusal.or(is_refusal(&finding).then_some(kept.len()));
            by_place.insert(place, kept.len());
            if finding.is_loud() && GARBLE_A_LINE.contains(&finding.page) {
                garbled_lines.extend(lines_of(analysis, &finding).map(|line| (line, kept.len())));
            }
            kept.push(finding);
        }
    }
    without_repeats(analysis, kept)
}

/// The config and the start of the line of each of a finding's marks.
fn lines_of(analysis: &Analysis, finding: &Finding) -> impl Iterator<Item = (usize, usize)> {
    finding.marks.iter().map(|mark| {
        (mark.config, analysis.configs[mark.config].text.line_around(mark.range.start).start)
    })
}

/// A rule that knows why a field is wrong, and one that knows that Kubernetes refuses it, tell of
/// one fault.
fn is_about_same_field(first: &Finding, later: &Finding) -> bool {
    // What a comment swallowed is missing from its manifest.
    let is_swallowed = first.page.family == Family::Comment && later.page == RequiredField::PAGE;
    let overlap = |a: &Mark, b: &Mark| {
        let overlaps = a.range.start < b.range.end && b.range.start < a.range.end;
        a.config == b.config && (overlaps || is_swallowed)
    };
    first.is_loud() && first.marks.iter().any(|a| later.marks.iter().any(|b| overlap(a, b)))
}

/// Folds into one finding the uses of what is absent, and the failures of a value that was cut off.
fn without_repeats(analysis: &Analysis, findings: Vec<Finding>) -> Vec<Finding> {
    let is_cut_on_loading = |it: &Finding| {
        [ValueCutShort::PAGE, LostOnLoad::PAGE, RetypedKey::PAGE, DroppedNull::PAGE]
            .contains(&it.page)
            && it.marks.is_empty()
    };
    let (mut kept, rest): (Vec<_>, Vec<_>) = findings.into_iter().partition(is_cut_on_loading);
    let cut: FxHashMap<_, _> = kept.iter().map(|it| it.value.clone()).zip(0..).collect();
    let causes = kept.len();
    let mut absent = FxHashMap::default();
    for finding in rest {
        let cause = cut
            .get(&finding.value)
            .filter(|_| {
                is_about_absence(analysis, &finding) || broken_config(analysis, &finding).is_some()
            })
            .copied();
        let is_refusal =
            finding.page.family == Family::Setting || broken_config(analysis, &finding).is_some();
        let cause = cause.or_else(|| {
            kept[..causes].iter().position(|it| is_refusal && is_needed_at(it, &finding))
        });
        let at = cause.or_else(|| {
            let fault = (finding.rule(), finding.value.clone(), finding.message.clone());
            is_about_absence(analysis, &finding).then(|| *absent.entry(fault).or_insert(kept.len()))
        });
        match at.and_then(|at| kept.get_mut(at)) {
            Some(first) => absorb(first, finding),
            None => kept.push(finding),
        }
    }
    kept
}

/// Whether `effect` is about text that needs the value which `cause` says is lost.
fn is_needed_at(cause: &Finding, effect: &Finding) -> bool {
    let mut places = effect.span.iter().chain(effect.related.iter().map(|it| &it.span));
    places.any(|place| {
        let mut needs = cause.related.iter().map(|it| &it.span);
        needs.any(|it| {
            it.file.name() == place.file.name() && place.range().contains(&it.range().start)
        })
    })
}

fn is_about_absence(analysis: &Analysis, finding: &Finding) -> bool {
    let is_nil = || finding.page == BadFormat::PAGE && BadFormat::is_about_nil(analysis, finding);
    (ABOUT_ABSENCE.contains(&finding.page) || is_nil())
        && (finding.value.is_some() || finding.page.family == Family::Reference)
}

fn absorb(first: &mut Finding, other: Finding) {
    let message = if other.rule() == first.rule() { "also here".into() } else { other.message };
    first.severity = first.severity.max(other.severity);
    first.marks.extend(other.marks);
    let own = other.span.map(|span| Related { span, relation: Relation::Context, message });
    for place in own.into_iter().chain(other.related) {
        let is_known = first.related.iter().any(|known| known.span == place.span);
        if !is_known && first.span.as_ref() != Some(&place.span) {
            first.related.push(place);
        }
    }
}

/// The config that a finding is about, if that does not parse. Notes about its values aside, the
/// first finding there is taken as the reason.
fn broken_config(analysis: &Analysis, finding: &Finding) -> Option<usize> {
    let config = finding.marks.first()?.config;
    let may_explain = finding.is_loud() || finding.page.family != Family::Fallback;
    (may_explain && analysis.configs[config].reading.error.is_some()).then_some(config)
}
