//! Requests, with their redirects, retries and limits.

mod agent;
mod body;
mod proxy;

use std::collections::HashMap;
use std::io::{self, Read};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use data_encoding::BASE64;
use ureq::http::{HeaderMap, StatusCode, header};
use ureq::{Agent, Body};
use url::{Origin, Url};

use crate::address;
use crate::error::{Error, ErrorKind};
use crate::once::OnceMap;
use crate::options::{Options, Proxies, Tls};
use crate::progress::Reporter;

const MOST_REDIRECTS: usize = 10;
/// Before the second attempt, and before the third.
const PAUSES: [Duration; 2] = [Duration::from_millis(200), Duration::from_secs(1)];
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

pub struct Client {
    offline: bool,
    proxies: Proxies,
    pub reporter: Reporter,
    agents: OnceMap<(Tls, Option<String>), Result<Agent, Error>>,
    /// Servers that took no connection, and why. A hundred charts do not each wait for one.
    silent: Mutex<HashMap<Origin, String>>,
}

pub struct Request<'a> {
    pub url: Url,
    pub tls: &'a Tls,
    /// In bytes, after decompression.
    pub limit: u64,
    /// For the scheme, host and port of `url` alone.
    pub authorization: Option<String>,
    pub accept: &'a str,
    /// Never for an archive: some servers call the archive's own compression an encoding.
    pub may_be_compressed: bool,
    pub unless_etag: Option<&'a str>,
    /// Makes it a POST, which is not redirected.
    pub form: Option<String>,
}

pub struct Response<T> {
    /// What was asked for, as it may be shown.
    shown: String,
    /// Who answered, after redirects.
    pub url: Url,
    pub status: StatusCode,
    headers: HeaderMap,
    /// Only that of a success is read.
    body: Option<T>,
}

impl<'a> Request<'a> {
    /// A login in the URL becomes the request's authorization.
    pub fn get(url: &Url, tls: &'a Tls, limit: u64) -> Self {
        Self {
            url: address::without_login(url),
            tls,
            limit,
            authorization: address::written_login(url).map(|(user, secret)| basic(&user, &secret)),
            accept: "*/*",
            may_be_compressed: false,
            unless_etag: None,
            form: None,
        }
    }
}

pub fn basic(username: &str, password: &str) -> String {
    format!("Basic {}", BASE64.encode(format!("{username}:{password}").as_bytes()))
}

impl<T> Response<T> {
    pub fn headers(&self, name: &str) -> impl Iterator<Item = &str> {
        self.headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok())
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers(name).next()
    }

    pub fn into_body(self) -> Result<T, Error> {
        let kind = match self.status.as_u16() {
            401 | 403 => ErrorKind::Denied,
            404 | 410 => ErrorKind::NotFound,
            _ => ErrorKind::Unreachable,
        };
        // A status prints its standard name, and not the words that the server sent.
        let message = || format!("{} answered {}", self.shown, self.status);
        self.body.ok_or_else(|| Error::new(kind, message()))
    }
}

/// Why one attempt failed.
enum Failure {
    Final(Error),
    /// The server at that origin gave no answer.
    Silent(Origin, String),
    /// It began to.
    Broken(String),
}

impl Client {
    pub fn new(options: &Options) -> Self {
        Self {
            offline: options.offline,
            proxies: options.proxies.clone(),
            reporter: Reporter::default(),
            agents: OnceMap::default(),
            silent: Mutex::default(),
        }
    }

    pub fn bytes(&self, request: &Request) -> Result<Response<Vec<u8>>, Error> {
        self.send(request, &|body| {
            let mut bytes = Vec::new();
            body.read_to_end(&mut bytes).map(|_| bytes)
        })
    }

    /// `read` is called again if the body breaks off.
    pub fn send<T>(
        &self,
        request: &Request,
        read: &dyn Fn(&mut dyn Read) -> io::Result<T>,
    ) -> Result<Response<T>, Error> {
        let shown = address::shown(&request.url);
        if self.offline {
            return Err(Error::offline(shown));
        }
        let _activity = self.reporter.start(&shown);
        let mut pauses = PAUSES.into_iter();
        loop {
            let outcome = self.attempt(request, &shown, read);
            let asked_pause = match &outcome {
                Ok(response) if is_passing(response.status) => {
                    let seconds = response.header("retry-after").and_then(|it| it.parse().ok());
                    Some(Duration::from_secs(seconds.unwrap_or(0)))
                }
                Ok(_) | Err(Failure::Final(_)) => None,
                Err(_) => Some(Duration::ZERO),
            };
            match asked_pause.filter(|pause| *pause <= LONGEST_PAUSE).zip(pauses.next()) {
                Some((asked, own)) => std::thread::sleep(asked.max(own)),
                None => return outcome.map_err(|failure| self.give_up(failure, &shown)),
            }
        }
    }

    fn give_up(&self, failure: Failure, shown: &str) -> Error {
        match failure {
            Failure::Final(error) => error,
            Failure::Broken(cause) => unreachable(shown, &cause),
            Failure::Silent(origin, cause) => {
                let error = unreachable(shown, &cause);
                self.silent.lock().unwrap_or_else(PoisonError::into_inner).insert(origin, cause);
                error
            }
        }
    }

    fn attempt<T>(
        &self,
        request: &Request,
        shown: &str,
        read: &dyn Fn(&mut dyn Read) -> io::Result<T>,
    ) -> Result<Response<T>, Failure> {
        let mut url = request.url.clone();
        // Once another server has had its say, the way back carries no login either.
        let mut is_at_home = true;
        for _ in 0..=MOST_REDIRECTS {
            is_at_home &= url.origin() == request.url.origin();
            let (head, body) = self.exchange(request, &url, is_at_home, shown)?.into_parts();
            let (status, headers) = (head.status, head.headers);
            let mut response = Response { shown: shown.into(), url, status, headers, body: None };
            let is_redirect = matches!(status.as_u16(), 301..=303 | 307 | 308);
            if let Some(location) = response.header("location")
                && is_redirect
                && request.form.is_none()
            {
                url = redirected(&response.url, location, shown).map_err(Failure::Final)?;
                continue;
            }
            if status == StatusCode::OK {
                let is_compressed = request.may_be_compressed
                    && response.header("content-encoding") == Some("gzip");
                let body = body::read(body, is_compressed, request.limit, &self.reporter, read);
                response.body = Some(body.map_err(|cause| failure(cause, request, None, shown))?);
            }
            return Ok(response);
        }
        Err(Failure::Final(unreachable(shown, "it redirects too often")))
    }

    fn exchange(
        &self,
        request: &Request,
        url: &Url,
        is_at_home: bool,
        shown: &str,
    ) -> Result<ureq::http::Response<Body>, Failure> {
        if let Some(cause) =
            self.silent.lock().unwrap_or_else(PoisonError::into_inner).get(&url.origin())
        {
            return Err(Failure::Final(unreachable(shown, cause)));
        }
        let proxy = proxy::choose(&self.proxies, url);
        if proxy.is_some() {
            // The proxy resolves the name, so the agent's own guard would never see it.
            address::resolve_allowed(url).map_err(|_| Failure::Final(address::forbidden(shown)))?;
        }
        let mut tls = request.tls.clone();
        if !is_at_home {
            (tls.cert_file, tls.key_file) = (None, None);
        }
        let key = (tls.clone(), proxy.map(str::to_owned));
        let agent = self.agents.get(key, || agent::new(&tls, proxy)).map_err(Failure::Final)?;

        let headers = [
            (header::ACCEPT, Some(request.accept)),
            (header::ACCEPT_ENCODING, request.may_be_compressed.then_some("gzip")),
            (header::AUTHORIZATION, request.authorization.as_deref().filter(|_| is_at_home)),
            (header::IF_NONE_MATCH, request.unless_etag),
            (
                header::CONTENT_TYPE,
                request.form.as_ref().map(|_| "application/x-www-form-urlencoded"),
            ),
        ];
        let mut head = ureq::http::Request::builder().uri(url.as_str());
        for (name, value) in headers {
            if let Some(value) = value {
                head = head.header(name, value);
            }
        }
        let run = || match &request.form {
            Some(form) => agent.run(head.method("POST").body(form.as_str())?),
            None => agent.run(head.body(())?),
        };
        run().map_err(|cause| failure(cause, request, Some(url), shown))
    }
}

fn is_passing(status: StatusCode) -> bool {
    matches!(status.as_u16(), 408 | 429 | 500 | 502..=504)
}

fn unreachable(shown: &str, cause: &str) -> Error {
    Error::new(ErrorKind::Unreachable, format!("{shown} could not be fetched: {cause}"))
}

fn redirected(from: &Url, location: &str, shown: &str) -> Result<Url, Error> {
    let url = from.join(location).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let message = || format!("{shown} redirects to something that is not an HTTP URL");
    url.as_ref()
        .map(address::without_login)
        .ok_or_else(|| Error::new(ErrorKind::Forbidden, message()))
}

/// `dialled` is the URL, if no answer had begun. Several of ureq's messages quote the URL or the
/// server, so only those of the system and of TLS are passed on.
fn failure(cause: ureq::Error, request: &Request, dialled: Option<&Url>, shown: &str) -> Failure {
    let last = |kind, cause: &str| Failure::Final(Error::new(kind, format!("{shown} {cause}")));
    let tls = |cause: &rustls::Error| last(ErrorKind::Tls, &format!("fails TLS: {cause}"));
    let silent = |cause: String| match dialled {
        Some(url) => Failure::Silent(url.origin(), cause),
        None => Failure::Broken(cause),
    };
    match cause {
        ureq::Error::Other(inner) if inner.is::<address::Refusal>() => {
            Failure::Final(address::forbidden(shown))
        }
        ureq::Error::BodyExceedsLimit(_) => {
            last(ErrorKind::TooLarge, &format!("passes the limit of {} MiB", request.limit >> 20))
        }
        ureq::Error::Rustls(cause) => tls(&cause),
        ureq::Error::Io(cause) => match cause.get_ref().and_then(|inner| inner.downcast_ref()) {
            Some(cause) => tls(cause),
            None if is_refusal(&cause) => silent(cause.to_string()),
            None => Failure::Broken(cause.to_string()),
        },
        ureq::Error::Timeout(_) => silent("it took too long".into()),
        ureq::Error::HostNotFound => silent("its host's name is not known".into()),
        ureq::Error::ConnectionFailed => silent("its server refuses the connection".into()),
        ureq::Error::ConnectProxyFailed(_) => silent("the proxy refuses it".into()),
        ureq::Error::Http(_) | ureq::Error::BadUri(_) => {
            last(ErrorKind::Invalid, "cannot be asked for: its URL or its login is malformed")
        }
        _ => Failure::Broken("the answer is not HTTP".into()),
    }
}

fn is_refusal(cause: &io::Error) -> bool {
    use io::ErrorKind::{ConnectionRefused, HostUnreachable, NetworkUnreachable, TimedOut};
    matches!(cause.kind(), ConnectionRefused | HostUnreachable | NetworkUnreachable | TimedOut)
}
