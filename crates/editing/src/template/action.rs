//! One `{{ … }}`, and what it printed.

use std::ops::Range;
use std::sync::Arc;

use memchr::memmem;

use helmloupe_analysis::consumer::ConfigId;
use helmloupe_analysis::{Analysis, Subject};
use helmloupe_text::{Origin, Span};

pub(super) const KEYWORDS: &str = "block break continue define else end if range template with";

/// With its braces. One that is not closed ends with the cursor's line.
pub fn action_around(text: &[u8], at: usize) -> Option<Range<usize>> {
    let start = memmem::rfind(&text[..(at + 2).min(text.len())], b"{{")?;
    let next = memmem::find(&text[start + 2..], b"{{").map_or(text.len(), |it| start + 2 + it);
    match memmem::find(&text[start..next], b"}}") {
        Some(length) => Some(start..start + length + 2).filter(|it| at < it.end),
        None => Some(start..memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |it| at + it)),
    }
}

/// Each stretch of the manifests that an action of a template wrote.
pub fn printed_by(analysis: &Analysis, action: &Span) -> Vec<(ConfigId, Range<usize>)> {
    let marked = between_marks(analysis, action).filter(|all| !all.is_empty());
    marked.unwrap_or_else(|| by_origin(analysis, action))
}

/// An origin names only the innermost action, so what an `include` printed is found by rendering
/// it between two marks. That counts where the marks changed nothing else.
fn between_marks(analysis: &Analysis, action: &Span) -> Option<Vec<(ConfigId, Range<usize>)>> {
    const MARK: &str = "helmloupemarker";
    let (source, text) = (action.source(), action.file.bytes());
    let inner = source.strip_prefix("{{")?.strip_suffix("}}")?;
    let first_word = inner.trim_start_matches(['-', ' ']).split([' ', '-']).next()?;
    if first_word != "template" && KEYWORDS.split(' ').any(|it| it == first_word) {
        return None;
    }
    let [left, right] =
        [inner.starts_with("- "), inner.ends_with(" -")].map(|trims| if trims { "-" } else { "" });
    let marked = format!("{{{{{left} `{MARK}` }}}}{source}{{{{ `{MARK}` {right}}}}}");
    let edited = action.file.edited(
        [&text[..action.range().start], marked.as_bytes(), &text[action.range().end..]].concat(),
    );
    let mut input = analysis.input.clone();
    let Subject::Chart { chart, .. } = &mut input.subject else { return None };
    *chart = chart.with_edit(&edited).ok()??;
    input.options.cancel = Arc::default();
    let mut all = Vec::new();
    for (_, manifest) in analysis.again(input).manifests() {
        let text = manifest.text.to_str();
        let (parts, mut at) = (Vec::from_iter(text.split(MARK)), 0);
        let unmarked = parts.concat();
        let Some((id, _)) =
            analysis.manifests().find(|(_, it)| it.text.as_bytes() == unmarked.as_bytes())
        else {
            continue;
        };
        for (nth, part) in parts.iter().enumerate() {
            all.extend((nth % 2 == 1 && !part.is_empty()).then_some((id, at..at + part.len())));
            at += part.len();
        }
    }
    Some(all)
}

fn by_origin(analysis: &Analysis, action: &Span) -> Vec<(ConfigId, Range<usize>)> {
    let is_it = |span: Span| {
        span.file.name() == action.file.name() && action.range().contains(&span.range().start)
    };
    let wrote = |origin: &Origin| origin.writers().any(|site| site.span().is_some_and(is_it));
    let mut all: Vec<(ConfigId, Range<usize>)> = Vec::new();
    for (id, manifest) in analysis.manifests() {
        for run in manifest.text.runs().iter().filter(|run| wrote(&run.origin)) {
            match all
                .last_mut()
                .filter(|(last, range)| (*last, range.end) == (id, run.range().start))
            {
                Some((_, range)) => range.end = run.range().end,
                None => all.push((id, run.range())),
            }
        }
    }
    all
}

/// The letters, digits and underscores around an offset.
pub(super) fn word_around(text: &[u8], at: usize) -> Range<usize> {
    let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    at - text[..at].iter().rev().take_while(is_part).count()
        ..at + text[at..].iter().take_while(is_part).count()
}
