//! Redirects, retries, limits, proxies and TLS.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use helmloupe_fetch::ErrorKind::{
    self, Denied, Forbidden, Invalid, NotFound, TooLarge, Unreachable,
};
use helmloupe_fetch::Progress;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig};

use crate::fixture::{Machine, basic, gzip, kind, ok, publish, version};
use crate::server::{Answer, Server};

fn get(machine: &Machine, url: &str) -> Result<String, ErrorKind> {
    kind(machine.online().file(url)).map(|bytes| String::from_utf8_lossy(&bytes).into())
}

#[test]
fn a_login_does_not_follow_a_redirect_away_or_back() {
    let (machine, home, other) = (Machine::new(), Server::new(), Server::new());
    home.put("/1", Answer::redirect("2"));
    home.put("/2", Answer::redirect(format!("{}/3", other.url)));
    other.put("/3", Answer::redirect(format!("{}/4", home.url)));
    home.put("/4", Answer::ok("here"));
    assert_eq!(get(&machine, &format!("http://me:secret@{}/1", home.host)), ok("here"));
    assert_eq!(home.logins(), [basic("me:secret"), basic("me:secret"), None]);
    assert_eq!(other.logins(), [None]);
}

#[test]
fn each_failure_has_its_kind_and_quotes_nothing() {
    let (machine, server) = (Machine::new(), Server::new());
    let url = format!("http://secret@{}/a?secret", server.host);
    for (answer, expected, requests) in [
        (Answer::status(404), NotFound, 1),
        (Answer::status(403), Denied, 1),
        (Answer::status(429).with("retry-after", "3600"), Unreachable, 1),
        (Answer::redirect("/a"), Unreachable, 11),
        (Answer::redirect("file:///secret"), Forbidden, 1),
        (Answer::ok("").with("content-length", "99999999999"), TooLarge, 1),
        (Answer::ok(gzip(&[0; 1 << 20]).repeat(33)).with("content-encoding", "gzip"), TooLarge, 1),
    ] {
        server.put("/a", answer);
        assert_eq!((get(&machine, &url), server.asked().len()), (Err(expected), requests));
    }
    assert_eq!(get(&machine, "file:///a"), Err(Forbidden));
    assert_eq!(get(&machine, "http://me:secret@/"), Err(Invalid));
}

#[test]
fn a_passing_failure_is_tried_again() {
    let (machine, server, count) = (Machine::new(), Server::new(), AtomicUsize::new(0));
    server.on("/a", move |_| match count.fetch_add(1, Ordering::SeqCst) {
        0 => Answer::status(503),
        1 => Answer::ok("cut").with("content-length", "9"),
        _ => Answer::ok("whole"),
    });
    assert_eq!(get(&machine, &format!("{}/a", server.url)), ok("whole"));
}

#[test]
fn progress_starts_counts_and_finishes() {
    let (machine, server, heard) =
        (Machine::new(), Server::new(), Arc::new(Mutex::new(Vec::new())));
    server.put("/a", Answer::ok("12345"));
    let shared = Arc::clone(&heard);
    let fetcher = machine.online().with_progress(move |progress| {
        if progress != Progress::Received(0) {
            shared.lock().unwrap().push(format!("{progress:?}"));
        }
    });
    let url = format!("{}/a", server.url);
    fetcher.file(&format!("{url}?secret")).unwrap();
    let expected =
        [format!("Started({url:?})"), "Received(5)".into(), format!("Finished({url:?})")];
    assert_eq!(*heard.lock().unwrap(), expected);
}

/// The address is one for documentation, and only the proxy is dialled.
#[test]
fn a_proxy_is_asked_in_place_of_the_server() {
    let (mut machine, proxy) = (Machine::new(), Server::new());
    proxy.put("http://192.0.2.1/a", Answer::ok("through"));
    machine.options.proxies.http = Some(format!("http://me:secret@{}", proxy.host));
    assert_eq!(get(&machine, "http://192.0.2.1/a"), ok("through"));
    assert_eq!(proxy.asked()[0].header("proxy-authorization"), basic("me:secret").as_deref());
}

/// A server with a certificate from a new authority. Writes `ca.pem`, `client.pem` and `client.key`.
pub fn secure_server(machine: &Machine, wants_certificate: bool) -> Server {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(DnType::CommonName, "authority");
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let issue = |name: &str| {
        let key = KeyPair::generate().unwrap();
        (CertificateParams::new([name.into()]).unwrap().signed_by(&key, &authority).unwrap(), key)
    };
    let ((own, own_key), (client, client_key)) = (issue("127.0.0.1"), issue("client"));
    machine.write("ca.pem", format!("\u{feff}{}", authority.pem().replace('\n', "\r\n")));
    machine.write("client.pem", client.pem());
    machine.write("client.key", client_key.serialize_pem());
    let mut roots = RootCertStore::empty();
    roots.add(authority.der().clone()).unwrap();
    #[expect(deprecated, reason = "it is the provider that the fetcher has")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let clients = match wants_certificate {
        true => WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone())
            .build()
            .unwrap(),
        false => WebPkiClientVerifier::no_client_auth(),
    };
    let config =
        ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let config = config.unwrap().with_client_cert_verifier(clients);
    let config = config.with_single_cert(vec![own.der().clone()], own_key.into()).unwrap();
    Server::start(Some(config.into()))
}

#[test]
fn a_certificate_must_be_trusted() {
    let mut machine = Machine::new();
    let server = secure_server(&machine, false);
    server.put("/a", Answer::ok("safe"));
    let url = format!("{}/a", server.url);
    assert_eq!(get(&machine, &url), Err(ErrorKind::Tls));
    machine.options.tls.insecure_skip_tls_verify = true;
    assert_eq!(get(&machine, &url), ok("safe"));
    machine.options.tls.insecure_skip_tls_verify = false;
    machine.options.tls.ca_file = Some(machine.folder.path().join("ca.pem"));
    assert_eq!(get(&machine, &url), ok("safe"));
    machine.write("ca.pem", "nothing");
    assert_eq!(get(&machine, &url), Err(Invalid));
}

#[test]
fn a_saved_repository_brings_its_authority_and_certificate() {
    let machine = Machine::new();
    let server = secure_server(&machine, true);
    let (url, folder) =
        (publish(&server, "", &[("web", &["1.0.0"])]), machine.folder.path().display());
    let saved = format!("repositories:\n- name: a\n  url: {url}\n  caFile: {folder}/ca.pem\n");
    machine.write("repositories.yaml", &saved);
    assert!(version(&machine.online(), "@a", "web", "").is_err());
    let identity = format!("  certFile: {folder}/client.pem\n  keyFile: {folder}/client.key\n");
    machine.write("repositories.yaml", saved + &identity);
    assert_eq!(version(&machine.online(), "@a", "web", ""), ok("1.0.0"));
    machine.write("client.key", KeyPair::generate().unwrap().serialize_pem());
    assert_eq!(version(&machine.online(), "@a", "web", ""), Err(Invalid));
}
