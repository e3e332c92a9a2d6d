//! Compares the dialects with what real parsers answered; see `scripts/compare_dialects.py`.

use std::ffi::OsStr;
use std::fmt::Debug;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde::Deserialize;
use serde_json::Value;

use helmloupe_formats::{Dialect, json, toml, yaml};
use helmloupe_text::Text;
use helmloupe_text::data::{Scalar, Type};

/// Of an input with several faults, the real parser may report another.
const WORDING_TOLERANCE: f64 = 0.05;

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

/// In order of path. Numbers keep 15 digits and zero has no sign: the samples have come through
/// three JSON libraries.
fn comparable(settings: &[(Value, Value)], header: &Header) -> Vec<(String, String)> {
    let row = |(path, value): &(Value, Value)| {
        let path =
            if header.names_fold { path.to_string().to_lowercase() } else { path.to_string() };
        let number = value.as_f64().map(|number| format!("{:.14e}", number + 0.0));
        (path, number.unwrap_or_else(|| value.to_string()))
    };
    let mut rows: Vec<_> = settings.iter().map(row).collect();
    rows.sort_by(|a, b| a.0.cmp(&b.0));
    rows
}

/// Paths and values, or the error's message.
type Answer = Result<Vec<(Value, Value)>, String>;

fn read(dialect: &Dialect, text: &Text) -> Answer {
    let reading = (dialect.read)(text);
    if let Some(error) = reading.error {
        return Err(error.message.to_str().into_owned());
    }
    let settings = reading.root().map(|root| crate::settings(dialect, root)).unwrap_or_default();
    Ok(settings.iter().map(|setting| (setting.json_path(), setting.json_value())).collect())
}

fn read_by_program(program: &OsStr, dialect: &str, text: &Text) -> Answer {
    let mut input = tempfile::NamedTempFile::new().unwrap();
    input.write_all(text.as_bytes()).unwrap();
    let flags = ["read", "--format", "json", "--show-secrets", "--as", dialect];
    let output = Command::new(program).args(flags).arg(input.path()).output().unwrap();
    let listing: Value = serde_json::from_slice(&output.stdout).unwrap();
    let error = listing["error"]["message"].as_str();
    assert_eq!(output.status.code(), Some(error.is_some().into()));
    let pair = |setting: &Value| (setting["path"].clone(), setting["value"].clone());
    let settings = listing["settings"].as_array().unwrap().iter().map(pair);
    error.map_or_else(|| Ok(settings.collect()), |message| Err(message.into()))
}

/// What a template function prints for a JSON text, as one setting without a path.
fn write(function: &str, source: &Text) -> Answer {
    let as_float = |scalar: &Scalar| {
        let float = scalar.text.as_str()?.parse().ok().filter(|_| scalar.kind != Type::String)?;
        Some(Scalar { kind: Type::Float(float), ..scalar.clone() })
    };
    let tree = json::read(source).documents.remove(0);
    let tree = tree.map_scalars(&as_float).unwrap_or(tree);
    let text = match function {
        "toYaml" => yaml::emit_checked(&tree).unwrap_or_default(),
        "toYamlPretty" => yaml::emit_pretty(&tree),
        "toJson" => json::emit(&tree, json::Layout::COMPACT).unwrap_or_default(),
        "toToml" => toml::emit(&tree, toml::Floats::WithExponent).unwrap_or_else(Text::from),
        _ => panic!("{function} is neither a dialect nor a function"),
    };
    let text = text.to_str();
    let printed = text.strip_suffix('\n').filter(|_| function != "toToml").unwrap_or(&text);
    Ok(vec![(Value::Array(Vec::new()), printed.into())])
}

enum Difference {
    /// In acceptance or in values.
    Reading(String),
    Wording(String),
}

fn difference(sample: &Sample, header: &Header) -> Option<Difference> {
    let text = sample.input.text();
    let answer = match (crate::named(&header.dialect), env::var_os("DIALECT_PROGRAM")) {
        (Some(_), Some(program)) => read_by_program(&program, &header.dialect, &text),
        (Some(dialect), None) => read(dialect, &text),
        (None, _) => write(&header.dialect, &text),
    };
    let shown = |real: &dyn Debug, ours: &dyn Debug| {
        format!("{}\n  real: {real:?}\n  ours: {ours:?}", text.as_bytes().escape_ascii())
    };
    match answer {
        Ok(ours) if sample.accepted => {
            let [real, ours] = [sample.settings.as_ref()?, &ours].map(|it| comparable(it, header));
            (real != ours).then(|| Difference::Reading(shown(&real, &ours)))
        }
        Ok(_) => Some(Difference::Reading(shown(&sample.error, &"accepted"))),
        Err(ours) if sample.accepted => Some(Difference::Reading(shown(&"accepted", &ours))),
        Err(ours) => {
            let real = sample.error.as_ref().filter(|real| !ours.starts_with(*real))?;
            Some(Difference::Wording(shown(real, &ours)))
        }
    }
}

/// Prints the first differences and the counts, and returns whether they are few enough.
fn agrees(file: &Path) -> bool {
    let content = fs::read_to_string(file).unwrap();
    let (header, samples) = content.split_once('\n').unwrap();
    let header: Header = serde_json::from_str(header).unwrap();
    let samples: Vec<Sample> =
        samples.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let (mut readings, mut wordings) = (Vec::new(), Vec::new());
    for found in samples.iter().filter_map(|sample| difference(sample, &header)) {
        match found {
            Difference::Reading(shown) => readings.push(shown),
            Difference::Wording(shown) => wordings.push(shown),
        }
    }
    readings.iter().take(12).chain(wordings.iter().take(3)).for_each(|it| println!("{it}"));
    let (name, total) = (file.file_stem().unwrap().display(), samples.len());
    let accepted = samples.iter().filter(|sample| sample.accepted).count();
    let worded = samples.iter().filter(|sample| sample.error.is_some()).count();
    println!("{name}: {} of {total} agree ({accepted} are valid)", total - readings.len());
    if worded > 0 {
        println!("{name}: {} of {worded} errors are worded alike", worded - wordings.len());
    }
    readings.len() as f64 <= header.tolerance * total as f64
        && wordings.len() as f64 <= WORDING_TOLERANCE * worded as f64
}

#[test]
fn dialects_agree_with_the_real_parsers() {
    let recorded = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/data/dialects");
    let folder = env::var_os("DIALECT_SAMPLES").map_or_else(recorded, PathBuf::from);
    let mut files: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "jsonl"));
    files.sort();
    assert!(!files.is_empty());
    files.retain(|file| !agrees(file));
    assert!(files.is_empty(), "{files:?}");
}
