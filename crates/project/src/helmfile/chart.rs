//! The chart that a release names.

use std::path::Path;

use super::files::{Folder, in_git, known};
use crate::fields::Fields;
use crate::problem::Problem;
use crate::release::{ChartRef, RemoteChart};
use helmloupe_template::semver::{Constraint, Version};
use helmloupe_text::data::Node;

pub struct Charts<'a> {
    /// Of two of one name, the later counts.
    pub repositories: &'a [Node],
    /// What `helmfile deps` wrote.
    pub lock: Option<&'a Node>,
}

/// The lock file of the state at `path`, if it has one.
pub fn lock_of(state: &Node, path: &Path, folder: &Folder) -> Result<Option<Node>, Problem> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.trim_end_matches(".gotmpl").trim_end_matches(".yaml").trim_end_matches(".yml");
    let path = folder.join(&state.string("lockFilePath").unwrap_or_else(|| format!("{stem}.lock")));
    match folder.reader.is_file(&path) {
        true => Ok(folder.reader.documents(&path)?.into_iter().next()),
        false => Ok(None),
    }
}

impl Charts<'_> {
    pub fn find(&self, spec: &Node, folder: &Folder) -> Result<ChartRef, Problem> {
        let Some(named) = spec.field("chart").or_else(|| spec.field("directory")) else {
            return Err(Problem::refused("the release has no `chart`", None));
        };
        let chart = known(named)?;
        let version = spec.field("version").map(known).transpose()?.unwrap_or_default();
        if let Some((url, path, reference)) = in_git(&chart) {
            let reader = folder.reader.repository(&url, &reference)?;
            return reader.chart(&reader.at_top(&path));
        } else if chart.contains("::") {
            return Err(Problem::not_checked(
                "this kind of address is not supported",
                named.place(),
            ));
        } else if chart.contains("://") {
            return Ok(remote("", &chart, &version, false));
        }
        let (alias, name) = chart.split_once('/').unwrap_or(("", &chart));
        let repository =
            self.repositories.iter().rfind(|it| it.string("name").as_deref() == Some(alias));
        let path = folder.join(&chart);
        let is_here = folder.reader.is_folder(&path) || folder.reader.is_file(&path);
        let Some(repository) = repository.filter(|_| !is_here) else {
            return match is_here || matches!(alias, "" | "." | "..") || name.contains('/') {
                true => folder.reader.chart(&path),
                false => Ok(remote(&format!("@{alias}"), name, &version, false)),
            };
        };
        let url = repository.field("url").map(known).transpose()?.unwrap_or_default();
        if let Some((url, path, reference)) = in_git(&url) {
            let reader = folder.reader.repository(&url, &reference)?;
            return reader.chart(&reader.join(&reader.at_top(&path), name));
        }
        let url = match repository.is_on("oci") {
            true => format!("oci://{}", url.trim_start_matches("oci://")),
            false => url,
        };
        let version = self.locked(name, version).map_err(|it| it.or_at(named.place()))?;
        Ok(remote(&url, name, &version, repository.is_on("plainHttp") || spec.is_on("plainHttp")))
    }

    fn locked(&self, chart: &str, wanted: String) -> Result<String, Problem> {
        let Some(lock) = self.lock else { return Ok(wanted) };
        let Ok(range) = Constraint::parse(if wanted.is_empty() { "*" } else { &wanted }) else {
            return Ok(wanted);
        };
        let names = [Some(chart), chart.rsplit('/').next()];
        let locked = lock.list("dependencies").iter();
        let locked = locked.filter(|it| names.contains(&it.string("name").as_deref()));
        let mut versions = locked.filter_map(|it| it.string("version"));
        versions.find(|it| Version::parse(it).is_ok_and(|it| range.allows(&it))).ok_or_else(|| {
            Problem::refused("the lock file has no version of this chart that fits", None)
                .with_help("run `helmfile deps`")
        })
    }
}

fn remote(repository: &str, name: &str, version: &str, plain_http: bool) -> ChartRef {
    let (version, digest) = match version.split_once('@') {
        Some((version, digest)) => (version, Some(digest.to_owned())),
        None => (version, None),
    };
    let (repository, name, version) = (repository.into(), name.into(), version.into());
    ChartRef::Remote(RemoteChart {
        repository,
        name,
        version,
        digest,
        plain_http,
        ..RemoteChart::default()
    })
}
