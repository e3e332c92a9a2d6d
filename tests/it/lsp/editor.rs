//! Just enough of an editor.

use std::collections::HashMap;
use std::fs;
use std::io::BufReader;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::program::{PROGRAM, Sandbox};

/// Only so that a server that hangs fails its test.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor<'a> {
    sandbox: &'a Sandbox,
    server: Child,
    messages: Receiver<Message>,
    last_id: i32,
    buffers: HashMap<String, (i32, String)>,
    /// The newest notification for each URI.
    published: HashMap<String, Value>,
    /// The other notifications and requests of the server, each with its parameters.
    pub heard: Vec<(String, Value)>,
}

impl<'a> Editor<'a> {
    pub fn start(sandbox: &'a Sandbox) -> Self {
        Self::start_with(sandbox, &[], "utf-8")
    }

    pub fn start_with(sandbox: &'a Sandbox, flags: &[&str], encoding: &str) -> Self {
        let mut command = Command::new(PROGRAM);
        command
            .args(["lsp", "--offline"])
            .args(flags)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = command.spawn().unwrap();
        let ((sender, messages), mut output) =
            (channel(), BufReader::new(server.stdout.take().unwrap()));
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                let _ = sender.send(message);
            }
        });
        let (buffers, published, heard) = Default::default();
        let mut editor = Self { sandbox, server, messages, last_id: 0, buffers, published, heard };
        let window = json!({"workDoneProgress": true, "showDocument": {"support": true}});
        let capabilities = json!({"general": {"positionEncodings": [encoding]}, "window": window});
        let first =
            json!({"processId": null, "rootUri": editor.uri(""), "capabilities": capabilities});
        assert_eq!(
            editor.ask("initialize", first).unwrap()["capabilities"]["positionEncoding"],
            encoding
        );
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, path: &str) -> String {
        format!("file://{}/{path}", self.sandbox.path("").canonicalize().unwrap().display())
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    pub fn notify(&mut self, method: &str, parameters: Value) {
        self.send(Notification::new(method.into(), parameters));
    }

    /// Gives a response, and notes anything else.
    fn hear(&mut self) -> Option<Result<Value, String>> {
        match self
            .messages
            .recv_timeout(PATIENCE)
            .unwrap_or_else(|_| panic!("{:#?}", self.published))
        {
            Message::Response(response) => {
                return Some(response.response_result.map_err(|it| it.message));
            }
            Message::Notification(it) if it.method == "textDocument/publishDiagnostics" => {
                self.published.insert(it.params["uri"].as_str().unwrap().into(), it.params);
            }
            Message::Notification(it) => self.heard.push((it.method, it.params)),
            Message::Request(it) => self.heard.push((it.method, it.params)),
        }
        None
    }

    pub fn ask(&mut self, method: &str, parameters: Value) -> Result<Value, String> {
        self.last_id += 1;
        self.send(Request::new(self.last_id.into(), method.into(), parameters));
        loop {
            if let Some(result) = self.hear() {
                return result;
            }
        }
    }

    pub fn text(&self, path: &str) -> String {
        let saved = || fs::read_to_string(self.sandbox.path(path)).unwrap();
        self.buffers.get(path).map_or_else(saved, |(_, text)| text.clone())
    }

    /// Opens the file if need be. It does not wait for the findings.
    pub fn set(&mut self, path: &str, text: &str) {
        let (uri, version) = (self.uri(path), self.buffers.get(path).map_or(1, |it| it.0 + 1));
        let document = json!({"uri": uri, "version": version, "languageId": "yaml", "text": text});
        match self.buffers.insert(path.into(), (version, text.into())) {
            None => self.notify("textDocument/didOpen", json!({"textDocument": document})),
            Some(_) => self.notify(
                "textDocument/didChange",
                json!({"textDocument": document, "contentChanges": [{"text": text}]}),
            ),
        }
    }

    pub fn open(&mut self, path: &str) {
        self.set(path, &self.text(path));
    }

    /// The diagnostics of a file, once every open file's newest version has been checked.
    pub fn diagnostics(&mut self, path: &str) -> Vec<Value> {
        let is_checked = |editor: &Self| {
            let version = |path: &String| {
                editor.published.get(&editor.uri(path)).map(|it| it["version"].clone())
            };
            editor.buffers.iter().all(|(path, (own, _))| version(path) == Some(json!(own)))
        };
        while !is_checked(self) {
            self.hear();
        }
        self.published
            .get(&self.uri(path))
            .and_then(|it| it["diagnostics"].as_array().cloned())
            .unwrap_or_default()
    }

    /// `LINE RULE` for each error and warning, with lines from 1.
    pub fn findings(&mut self, path: &str) -> Vec<String> {
        let loud =
            self.diagnostics(path).into_iter().filter(|it| it["severity"].as_u64() < Some(3));
        loud.map(|it| {
            format!(
                "{} {}",
                it["range"]["start"]["line"].as_u64().unwrap() + 1,
                it["code"].as_str().unwrap()
            )
        })
        .collect()
    }

    pub fn wait_for_findings(&mut self, path: &str, expected: &[&str]) {
        while self.findings(path) != expected {
            self.hear();
        }
    }

    /// Asks about the place of the `|` in `marked`, which is a part of the file.
    pub fn at(
        &mut self,
        method: &str,
        path: &str,
        marked: &str,
        mut more: Value,
    ) -> Result<Value, String> {
        if !self.buffers.contains_key(path) {
            self.open(path);
        }
        let text = self.text(path);
        let before =
            &text[..text.find(&marked.replace('|', "")).unwrap() + marked.find('|').unwrap()];
        let position = json!({"line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().len()});
        more["textDocument"] = json!({"uri": self.uri(path)});
        more["range"] = json!({"start": position, "end": position});
        more["position"] = position;
        self.ask(&format!("textDocument/{method}"), more)
    }

    pub fn hover(&mut self, path: &str, marked: &str) -> String {
        let hover = self.at("hover", path, marked, json!({})).unwrap();
        hover["contents"]["value"].as_str().unwrap_or_default().into()
    }

    /// Types a text with a `|` in it, and gives the labels that are offered there.
    pub fn complete(&mut self, path: &str, marked: &str) -> Vec<String> {
        self.set(path, &marked.replace('|', ""));
        let items = self.at("completion", path, marked, json!({})).unwrap();
        items.as_array().unwrap().iter().map(|it| it["label"].as_str().unwrap().into()).collect()
    }

    /// `PATH:LINE` for each.
    pub fn places(&mut self, method: &str, path: &str, marked: &str) -> Vec<String> {
        let all = self
            .at(method, path, marked, json!({"context": {"includeDeclaration": false}}))
            .unwrap();
        let place = |it: &Value| {
            let path = it["uri"].as_str().unwrap().replace(&self.uri(""), "");
            format!("{path}:{}", it["range"]["start"]["line"].as_u64().unwrap() + 1)
        };
        all.as_array().unwrap().iter().map(place).collect()
    }

    /// Applies the action whose title starts so.
    pub fn act(&mut self, path: &str, marked: &str, title: &str) {
        let actions =
            self.at("codeAction", path, marked, json!({"context": {"diagnostics": []}})).unwrap();
        let action = actions
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["title"].as_str().unwrap().starts_with(title));
        self.apply(&action.unwrap_or_else(|| panic!("{actions:#}"))["edit"]);
    }

    pub fn apply(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let path = uri.replace(&self.uri(""), "");
            let mut text = self.text(&path);
            let offset = |position: &Value| {
                let lines =
                    text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
                lines.map(str::len).sum::<usize>()
                    + position["character"].as_u64().unwrap() as usize
            };
            let edit = |it: &Value| {
                (
                    offset(&it["range"]["start"]),
                    offset(&it["range"]["end"]),
                    it["newText"].as_str().unwrap().to_owned(),
                )
            };
            let mut edits = Vec::from_iter(edits.as_array().unwrap().iter().map(edit));
            edits.sort();
            edits.iter().rev().for_each(|(start, end, new)| text.replace_range(start..end, new));
            self.set(&path, &text);
        }
    }

    pub fn close(&mut self, path: &str) {
        self.buffers.remove(path);
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(path)}}));
    }

    /// The server's exit status.
    pub fn quit(mut self) -> Option<i32> {
        self.ask("shutdown", Value::Null).unwrap();
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        // A server that is left ends by itself.
        drop(self.server.stdin.take());
        self.server.wait().unwrap();
    }
}
