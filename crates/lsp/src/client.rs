//! Messages to the editor that answer no request.

use std::sync::atomic::{AtomicI32, Ordering};

use gen_lsp_types::{ClientCapabilities, MessageType, ShowDocumentParams, ShowMessageParams, Uri};
use lsp_server::{Message, Notification, Request};
use serde::Serialize;
use serde_json::{Value, json};

pub struct Client {
    send: Box<dyn Fn(Message) + Send + Sync>,
    last_id: AtomicI32,
    shows_progress: bool,
    shows_documents: bool,
}

/// It ends when it is dropped.
pub struct Progress<'a> {
    client: &'a Client,
    token: i32,
}

impl Client {
    pub fn new(
        send: impl Fn(Message) + Send + Sync + 'static,
        capabilities: &ClientCapabilities,
    ) -> Self {
        let window = capabilities.window.as_ref();
        Self {
            send: Box::new(send),
            last_id: AtomicI32::new(0),
            shows_progress: window.and_then(|it| it.work_done_progress) == Some(true),
            shows_documents: window
                .and_then(|it| it.show_document.as_ref())
                .is_some_and(|it| it.support),
        }
    }

    pub fn send(&self, message: impl Into<Message>) {
        (self.send)(message.into());
    }

    pub fn notify(&self, method: &str, parameters: impl Serialize) {
        self.send(Notification::new(method.into(), parameters));
    }

    fn next_id(&self) -> i32 {
        self.last_id.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// Nothing waits for the answer.
    fn ask(&self, method: &str, parameters: impl Serialize) {
        self.send(Request::new(self.next_id().into(), method.into(), parameters));
    }

    pub fn tell(&self, kind: MessageType, message: &str) {
        self.notify(
            "window/showMessage",
            ShowMessageParams { kind, message: format!("helmloupe: {message}") },
        );
    }

    pub fn show(&self, uri: Uri) {
        if !self.shows_documents {
            return self.tell(MessageType::Info, &format!("see {uri}"));
        }
        let parameters =
            ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: None };
        self.ask("window/showDocument", parameters);
    }

    pub fn begin(&self, title: &str) -> Progress<'_> {
        let progress = Progress { client: self, token: self.next_id() };
        if self.shows_progress {
            self.ask("window/workDoneProgress/create", json!({"token": progress.token}));
        }
        self.report(progress.token, json!({"kind": "begin", "title": title}));
        progress
    }

    pub fn report(&self, token: i32, value: Value) {
        if self.shows_progress {
            self.notify("$/progress", json!({"token": token, "value": value}));
        }
    }
}

impl Progress<'_> {
    pub fn token(&self) -> i32 {
        self.token
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.client.report(self.token, json!({"kind": "end"}));
    }
}
