//! `helmloupe read`: what one consumer reads from one config file.

use std::fmt::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use serde::Serialize;
use serde_json::Value;

use super::console;
use super::status::Status;
use helmloupe_analysis::{MASK, Secrets};
use helmloupe_dialects::Setting;
use helmloupe_formats::{Dialect, Reading};
use helmloupe_report::{counted, inert};
use helmloupe_text::{SourceFile, Text, ValuePath};

#[derive(Args)]
pub struct Arguments {
    /// The parser to read it with
    #[arg(long = "as", value_name = "DIALECT", value_parser = dialect())]
    dialect: &'static Dialect,
    /// The config, or - for standard input
    file: PathBuf,
    /// The output's format
    #[arg(long, value_enum, default_value_t, overrides_with = "format")]
    format: Format,
    /// Which document of a YAML stream to list
    #[arg(long, value_name = "NUMBER", default_value = "1")]
    document: NonZeroUsize,
    /// Print the values of password-like settings, which are otherwise masked
    #[arg(long)]
    show_secrets: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Human,
    Json,
}

fn dialect() -> impl TypedValueParser<Value = &'static Dialect> {
    let names = helmloupe_dialects::ALL.iter().map(|dialect| PossibleValue::new(dialect.name));
    PossibleValuesParser::new(names)
        .try_map(|name| helmloupe_dialects::named(&name).ok_or("no such dialect"))
}

/// The JSON document. Everything in it has been masked.
#[derive(Serialize)]
struct Listing {
    settings: Vec<Row>,
    error: Option<Refusal>,
}

#[derive(Serialize)]
struct Row {
    path: Value,
    value: Value,
    line: usize,
    #[serde(skip)]
    name: ValuePath,
}

#[derive(Serialize)]
struct Refusal {
    message: String,
    line: usize,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let Arguments { dialect, file, document, .. } = arguments;
    // Byte order marks and line endings are for the dialect to judge.
    let file = SourceFile::read_exactly(file)
        .with_context(|| format!("cannot read {}", file.display()))?;
    let reading = (dialect.read)(&Text::of_file(&file));
    let documents = reading.documents.len().max(1);
    let has = || format!("{} has {}", file.name(), counted(documents, "document"));
    anyhow::ensure!(document.get() <= documents, "there is no document {document}: {}", has());
    let listing = Listing::of(&file, &reading, arguments);
    console::print(match arguments.format {
        Format::Human => listing.for_people(&file, dialect)?,
        Format::Json => serde_json::to_string(&listing)? + "\n",
    })?;
    if documents > 1 && document.get() == 1 {
        console::complain(&format!("note: {}; --document chooses one", has()));
    }
    Ok(if listing.error.is_some() { Status::Failure } else { Status::Success })
}

impl Listing {
    fn of(file: &Arc<SourceFile>, reading: &Reading, arguments: &Arguments) -> Self {
        let root = reading.documents.get(arguments.document.get() - 1);
        let settings = root
            .map(|root| helmloupe_dialects::settings(arguments.dialect, root))
            .unwrap_or_default();
        let secrets = match arguments.show_secrets {
            true => Secrets::shown(),
            false => Secrets::of_config(&Text::of_file(file), reading),
        };
        // `SourceFile::position` also counts columns, which is slow on JSON that is all one line.
        let breaks: Vec<_> = memchr::memchr_iter(b'\n', file.bytes()).collect();
        let line = |at: usize| breaks.partition_point(|&end| end < at) + 1;
        let row = |setting: Setting<'_>| Row {
            path: setting.json_path(),
            value: masked_value(&setting, &secrets),
            line: line(setting.node.range().start),
            name: setting.path.into_iter().collect(),
        };
        let error = reading.error.as_ref().map(|error| Refusal {
            message: secrets.show(&error.message),
            line: line(error.range.start.min(file.bytes().len().saturating_sub(1))),
        });
        Self { settings: settings.into_iter().map(row).collect(), error }
    }

    /// Strings are shown as JSON spells them, so that their ends and their type are plain to see.
    fn for_people(&self, file: &SourceFile, dialect: &Dialect) -> anyhow::Result<String> {
        let width = self.settings.iter().map(|row| row.line).max().unwrap_or(0).to_string().len();
        let mut out = String::new();
        for Row { name, value, line, .. } in &self.settings {
            let name = name.to_string().replace('\n', "\\n");
            let sign = if name.is_empty() { "" } else { " = " };
            writeln!(out, "{line:width$} | {name}{sign}{value}")?;
        }
        if let Some(Refusal { message, line }) = &self.error {
            let (reader, file) = (dialect.name, file.name());
            writeln!(out, "error: {reader} refuses {file}: {message}\n  --> {file}:{line}")?;
        }
        Ok(inert(&out))
    }
}

fn masked_value(setting: &Setting<'_>, secrets: &Secrets) -> Value {
    let shown = secrets.show(setting.node.text());
    if shown.contains(MASK) { shown.into() } else { setting.json_value() }
}
