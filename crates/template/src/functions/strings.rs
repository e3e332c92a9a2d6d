//! Cutting, joining and searching text. Lengths and positions count bytes, as in Go.

use memchr::memmem;

use super::lists::{bounds, texts_of};
use crate::limits::{MOST_ITEMS, check_count, check_length};
use crate::{Fault, Map, MapType, Value};
use helmloupe_text::{Text, TextBuilder};

functions! {
    "trim" => Change, |text: &Text| trim_where(text, char::is_whitespace);
    "trimAll" | "trimall" => Change, |cut: &Text, text: &Text| {
        let cut = cut.to_str();
        trim_where(text, |character| cut.contains(character))
    };
    "trimPrefix" => Change, trim_prefix;
    "trimSuffix" => Change, trim_suffix;
    "trunc" => Change, truncate;
    "substr" => Change, substring;
    "repeat" => Change, repeat;
    "replace" => Change, replace;
    "indent" => Move, |width: i64, text: &Text| indent("", width, text);
    "nindent" => Move, |width: i64, text: &Text| indent("\n", width, text);
    "contains" => Inspect, |part: &Text, text: &Text| {
        memmem::find(text.as_bytes(), part.as_bytes()).is_some()
    };
    "hasPrefix" => Inspect, |part: &Text, text: &Text| text.as_bytes().starts_with(part.as_bytes());
    "hasSuffix" => Inspect, |part: &Text, text: &Text| text.as_bytes().ends_with(part.as_bytes());
    "plural" => Move, |one: &Text, many: &Text, count: i64| if count == 1 { one } else { many }.clone();
    "splitList" => Change, |separator: &Text, text: &Text| split(separator, -1, text);
    "split" => Change, |separator: &Text, text: &Text| split(separator, -1, text).map(numbered);
    "splitn" => Change, |separator: &Text, most: i64, text: &Text| {
        split(separator, most, text).map(numbered)
    };
    "join" => Change, join;
    "hello" => Move, || "Hello!";
}

fn trim_where(text: &Text, unwanted: impl Fn(char) -> bool) -> Text {
    if let Some(valid) = text.as_str() {
        let start = valid.len() - valid.trim_start_matches(&unwanted).len();
        return text.slice(start..start + valid[start..].trim_end_matches(&unwanted).len());
    }
    let mut kept =
        text.characters().filter(|(_, it)| !unwanted(it.unwrap_or(char::REPLACEMENT_CHARACTER)));
    let Some((first, _)) = kept.next() else { return Text::EMPTY };
    text.slice(first.start..kept.last().map_or(first.end, |(last, _)| last.end))
}

fn trim_prefix(prefix: &Text, text: &Text) -> Text {
    let kept = text.as_bytes().strip_prefix(prefix.as_bytes()).map_or(text.len(), <[u8]>::len);
    text.slice(text.len() - kept..text.len())
}

fn trim_suffix(suffix: &Text, text: &Text) -> Text {
    text.slice(0..text.as_bytes().strip_suffix(suffix.as_bytes()).map_or(text.len(), <[u8]>::len))
}

/// A negative length keeps the end.
fn truncate(length: i64, text: &Text) -> Text {
    let kept = usize::try_from(length.unsigned_abs()).unwrap_or(usize::MAX).min(text.len());
    text.slice(if length < 0 { text.len() - kept..text.len() } else { 0..kept })
}

/// Checks a range as Go's slicing does.
fn substring(start: i64, end: i64, text: &Text) -> Result<Text, Fault> {
    let length = text.len() as i64;
    let end = if start >= 0 && !(0..=length).contains(&end) { length } else { end };
    Ok(text.slice(bounds(start.max(0), end, text.len())?))
}

fn repeat_count(count: i64) -> Result<usize, Fault> {
    usize::try_from(count).map_err(|_| Fault::new("strings: negative Repeat count"))
}

fn repeat(count: i64, text: &Text) -> Result<Text, Fault> {
    let count = repeat_count(count)?;
    check_length(count.saturating_mul(text.len()))?;
    let mut out = TextBuilder::new();
    out.push_for(text.as_bytes().repeat(count), text, 0);
    Ok(out.finish())
}

/// Where `part` occurs. An empty one occurs before each character and at the end.
fn occurrences(part: &Text, text: &Text) -> Result<Vec<usize>, Fault> {
    let most = MOST_ITEMS + 1;
    let found: Vec<_> = match part.as_bytes() {
        [] => {
            text.characters().map(|(range, _)| range.start).chain([text.len()]).take(most).collect()
        }
        [byte] => memchr::memchr_iter(*byte, text.as_bytes()).take(most).collect(),
        part => memmem::find_iter(text.as_bytes(), part).take(most).collect(),
    };
    check_count(found.len()).map(|()| found)
}

fn replace(old: &Text, new: &Text, text: &Text) -> Result<Text, Fault> {
    let found = occurrences(old, text)?;
    if found.is_empty() {
        return Ok(text.clone());
    }
    check_length(found.len().saturating_mul(new.len()))?;
    // A value put in place of a marker stays that value. Anything else is a part of what it is in.
    let inserts_value = new.origins().any(|origin| origin.file().is_none());
    let (mut out, mut copied) = (TextBuilder::new(), 0);
    for at in found {
        out.push_slice(text, copied..at);
        if inserts_value {
            out.push_text(new);
        } else {
            out.push_for(new.as_bytes(), text, at);
        }
        copied = at + old.len();
    }
    out.push_slice(text, copied..text.len());
    Ok(out.finish())
}

fn indent(before: &str, width: i64, text: &Text) -> Result<Text, Fault> {
    let width = repeat_count(width)?;
    let breaks = || memchr::memchr_iter(b'\n', text.as_bytes());
    let length = (breaks().count() + 1).saturating_mul(width).saturating_add(text.len());
    check_length(length)?;
    let (padding, mut out, mut copied) = (" ".repeat(width), TextBuilder::new(), 0);
    out.reserve(length + before.len());
    out.push(before);
    for end in breaks().map(|at| at + 1).chain([text.len()]) {
        out.push(&padding);
        out.push_slice(text, copied..end);
        copied = end;
    }
    Ok(out.finish())
}

/// At most `most` parts, or all of them if that is negative.
fn split(separator: &Text, most: i64, text: &Text) -> Result<Vec<Text>, Fault> {
    let mut cuts = occurrences(separator, text)?;
    if most == 0 || (separator.is_empty() && text.is_empty()) {
        return Ok(Vec::new());
    }
    if separator.is_empty() {
        cuts.retain(|at| (1..text.len()).contains(at));
    }
    cuts.truncate(usize::try_from(most).map_or(usize::MAX, |most| most - 1));
    let starts = std::iter::once(0).chain(cuts.iter().map(|at| at + separator.len()));
    let ends = cuts.iter().copied().chain([text.len()]);
    Ok(starts.zip(ends).map(|(start, end)| text.slice(start..end)).collect())
}

fn numbered(parts: Vec<Text>) -> Map {
    let entries = parts.into_iter().enumerate().map(|(at, part)| (format!("_{at}"), part));
    entries.collect::<Map>().typed(MapType::Strings)
}

fn join(separator: &Text, list: &Value) -> Result<Text, Fault> {
    let mut out = TextBuilder::new();
    for (at, text) in texts_of(list)?.iter().enumerate() {
        if at > 0 {
            out.push_text(separator);
        }
        out.push_text(text);
        check_length(out.len())?;
    }
    Ok(out.finish())
}
