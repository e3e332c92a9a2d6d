//! The two loops that keep the index and the scene up to date.

use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};

use gen_lsp_types::MessageType;
use serde_json::json;

use crate::diagnostics::Published;
use crate::state::{BUG, Shared, guarded};
use crate::watch::Watch;
use helmloupe_project::fetch::Progress;
use helmloupe_project::{Problem, Project, Request};
use helmloupe_report::{Mask, inert};
use helmloupe_session::live::{Index, Scene};
use helmloupe_text::cores;

/// The old index serves until the new one is ready.
pub fn index(shared: &Arc<Shared>, request: &Request) {
    let token = Arc::new(AtomicI32::new(0));
    let open = || {
        let (shared, token) = (Arc::downgrade(shared), Arc::clone(&token));
        Project::open_with(
            request.clone(),
            Arc::new(move |event| {
                if let (Progress::Started(url), Some(shared)) = (event, shared.upgrade()) {
                    let value =
                        json!({"kind": "report", "message": format!("fetching {}", inert(url))});
                    shared.client.report(token.load(Ordering::Relaxed), value);
                }
            }),
        )
    };
    let (mut watch, mut project) = (Watch::new(shared), None::<Project>);
    while let Some(state) = shared.wait_for(|it| it.changes > it.changes_indexed) {
        let changes = state.changes;
        let paths = Vec::from_iter(
            state.documents.iter().filter_map(|it| it.file.disk_path().map(Into::into)),
        );
        drop(state);
        let progress = shared.client.begin("Finding releases");
        token.store(progress.token(), Ordering::Relaxed);
        let index = guarded(|| {
            let fresh = project.as_ref().map_or_else(open, Project::reloaded)?;
            Index::of(project.insert(fresh).clone(), &paths).map(Arc::new)
        });
        let index = index.unwrap_or_else(|| Err(Problem::unusable(BUG)));
        drop(progress);
        match &index {
            Ok(index) => watch.add(index.folders()),
            Err(problem) => {
                let mask = Mask::of(None, false);
                let place =
                    problem.span.as_ref().map(|it| format!("{}: ", mask.name(&it.to_string())));
                let message = mask.message(&problem.message, problem.span.as_ref());
                shared.client.tell(MessageType::Error, &(place.unwrap_or_default() + &message));
            }
        }
        let old = shared.change(|state| {
            state.changes_indexed = changes;
            state.check_again();
            state.index.replace(index)
        });
        drop(old);
    }
}

pub fn check(shared: &Shared) {
    let mut published = Published::default();
    while let Some(state) =
        shared.wait_for(|it| it.edits > it.edits_checked && it.changes_indexed >= it.change_awaited)
    {
        let (edits, documents, index) = (state.edits, state.documents.clone(), state.index.clone());
        let (earlier, cancel) = (Arc::clone(&state.scene), Arc::clone(&state.cancel));
        drop(state);
        let files = Vec::from_iter(documents.iter().map(|it| Arc::clone(&it.file)));
        let work = || {
            let scene = match &index {
                Some(Ok(index)) => earlier.next(index, &files, &cancel)?,
                _ => Scene::default(),
            };
            let failure = index.as_ref().and_then(|it| it.as_ref().err());
            published.replace(shared, &documents, &scene, failure);
            Some(Arc::new(scene))
        };
        let scene = match guarded(work) {
            Some(Some(scene)) => scene,
            Some(None) => continue,
            None => {
                shared
                    .client
                    .tell(MessageType::Error, &format!("{BUG}; the findings may be out of date"));
                Arc::clone(&earlier)
            }
        };
        shared.change(|state| (state.scene, state.edits_checked) = (scene, edits));
        cores::drop_aside(earlier);
    }
}
