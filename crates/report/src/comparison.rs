//! What `diff` and `snapshot` add to a report. Every string here must have passed a mask.

use serde::Serialize;

use super::line_diff::DiffLine;
use super::place::{Place, place_or_nulls};
use super::shown::ShownFinding;

/// How two states of one target differ. The findings that are new are the target's own.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Comparison {
    /// Those of one resource stand together.
    pub changes: Vec<ShownChange>,
    pub restarts: Vec<Restart>,
    /// The findings that only the state before has.
    pub gone: Vec<ShownFinding>,
    /// The findings that both states have.
    pub unchanged: Vec<ShownFinding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Added,
    Removed,
    Changed,
    Moved,
}

#[derive(Clone, Debug, Serialize)]
pub struct ShownChange {
    pub resource: String,
    /// Inside the resource, through any config. Empty for the resource as a whole.
    pub path: String,
    pub kind: ChangeKind,
    pub before: Option<String>,
    pub after: Option<String>,
    /// `before` and `after` with a number in place of each mask, the same for the same secret.
    #[serde(skip)]
    pub(super) told_apart: [Option<String>; 2],
    /// The value that caused it.
    pub value: Option<String>,
    /// Whether no program will notice it. It is counted, and listed only on request.
    pub harmless: bool,
    /// Where that value was set, or else the template line that caused it.
    #[serde(flatten, serialize_with = "place_or_nulls")]
    pub place: Option<Place>,
}

/// A workload whose pods are replaced.
#[derive(Clone, Debug, Serialize)]
pub struct Restart {
    pub resource: String,
    pub reasons: Vec<String>,
}

impl Comparison {
    pub(super) fn extend(&mut self, other: &Self) {
        self.changes.extend_from_slice(&other.changes);
        self.restarts.extend_from_slice(&other.restarts);
        self.gone.extend_from_slice(&other.gone);
        self.unchanged.extend_from_slice(&other.unchanged);
    }

    pub(super) fn listed(&self, verbose: bool) -> impl Iterator<Item = &ShownChange> {
        self.changes.iter().filter(move |change| verbose || !change.harmless)
    }

    pub fn by_resource(&self) -> impl Iterator<Item = &[ShownChange]> {
        self.changes.chunk_by(|a, b| a.resource == b.resource)
    }
}

impl ChangeKind {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
            Self::Moved => "moved",
        }
    }
}

impl ShownChange {
    /// `server.root_url changed`, or `added` for a whole resource.
    pub fn title(&self) -> String {
        format!("{} {}", self.path, self.kind.word()).trim_start().to_owned()
    }

    /// `ingress.host at prod.yaml:3:9`.
    pub(super) fn cause(&self) -> Option<String> {
        let parts = self.value.clone().into_iter().chain(self.place.as_ref().map(Place::to_string));
        parts.reduce(|value, place| format!("{value} at {place}"))
    }

    /// What was and what is, at most `most` lines of it.
    pub fn lines(&self, most: usize) -> Vec<DiffLine> {
        let [before, after] = [&self.before, &self.after].map(Option::as_deref);
        let [old, new] = self.told_apart.each_ref().map(|it| it.as_deref().unwrap_or_default());
        let mut lines = match before.zip(after) {
            Some(shown) if old != new => DiffLine::between_masked(shown.into(), [old, new]),
            // Something random changed, or the line breaks at the end did.
            _ => {
                let sides = [('-', before), ('+', after)].into_iter();
                let sides =
                    sides.filter_map(|(sign, text)| Some((sign, text?.trim_end_matches('\n'))));
                sides.flat_map(|(sign, text)| DiffLine::all(sign, text)).collect()
            }
        };
        if lines.len() > most.saturating_add(1) {
            let text = format!("… {} more lines", lines.len() - most);
            lines.splice(most.., [DiffLine { sign: ' ', text }]);
        }
        lines
    }

    /// The whole change as plain text, for the formats that have nothing else.
    pub(super) fn description(&self) -> String {
        const MOST_LINES: usize = 12;
        let cause = self.cause().map(|cause| format!(" (from {cause})")).unwrap_or_default();
        let title = format!("{}: {}{cause}", self.resource, self.title());
        self.lines(MOST_LINES).iter().fold(title, |text, line| format!("{text}\n{line}"))
    }
}

impl Restart {
    pub fn description(&self) -> String {
        format!("{} restarts: {}", self.resource, self.reasons.join("; "))
    }
}
