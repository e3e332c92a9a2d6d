//! A user's word on who reads a config: by flag, in the configuration, or by annotation.

use std::str::FromStr;

use super::table::{Verdict, fits};
use super::{Basis, Consumer};
use helmloupe_formats::Dialect;
use helmloupe_kube::Resource;

/// The annotation whose value is a list of choices: `app.conf=go-ini, notes.txt=none`.
pub const ANNOTATION: &str = "helmloupe/consumers";

/// Spelt `[KIND/NAME:]KEY=DIALECT`. A `*` stands for any text, and the dialect `none` leaves the
/// config unchecked.
#[derive(Clone, Debug)]
pub struct Choice {
    resource: String,
    key: String,
    dialect: Option<&'static Dialect>,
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
    match names().filter(is_close).max_by_key(|name| name.ends_with(unknown)) {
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
        let dialect = helmloupe_dialects::named(name);
        if dialect.is_none() && name != "none" {
            return Err(ChoiceError::UnknownDialect(name.into()));
        }
        Ok(Self { resource: resource.into(), key: key.into(), dialect })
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

    /// For an entry, a variable or a field.
    pub fn for_key(&self, key: &str) -> Option<Verdict> {
        self.last(|choice| fits(&choice.key, key))
    }

    /// For a config that has no key, by the name under which it is listed. `*.conf=nginx` is not
    /// meant for `query in app.conf`, so a pattern must spell out a space to give it a dialect.
    pub fn for_name(&self, name: &str) -> Option<Verdict> {
        self.last(|it| fits(&it.key, name) && (it.dialect.is_none() || it.key.contains(' ')))
    }

    fn last(&self, matches: impl Fn(&Choice) -> bool) -> Option<Verdict> {
        let (choice, basis) = self.0.iter().rfind(|(choice, _)| matches(choice))?;
        let consumer = choice.dialect.map(|dialect| Consumer::new(dialect, *basis));
        Some(consumer.map_or(Verdict::Unreadable, Verdict::ReadBy))
    }
}
