//! Deciding who reads a config of which its user says nothing.

use super::mounts::{Use, as_mounts};
use super::{Basis, Consumer, sniff};
use helmloupe_dialects as dialects;
use helmloupe_formats::{Dialect, Reading};
use helmloupe_programs::{Entry, recognize};
use helmloupe_text::data::Node;
use helmloupe_text::{Origin, Text};

/// By the table of programs, a shebang, a shell that runs it, its extension, or its content.
pub fn consumer_of(key: &str, text: &str, uses: &[Use<'_>]) -> Option<Consumer> {
    if text.trim().is_empty() {
        return None;
    }
    if let Some(known) = recognize(&Entry::new(key, text, &as_mounts(uses))) {
        return Consumer::of_program(known, Basis::Table);
    }
    if sniff::is_bats(text) {
        return None;
    }
    if let Some(is_shell) = sniff::shebang_is_shell(text) {
        let python = || sniff::shebang_is_python(text).then_some(&dialects::PYTHON);
        let dialect = is_shell.then_some(&dialects::SHELL).or_else(python)?;
        return Some(Consumer::new(dialect, Basis::Shebang));
    }
    if uses.iter().any(Use::is_run_by_shell) {
        return Some(Consumer::new(&dialects::SHELL, Basis::Command));
    }
    let mut names = uses.iter().filter_map(Use::file_name).chain([key]);
    let by_name = names.find_map(|name| by_extension(name, uses));
    by_name.filter(|_| is_file(text, uses)).or_else(|| by_content(text, uses))
}

/// `server.yaml: "true"` is a setting with dots in its name, and so is one line for a variable.
fn is_file(text: &str, uses: &[Use<'_>]) -> bool {
    let is_variable = !uses.is_empty() && uses.iter().all(|used| !used.as_file);
    text.contains('\n') || (!is_variable && text.contains([' ', '=', '{', '<', '"']))
}

fn by_extension(name: &str, uses: &[Use<'_>]) -> Option<Consumer> {
    /// Some program's library may read an env file, or a shell that the image starts.
    static SHELL: [&Dialect; 1] = [&dialects::SHELL];
    let extension = if name.starts_with(".env.") { "env" } else { name.rsplit_once('.')?.1 };
    let dialect = match extension {
        "yaml" | "yml" => &dialects::GO_YAML,
        "json" | "dockerconfigjson" | "dockercfg" => &dialects::JSON,
        "toml" => &dialects::TOML,
        "xml" => &dialects::XML,
        "hcl" | "tf" | "tfvars" | "nomad" => &dialects::HCL,
        "alloy" | "river" => &dialects::ALLOY,
        "hocon" => &dialects::HOCON,
        "properties" => &dialects::PROPERTIES,
        "sh" | "bash" => &dialects::SHELL,
        "env" => {
            let dotenv = Consumer::new(&dialects::DOTENV, Basis::Extension);
            return Some(Consumer { rivals: &SHELL, ..dotenv });
        }
        "ini" => return Some(some_ini(uses, Basis::Extension)),
        _ => return None,
    };
    Some(Consumer::new(dialect, Basis::Extension))
}

fn by_content(text: &str, uses: &[Use<'_>]) -> Option<Consumer> {
    match sniff::as_data(text).or_else(|| sniff::as_file(text)) {
        Some(dialect) => Some(Consumer::new(dialect, Basis::Content)),
        None => sniff::looks_like_ini(text).then(|| some_ini(uses, Basis::Content)),
    }
}

/// INI has no standard. A Python program most likely has Python's reader for a `.ini`; otherwise
/// it is one of several that disagree.
fn some_ini(uses: &[Use<'_>], basis: Basis) -> Consumer {
    static RIVALS: [&Dialect; 2] = [&dialects::CONFIGPARSER_RAW, &dialects::INI];
    let is_python = |name: &str| {
        let name = name.rsplit('/').next().unwrap_or(name);
        name.starts_with("python")
            || name.ends_with(".py")
            || ["gunicorn", "uvicorn", "celery", "flask"].contains(&name)
    };
    let runs_python = |used: &Use<'_>| {
        let mut words = used.container.command_line().take(2).filter_map(Node::as_str);
        is_python(used.container.repository()) || words.any(is_python)
    };
    if basis == Basis::Extension && uses.iter().any(runs_python) {
        let consumer = Consumer::new(&dialects::CONFIGPARSER, Basis::Language);
        return Consumer { program: Some("a Python program".into()), ..consumer };
    }
    Consumer { rivals: &RIVALS, ..Consumer::new(&dialects::GO_INI, basis) }
}

/// Reads with the consumer's dialect, or becomes the consumer that succeeds where it fails.
pub fn read(consumer: &mut Consumer, text: &Text) -> Reading {
    let reading = match &consumer.known {
        Some(known) => known.read(consumer.dialect, text),
        None => (consumer.dialect.read)(text),
    };
    let Some(error) = &reading.error else { return reading };
    if consumer.basis == Basis::Extension && is_json_comment(consumer, text, error.range.start) {
        consumer.basis = Basis::Content;
    }
    let is_raw = std::ptr::eq(consumer.dialect, &dialects::CONFIGPARSER)
        && consumer.basis > Basis::Annotation
        && is_for_python(text, error.range.start);
    let next = if is_raw { Some(&dialects::CONFIGPARSER_RAW) } else { consumer.falls_back_to };
    if let Some(dialect) = next
        && let second = (dialect.read)(text)
        && second.error.is_none()
    {
        (consumer.dialect, consumer.falls_back_to) = (dialect, None);
        return second;
    }
    reading
}

/// Many programs allow `//` and `/*` in a `.json`, so such a file is only guessed to be strict.
fn is_json_comment(consumer: &Consumer, text: &Text, at: usize) -> bool {
    *consumer.dialect == dialects::JSON
        && matches!(text.as_bytes()[at..], [b'/', b'/' | b'*', ..])
        && (at == 0 || text.as_bytes()[at - 1].is_ascii_whitespace())
}

/// Whether the `%` at `at` is for the program: `logging` reads its formats raw, and programs supply
/// names such as `%(here)s`.
fn is_for_python(text: &Text, at: usize) -> bool {
    let value = text.origin_at(at).and_then(Origin::value);
    let line = &text.as_bytes()[text.line_around(at)];
    !value.is_some_and(|value| value.password_like)
        && (text.as_bytes()[at..].starts_with(b"%(") || line.starts_with(b"datefmt"))
}
