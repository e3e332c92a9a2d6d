//! Regular expressions, in each program's own flavour.

use crate::check::{Checker, Setting};
use helmloupe_template::pattern;
use std::ops::Range;

/// Why Go refuses a pattern, and the part of it that is at fault.
pub fn refused_by_go(source: &str) -> Option<(String, Range<usize>)> {
    let error = pattern::refusal(source)?;
    let start = source.find(&error.part).unwrap_or(0);
    let looks_around =
        ["(?!", "(?=", "(?<!", "(?<="].iter().any(|it| source[start..].starts_with(it));
    let more = if looks_around { "; Go has no look-ahead or look-behind" } else { "" };
    Some((format!("{}{more}", error.problem), start..(start + error.part.len()).min(source.len())))
}

pub fn go_regex(checker: &mut Checker<'_>, setting: Setting<'_>, _: &str) {
    if let Some((why, part)) = refused_by_go(setting.text())
        && !checker.is_opaque(setting.value)
    {
        checker.expression("regular expression", setting, part, why);
    }
}

/// PCRE takes nearly anything, so only its brackets are judged, and a repetition of nothing.
pub fn pcre(checker: &mut Checker<'_>, setting: Setting<'_>) {
    let source = setting.text();
    if ["\\Q", "(?#", "(?x"].iter().any(|it| source.contains(it))
        || checker.is_opaque(setting.value)
    {
        return;
    }
    let (mut open, mut class) = (Vec::new(), None);
    let mut bytes = source.bytes().enumerate();
    let mut fault =
        source.starts_with(['*', '+', '?']).then_some((0, "there is nothing to repeat"));
    while let Some((at, byte)) = bytes.next() {
        match (byte, class) {
            (b'\\', _) => _ = bytes.next(),
            (b']', Some(start))
                if !matches!(&source[start..at], "[" | "[^") && !source[..at].ends_with(':') =>
            {
                class = None
            }
            (b']', Some(start)) if !source[start + 1..at].contains("[:") && at > start + 2 => {
                class = None
            }
            (_, Some(_)) => {}
            (b'[', _) => class = Some(at),
            (b'(', _) => open.push(at),
            (b')', _) if open.pop().is_none() => {
                fault = fault.or(Some((at, "this `)` closes nothing")))
            }
            _ => {}
        }
    }
    if let Some((at, why)) =
        fault.or(class.or(open.pop()).map(|at| (at, "a bracket is not closed")))
    {
        checker.expression("regular expression", setting, at..at + 1, why);
    }
}
