use crate::edits::{Action, Aim, Fault, Proposal, escaping, first_of, layout};
use crate::finding::{Report, Severity};
use crate::rules::{Rule, blame, wording};
use helmloupe_analysis::consumer::{Basis, Config, Slot};
use helmloupe_analysis::{Analysis, has_placeholder};
use helmloupe_dialects as dialects;
use helmloupe_formats::{ParseError, Shape};
use helmloupe_text::{Origin, Span, ValuePath, text};

rule! {
    /// A config does not parse, so its consumer will refuse to start.
    ///
    /// Helm only checks the YAML around a config. The finding gives the consumer's own error text
    /// and the line, of a template or of a values file, on which the parser gave up. It is a note
    /// if the consumer is a guess, or if the line holds a placeholder such as `${PORT}` that may be
    /// filled in before the file is read. JSON in an annotation, or JSON that is not even YAML, is no guess.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: gateway
    /// data:
    ///   routes.json: |
    ///     {"routes": [{{ range .Values.routes }}{{ toJson . }},{{ end }}]}
    /// ```
    ///
    /// ```yaml values.yaml
    /// routes: [shop, blog]
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: gateway
    /// data:
    ///   routes.json: |
    ///     {"routes": {{ toJson .Values.routes }}}
    /// ```
    pub struct InvalidConfig = "syntax/invalid-config";
}

impl Rule for InvalidConfig {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for (id, config) in analysis.configs().filter(|(_, config)| config.parent.is_some()) {
            let Some(error) = &config.reading.error else { continue };
            let Some(severity) = severity(config, error) else { continue };
            let (reader, title) = (wording::reader(config), wording::title(config));
            let message = text![format!("{reader} refuses {title}: "), &error.message];
            let mut finding = report.in_config(severity, id, error.range.clone(), message);
            // The byte at fault may be a quote or a `- ` that the same action put before its value.
            let near = [0, 1, 2, 3].map(|ahead| config.text.origin_at(error.range.start + ahead));
            let value = near
                .into_iter()
                .flatten()
                .find(|origin| origin.carries_value() && origin.action() == finding.finding.span);
            if let Some((origin, dialect)) = value.zip(config.dialect())
                && blame::is_inline(config, origin, error.range.start)
            {
                finding = finding.help(wording::for_subject(analysis, dialect.escaping.advice));
            }
            if let Some(origin) = value.or(near[0]) {
                finding = finding
                    .related(wording::typed_at(config, error.range.clone()), "typed here")
                    .origin(origin);
            }
            if let Some(path) = value.is_none().then(|| encoded_around(config, near[0]?)).flatten()
            {
                finding = finding.path(&path);
            }
            let line_break = config.text.line_around(error.range.start).start.checked_sub(1);
            let placed_by = line_break.and_then(|at| config.text.origin_at(at)?.action());
            finding = finding.related(placed_by, "this starts its line");
            if let Some((path, span)) = blame::blank_near(analysis, config) {
                finding = finding.path(&path).related(span, format!("`{path}` prints nothing"));
                finding = finding.help(format!("set `{path}`, or give it a `default`"));
            }
            if severity == Severity::Note {
                finding.help(
                    "if something else reads it, name its consumer with `--consumer KEY=DIALECT`",
                );
            }
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        let dialect = fault.config()?.dialect()?;
        let takes_json = dialect.shape == Shape::Tree && !dialect.is_yaml();
        let as_json = takes_json.then(|| fault.actions_near().iter().filter_map(as_json).collect());
        let quoted = lacks_quotes(fault).then(|| escaping::in_template(fault)).flatten();
        first_of([as_json, quoted, Some(layout::aligned_nearby(fault))])
    }
}

fn severity(config: &Config, error: &ParseError) -> Option<Severity> {
    let consumer = config.consumer.as_ref()?;
    let text = config.text.as_bytes();
    if *consumer.dialect == dialects::URL {
        // Hosts are often patterns or placeholders. A login that breaks the address is never meant.
        return (text.contains(&b'@') && !has_placeholder(text)).then_some(Severity::Warning);
    }
    let line = &text[config.text.line_around(error.range.start)];
    let is_template =
        text.windows(3).any(|bytes| matches!(bytes, b"{{ " | b"{{-" | b"{{." | b"{% "));
    let may_be_filled_in =
        *consumer.dialect != dialects::SHELL && (has_placeholder(line) || is_template);
    if consumer.basis == Basis::Content && !may_be_filled_in && is_broken_json(config, error) {
        return Some(Severity::Warning);
    }
    if consumer.basis == Basis::Content || (may_be_filled_in && consumer.basis > Basis::Annotation)
    {
        return Some(Severity::Note);
    }
    Some(wording::certainty(config, |other| other.reading.error.is_some()))
}

/// Whether text that looks like JSON can be nothing else: several documents, JSON with comments,
/// or, outside an annotation, the looser notation of YAML.
fn is_broken_json(config: &Config, error: &ParseError) -> bool {
    let (before, after) = (
        config.text.slice(0..error.range.start),
        config.text.slice(error.range.start..config.text.len()),
    );
    config.is_read_as(&dialects::JSON)
        && (dialects::JSON.read)(&before).error.is_some()
        && !matches!(after.as_bytes(), [b'/' | b'#' | b'%', ..])
        && ((config.slot == Slot::Field && config.name.contains('/'))
            || (dialects::GO_YAML.read)(&config.text).error.is_some())
}

/// The list or map of the values that one action printed, brackets and all.
fn encoded_around(config: &Config, punctuation: &Origin) -> Option<ValuePath> {
    let action = punctuation.action()?;
    let printed = config
        .text
        .origins()
        .filter(|it| it.carries_value() && it.action().as_ref() == Some(&action));
    let paths: Vec<_> = printed.filter_map(Origin::path).collect();
    let source = action.source();
    let is_named = |outer: &ValuePath| outer.keys().next().is_some_and(|key| source.contains(key));
    let mut shared =
        paths.first()?.ancestors().filter(|outer| paths.iter().all(|it| it.starts_with(outer)));
    shared.find(|outer| is_named(outer)).cloned()
}

/// JSON's lists and strings are TOML's and HCL's too.
fn as_json(action: &Action) -> Option<Proposal> {
    let at = action.find(&["toYaml"])?;
    let edits = vec![action.rewrite(at, &action.stage(at).replacen("toYaml", "toJson", 1))];
    Some(Proposal::new(
        "use `toJson` in place of `toYaml`",
        edits,
        Aim::Output(action.span.clone()),
    ))
}

/// Whether a parser gave up at a value that stands after its key, as `level = info` does in TOML.
fn lacks_quotes(fault: Fault<'_>) -> bool {
    let follows_key = |action: &Span| {
        let before = action.file.bytes()[..action.range().start].trim_ascii_end();
        let is_line = fault.value().is_some_and(|value| !value.typed.as_bytes().contains(&b'\n'));
        is_line && (before.ends_with(b"=") || before.ends_with(b"\":"))
    };
    fault.finding.span.as_ref().is_some_and(follows_key)
}
