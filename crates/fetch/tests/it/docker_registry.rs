//! Debian's `docker-registry` on loopback, for the user `me` with the password `secret`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::{env, thread};

use crate::fixture::Machine;

pub struct Registry {
    process: Child,
    pub host: String,
}

impl Registry {
    pub fn start(machine: &Machine) -> Self {
        let users = machine
            .write("users", "me:$2b$04$FjpzPHyFcg9rbYVcdXnF6e15gs/uxqR26monmLOkh3tYPrsKYzB4u\n");
        let configuration = format!(
            "{{version: 0.1, storage: {{inmemory: {{}}}}, http: {{addr: '127.0.0.1:0'}}, \
             auth: {{htpasswd: {{realm: here, path: {users:?}}}}}}}"
        );
        let mut command = Command::new(env::var("DOCKER_REGISTRY").expect("DOCKER_REGISTRY"));
        command.arg("serve").arg(machine.write("registry.yaml", configuration));
        let mut process = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(process.stderr.take().unwrap()).lines().map_while(Result::ok);
        let host = log
            .find_map(|line| Some(line.split_once("listening on ")?.1.split('"').next()?.into()));
        thread::spawn(move || log.count());
        Self { process, host: host.expect("the registry did not start") }
    }
}

impl Drop for Registry {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}
