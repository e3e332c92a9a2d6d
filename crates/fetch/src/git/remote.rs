//! A git repository's URL.

use url::Url;

use crate::address::{self, without_credentials};
use crate::error::{Error, ErrorKind};

/// A URL that names a server by a known transport, and that git cannot take for an option.
#[derive(Clone)]
pub struct Remote {
    /// For git.
    pub url: String,
    /// The host and the port as an HTTP URL has them, so that addresses are read in one way.
    pub server: Url,
    pub is_http: bool,
}

impl Remote {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let refused = || {
            let message = format!(
                "{} is not fetched: a git repository's URL must be https, http, ssh or git",
                without_credentials(text)
            );
            Error::new(ErrorKind::Forbidden, message)
        };
        let authority = match text.split_once("://") {
            Some(("http" | "https", _)) => {
                let url = address::parse(text)?;
                return Ok(Self { url: url.to_string(), server: url, is_http: true });
            }
            Some(("ssh" | "git", rest)) => rest.split('/').next(),
            Some(_) => None,
            // `user@host:path`. With a second colon, it would name a program to run.
            None => (text.split_once(':').filter(|(_, path)| !path.starts_with([':', '-'])))
                .map(|(authority, _)| authority)
                .filter(|authority| authority.len() > 1 && *authority != "file"),
        };
        let is_plain = |authority: &&str| {
            authority.split('@').all(|part| !part.is_empty() && !part.starts_with('-'))
                && authority.chars().all(|c| c.is_ascii_alphanumeric() || "@.-_:[]".contains(c))
        };
        let authority = authority.filter(is_plain).filter(|_| !text.contains(char::is_control));
        let server = authority.and_then(|it| Url::parse(&format!("http://{it}")).ok());
        Ok(Self { url: text.into(), server: server.ok_or_else(refused)?, is_http: false })
    }

    pub fn shown(&self) -> String {
        without_credentials(&self.url)
    }

    /// What tells it from other repositories.
    pub fn identity(&self) -> String {
        let url = match self.is_http {
            true => address::without_login(&self.server).to_string(),
            false => self.url.clone(),
        };
        url.trim_end_matches('/').to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_servers_are_named() {
        for url in ["https://h.test/a", "ssh://git@h.test:22/a", "git@h.test:a/b", "git://h.test/a"]
        {
            assert_eq!(Remote::parse(url).unwrap().server.host_str(), Some("h.test"), "{url}");
        }
        for url in [
            "ext::program",
            "fd::1",
            "file:///a",
            "file:a",
            "/a",
            "./a:b",
            "C:/a",
            "--option=a:b",
            "ssh://-option/a",
            "ssh://git@-option/a",
            "ssh://%2doption/a",
            "ssh:///a",
            "h.test:-option",
            "other://h.test/a",
            "",
        ] {
            assert_eq!(
                Remote::parse(url).err().map(|it| it.kind),
                Some(ErrorKind::Forbidden),
                "{url}"
            );
        }
    }
}
