//! Phrases that several rules share, so that they speak alike.

use std::ops::Range;

use crate::finding::{Draft, Report, Severity};
use helmloupe_analysis::consumer::{Basis, Config, ConfigId, Slot};
use helmloupe_analysis::{Analysis, Arrival, Fate, arrivals};
use helmloupe_dialects as dialects;
use helmloupe_text::text;
use helmloupe_text::{Placement, Role, Span, Text};

const LONGEST_QUOTE: usize = 72;

/// Who reads a config, as the subject of a sentence.
pub fn reader(config: &Config) -> String {
    let Some(consumer) = &config.consumer else { return "its consumer".into() };
    match (consumer.program.as_deref(), consumer.dialect) {
        (Some(program), dialect) if program.eq_ignore_ascii_case(dialect.name) => program.into(),
        (Some(program), dialect) => format!("{program} ({})", dialect.name),
        _ if config.slot == Slot::Manifest => "Kubernetes".into(),
        (_, dialect) if *dialect == dialects::KUBELET => "the kubelet".into(),
        (_, dialect) if *dialect == dialects::SHELL => "the shell".into(),
        (_, dialect) if *dialect == dialects::URL => "a URL parser".into(),
        (_, dialect) if consumer.is_guess() => format!("{} (a guess)", dialect.name),
        (_, dialect) => dialect.name.into(),
    }
}

/// A config's name, as the object of a sentence.
pub fn title(config: &Config) -> String {
    match config.slot {
        Slot::Manifest => "the manifest".into(),
        _ if config.is_read_as(&dialects::URL) => format!("the URL in {}", config.name),
        _ if config.name.contains(' ') => format!("the {}", config.name),
        _ => config.name.clone(),
    }
}

/// A text in backticks, on one line and not too long to read.
pub fn quoted(text: &Text) -> Text {
    let line = text.line_around(0).end;
    let is_boundary = |at: &usize| text.as_bytes().get(*at).is_none_or(|byte| byte & 0xC0 != 0x80);
    let end = (0..=line.min(LONGEST_QUOTE)).rfind(is_boundary).unwrap_or(0);
    text![
        "`",
        text.slice(0..end),
        if end < text.as_bytes().trim_ascii_end().len() { "…`" } else { "`" }
    ]
}

/// What a consumer makes of a spoilt value. Of a secret it gives only the length.
pub fn misreading(analysis: &Analysis, config: &Config, arrival: &Arrival) -> Text {
    let (reader, expected) = (reader(config), arrival.expected());
    let what = match arrival.origin.value() {
        Some(value) if let Some(embedded) = &arrival.embedded => {
            format!("`{}` in `{}`", embedded.name.to_str(), value.path)
        }
        Some(value) if value.role == Role::Key => format!("the key of `{}`", value.path),
        Some(value) => format!("`{}`", value.path),
        None => "a value".into(),
    };
    let [read, written] = [&arrival.read, &expected].map(|text| text.to_str().chars().count());
    let is_secret = arrival.embedded.is_some() || analysis.secrets().hides(&arrival.origin);
    let is_long = expected.len() > LONGEST_QUOTE || expected.as_bytes().contains(&b'\n');
    match &arrival.fate {
        Fate::Expanded(_) if is_secret => text![format!("{reader} expands part of {what}")],
        Fate::Expanded(range) => {
            text![
                format!("{reader} expands "),
                quoted(&config.text.slice(range.clone())),
                format!(" in {what}")
            ]
        }
        _ if read == 0 => text![format!("{reader} reads nothing of {what}")],
        _ if !is_secret && !is_long => {
            text![format!("{reader} reads {what} as "), quoted(&arrival.read)]
        }
        _ if read < written => {
            text![format!("{reader} reads {what} as {read} of its {written} characters")]
        }
        _ => text![format!("{reader} reads {what} as a different value")],
    }
}

/// How sure a fault is, given how sure the consumer is. `also_fails` says whether another dialect
/// would get the config wrong too.
pub fn certainty(config: &Config, also_fails: impl Fn(&Config) -> bool) -> Severity {
    match &config.consumer {
        Some(consumer)
            if consumer.rivals.iter().any(|rival| !also_fails(&config.read_as(rival))) =>
        {
            Severity::Note
        }
        Some(consumer) if consumer.basis < Basis::Content && consumer.rivals.is_empty() => {
            Severity::Error
        }
        _ => Severity::Warning,
    }
}

/// [`certainty`] that a value is spoilt.
pub fn certainty_of_damage(analysis: &Analysis, id: ConfigId, arrival: &Arrival) -> Severity {
    certainty(&analysis.configs[id], |other| {
        let same_place = |_: &Config, placement: &Placement<'_>| {
            placement.range().contains(&arrival.range.start)
        };
        other.reading.error.is_some()
            || arrivals(other, analysis.passed_on(id), same_place)
                .iter()
                .any(|a| a.fate.is_damage())
    })
}

/// Plain manifests get their values from variables, and have no template functions to advise.
pub fn for_subject(analysis: &Analysis, advice: &'static str) -> &'static str {
    match analysis.input.chart() {
        Some(_) => advice,
        None => "a variable is put in as it is: quote it here, or escape its value",
    }
}

/// Where bytes were typed, if that is not the place that wrote them: a line of a values file.
pub fn typed_at(config: &Config, range: Range<usize>) -> Option<Span> {
    config.text.origin_at(range.start).filter(|origin| origin.carries_value())?;
    config.text.spelt_at(range)
}

/// Adds the finding for a spoilt value: what was written, what is read, and where.
pub fn report_damage<'r>(
    analysis: &Analysis,
    report: &'r mut Report<'_>,
    id: ConfigId,
    arrival: &Arrival,
) -> Draft<'r> {
    let severity = certainty_of_damage(analysis, id, arrival);
    let (config, range) = (&analysis.configs[id], arrival.range.clone());
    // The action that prints a whole config says nothing of one line in it.
    let typed = arrival.embedded.as_ref().and_then(|_| typed_at(config, range.clone()));
    let span = typed.or_else(|| config.text.written_at(range.clone()));
    report
        .add(severity, span, misreading(analysis, config, arrival))
        .config(id, range)
        .origin(&arrival.origin)
        .compared(arrival.expected(), &arrival.read)
}
