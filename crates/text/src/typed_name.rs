//! How messages name a file.

use std::path::Path;

/// A path as the user would type it.
pub fn typed_name(path: &Path) -> String {
    match path.to_str().filter(|it| !it.starts_with('.')) {
        Some(name) => name.into(),
        None => path.strip_prefix(".").unwrap_or(path).to_string_lossy().into_owned(),
    }
}
