//! Recognising a format from the text alone.

use crate::dialect::{self, Dialect};

/// Whether a program of this name runs POSIX shell.
pub fn is_shell(program: &str) -> bool {
    matches!(program.rsplit('/').next(), Some("sh" | "bash" | "dash" | "ash" | "ksh" | "zsh"))
}

/// `Some(true)` for a shell's shebang, `Some(false)` for any other interpreter's.
pub fn shebang_is_shell(text: &str) -> Option<bool> {
    let line = text.trim_start().strip_prefix("#!")?.lines().next()?;
    Some(line.split_whitespace().take(3).any(is_shell))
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

/// The format of a text that describes itself well enough, INI aside.
pub fn by_content(text: &str) -> Option<&'static Dialect> {
    if looks_like_json(text) {
        Some(&dialect::JSON)
    } else if text.trim_start().starts_with("<?xml") {
        Dialect::named("xml")
    } else if !text.trim().contains('\n') {
        None
    } else if looks_like_yaml(text) {
        Some(&dialect::GO_YAML)
    } else {
        looks_like_nginx(text).then_some(&dialect::NGINX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_are_told_apart() {
        let name = |text| by_content(text).map(|dialect| dialect.name);
        assert_eq!(name("{\"a\": 1}"), Some("json"));
        assert_eq!(name("# note\na: 1\nb:\n  - c\n"), Some("go-yaml"));
        assert_eq!(name("server {\n  listen 80;\n}\n"), Some("nginx"));
        assert_eq!(name("{{ .Labels }}"), None);
        assert_eq!(name("Note: this is prose.\nIt goes on.\n"), None);
        assert!(looks_like_ini("[a]\nb = 1\n") && !looks_like_ini("[INPUT]\n    Name tail\n"));
    }
}
