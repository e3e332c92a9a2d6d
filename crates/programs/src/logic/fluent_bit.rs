//! Fluent Bit's plugins, units and routes.

use super::Check;
use crate::check::{Checker, Setting};
use crate::languages::pcre;
use crate::{Outcome, units};
use helmloupe_text::text;

pub const CHECKS: &[Check] = &[
    Check::whole("fluent-bit-plugin", plugin),
    Check::whole("fluent-bit-sections", sections),
    Check::whole("fluent-bit-camel-case", camel_case),
    Check::whole("fluent-bit-parser", |checker, parser, _| {
        let format = parser.get_any_case("format");
        match parser.get_any_case("regex") {
            Some(regex) => pcre(checker, regex),
            None if format.is_some_and(|it| it.text() == "regex") => {
                checker.missing(parser, "`Regex`")
            }
            None => {}
        }
    }),
    Check::text("fluent-bit-size", "a size such as 5MB, in K, KB, M, MB, G or GB", |text| {
        let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || "-.".contains(c));
        let unit = unit.trim_start().to_uppercase();
        ["", "K", "KB", "M", "MB", "G", "GB", "FALSE"].contains(&&*unit)
    }),
    // Only the last letter counts, so `500ms` is 500 seconds and `5min` is 5.
    Check::text("fluent-bit-time", "whole seconds, or a number with m, h or d", |text| {
        units::is_counted_in(text.trim_start_matches('-'), "s,sec,secs,second,seconds,m,h,d")
    }),
    // What follows the digits is dropped, and a word is 0.
    Check::text("fluent-bit-number", "a number", |text| {
        text.trim_start_matches(['-', '+', '.']).starts_with(char::is_numeric)
            || ["off", "false", "no"].contains(&&*text.to_lowercase())
    }),
    // In YAML, a list stands for the property several times.
    Check::whole("fluent-bit-words", |checker, setting, least| {
        for one in setting.items().chain([setting]).filter(|it| !it.text().is_empty()) {
            let count = one.text().split_whitespace().count();
            checker.expect(
                one,
                least.parse().is_ok_and(|it| count >= it),
                format!("{least} words"),
            );
        }
    }),
];

/// `plugins` is the type that has each plugin's properties under its name.
fn plugin(checker: &mut Checker<'_>, section: Setting<'_>, plugins: &'static str) {
    let Some(name) = section.all_at("name").pop() else {
        return checker.missing(section, "`Name`");
    };
    // In YAML, the output `null` looks like no value.
    if name.value.is_null() {
        return;
    }
    match checker.fields_named(plugins, name.text()).pop() {
        Some(plugin) if plugin.kind.inner_type().is_some() => checker.value(&plugin.kind, section),
        Some(_) => checker.pass_over(Setting { key: name.value, ..name }),
        None => checker.unknown_plugin(plugins, name),
    }
}

/// In YAML, `memBufLimit` is `mem_buf_limit`.
fn camel_case(checker: &mut Checker<'_>, property: Setting<'_>, _: &str) {
    let is_yaml = checker.dialect.is_some_and(|it| !it.keys_repeat);
    let parts = |c: char| c.is_uppercase().then_some('_').into_iter().chain(c.to_lowercase());
    let name: String = property.name().chars().flat_map(parts).collect();
    if !is_yaml || !checker.has_field(checker.here(), &name) {
        checker.unknown_here(property);
    }
}

/// The only output of the only input needs no `Match`.
fn sections(checker: &mut Checker<'_>, file: Setting<'_>, _: &str) {
    let [service, inputs, filters, outputs] =
        ["service", "input", "filter", "output"].map(|name| file.all_at(name));
    let is_routed = inputs.len() > 1 || outputs.len() > 1;
    for section in filters.iter().chain(outputs.iter().filter(|_| is_routed)) {
        if ["match", "match_regex"].iter().all(|key| section.get_any_case(key).is_none()) {
            checker.with_outcome(Outcome::Dropped, |it| it.missing(*section, "`Match`"));
        }
    }
    if !service.is_empty() || !inputs.is_empty() {
        for parser in ["parser", "multiline_parser"].iter().flat_map(|name| file.all_at(name)) {
            let why = text!["`", parser.key.text(), "` may stand only in a `Parsers_File`"];
            checker.conflict(parser.key, why);
        }
    }
}
