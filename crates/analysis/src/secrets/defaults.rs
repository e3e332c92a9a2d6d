//! The secrets among a chart's own values. It has thousands and a report quotes a few, so they are
//! worked out when they are asked for.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::Secrets;
use super::landing::Landings;
use helmloupe_text::{Layer, Origin, SourceFile, ValueOrigin, ValuePath};

pub struct Defaults {
    values: Vec<Origin>,
    /// The names of the files that they are typed in.
    files: FxHashSet<String>,
    landings: Arc<Landings>,
    references: FxHashSet<ValuePath>,
    all: OnceLock<Secrets>,
}

impl Defaults {
    pub fn new(landings: Arc<Landings>, references: FxHashSet<ValuePath>) -> Self {
        let (values, files, all) = Default::default();
        Self { values, files, landings, references, all }
    }

    pub fn add(&mut self, origin: &Origin, value: &ValueOrigin) {
        if value.typed.is_empty() {
            return;
        }
        let files = value.typed.origins().filter_map(Origin::file);
        for file in files.chain(value.span.as_ref().map(|span| &span.file)) {
            if !self.files.contains(file.name()) {
                self.files.insert(file.name().into());
            }
        }
        self.values.push(origin.clone());
    }

    pub fn lands_as_secret(&self, path: &ValuePath) -> bool {
        self.landings.is_secret(path)
    }

    /// All of them, if any can be spelt in this file.
    pub fn all_for(&self, file: &SourceFile) -> Option<&Secrets> {
        let gather = || {
            let mut all = Secrets { references: self.references.clone(), ..Secrets::default() };
            self.values.iter().filter_map(Origin::value).for_each(|it| all.note_value(it));
            self.landings.secrets_of(Layer::Default).for_each(|it| all.note_landed(it));
            all
        };
        self.files.contains(file.name()).then(|| self.all.get_or_init(gather))
    }
}
