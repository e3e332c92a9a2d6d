//! Quoting or escaping a value as its consumer needs.

use crate::dialect::Dialect;
use crate::finding::Edit;
use crate::fix::action::{Action, QUOTERS, insertion};
use crate::fix::proposal::{Aim, Fault, Proposal};
use crate::text::{Role, Span};

const RULES: &[&str] = &[
    "escape/value-changed",
    "escape/value-breaks-config",
    "comment/value-cut-short",
    "render/invalid-manifest",
    "type/retyped-in-config",
    "type/wrong-type",
];

/// How many of the places that read a value are tried, if its own action will not do.
const MOST_READS: usize = 3;

#[derive(Clone, Copy)]
enum Spelling {
    /// A pipeline that brings its own quotes.
    Quote(&'static str),
    /// A pipeline for a value inside whatever the template has around it.
    Escape(&'static str),
    /// Marks to put around the action.
    Wrap(&'static str),
}

use Spelling::{Escape, Quote, Wrap};

const IN_DOUBLE_QUOTES: &str = r#"replace "\\" "\\\\" | replace "\"" "\\\"""#;
const FOR_KUBELET: &str = r#"replace "$" "$$""#;

const SHELL: &[Spelling] = &[
    Quote(r#"replace "'" "'\\''" | squote"#),
    Quote(r#"replace "'" "'\\''" | replace "$" "$$" | squote"#),
    Escape(r#"replace "'" "'\\''""#),
    Escape(r#"replace "'" "'\\''" | replace "$" "$$""#),
    Escape(r#"replace "\\" "\\\\" | replace "\"" "\\\"" | replace "$" "\\$" | replace "`" "\\`""#),
];

fn spellings(dialect: &Dialect) -> Vec<Spelling> {
    match dialect.name {
        _ if dialect.is_yaml() => {
            vec![Quote("quote"), Escape(IN_DOUBLE_QUOTES), Escape(r#"replace "'" "''""#)]
        }
        "json" | "toml" | "hcl" | "hcl1" => vec![Quote("toJson"), Escape(IN_DOUBLE_QUOTES)],
        "xml" => vec![Escape("html")],
        "url" => vec![Escape(r#"urlquery | replace "+" "%20""#)],
        "go-ini" | "grafana-ini" => vec![Wrap(r#"""""#)],
        "configparser" => vec![Escape(r#"replace "%" "%%""#)],
        "properties" => vec![Escape(r#"replace "\\" "\\\\""#)],
        "dotenv" => vec![Quote(r#"quote | replace "$" "\\$""#), Quote("squote")],
        "shell" | "haproxy" => SHELL.to_vec(),
        "kubelet" => [&[Escape(FOR_KUBELET)], SHELL].concat(),
        _ => vec![Quote("quote"), Escape(IN_DOUBLE_QUOTES)],
    }
}

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let dialect = fault.config()?.dialect().filter(|_| fault.is(RULES) || lacks_quotes(fault))?;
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
    for spelling in spellings(dialect) {
        let (Quote(pipeline) | Escape(pipeline)) = spelling else { continue };
        reads(fault)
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
        Quote(pipeline) | Escape(pipeline) => format!("pass it through `{pipeline}`"),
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
        // `urlquery` alone writes a space as `+`.
        (Escape(pipeline), _) if let Some(at) = action.find(&["urlquery"]) => {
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
    let span = &action.span;
    let line = span.file.line_range(span.start().line);
    let before = &span.file.bytes()[line.start..span.range().start];
    let is_block = fault.value()?.typed.as_bytes().trim_ascii().contains(&b'\n')
        && before.trim_ascii().is_empty()
        && span.source().starts_with("{{ ")
        && action.find(&["indent", "nindent"]).is_none();
    let trim = insertion(span, span.range().start + 2, "-");
    is_block.then(|| [vec![trim], action.append(&format!("nindent {}", before.len()))].concat())
}

/// Where the value is fetched in the files that print it, the nearest first. That is the place
/// for a value that `printf` joins with others.
fn reads(fault: Fault<'_>) -> Vec<Span> {
    let printed: Vec<_> = fault.actions().into_iter().map(|action| action.span).collect();
    let distance = |read: &Span| {
        let near = printed.iter().filter(|it| it.file.name() == read.file.name());
        near.filter_map(|it| it.range().end.checked_sub(read.range().end)).min()
    };
    let all = fault.analysis.rendered.iter().flat_map(|rendered| &rendered.trace.reads);
    let own = all.filter(|read| read.origin.path() == fault.finding.value.as_ref());
    let mut spans: Vec<_> = own.filter_map(|read| read.site.span()).collect();
    spans.retain(|span| span.source().starts_with(['.', '$']) && distance(span).is_some());
    spans.sort_by_key(distance);
    spans.dedup();
    spans.truncate(MOST_READS);
    spans
}

fn piped(operand: &Span, pipeline: &str) -> Vec<Edit> {
    let (before, after) = operand.file.bytes().split_at(operand.range().start);
    let after = after[operand.range().len()..].trim_ascii_start();
    let is_alone =
        [&b"{{"[..], b"{{-", b"=", b"("].iter().any(|it| before.trim_ascii_end().ends_with(it))
            && after.first().is_some_and(|byte| b"|)}-".contains(byte));
    let end = operand.range().end;
    match is_alone {
        true => vec![insertion(operand, end, &format!(" | {pipeline}"))],
        false => vec![
            insertion(operand, operand.range().start, "("),
            insertion(operand, end, &format!(" | {pipeline})")),
        ],
    }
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
