//! Quoting or escaping a value as its consumer needs.

use crate::finding::Edit;
use crate::fix::action::{Action, QUOTERS, insertion};
use crate::fix::operand::{piped, piped_after, reads};
use crate::fix::proposal::{Aim, Fault, Proposal};
use helmloupe_formats::Dialect;
use helmloupe_text::{Role, Span};

/// The faults that another spelling may cure, in the template or in the values.
pub(super) const RULES: &[&str] = &[
    "escape/value-changed",
    "escape/value-breaks-config",
    "comment/value-cut-short",
    "render/invalid-manifest",
    "type/retyped-in-config",
];

#[derive(Clone, Copy)]
enum Spelling {
    /// A pipeline that brings its own quotes.
    Quote(&'static str),
    /// A pipeline for a value inside whatever the template has around it.
    Escape(&'static str),
    /// A pipeline for the value with its quotes, which are for a consumer further in.
    Outer(&'static str),
    /// Marks to put around the action.
    Wrap(&'static str),
}

use Spelling::{Escape, Outer, Quote, Wrap};

const IN_DOUBLE_QUOTES: &str = r#"replace "\\" "\\\\" | replace "\"" "\\\"""#;
const DOUBLED_DOLLAR: &str = r#"replace "$" "$$""#;

const SPACE_IN_URL: &str = r#"replace "+" "%20""#;

const SHELL: &[Spelling] = &[
    Quote(r#"replace "'" "'\\''" | squote"#),
    Quote(r#"replace "'" "'\\''" | replace "$" "$$" | squote"#),
    Escape(r#"replace "'" "'\\''""#),
    Escape(r#"replace "'" "'\\''" | replace "$" "$$""#),
    Escape(r#"replace "\\" "\\\\" | replace "\"" "\\\"" | replace "$" "\\$" | replace "`" "\\`""#),
    // In a here-document.
    Outer(r#"replace "\\" "\\\\" | replace "$" "\\$" | replace "`" "\\`""#),
    // In `sh -c '…'`.
    Quote(r#"quote | replace "$" "\\$" | replace "`" "\\`" | replace "'" "'\\''""#),
];

const PROPERTIES: &[Spelling] = &[
    Escape(r#"replace "\\" "\\\\""#),
    Escape(r#"replace "\\" "\\\\" | replace "\n" "\\n""#),
    // In a key.
    Escape(r#"replace ":" "\\:" | replace "=" "\\=" | replace " " "\\ ""#),
];

fn spellings(dialect: &Dialect) -> Vec<Spelling> {
    match dialect.name {
        "grafana-yaml" => {
            vec![Quote(r#"replace "$" "$$" | quote"#), Quote("quote"), Escape(DOUBLED_DOLLAR)]
        }
        _ if dialect.is_yaml() => {
            vec![Quote("quote"), Escape(IN_DOUBLE_QUOTES), Escape(r#"replace "'" "''""#)]
        }
        "json" | "toml" | "hcl" | "hcl1" => vec![Quote("toJson"), Escape(IN_DOUBLE_QUOTES)],
        "xml" => vec![Escape("html")],
        "url" => vec![Escape(r#"urlquery | replace "+" "%20""#)],
        "go-ini" | "grafana-ini" => vec![Wrap(r#"""""#)],
        "configparser" => vec![Escape(r#"replace "%" "%%""#)],
        "properties" => PROPERTIES.to_vec(),
        "dotenv" => vec![Quote(r#"quote | replace "$" "\\$""#), Quote("squote")],
        "shell" | "haproxy" => SHELL.to_vec(),
        "kubelet" => [&[Escape(DOUBLED_DOLLAR)], SHELL].concat(),
        _ => vec![Quote("quote"), Escape(IN_DOUBLE_QUOTES)],
    }
}

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let applies = fault.is(RULES) || fault.is(&["type/wrong-type"]) || lacks_quotes(fault);
    let dialect = fault.config()?.dialect().filter(|_| applies)?;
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
        for spelling in spellings(dialect) {
            ways(fault, action, spelling).into_iter().for_each(|edits| add(title(spelling), edits));
        }
    }
    let reads = reads(fault);
    // `urlquery` alone writes a space as `+`.
    for edits in reads.iter().filter_map(|read| piped_after(read, "urlquery", SPACE_IN_URL)) {
        add(title(Escape(SPACE_IN_URL)), edits);
    }
    for spelling in spellings(dialect) {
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

/// Whether a parser gave up at a value that stands after its key, as `level = info` does in TOML.
fn lacks_quotes(fault: Fault<'_>) -> bool {
    let follows_key = |action: &Span| {
        let before = action.file.bytes()[..action.range().start].trim_ascii_end();
        let is_line = fault.value().is_some_and(|value| !value.typed.as_bytes().contains(&b'\n'));
        is_line && (before.ends_with(b"=") || before.ends_with(b"\":"))
    };
    fault.is(&["syntax/invalid-config"]) && fault.finding.span.as_ref().is_some_and(follows_key)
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
    Some([quotes, action.append(&fault.guarded(span, IN_DOUBLE_QUOTES))].concat())
}
