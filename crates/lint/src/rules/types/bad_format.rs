use super::landing::artifacts;
use crate::finding::{Report, Severity};
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_text::Artifact;
use helmloupe_text::text;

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
}
