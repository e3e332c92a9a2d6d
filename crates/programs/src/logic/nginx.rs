//! nginx: which block a file is included in, and the arguments that its directives parse.

use super::Check;
use crate::check::{Checker, Setting};
use crate::languages::pcre;
use crate::table::Kind;
use crate::units;

pub const CHECKS: &[Check] = &[
    Check::whole("nginx-file", file),
    Check::text("nginx-size", "a size such as 512, 16k or 1m", |text| {
        units::is_counted_in(text, "k,m")
    }),
    Check::text("nginx-offset", "a size such as 512, 16k, 10m or 1g", |text| {
        units::is_counted_in(text, "k,m,g")
    }),
    Check::text("nginx-time", "a time such as 30s or 1h, in ms, s, m, h, d, w, M or y", is_time),
    Check::whole("nginx-times", |checker, directive, _| {
        directive.words().for_each(|it| checker.value(&Kind::named("nginx-time"), it));
    }),
    Check::whole("nginx-buffers", |checker, directive, _| {
        let kinds = ["int:1..", "nginx-size"].map(Kind::named);
        directive.words().zip(&kinds).for_each(|(word, kind)| checker.value(kind, word));
    }),
    Check::whole("nginx-return", |checker, directive, _| {
        for first in directive.words().take(1) {
            let is_code = first.text().parse::<u16>().is_ok_and(|code| code < 1000);
            let is_url = ["http://", "https://"].iter().any(|it| first.text().starts_with(it));
            checker.expect(first, is_code || is_url, "a status code or a URL");
        }
    }),
    Check::whole("nginx-rewrite", |checker, directive, _| {
        directive.words().take(1).for_each(|it| pcre(checker, it));
        directive
            .words()
            .skip(2)
            .for_each(|it| checker.one_of(it, "last,break,redirect,permanent", false));
    }),
    Check::text("nginx-proxy", "a URL that begins with http:// or https://", |text| {
        text.contains('$')
            || ["http://", "https://"].iter().any(|it| text.to_lowercase().starts_with(it))
    }),
    Check::whole("nginx-locations", locations),
];

/// Where a file may be included, the likeliest first.
const CONTEXTS: [&str; 7] = ["http", "main", "server", "location", "stream", "upstream", "events"];

/// A file is taken for a part of the block in which most of its directives fit. One that fits
/// hardly anywhere is something else, such as the body of a `map`.
fn file(checker: &mut Checker<'_>, file: Setting<'_>, _: &str) {
    let scored = CONTEXTS.into_iter().map(|context| (fitting(checker, context, file), context));
    if let Some((count, context)) = scored.rev().max_by_key(|(count, _)| *count)
        && 2 * count >= file.value.items().len()
    {
        checker.directives(context, file);
    } else {
        let statements = file.value.items().iter().filter_map(Setting::of_statement);
        statements.take(1).for_each(|first| checker.pass_over(first));
    }
}

/// How many directives of a block, and of the blocks inside it, are allowed where they stand.
fn fitting(checker: &Checker<'_>, context: &str, block: Setting<'_>) -> usize {
    let types = checker.with_parts(context, false);
    let count = |directive: Setting<'_>| {
        let inner = directive.items().find(|word| word.value.is_list());
        match (checker.look_up(&types, directive.name()).first().map(|it| &it.kind), inner) {
            (Some(Kind::Block(_, kind)), Some(inner)) if let Kind::Type(context) = **kind => {
                1 + fitting(checker, context, inner)
            }
            (Some(Kind::Block(..) | Kind::Any), Some(_)) => 1,
            (Some(Kind::Block(..)) | None, _) | (_, Some(_)) => 0,
            _ => 1,
        }
    };
    block.value.items().iter().filter_map(Setting::of_statement).map(count).sum()
}

fn is_time(text: &str) -> bool {
    let mut units =
        text.split(|c: char| c.is_ascii_digit() || c == ' ').filter(|it| !it.is_empty());
    text.starts_with(char::is_numeric)
        && units.all(|it| ["ms", "s", "m", "h", "d", "w", "M", "y"].contains(&it))
}

fn locations(checker: &mut Checker<'_>, block: Setting<'_>, _: &str) {
    let statements = block.value.items().iter().filter_map(Setting::of_statement);
    let (mut exact, mut prefixes) = (Vec::new(), Vec::new());
    statements.clone().filter(|it| it.name() == "if").for_each(|it| condition(checker, it));
    for location in statements.filter(|it| it.name() == "location") {
        match Vec::from_iter(location.words())[..] {
            [modifier, path] => match modifier.text() {
                "=" => exact.push(path.value),
                "^~" => prefixes.push(path.value),
                "~" | "~*" => {
                    pcre(checker, path);
                    proxy_without_path(checker, location);
                }
                _ => checker.invalid(modifier, "one of =, ^~, ~ and ~* before its path"),
            },
            [path] if path.text().starts_with('/') => prefixes.push(path.value),
            _ => {}
        }
    }
    checker.unique("location", exact);
    checker.unique("location", prefixes);
}

fn condition(checker: &mut Checker<'_>, statement: Setting<'_>) {
    let mut words = statement.words().filter(|it| !matches!(it.text(), "(" | ")"));
    if let (Some(variable), Some(operator), Some(_)) = (words.next(), words.next(), words.next())
        && variable.text().trim_start_matches('(').starts_with('$')
    {
        checker.one_of(operator, "=,!=,~,~*,!~,!~*", false);
    }
}

/// After a regular expression, there is no prefix that a path could replace.
fn proxy_without_path(checker: &mut Checker<'_>, location: Setting<'_>) {
    let block = location.value.items().last().map(|it| it.items()).unwrap_or_default();
    let passes =
        block.iter().filter_map(Setting::of_statement).filter(|it| it.name() == "proxy_pass");
    for url in passes
        .flat_map(Setting::words)
        .filter(|it| !it.text().contains('$') && !it.text().contains("unix:"))
    {
        let has_path = url.text().split_once("://").is_some_and(|(_, rest)| rest.contains('/'));
        checker.expect(
            url,
            !has_path,
            "a URL without a path, in a location with a regular expression",
        );
    }
}
