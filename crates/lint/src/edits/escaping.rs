//! Quoting or escaping a value as its consumer needs.

use std::ops::Range;

use super::operand::{piped, piped_after, reads};
use super::{Action, Aim, Fault, Proposal, QUOTERS, edit, first_of, insertion};
use crate::finding::Edit;
use helmloupe_analysis::consumer::Config;
use helmloupe_dialects::{KUBELET, SHELL};
use helmloupe_formats::Spelling::{Escape, Outer, Quote, Wrap};
use helmloupe_formats::{Escaping, Respelling, Spelling};
use helmloupe_text::{Layer, Role, Span};

const SPACE_IN_URL: &str = r#"replace "+" "%20""#;

/// The kubelet hands a script on to a shell, so one fix may have to suit both.
fn spellings(config: &Config) -> impl Iterator<Item = Spelling> {
    let further_in = config.is_read_as(&KUBELET).then_some(&SHELL.escaping);
    escapings(config).chain(further_in).flat_map(|it| it.in_template).copied()
}

/// What the program expands comes first, since plain quotes may leave that open.
fn escapings(config: &Config) -> impl Iterator<Item = &'static Escaping> {
    let own = config.dialect().map(|it| &it.escaping);
    config.expander().map(|it| &it.escaping).into_iter().chain(own)
}

/// A value that is respelt helps only one user, so that comes last.
pub fn anywhere(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    first_of([in_template(fault), in_values(fault)])
}

pub fn in_template(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let config = fault.config()?;
    let dialect = config.dialect()?;
    let is_text = matches!(fault.value()?.role, Role::String | Role::Key);
    let mut all = Vec::new();
    let mut add = |title: String, edits| {
        all.push(Proposal::new(title, edits, if is_text { Aim::Delivery } else { Aim::Marks }));
    };
    let actions = fault.actions();
    for action in &actions {
        if is_text && let Some(edits) = indented(fault, action) {
            add("indent all of its lines".into(), edits);
        }
        for spelling in spellings(config) {
            ways(fault, action, spelling).into_iter().for_each(|edits| add(title(spelling), edits));
        }
    }
    let reads = reads(fault);
    // `urlquery` alone writes a space as `+`.
    for edits in reads.iter().filter_map(|read| piped_after(read, "urlquery", SPACE_IN_URL)) {
        add(title(Escape(SPACE_IN_URL)), edits);
    }
    for spelling in spellings(config) {
        let (Quote(pipeline) | Escape(pipeline)) = spelling else { continue };
        reads
            .iter()
            .for_each(|read| add(title(spelling), piped(read, &fault.guarded(read, pipeline))));
    }
    if let Some(edits) =
        actions.first().filter(|_| dialect.is_yaml()).and_then(|it| whole_scalar_quoted(fault, it))
    {
        add("quote the whole scalar".into(), edits);
    }
    Some(all)
}

fn title(spelling: Spelling) -> String {
    match spelling {
        Quote(pipeline) | Escape(pipeline) | Outer(pipeline) => {
            format!("pass it through `{pipeline}`")
        }
        Wrap(mark) => format!("wrap it in `{mark}`"),
    }
}

fn ways(fault: Fault<'_>, action: &Action, spelling: Spelling) -> Vec<Vec<Edit>> {
    let guarded = |pipeline| fault.guarded(&action.span, pipeline);
    let (quoter, unquoted) = (action.find(QUOTERS), action.without_quotes().unwrap_or_default());
    // These work on the text around the value, so the value must be spelt before them.
    let layout = action.find(&["indent", "nindent", "b64enc"]).unwrap_or(action.count());
    match (spelling, quoter) {
        (Quote(pipeline), Some(at)) => {
            vec![
                [unquoted, action.replace(at, &guarded(pipeline))].concat(),
                action.insert(at, &guarded(pipeline)),
            ]
        }
        (Quote(pipeline), None) => {
            vec![[unquoted, action.insert(layout, &guarded(pipeline))].concat()]
        }
        (Outer(pipeline), Some(_)) => vec![action.insert(layout, pipeline)],
        (Outer(pipeline), None) => vec![action.insert(layout, &guarded(pipeline))],
        (Escape(pipeline), _)
            if pipeline.starts_with("urlquery")
                && let Some(at) = action.find(&["urlquery"]) =>
        {
            vec![action.replace(at, pipeline)]
        }
        (Escape(pipeline), _) => vec![action.insert(quoter.unwrap_or(layout), &guarded(pipeline))],
        (Wrap(mark), _) => {
            let removed = quoter.map(|at| action.remove(at)).into_iter().collect();
            vec![[unquoted, removed, action.wrap(mark)].concat()]
        }
    }
}

/// `nindent` for text of several lines, of which the template indents only the first.
fn indented(fault: Fault<'_>, action: &Action) -> Option<Vec<Edit>> {
    let (trim, width) = (action.trimming()?, action.indentation()?);
    let is_block = fault.value()?.typed.as_bytes().trim_ascii().contains(&b'\n')
        && action.find(&["indent", "nindent"]).is_none();
    is_block.then(|| [vec![trim], action.append(&format!("nindent {width}"))].concat())
}

/// `key: before-{{ .Values.x }}` becomes `key: "before-{{ .Values.x | … }}"`.
fn whole_scalar_quoted(fault: Fault<'_>, action: &Action) -> Option<Vec<Edit>> {
    let span = &action.span;
    let line = span.file.line_range(span.start().line);
    let before = Span::new(&span.file, line.start..span.range().start);
    let before = before.source();
    let start = before.find(": ").or_else(|| before.find("- "))? + 2;
    let end = line.start + span.file.bytes()[line.clone()].trim_ascii_end().len();
    let quotes = vec![insertion(span, line.start + start, "\""), insertion(span, end, "\"")];
    Some([quotes, action.append(&fault.guarded(span, Spelling::IN_DOUBLE_QUOTES.text()))].concat())
}

/// For a template that cannot do it: one that prints any entry of a map, or that is part of a
/// packaged dependency.
pub fn in_values(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let config = fault.config()?;
    let value = fault.value().filter(|it| it.layer == Layer::User && it.role == Role::String)?;
    let text = value.typed.as_str().filter(|text| !text.contains(char::is_control))?;
    let span = value.span.as_ref().filter(|span| span.start().line == span.end().line)?;
    let propose = |(way, spelt): (&Respelling, String)| {
        let how = if matches!(way, Respelling::Quoted(..)) { "quote it" } else { "escape it" };
        // Double quotes stay, for the file may be JSON.
        let scalar = match span.source().starts_with('"') {
            true => serde_json::Value::from(spelt).to_string(),
            false => format!("'{}'", spelt.replace('\'', "''")),
        };
        let edits = vec![edit(span, span.range(), &scalar)];
        Proposal::new(format!("{how} in the values, for its consumer"), edits, Aim::Respelling)
    };
    let all = escapings(config).flat_map(|it| it.in_values).map(|way| (way, way.of(text)));
    Some(all.filter(|(_, spelt)| spelt != text).map(propose).collect())
}

/// For a password at `range` of the config, in config text that the user gives as one value. With
/// `$$` or `${` in it, there is no telling which signs are its own.
pub fn dollars_doubled(fault: Fault<'_>, range: Range<usize>) -> Option<Vec<Proposal>> {
    let (text, value) =
        (&fault.config()?.text, fault.value().filter(|it| it.layer == Layer::User)?);
    let spelling = &text.as_bytes()[range.clone()];
    if spelling.windows(2).any(|pair| matches!(pair, b"$$" | b"${")) {
        return None;
    }
    let doubled = |offset: usize| {
        let at = range.start + offset;
        let span = text.spelt_at(at..at + 1).filter(|it| it.source() == "$")?;
        Some(insertion(&span, span.range().start, "$"))
    };
    let edits = memchr::memchr_iter(b'$', spelling).map(doubled).collect::<Option<_>>()?;
    let aim = Aim::Values(vec![value.path.clone()]);
    Some(vec![Proposal::new("double each `$` of the password", edits, aim)])
}
