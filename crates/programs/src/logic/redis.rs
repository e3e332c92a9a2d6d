//! The sizes, rules and lists of Redis and Valkey.

use super::Check;
use crate::check::{Checker, Setting};
use crate::units;

const SIZE: &str = "a size such as 512mb, in b, k, kb, m, mb, g or gb";
const USER_RULES: &str = "on,off,nopass,resetpass,reset,allkeys,resetkeys,allchannels,resetchannels,allcommands,\
    nocommands,alldbs,resetdbs,clearselectors,sanitize-payload,skip-sanitize-payload";

pub const CHECKS: &[Check] = &[
    Check::scalar("redis-size", SIZE, size),
    Check::whole("redis-save", |checker, save, _| {
        let words: Vec<_> = save.words().flat_map(|it| it.text().split_whitespace()).collect();
        let fits = words.len() % 2 == 0 && words.iter().all(|it| it.parse::<u64>().is_ok());
        checker.expect(
            save,
            fits || save.words().any(|it| checker.is_opaque(it.value)),
            "pairs of seconds and changes, or \"\"",
        );
    }),
    Check::whole("redis-buffers", buffers),
    // Versions add letters.
    Check::text("redis-events", "letters such as KEA, or \"\"", |text| {
        text.chars().all(|it| it.is_ascii_uppercase() || "g$lshzxetmdnoca".contains(it))
    }),
    Check::whole("redis-user", user),
];

fn size(checker: &mut Checker<'_>, setting: Setting<'_>, more: &str) {
    let fits = setting.text().is_empty()
        || units::is_counted_in(setting.text(), &format!("b,k,kb,m,mb,g,gb,{more}"));
    checker.expect(setting, fits, SIZE);
}

/// One word in quotes may hold them all.
fn buffers(checker: &mut Checker<'_>, line: Setting<'_>, _: &str) {
    let words: Vec<_> = line.words().collect();
    if words.len() == 1 || words.iter().any(|it| checker.is_opaque(it.value)) {
        return;
    }
    let (limits, rest) = words.as_chunks::<4>();
    checker.expect(line, rest.is_empty(), "a class, two sizes and a number of seconds");
    for &[class, hard, soft, seconds] in limits {
        checker.one_of(class, "normal,replica,slave,pubsub", true);
        [hard, soft].into_iter().for_each(|it| size(checker, it, ""));
        checker.expect(seconds, seconds.text().parse::<u64>().is_ok(), "a number of seconds");
    }
}

/// A word that is no rule is most likely a password without its `>`.
fn user(checker: &mut Checker<'_>, line: Setting<'_>, _: &str) {
    for rule in line.words().skip(1) {
        let text = rule.text().trim_end_matches(')');
        let is_rule = text.is_empty()
            || text.starts_with(['~', '%', '&', '+', '-', '>', '<', '#', '!', '('])
            || text.starts_with("db=")
            || USER_RULES.split(',').any(|it| it.eq_ignore_ascii_case(text));
        if !is_rule && !checker.is_opaque(rule.value) {
            checker.keep_secret(rule);
            checker.conflict(rule.value, "a word is no rule of a user (a password goes after `>`)");
        }
    }
}
