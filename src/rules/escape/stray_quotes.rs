use crate::analysis::{Analysis, Fate};
use crate::consumer::{Config, Slot};
use crate::finding::{Report, Severity};
use crate::rules::{Rule, wording};
use crate::text::{Origin, Placement};

rule! {
    /// The quotes around a value arrive as part of it.
    ///
    /// Java properties and Python's configparser have no quotes, and neither has the content of a
    /// Secret. Quoting twice has the same effect anywhere.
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
            let severity =
                wording::certainty_of_damage(analysis, *id, arrival).min(Severity::Warning);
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
        for (id, config) in analysis.configs() {
            let Some(value) = quoted_entry(config) else { continue };
            let message = format!(
                "`{}` arrives in {} with quotes around it",
                path(value.origin()),
                config.name
            );
            report
                .in_config(Severity::Warning, id, value.range(), message)
                .origin(value.origin())
                .compared(config.text.slice(value.range()), &config.text)
                .help("quote once, and last: `| b64enc | quote`");
        }
    }
}

/// The value that is a whole entry but for the marks that `quote` put around it.
fn quoted_entry(config: &Config) -> Option<Placement<'_>> {
    let value = config
        .text
        .placements()
        .next()
        .filter(|_| config.slot == Slot::Entry && config.consumer.is_none())?;
    let is_whole = value.range() == (1..config.text.trim().len().saturating_sub(1));
    let is_quoted =
        matches!(config.text.as_bytes().trim_ascii_end(), [a @ (b'"' | b'\''), .., z] if a == z);
    let by_function =
        value.origin().steps().any(|(function, _)| matches!(function, "quote" | "squote"));
    (is_whole && is_quoted && by_function).then_some(value)
}
