//! The same requests go to real Helm and to the fetcher, and must give the same archive.

use std::process::Command;
use std::{env, fs};

use helmloupe_fetch::RemoteChart;

use crate::docker_registry::Registry;
use crate::fixture::{Machine, chart};
use crate::server::{Answer, Server};

const VERSIONS: [&str; 9] = [
    "0.9.0",
    "1.0.0",
    "1.2.0+b.1",
    "1.2.3",
    "v1.3.0",
    "1.10.0",
    "v1.11.0",
    "2.0.0-rc.1",
    "2.0.0-rc.10",
];
const WANTED: [&str; 18] = [
    "",
    "*",
    "1.0.0",
    "v1.0.0",
    "1.3.0",
    "v1.3.0",
    "1.2.0",
    "1.2.0+b.1",
    "1.2.0+c",
    "1.2",
    "1.x",
    "~1.2.0",
    "^0",
    ">=1.0.0 <1.4.0",
    "0.1 - 1.0",
    ">0.0.0-0",
    "2.0.0-rc.1",
    "^3",
];

struct Helm {
    program: String,
    machine: Machine,
}

impl Helm {
    fn each() -> [Self; 2] {
        ["HELM3", "HELM4"]
            .map(|name| Self { program: env::var(name).expect(name), machine: Machine::new() })
    }

    /// Its configuration files are the fetcher's.
    fn run(&self, arguments: &[&str]) -> bool {
        let Machine { folder, options } = &self.machine;
        let mut command = Command::new(&self.program);
        command.args(arguments).current_dir(folder).env_clear().env("HOME", folder.path());
        command.env("HELM_REPOSITORY_CONFIG", options.repository_config.as_ref().unwrap());
        command.env("HELM_REGISTRY_CONFIG", options.registry_config.as_ref().unwrap());
        command.output().unwrap().status.success()
    }

    fn compare(&self, name: &str, wanted: &str, flags: &[&str]) -> bool {
        let into = tempfile::tempdir().unwrap();
        let pull = ["pull", name, "--version", wanted, "-d", into.path().to_str().unwrap()];
        let pulled = self.run(&[&pull, flags].concat()).then(|| {
            fs::read(fs::read_dir(&into).unwrap().next().unwrap().unwrap().path()).unwrap()
        });
        let fetched = self.machine.online().chart(&RemoteChart::new("", name, wanted));
        let bytes = fetched.as_ref().ok().map(|chart| chart.bytes.to_vec());
        assert!(bytes == pulled, "{} {name} {wanted:?}: {fetched:?}", self.program);
        pulled.is_some()
    }
}

#[test]
#[ignore = "needs real Helm in HELM3 and HELM4; .ci/run runs it"]
fn a_repository_gives_what_it_gives_helm() {
    for (helm, format) in Helm::each().into_iter().zip(["--json", "--json=false"]) {
        let server = Server::new();
        for version in VERSIONS {
            let (file, archive) = (format!("web-{version}.tgz"), chart("web", version));
            helm.machine.write(&format!("served/{file}"), &archive);
            server.put(&format!("/{file}"), Answer::ok(archive.clone()));
        }
        assert!(helm.run(&["repo", "index", "served", format]));
        let index = fs::read(helm.machine.folder.path().join("served/index.yaml")).unwrap();
        server.on("/index.yaml", move |asked| match asked.login() {
            Some(_) => Answer::ok(index.clone()),
            None => Answer::status(401),
        });
        assert!(helm.run(&["repo", "add", "a", &server.url, "--username=me", "--password=secret"]));
        assert_eq!(WANTED.iter().filter(|wanted| helm.compare("a/web", wanted, &[])).count(), 17);
    }
}

#[test]
#[ignore = "needs real Helm in HELM3 and HELM4, and DOCKER_REGISTRY; .ci/run runs it"]
fn a_registry_gives_what_it_gives_helm() {
    for mut helm in Helm::each() {
        let registry = Registry::start(&helm.machine);
        let (base, plain) = (format!("oci://{}/team", registry.host), "--plain-http");
        helm.machine.options.plain_http = true;
        assert!(helm.run(&["registry", "login", &registry.host, "-u=me", "-p=secret", plain]));
        for version in VERSIONS {
            helm.machine.write("web.tgz", chart("web", version));
            assert!(helm.run(&["push", "web.tgz", &base, plain]));
        }
        let name = format!("{base}/web");
        assert_eq!(
            WANTED.iter().filter(|wanted| helm.compare(&name, wanted, &[plain])).count(),
            12
        );
        assert!(helm.compare(&format!("{name}:1.0.0"), "", &[plain]));
        assert!(!helm.compare(&format!("{name}:1.0.0"), "1.2.3", &[plain]));
    }
}
