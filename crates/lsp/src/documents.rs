//! The files that are open in the editor.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{TextDocumentContentChangeEvent as Change, Uri};

use crate::positions::Units;
use helmloupe_lint::check::Root;
use helmloupe_text::SourceFile;

#[derive(Clone)]
pub struct Document {
    /// As the client spells it.
    pub uri: Uri,
    pub version: i32,
    pub file: Arc<SourceFile>,
}

pub fn absolute_path(uri: &Uri) -> Option<PathBuf> {
    url::Url::parse(uri.as_ref()).ok()?.to_file_path().ok()
}

/// From the working folder, which is how a project names its files.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let path = absolute_path(uri)?;
    let folder = path.parent()?.canonicalize().ok()?;
    let working = Path::new(".").canonicalize().ok()?;
    Some(Root { folder, working }.typed(path.file_name()?))
}

impl Document {
    pub fn apply(&mut self, changes: Vec<Change>, version: i32, units: Units) {
        self.version = version;
        for change in changes {
            self.file = match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => {
                    self.file.edited(whole.text)
                }
                Change::TextDocumentContentChangePartial(part) => {
                    let [start, end] =
                        [part.range.start, part.range.end].map(|it| units.offset(&self.file, it));
                    let old = self.file.bytes();
                    self.file.edited(
                        [&old[..start], part.text.as_bytes(), &old[end.max(start)..]].concat(),
                    )
                }
            };
        }
    }
}
