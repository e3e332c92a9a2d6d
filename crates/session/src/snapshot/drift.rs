//! How a render differs from its snapshot.

use super::contents::Masking;
use super::{Approved, Snapshot, SnapshotError, key};
use helmloupe_analysis::consumer::{self, Choice, Found};
use helmloupe_analysis::diff::{self, Object, Pair, Weight};
use helmloupe_formats::{Reading, yaml};
use helmloupe_text::data::Node;
use helmloupe_text::{Span, Text};

/// Both are read as plain manifests, so that the same masks meet on either side.
pub struct Drift {
    approved: (Found, String),
    current: (Found, String),
}

impl Drift {
    /// Where only the approved one was made with a key, its secrets are not compared.
    pub(super) fn between(
        approved: &Approved,
        (current, masking): (&Snapshot, &Masking<'_>),
        consumers: &[Choice],
    ) -> Result<Self, SnapshotError> {
        let file = match (&approved.header.key_id, &current.header.key_id) {
            (Some(_), None) => approved.file.edited(key::without_tags(approved.file.bytes())),
            _ => approved.file.clone(),
        };
        let reading = yaml::read_kubernetes(&Text::of_file(&file));
        if let Some(error) = reading.error {
            let place = Span::new(&file, error.range).to_string();
            return Err(SnapshotError::Damaged {
                place,
                cause: error.message.to_str().into_owned(),
            });
        }
        let found = |documents: &[Node]| {
            let reading = Reading { documents: documents.to_vec(), ..Reading::default() };
            consumer::discover([("", &Text::EMPTY, &reading)], consumers)
        };
        let resources = reading.documents.get(1..).unwrap_or_default();
        let resources = match approved.header.version() {
            1 => found(&masking.migrated(resources)),
            _ => found(resources),
        };
        Ok(Self {
            approved: (resources, approved.header.namespace.clone()),
            current: (found(&current.resources), current.header.namespace.clone()),
        })
    }

    pub fn pairs(&self) -> Vec<Pair<'_>> {
        let [before, after] = [&self.approved, &self.current]
            .map(|(found, namespace)| Object::all_in(&found.resources, &found.configs, namespace));
        let mut pairs = diff::pairs(&before, &after);
        for change in pairs.iter_mut().flat_map(|pair| &mut pair.changes) {
            change.cause = diff::presumed_cause(change);
            // Whatever fails the comparison must be listed.
            if change.is_reported() {
                change.weight = Weight::Real;
            }
        }
        pairs
    }
}
