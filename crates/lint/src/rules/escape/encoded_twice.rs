use super::verbatim::Verbatim;
use crate::edits::{Fault, Proposal, encoders};
use crate::finding::{Report, Severity};
use crate::rules::Rule;
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{Config, Slot};
use helmloupe_dialects as dialects;
use helmloupe_formats::Shape;
use helmloupe_text::data::{Node, Type};
use helmloupe_text::{Effect, Origin, Text};

rule! {
    /// A value is encoded twice and decoded once.
    ///
    /// Kubernetes encodes `stringData` itself, so `b64enc` there delivers base64 to the pod. And
    /// `toJson` or `toYaml` of a value that is already such text makes the whole file one string.
    /// An entry whose name says that it holds base64 is left alone.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/secret.yaml
    /// apiVersion: v1
    /// kind: Secret
    /// metadata:
    ///   name: cache
    /// stringData:
    ///   password: {{ .Values.password | b64enc | quote }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// password: quiet-meadow-61
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/secret.yaml
    /// apiVersion: v1
    /// kind: Secret
    /// metadata:
    ///   name: cache
    /// stringData:
    ///   password: {{ .Values.password | quote }}
    /// ```
    pub struct EncodedTwice = "escape/encoded-twice";
}

impl Rule for EncodedTwice {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for (id, config) in analysis.configs().filter(|(_, config)| config.slot == Slot::Entry) {
            let whole = 0..config.text.len();
            if let Some((origin, severity, help)) = still_base64(analysis, config) {
                let message = format!("the pod gets {} in base64", config.name);
                report.in_config(severity, id, whole, message).origin(origin).help(help);
            } else if let Some(origin) = base64_from_the_start(analysis, config) {
                let message = format!("the pod gets {} base64-encoded twice", config.name);
                report
                    .in_config(Severity::Warning, id, whole, message)
                    .origin(origin)
                    .help("leave `b64enc` out, or decode it first with `b64dec`");
            } else if let Some((origin, function)) = one_string(config) {
                let (message, help) = one_string_wording(&config.name, function);
                report.in_config(Severity::Warning, id, whole, message).origin(origin).help(help);
            }
        }
        for string in Verbatim::all(analysis) {
            if let Some(function) = json_in_a_string(string.text(analysis)) {
                let (message, help) = one_string_wording(&string.title(analysis), function);
                string.report(analysis, report, Severity::Warning, 1, message).help(help);
            }
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        Some(encoders::one_less(fault))
    }
}

fn one_string_wording(title: &str, function: &str) -> (String, String) {
    (
        format!(
            "{title} is one string, because `{function}` was given text that is already encoded"
        ),
        format!("leave `{function}` out, or apply it only to a value that is not a string"),
    )
}

/// The function that made a JSON string of a value that is JSON text.
fn json_in_a_string(text: &Text) -> Option<&'static str> {
    let origin =
        text.origin_at(1).filter(|_| matches!(text.as_bytes(), [b'"', b'{' | b'[', .., b'"']))?;
    let (function, _) = origin.steps().find(|(function, _)| function.ends_with("Json"))?;
    (dialects::JSON.read)(&origin.value()?.typed).error.is_none().then_some(function)
}

fn still_base64<'a>(
    analysis: &Analysis,
    config: &'a Config,
) -> Option<(&'a Origin, Severity, &'static str)> {
    let secret = analysis.resource_of(config).filter(|resource| resource.is_core("Secret"))?;
    let origin = config.text.origin_at(0)?;
    let (_, plain) = origin.wrapped().filter(|(function, _)| *function == "b64enc")?;
    let rest = config.text.slice(config.text.runs().first()?.range().end..config.text.len());
    let name = config.name.to_ascii_lowercase();
    // Random bytes are often wanted in base64, as keys and cookie secrets.
    let is_meant =
        ["base64", "b64", "encoded"].iter().any(|word| name.contains(word)) || plain.is_unstable();
    // Whoever writes `b64enc` inside a value, for `tpl`, wants the value to be base64.
    let is_asked_for =
        origin.writers().any(|site| site.source.origins().any(Origin::carries_value));
    if is_meant || is_asked_for || !rest.trim().is_empty() {
        return None;
    }
    if secret.node.at(&["stringData", &config.name]).is_some() {
        return Some((
            origin,
            Severity::Warning,
            "leave `b64enc` out, or move the entry to `data`",
        ));
    }
    let is_password = plain.placements().next().is_some() && name.contains("pass");
    Some((
        origin,
        if is_password { Severity::Warning } else { Severity::Note },
        "apply `b64enc` once",
    ))
}

/// `-----BEGIN` in base64.
const ENCODED_PEM: &[u8] = b"LS0tLS1CRUdJT";

/// The origin of an entry that is still the base64 of a certificate, or of the cluster's own entry.
fn base64_from_the_start<'a>(analysis: &Analysis, config: &'a Config) -> Option<&'a Origin> {
    analysis.resource_of(config).filter(|resource| resource.is_core("Secret"))?;
    let is_pem_file = [".crt", ".key", ".pem"].iter().any(|ending| config.name.ends_with(ending));
    let is_looked_up = |object: &Node| {
        object.get("kind").and_then(Node::as_str) == Some("Secret")
            && object.at(&["data", &config.name]).is_some_and(|entry| *entry.text() == config.text)
    };
    let is_encoded = (is_pem_file && config.text.as_bytes().starts_with(ENCODED_PEM))
        || analysis.input.options.cluster.iter().any(is_looked_up);
    config.text.origin_at(0).filter(|_| is_encoded)
}

/// The value that is a whole structured file, and the function that made a string of it.
fn one_string(config: &Config) -> Option<(&Origin, &'static str)> {
    let dialect = config.dialect().filter(|dialect| dialect.shape == Shape::Tree)?;
    let root = config.reading.root().filter(|root| root.kind() == Some(Type::String))?;
    let origin = root.text().placements().next()?.origin();
    let (function, _) = origin.steps().filter(|(_, effect)| *effect == Effect::Encode).last()?;
    let inner = (dialect.read)(root.text());
    inner.root().filter(|inner| inner.is_map() || inner.is_list()).map(|_| (origin, function))
}
