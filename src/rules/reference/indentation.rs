//! The repair for lines that are indented wrongly.

use crate::data::Node;
use crate::finding::{Draft, Report, Severity};
use crate::kube::Resource;
use crate::rules::manifest;
use crate::text::{Span, Text};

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

    /// The call that would put the line right and the one that is there: `nindent 12`, `nindent 10`.
    fn calls(&self) -> Option<(String, String)> {
        let source = self.action()?.source().into_owned();
        let (before, after) = source.rsplit_once("indent ")?;
        let width: usize = after.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        let function = if before.ends_with('n') { "nindent" } else { "indent" };
        Some((
            format!("{function} {}", width.checked_add_signed(self.columns)?),
            format!("{function} {width}"),
        ))
    }

    fn repair(&self) -> String {
        let way = if self.columns < 0 { "less" } else { "more" };
        match self.calls() {
            Some((right, _)) => format!("use `{right}`"),
            None => format!("indent it by {} columns {way}", self.columns.unsigned_abs()),
        }
    }

    /// A finding at the action that indented the line. `goal` is where the repair puts it.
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
            .help(crate::text![self.repair(), ", so that it is ", goal]);
        let finding = self
            .calls()
            .into_iter()
            .fold(finding, |finding, (right, wrong)| finding.compared(right, wrong));
        manifest::value_behind(resource, line).into_iter().fold(finding, Draft::origin)
    }
}
