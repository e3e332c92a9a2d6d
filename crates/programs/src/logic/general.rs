//! The checks that several programs share.

use super::Check;
use crate::check::{Checker, Setting};
use crate::units;
use helmloupe_formats::GO_YAML_V3;
use helmloupe_formats::url::{Rules, Url};
use helmloupe_template::Duration;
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
    Check::whole("unique", unique),
    Check::whole("each-one-of", |checker, directive, words| {
        directive.words().for_each(|word| checker.one_of(word, words, true));
    }),
    Check::whole("unless-slip", |checker, setting, _| {
        checker.unknown_if_slip(checker.here(), setting)
    }),
];

/// A `time.Duration`. Before version 3, go-yaml also takes a number, as nanoseconds.
fn go_duration(checker: &mut Checker<'_>, setting: Setting<'_>, _: &str) {
    let is_number = setting.value.kind().is_some_and(|kind| kind.number().is_some());
    let fits = match is_number {
        true => checker.dialect != Some(&GO_YAML_V3),
        false => Duration::parse(setting.text()).is_ok(),
    };
    checker.expect(setting, fits, GO_DURATION);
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
