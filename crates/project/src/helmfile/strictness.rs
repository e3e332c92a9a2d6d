//! What helmfile refuses in a state, and a reader that is less strict would pass over.

use crate::problem::Problem;
use helmloupe_lint::check::did_you_mean;
use helmloupe_text::data::{Entry, Node};
use helmloupe_text::text;

/// All that helmfile allows at the top of a state file.
pub const STATE_KEYS: &str = "apiVersions bases chart commonLabels defaultInherit environments \
    helmBinary helmDefaults helmfiles hooks kubeContext kubeVersion kustomizeBinary llm \
    lockFilePath missingFileHandler missingFileHandlerConfig namespace releases repositories \
    templates values";

/// The keys of a release that decide what is rendered, and those that look like one of them.
const RELEASE_KEYS: &str = "apiVersions chart chartPath condition conditionTemplate inherit installed \
    installedTemplate jsonPatches kubeVersion labels name namespace forceNamespace createNamespace secrets set \
    setString setTemplate strategicMergePatches values valuesPathPrefix valuesTemplate version";
const LISTS: [&str; 7] =
    ["releases", "secrets", "set", "setString", "setTemplate", "values", "valuesTemplate"];

/// The hint for a key that is one slip from a known one. Any other may be of a later helmfile.
pub fn misspelling(key: &str, known: &str) -> Option<String> {
    let lower = key.to_lowercase();
    let is_near = |it: &&str| {
        it.len().abs_diff(key.chars().count()) <= 1
            && strsim::osa_distance(&lower, &it.to_lowercase()) <= 1
    };
    let is_known = known.split_whitespace().any(|it| it == key);
    did_you_mean(key, known.split_whitespace().filter(is_near).filter(|_| !is_known))
}

pub fn of_state(state: &Node) -> Option<Problem> {
    state.entries().iter().find_map(|entry| of_entry(entry, STATE_KEYS))
}

pub fn of_release(release: &Node) -> Option<Problem> {
    release.entries().iter().find_map(|entry| of_entry(entry, RELEASE_KEYS))
}

fn of_entry(Entry { key, value, .. }: &Entry, known: &str) -> Option<Problem> {
    let name = key.as_str()?;
    let is_no_list = LISTS.contains(&name)
        && !value.is_list()
        && !value.is_null()
        && !value.text().has_stand_in();
    let message = match misspelling(name, known) {
        Some(hint) => text!["helmfile has no key `", key.text(), "` here", hint],
        None if is_no_list => {
            text!["`", key.text(), "` must be a list, with a `-` before each item"]
        }
        None => return None,
    };
    Some(Problem::refused(message, key.place()))
}
