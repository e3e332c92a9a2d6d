//! Whatever is not at hand, through the fetcher.

use std::path::PathBuf;
use std::sync::Arc;

use crate::problem::Problem;
use crate::release::GitReference;
use helmloupe_text::{Files, SourceFile};

pub struct Remote;

impl Remote {
    pub fn offline() -> Self {
        Self
    }

    pub fn file(&self, _url: &str) -> Result<Arc<SourceFile>, Problem> {
        Err(Problem::not_checked("the file is not at hand", None))
    }

    pub fn repository(
        &self,
        _url: &str,
        _reference: &GitReference,
    ) -> Result<(PathBuf, Arc<dyn Files>), Problem> {
        Err(Problem::not_checked("the repository is not at hand", None))
    }
}
