//! The rendered manifests and the configs inside them, masked and cut into highlighted pieces.

use std::ops::Range;

use serde::Serialize;

use super::mask::{Mask, masked_part};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{Config, ConfigId};
use helmloupe_lint::finding::{Family, Finding, Severity};
use helmloupe_text::Layer;

/// A manifest, or a config as its consumer is handed it.
#[derive(Clone, Debug, Serialize)]
pub struct ShownDocument {
    pub title: String,
    pub consumer: Option<&'static str>,
    pub is_manifest: bool,
    /// Of the findings in it.
    pub worst: Option<Severity>,
    pub lines: Vec<Vec<Piece>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Piece {
    pub text: String,
    /// `error`, `warning`, `note`, `fallback`, `comment`, `yours` or `default`.
    pub mark: Option<&'static str>,
    /// The finding's message, or the value's path.
    pub about: Option<String>,
}

struct Highlight {
    range: Range<usize>,
    mark: &'static str,
    about: Option<String>,
}

impl ShownDocument {
    /// The documents that have findings, and the others too if the output is wanted `whole`.
    pub fn all_in(
        analysis: &Analysis,
        findings: &[Finding],
        whole: bool,
        mask: &Mask<'_>,
    ) -> Vec<Self> {
        let shown = |(id, config): (ConfigId, &Config)| {
            let worst = marked(findings, id).map(|(finding, _)| finding.severity).max();
            let is_manifest = config.parent.is_none();
            let is_wanted = worst > Some(Severity::Note)
                || (whole && (is_manifest || config.is_file() || worst.is_some()));
            let resource = analysis.resource_of(config).map(|resource| resource.title());
            let title = match resource {
                Some(resource) if is_manifest => resource,
                Some(resource) => format!("{resource}, {}", config.name),
                None => config.name.clone(),
            };
            is_wanted.then(|| Self {
                title: mask.name(&title),
                consumer: config.dialect().filter(|_| !is_manifest).map(|dialect| dialect.name),
                is_manifest,
                worst,
                lines: lines(config, &highlights(config, marked(findings, id), mask), mask),
            })
        };
        analysis.configs().filter_map(shown).collect()
    }
}

/// The marks of latent findings are in another render's output.
fn marked(findings: &[Finding], id: ConfigId) -> impl Iterator<Item = (&Finding, &Range<usize>)> {
    let present = findings.iter().filter(|finding| finding.counterexample.is_none());
    present.flat_map(move |finding| {
        let marks = finding.marks.iter().filter(move |mark| mark.config == id);
        marks.map(move |mark| (finding, &mark.range))
    })
}

/// A later one is painted over an earlier one.
fn highlights<'a>(
    config: &Config,
    findings: impl Iterator<Item = (&'a Finding, &'a Range<usize>)>,
    mask: &Mask<'_>,
) -> Vec<Highlight> {
    let values = config.text.runs().iter().filter_map(|run| {
        let value = *run.origin.values().first()?;
        let mark = if value.layer == Layer::User { "yours" } else { "default" };
        Some(Highlight {
            range: run.range(),
            mark,
            about: Some(mask.name(&value.path.to_string())),
        })
    });
    let comments = config.reading.comments.iter();
    let comments = comments.map(|it| Highlight { range: it.clone(), mark: "comment", about: None });
    let mut findings: Vec<_> = findings.collect();
    findings.sort_by_key(|(finding, _)| finding.severity);
    let findings = findings.into_iter().map(|(finding, range)| Highlight {
        range: range.start..range.end.max(range.start + 1),
        mark: match finding.severity {
            _ if finding.page.family == Family::Fallback => "fallback",
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        },
        about: Some(mask.text(&finding.message)),
    });
    values.chain(comments).chain(findings).collect()
}

fn lines(config: &Config, highlights: &[Highlight], mask: &Mask<'_>) -> Vec<Vec<Piece>> {
    let bytes = config.text.as_bytes();
    let mut paint: Vec<Option<usize>> = vec![None; bytes.len()];
    for (at, Highlight { range, .. }) in highlights.iter().enumerate() {
        paint[range.start.min(bytes.len())..range.end.min(bytes.len())].fill(Some(at));
    }
    // A secret has one colour, or the colours would tell where in it the fault is.
    let hidden = mask.secrets().hidden_in_config(&config.text, &config.reading);
    for secret in &hidden {
        let top = paint[secret.clone()].iter().copied().max().flatten();
        paint[secret.clone()].fill(top);
    }
    for at in (1..bytes.len()).filter(|at| bytes[*at] & 0xC0 == 0x80) {
        paint[at] = paint[at - 1];
    }
    let (mut lines, mut line, mut start) = (Vec::new(), Vec::new(), 0);
    for stretch in paint.chunk_by(PartialEq::eq) {
        let highlight = stretch[0].map(|at| &highlights[at]);
        let text = masked_part(bytes, start..start + stretch.len(), &hidden);
        start += stretch.len();
        for (nth, part) in text.split('\n').enumerate() {
            lines.extend((nth > 0).then(|| std::mem::take(&mut line)));
            line.extend((!part.is_empty()).then(|| Piece {
                text: part.into(),
                mark: highlight.map(|highlight| highlight.mark),
                about: highlight.and_then(|highlight| highlight.about.clone()),
            }));
        }
    }
    lines.extend((!line.is_empty()).then_some(line));
    lines
}
