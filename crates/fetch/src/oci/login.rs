//! Logging in to a registry.

use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{fs, thread};

use docker_credential::{CredentialRetrievalError, DockerCredential};
use serde::Deserialize;
use url::{Url, form_urlencoded};

use super::challenge::Challenge;
use crate::address;
use crate::bom::without_bom;
use crate::context::Context;
use crate::error::{Error, ErrorKind};
use crate::http::{self, Request};
use crate::once::OnceMap;
use crate::reference::OciReference;

/// A helper may be waiting for a keychain to be unlocked.
const HELPER_TIME: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Logins(OnceMap<String, Result<Option<Arc<DockerCredential>>, Error>>);

impl Logins {
    /// The `Authorization` that meets a registry's challenge, if there is one to be had.
    pub fn answer(
        &self,
        context: &Context,
        reference: &OciReference,
        challenge: Challenge,
    ) -> Result<Option<String>, Error> {
        let Challenge::Bearer { realm, service, scope } = challenge else {
            return Ok(match self.login(context, reference, &reference.registry)?.as_deref() {
                Some(DockerCredential::UsernamePassword(user, secret)) => {
                    Some(http::basic(user, secret))
                }
                _ => None,
            });
        };
        let message = || format!("{reference} names no HTTP URL to ask for a token");
        let realm =
            address::parse(&realm).map_err(|_| Error::new(ErrorKind::Corrupt, message()))?;
        let scope = scope.unwrap_or_else(|| format!("repository:{}:pull", reference.path));
        let mut query: Vec<_> = scope.split(' ').map(|scope| ("scope", scope)).collect();
        query.extend(service.as_deref().map(|service| ("service", service)));
        let login = self.login(context, reference, &realm)?;
        match token(context, &realm, &query, login.as_deref()) {
            // A login that has expired need not keep anybody from a public chart.
            Err(error) if error.kind == ErrorKind::Denied && login.is_some() => {
                token(context, &realm, &query, None).map_err(|_| error)
            }
            other => other,
        }
        .map(|token| Some(format!("Bearer {token}")))
    }

    /// The registry's login, if it may be sent to `receiver`: the registry itself, or the token
    /// service that the registry names.
    fn login(
        &self,
        context: &Context,
        reference: &OciReference,
        receiver: &Url,
    ) -> Result<Option<Arc<DockerCredential>>, Error> {
        if !may_carry_login(&reference.registry, receiver, context.options.plain_http) {
            return Ok(None);
        }
        if let Some(login) = context.given_login(&reference.registry) {
            let (user, secret) = (login.username.clone(), login.password.clone());
            return Ok(Some(Arc::new(DockerCredential::UsernamePassword(user, secret))));
        }
        self.0.get(reference.host.clone(), || saved(context, &reference.host))
    }
}

/// A registry's login is saved without a scheme. It leaves the machine unencrypted only if the
/// user said `--plain-http`; a repository's `insecure: true` is not enough.
fn may_carry_login(registry: &Url, receiver: &Url, user_chose_plain_http: bool) -> bool {
    let is_safe = |url: &Url| url.scheme() == "https" || address::is_loopback(url);
    let is_downgrade = registry.scheme() == "https" && receiver.scheme() != "https";
    !is_downgrade && (user_chose_plain_http || is_safe(registry) && is_safe(receiver))
}

fn saved(context: &Context, host: &str) -> Result<Option<Arc<DockerCredential>>, Error> {
    let server = match host {
        "docker.io" | "registry-1.docker.io" => "https://index.docker.io/v1/",
        host => host,
    };
    let options = &context.options;
    for path in options.registry_config.iter().chain(&options.docker_config) {
        let Ok(json) = fs::read(path) else { continue };
        let json = without_bom(&json).trim_ascii().to_vec();
        if json.is_empty() {
            continue;
        }
        let (server, (sender, receiver)) = (server.to_owned(), mpsc::channel());
        thread::spawn(move || {
            let _ = sender.send(docker_credential::get_credential_from_reader(&*json, &server));
        });
        match receiver.recv_timeout(HELPER_TIME) {
            Ok(Ok(login)) => return Ok(Some(Arc::new(login))),
            Ok(Err(CredentialRetrievalError::ConfigReadError)) => {
                let message = format!("{} is not a JSON file of registry logins", path.display());
                return Err(Error::new(ErrorKind::Invalid, message));
            }
            // A helper fails in the same way for a registry that it has no login for.
            _ => {}
        }
    }
    Ok(None)
}

fn token(
    context: &Context,
    realm: &Url,
    query: &[(&str, &str)],
    login: Option<&DockerCredential>,
) -> Result<String, Error> {
    #[derive(Deserialize)]
    struct Answer {
        token: Option<String>,
        access_token: Option<String>,
    }

    let mut request = Request::get(realm, &context.options.tls, 1 << 20);
    if let Some(DockerCredential::IdentityToken(refresh)) = login {
        let mut form = form_urlencoded::Serializer::new(String::new());
        form.append_pair("grant_type", "refresh_token").append_pair("refresh_token", refresh);
        request.form =
            Some(form.append_pair("client_id", "helmloupe").extend_pairs(query).finish());
    } else {
        request.url.query_pairs_mut().extend_pairs(query);
    }
    if let Some(DockerCredential::UsernamePassword(user, secret)) = login {
        request.authorization = Some(http::basic(user, secret));
    }
    let answer = serde_json::from_slice(&context.client.bytes(&request)?.into_body()?).ok();
    let token = answer.and_then(|Answer { token, access_token }| {
        access_token.into_iter().chain(token).find(|token| !token.is_empty())
    });
    let message = || format!("{} answered with no token", address::shown(realm));
    token.ok_or_else(|| Error::new(ErrorKind::Corrupt, message()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_user_sends_a_login_unencrypted() {
        for (registry, receiver, by_default, with_flag) in [
            ("https://r.test", "https://auth.test", true, true),
            ("https://r.test", "http://auth.test", false, false),
            ("https://r.test", "http://localhost", false, false),
            ("http://r.test", "http://r.test", false, true),
            ("http://r.test", "https://auth.test", false, true),
            ("http://localhost:1", "http://auth.test", false, true),
            ("http://localhost:1", "http://127.0.0.1:2", true, true),
        ] {
            let (from, to) = (Url::parse(registry).unwrap(), Url::parse(receiver).unwrap());
            let found = [false, true].map(|flag| may_carry_login(&from, &to, flag));
            assert_eq!(found, [by_default, with_flag], "{registry} {receiver}");
        }
    }
}
