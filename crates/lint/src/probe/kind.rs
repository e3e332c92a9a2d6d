//! What a value is for, told from its name and its default. It decides what is realistic.

use helmloupe_text::data::{Node, Type, is_password_like};
use helmloupe_text::{Origin, Segment, ValuePath};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Password,
    /// A filter or a directory name: it has punctuation, but no `#` and no leading `*`.
    Expression,
    FreeText,
    Json,
    Pem,
    /// An address that may well have a query.
    Url,
    /// A login that may start with a Windows domain.
    DirectoryUser,
    User,
    /// A host among those that are served or allowed, which may be a wildcard.
    Domain,
    /// The address to listen on, which may be IPv6.
    Listener,
    Schedule,
    /// A whole line of an HTTP header.
    Header,
    /// The value of an HTTP header that has several parts.
    Directives,
    /// Flags that a script keeps in a variable.
    Flags,
    /// A name, a tag, a bucket: what its user is free to choose.
    Name,
    /// The address of a service, which seldom has a query.
    Endpoint,
    Host,
    /// A string that nothing explains. It is tried like a name, but never worth a warning.
    Word,
    /// One of a few fixed words, a quantity, a path, or base64: no parser misreads any of them.
    Plain,
    /// Config or script text, which is meant for the parser.
    Fragment,
    Switch,
    Port,
    /// A number of bytes or the like, for which a million is usual.
    Size,
    Count,
}

/// By the last word of a key. The first row that has it counts.
const BY_WORD: &[(Kind, &str)] = &[
    (Kind::Json, "json"),
    (Kind::Endpoint, "url uri endpoint dsn webhook issuer proxy"),
    (Kind::User, "user username login"),
    (
        Kind::FreeText,
        "description message title banner subject comment note motd text greeting summary reason \
         footer slogan organization company caption tagline signature regex regexp pattern \
         expression expr query csp channel",
    ),
    (Kind::Expression, "filter dn"),
    (
        Kind::Name,
        "name tag version bucket database db namespace id prefix suffix tenant project group topic \
         queue schema index realm cluster class account override environment team owner label",
    ),
    (Kind::Host, "host hostname domain fqdn"),
    (Kind::Schedule, "schedule cron"),
    (Kind::Directives, "hsts"),
    (Kind::Port, "port"),
    (
        Kind::Fragment,
        "config configuration conf script snippet template tpl arg flag opt option command cmd \
         rule content yaml ini xml param parameter cert certificate crt ca pem bundle setting",
    ),
    (
        Kind::Plain,
        "policy type protocol scheme mode strategy kind operator effect format level method \
         provider driver engine backend architecture preset affinity medium cpu memory storage \
         interval timeout period duration retention ttl delay path dir directory folder file \
         filename registry repository image digest ip cidr address addr region timezone algorithm \
         base64 b64 encoded",
    ),
];

const SIZES: &str = "size byte limit max maximum length buffer memory quota ms milli millisecond";
const COUNTS: &str = "count replica number worker thread connection retrie second minute day \
                      weight priority threshold available unavailable percentage";
/// Even the most of these are far fewer than a million.
const FEW: &str = "conn connection replica worker thread retrie attempt unavailable surge \
                   cnxn mb gb";
const SWITCHES: &str = "enable enabled create use disable disabled skip allow insecure debug";
const PEMS: &str = "cert certificate crt ca key pem";
const DIRECTORIES: &str = "ldap ad smb smtp vcenter vsphere proxy mssql windows";
const WITH_QUERY: &str = "dsn jdbc webhook hook connection database db mongodb callback";
const DISPLAYED: &str = "display from sender full site org organization company brand";
const WITH_WILDCARDS: &str = "ingress tls allowed cors certificate dns";
const FLAGS: &str = "arg flag opt option";
const OF_NAMES: &str = "label annotation tag role user group mapping";
const MAPS: &str = "annotation label selector resource affinity context";

impl Kind {
    /// `node` is what the path holds, if anything.
    pub fn of(path: &ValuePath, node: Option<&Node>) -> Self {
        let key = path.keys().next().unwrap_or_default();
        let words = words(key);
        let has = |list: &str| words.iter().any(|word| is_in(word, list));
        let ends = |list: &str| words.last().is_some_and(|word| is_in(word, list));
        let says = |phrases: &[&str]| node.is_some_and(|node| is_documented_as(node, phrases));
        let inside = |list: &str| path.keys().flat_map(self::words).any(|word| is_in(&word, list));
        let is_item = matches!(path.last(), Some(Segment::Index(_)));
        let value = node.and_then(Node::origin).and_then(Origin::value);
        let text = node.and_then(Node::as_str).unwrap_or_default();
        match node.and_then(Node::kind).filter(|kind| *kind != Type::Null) {
            Some(Type::Bool(_)) => Self::Switch,
            _ if text.starts_with(['{', '[']) && is_json(text) => Self::Json,
            _ if text.starts_with("-----BEGIN") => Self::Pem,
            _ if ends(PEMS)
                && says(&["-----begin", "pem-", "pemformat", "pemencoded"])
                && !says(&["base64", "path"]) =>
            {
                Self::Pem
            }
            _ if text.trim().contains('\n') || text.contains("{{") => Self::Fragment,
            _ if is_password_like(key) || value.is_some_and(|value| value.password_like) => {
                if says(&["base64"]) { Self::Plain } else { Self::Password }
            }
            _ if has("port") && !ends("name") => Self::Port,
            _ if path.keys().nth(1).is_some_and(|outer| outer.ends_with("orts"))
                && !ends("name protocol") =>
            {
                Self::Port
            }
            Some(Type::Int(_) | Type::Uint(_) | Type::Float(_)) => {
                if has(SIZES) && !ends(FEW) || text.len() > 4 { Self::Size } else { Self::Count }
            }
            None if ends(SWITCHES) || words.first().is_some_and(|it| is_in(it, SWITCHES)) => {
                Self::Switch
            }
            _ if text.is_empty() && ends(COUNTS) => Self::Count,
            _ if ends("string") && has("connection")
                || ends("format policy") && text.contains(' ') =>
            {
                Self::FreeText
            }
            _ if ends("name") && has(DISPLAYED) && !has("override") => Self::FreeText,
            _ if key == "name" && path.parent().is_some_and(|it| is_named(it, DISPLAYED)) => {
                Self::FreeText
            }
            _ if ends("header") && (is_item || text.contains(": ")) => Self::Header,
            _ if text.starts_with("max-age=") => Self::Directives,
            _ if text.starts_with("0.0.0.0") && !text.contains('/') => Self::Listener,
            _ => match Self::of_words(&ends, text) {
                // `subPathExpr: $(POD_NAME)` and `clientMinMessages: error`.
                Self::FreeText if has("path level min") => Self::Plain,
                Self::Name if has("api kube") => Self::Plain,
                Self::Endpoint
                    if inside(WITH_QUERY) || text.contains('?') || text.starts_with("jdbc:") =>
                {
                    Self::Url
                }
                Self::Host if is_item && (inside(WITH_WILDCARDS) || is_public(text)) => {
                    Self::Domain
                }
                Self::User if inside(DIRECTORIES) => Self::DirectoryUser,
                kind => kind,
            },
        }
    }

    /// For a string, by how its key `ends` or else by its looks.
    fn of_words(ends: &dyn Fn(&str) -> bool, text: &str) -> Self {
        let is_prose =
            text.starts_with(char::is_uppercase) && text.contains(' ') && !text.contains('=');
        match BY_WORD.iter().find(|(_, list)| ends(list)).map(|(kind, _)| *kind) {
            _ if text.contains("://") => Self::Endpoint,
            Some(Self::Endpoint) if !text.is_empty() => Self::Plain,
            None | Some(Self::Name) if is_prose => Self::FreeText,
            Some(kind) => kind,
            None => Self::of_text(text),
        }
    }

    fn of_text(text: &str) -> Self {
        match text {
            _ if text.contains([' ', '=']) || text.starts_with('-') => Self::Fragment,
            "true" | "false" => Self::Plain,
            _ if text.starts_with(|c: char| c == '/' || c.is_ascii_digit()) => Self::Plain,
            _ => Self::Word,
        }
    }
}

/// Whether a key that holds nothing is meant to hold a map.
pub fn names_a_map(path: &ValuePath) -> bool {
    is_named(path, MAPS)
}

pub fn names_flags(path: &ValuePath) -> bool {
    is_named(path, FLAGS)
}

/// Whether the keys of a map are names that its user chooses, and not a program's settings.
pub fn holds_names(map: &ValuePath) -> bool {
    is_named(map, OF_NAMES)
}

/// Whether the last word of its key is in the list.
fn is_named(path: &ValuePath, list: &str) -> bool {
    let key = path.keys().next().unwrap_or_default();
    words(key).last().is_some_and(|word| is_in(word, list))
}

/// `shop.example.com`, as opposed to a service of the cluster.
fn is_public(host: &str) -> bool {
    [".com", ".org", ".net", ".example"].iter().any(|ending| host.ends_with(ending))
}

/// A plural counts as its singular.
fn is_in(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| word == known || word.strip_suffix('s') == Some(known))
}

/// `jdbcURL`, `jdbc_url` and `JDBC-URL` are all `jdbc` and `url`.
fn words(key: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for character in key.chars() {
        if character.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphanumeric() { character.to_ascii_lowercase() } else { ' ' });
        previous = character;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

fn is_json(text: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

/// Whether the comments at its key have one of these phrases.
fn is_documented_as(node: &Node, phrases: &[&str]) -> bool {
    let Some(key) = node.origin().and_then(|origin| origin.value()?.key_span.as_ref()) else {
        return false;
    };
    let line = |number| String::from_utf8_lossy(&key.file.bytes()[key.file.line_range(number)]);
    let own = key.start().line;
    let above = (1..own).rev().map(line).take_while(|line| line.trim_start().starts_with('#'));
    let mut comments = above.chain([line(own)]).map(|line| line.to_lowercase().replace(' ', ""));
    comments.any(|line| phrases.iter().any(|phrase| line.contains(phrase)))
}

#[cfg(test)]
mod tests {
    use super::Kind;
    use helmloupe_formats::yaml;
    use helmloupe_text::{Text, ValuePath};

    #[test]
    fn a_value_is_told_by_its_key_and_its_default() {
        let table = [
            ("adminPassword: ''", Kind::Password),
            ("existingSecret: ''", Kind::Word),
            ("from_name: Team", Kind::FreeText),
            ("greetingLine: Hello there", Kind::FreeText),
            ("fullnameOverride: ''", Kind::Name),
            ("jdbcURL: jdbc:postgresql://db/app", Kind::Url),
            ("endpoint: http://minio:9000", Kind::Endpoint),
            ("ldapUser: admin", Kind::DirectoryUser),
            ("credentialsJson: ''", Kind::Json),
            ("layout: '{\"a\": 1}'", Kind::Json),
            ("hosts: a.example.com", Kind::Host),
            ("pullPolicy: Always", Kind::Plain),
            ("size: 8Gi", Kind::Plain),
            ("extraFlags: ''", Kind::Fragment),
            ("containerPort: 80", Kind::Port),
            ("port: '80'", Kind::Port),
            ("maxUploadBytes: 1024", Kind::Size),
            ("replicaCount: 1", Kind::Count),
            ("maxIdleConns: 100", Kind::Count),
            ("subPathExpr: ''", Kind::Plain),
            ("clientMinMessages: error", Kind::Plain),
            ("searchFilter: ''", Kind::Expression),
            ("listen: 0.0.0.0", Kind::Listener),
            ("enabled: ~", Kind::Switch),
        ];
        for (line, kind) in table {
            let reading = yaml::read(&Text::from(line));
            let entry = &reading.root().unwrap().entries()[0];
            let path = ValuePath::default().key(&entry.name().to_str());
            assert_eq!(Kind::of(&path, Some(&entry.value)), kind, "{line}");
        }
    }
}
