//! A `values.schema.json` that refers to files, as in `"$ref": "file://../values.schema.json"`.
//!
//! Older releases of Helm and helm-unittest read such a path from the chart's folder, and the test
//! charts of libraries rely on it. Each file is put inside the schema, with those that it refers to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use crate::render::ValuesFiles;
use helmloupe_helm::chart::{Chart, LoadError};
use helmloupe_project::Problem;
use helmloupe_text::{Disk, Files, SourceFile, Span};

const SCHEME: &str = "file://";
const MOST_FILES: usize = 200;

/// The chart with its schemas made whole, and a warning for each that had to be.
pub fn with_schema_files(
    chart: &Arc<Chart>,
    files: &ValuesFiles,
) -> Result<(Arc<Chart>, Vec<Problem>), Problem> {
    let (mut whole, mut warnings) = (Arc::clone(chart), Vec::new());
    for file in chart.all().into_iter().filter_map(|it| Some(&it.schema()?.file)) {
        let Some(at) = memchr::memmem::find(file.bytes(), SCHEME.as_bytes()) else { continue };
        let (Some(path), Ok(mut schema)) =
            (file.disk_path(), serde_json::from_slice::<Value>(file.bytes()))
        else {
            continue;
        };
        let (place, folder) =
            (Some(Span::new(file, at..at + SCHEME.len())), path.with_file_name(""));
        let mut bundle =
            Bundle { files, folder, addresses: FxHashMap::default(), documents: Map::new() };
        bundle.follow(&mut schema, None).map_err(|problem| problem.or_at(place.clone()))?;
        let definitions =
            schema.as_object_mut().map(|it| it.entry("definitions").or_insert(Map::new().into()));
        if let Some(Value::Object(definitions)) =
            definitions.filter(|_| !bundle.documents.is_empty())
        {
            definitions.extend(bundle.documents);
            whole = whole.with_file(SourceFile::edited(file, format!("{schema:#}")))?;
            let message = "the tests follow this reference from the chart's folder, which Helm 3.19 and 4 do not";
            warnings.push(Problem::refused(message, place));
        }
    }
    Ok((whole, warnings))
}

struct Bundle<'a> {
    files: &'a ValuesFiles,
    folder: PathBuf,
    /// The `$id` of each file that has been taken in.
    addresses: FxHashMap<PathBuf, String>,
    documents: Map<String, Value>,
}

impl Bundle<'_> {
    /// In a `file` that was itself referred to, a relative reference is looked for beside it.
    fn follow(&mut self, schema: &mut Value, file: Option<&Path>) -> Result<(), Problem> {
        if let Some(Value::String(reference)) = schema.get_mut("$ref") {
            let (name, fragment) =
                reference.split_at(reference.find('#').unwrap_or(reference.len()));
            let beside = || {
                Some(file?.parent()?.join(name)).filter(|it| !name.is_empty() && Disk.is_file(it))
            };
            if let Some(path) =
                name.strip_prefix(SCHEME).map(|it| self.folder.join(it)).or_else(beside)
            {
                *reference = self.address(&path)? + fragment;
            }
        }
        match schema {
            Value::Array(items) => items.iter_mut().try_for_each(|it| self.follow(it, file)),
            Value::Object(entries) => entries.values_mut().try_for_each(|it| self.follow(it, file)),
            _ => Ok(()),
        }
    }

    fn address(&mut self, path: &Path) -> Result<String, Problem> {
        self.files.admit(path)?;
        let unreadable = |cause| LoadError::unreadable(Disk.name(path), &cause);
        let real = Disk.real(path).map_err(unreadable)?;
        if let Some(known) = self.addresses.get(&real) {
            return Ok(known.clone());
        } else if self.addresses.len() == MOST_FILES {
            return Err(Problem::unusable(format!(
                "the schema refers to more than {MOST_FILES} files"
            )));
        }
        let read =
            serde_json::from_slice::<Map<_, _>>(Disk.text(path).map_err(unreadable)?.bytes());
        let refusal =
            |cause| Problem::refused(format!("{} is not a schema: {cause}", Disk.name(path)), None);
        let (mut document, name) =
            (Value::from(read.map_err(refusal)?), format!("file-{}", self.addresses.len()));
        let own = document["$id"].as_str().filter(|it| it.contains("://"));
        let address =
            own.map_or(format!("file:///{name}.json"), |it| it.trim_end_matches('#').into());
        self.addresses.insert(real, address.clone());
        self.follow(&mut document, Some(path))?;
        document["$id"] = address.as_str().into();
        self.documents.insert(name, document);
        Ok(address)
    }
}
