//! Telling a value that a parser spoilt from one that was written for the parser.
//!
//! A password-like value is always literal, unless it is wholly wrapped in the consumer's quotes or
//! wholly a placeholder. Any other gets the benefit of the doubt where users commonly mean it.

use std::ops::Range;

use super::place::{Fate, Place};
use super::scalars::Piece;
use helmloupe_dialects as dialects;
use helmloupe_formats::Shape;
use helmloupe_programs::has_placeholder;
use helmloupe_text::data::Style;
use helmloupe_text::{Effect, Layer, Role, Segment, Text};

/// Whether the user, or the chart, meant the parser to do what it did.
pub(super) fn is_meant_for_parser(place: &Place<'_>, fate: &Fate) -> bool {
    match fate {
        Fate::KeepsQuotes => false,
        Fate::Expanded(range) if is_placeholder(place, range) => true,
        // No quotes protect a password from what a program expands on top of its format.
        Fate::Expanded(range) if place.value.password_like && place.config.expander().is_some() => {
            let is_all_in_quotes = |piece: &Piece<'_>| piece.text.len() == range.len();
            let looks_meant = is_named_as_variable(&place.config.text.as_bytes()[range.clone()]);
            (is_quoted_by_user(place) && place.pieces.iter().all(is_all_in_quotes) && looks_meant)
                || is_whole_file(place)
                || is_block_of_text(place)
        }
        _ if is_quoted_by_user(place) || is_code(place) => true,
        Fate::Changed if is_escaped_for_expansion(place) => true,
        Fate::Changed | Fate::Split
            if is_part_of_a_template(place) || is_edited_after_encoding(place) =>
        {
            true
        }
        _ if is_part_of_a_template(place) && place.value.typed.as_bytes().contains(&b'\n') => true,
        _ if place.value.password_like && !is_whole_file(place) => is_block_of_text(place),
        _ if *place.dialect == dialects::KUBELET => is_written_for_kubelet(place),
        _ if *place.dialect == dialects::URL => !is_in_url_login_or_query(place),
        Fate::Expanded(_) => is_fragment(place) || place.written.contains(&b'\n'),
        Fate::Split => is_fragment(place) || is_list_of_words(place),
        Fate::Changed => {
            is_fragment(place) || is_escaped_by_user(place) || differs_in_spacing(place)
        }
        _ => is_fragment(place),
    }
}

/// Whether an expansion inside a value looks written on purpose: `${name}`, `$(NAME)`, `$NAME`.
pub(super) fn is_placeholder(place: &Place<'_>, range: &Range<usize>) -> bool {
    let bytes = place.config.text.as_bytes();
    let spelling = &bytes[range.clone()];
    if place.value.password_like {
        return *range == place.range && is_named_as_variable(spelling);
    }
    let is_mid_word =
        range.start > place.range.start && bytes[range.start - 1].is_ascii_alphanumeric();
    // Their variables are in lower case.
    let is_usual =
        is_in_capitals(spelling) || [&dialects::OSLO, &dialects::PHP].contains(&place.dialect);
    is_bracketed(spelling) || (is_usual && !is_mid_word) || *place.dialect == dialects::NGINX
}

fn is_named_as_variable(spelling: &[u8]) -> bool {
    is_bracketed(spelling) || is_in_capitals(spelling)
}

pub(super) fn is_bracketed(spelling: &[u8]) -> bool {
    matches!(spelling, [_, .., b'}' | b')'] | [_, b'(', ..])
}

pub(super) fn is_in_capitals(spelling: &[u8]) -> bool {
    matches!(spelling, [_, b'A'..=b'Z', rest @ ..] if !rest.iter().any(u8::is_ascii_lowercase))
}

/// Whether quotes that the consumer keeps around a value were meant to delimit it.
pub(super) fn quotes_are_stray(place: &Place<'_>) -> bool {
    match place.dialect.shape {
        Shape::Settings => true,
        Shape::Tree => {
            place.origin.steps().filter(|(_, effect)| *effect == Effect::Encode).last().is_some_and(
                |(first_encoder, _)| {
                    matches!(first_encoder, "quote" | "squote") || place.value.password_like
                },
            )
        }
        Shape::Statements | Shape::Inline => false,
    }
}

/// The text between two actions of a value that went through `tpl` means nothing by itself.
fn is_part_of_a_template(place: &Place<'_>) -> bool {
    let typed = place.value.typed.as_bytes();
    let actions = |bytes: &[u8]| memchr::memmem::find_iter(bytes, b"{{").count();
    actions(place.written) < actions(typed)
}

/// After `toYaml | replace`, no stage says what the value was meant to be.
fn is_edited_after_encoding(place: &Place<'_>) -> bool {
    let edits = |function: &str| function.to_ascii_lowercase().contains("replace");
    let mut steps = place.origin.steps().skip_while(|(function, _)| !edits(function));
    !place.value.password_like
        && steps.any(|(function, effect)| effect == Effect::Encode && function.starts_with("to"))
}

/// In source code, what the template neither quotes nor encodes is an expression.
fn is_code(place: &Place<'_>) -> bool {
    dialects::is_source_code(place.dialect)
        && !is_enclosed(place)
        && !place.origin.steps().any(|(_, effect)| effect == Effect::Encode)
}

/// `$${name}` is meant to be `${name}`. A password may well hold `$$`, so there it counts as an
/// escape only in settings that the chart passes through, which can be escaped in no other way.
fn is_escaped_for_expansion(place: &Place<'_>) -> bool {
    let (Some(expander), [piece]) = (place.config.expander(), &place.pieces[..]) else {
        return false;
    };
    let is_passed_through = place.origin.steps().any(|(function, _)| function.contains("Yaml"));
    let is_undone = |(stage, encodings): &(&[u8], usize)| {
        *encodings == 0
            && expander.unescaped(&Text::plain(stage)).trim().as_bytes()
                == piece.text.trim().as_bytes()
    };
    (is_passed_through || !place.value.password_like) && place.stages.iter().any(is_undone)
}

fn is_quoted_by_user(place: &Place<'_>) -> bool {
    let [piece] = &place.pieces[..] else { return matches!(place.written, b"''" | b"\"\"") };
    let is_wrapped =
        matches!(place.written, [first, .., last] if first == last && b"\"'`".contains(first));
    let scalar = piece.node.range();
    is_wrapped && scalar.start >= place.range.start && scalar.end + 1 >= place.range.end
}

fn is_whole_file(place: &Place<'_>) -> bool {
    let whole = place.config.text.as_bytes().trim_ascii().len() <= place.range.len();
    whole && *place.dialect != dialects::KUBELET
}

/// `credentials: |` with a whole section of a config under it.
fn is_block_of_text(place: &Place<'_>) -> bool {
    place.written.trim_ascii().contains(&b'\n') && is_fragment(place)
}

/// Whether it starts inside a scalar that template text began: between quotes, in a block.
fn is_enclosed(place: &Place<'_>) -> bool {
    place.pieces.first().is_some_and(|piece| {
        let is_quoted = piece.node.as_scalar().is_some_and(|scalar| scalar.style != Style::Plain);
        piece.node.range().start < place.range.start && is_quoted
    })
}

/// Config or script text, placed where statements or whole structures go.
fn is_fragment(place: &Place<'_>) -> bool {
    if is_whole_file(place) {
        return true;
    }
    let text = &place.config.text;
    let before =
        text.as_bytes()[text.line_around(place.range.start).start..place.range.start].trim_ascii();
    let after =
        text.as_bytes()[place.range.end..text.line_around(place.range.end).end].trim_ascii();
    if is_enclosed(place) || place.value.role == Role::Key && !after.is_empty() {
        return false;
    }
    let written = place.written.trim_ascii();
    let is_structure = matches!(written, [b'[', .., b']'] | [b'{', .., b'}'] | [b'<', .., b'>'])
        || matches!(written, [b'|' | b'>', ..] if written.contains(&b'\n'));
    let starts_line = before.is_empty() || place.written.starts_with(b"\n");
    match place.dialect.shape {
        Shape::Tree => {
            let is_key = after.starts_with(b":") || after.starts_with(b"=");
            (is_structure && !is_named_as_text(place) && !is_ipv6_address(written))
                || (starts_line && !is_key)
                || (before == b"-" && written.contains(&b'\n'))
        }
        Shape::Settings => starts_line && !after.starts_with(b"="),
        Shape::Statements => {
            let starts_statement =
                [&b";"[..], b"&&", b"||", b"|", b"{", b"then", b"do", b"else", b"exec", b"eval"];
            starts_line || starts_statement.iter().any(|word| before.ends_with(word))
        }
        Shape::Inline => false,
    }
}

/// `subjectPrefix: "[shop]"` and `pattern: "[a-z]"` only look like lists.
fn is_named_as_text(place: &Place<'_>) -> bool {
    let name = place.value.path.keys().next().unwrap_or_default().to_ascii_lowercase();
    let endings =
        ["pattern", "regex", "regexp", "prefix", "subject", "title", "message", "address"];
    endings.iter().any(|ending| name.ends_with(ending))
        && !place.written.contains(&b'"')
        && !place.written.contains(&b'\'')
}

fn is_ipv6_address(written: &[u8]) -> bool {
    let [b'[', address @ .., b']'] = written else { return false };
    str::from_utf8(address).is_ok_and(|address| address.parse::<std::net::Ipv6Addr>().is_ok())
}

/// Whether an expansion is the template's way to spell a character: nginx's `${dollar}`.
pub(super) fn is_written_by_template(place: &Place<'_>, range: &Range<usize>) -> bool {
    let spelling = &place.config.text.as_bytes()[range.clone()];
    spelling.ends_with(b"}")
        && place.origin.steps().any(|(function, _)| function == "replace")
        && memchr::memmem::find(place.value.typed.as_bytes(), &spelling[1..]).is_none()
}

/// `extraFlags: --a --b`, or `save: 900 1`: several words, standing as words of their own.
fn is_list_of_words(place: &Place<'_>) -> bool {
    let starts_word =
        place.pieces.first().is_some_and(|piece| piece.node.range().start >= place.range.start);
    let is_structure = |byte: &u8| b"[{".contains(byte);
    match place.dialect.shape {
        // `['{{ .Values.hosts }}']` with `a', 'b`.
        _ if dialects::is_source_code(place.dialect) => {
            place.written.windows(2).any(|pair| matches!(pair, b"'," | b"\","))
        }
        Shape::Statements => {
            let ends_directive = *place.dialect == dialects::NGINX && place.written.contains(&b';');
            starts_word
                && place.written.iter().any(u8::is_ascii_whitespace)
                && !ends_directive
                && !is_value_of_a_flag(place)
        }
        // `brokers: [{{ .Values.brokers }}]` with `a, b`, or `{ {{ .Values.labels }} }` with `a: b`.
        Shape::Tree => {
            let before = place.config.text.as_bytes()[..place.range.start].trim_ascii_end();
            let is_item = matches!(place.value.path.last(), Some(Segment::Index(_)));
            let is_entry = before.ends_with(b"{") && place.written.windows(2).any(|it| it == b": ");
            starts_word
                && !is_item
                && before.last().is_some_and(is_structure)
                && (place.written.contains(&b',') || is_entry)
        }
        // A whole connection string.
        Shape::Settings => {
            starts_word && *place.dialect == dialects::PGBOUNCER && place.written.contains(&b'=')
        }
        Shape::Inline => false,
    }
}

/// `--origin *`, for which the shell puts the files of its working folder.
pub(super) fn is_stray_glob(place: &Place<'_>) -> bool {
    let is_bare = |piece: &Piece<'_>| piece.node.range() == place.range;
    *place.dialect == dialects::SHELL
        && place.written == b"*"
        && place.pieces.iter().any(is_bare)
        && is_value_of_a_flag(place)
}

/// `--title {{ .Values.title }}`: one word, unless it is more flags or is named as a list of them.
fn is_value_of_a_flag(place: &Place<'_>) -> bool {
    let before = place.config.text.as_bytes()[..place.range.start].trim_ascii_end();
    let word = before.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
    let name = place.value.path.keys().next().unwrap_or_default().to_ascii_lowercase();
    let is_plural = name.ends_with('s') || ["command", "cmd"].iter().any(|it| name.ends_with(it));
    let is_flag = matches!(word, [b'-', b'-', _, ..]) && !word.contains(&b'=');
    is_flag && !is_plural && !place.written.trim_ascii().starts_with(b"-")
}

/// Values under `env`, `args` and their kin are Kubernetes' own fields, passed through.
fn is_written_for_kubelet(place: &Place<'_>) -> bool {
    let is_field = |key: &str| {
        let key = key.to_ascii_lowercase();
        ["env", "arg", "command", "container", "sidecar", "script", "flag"]
            .iter()
            .any(|word| key.contains(word))
    };
    let escapes_reference = place.written.windows(3).any(|bytes| matches!(bytes, b"$$(" | b"$${"));
    escapes_reference
        || place.value.layer == Layer::Default
        || place.value.path.keys().any(is_field)
        || place.origin.steps().any(|(f, _)| f == "toYaml")
}

/// Elsewhere in a URL a value may well be several parts of it: a host with its port, a base address.
fn is_in_url_login_or_query(place: &Place<'_>) -> bool {
    let (before, after) = (
        &place.config.text.as_bytes()[..place.range.start],
        &place.config.text.as_bytes()[place.range.end..],
    );
    let in_login =
        after.contains(&b'@') && before.iter().filter(|byte| **byte == b'/').count() == 2;
    let is_pair = before.ends_with(b"//") && after.starts_with(b"@");
    let in_query =
        before.contains(&b'?') && before.ends_with(b"=") && !place.written.contains(&b'=');
    let is_encoded =
        place.written.windows(3).any(|b| b[0] == b'%' && b[1..].iter().all(u8::is_ascii_hexdigit));
    ((in_login && !is_pair) || in_query) && !is_encoded && !has_placeholder(place.written)
}

/// Whether all that the consumer did was undo escapes that nobody writes by accident.
fn is_escaped_by_user(place: &Place<'_>) -> bool {
    const ESCAPES: &[(&str, &str)] = &[
        ("\\\\", "\\"),
        ("\\\"", "\""),
        ("\\'", "'"),
        ("\\$", "$"),
        ("\\/", "/"),
        ("\\:", ":"),
        ("\\=", "="),
        ("\\#", "#"),
        ("\\;", ";"),
        ("\\ ", " "),
        ("%%", "%"),
        ("''", "'"),
        ("&amp;", "&"),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&apos;", "'"),
    ];
    const CONTROLS: &[(&str, &str)] = &[("\\n", "\n"), ("\\t", "\t"), ("\\r", "\r")];
    let [piece] = &place.pieces[..] else { return false };
    // `C:\new` and `CORP\tom` hold no line break and no tab.
    let first = place.written.split(|byte| *byte == b'\\').next().unwrap_or_default();
    let is_windows = !first.is_empty()
        && (first.iter().all(|b| b.is_ascii_alphanumeric() || b"-_.".contains(b))
            || matches!(first, [_, b':']));
    let known = || ESCAPES.iter().chain(if is_windows { &[] } else { CONTROLS });
    let (mut written, mut read) = (place.written, piece.text.as_bytes());
    while let Some(byte) = written.first() {
        let undone = known().find(|(from, to)| {
            written.starts_with(from.as_bytes()) && read.starts_with(to.as_bytes())
        });
        let (skip, next) = match undone {
            Some((from, to)) if !read.starts_with(from.as_bytes()) => (from.len(), to.len()),
            _ if read.first() == Some(byte) => (1, 1),
            _ => return false,
        };
        (written, read) = (&written[skip..], &read[next..]);
    }
    read.is_empty() && !place.origin.steps().any(|(_, effect)| effect == Effect::Encode)
}

/// White space at the ends, or indentation, or the folding that a `>` block is for.
fn differs_in_spacing(place: &Place<'_>) -> bool {
    let [piece] = &place.pieces[..] else { return false };
    let folds = piece.node.as_scalar().is_some_and(|scalar| scalar.style == Style::Folded)
        && !place.written.starts_with(b"-----BEGIN");
    let is_break = |byte: &u8| *byte == b'\n' || folds && byte.is_ascii_whitespace();
    let parts = |bytes: &'_ [u8]| -> Vec<Vec<u8>> {
        bytes
            .split(is_break)
            .map(<[u8]>::trim_ascii)
            .filter(|part| !part.is_empty())
            .map(Vec::from)
            .collect()
    };
    let read = parts(piece.text.as_bytes());
    let line = &place.config.text.as_bytes()[place.config.text.line_around(place.range.start)];
    // These undo a `\n` themselves.
    let is_printed =
        [&b"echo"[..], b"printf"].iter().any(|word| memchr::memmem::find(line, word).is_some());
    let keeps_escapes = piece.text.as_bytes() == place.written && !is_printed;
    !keeps_escapes && place.stages.iter().any(|(stage, _)| parts(stage) == read)
}
