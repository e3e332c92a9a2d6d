use crate::analysis::{Analysis, Fate};
use crate::dialect;
use crate::finding::Report;
use crate::rules::{Rule, wording};

rule! {
    /// A ` #` in a value starts a YAML comment, which cuts the value short.
    ///
    /// The manifest or config is still valid, so nothing complains.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: portal
    /// data:
    ///   banner: {{ .Values.banner }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// banner: "Questions go to #helpdesk"
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: portal
    /// data:
    ///   banner: {{ .Values.banner | quote }}
    /// ```
    pub struct ValueCutShort = "comment/value-cut-short";
}

impl Rule for ValueCutShort {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for (id, arrival) in analysis.damage() {
            let config = &analysis.configs[*id];
            if matches!(arrival.fate, Fate::CutByComment(_))
                && config.dialect().is_some_and(dialect::Dialect::is_yaml)
            {
                let severity = wording::certainty_of_damage(analysis, *id, arrival);
                report
                    .in_config(
                        severity,
                        *id,
                        arrival.range.clone(),
                        wording::misreading(analysis, config, arrival),
                    )
                    .origin(&arrival.origin)
                    .compared(arrival.expected(), &arrival.read)
                    .label("`#` starts a comment here")
                    .help("pass it through `quote`");
            }
        }
    }
}
