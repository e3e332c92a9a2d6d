use crate::check::did_you_mean;
use crate::finding::{Finding, Related, Relation, Report, Severity};
use crate::rules::{Rule, definitions};
use helmloupe_analysis::Analysis;
use helmloupe_helm::render::{ErrorKind, RenderError};
use helmloupe_template::{Branch, Lack};
use helmloupe_text::{Layer, Origin, text};

/// A condition in a loop may ask about hundreds.
const MOST_VALUES: usize = 3;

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
            if error.kind == ErrorKind::Refused && error.value.is_none() {
                finding.help =
                    Some("the chart rejects these values: change them as it says".into());
                finding.related.splice(..0, conditions_of(rendered.trace.branches(), error));
            }
            report.push(finding).set_at(set_at);
        }
    }
}

/// Where the user set the values that the nearest condition around a `fail` asks about.
fn conditions_of(branches: &[Branch], error: &RenderError) -> Vec<Related> {
    let start_around = |branch: &Branch| {
        let (opening, failure) = (branch.site.span()?, error.span.as_ref()?);
        let body = opening.range().start..branch.end as usize;
        (opening.file.name() == failure.file.name() && body.contains(&failure.range().start))
            .then_some(body.start)
    };
    let around = branches.iter().filter_map(|branch| Some((start_around(branch)?, branch)));
    let nearest = around.max_by_key(|(start, _)| *start);
    let values =
        nearest.iter().flat_map(|(_, branch)| &branch.depends_on).filter_map(Origin::value);
    let yours = values.filter(|value| value.layer == Layer::User);
    yours.filter_map(|value| value.span.clone()).take(MOST_VALUES).map(Related::setting).collect()
}

/// For a call of a template that is not defined.
fn nearest_definition(analysis: &Analysis, error: &RenderError) -> Option<String> {
    let Some(Lack::Definition(name)) = &error.lack else { return None };
    did_you_mean(name.as_str()?, definitions::defined_in(analysis.input.chart()?))
}
