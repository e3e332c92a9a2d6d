//! The values that are tried: realistic for their kind, and dangerous where they land.

use super::kind::{Kind, holds_names, names_a_map};
use super::landing::{Cover, Landing};
use helmloupe_dialects as dialects;
use helmloupe_formats::{Dialect, Shape};
use helmloupe_text::data::{Entry, Node, Style, Type};
use helmloupe_text::{Layer, Role, Text, ValueOrigin, ValuePath};

/// Names that YAML reads as something other than a string.
const RETYPED: &[&str] = &["1e5", "yes", "0123", "1.10"];

/// What ends a value in the languages that have no dialect, such as Ruby and `.pgpass`.
const DELIMITERS: &[&str] = &["a'b", "a\"b", "a:b", "a#b"];

const JSON_TEXT: &str = r#"{"a":"b c"}"#;
const PEM: &str = "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n";
const HARMLESS: &str = "sample";

/// The dangerous strings for a value at one place, the shortest first.
pub fn strings(kind: Kind, current: &str, landing: &Landing) -> Vec<String> {
    let is_alert = || landing.origin.path().is_some_and(|it| it.to_string().contains("alert"));
    let expanded =
        landing.expander.filter(|_| kind == Kind::Password).map(|it| it.escaping.special);
    // No quoting helps against these.
    let despite_quotes = [
        // It may have become part of the format.
        ("a%b", kind <= Kind::FreeText && landing.is_printed_by("printf (")),
        ("at {{ .Value }}", kind == Kind::FreeText && landing.is_printed_by("tpl ") && is_alert()),
    ];
    let own = despite_quotes.into_iter().filter(|(_, applies)| *applies);
    let own = own.map(|(text, _)| text).chain(expanded.unwrap_or_default().iter().copied());
    own.map(str::to_owned).chain(for_parser(kind, current, landing)).collect()
}

fn for_parser(kind: Kind, current: &str, landing: &Landing) -> Vec<String> {
    let is_exposed =
        landing.cover != Cover::Safe && (landing.cover != Cover::Block || kind == Kind::Pem);
    let Some(dialect) = landing.dialect.filter(|_| is_exposed) else {
        if kind == Kind::Password && landing.cover == Cover::Unknown {
            return DELIMITERS.iter().map(|it| (*it).to_owned()).collect();
        }
        // `toJson` is safe for any text, but wrong for text that is JSON already.
        let is_json = kind == Kind::Json || landing.is_json_file;
        return if is_json { vec![JSON_TEXT.into()] } else { Vec::new() };
    };
    let is_bare_yaml = dialect.is_yaml() && landing.cover == Cover::Bare;
    let retyped = if is_bare_yaml { RETYPED } else { &[] };
    let fixed = match kind {
        Kind::Password => [&punctuated(dialect, landing.cover), retyped].concat(),
        Kind::Expression
            if matches!(landing.cover, Cover::Bare | Cover::PartOfBare) && dialect.is_yaml() =>
        {
            Vec::new()
        }
        Kind::FreeText | Kind::Expression => punctuated(dialect, landing.cover),
        _ if *dialect == dialects::KUBELET => Vec::new(),
        Kind::Json => vec![JSON_TEXT],
        Kind::Pem => vec![PEM],
        Kind::Url | Kind::Endpoint => return addresses(current, dialect),
        Kind::DirectoryUser if !is_bare_yaml => vec!["CORP\\tom"],
        Kind::DirectoryUser | Kind::User | Kind::Name | Kind::Word => retyped.to_vec(),
        Kind::Host | Kind::Domain if is_bare_yaml => vec!["*.example.com"],
        Kind::Listener if is_bare_yaml => {
            vec![if current.contains(':') { "[::]:8080" } else { "[::]" }]
        }
        Kind::Schedule if is_bare_yaml || landing.is_unquoted_in_shell() => vec!["*/5 * * * *"],
        Kind::Header if is_bare_yaml => vec!["X-Team: a"],
        Kind::Directives if dialect.shape != Shape::Tree => vec!["max-age=60; includeSubDomains"],
        Kind::Flags if landing.is_assigned() => vec!["-a -b"],
        _ => Vec::new(),
    };
    fixed.into_iter().map(str::to_owned).collect()
}

/// An address like the current one, with the parameters that a dialect stumbles on.
fn addresses(current: &str, dialect: &Dialect) -> Vec<String> {
    // A counterexample is never masked, and an address may hold a login or a token.
    let scheme = current.split_once("://").map_or("https", |(scheme, _)| scheme);
    let current = format!("{scheme}://example.com/app");

    let mut all = Vec::new();
    if dialect.escaping.special.contains(&"a&b") && *dialect != dialects::URL {
        all.push(format!("{current}?a=1&b=2"));
    }
    if dialect.shape == Shape::Settings {
        all.push(format!("{current}?a=b%20c"));
    }
    if current.starts_with("jdbc:") && dialect.shape != Shape::Tree {
        all.push(format!("{current};a=1"));
    }
    all
}

/// For a value that may hold any printable character.
fn punctuated(dialect: &Dialect, cover: Cover) -> Vec<&'static str> {
    let special = dialect.escaping.special.iter().copied();
    match cover {
        Cover::SingleQuotes if dialect.shape == Shape::Tree => {
            special.filter(|it| !it.contains(['\\', '"'])).chain(["a'b"]).collect()
        }
        Cover::Bare if dialect.is_yaml() => vec!["#a", "*a", "a #b"],
        Cover::PartOfBare if dialect.is_yaml() => vec!["a #b", "a: b"],
        _ => special.collect(),
    }
}

/// The dangerous keys for a map whose keys a template prints.
pub fn keys(map: &ValuePath, landing: &Landing) -> &'static [&'static str] {
    // The name of a variable holds neither.
    let has_variables = |dialect: &Dialect| {
        matches!(dialect.shape, Shape::Statements | Shape::Inline) || *dialect == dialects::DOTENV
    };
    match landing.dialect {
        Some(dialect) if *dialect == dialects::PROPERTIES && holds_names(map) => &["a:b"],
        Some(dialect) if landing.cover > Cover::Block && !has_variables(dialect) => &["a.b", "a/b"],
        _ => &[],
    }
}

/// The same danger in a password that is long and mixed enough for a chart that is strict.
pub fn lengthened(short: &str) -> String {
    format!("{short}-Long-enough-0123456789-abcdefghij").chars().take(32).collect()
}

/// Something true and harmless for a path that holds nothing, or `None` if there is no telling.
pub fn harmless(path: &ValuePath, current: Option<&Node>) -> Option<Node> {
    match current {
        Some(list) if list.is_list() => {
            return Some(Node::list(vec![harmless(&path.index(0), None)?], 0..0));
        }
        Some(map) if map.is_map() => return Some(harmless_map()),
        Some(scalar) if !scalar.is_null() => {}
        _ if names_a_map(path) => return Some(harmless_map()),
        _ => {}
    }
    Some(match Kind::of(path, current) {
        Kind::Fragment | Kind::Flags => return None,
        Kind::Switch => switch(true),
        Kind::Port => number(8080),
        Kind::Size | Kind::Count => number(2),
        // Also valid base64, for the charts that want it encoded.
        Kind::Password => string("changeit"),
        Kind::Json => string("{}"),
        Kind::Url | Kind::Endpoint => string("https://example.com/"),
        Kind::Host | Kind::Domain => string("example.com"),
        Kind::Schedule => string("0 3 * * *"),
        _ => string(HARMLESS),
    })
}

/// `node` with a sample in the place of each string that its user set, since those may be secret.
pub fn impersonal(node: &Node) -> Node {
    let is_users = |value: &ValueOrigin| {
        value.layer == Layer::User && (value.role == Role::String || value.password_like)
    };
    let replaced = node.map_scalars(&|scalar| {
        scalar.text.origin_at(0)?.value().filter(|value| is_users(value))?;
        string(HARMLESS).as_scalar().cloned()
    });
    replaced.unwrap_or_else(|| node.clone())
}

fn harmless_map() -> Node {
    Node::map(vec![Entry::new(string("name"), string(HARMLESS))], 0..0)
}

pub fn string(text: &str) -> Node {
    Node::string(Text::from(text), Style::DoubleQuoted, 0..0)
}

/// As a values file gives it: a float.
pub fn number(number: u32) -> Node {
    Node::scalar(number.to_string().into(), Type::Float(number.into()), Style::Plain, 0..0)
}

pub fn switch(on: bool) -> Node {
    Node::scalar(on.to_string().into(), Type::Bool(on), Style::Plain, 0..0)
}
