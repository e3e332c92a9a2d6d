//! Compares the dialects with what real parsers answered; see `scripts/compare_dialects.py`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::Deserialize;
use serde_json::Value;

use crate::dialect::{Dialect, Setting};
use crate::text::Text;

/// The first line of a file of samples.
#[derive(Deserialize)]
struct Header {
    dialect: String,
    /// The real parser does not tell how a name was spelt.
    names_fold: bool,
    /// The share of answers that may differ.
    tolerance: f64,
}

#[derive(Deserialize)]
struct Sample {
    input: Input,
    accepted: bool,
    /// How the error begins, for the dialects that copy the wording.
    error: Option<String>,
    /// Paths and values; absent if the real parser only told whether it accepts.
    settings: Option<Vec<(Value, Value)>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Input {
    Text(String),
    Bytes { hex: String },
}

impl Input {
    fn text(&self) -> Text {
        match self {
            Self::Text(text) => Text::plain(text),
            Self::Bytes { hex } => {
                Text::plain(data_encoding::HEXLOWER.decode(hex.as_bytes()).unwrap())
            }
        }
    }
}

/// In order of path, and with `1.0` spelt as `1`, as Go prints it.
fn comparable(settings: Vec<(Value, Value)>, header: &Header) -> Vec<(String, String)> {
    let row = |(path, value): (Value, Value)| {
        let path =
            if header.names_fold { path.to_string().to_lowercase() } else { path.to_string() };
        (path, value.as_f64().map_or_else(|| value.to_string(), |number| number.to_string()))
    };
    let mut rows: Vec<_> = settings.into_iter().map(row).collect();
    rows.sort_by(|a, b| a.0.cmp(&b.0));
    rows
}

fn difference(sample: Sample, header: &Header) -> Option<String> {
    let dialect = Dialect::named(&header.dialect).unwrap();
    let text = sample.input.text();
    let reading = (dialect.read)(&text);
    let shown = text.as_bytes().escape_ascii();
    if sample.accepted != reading.error.is_none() {
        let ours = reading.error.map(|error| error.message);
        return Some(format!("{shown}\n  accepted: {}\n  our error: {ours:?}", sample.accepted));
    }
    if let (Some(real), Some(ours)) = (sample.error, &reading.error) {
        let ours = ours.message.to_str();
        return (!ours.starts_with(&real)).then(|| format!("{shown}\n  real: {real}\n  ours: {ours}"));
    }
    let pair = |setting: &Setting| (setting.json_path(), setting.json_value());
    let settings = reading.root().map(|root| dialect.settings(root)).unwrap_or_default();
    let ours = comparable(settings.iter().map(pair).collect(), header);
    let real = comparable(sample.settings?, header);
    (ours != real).then(|| format!("{shown}\n  real: {real:?}\n  ours: {ours:?}"))
}

/// Prints the first differences and a count, and returns whether they are few enough.
fn agrees(file: &Path) -> bool {
    let content = fs::read_to_string(file).unwrap();
    let (header, samples) = content.split_once('\n').unwrap();
    let header: Header = serde_json::from_str(header).unwrap();
    let compare = |line| difference(serde_json::from_str(line).unwrap(), &header);
    let differences: Vec<_> = samples.lines().filter_map(compare).collect();
    differences.iter().take(8).for_each(|difference| println!("{difference}"));
    let (name, total) = (file.file_stem().unwrap().display(), samples.lines().count());
    println!("{name}: {} of {total} agree", total - differences.len());
    differences.len() as f64 <= header.tolerance * total as f64
}

#[test]
fn dialects_agree_with_the_real_parsers() {
    let recorded = || Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/dialects");
    let folder = env::var_os("DIALECT_SAMPLES").map_or_else(recorded, PathBuf::from);
    let mut files: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "jsonl"));
    files.sort();
    assert!(!files.is_empty());
    files.retain(|file| !agrees(file));
    assert!(files.is_empty(), "{files:?}");
}
