//! A repository in a temporary folder.

use std::fs;

use helmloupe_project::{Configuration, Project, Reader, Release, Request, fetch};
use tempfile::TempDir;

pub struct Repository {
    _folder: TempDir,
    pub reader: Reader,
}

impl Repository {
    pub fn with<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join(".git")).unwrap();
        for (name, content) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        Self { reader: Reader::offline(folder.path()).unwrap(), _folder: folder }
    }

    pub fn releases(&self) -> Vec<Release> {
        let fetch = fetch::Options { offline: true, ..fetch::Options::default() };
        let request = Request { configuration: Configuration::None, fetch, ..Request::default() };
        Project::open(request).unwrap().list(&[self.reader.top()]).unwrap().releases
    }
}
