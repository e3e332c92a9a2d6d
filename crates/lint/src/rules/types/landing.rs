//! The places where printed bytes are finally read, and as what.

use std::ops::Range;

use crate::finding::{Draft, Report, Severity};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{Config, ConfigId, Slot};
use helmloupe_formats::Shape;
use helmloupe_kube::Resource;
use helmloupe_kube::schema::Misfit;
use helmloupe_text::data::{Node, Style, Type};
use helmloupe_text::{Artifact, Origin, Text};

/// A helper that is included all over a chart may read a value in many places.
const MOST_READS: usize = 4;

/// One run of bytes, in the innermost config that has it.
pub struct Landing<'a> {
    pub id: ConfigId,
    pub config: &'a Config,
    pub range: Range<usize>,
    pub origin: &'a Origin,
}

/// Where the `wanted` runs land, but for those in a comment or inside Go's own syntax.
pub fn landings(analysis: &Analysis, wanted: impl Fn(&Origin, &[u8]) -> bool) -> Vec<Landing<'_>> {
    let mut found = live_runs(analysis, wanted);
    if !found.is_empty() {
        let around = artifacts(analysis, &[Artifact::Map, Artifact::List, Artifact::BadVerb]);
        found.retain(|it| {
            !around.iter().any(|outer| outer.id == it.id && outer.range.contains(&it.range.start))
        });
    }
    found
}

/// Text from files is never offered to `wanted`.
fn live_runs(analysis: &Analysis, wanted: impl Fn(&Origin, &[u8]) -> bool) -> Vec<Landing<'_>> {
    let mut found: Vec<Landing<'_>> = Vec::new();
    for (id, config) in analysis.configs() {
        let bytes = config.text.as_bytes();
        let is_wanted = |run: &&helmloupe_text::Run| {
            run.origin.file().is_none() && wanted(&run.origin, &bytes[run.range()])
        };
        for run in config.text.runs().iter().filter(is_wanted) {
            let parents = found.iter().rev().take_while(|it| Some(it.id) >= config.parent).count();
            let is_outer = |it: &Landing<'_>| {
                Some(it.id) == config.parent
                    && *it.origin == run.origin
                    && config
                        .holder
                        .as_ref()
                        .is_some_and(|holder| holder.range().contains(&it.range.start))
            };
            let first = found.len() - parents;
            if let Some(at) = found[first..].iter().position(is_outer) {
                found.remove(first + at);
            }
            found.push(Landing { id, config, range: run.range(), origin: &run.origin });
        }
    }
    found.retain(Landing::is_read);
    found
}

/// Each outermost piece of Go's own syntax of this kind, up to its closing bracket.
pub fn artifacts<'a>(analysis: &'a Analysis, kinds: &[Artifact]) -> Vec<Landing<'a>> {
    let opens = |bytes: &[u8]| {
        ["map[", "[", "{", "&{", "<nil>", "%!"].iter().any(|it| bytes.starts_with(it.as_bytes()))
    };
    let mut found =
        live_runs(analysis, |origin, bytes| origin.artifact().is_some() && opens(bytes));
    for landing in &mut found {
        let rest = &landing.config.text.as_bytes()[landing.range.start..];
        landing.range.end = landing.range.start + bracketed(rest).unwrap_or(landing.range.len());
    }
    found.dedup_by(|inner, outer| inner.id == outer.id && inner.range.start < outer.range.end);
    found.retain(|it| it.origin.artifact().is_some_and(|kind| kinds.contains(&kind)));
    found
}

/// The length of `bytes` up to the bracket that closes their first one.
fn bracketed(bytes: &[u8]) -> Option<usize> {
    let start = bytes.iter().take(4).position(|byte| b"[({<".contains(byte))?;
    let close = if bytes[start] == b'(' { b')' } else { bytes[start] + 2 };
    let mut depth = 0;
    let closes = |byte: &u8| {
        depth += i32::from(*byte == bytes[start]) - i32::from(*byte == close);
        depth == 0
    };
    bytes[start..].iter().position(closes).map(|at| start + at + 1)
}

impl<'a> Landing<'a> {
    /// Of a config that does not parse only the line at fault counts, as a possible cause.
    fn is_read(&self) -> bool {
        let Config { reading, text, .. } = self.config;
        let line = text.line_around(self.range.start);
        reading.error.as_ref().is_none_or(|error| text.line_around(error.range.start) == line)
            && !reading.comments.iter().any(|comment| comment.contains(&self.range.start))
    }

    pub fn text(&self) -> Text {
        self.config.text.slice(self.range.clone())
    }

    /// The scalar, list or map that is spelt by exactly these bytes, in a format that has types.
    pub fn whole_node(&self) -> Option<&'a Node> {
        self.config.dialect().filter(|dialect| dialect.shape == Shape::Tree)?;
        let covers = |node: &&Node| {
            node.range().start <= self.range.start && self.range.end <= node.range().end
        };
        let inward = |node: &&'a Node| {
            node.items().iter().chain(node.entries().iter().map(|it| &it.value)).find(covers)
        };
        std::iter::successors(self.config.reading.documents.iter().find(covers), inward)
            .find(|node| node.range() == self.range)
    }

    /// What the consumer takes it for, unless that is text.
    pub fn read_as(&self) -> Option<Type> {
        let scalar = self.whole_node()?.as_scalar()?;
        (scalar.style == Style::Plain && scalar.kind != Type::String).then_some(scalar.kind)
    }

    /// Whether it is a field of a manifest, of which `type/wrong-type` has the last word.
    pub fn has_schema(&self, analysis: &Analysis) -> bool {
        let resource =
            analysis.resource_of(self.config).filter(|_| self.config.slot == Slot::Manifest);
        resource.is_some_and(|resource| {
            let is_here = |(holder, misfit): (&Resource, &Misfit)| {
                std::ptr::eq(holder, resource) && misfit.value.range() == self.range
            };
            resource.is_built_in() || analysis.misfits().any(is_here)
        })
    }

    /// The words that say what it is: its key in the values, and what comes before it on its line.
    pub fn context(&self) -> String {
        let text = &self.config.text;
        let mut start = text.line_around(self.range.start).start;
        // The name of an env entry is on the line above.
        if start > 0 && text.as_bytes()[start..].trim_ascii_start().starts_with(b"value:") {
            start = text.line_around(start - 1).start;
        }
        let before = String::from_utf8_lossy(&text.as_bytes()[start..self.range.start]);
        let key = self.origin.path().and_then(|path| path.keys().next()).unwrap_or_default();
        let entry =
            if before.trim_matches(['"', ' ']).is_empty() { self.config.name.as_str() } else { "" };
        format!("{key} {entry} {before}")
    }

    /// The value's path in backticks, as the subject of a sentence.
    pub fn subject(&self) -> String {
        match (self.origin.path(), self.origin.values().first()) {
            (Some(path), _) if !path.is_root() => format!("`{path}`"),
            (_, Some(input)) if !input.path.is_root() => {
                format!("what is computed from `{}`", input.path)
            }
            _ => "a value".into(),
        }
    }

    /// A finding at the action that printed it, which names the value and where it was read.
    pub fn report<'r>(
        &self,
        analysis: &Analysis,
        report: &'r mut Report<'_>,
        severity: Severity,
        message: Text,
    ) -> Draft<'r> {
        let mut finding =
            report.in_config(severity, self.id, self.range.clone(), message).origin(self.origin);
        if let Some(path) = self.origin.missing() {
            finding = finding.path(path);
        }
        // A variable or a `dict` can put the action far from the line that fetched the value.
        let files: Vec<_> = self.origin.writers().filter_map(|site| site.span()).collect();
        let reads = analysis.rendered.iter().flat_map(|rendered| rendered.trace.reads());
        let spans = reads
            .filter(|read| read.origin == *self.origin.root())
            .filter_map(|read| read.site.span());
        let elsewhere = spans.filter(|span| {
            files
                .iter()
                .any(|it| it.file.name() == span.file.name() && span.start().line < it.start().line)
        });
        elsewhere.take(MOST_READS).fold(finding, |finding, span| finding.related(span, "read here"))
    }
}
