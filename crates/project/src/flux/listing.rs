//! Which kustomizations list a file, as far as can be seen without building them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::inventory::File;
use crate::kustomize::tree::{items, word};
use crate::reader::Reader;

#[derive(Default)]
pub struct Listing {
    /// For a file or a folder, the folders whose kustomizations name it.
    parents: FxHashMap<PathBuf, Vec<PathBuf>>,
    components: FxHashSet<PathBuf>,
    /// The files that are named as patches.
    patches: FxHashSet<PathBuf>,
}

impl Listing {
    pub fn of<'a>(files: impl Iterator<Item = &'a File>, reader: &Reader) -> Self {
        let mut listing = Self::default();
        for file in files.filter(|it| it.is_kustomization()) {
            let Some(root) = file.documents().unwrap_or_default().into_iter().next() else {
                continue;
            };
            let paths = |keys: &'static [&str]| {
                let all = keys.iter().flat_map(|key| items(&root, &[key]));
                all.filter_map(|it| it.get("path").unwrap_or(it).as_str())
                    .map(|it| reader.join(file.folder(), it))
            };
            for path in paths(&["resources", "bases", "components"]) {
                listing.parents.entry(path).or_default().push(file.folder().into());
            }
            listing.patches.extend(paths(&["patches", "patchesStrategicMerge"]));
            if word(&root, &["kind"]) == "Component" {
                listing.components.insert(file.folder().into());
            }
        }
        listing
    }

    pub fn is_patch(&self, path: &Path) -> bool {
        self.patches.contains(path)
    }

    /// The folders whose builds take in a file or a folder.
    pub fn above(&self, path: &Path) -> BTreeSet<&Path> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![path.to_owned()]);
        while let Some(path) = pending.pop() {
            let parents = self.parents.get(&path).into_iter().flatten().map(PathBuf::as_path);
            pending.extend(parents.filter(|parent| found.insert(*parent)).map(Into::into));
        }
        found
    }

    /// Those of them that are meant to be built: the overlays, and not their bases.
    pub fn tops(&self, path: &Path) -> Vec<&Path> {
        let is_top = |it: &&Path| !self.parents.contains_key(*it) && !self.components.contains(*it);
        self.above(path).into_iter().filter(is_top).collect()
    }
}
