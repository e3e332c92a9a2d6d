//! Which of a repository's files are helmfile's state files.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::files::{is_state_name, is_template};
use super::strictness::{STATE_KEYS, misspelling};
use crate::fields::Fields;
use crate::reader::Reader;
use crate::scan::Scan;
use crate::templating::has_action;
use helmloupe_formats::yaml;
use helmloupe_text::data::Node;
use helmloupe_text::{Text, cores};

const USUAL_NAMES: [&str; 4] =
    ["helmfile.yaml", "helmfile.yaml.gotmpl", "helmfile.yml", "helmfile.yml.gotmpl"];

/// What the lists of `releases` of other programs and of charts have, and helmfile refuses.
const FOREIGN_RELEASE_KEYS: &str = "chartName chartVersion create_namespace depends_on enabled \
    path releaseName repo repoURL repository store tags targetRevision url valueFiles valuesFiles";

pub struct Root {
    pub path: PathBuf,
    /// Whether helmfile finds it without `--file`.
    pub has_usual_name: bool,
}

impl Root {
    /// What tells its cluster from that of other state files: the folder in which helmfile is run,
    /// or else the file.
    pub fn place(&self, reader: &Reader) -> Option<String> {
        let path = reader.relative(&self.path);
        let place = match self.has_usual_name {
            true => path.rsplit_once('/').map_or("", |it| it.0).trim_end_matches("helmfile.d"),
            false => path.trim_end_matches(".gotmpl").rsplit_once('.').map_or("", |it| it.0),
        };
        Some(place.trim_end_matches('/').to_owned()).filter(|place| !place.is_empty())
    }
}

/// Those that are likelier to include others come first.
pub fn state_files(scan: &Scan, reader: &Reader) -> Vec<Root> {
    let reader = reader.branch();
    let in_charts = scan.charts.iter().flat_map(|it| USUAL_NAMES.map(|name| it.join(name)));
    let in_charts = in_charts.filter(|path| reader.is_file(path));
    let paths = scan.files.iter().filter(|path| is_state_name(path)).cloned().chain(in_charts);
    let roots = cores::map(paths, |path| {
        let has_usual_name = USUAL_NAMES.iter().any(|name| path.ends_with(name))
            || path.parent().and_then(Path::file_name) == Some(OsStr::new("helmfile.d"));
        (has_usual_name || looks_like_state(&path, &reader))
            .then(|| Root { path: reader.join(Path::new(""), path), has_usual_name })
    });
    let mut roots: Vec<_> = roots.into_iter().flatten().collect();
    roots.sort_by_key(|it| (!it.has_usual_name, reader.relative(&it.path).matches('/').count()));
    roots
}

fn is_among(words: &str, word: &[u8]) -> bool {
    words.split_whitespace().any(|it| it.as_bytes() == word)
}

fn looks_like_state(path: &Path, reader: &Reader) -> bool {
    let Ok(file) = reader.text(path) else { return false };
    let lines = file.bytes().split(|byte| *byte == b'\n');
    let lines = lines.filter(|line| line.first().is_some_and(u8::is_ascii_alphabetic));
    let mut keys = lines.map(|line| line.split(|byte| *byte == b':').next().unwrap_or(line));
    let is_near = |key| misspelling(&String::from_utf8_lossy(key), STATE_KEYS).is_some();
    if !keys.clone().any(|key| key == b"releases" || key == b"helmfiles")
        || !keys.all(|key| is_among(STATE_KEYS, key) || is_near(key))
    {
        return false;
    }
    let text = Text::of_file(&file);
    let reading = yaml::read_v3(&text);
    if is_template(path) || reading.error.is_some() {
        let has = |word: &str| memchr::memmem::find(file.bytes(), word.as_bytes()).is_some();
        return (is_template(path) || has_action(&text) || has("helmDefaults:"))
            && ["chart:", "inherit:", "<<:", "helmfiles:"].into_iter().any(has);
    }
    let is_release = |it: &Node| {
        (it.string("chart").is_some() || it.get("inherit").is_some())
            && !it.entries().iter().any(|it| is_among(FOREIGN_RELEASE_KEYS, it.name().as_bytes()))
    };
    reading.documents.iter().any(|state| {
        let releases = state.list("releases");
        !state.list("helmfiles").is_empty()
            || (!releases.is_empty() && releases.iter().all(is_release))
    })
}
