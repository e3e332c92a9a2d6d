//! A user's word on who reads a config: by flag, in the configuration, or by annotation.

use std::str::FromStr;

use super::{Basis, Consumer};
use helmloupe_formats::Dialect;
use helmloupe_kube::Resource;
use helmloupe_programs::{Entry, Mount, Recognized, Taught, fits, readers};
use std::sync::Arc;

/// The annotation whose value is a list of choices: `app.conf=go-ini, notes.txt=none`.
pub const ANNOTATION: &str = "helmloupe/consumers";

/// Spelt `[KIND/NAME:]KEY=DIALECT`. A `*` stands for any text, and the dialect `none` leaves the
/// config unchecked. A program's config may be named in place of a dialect.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    resource: String,
    key: String,
    reader: Chosen,
}

#[derive(Clone, Debug)]
enum Chosen {
    Nobody,
    Dialect(&'static Dialect),
    Program(Recognized),
    /// It knows its own files.
    Taught(Arc<Taught>),
}

impl PartialEq for Chosen {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Nobody, Self::Nobody) => true,
            (Self::Dialect(a), Self::Dialect(b)) => std::ptr::eq(*a, *b),
            (Self::Program(a), Self::Program(b)) => a == b,
            (Self::Taught(a), Self::Taught(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl From<Taught> for Choice {
    fn from(taught: Taught) -> Self {
        Self { resource: "*".into(), key: "*".into(), reader: Chosen::Taught(Arc::new(taught)) }
    }
}

/// What a choice says of one config.
pub struct Verdict(Option<Consumer>);

impl Verdict {
    pub fn into_consumer(self) -> Option<Consumer> {
        self.0
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ChoiceError {
    #[error("`{0}` should be [KIND/NAME:]KEY=DIALECT, such as `app.conf=go-ini`")]
    Shape(String),
    #[error("there is no dialect `{0}`; {more}", more = alternatives(.0))]
    UnknownDialect(String),
}

fn alternatives(unknown: &str) -> String {
    let names = || helmloupe_dialects::ALL.iter().map(|dialect| dialect.name);
    let is_close =
        |name: &&str| strsim::osa_distance(name, unknown) <= 1 || *name == format!("go-{unknown}");
    let programs = readers().iter().filter(|it| it.dialect.is_some()).map(|it| &*it.name);
    match programs.chain(names()).filter(is_close).max_by_key(|name| name.ends_with(unknown)) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("there are {} and none", names().collect::<Vec<_>>().join(", ")),
    }
}

impl FromStr for Choice {
    type Err = ChoiceError;

    fn from_str(text: &str) -> Result<Self, ChoiceError> {
        let misshapen = || ChoiceError::Shape(text.trim().into());
        let (config, name) = text.rsplit_once('=').ok_or_else(misshapen)?;
        let (resource, key) = config.rsplit_once(':').unwrap_or(("*", config));
        let [resource, key, name] = [resource, key, name].map(str::trim);
        if key.is_empty() || key.contains('=') || !resource.contains(['/', '*']) {
            return Err(misshapen());
        }
        let reader = match (helmloupe_dialects::named(name), helmloupe_programs::named(name)) {
            (Some(dialect), program)
                if program.as_ref().is_none_or(|it| it.reader.dialect != Some(dialect)) =>
            {
                Chosen::Dialect(dialect)
            }
            (_, Some(program)) => Chosen::Program(program),
            _ if name == "none" => Chosen::Nobody,
            _ => return Err(ChoiceError::UnknownDialect(name.into())),
        };
        Ok(Self { resource: resource.into(), key: key.into(), reader })
    }
}

/// The choices in a resource's annotation.
pub fn annotated(resource: &Resource) -> impl Iterator<Item = Result<Choice, ChoiceError>> {
    let list = resource.annotation(ANNOTATION).unwrap_or_default();
    list.split([',', '\n']).filter(|item| !item.trim().is_empty()).map(str::parse)
}

/// The choices that apply to one resource, the weakest first.
#[derive(Default)]
pub struct Choices(Vec<(Choice, Basis)>);

impl Choices {
    pub fn of(resource: &Resource, by_user: &[Choice]) -> Self {
        let by_annotation = annotated(resource).flatten().map(|it| (it, Basis::Annotation));
        let all = by_annotation.chain(by_user.iter().map(|it| (it.clone(), Basis::User)));
        Self(all.filter(|(choice, _)| fits(&choice.resource, &resource.title())).collect())
    }

    /// For a variable or a field.
    pub fn for_key(&self, key: &str) -> Option<Verdict> {
        self.for_entry(key, &[])
    }

    pub fn for_entry(&self, key: &str, mounts: &[&dyn Mount]) -> Option<Verdict> {
        let mut fitting = self.0.iter().rev().filter(|(choice, _)| fits(&choice.key, key));
        fitting.find_map(|(choice, basis)| choice.verdict(*basis, key, mounts))
    }

    /// For a config that has no key, by the name under which it is listed. `*.conf=nginx` is not
    /// meant for `query in app.conf`, so a pattern must spell out a space to give it a dialect.
    pub fn for_name(&self, name: &str) -> Option<Verdict> {
        let is_meant = |it: &Choice| matches!(it.reader, Chosen::Nobody) || it.key.contains(' ');
        let (choice, basis) = self.0.iter().rfind(|(it, _)| fits(&it.key, name) && is_meant(it))?;
        choice.verdict(*basis, name, &[])
    }
}

impl Choice {
    fn verdict(&self, basis: Basis, key: &str, mounts: &[&dyn Mount]) -> Option<Verdict> {
        Some(Verdict(match &self.reader {
            Chosen::Nobody => None,
            Chosen::Dialect(dialect) => Some(Consumer::new(dialect, basis)),
            Chosen::Program(known) => Consumer::of_program(known.clone().mounted(mounts), basis),
            Chosen::Taught(taught) => {
                Consumer::of_program(taught.recognize(&Entry::new(key, "", mounts))?, basis)
            }
        }))
    }
}
