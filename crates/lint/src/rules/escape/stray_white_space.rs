use super::verbatim::Verbatim;
use crate::edits::{Action, Aim, Fault, Proposal, insertion};
use crate::finding::{Report, Severity};
use crate::rules::Rule;
use helmloupe_analysis::Analysis;
use helmloupe_text::Span;

rule! {
    /// A password arrives with a line break or spaces that the template put around it.
    ///
    /// They come from a `|` block, from `toYaml`, or from a `define` without trim markers, and base64
    /// hides them. The password then differs from the one that the server knows. It is a note for
    /// a token or a key that is read as a file, which programs commonly trim.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/secret.yaml
    /// apiVersion: v1
    /// kind: Secret
    /// metadata:
    ///   name: database
    /// stringData:
    ///   password: |
    ///     {{ .Values.password }}
    ///   user: shop
    /// ```
    ///
    /// ```yaml values.yaml
    /// password: hunter2
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/secret.yaml
    /// apiVersion: v1
    /// kind: Secret
    /// metadata:
    ///   name: database
    /// stringData:
    ///   password: {{ .Values.password | quote }}
    ///   user: shop
    /// ```
    pub struct StrayWhiteSpace = "escape/stray-white-space";
}

impl Rule for StrayWhiteSpace {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for string in Verbatim::all(analysis).filter(|it| !matches!(it, Verbatim::Argument { .. }))
        {
            let text = string.text(analysis);
            let body = text.as_bytes().trim_ascii();
            let Some(placement) = text.placements().next().filter(|_| body.len() < text.len())
            else {
                continue;
            };
            let Some(value) = placement.origin().value().filter(|value| value.password_like) else {
                continue;
            };
            if value.typed.as_bytes() != body || body.is_empty() || body.contains(&b'\n') {
                continue;
            }
            let what = if text.as_bytes().contains(&b'\n') { "a line break" } else { "spaces" };
            let title = string.title(analysis);
            let is_word =
                value.path.keys().next().is_some_and(|key| key.to_lowercase().contains("pass"));
            let is_variable =
                !matches!(string, Verbatim::Entry(_)) || is_taken_as_variable(analysis, &title);
            let severity = if is_word || is_variable { Severity::Warning } else { Severity::Note };
            let message = format!("`{}` arrives in {title} with {what} added", value.path);
            string
                .report(analysis, report, severity, placement.range().start, message)
                .compared(text.trim(), text)
                .help("pass it through `quote` in place of a block, or through `trim` before it is encoded");
        }
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        let span = fault.finding.span.as_ref()?;
        let places = std::iter::once(span).chain(fault.finding.related.iter().map(|it| &it.span));
        let trimmed = places.filter_map(Action::around).filter_map(|action| {
            let edits = action.insert(action.find(&["b64enc", "quote"])?, "trim");
            Some(Proposal::new("pass it through `trim`", edits, Aim::Marks))
        });
        Some(stripped(span).into_iter().chain(trimmed).collect())
    }
}

fn is_taken_as_variable(analysis: &Analysis, key: &str) -> bool {
    analysis.containers().any(|(_, container)| {
        let mut keys = container
            .list("env")
            .iter()
            .filter_map(|it| it.at(&["valueFrom", "secretKeyRef", "key"]));
        !container.list("envFrom").is_empty() || keys.any(|taken| taken.text() == key)
    })
}

/// For an action right below the header of a block.
fn stripped(action: &Span) -> Option<Proposal> {
    let above = action.file.line_range(action.start().line.checked_sub(1)?);
    let header = action.file.bytes()[above.clone()].trim_ascii_end();
    let edits = vec![insertion(action, above.start + header.len(), "-")];
    header.ends_with(b"|").then(|| Proposal::new("use `|-` in place of `|`", edits, Aim::Marks))
}
