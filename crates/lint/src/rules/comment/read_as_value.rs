use std::ops::Range;

use crate::finding::Report;
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::Config;
use helmloupe_dialects as dialects;
use helmloupe_formats::Shape;
use helmloupe_text::data::Style;
use helmloupe_text::text;

rule! {
    /// A comment after a setting is read as part of its value.
    ///
    /// Java properties, Python's configparser and redis.conf know comments only at the start of a
    /// line.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: broker
    /// data:
    ///   server.properties: |
    ///     log.retention.hours=168 # one week
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: broker
    /// data:
    ///   server.properties: |
    ///     # one week
    ///     log.retention.hours=168
    /// ```
    pub struct ReadAsValue = "comment/read-as-value";
}

impl Rule for ReadAsValue {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for (id, config) in analysis.configs() {
            for remark in remarks(config) {
                let severity = wording::certainty(config, |other| remarks(other).contains(&remark));
                let reads = format!("{} reads ", wording::reader(config));
                let message = text![
                    reads,
                    wording::quoted(&config.text.slice(remark.clone())),
                    " as part of the value"
                ];
                let before =
                    config.text.slice(config.text.line_around(remark.start).start..remark.start);
                let finding = report
                    .in_config(severity, id, remark, message)
                    .help("move the comment to a line of its own");
                if let Some(value) = before.placements().last() {
                    finding.origin(value.origin());
                }
            }
        }
    }
}

/// Each ` # remark` that the template, or a block of text in the values, put after a one-word
/// value, and that the consumer keeps.
fn remarks(config: &Config) -> Vec<Range<usize>> {
    let has_lines = |dialect: &helmloupe_formats::Dialect| {
        dialect.shape == Shape::Settings || *dialect == dialects::REDIS
    };
    let (text, mut found) = (&config.text, Vec::new());
    let roots = config.reading.documents.iter().filter(|_| config.dialect().is_some_and(has_lines));
    for root in roots {
        root.walk(&mut |_, node| {
            let spelling = &text.as_bytes()[node.range()];
            let mark = match node.text().as_bytes() {
                _ if node.as_scalar().is_none_or(|scalar| scalar.style != Style::Plain) => None,
                b"#" if config.is_read_as(&dialects::REDIS) => Some(0),
                read if memchr::memmem::find(read, b"# ").is_some() => {
                    let word = spelling.iter().position(|byte| b" \t".contains(byte));
                    word.filter(|at| spelling[*at..].trim_ascii().starts_with(b"# "))
                        .and(memchr::memmem::find(spelling, b"# "))
                }
                _ => None,
            };
            let at = mark.map(|mark| node.range().start + mark);
            let is_one_line = !spelling.contains(&b'\n');
            let at = at.filter(|at| {
                text.origin_at(*at).is_some_and(|origin| origin.file().is_some())
                    || (is_one_line && is_in_block(config, *at))
            });
            found.extend(at.map(|at| at..text.line_around(at).end));
        });
    }
    found
}

/// Whether the byte at `at` is from a value of several lines.
fn is_in_block(config: &Config, at: usize) -> bool {
    let value = config.text.origin_at(at).and_then(|origin| origin.value());
    value.is_some_and(|value| value.typed.as_bytes().trim_ascii().contains(&b'\n'))
}
