use crate::edits::{Action, Aim, Fault, Proposal, QUOTERS, encoders};
use crate::finding::{Report, Severity};
use crate::rules::{Rule, manifest};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{entries, from_base64};
use helmloupe_text::data::Type;
use helmloupe_text::text;
use helmloupe_text::{Origin, Text};

rule! {
    /// An entry of a Secret's `data` is not in base64.
    ///
    /// The API server refuses it. Worse, a password of letters and digits may happen to be valid
    /// base64, and then arrives as a few unreadable bytes. Base64 that is quoted twice is refused too.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/secret.yaml
    /// apiVersion: v1
    /// kind: Secret
    /// metadata:
    ///   name: cache
    /// data:
    ///   password: {{ .Values.password | quote }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// password: sunshine
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/secret.yaml
    /// apiVersion: v1
    /// kind: Secret
    /// metadata:
    ///   name: cache
    /// data:
    ///   password: {{ .Values.password | b64enc | quote }}
    /// ```
    pub struct NotEncoded = "escape/not-encoded";
}

impl Rule for NotEncoded {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for resource in &analysis.resources {
            for (entry, decoded) in entries(resource) {
                let written = entry.value.text();
                if let Some(inside) = base64_in_quotes(written).filter(|_| decoded.is_none()) {
                    let says = " is base64 with quotes around it, so the API server refuses it";
                    let finding = report
                        .in_resource(
                            Severity::Error,
                            resource,
                            &entry.value,
                            text![entry.name(), says],
                        )
                        .compared(&inside, written)
                        .help("quote it once");
                    inside
                        .origins()
                        .take(1)
                        .fold(finding, |finding, origin| finding.origin(origin));
                    continue;
                }
                let origin = written.origins().find(|origin| origin.carries_value());
                let (severity, says) = match &decoded {
                    _ if entry.value.kind() != Some(Type::String) => continue,
                    None if manifest::is_for_a_tool(written) => {
                        (Severity::Note, " is not base64, unless a tool fills it in")
                    }
                    None => (Severity::Error, " is not base64, so the API server refuses it"),
                    Some(decoded)
                        if decoded != written
                            && origin.is_some_and(|o| is_garbled(o, written, decoded)) =>
                    {
                        (Severity::Warning, " was not encoded, and the pod gets unreadable bytes")
                    }
                    Some(_) => continue,
                };
                let finding =
                    report.in_resource(severity, resource, &entry.value, text![entry.name(), says]);
                let finding = finding.help("pass it through `b64enc`");
                if let Some(origin) = origin {
                    finding.origin(origin);
                }
            }
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        if fault.finding.actual.as_ref().and_then(base64_in_quotes).is_some() {
            return Some(encoders::one_less(fault));
        }
        Some(fault.actions().iter().map(|action| with_base64(fault, action)).collect())
    }
}

/// Keys and keystores are binary, but a password or a user's name is text.
fn is_garbled(origin: &Origin, written: &Text, decoded: &Text) -> bool {
    const BINARY: &[&str] =
        &["encryption", "signing", "private", "master", "fernet", "shared", "salt", "cookie"];
    let name = origin
        .value()
        .and_then(|value| value.path.keys().next())
        .unwrap_or_default()
        .to_ascii_lowercase();
    let is_text = ["pass", "user", "token"].iter().any(|word| name.contains(word))
        || (origin.value().is_some_and(|value| value.password_like)
            && !BINARY.iter().any(|word| name.contains(word))
            && !written.as_bytes().ends_with(b"="));
    let is_readable = decoded.as_str().is_some_and(|text| !text.trim().contains(char::is_control));
    is_text && !is_readable && !name.contains("64")
}

fn base64_in_quotes(written: &Text) -> Option<Text> {
    let ([b'"', _, .., b'"'] | [b'\'', _, .., b'\'']) = written.as_bytes() else { return None };
    let inside = written.slice(1..written.len() - 1);
    let is_encoded = inside.origins().any(|origin| origin.wrapped().is_some())
        || from_base64(&inside).is_some_and(|it| it.as_str().is_some());
    is_encoded.then_some(inside)
}

fn with_base64(fault: Fault<'_>, action: &Action) -> Proposal {
    let at = action.find(QUOTERS).unwrap_or(action.count());
    let edits = action.insert(at, &fault.guarded(&action.span, "b64enc"));
    Proposal::new("pass it through `b64enc`", edits, Aim::Marks)
}
