//! The programs that a repository teaches, each with a JSON Schema for its settings.

use std::str::FromStr;
use std::sync::Arc;

use serde::Deserialize;

use super::error::SettingsError;
use crate::problem::Problem;
use helmloupe_analysis::consumer::Choice;
use helmloupe_formats::Dialect;
use helmloupe_lint::check::{Parsed, did_you_mean};
use helmloupe_programs::{Lesson, Outcome, Taught};
use helmloupe_text::SourceFile;
use helmloupe_text::data::Node;

#[derive(Debug, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a map with a `name`, `files`, a `dialect` and a `schema`"
)]
pub struct ProgramEntry {
    name: String,
    files: Vec<String>,
    #[serde(default)]
    images: Vec<String>,
    dialect: Parsed<OwnDialect>,
    /// A path, or the schema itself.
    schema: serde_json::Value,
    #[serde(default)]
    unknown: Outcome,
    #[serde(default)]
    invalid: Outcome,
}

#[derive(Debug)]
struct OwnDialect(&'static Dialect);

impl FromStr for OwnDialect {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        helmloupe_dialects::named(name).map(Self).ok_or_else(|| {
            let meant = did_you_mean(name, helmloupe_dialects::ALL.iter().map(|it| it.name));
            format!("there is no dialect `{name}`{}", meant.unwrap_or_default())
        })
    }
}

impl ProgramEntry {
    /// `written` is this entry in `file`.
    pub fn choice(
        &self,
        file: &Arc<SourceFile>,
        written: &Node,
        read: impl FnOnce(&str) -> Result<Arc<SourceFile>, Problem>,
    ) -> Result<Choice, Problem> {
        let refuse = |key, why| SettingsError::at(file, written.get(key).unwrap_or(written), why);
        if self.files.is_empty() {
            return Err(refuse("files", "`files` must name at least one file".into()).into());
        }
        let schema = match self.schema.as_str() {
            Some(path) => read(path)?,
            None => SourceFile::new(file.name(), self.schema.to_string()),
        };
        let place = self.schema.as_str().map(|path| format!("{path}: ")).unwrap_or_default();
        let lesson = Lesson {
            name: self.name.clone(),
            files: self.files.clone(),
            images: self.images.clone(),
            dialect: self.dialect.0.0,
            schema,
            unknown: self.unknown,
            invalid: self.invalid,
        };
        Ok(Taught::new(lesson).map_err(|why| refuse("schema", format!("{place}{why}")))?.into())
    }
}
