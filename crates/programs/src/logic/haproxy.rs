//! HAProxy: its sections, the options of servers and binds, and the names that rules use.

use super::Check;
use crate::check::{Checker, Setting};
use crate::table::Kind;
use crate::{Outcome, units};
use helmloupe_text::data::Node;
use helmloupe_text::text;

const TIME: &str = "a time such as 30s, in us, ms, s, m, h or d";

pub const CHECKS: &[Check] = &[
    Check::whole("haproxy-file", file),
    Check::text("haproxy-time", TIME, is_time),
    Check::whole("haproxy-timeout", |checker, line, _| {
        keyword(checker, line, "timeout");
        line.words()
            .skip(1)
            .take(1)
            .for_each(|time| checker.expect(time, is_time(time.text()), TIME));
    }),
    Check::whole("haproxy-keyword", keyword),
    Check::whole("haproxy-log", log),
    Check::whole("haproxy-bind", |checker, line, _| {
        for address in line.words().take(1).filter(|it| !it.text().contains(['/', '@'])) {
            let ports = address.text().rsplit(':').next().unwrap_or_default();
            let is_port = |it: &str| it.parse::<u16>().is_ok();
            let fits = ports.split('-').all(is_port);
            // What follows the digits of a port is dropped.
            let mut digits =
                ports.split('-').filter_map(|it| it.split(|c: char| !c.is_ascii_digit()).next());
            let is_cut = address.text().contains(':') && digits.all(is_port);
            checker.with_outcome(if is_cut { Outcome::Misread } else { Outcome::Refused }, |it| {
                it.expect(address, fits, "an address with a port, such as :8080");
            });
        }
        options(checker, line, "bind,1");
    }),
    Check::whole("haproxy-options", options),
    Check::whole("haproxy-acl", |checker, line, _| {
        for criterion in line.words().skip(1).take(1) {
            let name = criterion.text().split(['(', ',']).next().unwrap_or_default();
            if checker.fields_named("fetch", name).is_empty() {
                checker.unknown_setting(
                    "fetch",
                    Setting { key: &criterion.part(0..name.len()), ..line },
                );
            }
        }
    }),
    Check::whole("haproxy-balance", |checker, line, _| {
        const ALL: &str = "roundrobin,static-rr,leastconn,first,hash,source,uri,url_param,hdr,random,rdp-cookie,log-hash,sticky";
        let mut plain = line.words().take(1).filter(|it| !it.text().contains('('));
        plain.next().into_iter().for_each(|it| checker.one_of(it, ALL, false));
    }),
];

const PROXIES: [&str; 4] = ["defaults", "frontend", "listen", "backend"];
const OTHER_SECTIONS: &str = "global,acme,cache,crt-store,fcgi-app,healthcheck,http-errors,log-forward,log-profile,mailers,peers,program,resolvers,ring,traces,userlist";

/// It only warns of what follows the unit, as in `30sec`.
fn is_time(text: &str) -> bool {
    let (number, unit) = units::number_and_unit(text);
    number.parse::<u64>().is_ok()
        && (unit.is_empty() || unit.starts_with("us") || unit.starts_with(['s', 'm', 'h', 'd']))
}

/// After the address come some options, each with one argument, then a facility and two levels.
fn log(checker: &mut Checker<'_>, line: Setting<'_>, _: &str) {
    const FORMATS: &str = "local,rfc3164,rfc5424,priority,short,timed,iso,raw";
    const FACILITIES: &str = "kern,user,mail,daemon,auth,syslog,lpr,news,uucp,cron,auth2,ftp,ntp,audit,\
        alert,cron2,local0,local1,local2,local3,local4,local5,local6,local7";
    const LEVELS: &str = "emerg,alert,crit,err,warning,notice,info,debug";
    let words = Vec::from_iter(line.words());
    // A variable may stand for several words.
    if words.iter().any(|it| checker.is_opaque(it.value)) {
        return;
    }
    let mut rest = match &words[..] {
        [only] if only.text() == "global" => return,
        [only] => return checker.invalid(*only, "`global`, or an address and a facility"),
        [_, rest @ ..] | rest @ [] => rest,
    };
    while let [option, value, others @ ..] = rest
        && matches!(option.text(), "len" | "format" | "sample" | "profile")
    {
        if option.text() == "format" {
            checker.one_of(*value, FORMATS, false);
        }
        rest = others;
    }
    checker.expect(line, (1..=3).contains(&rest.len()), "a facility, and at most two levels");
    for (word, choices) in rest.iter().zip([FACILITIES, LEVELS, LEVELS]) {
        checker.one_of(*word, choices, false);
    }
}

struct Section<'a> {
    head: Setting<'a>,
    lines: Vec<Setting<'a>>,
}

impl<'a> Section<'a> {
    fn name(&self) -> Option<&'a Node> {
        self.head.words().next().map(|it| it.value).filter(|it| it.as_str() != Some("from"))
    }

    /// The first argument of each line of some keywords.
    fn named_by(&self, keywords: &[&str]) -> Vec<&'a Node> {
        let lines = self.lines.iter().filter(|it| keywords.contains(&it.name()));
        lines.filter_map(|it| Some(it.words().next()?.value)).collect()
    }
}

fn file(checker: &mut Checker<'_>, file: Setting<'_>, _: &str) {
    let (mut sections, mut has_conditions) = (Vec::<Section<'_>>::new(), false);
    for line in file.value.items().iter().filter_map(Setting::of_statement) {
        let line = match line.name() {
            "no" | "default" => {
                line.words().next().map_or(line, |it| Setting { key: it.value, ..line })
            }
            _ => line,
        };
        if line.name().starts_with('.') {
            has_conditions = true;
        } else if OTHER_SECTIONS.split(',').chain(PROXIES).any(|it| it == line.name()) {
            sections.push(Section { head: line, lines: Vec::new() });
        } else if let Some(section) = sections.last_mut() {
            section.lines.push(line);
        } else {
            checker.unknown_setting("sections", line);
        }
    }
    for section in &sections {
        match PROXIES.into_iter().find(|it| *it == section.head.name()) {
            Some(kind) => proxy(checker, kind, section),
            None if section.head.name() == "global" => {
                checker.members_of("global", section.head, &section.lines, directive);
            }
            None => checker.pass_over(section.head),
        }
    }
    let names = |kinds: &[&str]| -> Vec<_> {
        sections
            .iter()
            .filter(|it| kinds.contains(&it.head.name()))
            .filter_map(Section::name)
            .collect()
    };
    let backends = names(&["backend", "listen"]);
    if !has_conditions {
        checker.unique("backend", backends.iter().copied());
        checker.unique("frontend", names(&["frontend", "listen"]));
        sections
            .iter()
            .filter(|it| it.head.name() == "backend")
            .for_each(|it| checker.unique("server", it.named_by(&["server"])));
    }
    // Without any, they are in another file of a folder.
    if !backends.is_empty() {
        let used = sections.iter().flat_map(|it| it.named_by(&["default_backend", "use_backend"]));
        checker.defined(
            "backend",
            used.filter(|it| !it.text().as_bytes().contains(&b'%')),
            &backends,
        );
    }
    if names(&["frontend", "listen"]).len().min(backends.len()) > 0 && !has_conditions {
        let lines =
            sections.iter().flat_map(|it| &it.lines).filter(|it| it.name().contains("server"));
        let used =
            lines.filter_map(|it| it.words().skip_while(|it| it.text() != "resolvers").nth(1));
        let used = used.filter(|it| it.text() != "default").map(|it| it.value);
        checker.defined("resolvers section", used, &names(&["resolvers"]));
        modes(checker, &sections);
    }
}

/// A frontend in HTTP mode cannot use a backend in TCP mode, which is the default.
fn modes(checker: &mut Checker<'_>, sections: &[Section<'_>]) {
    let mode = |at: usize| {
        let defaults = sections[..at].iter().rfind(|it| it.head.name() == "defaults");
        let own = |section: &Section<'_>| {
            section.named_by(&["mode"]).pop().map(|it| it.text().to_str().into_owned())
        };
        let inherits = |it: &Section<'_>| it.head.words().any(|word| word.text() == "from");
        let usual = defaults.filter(|it| !inherits(it) && !inherits(&sections[at]));
        own(&sections[at]).or_else(|| usual.map(|it| own(it).unwrap_or_else(|| "tcp".into())))
    };
    let is_tcp = |name: &Node| {
        let is_it = |it: &Section<'_>| {
            it.head.name() == "backend" && it.name().is_some_and(|own| own.text() == name.text())
        };
        sections.iter().position(is_it).and_then(mode).is_some_and(|it| it == "tcp")
    };
    for (at, section) in sections.iter().enumerate().filter(|(_, it)| it.head.name() != "defaults")
    {
        if mode(at).is_some_and(|it| it == "http") {
            for name in section
                .named_by(&["default_backend", "use_backend"])
                .into_iter()
                .filter(|it| is_tcp(it))
            {
                checker.conflict(
                    name,
                    text![
                        "the backend `",
                        name.text(),
                        "` is in TCP mode and its frontend in HTTP mode"
                    ],
                );
            }
        }
    }
}

/// After `no`, a line has a word more and no value.
fn directive(checker: &mut Checker<'_>, kind: &Kind, line: Setting<'_>) {
    if line.value.items().first().is_some_and(|first| first.is(line.key)) {
        checker.directive(kind, line);
    }
}

fn proxy(checker: &mut Checker<'_>, kind: &'static str, section: &Section<'_>) {
    if kind != "defaults" && section.name().is_none() {
        checker.invalid(section.head, "a name");
    }
    checker.members_of("proxy", section.head, &section.lines, directive);
    let has = |checker: &Checker<'_>, kind, line: Setting<'_>| {
        !checker.look_up(&checker.with_parts(kind, false), line.name()).is_empty()
    };
    for &line in &section.lines {
        if has(checker, "listen", line) && !has(checker, kind, line) && kind != "defaults" {
            let why = format!("`{}` does not belong in a {kind}", line.name());
            checker.with_outcome(Outcome::Ignored, |checker| checker.conflict(line.key, why));
        }
    }
    let acls = section.named_by(&["acl"]);
    if kind != "defaults" {
        let rules =
            section.lines.iter().filter(|it| it.name() != "acl" && it.name() != "description");
        let used: Vec<_> = rules.flat_map(|line| conditions(*line)).collect();
        checker.defined("ACL", &used, &acls);
    }
}

/// The names after `if` or `unless`. Those in capitals are built in.
fn conditions(line: Setting<'_>) -> Vec<Node> {
    let mut is_anonymous = false;
    let words = line.words().skip_while(|it| !matches!(it.text(), "if" | "unless")).skip(1);
    let name = |word: Setting<'_>| {
        let name = word.text().trim_start_matches('!');
        let was_anonymous = is_anonymous;
        is_anonymous = name == "{" || (is_anonymous && name != "}");
        let is_name = name.contains(char::is_lowercase) && !name.eq_ignore_ascii_case("or");
        (is_name && !was_anonymous)
            .then(|| word.part(word.text().len() - name.len()..word.text().len()))
    };
    words.filter_map(name).collect()
}

/// The first argument is one of a type's names. An action may have `(arguments)` or a number.
fn keyword(checker: &mut Checker<'_>, line: Setting<'_>, names: &'static str) {
    let Some(word) = line.words().next() else { return checker.invalid(line, "a keyword") };
    let name = word.text().split('(').next().unwrap_or_default();
    let types = checker.with_parts(names, false);
    if [name, name.trim_end_matches(char::is_numeric)]
        .iter()
        .all(|it| checker.look_up(&types, it).is_empty())
    {
        checker.unknown_setting(names, Setting { key: word.value, ..word });
    }
}

/// `haproxy-options:TYPE,N`: after N arguments come a type's keywords, each with its own.
fn options(checker: &mut Checker<'_>, line: Setting<'_>, argument: &'static str) {
    let (names, skipped) = argument.split_once(',').unwrap_or_default();
    let types = checker.with_parts(names, false);
    if line.words().any(|word| word.text().starts_with('$')) {
        return;
    }
    let mut words = line.words().skip(skipped.parse().unwrap_or(0));
    while let Some(word) = words.next() {
        let option = Setting { key: word.value, ..word };
        match checker.look_up(&types, word.text()).first().map(|it| &it.kind) {
            None => return checker.unknown_setting(names, option),
            Some(Kind::Words(count, _)) if *count.end() == 0 => {}
            Some(Kind::Words(count, _)) if *count.end() > 1 => return,
            Some(Kind::Any) => return,
            Some(kind) => match words.next() {
                None => return checker.invalid(option, "one argument"),
                Some(_) if matches!(kind, Kind::Words(..)) => {}
                Some(value) => checker.value(kind, Setting { value: value.value, ..option }),
            },
        }
    }
}
