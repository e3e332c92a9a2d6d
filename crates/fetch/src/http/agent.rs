//! Setting up ureq: time limits, TLS, and the guard on addresses.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use ureq::config::Config;
use ureq::http::Uri;
use ureq::tls::{Certificate, ClientCert, PrivateKey, RootCerts, TlsConfig};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use ureq::{Agent, Proxy, ProxyProtocol};

use crate::address;
use crate::bom::without_bom;
use crate::error::{Error, ErrorKind};
use crate::options::Tls;

const TO_CONNECT: Duration = Duration::from_secs(10);
const OF_SILENCE: Duration = Duration::from_secs(30);
const IN_ALL: Duration = Duration::from_secs(300);

pub fn new(tls: &Tls, proxy: Option<&str>) -> Result<Agent, Error> {
    let config = Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .user_agent(concat!("helmloupe/", env!("CARGO_PKG_VERSION")))
        .timeout_resolve(Some(TO_CONNECT))
        .timeout_connect(Some(TO_CONNECT))
        .timeout_per_read(Some(OF_SILENCE))
        .timeout_global(Some(IN_ALL))
        .proxy(proxy.map(parse_proxy).transpose()?)
        .tls_config(tls_config(tls)?)
        .build();
    Ok(match proxy {
        // All that is resolved then is the proxy's own name, which the user chose.
        Some(_) => Agent::new_with_config(config),
        None => Agent::with_parts(config, DefaultConnector::new(), Guarded::default()),
    })
}

fn parse_proxy(url: &str) -> Result<Proxy, Error> {
    let is_http = |it: &Proxy| matches!(it.protocol(), ProxyProtocol::Http | ProxyProtocol::Https);
    let message = "HTTPS_PROXY or HTTP_PROXY is not the URL of an HTTP proxy";
    Proxy::new(url).ok().filter(is_http).ok_or_else(|| Error::new(ErrorKind::Invalid, message))
}

/// Judges the very addresses that are then dialled, so a name cannot change in between.
#[derive(Debug, Default)]
struct Guarded(DefaultResolver);

impl Resolver for Guarded {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let found = self.0.resolve(uri, config, timeout).map_err(|cause| match cause {
            ureq::Error::Io(_) => ureq::Error::HostNotFound,
            other => other,
        })?;
        let mut allowed = self.empty();
        let kept = address::allowed(&found).map_err(|it| ureq::Error::Other(Box::new(it)))?;
        kept.into_iter().for_each(|address| allowed.push(address));
        Ok(allowed)
    }
}

fn tls_config(tls: &Tls) -> Result<TlsConfig, Error> {
    #[expect(deprecated, reason = "the other provider is a large C library to build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let roots = match &tls.ca_file {
        Some(path) => RootCerts::new_with_certs(&for_ureq(&certificates(path)?)),
        None => RootCerts::PlatformVerifier,
    };
    let identity = match (&tls.cert_file, &tls.key_file) {
        (Some(certificate), Some(key)) => Some(identity(certificate, key, &provider)?),
        (None, None) => None,
        _ => return Err(Error::new(ErrorKind::Invalid, "--cert-file and --key-file go together")),
    };
    Ok(TlsConfig::builder()
        .unversioned_rustls_crypto_provider(provider)
        .root_certs(roots)
        .client_cert(identity)
        .disable_verification(tls.insecure_skip_tls_verify)
        .build())
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let bytes = fs::read(path).map_err(|cause| Error::file(path, cause))?;
    Ok(without_bom(&bytes).to_vec())
}

fn lacks(path: &Path, what: &str) -> Error {
    Error::new(ErrorKind::Invalid, format!("{} holds no {what}", path.display()))
}

fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>, Error> {
    let found: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(&read(path)?).collect();
    found.ok().filter(|all| !all.is_empty()).ok_or_else(|| lacks(path, "certificate in PEM"))
}

fn for_ureq(certificates: &[CertificateDer]) -> Vec<Certificate<'static>> {
    certificates.iter().map(|der| Certificate::from_der(der).to_owned()).collect()
}

fn identity(
    certificate: &Path,
    key: &Path,
    provider: &CryptoProvider,
) -> Result<ClientCert, Error> {
    let (chain, pem) = (certificates(certificate)?, read(key)?);
    let no_key = || lacks(key, &format!("private key in PEM for {}", certificate.display()));
    // ureq panics on a key that does not fit.
    let der = PrivateKeyDer::from_pem_slice(&pem).map_err(|_| no_key())?;
    CertifiedKey::from_der(chain.clone(), der, provider).map_err(|_| no_key())?;
    let key = PrivateKey::from_pem(&pem).map_err(|_| no_key())?;
    Ok(ClientCert::new_with_certs(&for_ureq(&chain), key))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Resolving a literal address opens nothing.
    #[test]
    fn the_resolver_hands_out_no_link_local_address() {
        let resolve = |uri| {
            let never = NextTimeout::default();
            Guarded::default().resolve(&Uri::from_static(uri), &Config::default(), never)
        };
        for uri in ["http://169.254.0.1/", "https://[fe80::1]/"] {
            let refusal = resolve(uri).unwrap_err();
            assert!(matches!(refusal, ureq::Error::Other(it) if it.is::<address::Refusal>()));
        }
        assert_eq!(resolve("http://127.0.0.1:81/").unwrap()[0].port(), 81);
    }
}
