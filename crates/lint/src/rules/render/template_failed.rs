use crate::check::did_you_mean;
use crate::finding::{Finding, Related, Relation, Report, Severity};
use crate::rules::{Rule, definitions};
use helmloupe_analysis::Analysis;
use helmloupe_helm::render::RenderError;
use helmloupe_template::Lack;
use helmloupe_text::text;

rule! {
    /// The chart does not render.
    ///
    /// Helm stops here too. The cause is in the values, which are not YAML or do not meet the
    /// chart's schema, or in a template, which does not parse, fails while it runs, or refuses the
    /// values with `fail` or `required`. For a template, the finding gives the line, each `include`
    /// on the way there, and the value involved, and the other templates are still checked.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: mailer
    /// data:
    ///   host: {{ .Values.smtp.host | quote }}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml values.yaml
    /// smtp:
    ///   host: relay.internal
    /// ```
    pub struct TemplateFailed = "render/failed";
}

impl TemplateFailed {
    /// The finding for an error, which may have come before there was anything to analyse.
    pub fn finding(error: &RenderError) -> Finding {
        let related = |(name, span): &(_, helmloupe_text::Span)| Related {
            relation: Relation::Context,
            span: span.clone(),
            message: text!["through `", name, "`"],
        };
        Finding {
            value: error.value.clone(),
            related: error.includes.iter().map(related).collect(),
            ..Finding::new(Self::PAGE, Severity::Error, error.span.clone(), error.message.clone())
        }
    }
}

impl Rule for TemplateFailed {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let Some(rendered) = &analysis.rendered else { return };
        for error in &rendered.errors {
            let node = error.value.as_ref().and_then(|path| rendered.values.at_path(path));
            let set_at = node.and_then(|node| node.origin()?.value()?.span.clone());
            let mut finding = Self::finding(error);
            if let Some(suggestion) = nearest_definition(analysis, error) {
                finding.message = text![&finding.message, suggestion];
            }
            report.push(finding).set_at(set_at);
        }
    }
}

/// For a call of a template that is not defined.
fn nearest_definition(analysis: &Analysis, error: &RenderError) -> Option<String> {
    let Some(Lack::Definition(name)) = &error.lack else { return None };
    did_you_mean(name.as_str()?, definitions::defined_in(analysis.input.chart()?))
}
