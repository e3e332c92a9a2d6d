//! CoreDNS' server blocks and upstreams.

use std::net::IpAddr;

use super::Check;
use crate::check::{Checker, Setting};
use crate::units;
use helmloupe_text::text;

const UPSTREAM: &str = "an IP address, perhaps with a port, or the path of a resolv.conf";

pub const CHECKS: &[Check] = &[
    Check::scalar("coredns-upstream", UPSTREAM, upstream),
    Check::whole("coredns-zones", zones),
    Check::whole("coredns-rewrite", rewrite),
    // A build may have plugins of its own, but none is called `example.org:53`.
    Check::whole("coredns-plugin", |checker, line, _| {
        let is_word =
            line.name().bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it));
        if is_word || checker.is_opaque(line.key) {
            checker.unknown_here(line);
        } else {
            let why =
                text!["`", line.key.text(), "` is read as a plugin, perhaps for lack of a `}`"];
            checker.conflict(line.key, why);
        }
    }),
    // The first argument is a zone unless it is a number.
    Check::scalar("coredns-ttl", "seconds", |checker, it, _| {
        let is_none = it.text().parse::<i64>().is_ok_and(|seconds| seconds <= 0);
        checker.expect(it, !is_none, "a number of seconds from 1 up");
    }),
];

/// Host names are taken since 1.14.
fn upstream(checker: &mut Checker<'_>, word: Setting<'_>, _: &str) {
    let address = word.text().rsplit("://").next().unwrap_or_default();
    let host = units::host_and_port(address).map_or(address, |(host, _)| host);
    let is_address = |it: &str| it.split('%').next().is_some_and(|it| it.parse::<IpAddr>().is_ok());
    // Before Go 1.17, a part could have zeros in front.
    let is_dotted = host.split('.').map(|it| it.parse::<u8>().is_ok()).eq([true; 4]);
    let fits = is_dotted || is_address(host) || is_address(address) || address.contains('/');
    checker.expect(
        word,
        fits || address.ends_with(".conf") || !checker.is_before("1.14"),
        UPSTREAM,
    );
}

fn rewrite(checker: &mut Checker<'_>, line: Setting<'_>, _: &str) {
    let words: Vec<_> =
        line.words().skip_while(|it| matches!(it.text(), "continue" | "stop")).collect();
    if let Some(&field) = words.first() {
        checker.one_of(field, "name,type,class,edns0,ttl,cname,rcode", true);
    }
    if let [field, matcher, _, _] = words[..]
        && field.text() == "name"
    {
        checker.one_of(matcher, "exact,prefix,suffix,substring,regex", true);
    }
}

/// Two blocks may serve one zone only on different addresses, or in different views.
fn zones(checker: &mut Checker<'_>, file: Setting<'_>, _: &str) {
    let is_plain = |server: &Setting<'_>| {
        let block = server.value.items().last().map(|it| it.items()).unwrap_or_default();
        let mut plugins = block.iter().filter_map(Setting::of_statement);
        !block.is_empty() && !plugins.any(|it| matches!(it.name(), "bind" | "view" | "import"))
    };
    let names = file.items().filter(is_plain).flat_map(|server| server.value.items());
    checker.unique("zone", names.filter(|it| !it.is_list()));
}
