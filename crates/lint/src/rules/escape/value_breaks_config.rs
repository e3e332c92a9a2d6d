use crate::edits::{Fault, Proposal, escaping};
use crate::finding::{Report, Severity};
use crate::rules::{Rule, blame, wording};
use helmloupe_analysis::consumer::Config;
use helmloupe_analysis::{Analysis, has_placeholder};
use helmloupe_text::text;

rule! {
    /// A value makes a config unreadable for its program.
    ///
    /// The config parses once the value is replaced with a harmless word, so the template does not
    /// spell it as the consumer needs. A password that starts with `*` is an alias to YAML, a bare
    /// `&` ends an XML file, and a `/` in a password ends a URL's login.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/secret.yaml
    /// apiVersion: v1
    /// kind: Secret
    /// metadata:
    ///   name: alerts
    /// stringData:
    ///   alertmanager.yml: |
    ///     route: {receiver: team}
    ///     receivers: [{name: team}]
    ///     global:
    ///       smtp_auth_password: {{ .Values.password }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// password: "*Rain7"
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/secret.yaml
    /// apiVersion: v1
    /// kind: Secret
    /// metadata:
    ///   name: alerts
    /// stringData:
    ///   alertmanager.yml: |
    ///     route: {receiver: team}
    ///     receivers: [{name: team}]
    ///     global:
    ///       smtp_auth_password: {{ .Values.password | quote }}
    /// ```
    pub struct ValueBreaksConfig = "escape/value-breaks-config";
}

impl Rule for ValueBreaksConfig {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for (id, config) in analysis.configs().filter(|(_, config)| config.parent.is_some()) {
            let (Some(error), Some(consumer)) = (&config.reading.error, &config.consumer) else {
                continue;
            };
            let Some(culprit) = blame::culprit(analysis, id) else { continue };
            let Some(value) = culprit.origin.value() else { continue };
            let written = &config.text.as_bytes()[culprit.range.clone()];
            // Config text that does not parse is a matter of syntax, not of spelling a value.
            let before = config.text.line_around(culprit.range.start).start..culprit.range.start;
            let is_fragment = config.text.slice(before).trim().is_empty()
                && value.role != helmloupe_text::Role::Key;
            // Alertmanager and its kin parse the YAML first, and only then the templates in it.
            let is_for_later =
                consumer.dialect.is_yaml() && written.starts_with(b"{{") && !is_a_template(config);
            if is_fragment || (has_placeholder(written) && !value.password_like && !is_for_later) {
                continue;
            }
            let severity = wording::certainty(config, |other| other.reading.error.is_some());
            let severity =
                if value.password_like { severity.max(Severity::Warning) } else { severity };
            let (reader, title) = (wording::reader(config), wording::title(config));
            let message = text![
                format!("{reader} refuses {title} because of `{}`: ", value.path),
                &error.message
            ];
            let advice = config.advice(culprit.range.clone()).unwrap_or_default();
            let finding =
                report.in_config(severity, id, culprit.range, message).origin(&culprit.origin);
            let finding = finding.help(wording::for_subject(analysis, advice));
            if let Some(next) = consumer.falls_back_to
                && let Some(misleading) = (next.read)(&config.text).error
            {
                let says = format!("it then tries {}, and logs only that error: ", next.name);
                finding.label(text![says, misleading.message]);
            }
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        escaping::anywhere(fault)
    }
}

/// Whether the chart's own text holds actions, so that some tool must run over the file first.
fn is_a_template(config: &Config) -> bool {
    let mut actions = memchr::memmem::find_iter(config.text.as_bytes(), "{{");
    actions.any(|at| config.text.origin_at(at).is_none_or(|origin| !origin.carries_value()))
}
