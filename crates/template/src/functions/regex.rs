//! Regular expressions. Results are slices of the input, so they keep its origins.

use std::sync::Arc;

use crate::limits::{LONGEST_TEXT, check_count, check_length};
use crate::pattern::{Pattern, PatternError};
use crate::{Context, Fault, List, ListType, Value};
use helmloupe_text::{Origin, Text, TextBuilder};

functions! {
    "regexMatch" => Derive, |context: &Context, pattern: &Text, text: &Text| {
        context.budget.spend_bytes(text.len())?;
        Ok::<_, Fault>(compile(context, pattern, text).is_ok_and(|it| it.is_match(text)))
    };
    "mustRegexMatch" => Derive, is_match;
    "regexFind" | "mustRegexFind" => Change, find;
    "regexFindAll" | "mustRegexFindAll" => Change, find_all;
    "regexSplit" | "mustRegexSplit" => Change, split;
    "regexReplaceAll" | "mustRegexReplaceAll" => Change, replace::<true>;
    "regexReplaceAllLiteral" | "mustRegexReplaceAllLiteral" => Change, replace::<false>;
    "regexQuoteMeta" => Change, quote_meta;
}

fn compile(context: &Context, pattern: &Text, text: &Text) -> Result<Arc<Pattern>, PatternError> {
    let compiled = Pattern::compile(pattern.as_bytes());
    match &compiled {
        Err(error) if error.is_unsupported => {
            context.note_difference("helmloupe cannot run this pattern, and Helm may");
        }
        Ok(_) if text.as_str().is_none() => context.note_difference(
            "the text is not UTF-8; in Helm `.` and negated classes match its stray bytes, and in \
             helmloupe they do not",
        ),
        _ => {}
    }
    compiled
}

/// Compiles `pattern` and pays for searching `text` with it.
fn prepare(context: &Context, pattern: &Text, text: &Text) -> Result<Arc<Pattern>, Fault> {
    context.budget.spend_bytes(text.len())?;
    compile(context, pattern, text).map_err(|error| {
        // The message quotes part of the pattern, which may be made of a secret.
        let origin = Origin::derived("regexp", pattern.origins());
        let part = Text::with_origin(&error.part, origin);
        Fault::new(helmloupe_text::text!["error parsing regexp: ", error.problem, ": `", part, "`"])
    })
}

fn is_match(context: &Context, pattern: &Text, text: &Text) -> Result<bool, Fault> {
    Ok(prepare(context, pattern, text)?.is_match(text))
}

fn find(context: &Context, pattern: &Text, text: &Text) -> Result<Text, Fault> {
    let first = prepare(context, pattern, text)?.matches(text).next();
    Ok(text.slice(first.unwrap_or_default()))
}

fn find_all(context: &Context, pattern: &Text, text: &Text, most: i64) -> Result<Value, Fault> {
    let pattern = prepare(context, pattern, text)?;
    let found: Vec<_> = pattern.matches(text).take(limit(most)).collect();
    check_count(found.len())?;
    if found.is_empty() {
        return Ok(List::nil(ListType::Strings).into());
    }
    Ok(found.into_iter().map(|range| text.slice(range)).collect::<Vec<_>>().into())
}

fn split(context: &Context, pattern: &Text, text: &Text, most: i64) -> Result<Value, Fault> {
    let pattern = prepare(context, pattern, text)?;
    if most == 0 {
        return Ok(List::nil(ListType::Strings).into());
    }
    check_count(pattern.matches(text).take(limit(most)).count())?;
    Ok(pattern.split(text, limit(most)).into())
}

/// A negative count means all.
fn limit(most: i64) -> usize {
    usize::try_from(most).unwrap_or(usize::MAX)
}

fn replace<const EXPAND: bool>(
    context: &Context,
    pattern: &Text,
    text: &Text,
    with: &Text,
) -> Result<Text, Fault> {
    let result = prepare(context, pattern, text)?.replace(text, with, EXPAND, LONGEST_TEXT);
    check_length(result.len()).map(|()| result)
}

fn quote_meta(text: &Text) -> Text {
    let mut quoted = TextBuilder::new();
    for (at, byte) in text.as_bytes().iter().enumerate() {
        if br"\.+*?()|[]{}^$".contains(byte) {
            quoted.push_for("\\", text, at);
        }
        quoted.push_slice(text, at..at + 1);
    }
    quoted.finish()
}
