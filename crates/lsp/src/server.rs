//! The session with an editor: the handshake, and the loop that reads its messages.

use std::sync::Arc;

use gen_lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    InitializeParams, TextDocumentItem, WorkspaceFolders,
};
use lsp_server::{Connection, Message, Notification, ProtocolError};
use serde_json::{from_value, json};

use crate::client::Client;
use crate::documents::{Document, absolute_path, path_of};
use crate::locations::Copies;
use crate::positions::Units;
use crate::state::{Shared, spawn};
use crate::{background, requests};
use helmloupe_project::Request;
use helmloupe_text::{SourceFile, typed_name};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the editor broke the protocol: {0}")]
    Protocol(#[from] ProtocolError),
    #[error("the editor's first message makes no sense: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("the editor left without a request to shut down")]
    Abandoned,
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

pub fn serve_standard_streams(request: Request) -> Result<(), Error> {
    serve(&Connection::stdio().0, request)
}

/// The editor's first folder becomes the working folder.
pub fn serve(connection: &Connection, request: Request) -> Result<(), Error> {
    let (id, first) = connection.initialize_start()?;
    let root = first["rootUri"].as_str().map(Into::into);
    let InitializeParams { capabilities, workspace_folders_initialize_params: workspace, .. } =
        from_value(first)?;
    let folder = match workspace.workspace_folders {
        Some(WorkspaceFolders::WorkspaceFolderList(all)) => all.into_iter().next().map(|it| it.uri),
        _ => None,
    };
    if let Some(folder) = folder.or(root).as_ref().and_then(absolute_path) {
        std::env::set_current_dir(folder)?;
    }
    let offered = capabilities.general.as_ref().and_then(|it| it.position_encodings.as_deref());
    let (units, encoding) = Units::chosen_from(offered.unwrap_or_default());
    let mut own = requests::capabilities();
    own["positionEncoding"] = json!(encoding);
    // 2 asks for only the part of a file that changed.
    own["textDocumentSync"] = json!({"openClose": true, "change": 2, "save": true});
    let info = json!({"name": "helmloupe", "version": env!("CARGO_PKG_VERSION")});
    connection.initialize_finish(id, json!({"capabilities": own, "serverInfo": info}))?;

    let sender = connection.sender.clone();
    // An editor that has gone away ends the loop below.
    let client = Client::new(move |message| _ = sender.send(message), &capabilities);
    let shared = Arc::new(Shared::new(client, Copies::new()?, units));
    let (for_index, for_check) = (Arc::clone(&shared), Arc::clone(&shared));
    spawn(move || background::index(&for_index, &request))?;
    spawn(move || background::check(&for_check))?;
    let ending = listen(connection, &shared);
    shared.change(|state| state.is_over = true);
    // A thread that is still fetching keeps the folder alive, and the process does not wait for it.
    let _ = std::fs::remove_dir_all(shared.copies.folder());
    ending
}

fn listen(connection: &Connection, shared: &Arc<Shared>) -> Result<(), Error> {
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => return Ok(()),
            Message::Request(request) => requests::start(shared, request)?,
            // The protocol has no way to refuse a notification.
            Message::Notification(notification) => _ = note(shared, notification),
            Message::Response(_) => {}
        }
    }
    Err(Error::Abandoned)
}

fn note(shared: &Shared, Notification { method, params }: Notification) -> serde_json::Result<()> {
    match method.as_str() {
        "textDocument/didOpen" => {
            open(shared, from_value::<DidOpenTextDocumentParams>(params)?.text_document)
        }
        "textDocument/didChange" => {
            let DidChangeTextDocumentParams { text_document: changed, content_changes } =
                from_value(params)?;
            shared.change(|state| {
                let uri = &changed.text_document_identifier.uri;
                if let Some(document) = state.documents.iter_mut().find(|it| it.uri == *uri) {
                    document.apply(content_changes, changed.version, shared.units);
                    state.check_again();
                }
            });
        }
        "textDocument/didClose" => {
            let uri = from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri;
            shared.change(|state| {
                state.documents.retain(|it| it.uri != uri);
                state.check_again();
            });
        }
        "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
            shared.change(|state| state.changes += 1)
        }
        _ => {}
    }
    Ok(())
}

fn open(shared: &Shared, TextDocumentItem { uri, version, text, .. }: TextDocumentItem) {
    let Some(path) = path_of(&uri).filter(|_| !shared.copies.has(&uri)) else { return };
    let index = shared.lock().index.clone().and_then(Result::ok);
    let is_covered = index.is_some_and(|index| index.covers(&path));
    let file = SourceFile::decoded(typed_name(&path), Some(path), text.into());
    shared.change(|state| {
        state.documents.retain(|it| it.uri != uri);
        state.documents.push(Document { uri, version, file });
        if !is_covered {
            state.changes += 1;
            state.change_awaited = state.changes;
        }
        state.check_again();
    });
}
