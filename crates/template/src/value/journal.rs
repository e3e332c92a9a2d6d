//! What one file's run learnt from the maps and lists that were there before it.
//!
//! A run depends on nothing else that an edit to the values can change. So if the same questions
//! get the same answers from another render's maps, the run would give the same result there.

use std::cell::{Cell, RefCell};
use std::mem::discriminant;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Kind, ListType, MapType, Object, Value};
use helmloupe_text::data::Node;
use helmloupe_text::{Origin, Text};

/// A question, or a part of the answer to the last one.
#[derive(Clone, Debug)]
pub enum Note {
    /// Put to the container of this number.
    Asked(usize, Question),
    Found(Found, Option<Origin>),
    Count(usize),
    Tree(Option<Node>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    Key(Text),
    Contents,
    Length,
    IsEmpty,
    Untouched,
}

/// A value without what is inside it.
#[derive(Clone, Debug)]
pub enum Found {
    Plain(Plain),
    /// With its Go type.
    Text(Text, &'static str),
    /// With the origin of the map itself, whichever value holds it.
    Map(Plain, Option<Origin>),
}

impl Found {
    /// Its number, if it is a map or a list.
    pub(super) fn number(&self) -> Option<usize> {
        match self {
            Self::Plain(Plain::List { number, .. }) | Self::Map(Plain::Map { number, .. }, _) => {
                Some(*number)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Plain {
    /// Its type, and the bits of its value.
    Scalar(std::mem::Discriminant<Kind>, u64),
    List {
        number: usize,
        go_type: ListType,
        is_nil: bool,
        is_empty: bool,
    },
    Map {
        number: usize,
        go_type: MapType,
        is_nil: bool,
    },
    BuiltIn(usize),
}

#[derive(Default)]
pub struct Journal {
    /// The numbers of the objects that every render of the chart makes alike, by their addresses.
    built_ins: FxHashMap<usize, usize>,
    /// The maps and lists met so far. Each one's position is its number.
    containers: RefCell<Vec<Value>>,
    notes: RefCell<Vec<Note>>,
    /// The run changed what others may see, or met something that cannot be compared.
    is_spoilt: Cell<bool>,
}

/// How a map or a list tells the journal what it is asked.
#[derive(Default)]
pub(super) struct Witness(RefCell<Option<Box<Visit>>>);

struct Visit {
    journal: Rc<Journal>,
    number: usize,
    asked: FxHashSet<Question>,
    /// Which of a map's entries were asked for, by their positions. Cheaper than `asked`.
    fetched: Vec<bool>,
}

/// Writes down the answer to a question.
pub(super) struct Answer(Rc<Journal>);

impl Witness {
    /// `None` unless this container has met the journal, and the question is new.
    #[inline]
    pub fn ask(&self, question: impl FnOnce() -> Question) -> Option<Answer> {
        let mut visit = self.0.borrow_mut();
        let (visit, question) = (visit.as_mut()?, question());
        visit.asked.insert(question.clone()).then(|| visit.begin(question))?
    }

    /// As [`ask`](Self::ask), for the key that a map has at this position.
    #[inline]
    pub fn ask_for(&self, position: usize, key: &Text) -> Option<Answer> {
        let mut visit = self.0.borrow_mut();
        let visit = visit.as_mut()?;
        if visit.fetched.len() <= position {
            visit.fetched.resize((position + 1).next_multiple_of(64), false);
        }
        let is_new = !std::mem::replace(&mut visit.fetched[position], true);
        is_new.then(|| visit.begin(Question::Key(key.clone())))?
    }

    pub fn note_write(&self) {
        if let Some(visit) = &*self.0.borrow() {
            visit.journal.is_spoilt.set(true);
        }
    }
}

impl Visit {
    fn begin(&self, question: Question) -> Option<Answer> {
        if self.journal.is_spoilt.get() {
            return None;
        }
        let answer = Answer(Rc::clone(&self.journal));
        answer.note(Note::Asked(self.number, question));
        Some(answer)
    }
}

impl Answer {
    pub fn note(&self, note: Note) {
        self.0.notes.borrow_mut().push(note);
    }

    pub fn found(&self, value: &Value) {
        match self.0.found(value, |witness| self.meet(value, witness)) {
            Some(found) => self.note(Note::Found(found, value.origin.clone())),
            None => self.0.is_spoilt.set(true),
        }
    }

    fn meet(&self, container: &Value, witness: &Witness) -> usize {
        let mut visit = witness.0.borrow_mut();
        let visit = visit.get_or_insert_with(|| {
            let mut containers = self.0.containers.borrow_mut();
            containers.push(container.clone());
            let (journal, number) = (Rc::clone(&self.0), containers.len() - 1);
            Box::new(Visit { journal, number, asked: FxHashSet::default(), fetched: Vec::new() })
        });
        visit.number
    }
}

fn address(object: &Rc<dyn Object>) -> usize {
    Rc::as_ptr(object).cast::<()>() as usize
}

impl Journal {
    /// The objects among `built_ins` must outlive it.
    pub fn new(built_ins: &[Value]) -> Rc<Self> {
        let numbered = built_ins.iter().enumerate().filter_map(|(at, value)| match &value.kind {
            Kind::Object(object) => Some((address(object), at)),
            _ => None,
        });
        Rc::new(Self { built_ins: numbered.collect(), ..Self::default() })
    }

    /// Starts to note what is asked of `dot`, and of all that is reached through it.
    pub fn open(self: &Rc<Self>, dot: &Value) {
        Answer(Rc::clone(self)).found(dot);
    }

    /// The notes, unless they are not enough to tell whether the run would repeat itself.
    pub fn close(&self) -> Option<Vec<Note>> {
        for container in self.containers.take() {
            match &container.kind {
                Kind::List(list) => drop(list.witness().0.take()),
                Kind::Map(map) => drop(map.witness().0.take()),
                _ => {}
            }
        }
        let notes = self.notes.take();
        (!self.is_spoilt.take()).then_some(notes)
    }

    /// `None` for what cannot be compared. `number` gives that of a map or a list.
    pub(super) fn found(&self, value: &Value, number: impl Fn(&Witness) -> usize) -> Option<Found> {
        Some(match &value.kind {
            Kind::String(text) | Kind::Bytes(text) => Found::Text(text.clone(), value.type_name()),
            Kind::Map(map) => Found::Map(self.plain(value, number)?, map.origin().cloned()),
            _ => Found::Plain(self.plain(value, number)?),
        })
    }

    #[inline]
    pub(super) fn plain(&self, value: &Value, number: impl Fn(&Witness) -> usize) -> Option<Plain> {
        let scalar = |bits| Plain::Scalar(discriminant(&value.kind), bits);
        Some(match &value.kind {
            Kind::Nil { boxed: truth } | Kind::Bool(truth) => scalar(u64::from(*truth)),
            Kind::Int(number) | Kind::Int64(number) => scalar(number.cast_unsigned()),
            Kind::Uint64(number) => scalar(*number),
            Kind::Byte(number) => scalar(u64::from(*number)),
            Kind::Float(number) => scalar(number.to_bits()),
            Kind::String(_) | Kind::Bytes(_) => return None,
            Kind::List(list) => Plain::List {
                number: number(list.witness()),
                go_type: list.go_type(),
                is_nil: list.is_nil(),
                is_empty: list.is_empty(),
            },
            Kind::Map(map) => Plain::Map {
                number: number(map.witness()),
                go_type: map.go_type(),
                is_nil: map.is_nil(),
            },
            Kind::Object(object) => Plain::BuiltIn(*self.built_ins.get(&address(object))?),
        })
    }
}
