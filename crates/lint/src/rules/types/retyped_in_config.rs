use super::landing::{Landing, landings};
use super::spelling::{Loss, Meaning};
use helmloupe_analysis::Analysis;

use crate::edits::{Fault, Proposal, escaping};
use crate::finding::{Report, Severity};
use crate::rules::{Rule, wording};
use helmloupe_formats::yaml;
use helmloupe_text::data::Type;
use helmloupe_text::text;
use helmloupe_text::{Layer, Origin, Role, Text, ValueOrigin};

rule! {
    /// A string is printed without quotes, and its consumer reads a number, a bool or null.
    ///
    /// The quotes in a values file do not reach the output. In a YAML config `"1.10"` is then 1.1,
    /// `"0123"` is 83 and `"no"` is false. The same happens in text that a template prints and then
    /// reads with `fromYaml`.
    ///
    /// Charts often keep numbers and bools as strings on purpose, so `"8080"` and `"true"` are fine,
    /// unless the setting is a password, an ID or the like.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    /// data:
    ///   app.yaml: |
    ///     version: {{ .Values.version }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// version: "1.10"
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    /// data:
    ///   app.yaml: |
    ///     version: {{ .Values.version | quote }}
    /// ```
    pub struct RetypedInConfig = "type/retyped-in-config";
}

impl Rule for RetypedInConfig {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for landing in landings(analysis, is_string_like_other_type) {
            let Some(value) = landing.origin.value() else { continue };
            let is_decoded = value.typed != landing.text();
            let decoded = is_decoded.then(|| yaml::plain_type(value.typed.as_bytes()));
            let Some(kind) = decoded.or_else(|| landing.read_as()) else { continue };
            // A schema lets null pass, and so does a string of Go.
            let is_text = || landing.config.keeps_spelling(landing.range.start);
            if !is_decoded && kind != Type::Null && (landing.has_schema(analysis) || is_text()) {
                continue;
            }
            let Some(severity) = severity(&landing, value, kind) else { continue };
            let (what, spelling) = match kind {
                Type::Bool(truth) => ("the bool", truth.to_string()),
                Type::Int(number) => ("the number", number.to_string()),
                _ => kind
                    .number()
                    .map_or(("", "null".into()), |number| ("the number", number.to_string())),
            };
            let read = Text::with_origin(spelling, Some(landing.origin.clone()));
            let start = format!(
                "{} reads the string {} as {what}",
                if is_decoded { "`fromYaml`".into() } else { wording::reader(landing.config) },
                landing.subject()
            );
            landing
                .report(
                    analysis,
                    report,
                    severity,
                    text![start.trim_end(), " ", wording::quoted(&read)],
                )
                .compared(
                    Text::with_origin(value.typed.as_bytes(), Some(landing.origin.clone())),
                    read,
                )
                .help("pass it through `quote`");
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        escaping::anywhere(fault)
    }
}

/// As it was typed, or as the number or bool that `fromYaml` made of it.
fn is_string_like_other_type(origin: &Origin, bytes: &[u8]) -> bool {
    let Some(value) = origin.value().filter(|value| value.role == Role::String) else {
        return false;
    };
    let typed = value.typed.as_bytes();
    if typed != bytes && !origin.steps().any(|(function, _)| function.starts_with("fromYaml")) {
        return false;
    }
    match (yaml::plain_type(typed), yaml::plain_type(bytes)) {
        (Type::String, _) => false,
        (before, after) => {
            before == after || before.number().is_some_and(|it| Some(it) == after.number())
        }
    }
}

fn severity(landing: &Landing<'_>, value: &ValueOrigin, kind: Type) -> Option<Severity> {
    let typed = value.typed.to_str();
    let meaning =
        if value.password_like { Meaning::Identifier } else { Meaning::of(&landing.context()) };
    let is_identifier = meaning == Meaning::Identifier;
    let if_users = if value.layer == Layer::User { Severity::Warning } else { Severity::Note };
    match (kind, kind.number().and_then(|number| Loss::of(&typed, number))) {
        (Type::Null, _) => Some(if is_identifier { if_users } else { Severity::Note }),
        (Type::Bool(truth), _) if !typed.eq_ignore_ascii_case(&truth.to_string()) => Some(if_users),
        (Type::Bool(_), _) => None,
        (Type::Int(_) | Type::Uint(_), Some(Loss::Digits)) | (_, None) => {
            is_identifier.then_some(if_users)
        }
        (_, Some(loss)) => {
            loss.matters(meaning, meaning == Meaning::FileMode).then_some(Severity::Warning)
        }
    }
}
