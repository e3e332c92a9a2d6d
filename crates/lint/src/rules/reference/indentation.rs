//! The advice for lines that are indented wrongly.

use crate::finding::{Draft, Report, Severity};
use crate::rules::manifest;
use helmloupe_kube::Resource;
use helmloupe_text::data::Node;
use helmloupe_text::{Span, Text};

/// A line of a manifest, and the column where it belongs.
pub struct Shift<'a> {
    pub resource: &'a Resource,
    /// What starts the line, and what follows it there.
    pub node: &'a Node,
    pub columns: isize,
}

impl<'a> Shift<'a> {
    /// Brings `node` to `step` columns right of the byte at `anchor`.
    pub fn relative_to(resource: &'a Resource, node: &'a Node, anchor: usize, step: usize) -> Self {
        let [from, to] = [resource.column(node.range().start), resource.column(anchor) + step];
        Self { resource, node, columns: to.cast_signed() - from.cast_signed() }
    }

    fn action(&self) -> Option<Span> {
        self.resource.indented_by(self.node.range().start)
    }

    /// A finding at the action that indented the line. `goal` is where the fix puts it.
    pub fn report<'r>(
        &self,
        report: &'r mut Report<'_>,
        severity: Severity,
        message: Text,
        goal: Text,
    ) -> Draft<'r> {
        let Self { resource, node, .. } = *self;
        let line = node.range().start..resource.text.line_around(node.range().start).end;
        let finding = report
            .add(severity, self.action().or_else(|| resource.span_of(node)), message)
            .resource(resource, node)
            .related(resource.span_of(node), "written here")
            .help(helmloupe_text::text![
                advice(self.action().as_ref(), self.columns),
                ", so that it is ",
                goal
            ]);
        let finding = calls(self.action().as_ref(), self.columns)
            .into_iter()
            .fold(finding, |finding, (right, wrong)| finding.compared(right, wrong));
        manifest::value_behind(resource, line).into_iter().fold(finding, Draft::origin)
    }
}

/// The call that would move a line by `columns`, and the one that is there: `nindent 12`, `nindent 10`.
pub fn calls(action: Option<&Span>, columns: isize) -> Option<(String, String)> {
    let source = action?.source();
    let (before, after) = source.rsplit_once("indent ")?;
    let width: usize = after.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    let function = if before.ends_with('n') { "nindent" } else { "indent" };
    Some((
        format!("{function} {}", width.checked_add_signed(columns)?),
        format!("{function} {width}"),
    ))
}

pub fn advice(action: Option<&Span>, columns: isize) -> String {
    let way = if columns < 0 { "less" } else { "more" };
    match calls(action, columns) {
        Some((right, _)) => format!("use `{right}`"),
        None => format!("indent it by {} columns {way}", columns.unsigned_abs()),
    }
}
