//! Where a [`RemoteChart`] points.

use regex::Regex;
use url::Url;

use crate::address::{self, without_credentials};
use crate::digest::Digest;
use crate::error::{Error, ErrorKind};
use crate::request::RemoteChart;
use crate::version;

pub enum Reference {
    /// `repository` is a URL, which may well be one that only a plugin of Helm's could fetch.
    Indexed {
        repository: String,
        name: String,
    },
    Saved {
        repository: String,
        name: String,
    },
    Archive(Url),
    Oci(Box<OciReference>),
}

pub struct OciReference {
    /// The registry's root, with the scheme that it is spoken to in.
    pub registry: Url,
    /// With the port, as it was written, which is how logins are saved.
    pub host: String,
    pub path: String,
    /// A tag or a range, with `+` where a registry has `_`.
    pub version: String,
    pub digest: Option<Digest>,
    pub layer_media_type: Option<String>,
    pub is_for_flux: bool,
    tag_filter: Option<Regex>,
}

impl Reference {
    pub fn of(chart: &RemoteChart) -> Result<Self, Error> {
        let (repository, name) = (chart.repository.trim(), chart.name.trim());
        let saved = |repository: &str, name: &str| Self::Saved {
            repository: repository.into(),
            name: name.into(),
        };
        Ok(if repository.starts_with("oci://") || name.starts_with("oci://") {
            Self::Oci(Box::new(OciReference::of(chart)?))
        } else if name.contains("://") {
            Self::Archive(address::parse(name)?)
        } else if repository.contains("://") {
            Self::Indexed { repository: repository.into(), name: name.into() }
        } else if !repository.is_empty() {
            saved(saved_name(repository), name)
        } else if let Some((repository, name)) = name.split_once('/') {
            saved(repository, name)
        } else {
            return Err(Error::new(ErrorKind::Invalid, format!("{name:?} names no repository")));
        })
    }
}

pub fn saved_name(repository: &str) -> &str {
    repository.strip_prefix('@').or(repository.strip_prefix("alias:")).unwrap_or(repository)
}

impl OciReference {
    pub fn of(chart: &RemoteChart) -> Result<Self, Error> {
        let whole = match (chart.repository.trim().trim_end_matches('/'), chart.name.trim()) {
            (whole, "") => whole.to_owned(),
            (_, whole) if whole.starts_with("oci://") => whole.to_owned(),
            (repository, name) => format!("{repository}/{name}"),
        };
        let invalid = |cause: &str| {
            Error::new(ErrorKind::Invalid, format!("{}: {cause}", without_credentials(&whole)))
        };
        let (host, rest) = (whole.strip_prefix("oci://").and_then(|rest| rest.split_once('/')))
            .ok_or_else(|| invalid("expected oci://HOST/PATH"))?;
        let (rest, digest) = split(rest.trim_end_matches('/'), '@');
        let (path, tag) = split(rest, ':');
        let (version, digest_in_version) = split(chart.version.trim(), '@');
        let (version, digest_as_version) = match version.starts_with("sha256:") {
            true => ("", Some(version)),
            false => (version, None),
        };
        let version = match (version.replace('_', "+"), tag.map(|tag| tag.replace('_', "+"))) {
            (version, Some(tag)) if version.is_empty() || version == tag => tag,
            (version, Some(_)) => return Err(invalid(&format!("its tag is not {version}"))),
            (version, None) => version,
        };
        if !is_tag(&version) && !version::is_range(&version) {
            return Err(invalid(&format!("{version:?} is neither a tag nor a range of versions")));
        }
        let digest = chart.digest.as_deref().or(digest).or(digest_in_version).or(digest_as_version);
        let digest =
            digest.map(|it| Digest::parse(it).ok_or_else(|| invalid("its digest is not SHA-256")));
        let is_segment = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
        };
        if !path.split('/').all(is_segment) {
            return Err(invalid("its path is not one that a registry can have"));
        }
        let scheme = if chart.plain_http { "http" } else { "https" };
        let served_at = if host == "docker.io" { "registry-1.docker.io" } else { host };
        let is_host = host.chars().all(|c| c.is_ascii_alphanumeric() || ".-_:[]".contains(c));
        let registry = Url::parse(&format!("{scheme}://{served_at}/")).ok().filter(|_| is_host);
        let tag_filter = chart.tag_filter.as_deref().map(Regex::new).transpose();
        Ok(Self {
            registry: registry.ok_or_else(|| invalid("it does not start with a host's name"))?,
            host: host.into(),
            path: path.into(),
            version,
            digest: digest.transpose()?,
            layer_media_type: chart.layer_media_type.clone().filter(|it| !it.is_empty()),
            is_for_flux: chart.is_for_flux,
            tag_filter: tag_filter
                .map_err(|_| invalid("its tag filter is not a regular expression"))?,
        })
    }

    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Whether the version is a range, and not one tag. To Helm, `1.2` is a tag here.
    pub fn is_range(&self) -> bool {
        version::is_range(&self.version) && !version::is_version(&self.version)
    }

    /// What stands for the version in a folder of charts, where a digest cannot be checked.
    pub fn label(&self) -> String {
        match self.digest {
            Some(digest) if !version::is_pinned(&self.version) => {
                format!("sha256-{}", digest.hex())
            }
            _ => self.version.clone(),
        }
    }

    pub fn passes_filter(&self, version: &str) -> bool {
        self.tag_filter.as_ref().is_none_or(|filter| filter.is_match(&version.replace('+', "_")))
    }

    /// Whether a range can choose this tag.
    pub fn counts(&self, version: &str) -> bool {
        let bare = version.strip_prefix('v').filter(|_| self.is_for_flux).unwrap_or(version);
        version::is_strict(bare) && self.passes_filter(version)
    }
}

impl std::fmt::Display for OciReference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "oci://{}/{}", self.host, self.path)
    }
}

fn split(text: &str, mark: char) -> (&str, Option<&str>) {
    text.split_once(mark).map_or((text, None), |(front, back)| (front, Some(back)))
}

fn is_tag(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '+')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || ".-+".contains(c))
}
