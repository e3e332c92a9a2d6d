//! Deciding who reads an entry of a ConfigMap or Secret.

use std::str::FromStr;

use super::mounts::Use;
use super::table::{self, Verdict};
use super::{Basis, Consumer, sniff};
use crate::data::Node;
use crate::dialect::{self, Dialect};
use crate::kube::Resource;

/// The annotation whose value is a list of choices: `app.conf=go-ini, notes.txt=none`.
pub const ANNOTATION: &str = "helmloupe/consumers";

/// A user's word on who reads some configs, spelt `[KIND/NAME:]KEY=DIALECT`. A `*` stands for any
/// text, and the dialect `none` leaves the config unchecked.
#[derive(Clone, Debug)]
pub struct Choice {
    resource: String,
    key: String,
    dialect: Option<&'static Dialect>,
}

#[derive(Debug, thiserror::Error)]
pub enum ChoiceError {
    #[error("`{0}` should be KEY=DIALECT, such as `app.conf=go-ini`")]
    Shape(String),
    #[error("there is no dialect `{0}`; there are {names} and none", names = dialect_names())]
    UnknownDialect(String),
}

fn dialect_names() -> String {
    Dialect::ALL.iter().map(|dialect| dialect.name).collect::<Vec<_>>().join(", ")
}

impl FromStr for Choice {
    type Err = ChoiceError;

    fn from_str(text: &str) -> Result<Self, ChoiceError> {
        let (config, name) =
            text.trim().rsplit_once('=').ok_or_else(|| ChoiceError::Shape(text.into()))?;
        let (resource, key) = config.trim().rsplit_once(':').unwrap_or(("*", config.trim()));
        let dialect = match name.trim() {
            "none" => None,
            name => {
                Some(Dialect::named(name).ok_or_else(|| ChoiceError::UnknownDialect(name.into()))?)
            }
        };
        Ok(Self { resource: resource.into(), key: key.into(), dialect })
    }
}

/// The choices in a resource's annotation.
pub fn annotated(resource: &Resource) -> impl Iterator<Item = Result<Choice, ChoiceError>> {
    let list = resource.annotation(ANNOTATION).unwrap_or_default();
    list.split([',', '\n']).filter(|item| !item.trim().is_empty()).map(str::parse)
}

/// What the user said of this config, by flag, configuration or annotation.
pub fn chosen(choices: &[Choice], resource: &Resource, key: &str) -> Option<Verdict> {
    let verdict = |choice: &Choice, basis| {
        (table::fits(&choice.key, key) && table::fits(&choice.resource, &resource.title())).then(
            || {
                choice
                    .dialect
                    .map_or(Verdict::Unreadable, |d| Verdict::ReadBy(Consumer::new(d, basis)))
            },
        )
    };
    let by_flag = choices.iter().rev().find_map(|choice| verdict(choice, Basis::User));
    by_flag.or_else(|| annotated(resource).flatten().find_map(|c| verdict(&c, Basis::Annotation)))
}

pub fn consumer_of(
    choices: &[Choice],
    resource: &Resource,
    key: &str,
    text: &str,
    uses: &[Use<'_>],
) -> Option<Consumer> {
    match chosen(choices, resource, key).or_else(|| table::look_up(key, uses)) {
        Some(verdict) => verdict.into_consumer(),
        None => by_look(key, text, uses),
    }
}

/// The consumer that a file's shebang, extension or content suggests.
pub fn by_look(key: &str, text: &str, uses: &[Use<'_>]) -> Option<Consumer> {
    if let Some(is_shell) = sniff::shebang_is_shell(text) {
        return is_shell.then(|| Consumer::new(&dialect::SHELL, Basis::Shebang));
    }
    let mut names = uses.iter().filter_map(Use::file_name).chain([key]);
    // `server.yaml: "true"` is a setting with dots in its name, not a file.
    let is_file = text.contains(['\n', ' ', '=', '{', '<', '"']);
    names.find_map(|name| by_extension(name, uses).filter(|_| is_file)).or_else(|| {
        let guess = sniff::by_content(text).map(|dialect| Consumer::new(dialect, Basis::Content));
        guess.or_else(|| sniff::looks_like_ini(text).then(|| some_ini(uses, Basis::Content)))
    })
}

fn by_extension(name: &str, uses: &[Use<'_>]) -> Option<Consumer> {
    let dialect = match name.rsplit_once('.')?.1 {
        "yaml" | "yml" => &dialect::GO_YAML,
        "json" => &dialect::JSON,
        "toml" => &dialect::TOML,
        "xml" => Dialect::named("xml")?,
        "hcl" | "tf" | "tfvars" | "nomad" => Dialect::named("hcl")?,
        "properties" => &dialect::PROPERTIES,
        "sh" | "bash" => &dialect::SHELL,
        "cnf" => &dialect::MYSQL,
        "env" if is_sourced(uses) => &dialect::SHELL,
        "env" => &dialect::DOTENV,
        "ini" => return Some(some_ini(uses, Basis::Extension)),
        _ => return None,
    };
    Some(Consumer::new(dialect, Basis::Extension))
}

/// Whether a container's script reads the file with `.` or `source`.
fn is_sourced(uses: &[Use<'_>]) -> bool {
    uses.iter().any(|used| {
        let ways = [format!(". {}", used.name), format!("source {}", used.name)];
        let mut words = used.container.command_line().filter_map(Node::as_str);
        words.any(|word| ways.iter().any(|way| word.contains(way)))
    })
}

/// INI has no standard. Python's reader is told by the program that runs; otherwise it is one of
/// several that disagree.
fn some_ini(uses: &[Use<'_>], basis: Basis) -> Consumer {
    static RIVALS: [&Dialect; 2] = [&dialect::CONFIGPARSER, &dialect::INI];
    let is_python = |name: &str| {
        let name = name.rsplit('/').next().unwrap_or(name);
        name.starts_with("python")
            || name.ends_with(".py")
            || ["gunicorn", "uvicorn"].contains(&name)
    };
    let runs_python = |used: &Use<'_>| {
        let mut words = used.container.command_line().take(2).filter_map(Node::as_str);
        is_python(used.container.repository()) || words.any(is_python)
    };
    if uses.iter().any(runs_python) {
        return Consumer {
            program: Some("a Python program"),
            ..Consumer::new(&dialect::CONFIGPARSER, basis)
        };
    }
    Consumer { rivals: &RIVALS, ..Consumer::new(&dialect::GO_INI, basis) }
}
