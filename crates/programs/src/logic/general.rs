//! The checks that several programs share.

use super::Check;
use crate::catalog::Scalars;
use crate::check::{Checker, Setting, is_slip};
use crate::table::Kind;
use crate::{Outcome, units};
use helmloupe_formats::GO_YAML_V3;
use helmloupe_formats::url::{Rules, Url};
use helmloupe_template::Duration;
use helmloupe_text::data::Type;
use helmloupe_text::text;

const GO_DURATION: &str = "a duration such as 30s or 1h30m, in ns, us, ms, s, m or h";

pub const CHECKS: &[Check] = &[
    Check::scalar("go-duration", GO_DURATION, go_duration),
    Check::text("go-duration-text", GO_DURATION, |text| Duration::parse(text).is_ok()),
    Check::text(
        "prometheus-duration",
        "a duration such as 30s or 1h30m, in ms, s, m, h, d, w or y",
        |text| units::prometheus_duration(text).is_some(),
    ),
    Check::text("host-port", "a host and a port, such as mail.example.com:587", |text| {
        text.is_empty() || units::host_and_port(text).is_some_and(|(_, port)| !port.is_empty())
    }),
    Check::text("network", "an address, or a network such as 10.0.0.0/8", units::is_network),
    Check::scalar("url", "a URL", url),
    Check::whole("needs", |checker, map, keys| {
        checker.needs_one(map, &Vec::from_iter(keys.split(',')))
    }),
    Check::whole("exclusive", |checker, map, keys| {
        checker.exclusive(map, &Vec::from_iter(keys.split(',')))
    }),
    // If the first key is set, one of the others must be.
    Check::whole("needs-with", |checker, map, keys| {
        if let [first, others @ ..] = &Vec::from_iter(keys.split(','))[..]
            && map.has(first)
        {
            checker.needs_one(map, others);
        }
    }),
    // A variable or another file may supply the key, but not where this file tried to.
    Check::whole("needs-if-misspelt", |checker, map, key| {
        if map.get_any_case(key).is_none() && map.entries().any(|it| is_slip(it.name(), key)) {
            checker.needs_one(map, &[key]);
        }
    }),
    Check::scalar("some-of", "some of its words, with commas between", some_of),
    Check::whole("unique", unique),
    Check::whole("each-one-of", |checker, directive, words| {
        directive.words().for_each(|word| checker.one_of(word, words, true));
    }),
    Check::whole("each", |checker, directive, kinds| {
        let kinds: Vec<_> = kinds.split(';').map(Kind::named).collect();
        for (at, word) in directive.words().enumerate() {
            checker.value(&kinds[at.min(kinds.len() - 1)], word);
        }
    }),
    Check::whole("chosen-by", chosen_by),
    Check::whole("config-of", |checker, part, name| checker.as_config(name, part)),
    Check::whole("belongs-in", |checker, setting, place| checker.misplaced(setting, place)),
    Check::scalar("quoted", "a string", |checker, setting, _| {
        let is_string = setting.value.kind() == Some(Type::String);
        checker.expect(setting, is_string, "a string, so this needs quotes");
    }),
    Check::whole("unless-slip", |checker, setting, _| {
        checker.unknown_if_slip(checker.here(), setting)
    }),
];

/// A `time.Duration`. Only go-yaml's version 3 refuses a number. Others take it as nanoseconds,
/// and nobody means less than a millisecond.
fn go_duration(checker: &mut Checker<'_>, setting: Setting<'_>, _: &str) {
    let takes_numbers =
        checker.dialect != Some(&GO_YAML_V3) || checker.style.scalars == Scalars::Strict;
    match setting.value.kind().and_then(Type::number) {
        Some(number) if takes_numbers && number > 0.0 && number < 1e6 => {
            let expected = "a duration such as 30s, since a number alone is nanoseconds";
            checker.with_outcome(Outcome::Misread, |it| it.invalid(setting, expected));
        }
        Some(_) => checker.expect(setting, takes_numbers, GO_DURATION),
        None => checker.expect(setting, Duration::parse(setting.text()).is_ok(), GO_DURATION),
    }
}

/// `chosen-by:KEY,BODY,TYPE`: the value of `KEY`, in any case, names the field of `TYPE` that has
/// the kind of `BODY`.
fn chosen_by(checker: &mut Checker<'_>, map: Setting<'_>, argument: &'static str) {
    let [key, body, choices] = Vec::from_iter(argument.split(','))[..] else { return };
    let Some((choice, body)) = map.get(key).zip(map.get(body)) else { return };
    match checker.fields_named(choices, &choice.text().to_lowercase()).pop() {
        Some(chosen) => checker.value(&chosen.kind, body),
        None => checker.pass_over(body),
    }
}

pub fn some_of(checker: &mut Checker<'_>, list: Setting<'_>, words: &'static str) {
    let mut start = 0;
    for word in list.text().split(',') {
        let at = start + word.len() - word.trim_start().len();
        checker.one_of(
            Setting { value: &list.part(at..at + word.trim().len()), ..list },
            words,
            true,
        );
        start += word.len() + 1;
    }
}

/// With `schemes`, it must have one of them and a host.
pub fn url(checker: &mut Checker<'_>, setting: Setting<'_>, schemes: &str) {
    if setting.text().is_empty() || checker.is_opaque(setting.value) {
        return;
    }
    let url = Url::parse(setting.value.text(), Rules::Go);
    if url.error.is_some() {
        // Go's own words quote the URL, whose password is then not where a mask would look for it.
        let has_login = setting.text().contains('@');
        let why = match has_login {
            true => "it does not parse; `/`, `#`, `?` and `%` in a login must be percent-encoded",
            false => "it does not parse",
        };
        let at = url.error.map(|error| error.range).unwrap_or_default();
        return checker.expression("URL", setting, at, why);
    }
    let scheme = url.scheme.map(|it| it.bytes()).unwrap_or_default();
    let is_known = schemes.split(',').any(|it| it.as_bytes().eq_ignore_ascii_case(scheme));
    if !schemes.is_empty() && (!is_known || url.host.is_none_or(|host| host.is_empty())) {
        let why = text!["it needs a host, after ", schemes.replace(',', ":// or "), "://"];
        checker.expression("URL", setting, 0..setting.text().len(), why);
    }
}

/// `unique:LIST,KEY,NOUN`: no two items of a list have the same value under a key.
fn unique(checker: &mut Checker<'_>, map: Setting<'_>, argument: &'static str) {
    if let [list, key, noun] = Vec::from_iter(argument.split(','))[..] {
        checker.unique(noun, map.list(list).filter_map(|item| Some(item.get(key)?.value)));
    }
}
