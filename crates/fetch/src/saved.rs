//! The repositories that `helm repo add` saved.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Deserialize;
use url::Url;

use crate::bom::without_bom;
use crate::error::{Error, ErrorKind};
use crate::options::Tls;

#[derive(Default, Deserialize)]
pub struct SavedRepositories {
    repositories: Option<Vec<SavedRepository>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SavedRepository {
    name: String,
    pub url: String,
    username: Option<String>,
    password: Option<String>,
    cert_file: Option<String>,
    key_file: Option<String>,
    ca_file: Option<String>,
    #[serde(rename = "insecure_skip_tls_verify")]
    insecure_skip_tls_verify: bool,
    #[serde(rename = "pass_credentials_all")]
    pub pass_credentials_all: bool,
}

impl SavedRepositories {
    pub fn read(path: Option<&Path>) -> Result<Self, Error> {
        let Some(path) = path else { return Ok(Self::default()) };
        let bytes = match fs::read(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            other => other.map_err(|cause| Error::file(path, cause))?,
        };
        // The parser's own message could quote a password.
        let saved: Option<Self> = serde_yaml::from_slice(without_bom(&bytes)).map_err(|cause| {
            let line = cause.location().map_or(1, |at| at.line());
            let message = format!("{}:{line}: not a list of Helm repositories", path.display());
            Error::new(ErrorKind::Invalid, message)
        })?;
        Ok(saved.unwrap_or_default())
    }

    pub fn named(&self, name: &str) -> Result<&SavedRepository, Error> {
        self.repositories.iter().flatten().find(|saved| saved.name == name).ok_or_else(|| {
            let message = format!("Helm has no saved repository named {name:?}");
            Error::new(ErrorKind::UnknownRepository, message)
        })
    }

    /// The innermost one that the URL lies in.
    pub fn holding(&self, url: &Url) -> Option<&SavedRepository> {
        let depth = |saved: &SavedRepository| {
            let base = Url::parse(&saved.url).ok().filter(|base| base.origin() == url.origin())?;
            let folder = base.path().trim_end_matches('/');
            let rest = url.path().strip_prefix(folder)?;
            (rest.is_empty() || rest.starts_with('/')).then_some(folder.len())
        };
        let all = self.repositories.iter().flatten();
        let holders =
            all.filter_map(|saved| Some(((depth(saved)?, saved.login().is_some()), saved)));
        holders.max_by_key(|(rank, _)| *rank).map(|(_, saved)| saved)
    }
}

impl SavedRepository {
    pub fn login(&self) -> Option<(&str, &str)> {
        given(&self.username).zip(given(&self.password))
    }

    /// Its own settings, where the flags give none.
    pub fn tls(&self, flags: &Tls) -> Tls {
        let file = |flag: &Option<PathBuf>, own| flag.clone().or(given(own).map(PathBuf::from));
        Tls {
            ca_file: file(&flags.ca_file, &self.ca_file),
            cert_file: file(&flags.cert_file, &self.cert_file),
            key_file: file(&flags.key_file, &self.key_file),
            insecure_skip_tls_verify: flags.insecure_skip_tls_verify
                || self.insecure_skip_tls_verify,
        }
    }
}

fn given(field: &Option<String>) -> Option<&str> {
    field.as_deref().filter(|text| !text.is_empty())
}
