use crate::edits::{Aim, Fault, Proposal, ValuesEdit, escaping, first_of, insertion};
use crate::finding::{Report, Severity};
use crate::rules::{Rule, wording};
use helmloupe_analysis::{Analysis, Fate};
use helmloupe_text::data::{Node, Style, is_password_like};
use helmloupe_text::{Event, Origin, Span, Text, ValueOrigin};

rule! {
    /// A ` #` in a value starts a YAML comment, which cuts the value short.
    ///
    /// The manifest or config is still valid, so nothing complains. In a values file it is
    /// reported for a password, and for a channel or a colour that starts with `#`.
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
                && config.dialect().is_some_and(helmloupe_formats::Dialect::is_yaml)
            {
                wording::report_damage(analysis, report, *id, arrival)
                    .label("`#` starts a comment here")
                    .help(wording::for_subject(analysis, "pass it through `quote`"));
            }
        }
        for (id, output) in analysis.outputs() {
            for run in output.text.runs() {
                let Some((value, kept)) = cut_by_from_yaml(&run.origin) else { continue };
                let message = format!("`fromYaml` reads `{}` only up to its `#`", value.path);
                let staged = |bytes| Text::with_origin(bytes, Some(run.origin.clone()));
                let first = run.origin.writers().filter_map(|site| site.span()).last();
                report
                    .add(Severity::Warning, first, message)
                    .config(id, run.range())
                    .origin(&run.origin)
                    .compared(staged(value.typed.as_bytes()), staged(kept))
                    .help("pass it through `quote`");
            }
        }
        let layers = analysis.input.values().into_iter().flat_map(|values| values.layers());
        for layer in layers.filter(|layer| layer.is_yaml()) {
            layer.tree(analysis.input.options.helm).walk(&mut |_, node| {
                if let Some(value) =
                    node.origin().and_then(Origin::value).filter(|value| lost_its_end(node, value))
                {
                    let message = format!("Helm reads `{}` only up to its `#`", value.path);
                    report
                        .add(Severity::Warning, value.key_span.clone(), message)
                        .path(&value.path)
                        .help("put the value in quotes");
                }
            });
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        first_of([escaping::anywhere(fault), with_its_comment(fault)])
    }
}

/// A one-line value that a template printed into YAML and decoded again, and what is left of it.
fn cut_by_from_yaml(origin: &Origin) -> Option<(&ValueOrigin, &[u8])> {
    let value = origin.was_decoded().then(|| origin.value())??;
    let typed = value.typed.as_bytes();
    let kept = origin.events().find_map(|event| match event {
        Event::Step { function: "fromYaml" | "fromYamlArray", result, .. } => result.as_deref(),
        _ => None,
    })?;
    let lost = typed.strip_prefix(kept).filter(|lost| lost.starts_with(b" "))?;
    (lost.trim_ascii_start().starts_with(b"#") && !typed.contains(&b'\n')).then_some((value, kept))
}

/// Whether what YAML takes for a comment in a values file is more likely the value, or its end.
fn lost_its_end(node: &Node, value: &ValueOrigin) -> bool {
    let (Some(key), Some(Style::Plain)) =
        (&value.key_span, node.as_scalar().map(|scalar| scalar.style))
    else {
        return false;
    };
    let rest =
        key.file.bytes()[key.range().end..].split(|byte| *byte == b'\n').next().unwrap_or_default();
    let Some(at) = memchr::memmem::find(rest, b" #") else { return false };
    let tail = rest[at + 2..].trim_ascii_end();
    if tail.is_empty() || tail.iter().any(u8::is_ascii_whitespace) {
        return false;
    }
    let name = key.source().to_lowercase();
    let starts_with_hash = ["channel", "color", "colour"].iter().any(|word| name.ends_with(word));
    (starts_with_hash && node.is_null())
        || (is_password_like(&name) && !tail.iter().all(u8::is_ascii_alphabetic))
}

/// `channel: #alerts`, where the finding points at the key. What follows a password's `#` may as
/// well be an earlier password.
fn with_its_comment(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let key = fault.finding.span.as_ref().filter(|_| fault.finding.marks.is_empty())?;
    if is_password_like(&key.source()) {
        return None;
    }
    let rest = Span::new(&key.file, key.range().end..key.file.line_range(key.start().line).end);
    let source = rest.source();
    let value = source.strip_prefix(':')?.trim();
    let start = rest.range().start + source.find(value).filter(|_| !value.contains('\''))?;
    let quotes = [start, start + value.len()].map(|at| insertion(key, at, "'")).to_vec();
    let aim = Aim::Values(vec![fault.finding.value.clone()?]);
    let edit = ValuesEdit::CommentToValue { key: key.clone() };
    Some(vec![Proposal::new("quote it in the values", quotes, aim).making(edit)])
}
