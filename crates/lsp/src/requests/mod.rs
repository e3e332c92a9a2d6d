//! Answering requests, each on a thread of its own.

mod actions;
mod commands;
mod completion;
mod cursor;
mod hover;
mod navigation;
mod symbols;

use std::sync::Arc;

use gen_lsp_types::Uri;
use lsp_server::{ErrorCode, Request, RequestId, Response};
use serde_json::{Value, from_value, json};

use crate::state::{BUG, Shared, State, guarded, spawn};
use cursor::{Answer, Context, Failure};

pub fn capabilities() -> Value {
    json!({
        "hoverProvider": true,
        "completionProvider": {"triggerCharacters": [".", "\""]},
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": {"prepareProvider": true},
        "documentSymbolProvider": true,
        "codeActionProvider": {"codeActionKinds": ["quickfix", "source"]},
        "executeCommandProvider": {"commands": [commands::RENDER, commands::DIFF]},
    })
}

type Handler = fn(&Context<'_>, Value) -> Answer;

/// With whether it needs the newest edit checked. Completion must not wait for that.
fn handler(method: &str) -> Option<(Handler, bool)> {
    Some(match method {
        "textDocument/completion" => (completion::complete, false),
        "textDocument/documentSymbol" => (symbols::list, false),
        "textDocument/hover" => (hover::hover, true),
        "textDocument/definition" => (navigation::definition, true),
        "textDocument/references" => (navigation::references, true),
        "textDocument/prepareRename" => (navigation::prepare_rename, true),
        "textDocument/rename" => (navigation::rename, true),
        "textDocument/codeAction" => (actions::list, true),
        "workspace/executeCommand" => (commands::run, true),
        _ => return None,
    })
}

pub fn start(shared: &Arc<Shared>, Request { id, method, params }: Request) -> std::io::Result<()> {
    let Some((handler, needs_check)) = handler(&method) else {
        let message = format!("helmloupe does not answer {method}");
        shared.client.send(Response::new_err(id, ErrorCode::MethodNotFound as i32, message));
        return Ok(());
    };
    let uri = [&params["textDocument"]["uri"], &params["arguments"][0]]
        .into_iter()
        .find_map(|it| from_value::<Uri>(it.clone()).ok());
    let state = shared.lock();
    let (edits, document) =
        (state.edits, state.documents.iter().find(|it| Some(&it.uri) == uri.as_ref()).cloned());
    drop(state);
    let shared = Arc::clone(shared);
    spawn(move || {
        let work = || {
            let Some(document) = document else { return Ok(Value::Null) };
            let name = document.file.name();
            let is_ready = |it: &State| {
                it.edits_checked >= edits || (!needs_check && it.scene.file(name).is_some())
            };
            let Some(state) = shared.wait_for(is_ready) else { return Ok(Value::Null) };
            let (scene, documents) = (Arc::clone(&state.scene), state.documents.clone());
            drop(state);
            let Some(open) = scene.file(name) else { return Ok(Value::Null) };
            if needs_check && !Arc::ptr_eq(&open.file, &document.file) {
                return Err(Failure(
                    ErrorCode::ContentModified,
                    "the file has changed since".into(),
                ));
            }
            let locator = shared.locator(&documents);
            handler(&Context { client: &shared.client, locator, document: &document, open }, params)
        };
        shared.client.send(response(id, work));
    })
}

fn response(id: RequestId, work: impl FnOnce() -> Answer) -> Response {
    match guarded(work).unwrap_or(Err(Failure(ErrorCode::InternalError, BUG.into()))) {
        Ok(result) => Response::new_ok(id, result),
        Err(Failure(code, message)) => Response::new_err(id, code as i32, message),
    }
}

#[cfg(test)]
mod tests {
    use super::{ErrorCode, response};

    #[test]
    fn a_panic_becomes_the_error_of_its_request() {
        let error = response(7.into(), || panic!("a bug")).response_result.unwrap_err();
        assert_eq!(error.code, ErrorCode::InternalError as i32);
    }
}
