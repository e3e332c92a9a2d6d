use memchr::memmem;

use super::indentation::Shift;
use crate::edits::{Fault, Proposal, layout};
use crate::finding::{Report, Severity};
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_kube::Resource;
use helmloupe_kube::schema::Problem;
use helmloupe_text::Text;
use helmloupe_text::data::{Node, Style};
use helmloupe_text::text;

rule! {
    /// A wrong `nindent` turns a block of text into fields, or joins list items into one.
    ///
    /// Both are valid YAML. Too little indentation after `|` leaves the file empty and puts its
    /// settings beside it. Too much after a list item joins the next items onto that one, so that a
    /// program gets `--a - --b` as one argument.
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
    ///     {{- toYaml .Values.config | nindent 2 }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// config:
    ///   level: info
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
    ///     {{- toYaml .Values.config | nindent 4 }}
    /// ```
    pub struct MisindentedText = "reference/misindented-text";
}

impl Rule for MisindentedText {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let mut reported: Option<&Node> = None;
        for (resource, misfit) in analysis.misfits() {
            let Problem::OutsideBlock(block) = &misfit.problem else { continue };
            if reported.replace(&block.key).is_some_and(|last| last.is(&block.key)) {
                continue;
            }
            let name = wording::quoted(block.name());
            let message = text![
                &name,
                " is empty, and ",
                wording::quoted(misfit.key.text()),
                " is a key beside it"
            ];
            Shift::relative_to(resource, &misfit.key, block.key.range().start, 2)
                .report(report, Severity::Error, message, text!["inside ", name])
                .related(resource.span_of(&block.key), "the block starts here");
        }
        for resource in
            analysis.resources.iter().filter(|it| it.kind() != "CustomResourceDefinition")
        {
            resource.node.walk(&mut |_, node| {
                let items = node.items().iter().filter(|item| may_be_several(item));
                items.for_each(|item| check_item(resource, item, report));
            });
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        layout::right_width(fault)
    }
}

/// Folding leaves a space or a line break before what began a line.
fn may_be_several(item: &Node) -> bool {
    let is_dash = |pair: &[u8]| pair[0].is_ascii_whitespace() && pair[1] == b'-';
    item.as_scalar().is_some_and(|scalar| scalar.style == Style::Plain)
        && item.text().as_bytes().windows(2).any(is_dash)
}

/// Looks for a line of a plain scalar that starts with `- `, and that another hand indented.
fn check_item(resource: &Resource, item: &Node, report: &mut Report<'_>) {
    let (text, range) = (&resource.text, item.range());
    let first_line = text.line_around(range.start);
    let starts_item = |at: &usize| {
        let line = text.line_around(*at);
        line != first_line
            && text.as_bytes()[line.start..*at].trim_ascii().is_empty()
            && resource
                .indented_by(*at)
                .is_none_or(|action| resource.indented_by(range.start) != Some(action))
    };
    let mut dashes =
        memmem::find_iter(&text.as_bytes()[range.clone()], "- ").map(|at| range.start + at);
    let Some(dash) = dashes.find(starts_item) else { return };
    let joined = Node::null(dash + 2..text.line_around(dash).end.max(dash + 2));
    let message = text!["several list items are read as one: ", wording::quoted(item.text())];
    Shift::relative_to(resource, &joined, range.start, 0).report(
        report,
        Severity::Warning,
        message,
        Text::from("an item of its own"),
    );
}
