//! Charts, indexes, and a machine to fetch on.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use data_encoding::{BASE64, HEXLOWER};
use flate2::{Compression, write::GzEncoder};
use helmloupe_fetch::{Error, ErrorKind, Fetcher, Options, RemoteChart};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::server::{Answer, Server};

/// Its options name a cache and Helm's and Docker's files, none of which is there at first.
pub struct Machine {
    pub folder: TempDir,
    pub options: Options,
}

impl Machine {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let path = |name| Some(folder.path().join(name));
        let options = Options {
            cache_dir: path("cache"),
            repository_config: path("repositories.yaml"),
            registry_config: path("registry.json"),
            docker_config: path("docker.json"),
            ..Options::default()
        };
        Self { folder, options }
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// A new run.
    pub fn online(&self) -> Fetcher {
        Fetcher::new(self.options.clone())
    }

    pub fn offline(&self) -> Fetcher {
        Fetcher::new(Options { offline: true, ..self.options.clone() })
    }
}

/// The version that a request gives.
pub fn version(
    fetcher: &Fetcher,
    repository: &str,
    name: &str,
    wanted: &str,
) -> Result<String, ErrorKind> {
    kind(fetcher.chart(&RemoteChart::new(repository, name, wanted)).map(|chart| chart.version))
}

/// Also checks that the error quotes nothing that the tests call secret.
pub fn kind<T>(result: Result<T, Error>) -> Result<T, ErrorKind> {
    result.map_err(|error| {
        assert!(!error.message.contains("secret"), "{error}");
        error.kind
    })
}

pub fn ok(text: &str) -> Result<String, ErrorKind> {
    Ok(text.into())
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A content of `-> TARGET` makes a link. No name is checked.
pub fn tarball(files: &[(&str, &str)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, content) in files {
        let mut header = tar::Header::new_ustar();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        let link = content.strip_prefix("-> ");
        if let Some(target) = link {
            header.set_entry_type(tar::EntryType::Symlink);
            header.set_link_name(target).unwrap();
        }
        let content = if link.is_some() { "" } else { content };
        header.set_size(content.len() as u64);
        header.set_mode(0o644);
        header.set_cksum();
        builder.append(&header, content.as_bytes()).unwrap();
    }
    gzip(&builder.into_inner().unwrap())
}

pub fn chart(name: &str, version: &str) -> Vec<u8> {
    let metadata = format!("apiVersion: v2\nname: {name}\nversion: \"{version}\"\n");
    tarball(&[(&format!("{name}/Chart.yaml"), &metadata)])
}

pub fn digest(bytes: &[u8]) -> String {
    format!("sha256:{}", HEXLOWER.encode(&Sha256::digest(bytes)))
}

pub fn basic(login: &str) -> Option<String> {
    Some(format!("Basic {}", BASE64.encode(login.as_bytes())))
}

/// An index of one version of `web`, at that URL.
pub fn index_naming(url: &str, digest: &str) -> Answer {
    Answer::ok(format!(
        "apiVersion: v1\nentries:\n  web:\n  - name: web\n    version: 1.0.0\n    \
         digest: \"{digest}\"\n    urls:\n    - {url}\n"
    ))
}

/// Serves a repository at `folder`, and returns its URL.
pub fn publish(server: &Server, folder: &str, charts: &[(&str, &[&str])]) -> String {
    let mut index = String::from("apiVersion: v1\nentries:\n");
    for (name, versions) in charts {
        index += &format!("  {name}:\n");
        for version in *versions {
            let (archive, file) = (chart(name, version), format!("{name}-{version}.tgz"));
            index += &format!(
                "  - digest: {}\n    name: {name}\n    urls:\n    - {file}\n    version: {version}\n",
                &digest(&archive)[7..]
            );
            server.put(&format!("{folder}/{file}"), Answer::ok(archive));
        }
    }
    server.put(&format!("{folder}/index.yaml"), Answer::ok(index));
    format!("{}{folder}", server.url)
}
