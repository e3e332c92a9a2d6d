//! Putting the questions of an earlier run to another render's maps.

use super::journal::{Found, Journal, Note, Question};
use super::{Kind, Value};
use helmloupe_text::{Event, Origin, Rebase};

/// The answers agree, but for where the values were typed.
pub struct Replayed {
    /// From the earlier origins to this render's.
    pub rebase: Rebase,
    /// The notes that have other origins now, by their positions.
    renewed: Vec<(usize, Note)>,
}

impl Replayed {
    /// What a run in this render would have noted.
    pub fn notes(self, earlier: &[Note]) -> Vec<Note> {
        let mut notes = earlier.to_vec();
        self.renewed.into_iter().for_each(|(at, note)| notes[at] = note);
        notes
    }
}

struct Replay<'a> {
    journal: &'a Journal,
    earlier: &'a [Note],
    /// The next note to compare.
    at: usize,
    /// The maps and lists met so far, by their numbers.
    containers: Vec<Value>,
    /// The origins that were met again as they were. Nearly all are, so they stay out of the rebase.
    unmoved: Vec<usize>,
    result: Replayed,
}

impl Journal {
    /// `None` if a run with this `dot` could go another way than the `earlier` one.
    pub fn replay(&self, dot: &Value, earlier: &[Note]) -> Option<Replayed> {
        let (containers, unmoved) = (Vec::new(), Vec::with_capacity(2 * earlier.len()));
        let result = Replayed { rebase: Rebase::default(), renewed: Vec::new() };
        let mut replay = Replay { journal: self, earlier, at: 0, containers, unmoved, result };
        replay.found(dot)?;
        while let Some(note) = replay.next() {
            let Note::Asked(number, question) = note else { return None };
            replay.ask(*number, question)?;
        }
        let Replay { unmoved, result, .. } = replay;
        (!unmoved.iter().any(|id| result.rebase.moves(*id))).then_some(result)
    }
}

impl<'a> Replay<'a> {
    fn next(&mut self) -> Option<&'a Note> {
        self.at += 1;
        self.earlier.get(self.at - 1)
    }

    fn ask(&mut self, number: usize, question: &Question) -> Option<()> {
        let container = self.containers.get(number)?;
        match (&container.kind, question) {
            (Kind::Map(map), Question::Key(key)) => match map.get(key.as_bytes()) {
                Some(value) => self.found(&value),
                None => self.count(0),
            },
            (Kind::Map(map), Question::Contents) => {
                let entries = map.unsorted_entries();
                self.count(entries.len())?;
                let mut parts = entries.into_iter().flat_map(|(key, value)| [key.into(), value]);
                parts.try_for_each(|part| self.found(&part))
            }
            (Kind::Map(map), Question::Length) => self.count(map.len()),
            (Kind::Map(map), Question::IsEmpty) => self.count(usize::from(!map.is_empty())),
            (Kind::List(list), Question::Contents) => {
                let list = list.clone();
                self.count(list.len())?;
                list.iter().try_for_each(|item| self.found(item))
            }
            _ => match (container.untouched(), self.next()?) {
                (None, Note::Tree(None)) => Some(()),
                (Some(new), Note::Tree(Some(old))) if old.is(&new) => Some(()),
                (Some(new), Note::Tree(Some(old))) => {
                    old.pair_with(&new, &mut self.result.rebase, same_value).then_some(())?;
                    self.renew(Note::Tree(Some(new)))
                }
                _ => None,
            },
        }
    }

    fn count(&mut self, count: usize) -> Option<()> {
        matches!(self.next()?, Note::Count(old) if *old == count).then_some(())
    }

    fn renew(&mut self, note: Note) -> Option<()> {
        self.result.renewed.push((self.at - 1, note));
        Some(())
    }

    fn found(&mut self, value: &Value) -> Option<()> {
        let Note::Found(old, old_origin) = self.next()? else { return None };
        let mut has_moved = self.pair(old_origin.as_ref(), value.origin.as_ref())?;
        let number = old.number().unwrap_or_default();
        match (old, &value.kind) {
            (Found::Text(old, go_type), Kind::String(new) | Kind::Bytes(new)) => {
                (*go_type == value.type_name()).then_some(())?;
                if old.id() != new.id() {
                    self.result.rebase.pair_runs(old, new, same_value).then_some(())?;
                    has_moved |= !new.runs().is_empty();
                }
            }
            (Found::Plain(plain) | Found::Map(plain, _), _) => {
                (*plain == self.journal.plain(value, |_| number)?).then_some(())?;
            }
            _ => return None,
        }
        if let (Found::Map(_, old), Some(map)) = (old, value.as_map()) {
            has_moved |= self.pair(old.as_ref(), map.origin())?;
        }
        if old.number().is_some() {
            self.meet(number, value)?;
        }
        match has_moved {
            true => self
                .renew(Note::Found(self.journal.found(value, |_| number)?, value.origin.clone())),
            false => Some(()),
        }
    }

    /// What was one map or list, reached in two ways, was asked each question only once.
    fn meet(&mut self, number: usize, container: &Value) -> Option<()> {
        match self.containers.get(number).map(|known| (&known.kind, &container.kind)) {
            Some((Kind::Map(known), Kind::Map(map))) => known.is(map),
            Some((Kind::List(known), Kind::List(list))) => known.id() == list.id(),
            Some(_) => false,
            None => {
                self.containers.push(container.clone());
                number + 1 == self.containers.len()
            }
        }
        .then_some(())
    }

    /// Whether the origin has moved, or `None` if it is another value's.
    fn pair(&mut self, old: Option<&Origin>, new: Option<&Origin>) -> Option<bool> {
        if old == new {
            self.unmoved.extend(old.map(Origin::id));
            return Some(false);
        }
        self.result.rebase.pair(old, new, same_value).then_some(true)
    }
}

/// Whether both are one value as it was supplied, wherever it was typed.
fn same_value(old: &Origin, new: &Origin) -> bool {
    let (Event::Value(old), Event::Value(new)) = (old.event(), new.event()) else { return false };
    (old.role, old.password_like) == (new.role, new.password_like)
        && old.typed == new.typed
        && old.path == new.path
}
