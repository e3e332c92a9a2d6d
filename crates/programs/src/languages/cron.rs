//! Schedules, as the Go library that Kubernetes uses too reads them for operators.

use crate::Outcome;
use crate::check::{Checker, Setting};
use helmloupe_kube::schedule;

/// With `seconds`, a schedule begins with them, and may lack its last field.
pub fn check(checker: &mut Checker<'_>, setting: Setting<'_>, seconds: &str) {
    let (text, whole) = (setting.text().trim(), 0..setting.text().len());
    if text.is_empty() || checker.is_opaque(setting.value) {
        return;
    }
    let fields: Vec<_> = text.split_whitespace().collect();
    let is_valid = match fields[..] {
        _ if seconds.is_empty() || text.starts_with('@') => schedule::is_valid(text),
        [_, _, _, _, _] => {
            let why = "its first field is the second, so a line of a crontab needs a `0` before it";
            let report = |it: &mut Checker<'_>| it.expression("schedule", setting, whole, why);
            return checker.with_outcome(Outcome::Misread, report);
        }
        [second, ref rest @ ..] => {
            schedule::is_valid(&format!("{second} * * * *")) && schedule::is_valid(&rest.join(" "))
        }
        [] => true,
    };
    if !is_valid {
        let count = if seconds.is_empty() { "five" } else { "six" };
        let why =
            format!("it takes {count} fields, each within its range, or a name such as @daily");
        checker.expression("schedule", setting, whole, why);
    }
}
