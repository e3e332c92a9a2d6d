use super::indentation;
use crate::edits::{Fault, Proposal, layout};
use crate::finding::{Report, Severity};
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::Config;
use helmloupe_formats::Dialect;
use helmloupe_text::data::Node;
use helmloupe_text::text;
use helmloupe_text::{Origin, Span};

rule! {
    /// A block is indented too little, so it lands beside its key and leaves that empty.
    ///
    /// No schema catches it in a YAML config or an unknown kind of resource. The block counts as the
    /// key's if the action that prints it is on the key's line, is indented under it, or names it.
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
    ///     limits_config:
    ///       {{- toYaml .Values.limits | nindent 4 }}
    /// ```
    ///
    /// ```yaml values.yaml
    /// limits:
    ///   retention_period: 744h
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
    ///     limits_config:
    ///       {{- toYaml .Values.limits | nindent 6 }}
    /// ```
    pub struct BlockBesideKey = "reference/block-beside-key";
}

impl Rule for BlockBesideKey {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let has_no_schema = |config: &Config| {
            config.parent.is_some()
                || analysis.resource_of(config).is_some_and(|it| !it.is_built_in())
        };
        let is_yaml = |config: &Config| {
            config.dialect().is_some_and(Dialect::is_yaml) && config.reading.error.is_none()
        };
        for (id, config) in analysis.configs().filter(|(_, it)| is_yaml(it) && has_no_schema(it)) {
            let mut empty = Vec::new();
            for root in &config.reading.documents {
                root.walk(&mut |key, node| {
                    empty.extend(key.filter(|_| node.is_null()));
                });
            }
            for key in empty {
                let Some((start, action)) = stray_block(config, key) else { continue };
                let text = &config.text;
                let column = |at: usize| (at - text.line_around(at).start).cast_signed();
                let columns = column(key.range().start) + 2 - column(start);
                let line = start..text.line_around(start).end;
                let value =
                    text.slice(line.clone()).origins().find(|it| it.carries_value()).cloned();
                let name = wording::quoted(key.text());
                let message =
                    text![&name, " is empty, and the block that follows it is outside it"];
                let advice = indentation::advice(Some(&action), columns);
                let mut finding = report
                    .add(Severity::Warning, Some(action.clone()), message)
                    .config(id, line)
                    .related(text.written_at(key.range()), "the key is here")
                    .help(text![advice, ", so that it is inside ", name]);
                if let Some((right, wrong)) = indentation::calls(Some(&action), columns) {
                    finding = finding.compared(right, wrong);
                }
                value.iter().fold(finding, |finding, origin| finding.origin(origin));
            }
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        layout::right_width(fault)
    }
}

/// Where the line after an empty key starts, and the action that printed it to be that key's value.
fn stray_block(config: &Config, key: &Node) -> Option<(usize, Span)> {
    let text = &config.text;
    let rest = text.as_bytes().get(key.range().end..)?.strip_prefix(b":")?;
    let start = text.len() - rest.trim_ascii_start().len();
    let line = text.line_around(start);
    if line.start <= key.range().end || matches!(text.as_bytes().get(start), None | Some(b'#')) {
        return None;
    }
    text.origin_at(key.range().start)?.file()?;
    let header = text.written_at(key.range())?;
    let source = header.file.bytes();
    let follows = |action: &Span| {
        let between = source.get(header.range().end..action.range().start);
        action.file.name() == header.file.name() && between.is_some_and(only_opens_a_body)
    };
    // An included template's own text has no action, but the white space before it does.
    let origins = [start, start - 1].into_iter().filter_map(|at| text.origin_at(at));
    let action = origins.flat_map(Origin::writers).filter_map(|site| site.span()).find(follows)?;
    let letters =
        |name: &str| name.replace(|c: char| !c.is_ascii_alphanumeric(), "").to_lowercase();
    let own = letters(key.as_str()?);
    let names_it = |word: &str| word.len() > 3 && own.contains(&letters(word));
    let call = action.source();
    let mut last_keys = call.split(' ').filter_map(|word| Some(word.rsplit_once('.')?.1));
    let is_meant = action.start().column > header.start().column || last_keys.any(names_it);
    (is_meant && call.contains("indent")).then_some((start, action))
}

/// Whether template text is a colon, and then nothing but white space and an `if` or a `with`.
fn only_opens_a_body(between: &[u8]) -> bool {
    let between = String::from_utf8_lossy(between);
    let opens = |part: &str| {
        let keyword = part.trim_start_matches('-').split_whitespace().next();
        matches!(keyword, Some("if" | "with")) && part.trim_end().ends_with("}}")
    };
    let mut parts = between.split("{{");
    parts.next().is_some_and(|first| first.trim() == ":") && parts.all(opens)
}
