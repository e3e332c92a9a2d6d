//! OCI registries.

use std::fs;

use helmloupe_fetch::ErrorKind::{self, Corrupt, Denied, Invalid, NotFound, Offline};
use helmloupe_fetch::RemoteChart;
use serde_json::json;

use crate::fixture::{Machine, basic, chart, digest, index_naming, kind, ok, tarball, version};
use crate::server::{Answer, Asked, Server};
use crate::transport::secure_server;

const CHART: &str = "application/vnd.cncf.helm.chart.content.v1.tar+gzip";

/// The repository `team/web`. With a challenge, it wants that `Authorization`.
struct Registry {
    server: Server,
    url: String,
    guard: Option<(String, String)>,
}

impl Registry {
    fn at(server: Server, guard: Option<(String, String)>) -> Self {
        Self { url: format!("oci://{}/team/web", server.host), server, guard }
    }

    fn open() -> Self {
        Self::at(Server::new(), None)
    }

    fn with_tokens(server: Server, realm: &Server) -> Self {
        let challenge = format!(r#"Bearer realm="{}/token",service="here""#, realm.url);
        Self::at(server, Some((challenge, "Bearer secret-token".into())))
    }

    fn on(&self, path: &str, handler: impl Fn(&Asked) -> Answer + Send + Sync + 'static) {
        let guard = self.guard.clone();
        self.server.on(&format!("/v2/team/web/{path}"), move |asked| match &guard {
            Some((challenge, wanted)) if asked.login() != Some(wanted) => {
                Answer::status(401).with("www-authenticate", challenge)
            }
            _ => handler(asked),
        });
    }

    fn put(&self, path: &str, answer: Answer) {
        self.on(path, move |_| answer.clone());
    }

    /// Returns the manifest's digest.
    fn push(&self, tag: &str, layers: &[(&str, Vec<u8>)]) -> String {
        let layers = layers.iter().map(|(media_type, bytes)| {
            self.put(&format!("blobs/{}", digest(bytes)), Answer::ok(bytes.clone()));
            json!({"mediaType": media_type, "digest": digest(bytes)})
        });
        let manifest = json!({"layers": layers.collect::<Vec<_>>()}).to_string();
        let digest = digest(manifest.as_bytes());
        for name in [tag, &digest] {
            self.put(&format!("manifests/{name}"), Answer::ok(manifest.clone()));
        }
        digest
    }

    fn push_chart(&self, version: &str) -> String {
        let layers = [("provenance", Vec::new()), (CHART, chart("web", version))];
        self.push(&version.replace('+', "_"), &layers)
    }
}

fn plain_machine() -> Machine {
    let mut machine = Machine::new();
    machine.options.plain_http = true;
    machine
}

fn log_in(machine: &Machine, file: &str, host: &str) {
    let auth = basic("me:secret").unwrap().replace("Basic ", "");
    machine.write(file, json!({"auths": {host: {"auth": auth}}}).to_string());
}

#[test]
fn tags_are_chosen_as_by_helm_or_by_flux() {
    let (machine, registry) = (plain_machine(), Registry::open());
    for version in ["1.0.0", "1.1.0+b", "v1.2.0", "2.0.0-rc.1", "2.0.0-test.1"] {
        registry.push_chart(version);
    }
    registry.on("tags/list", |asked| match asked.target.ends_with("?last=1") {
        true => Answer::ok(r#"{"tags": ["1.1.0_b", "v1.2.0", "2.0.0-rc.1", "2.0.0-test.1"]}"#),
        false => Answer::ok(r#"{"tags": ["1.0.0", "latest", "9"]}"#)
            .with("link", r#"</v2/team/web/tags/list?last=1>; rel="next""#),
    });
    let fetcher = machine.online();
    let choose = |wanted, is_for_flux, filter: Option<&str>| {
        let tag_filter = filter.map(Into::into);
        let request =
            RemoteChart { is_for_flux, tag_filter, ..RemoteChart::new("", &registry.url, wanted) };
        kind(fetcher.chart(&request)).map(|chart| chart.version)
    };
    assert_eq!(choose("", false, None), ok("1.1.0+b"));
    assert_eq!(choose("1.1.0+b", false, None), ok("1.1.0+b"));
    assert_eq!(choose("1.2.0", false, None), Err(NotFound));
    assert_eq!(choose("^3", false, None), Err(NotFound));
    assert_eq!(choose("1.x", true, None), ok("v1.2.0"));
    assert_eq!(choose("1.2.0", true, None), ok("v1.2.0"));
    assert_eq!(choose(">=0.0.0-0", true, Some("-rc")), ok("2.0.0-rc.1"));
    assert_eq!(choose("../x", false, None), Err(Invalid));
    assert_eq!(registry.server.targets().iter().filter(|it| it.contains("tags/")).count(), 2);
    assert_eq!(
        version(&machine.online(), "", &format!("{}:1.1.0_b", registry.url), ""),
        ok("1.1.0+b")
    );
    assert_eq!(version(&machine.offline(), "", &registry.url, "^1"), ok("1.1.0+b"));
    assert!(registry.server.asked().is_empty());
}

#[test]
fn a_tag_that_is_no_version_may_move() {
    let (machine, registry) = (plain_machine(), Registry::open());
    for served in ["1.0.0", "2.0.0"] {
        registry.push("latest", &[(CHART, chart("web", served))]);
        assert_eq!(version(&machine.online(), "", &registry.url, "latest"), ok(served));
        assert_eq!(version(&machine.offline(), "", &registry.url, "latest"), ok(served));
    }
}

#[test]
fn digests_pin_and_are_checked() {
    let (mut machine, registry) = (plain_machine(), Registry::open());
    let (first, second) = (registry.push_chart("1.0.0"), registry.push_chart("2.0.0"));
    let pinned = RemoteChart::new("", &format!("{}@{first}", registry.url), "");
    let fetched = machine.online().chart(&pinned).unwrap();
    registry.server.asked();
    assert_eq!(machine.online().chart(&pinned).unwrap().version, "1.0.0");
    assert!(registry.server.asked().is_empty());

    let mismatched = RemoteChart { version: "2.0.0".into(), ..pinned.clone() };
    assert_eq!(kind(machine.online().chart(&mismatched)).err(), Some(Corrupt));
    let for_flux = RemoteChart { is_for_flux: true, ..mismatched };
    assert_eq!(machine.online().chart(&for_flux).unwrap().version, "1.0.0");

    registry.put(&format!("manifests/{second}"), Answer::ok(r#"{"layers": []}"#));
    assert_eq!(version(&machine.online(), "", &registry.url, &second), Err(Corrupt));
    let layer = format!("blobs/{}", digest(&chart("web", "2.0.0")));
    registry.put(&layer, Answer::ok(chart("web", "6.6.6")));
    assert_eq!(version(&machine.online(), "", &registry.url, "2.0.0"), Err(Corrupt));

    let folder = machine.folder.path().join("vendor");
    fetched.save_into(&folder).unwrap();
    (machine.options.cache_dir, machine.options.chart_dirs) = (None, vec![folder]);
    assert_eq!(machine.offline().chart(&pinned).unwrap().version, "1.0.0");
    assert_eq!(version(&machine.offline(), "", &registry.url, &second), Err(Offline));
}

#[test]
fn the_login_goes_to_the_realm_and_the_token_stays_with_the_registry() {
    let (machine, realm, storage) = (plain_machine(), Server::new(), Server::new());
    let registry = Registry::with_tokens(Server::new(), &realm);
    registry.push_chart("1.0.0");
    let archive = chart("web", "1.0.0");
    registry.put(
        &format!("blobs/{}", digest(&archive)),
        Answer::redirect(format!("{}/b", storage.url)),
    );
    storage.put("/b", Answer::ok(archive));
    realm.on("/token", |asked| match asked.login() == basic("me:secret").as_deref() {
        true => Answer::ok(r#"{"token": "secret-token"}"#),
        false => Answer::status(401),
    });
    log_in(&machine, "registry.json", &storage.host);
    assert_eq!(version(&machine.online(), "", &registry.url, "1.0.0"), Err(Denied));
    assert_eq!(realm.logins(), [None]);
    log_in(&machine, "docker.json", &registry.server.host);
    assert_eq!(version(&machine.online(), "", &registry.url, "1.0.0"), ok("1.0.0"));
    assert_eq!(realm.targets(), ["/token?scope=repository%3Ateam%2Fweb%3Apull&service=here"]);
    assert_eq!(storage.logins(), [None]);
}

#[test]
fn a_server_that_is_redirected_to_cannot_ask_for_the_login() {
    let (machine, registry, other) = (plain_machine(), Registry::open(), Server::new());
    log_in(&machine, "registry.json", &registry.server.host);
    registry.put("manifests/1.0.0", Answer::redirect(format!("{}/m", other.url)));
    let challenge = format!(r#"Bearer realm="{}/token""#, other.url);
    other.put("/m", Answer::status(401).with("www-authenticate", challenge));
    assert_eq!(version(&machine.online(), "", &registry.url, "1.0.0"), Err(Denied));
    assert_eq!(other.logins(), [None]);
}

#[test]
fn a_secure_registrys_login_does_not_go_to_a_plain_realm() {
    let (mut machine, realm) = (Machine::new(), Server::new());
    let registry = Registry::with_tokens(secure_server(&machine, false), &realm);
    machine.options.tls.ca_file = Some(machine.folder.path().join("ca.pem"));
    log_in(&machine, "registry.json", &registry.server.host);
    registry.push_chart("1.0.0");
    realm.put("/token", Answer::ok(r#"{"access_token": "secret-token"}"#));
    assert_eq!(version(&machine.online(), "", &registry.url, "1.0.0"), ok("1.0.0"));
    assert_eq!(realm.logins(), [None]);
}

#[test]
fn an_identity_token_is_posted_and_an_expired_one_is_done_without() {
    let (machine, realm) = (plain_machine(), Server::new());
    let registry = Registry::with_tokens(Server::new(), &realm);
    registry.push_chart("1.0.0");
    let host = &registry.server.host;
    machine.write("docker.json", json!({"auths": {host: {"identitytoken": "old"}}}).to_string());
    realm.on("/token", |asked| match &*asked.method {
        "POST" => Answer::status(403),
        _ => Answer::ok(r#"{"token": "secret-token"}"#),
    });
    assert_eq!(version(&machine.online(), "", &registry.url, "1.0.0"), ok("1.0.0"));
    assert!(realm.asked()[0].body.starts_with(b"grant_type=refresh_token&refresh_token=old&"));
}

#[test]
fn plain_http_is_used_only_when_asked_for() {
    let machine = Machine::new();
    let registry = Registry::at(Server::new(), Some(("Basic".into(), basic("me:secret").unwrap())));
    log_in(&machine, "registry.json", &registry.server.host);
    registry.push_chart("1.0.0");
    let request = RemoteChart::new("", &registry.url, "1.0.0");
    assert_eq!(kind(machine.online().chart(&request)).err(), Some(ErrorKind::Tls));
    assert!(machine.online().chart(&RemoteChart { plain_http: true, ..request }).is_ok());
}

#[test]
fn an_index_may_point_into_a_registry() {
    let (machine, registry) = (plain_machine(), Registry::open());
    registry.push_chart("1.0.0");
    registry.server.put("/index.yaml", index_naming(&format!("{}:1.0.0", registry.url), ""));
    assert_eq!(version(&machine.online(), &registry.server.url, "web", "1.x"), ok("1.0.0"));
}

#[test]
#[cfg(unix)]
fn an_artifact_is_unpacked_and_stays_in_its_folder() {
    let (machine, registry) = (plain_machine(), Registry::open());
    let outside = machine.write("outside/file", "outside");
    let link_out = format!("-> {}", outside.parent().unwrap().display());
    let files =
        [("./a/b.yaml", "b"), ("in", "-> a/b.yaml"), ("out", &link_out), ("up", "-> a/../..")];
    registry.push("latest", &[("first", tarball(&[("c", "c")])), ("second", tarball(&files))]);
    let request = RemoteChart::new("", &registry.url, "latest");
    assert!(machine.online().artifact(&request).unwrap().join("c").is_file());
    let request = RemoteChart { layer_media_type: Some("second".into()), ..request };
    let folder = machine.online().artifact(&request).unwrap();
    assert_eq!(fs::read(folder.join("in")).unwrap(), b"b");
    assert!(
        folder.join("out").is_symlink()
            && !folder.join("out").exists()
            && !folder.join("up").exists()
    );
    assert_eq!(machine.offline().artifact(&request).unwrap(), folder);

    for files in [&[("../up", "x")][..], &[("out", &link_out), ("out/file", "x")]] {
        registry.push("latest", &[("second", tarball(files))]);
        assert!(machine.online().artifact(&request).is_err());
    }
    assert_eq!(fs::read(outside).unwrap(), b"outside");
}
