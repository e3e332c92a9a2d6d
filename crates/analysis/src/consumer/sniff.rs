//! Recognising a format from the text alone.

use helmloupe_dialects as dialects;
use helmloupe_formats::Dialect;

/// Whether a program of this name runs POSIX shell.
pub fn is_shell(program: &str) -> bool {
    matches!(program.rsplit('/').next(), Some("sh" | "bash" | "dash" | "ash"))
}

/// `Some(true)` for a shell's shebang, `Some(false)` for any other interpreter's.
pub fn shebang_is_shell(text: &str) -> Option<bool> {
    let line = text.trim_start().strip_prefix("#!")?.lines().next()?;
    // A trim marker may have joined the next line onto it: `#!/bin/shset -e`.
    let is_run_on =
        ["/bin/sh", "/bin/bash", "env sh", "env bash"].iter().any(|it| line.contains(it));
    Some(is_run_on || line.split_whitespace().take(3).any(is_shell))
}

pub fn shebang_is_python(text: &str) -> bool {
    text.trim_start().lines().next().is_some_and(|line| line.contains("python"))
}

/// Tests for Bats are named like scripts, and rewritten before a shell sees them.
pub fn is_bats(text: &str) -> bool {
    text.contains("@test ") && text.lines().any(|line| line.trim_start().starts_with("@test "))
}

fn meaningful_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with(['#', ';']))
}

fn is_name(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c))
}

/// A JSON object, or a list of strings or objects. `[section]` and `{{ action }}` are neither.
pub fn looks_like_json(text: &str) -> bool {
    let text = text.trim();
    let inside = text.get(1..).unwrap_or_default().trim_start();
    (text.starts_with('{') && text.ends_with('}') && inside.starts_with('"'))
        || (text.starts_with('[') && text.ends_with(']') && inside.starts_with(['"', '{']))
}

fn looks_like_yaml(text: &str) -> bool {
    let is_entry = |line: &str| {
        let line = line.trim_start().trim_start_matches("- ").trim_end();
        line.split_once(':').is_some_and(|(key, rest)| {
            is_name(key.trim_matches('"')) && (rest.is_empty() || rest.starts_with(' '))
        })
    };
    let mut lines = meaningful_lines(text).filter(|line| line.trim_end() != "---").peekable();
    let starts_well = lines.peek().is_some_and(|line| is_entry(line));
    starts_well && lines.take(20).filter(|line| is_entry(line)).count() >= 2
}

pub fn looks_like_ini(text: &str) -> bool {
    let is_section = |line: &str| line.starts_with('[') && line.trim_end().ends_with(']');
    meaningful_lines(text).any(is_section) && mostly_assignments(text, is_section)
}

fn mostly_assignments(text: &str, is_exempt: impl Fn(&str) -> bool) -> bool {
    let is_assignment =
        |line: &&str| line.split_once('=').is_some_and(|(key, _)| is_name(key.trim()));
    let lines: Vec<_> = meaningful_lines(text).filter(|line| !is_exempt(line)).collect();
    3 * lines.iter().copied().filter(is_assignment).count() >= (2 * lines.len()).max(1)
}

fn looks_like_nginx(text: &str) -> bool {
    let opens = |line: &str| {
        let line = line.trim();
        line.ends_with('{')
            && ["server ", "location ", "http ", "upstream "]
                .iter()
                .any(|word| line.starts_with(word))
    };
    meaningful_lines(text).any(opens)
        && meaningful_lines(text).any(|line| line.trim_end().ends_with(';'))
}

fn looks_like_xml(text: &str) -> bool {
    let text = text.trim();
    let name = text.strip_prefix('<').and_then(|rest| rest.split([' ', '\n', '>']).next());
    // Fluentd and Apache have lines of settings between their tags, and HTML need not be XML.
    let is_whole = |name: &str| text.ends_with(&format!("</{name}>")) && name != "html";
    let is_tagged = |line: &str| line.contains(['<', '>', '=']);
    text.starts_with("<?xml")
        || (name.is_some_and(is_whole) && meaningful_lines(text).all(is_tagged))
}

/// The format of a string that describes itself, wherever it stands.
pub fn as_data(text: &str) -> Option<&'static Dialect> {
    if looks_like_json(text) {
        Some(&dialects::JSON)
    } else if text.trim_start().starts_with("<?xml") {
        Some(&dialects::XML)
    } else if !text.trim().contains('\n') {
        None
    } else if looks_like_yaml(text) {
        Some(&dialects::GO_YAML)
    } else {
        looks_like_nginx(text).then_some(&dialects::NGINX)
    }
}

/// The format of a text that is known to be a file, by weaker signs. Plain INI is left out.
pub fn as_file(text: &str) -> Option<&'static Dialect> {
    let lines: Vec<_> = meaningful_lines(text).collect();
    let any_starts =
        |words: &[&str]| lines.iter().any(|line| words.iter().any(|word| line.starts_with(word)));
    let all_assign = |fits: fn(&str) -> bool| {
        lines.iter().all(|line| line.split_once('=').is_some_and(|(key, _)| fits(key)))
    };
    let is_subsection = |line: &&str| {
        line.starts_with('[') && line.contains(" \"") && line.trim_end().ends_with("\"]")
    };
    Some(if lines.len() < 2 {
        return None;
    } else if looks_like_xml(text) {
        &dialects::XML
    } else if lines[0].starts_with("<?php") {
        &dialects::PHP
    } else if any_starts(&["<VirtualHost ", "<Directory ", "<Location ", "<IfModule "]) {
        &dialects::APACHE
    } else if any_starts(&["<source>", "<match ", "<filter ", "<label @"]) {
        &dialects::FLUENTD
    } else if any_starts(&["[INPUT]", "[OUTPUT]", "[FILTER]", "[PARSER]"]) {
        &dialects::FLUENT_BIT
    } else if any_starts(&["input {", "filter {", "output {"]) && text.contains("=>") {
        &dialects::LOGSTASH
    } else if lines[0].starts_with("set -") || all_assign(|key| key.starts_with("export ")) {
        &dialects::SHELL
    } else if any_starts(&["frontend ", "backend ", "listen "])
        && any_starts(&["global", "defaults"])
    {
        &dialects::HAPROXY
    } else if any_starts(&["requirepass ", "masterauth ", "maxmemory-policy ", "appendonly "]) {
        &dialects::REDIS
    } else if looks_like_ini(text) && any_starts(&["[["]) {
        &dialects::TOML
    } else if looks_like_ini(text) && (any_starts(&["[Global]"]) || lines.iter().any(is_subsection))
    {
        &dialects::GCFG
    } else {
        return None;
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_are_told_apart() {
        let name = |text| as_data(text).or_else(|| as_file(text)).map(|dialect| dialect.name);
        assert_eq!(name("{\"a\": 1}"), Some("json"));
        assert_eq!(name("# note\na: 1\nb:\n  - c\n"), Some("go-yaml"));
        assert_eq!(name("server {\n  listen 80;\n}\n"), Some("nginx"));
        assert_eq!(name("<a>\n  <b>1</b>\n</a>\n"), Some("xml"));
        assert_eq!(name("<source>\n  port 80\n</source>\n"), Some("fluentd"));
        assert_eq!(name("export A=1\nexport B=2\n"), Some("shell"));
        assert_eq!(name("port 6379\nappendonly yes\n"), Some("redis"));
        assert_eq!(name("defaults\n  mode tcp\nbackend db\n"), Some("haproxy"));
        assert_eq!(name("[[runners]]\nname = \"a\"\n"), Some("toml"));
        assert_eq!(name("[VirtualCenter \"a\"]\nuser = b\n"), Some("gcfg"));
        assert_eq!(name("{{ .Labels }}"), None);
        assert_eq!(name("Note: this is prose.\nIt goes on.\n"), None);
        assert!(looks_like_ini("[a]\nb = 1\n") && !looks_like_ini("[INPUT]\n    Name tail\n"));
    }
}
