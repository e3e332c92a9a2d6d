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
