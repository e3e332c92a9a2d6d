//! Chart repositories: an `index.yaml`, and the archives that it lists.

use std::io::{self, BufWriter};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ureq::http::StatusCode;
use url::Url;

use crate::archive::{FetchedChart, Identity, LARGEST_ARCHIVE};
use crate::cache::Source;
use crate::context::Context;
use crate::digest::Digest;
use crate::error::{Error, ErrorKind};
use crate::http::{self, Request};
use crate::index::{Index, LARGEST_INDEX, Listed};
use crate::oci::Registries;
use crate::once::OnceMap;
use crate::options::Tls;
use crate::reference::OciReference;
use crate::request::RemoteChart;
use crate::saved::SavedRepository;
use crate::{address, version};

/// The login and the TLS settings for one repository.
pub struct Access {
    home: Url,
    authorization: Option<String>,
    /// Whether the user lets the login go to any server that the index names.
    is_passed_on: bool,
    tls: Tls,
    anonymous_tls: Tls,
}

impl Access {
    /// `named` is the saved repository, if it was asked for by its name.
    pub fn to(
        context: &Context,
        home: &Url,
        named: Option<&SavedRepository>,
    ) -> Result<Self, Error> {
        let saved = named.or(context.saved()?.holding(home));
        let (authorization, is_passed_on) = if let Some(login) = context.given_login(home) {
            (Some(http::basic(&login.username, &login.password)), login.pass_credentials)
        } else if let Some((username, password)) = address::written_login(home) {
            (Some(http::basic(&username, &password)), false)
        } else {
            let login = saved.and_then(SavedRepository::login);
            let is_passed_on = saved.is_some_and(|saved| saved.pass_credentials_all);
            (login.map(|(username, password)| http::basic(username, password)), is_passed_on)
        };
        let flags = &context.options.tls;
        let tls = saved.map_or_else(|| flags.clone(), |saved| saved.tls(flags));
        let anonymous_tls = Tls { cert_file: None, key_file: None, ..tls.clone() };
        Ok(Self { home: home.clone(), authorization, is_passed_on, tls, anonymous_tls })
    }

    pub fn request(&self, url: &Url, limit: u64) -> Request<'_> {
        let is_downgrade = self.home.scheme() == "https" && url.scheme() != "https";
        if url.origin() != self.home.origin() && (!self.is_passed_on || is_downgrade) {
            return Request::get(url, &self.anonymous_tls, limit);
        }
        let request = Request::get(url, &self.tls, limit);
        Request { authorization: self.authorization.clone().or(request.authorization), ..request }
    }
}

#[derive(Default)]
pub struct Repositories {
    /// By URL and authorization.
    indexes: OnceMap<(Url, Option<String>), Result<Arc<Index>, Error>>,
    archives: OnceMap<(Url, String, String), Result<FetchedChart, Error>>,
}

#[derive(Serialize, Deserialize)]
struct CachedIndex {
    etag: String,
    index: Index,
}

impl Repositories {
    pub fn chart(
        &self,
        context: &Context,
        registries: &Registries,
        repository: &str,
        named: Option<&SavedRepository>,
        name: &str,
        wanted: &str,
    ) -> Result<FetchedChart, Error> {
        let Context { options, cache, .. } = context;
        version::check_range(wanted)?;
        let mut base = address::parse(repository)?;
        base.set_path(&format!("{}/", base.path().trim_end_matches('/')));
        let what = format!("{}{}", address::shown(&base), name.escape_debug());
        let source = Source::new(&["chart", address::without_login(&base).as_str(), name]);
        let cached = |record| {
            let (path, bytes) = cache.blob(&record)?;
            Some(Identity::of(&bytes, &what).ok()?.into_chart(name, &record.name, path, bytes))
        };
        if options.offline {
            let found = cache.best_record(&source, wanted, |_| true).and_then(cached);
            return found.ok_or_else(|| Error::offline(version::described(&what, wanted)));
        }
        let pinned = |version| {
            cache.record(&source, version).filter(|_| version::is_pinned(version)).and_then(cached)
        };
        if let Some(chart) = pinned(wanted) {
            return Ok(chart);
        }

        let access = Access::to(context, &base, named)?;
        let key = (base.clone(), access.authorization.clone());
        let index = self.indexes.get(key, || fetch_index(context, &access).map(Arc::new))?;
        let listed = choose(&index, &base, name, wanted)?;
        let chart = self.archives.get((base, name.into(), listed.version.clone()), || {
            if let Some(chart) = pinned(&listed.version) {
                return Ok(chart);
            }
            let what = version::described(&what, &listed.version);
            let bytes = match listed.url.as_deref().filter(|url| url.starts_with("oci://")) {
                Some(url) => fetch_from_registry(context, registries, url, &listed.version)?,
                None => fetch_archive(context, &access, listed, &what)?,
            };
            let identity = Identity::of(&bytes, &what)?;
            let path = cache.put_blob(&source, &[&listed.version], &bytes)?;
            Ok(identity.into_chart(name, &listed.version, path, bytes))
        })?;
        if version::is_pinned(wanted) && wanted != listed.version {
            cache.put_record(&source, wanted, &Digest::of(&chart.bytes).hex())?;
        }
        Ok(chart)
    }
}

fn choose<'a>(index: &'a Index, base: &Url, name: &str, wanted: &str) -> Result<&'a Listed, Error> {
    let (versions, shown) = (index.versions(name), address::shown(base));
    let highest = |range| version::choose(range, versions, |listed| &listed.version);
    highest(wanted).ok_or_else(|| {
        let message = match highest("").or_else(|| highest(">=0.0.0-0")) {
            None => format!("{shown} has no chart named {name:?}"),
            Some(Listed { version, .. }) if wanted.is_empty() => {
                format!("{shown} has only prereleases of {name:?}, such as {version}")
            }
            Some(Listed { version, .. }) => {
                format!("{shown} has no version {wanted} of {name:?}; the newest is {version}")
            }
        };
        Error::new(ErrorKind::NotFound, message)
    })
}

/// A URL relative to the repository's. As in Helm, it takes on that one's query, which may be a
/// token; but not to another server.
fn resolve(base: &Url, reference: &str) -> Option<Url> {
    let mut url =
        base.join(reference).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    if Url::parse(reference).is_err() && url.origin() == base.origin() {
        url.set_query(base.query());
    }
    Some(url)
}

fn fetch_index(context: &Context, access: &Access) -> Result<Index, Error> {
    let Context { cache, client, .. } = context;
    let url = resolve(&access.home, "index.yaml").expect("the base is an HTTP URL");
    let source = Source::new(&["index", address::without_login(&url).as_str()]);
    let cached: Option<CachedIndex> =
        cache.index(&source).and_then(|json| serde_json::from_slice(&json).ok());
    let request = Request {
        may_be_compressed: true,
        unless_etag: cached.as_ref().map(|cached| &*cached.etag),
        ..access.request(&url, LARGEST_INDEX)
    };
    let scratch = cache.scratch()?;
    let response = client.send(&request, &|body| {
        let mut file = BufWriter::with_capacity(1 << 17, tempfile::tempfile_in(&scratch)?);
        io::copy(body, &mut file)?;
        Ok(file.into_inner()?)
    })?;
    if let Some(cached) = cached.filter(|_| response.status == StatusCode::NOT_MODIFIED) {
        return Ok(cached.index);
    }
    let etag = response.header("etag").map(str::to_owned);
    let index = Index::read(response.into_body()?, &address::shown(&url))?;
    let Some(etag) = etag else { return Ok(index) };
    let cached = CachedIndex { etag, index };
    cache.put_index(&source, &serde_json::to_vec(&cached).expect("an index is all strings"))?;
    Ok(cached.index)
}

/// An index may list `oci://` URLs. The registry's digests are checked then.
fn fetch_from_registry(
    context: &Context,
    registries: &Registries,
    url: &str,
    version: &str,
) -> Result<Vec<u8>, Error> {
    let has_tag = url.rsplit('/').next().is_some_and(|last| last.contains(':'));
    let chart = RemoteChart::new("", url, if has_tag { "" } else { version });
    let chart = RemoteChart { plain_http: context.options.plain_http, ..chart };
    Ok(registries.chart(context, &OciReference::of(&chart)?)?.bytes.to_vec())
}

fn fetch_archive(
    context: &Context,
    access: &Access,
    listed: &Listed,
    what: &str,
) -> Result<Vec<u8>, Error> {
    let url = listed.url.as_ref().and_then(|url| resolve(&access.home, url));
    let message = || format!("the index gives no HTTP URL for {what}");
    let url = url.ok_or_else(|| Error::new(ErrorKind::NotFound, message()))?;
    let bytes = context.client.bytes(&access.request(&url, LARGEST_ARCHIVE))?.into_body()?;
    if let Some(digest) = listed.digest.as_deref().and_then(Digest::parse) {
        digest.check(&bytes, what)?;
    }
    Ok(bytes)
}
