//! The same command lines go to real Helm and to helmloupe, and must print the same.

use std::process::Command;
use std::{env, fs};

use super::dependencies::umbrella;
use super::named::TOOLS_COMMANDS;
use super::{Desk, TEMPLATE, VERSIONS, archive};
use crate::docker_registry::Registry;
use crate::fixture::Machine;
use crate::server::Answer;

struct Helm<'a>(&'a Desk, u8);

impl Helm<'_> {
    fn run(&self, line: &str) -> String {
        let program = env::var(format!("HELM{}", self.1)).expect("HELM3 and HELM4");
        let outcome = self.0.run_as(Command::new(program), line);
        assert_eq!(outcome.status, 0, "helm {line}: {outcome:?}");
        // Helm 4 tells of a pull on standard output.
        outcome.stdout[outcome.stdout.find("---\n").unwrap_or(0)..].into()
    }

    fn agrees_on(&self, arguments: &str) {
        let ours = self.0.passes(&format!("render {arguments} --helm {}", self.1));
        assert_eq!(ours, self.run(&format!("template {arguments}")), "{arguments}");
    }
}

#[test]
#[ignore = "needs real Helm in HELM3 and HELM4, and DOCKER_REGISTRY; .ci/run runs it"]
fn what_is_fetched_renders_as_in_helm() {
    for major in [3, 4] {
        let machine = Machine::new();
        let registry = Registry::start(&machine);
        let base = format!("oci://{}/team", registry.host);
        let desk = umbrella(&[
            "name: web, version: ^1, repository: 'SERVER', alias: old",
            // Of two archives that fit a range, Helm takes one at random.
            "name: web, version: '>=2', repository: '@here', alias: new",
            &format!("name: db, version: 1.x, repository: '{base}'"),
        ]);
        let helm = Helm(&desk, major);
        helm.run("repo add here SERVER");
        helm.run(&format!("registry login {} -u=me -p=secret --plain-http", registry.host));
        let push = |version| {
            desk.work.write("db.tgz", archive("db", version, "pushed"));
            helm.run(&format!("push db.tgz {base} --plain-http"));
        };
        VERSIONS.into_iter().chain(["1.1.1+b"]).for_each(push);
        desk.server.put("/prod.yaml", Answer::ok("word: far\n"));
        for arguments in [
            "demo here/web -f SERVER/prod.yaml --set-file more=SERVER/prod.yaml",
            "demo web --repo SERVER --version ~1.0",
            "demo SERVER/db-1.0.0.tgz",
            &format!("demo {base}/db --plain-http"),
            &format!("demo {base}/db --plain-http --version 1.1.1+b"),
            &format!("demo {base}/db:1.0.0 --plain-http"),
        ] {
            helm.agrees_on(arguments);
        }

        desk.write("c/values.yaml", "word: a\n");
        desk.write("c/templates/config.yaml", TEMPLATE);
        let render = || desk.passes(&format!("render c --plain-http --helm {major}"));
        let unlocked = render();
        helm.run("dependency update c --plain-http");
        assert_eq!(unlocked, helm.run("template c"));
        TOOLS_COMMANDS.into_iter().for_each(|arguments| helm.agrees_on(arguments));
        fs::remove_dir_all(desk.work.path("c/charts")).unwrap();
        push("1.2.0");
        let locked = render();
        helm.run("dependency build c --plain-http");
        assert_eq!(locked, helm.run("template c"));
    }
}
