use super::landing::artifacts;
use crate::edits::{Aim, Fault, Proposal, operand};
use crate::finding::{Finding, Report, Severity};
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_text::text;
use helmloupe_text::{Artifact, Role};

rule! {
    /// `printf` printed a complaint such as `%!s(float64=0)` instead of failing.
    ///
    /// Every number in a values file is a float, so neither `%s` nor `%d` takes it, while the same
    /// number from `--set` suits `%d`. The other causes are an unset value, and a format with more
    /// or fewer verbs than arguments.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    /// data:
    ///   address: {{ printf "db:%d" .Values.port | quote }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// port: 5432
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
    ///   address: {{ printf "db:%d" (int .Values.port) | quote }}
    /// ```
    pub struct BadFormat = "type/bad-format";
}

impl BadFormat {
    /// Whether the verb of one of its findings got no value: `%!s(<nil>)`.
    pub fn is_about_nil(analysis: &Analysis, finding: &Finding) -> bool {
        finding.marks.first().is_some_and(|mark| {
            analysis.configs[mark.config].text.slice(mark.range.clone()).to_str().contains("<nil>")
        })
    }
}

impl Rule for BadFormat {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for landing in artifacts(analysis, &[Artifact::BadVerb]) {
            let printed = landing.text();
            let complaint = printed.to_str();
            let is_about_format =
                ["MISSING)", "NOVERB)", "(EXTRA ", "(BAD"].iter().any(|it| complaint.contains(it));
            let is_value_the_format =
                is_about_format && !complaint.contains("(EXTRA ") && landing.origin.carries_value();
            let (subject, help) = match complaint.split_once('(').map_or("", |(_, cause)| cause) {
                _ if is_value_the_format => (
                    format!("a `%` in {}", landing.subject()),
                    "pass the value as an argument of `%s`, not as the format",
                ),
                _ if is_about_format => {
                    ("a format".into(), "give `printf` exactly one argument for each verb")
                }
                "<nil>)" => (
                    landing.subject(),
                    "set the value, or give it a `default` or make it `required`",
                ),
                _ if complaint.starts_with("%!s(float64") && landing.origin.carries_value() => {
                    (landing.subject(), "quote it in the values, or print it with `%v`")
                }
                _ if complaint.starts_with("%!d") => {
                    (landing.subject(), "pass it through `int64` first")
                }

                _ => (landing.subject(), "print it with `%v`"),
            };
            let message =
                text![format!("`printf` turns {subject} into "), wording::quoted(&printed)];
            let (text, start) = (&landing.config.text, landing.range.start);
            let format = text.origin_at(start.saturating_sub(1)).and_then(|origin| origin.file());
            landing
                .report(analysis, report, Severity::Warning, message)
                .related(
                    format.and_then(|_| text.spelt_at(start.saturating_sub(1)..start)),
                    "printed after this",
                )
                .help(help);
        }
    }

    /// For `%d`, then for `%s`.
    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        let value = fault.value().filter(|value| value.role == Role::Number)?;
        // `int64` would cut a fraction off.
        let is_whole = value.typed.to_str().parse::<i64>().is_ok();
        let pipelines: &[_] =
            if is_whole { &["int64", "toString", "int64 | toString"] } else { &["toString"] };
        let mut all = Vec::new();
        for read in operand::reads(fault) {
            all.extend(pipelines.iter().map(|pipeline| {
                let edits = operand::piped(&read, pipeline);
                Proposal::new(format!("pass it through `{pipeline}`"), edits, Aim::Marks)
            }));
        }
        Some(all)
    }
}
