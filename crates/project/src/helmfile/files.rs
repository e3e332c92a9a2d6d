//! The files that a state file names.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use crate::fields::Fields;
use crate::inserted;
use crate::problem::Problem;
use crate::reader::Reader;
use crate::release::GitReference;
use crate::wildcard::{self, Syntax};
use helmloupe_formats::yaml;
use helmloupe_text::data::{Node, locate};
use helmloupe_text::{SourceFile, Text};

/// A folder of a repository, which relative paths start from.
#[derive(Clone)]
pub struct Folder {
    pub reader: Reader,
    pub path: PathBuf,
    /// The values of its state or its release that do not arrive. A clone shares them.
    spoilt: Rc<RefCell<Vec<Problem>>>,
}

pub struct File {
    pub path: PathBuf,
    pub content: Arc<SourceFile>,
    /// The one that holds it.
    pub folder: Folder,
}

impl File {
    pub fn read(reader: &Reader, path: &Path) -> Result<Self, Problem> {
        let folder = Folder::new(reader.clone(), reader.join(path, ".."));
        Ok(Self { path: path.into(), content: reader.text(path)?, folder })
    }

    pub fn text(&self) -> Text {
        Text::of_file(&self.content)
    }
}

pub fn is_template(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "gotmpl")
}

pub fn is_state_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    [".yaml", ".yml"].iter().any(|ending| name.trim_end_matches(".gotmpl").ends_with(ending))
}

impl Folder {
    pub fn new(reader: Reader, path: PathBuf) -> Self {
        Self { reader, path, spoilt: Rc::default() }
    }

    /// Takes note of the values that YAML spoils in the output of a template.
    pub fn inspect(&self, output: Text) -> Text {
        self.note(inserted::spoilt_by_template(&output, "helmfile"));
        output
    }

    pub fn note(&self, problems: impl IntoIterator<Item = Problem>) {
        self.spoilt.borrow_mut().extend(problems);
    }

    /// Takes note of each file in a list of `values` that is there only with the other ending.
    pub fn note_misspelt(&self, list: &[Node]) {
        let paths = Vec::from_iter(list.iter().map(|it| self.join(&it.text().to_str())));
        self.note(list.iter().zip(&paths).filter_map(|(named, path)| {
            let other = self.reader.misspelt(path).filter(|it| !paths.contains(it))?;
            Some(Problem::passed_over(self.reader.name(&other), named.place()))
        }));
    }

    pub fn take_spoilt(&self) -> Vec<Problem> {
        self.spoilt.take()
    }

    pub fn join(&self, written: &str) -> PathBuf {
        self.reader.join(&self.path, written)
    }

    /// The files of a path, a pattern or a URL. A folder stands for the state files in it.
    pub fn find(&self, named: &Node) -> Result<Vec<File>, Problem> {
        self.files(&known(named)?).map_err(|problem| problem.in_repository().or_at(named.place()))
    }

    fn files(&self, written: &str) -> Result<Vec<File>, Problem> {
        if let Some((url, path, reference)) = in_git(written) {
            let reader = self.reader.repository(&url, &reference)?;
            let top = reader.top();
            return Self::new(reader, top).files(&path);
        } else if written.starts_with("https://") || written.starts_with("http://") {
            let content = self.reader.download(written)?;
            return Ok(vec![File { path: written.into(), content, folder: self.clone() }]);
        } else if written.contains("://") {
            return Err(Problem::not_checked("this kind of address is not supported", None));
        }
        self.reader.admit(&self.join(wildcard::fixed_part(written)))?;
        let mut paths = Vec::new();
        let start = if Path::new(written).is_absolute() { Path::new("/") } else { &self.path };
        for path in wildcard::expand(&self.reader, start, written, Syntax::Go) {
            match self.reader.is_folder(&path) {
                true => {
                    let inside = wildcard::expand(&self.reader, &path, "*", Syntax::Go);
                    paths.extend(inside.into_iter().filter(|path| is_state_name(path)));
                }
                false => paths.push(path),
            }
        }
        paths.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        paths.iter().map(|path| File::read(&self.reader, path)).collect()
    }

    /// As [`find`](Self::find), where finding none is a problem unless `may_be_missing`.
    pub fn require(&self, named: &Node, may_be_missing: bool) -> Result<Vec<File>, Problem> {
        let files = self.find(named)?;
        if files.is_empty() && !may_be_missing {
            let message = helmloupe_text::text!["`", named.text(), "` does not exist"];
            let help = "add the file, or set `missingFileHandler: Warn` if it may be missing";
            return Err(Problem::not_checked(message, named.place()).with_help(help));
        }
        Ok(files)
    }
}

/// Whether the first of these settings that has a `missingFileHandler` lets a file be missing.
pub fn may_be_missing(settings: &[&Node]) -> bool {
    let handler = settings.iter().find_map(|it| it.string("missingFileHandler"));
    handler.is_some_and(|handler| handler != "Error")
}

/// The repository, the path and the reference of `git::URL@PATH?ref=REFERENCE`, or of the same
/// after `git+`, as the helm-git plugin has it.
pub fn in_git(address: &str) -> Option<(String, String, GitReference)> {
    let address = address.strip_prefix("git::").or_else(|| address.strip_prefix("git+"))?;
    let (address, query) = address.split_once('?').unwrap_or((address, ""));
    let reference = query.split('&').find_map(|part| part.strip_prefix("ref="));
    let host = address.find("://").map_or(0, |at| at + 3);
    let path = host + address[host..].find('/')?;
    let (repository, inside) = address[path..].split_once('@').unwrap_or((&address[path..], ""));
    Some((
        format!("{}{repository}", &address[..path]),
        inside.trim_start_matches('/').into(),
        reference.map_or(GitReference::Head, |name| GitReference::Any(name.into())),
    ))
}

/// The text of a setting that no stand-in will do for.
pub fn known(setting: &Node) -> Result<String, Problem> {
    match setting.text().has_stand_in() {
        true => Err(depends_on_the_unknown().or_at(setting.place())),
        false => Ok(setting.text().to_str().into_owned()),
    }
}

pub fn depends_on_the_unknown() -> Problem {
    let message = "this depends on an environment variable, a command or a secret, \
        and none of those is read";
    Problem::not_checked(message, None)
        .with_help("give it a default, as in `env \"NAME\" | default \"VALUE\"`")
}

/// The maps of a text, read as helmfile's go-yaml v3 does, and located.
pub fn maps_in(text: &Text) -> Result<Vec<Node>, Problem> {
    let reading = yaml::read_v3(text);
    if let Some(error) = reading.error {
        let span = text.spelt_at(error.range.clone());
        return Err(match error.is_past_a_limit() {
            true => Problem::not_checked(error.message, span),
            false => blamed_on_stand_ins(Problem::refused(error.message, span), text),
        });
    }
    only_maps(reading.documents.iter().map(|document| locate(document, text)), text)
}

pub fn only_maps(documents: impl Iterator<Item = Node>, text: &Text) -> Result<Vec<Node>, Problem> {
    let documents: Vec<_> = documents.filter(|document| !document.is_null()).collect();
    match documents.iter().find(|document| !document.is_map()) {
        Some(other) => {
            Err(blamed_on_stand_ins(Problem::refused("expected a map", other.place()), text))
        }
        None => Ok(documents),
    }
}

/// A command may well print whole blocks of YAML, and then a word in their place does not parse.
pub fn blamed_on_stand_ins(problem: Problem, text: &Text) -> Problem {
    if text.has_stand_in() { depends_on_the_unknown().or_at(problem.span) } else { problem }
}
