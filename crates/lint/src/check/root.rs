//! Paths in the configuration start at its folder, and paths in reports at the working folder.

use std::path::{Component, Path, PathBuf};

/// Both folders, as real absolute paths.
#[derive(Clone, Debug, Default)]
pub struct Root {
    pub folder: PathBuf,
    pub working: PathBuf,
}

impl Root {
    /// A path from the configuration, as the user would type it.
    pub fn typed(&self, written: impl AsRef<Path>) -> PathBuf {
        way(&self.working, &self.folder.join(written))
    }

    /// A path that the user typed, as the configuration would write it.
    pub fn written(&self, typed: impl AsRef<Path>) -> PathBuf {
        way(&self.folder, &self.working.join(typed))
    }
}

/// The shortest relative path between two absolute ones, going by their spelling alone.
fn way(from: &Path, to: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in to.components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            part => plain.push(part),
        }
    }
    let shared = from.components().zip(plain.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf = up.chain(plain.components().skip(shared)).collect();
    match way.to_str() {
        Some("") => ".".into(),
        // Only the command line may ask for standard input.
        Some("-") => "./-".into(),
        _ => way,
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::Root;

    #[test]
    fn paths_are_translated_between_the_two_folders() {
        let root = Root { folder: "/repo".into(), working: "/repo/charts/web".into() };
        for (written, typed) in [
            ("charts/web", "."),
            ("charts/web/prod.yaml", "prod.yaml"),
            ("envs/prod.yaml", "../../envs/prod.yaml"),
            (".", "../.."),
        ] {
            assert_eq!(root.typed(written), Path::new(typed));
            assert_eq!(root.written(typed), Path::new(written));
        }
    }
}
