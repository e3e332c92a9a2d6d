//! The numbers, prefixes and records of PostgreSQL and MySQL.

use super::Check;
use super::general::some_of;
use crate::check::{Checker, Setting};
use crate::table::Kind;
use crate::{Outcome, units};
use helmloupe_text::text;

const MYSQL_NUMBER: &str = "a whole number, perhaps with K, M or G";

pub const CHECKS: &[Check] = &[
    Check::scalar("mysql-number", MYSQL_NUMBER, mysql_number),
    // A position in the list, or the start of a word, stands for it.
    Check::scalar("mysql-choice", "one of its words", |checker, it, words| {
        let (text, mut all) = (it.text().to_uppercase(), words.split(','));
        let is_position = text.parse().is_ok_and(|at: usize| at <= all.clone().count());
        if !is_position && !all.any(|word| word.to_uppercase().starts_with(&text)) {
            checker.one_of(it, words, true);
        }
    }),
    // Version 8 dropped modes such as NO_AUTO_CREATE_USER.
    Check::scalar("mysql-modes", "modes, with commas between", |checker, modes, words| {
        if !checker.is_before("8.0") && modes.text().parse::<u64>().is_err() {
            some_of(checker, modes, words);
        }
    }),
    Check::whole("mysql-charset", mysql_charset),
    Check::text("mysql-decimal", "a number", |text| text.is_empty() || text.parse::<f64>().is_ok()),
    // Any other word, even `yes`, is OFF.
    Check::text("mysql-switch", "ON or OFF", |text| {
        ["", "on", "off", "true", "false", "1", "0", "no"].contains(&&*text.to_lowercase())
    }),
    Check::whole("mysql-prefixed", mysql_prefixed),
    Check::whole("mysql-filled", mysql_filled),
    Check::text("postgres-bool", "on or off", |text| {
        let text = text.to_lowercase();
        !matches!(&*text, "" | "o")
            && ["on", "off", "true", "false", "yes", "no", "1", "0"]
                .iter()
                .any(|it| it.starts_with(&text))
    }),
    Check::scalar("postgres-number", "a number", postgres_number),
    Check::whole("postgres-hba", |checker, file, _| {
        for record in file.items() {
            let words: Vec<_> = record.items().map(Setting::text).collect();
            if let Err((at, why)) = hba_record(checker, &words)
                && !record.items().any(|it| checker.is_opaque(it.value))
            {
                checker.conflict(record.value.items().get(at).unwrap_or(record.value), why);
            }
        }
    }),
    Check::scalar("postgres-hba-line", "a line of pg_hba.conf", |checker, line, _| {
        let record = line.text().split('#').next().unwrap_or_default().replace(", ", ",");
        if let Err((_, why)) = hba_record(checker, &Vec::from_iter(record.split_whitespace()))
            && !checker.is_opaque(line.value)
            && !record.contains('"')
        {
            checker.conflict(line.value, why);
        }
    }),
];

/// Only the first letter after the digits counts, so a word such as `enabled` is 0. With `unsigned`,
/// a minus is refused.
fn mysql_number(checker: &mut Checker<'_>, setting: Setting<'_>, variant: &str) {
    if variant == "unsigned" && setting.text().starts_with('-') && checker.is_since("10.11") {
        return checker.invalid(setting, "a whole number from 0 up");
    }
    let (number, unit) = units::number_and_unit(setting.text().trim_start_matches(['-', '+']));
    let has_unit = unit.to_uppercase().starts_with(['K', 'M', 'G', 'T', 'P', 'E']);
    match (number, unit) {
        ("", "") => {}
        ("", _) if has_unit => {
            checker.with_outcome(Outcome::Misread, |it| it.invalid(setting, MYSQL_NUMBER))
        }
        _ => {
            let fits = (unit.is_empty() || has_unit) && !number.contains('.');
            checker.expect(setting, fits, MYSQL_NUMBER);
        }
    }
}

/// Unlike MariaDB, MySQL refuses a number or a choice that is empty. An `optional` one may stand
/// without its `=`.
fn mysql_filled(checker: &mut Checker<'_>, group: Setting<'_>, _: &str) {
    for option in group.entries().filter(|it| !it.is_set()) {
        let after = checker.source.as_bytes().get(option.key.range().end..).unwrap_or_default();
        let has_sign = after.trim_ascii_start().starts_with(b"=");
        if let Some(field) = checker.fields_named("server-options", option.name()).pop()
            && let Kind::Check(check, variant) = field.kind
            && (variant != "optional" || has_sign)
            && matches!(check.name, "mysql-number" | "mysql-decimal" | "mysql-choice")
        {
            checker.invalid(option, check.expects);
        }
    }
}

const CHARSETS: &str = "armscii8,ascii,big5,binary,cp1250,cp1251,cp1256,cp1257,cp850,cp852,cp866,cp932,dec8,\
    eucjpms,euckr,gb18030,gb2312,gbk,geostd8,greek,hebrew,hp8,keybcs2,koi8r,koi8u,latin1,latin2,latin5,latin7,\
    macce,macroman,sjis,swe7,tis620,ucs2,ujis,utf16,utf16le,utf32,utf8,utf8mb3,utf8mb4";

/// A collation's name begins with that of its character set, which must be the server's.
fn mysql_charset(checker: &mut Checker<'_>, group: Setting<'_>, _: &str) {
    let last = |name| group.entries().filter(|it| checker.is_same_name(name, it.name())).last();
    let (charset, collation) = (last("character_set_server"), last("collation_server"));
    let own = |text: &str| {
        let name = text.split('_').next().unwrap_or_default().to_lowercase();
        CHARSETS.split(',').find(|it| *it == name).map(|it| it.trim_end_matches("mb3"))
    };
    if let Some(charset) = charset {
        checker.expect(charset, charset.is_set(), "a character set such as utf8mb4");
        checker.one_of(charset, CHARSETS, true);
    }
    // MariaDB's newer collations serve every character set of Unicode.
    let Some(collation) = collation.filter(|it| !it.text().starts_with("uca")) else { return };
    let name = collation.text().to_lowercase();
    let has_ending =
        ["_ci", "_cs", "_bin", "_ks", "_w2", "binary"].iter().any(|it| name.ends_with(it));
    match (own(&name).filter(|_| has_ending), charset.and_then(|it| own(it.text()))) {
        (None, _) => checker.invalid(collation, "a collation such as utf8mb4_general_ci"),
        (Some(one), Some(other)) if one != other => {
            checker
                .invalid(collation, format!("a collation of the server's character set, {other}"));
        }
        _ => {}
    }
}

/// For a name that the table lacks. With `abbreviated`, the start of a name stands for it.
fn mysql_prefixed(checker: &mut Checker<'_>, option: Setting<'_>, abbreviated: &str) {
    let name = option.name().to_lowercase().replace('-', "_");
    let prefixes = ["skip_", "disable_", "enable_", "maximum_", "autoset_", "plugin_", ""];
    let stems: Vec<_> = prefixes.iter().filter_map(|prefix| name.strip_prefix(prefix)).collect();
    let is_it = |known: &str| {
        stems.iter().any(|it| *it == known || (!abbreviated.is_empty() && known.starts_with(it)))
    };
    let mut known =
        checker.with_parts("server-options", true).into_iter().flat_map(|it| &it.fields);
    if name.starts_with("loose_") {
        checker.pass_over(option);
    } else if name.contains([' ', ':', '[', ']']) && !checker.is_opaque(option.key) {
        // No plugin has such an option.
        let why = text!["`", option.key.text(), "` is read as a name, for lack of a `=` or a `[`"];
        checker.conflict(option.key, why);
    } else if !known.any(|it| is_it(it.name) && checker.has_in_version(it)) {
        checker.unknown_here(option);
    }
}

const MEMORY: [(&str, f64); 5] =
    [("B", 1.0), ("kB", 1024.0), ("MB", 1048576.0), ("GB", 1073741824.0), ("TB", 1099511627776.0)];
const TIME: [(&str, f64); 6] =
    [("us", 0.001), ("ms", 1.0), ("s", 1e3), ("min", 6e4), ("h", 3.6e6), ("d", 8.64e7)];

/// `postgres-number:UNIT,LEAST,MOST`, where the unit may be a multiple such as `8kB`.
fn postgres_number(checker: &mut Checker<'_>, setting: Setting<'_>, argument: &'static str) {
    let [base, least, most] = Vec::from_iter(argument.split(','))[..] else { return };
    let (multiple, base_unit) = units::number_and_unit(base);
    let family = [&MEMORY[..], &TIME]
        .into_iter()
        .find(|all| all.iter().any(|it| it.0 == base_unit))
        .unwrap_or_default();
    let size = |unit: &str| family.iter().find(|it| it.0 == unit).map(|it| it.1);
    let text = setting.text().trim();
    let digits = text.trim_end_matches(char::is_alphabetic);
    let octal = || digits.strip_prefix('0').and_then(|it| i64::from_str_radix(it, 8).ok());
    let number = octal().map(|it| it as f64).or_else(|| digits.trim().parse().ok());
    let value = match &text[digits.len()..] {
        _ if text.starts_with("0x") => return,
        "" => number,
        unit => number
            .zip(size(unit).zip(size(base_unit)))
            .map(|(it, (own, base))| it * own / base / multiple.parse().unwrap_or(1.0)),
    };
    let [low, high] = [least, most].map(|it| it.parse::<f64>().unwrap_or(f64::NAN));
    let expected = match value {
        Some(value) if value.max(value.round()) < low || value.min(value.round()) > high => {
            format!(
                "a number from {least} to {most} {}",
                if base.is_empty() { String::new() } else { format!("(in {base})") }
            )
        }
        Some(_) => return,
        None if family.is_empty() => "a number".into(),
        None => format!(
            "a number, perhaps with {}",
            Vec::from_iter(family.iter().map(|it| it.0)).join(", ")
        ),
    };
    checker.invalid(setting, expected.trim_end());
}

/// Fails with the position of the field at fault.
fn hba_record(checker: &Checker<'_>, words: &[&str]) -> Result<(), (usize, &'static str)> {
    const METHODS: &str = "trust,reject,scram-sha-256,md5,password,gss,sspi,ident,peer,ldap,radius,cert,pam,bsd,oauth";
    let is_address =
        |at: usize| words.get(at).is_some_and(|it| it.parse::<std::net::IpAddr>().is_ok());
    let method = match words {
        [] | ["include" | "include_if_exists" | "include_dir", ..] => return Ok(()),
        ["local", ..] => 3,
        ["host" | "hostssl" | "hostnossl" | "hostgssenc" | "hostnogssenc", ..] => {
            match words.get(3) {
                Some(_) if is_address(3) && is_address(4) => 5,
                Some(_) if is_address(3) => {
                    return Err((3, "an address needs a mask, such as /32"));
                }
                Some(it) if it.contains('/') && !units::is_network(it) && !it.contains('%') => {
                    return Err((3, "the address is no network such as 10.0.0.0/8"));
                }
                _ => 4,
            }
        }
        _ => return Err((0, "a record begins with local, host, hostssl or hostnossl")),
    };
    match words.get(method) {
        None => Err((words.len() - 1, "the record ends before its authentication method")),
        Some(word) if !METHODS.split(',').any(|it| it == *word) => {
            Err((method, "the record has no known authentication method"))
        }
        Some(&"peer") if words[0] != "local" => {
            Err((method, "`peer` works only in a `local` record"))
        }
        Some(&"cert") if words[0] != "hostssl" => {
            Err((method, "`cert` works only in a `hostssl` record"))
        }
        _ if let Some(at) = words.iter().position(|it| *it == "clientcert=1")
            && !checker.is_before("14") =>
        {
            Err((at, "`clientcert` is verify-ca or verify-full"))
        }
        _ => match words.iter().skip(method + 1).position(|it| !it.contains('=')) {
            Some(at) => Err((method + 1 + at, "an option after the method must be NAME=VALUE")),
            None => Ok(()),
        },
    }
}
