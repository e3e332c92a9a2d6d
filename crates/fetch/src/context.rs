//! What every kind of fetch works with.

use std::sync::OnceLock;

use url::Url;

use crate::cache::Cache;
use crate::error::Error;
use crate::http::Client;
use crate::options::{Login, Options};
use crate::reference::saved_name;
use crate::saved::SavedRepositories;

pub struct Context {
    pub options: Options,
    pub cache: Cache,
    pub client: Client,
    saved: OnceLock<Result<SavedRepositories, Error>>,
}

impl Context {
    pub fn new(options: Options) -> Self {
        let (cache, client) = (Cache::new(options.cache_dir.as_deref()), Client::new(&options));
        Self { options, cache, client, saved: OnceLock::new() }
    }

    pub fn saved(&self) -> Result<&SavedRepositories, Error> {
        let read = || SavedRepositories::read(self.options.repository_config.as_deref());
        self.saved.get_or_init(read).as_ref().map_err(Clone::clone)
    }

    /// The command line's login, if it was given for this scheme, host and port.
    pub fn given_login(&self, url: &Url) -> Option<&Login> {
        let login = self.options.login.as_ref()?;
        let target = match login.target.contains("://") {
            true => &login.target,
            false => {
                &self.saved().ok()?.named(saved_name(login.target.split('/').next()?)).ok()?.url
            }
        };
        let scheme = if self.options.plain_http { "http://" } else { "https://" };
        let target = match target.strip_prefix("oci://") {
            Some(rest) if rest.starts_with("docker.io/") => format!("{scheme}registry-1.{rest}"),
            Some(rest) => format!("{scheme}{rest}"),
            None => target.clone(),
        };
        (Url::parse(&target).ok()?.origin() == url.origin()).then_some(login)
    }
}
