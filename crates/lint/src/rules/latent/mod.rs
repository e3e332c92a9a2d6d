//! What `--probe` finds: a fault that another rule reports, once a value is awkward.

mod pages;

pub use pages::{BreaksConfig, BreaksRelease, ValueChanged, ValueDropped};

use memchr::memmem;

use super::{comment, escape, fallback, syntax, types, wording};
use crate::finding::{Counterexample, Family, Finding, Page, Severity};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::Slot;
use helmloupe_text::text;
use helmloupe_text::{Layer, Text, TextBuilder, ValueOrigin, ValuePath};

/// Whether a rule's findings can be the work of an awkward value, or of a `false` or a `0`.
pub fn is_cause(page: &Page, is_falsy: bool) -> bool {
    match is_falsy {
        true => page == fallback::DroppedValue::PAGE,
        false => {
            matches!(page.family, Family::Render | Family::Comment | Family::Type | Family::Escape)
                || page == syntax::DecodingFailed::PAGE
        }
    }
}

/// Like [`is_cause`], less the rules that render again to learn which value broke a config.
pub fn is_sign(page: &Page, is_falsy: bool) -> bool {
    is_cause(page, is_falsy)
        && page.family != Family::Render
        && page != escape::ValueBreaksConfig::PAGE
}

/// The page for a finding of `analysis` that a made-up value caused.
pub fn page_for(analysis: &Analysis, cause: &Finding) -> &'static Page {
    let config = cause.marks.first().map(|mark| &analysis.configs[mark.config]);
    let broken = config.filter(|config| config.reading.error.is_some());
    let is_refused_by_server = cause.page == types::WrongType::PAGE
        || cause.page == escape::NotEncoded::PAGE && cause.severity == Severity::Error;
    match (cause.page.family, broken.map(|config| config.slot)) {
        _ if is_refused_by_server => BreaksRelease::PAGE,
        (Family::Render, _) | (_, Some(Slot::Manifest)) => BreaksRelease::PAGE,
        (_, Some(_)) => BreaksConfig::PAGE,
        (Family::Fallback, _) => ValueDropped::PAGE,
        _ => ValueChanged::PAGE,
    }
}

/// `cause`, which is a finding of `analysis`, as a fault that waits for its value.
pub fn finding(
    analysis: &Analysis,
    cause: &Finding,
    example: Counterexample,
    is_key: bool,
) -> Finding {
    let page = page_for(analysis, cause);
    // A setting that is left out when it is false may be just what the chart means.
    let is_left_out =
        page == ValueDropped::PAGE && cause.actual.as_ref().is_none_or(Text::is_empty);
    let is_mild = page == BreaksRelease::PAGE || is_left_out;
    let loudest = if is_mild { Severity::Note } else { Severity::Warning };
    let shown = |text: &Option<Text>| text.as_ref().map(unmasked);
    Finding {
        page,
        severity: cause.severity.min(loudest),
        message: message(analysis, cause, &example, is_key),
        label: shown(&cause.label),
        setting: shown(&cause.setting),
        expected: shown(&cause.expected),
        actual: shown(&cause.actual),
        help: shown(&cause.help),
        // They are bytes of another render.
        marks: Vec::new(),
        counterexample: Some(example),
        ..cause.clone()
    }
}

fn message(analysis: &Analysis, cause: &Finding, example: &Counterexample, is_key: bool) -> Text {
    let path = cause.value.clone().unwrap_or_default();
    let value = wording::quoted(&Text::plain(&example.value));
    let condition = match path.parent().filter(|_| is_key) {
        Some(map) => text![format!("if `{map}` has the key "), value],
        None => text![format!("if `{path}` is "), value],
    };
    let config = cause.marks.first().map(|mark| &analysis.configs[mark.config]);
    let is_misread =
        [escape::ValueChanged::PAGE, comment::ValueCutShort::PAGE].contains(&cause.page);
    let outcome = match config.zip(cause.actual.as_ref()) {
        // The cause's own words take the value for a secret.
        Some((config, read)) if is_misread && Some(read) != cause.expected.as_ref() => {
            let read = if read.is_empty() { "nothing".into() } else { wording::quoted(read) };
            text![wording::reader(config), " reads ", read]
        }
        _ if cause.page.family == Family::Fallback => {
            match cause.actual.as_ref().filter(|it| !it.is_empty()) {
                Some(stand_in) => {
                    text!["the template puts ", wording::quoted(stand_in), " in its place"]
                }
                None => "the template treats it as unset".into(),
            }
        }
        _ => cause.message.clone(),
    };
    text![condition, ", ", unmasked(&with_it_for(&path, &outcome))]
}

/// The condition has just named the value.
fn with_it_for(path: &ValuePath, text: &Text) -> Text {
    let names =
        [format!("the string `{path}`"), format!("the key of `{path}`"), format!("`{path}`")];
    let place = |name: &String| {
        memmem::find(text.as_bytes(), name.as_bytes()).map(|at| at..at + name.len())
    };
    match names.iter().find_map(place) {
        Some(name) => text![text.slice(0..name.start), "it", text.slice(name.end..text.len())],
        None => text.clone(),
    }
}

/// Without the origins of made-up values, which are no secret however password-like their path.
pub fn unmasked(text: &Text) -> Text {
    let is_made_up = |value: &&ValueOrigin| value.layer == Layer::User && value.span.is_none();
    let (mut plain, mut done) = (TextBuilder::new(), 0);
    for run in text.runs() {
        let values = run.origin.values();
        if !values.is_empty() && values.iter().all(is_made_up) {
            plain.push_slice(text, done..run.range().start);
            plain.push(&text.as_bytes()[run.range()]);
            done = run.range().end;
        }
    }
    plain.push_slice(text, done..text.len());
    plain.finish()
}
