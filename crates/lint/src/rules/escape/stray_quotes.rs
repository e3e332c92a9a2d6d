use super::verbatim::Verbatim;
use crate::edits::{Fault, Proposal, encoders};
use crate::finding::{Report, Severity};
use crate::rules::{Rule, wording};
use helmloupe_analysis::consumer::Config;
use helmloupe_analysis::{Analysis, Fate};
use helmloupe_text::{Origin, Placement, Text};

rule! {
    /// The quotes around a value arrive as part of it.
    ///
    /// Java properties and Python's configparser have no quotes, and neither has the content of a
    /// Secret or a container's argument. Quoting twice has the same effect anywhere.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/secret.yaml
    /// apiVersion: v1
    /// kind: Secret
    /// metadata:
    ///   name: database
    /// data:
    ///   password: {{ .Values.password | quote | b64enc }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// password: hunter2
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/secret.yaml
    /// apiVersion: v1
    /// kind: Secret
    /// metadata:
    ///   name: database
    /// data:
    ///   password: {{ .Values.password | b64enc | quote }}
    /// ```
    pub struct StrayQuotes = "escape/stray-quotes";
}

impl Rule for StrayQuotes {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let path = |origin: &Origin| {
            origin.value().map(|value| value.path.to_string()).unwrap_or_default()
        };
        for (id, arrival) in analysis.damage().iter().filter(|(_, a)| a.fate == Fate::KeepsQuotes) {
            let config = &analysis.configs[*id];
            let loudest = if is_quoted_twice_on_purpose(&arrival.origin)
                || is_substituted_by_flux(config, arrival.range.start)
            {
                Severity::Note
            } else {
                Severity::Warning
            };
            let severity = wording::certainty_of_damage(analysis, *id, arrival).min(loudest);
            let message = format!(
                "{} reads the quotes as part of `{}`",
                wording::reader(config),
                path(&arrival.origin)
            );
            report
                .in_config(severity, *id, arrival.range.clone(), message)
                .origin(&arrival.origin)
                .compared(arrival.expected(), &arrival.read)
                .help("leave these quotes out");
        }
        for string in Verbatim::all(analysis) {
            let text = string.text(analysis);
            let Some((value, severity)) = quoted_value(string, text) else { continue };
            let message = format!(
                "`{}` arrives in {} with quotes around it",
                path(value.origin()),
                string.title(analysis)
            );
            let help = match string {
                Verbatim::Argument { .. } => {
                    "no shell removes them here: quote the whole argument, or nothing"
                }
                _ => "quote once, and last",
            };
            string
                .report(analysis, report, severity, value.range().start, message)
                .compared(text.slice(value.range()), text)
                .help(help);
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        Some(encoders::one_less(fault))
    }
}

/// The value that is a whole string, or all after its `--flag=`, but for the quotes around it.
fn quoted_value<'a>(string: Verbatim<'_>, text: &'a Text) -> Option<(Placement<'a>, Severity)> {
    let bytes = text.as_bytes().trim_ascii_end();
    let mark = *bytes.last().filter(|mark| b"\"'".contains(mark))?;
    let value = text.placements().next().filter(|value| value.range().end + 1 == bytes.len())?;
    let before = bytes[..value.range().start].strip_suffix(&[mark])?;
    let steps = || value.origin().steps().map(|(function, _)| function);
    let is_stray = match string {
        Verbatim::Argument { .. } => {
            matches!(before, [b'-', flag @ .., b'='] if !flag.contains(&b' ') && !flag.contains(&b'='))
        }
        _ => before.is_empty() && steps().any(|function| matches!(function, "quote" | "squote")),
    };
    // A program that is given a list or JSON text may well parse it.
    let is_parsed =
        steps().any(|function| function.ends_with("Json")) || value.bytes().contains(&b',');
    let is_meant = is_parsed || is_quoted_twice_on_purpose(value.origin());
    is_stray.then_some((value, if is_meant { Severity::Note } else { Severity::Warning }))
}

/// `quote | quote` in one action is how a template hands a program a JSON string.
fn is_quoted_twice_on_purpose(origin: &Origin) -> bool {
    origin.action().is_some_and(|action| action.source().matches("quote").count() > 1)
}

/// Flux pastes these variables into YAML text, where a number needs its quotes to stay a string.
fn is_substituted_by_flux(config: &Config, at: usize) -> bool {
    config
        .reading
        .documents
        .iter()
        .any(|root| root.path_to(at).keys().skip(1).take(2).eq(["substitute", "postBuild"]))
}
