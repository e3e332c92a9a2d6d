//! The APIs of a real cluster, and what templates have asked about them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashSet;

/// A release's cluster gains APIs from other releases, which are known only once all have been
/// rendered. Its first render still holds if it asked about none of those.
#[derive(Clone, Debug)]
pub struct ServedApis {
    all: Arc<[String]>,
    questions: Arc<Mutex<Questions>>,
}

#[derive(Debug, Default)]
pub(super) struct Questions {
    names: FxHashSet<String>,
    is_whole_list: bool,
}

impl Questions {
    /// `None` for a use of the whole list.
    pub fn note(&mut self, name: Option<&str>) {
        match name {
            Some(name) => _ = self.names.insert(name.into()),
            None => self.is_whole_list = true,
        }
    }

    pub fn add_all(&mut self, other: &Self) {
        self.names.extend(other.names.iter().cloned());
        self.is_whole_list |= other.is_whole_list;
    }

    pub fn are_answered_alike(&self, one: &ServedApis, other: &ServedApis) -> bool {
        let is_same = |name| one.all.contains(name) == other.all.contains(name);
        if self.is_whole_list { one.all == other.all } else { self.names.iter().all(is_same) }
    }
}

impl<All: Into<Arc<[String]>>> From<All> for ServedApis {
    fn from(all: All) -> Self {
        Self { all: all.into(), questions: Arc::default() }
    }
}

impl ServedApis {
    /// The two share their record of questions.
    pub fn and<'a>(&'a self, more: impl IntoIterator<Item = &'a String>) -> Self {
        let mut more = more.into_iter().peekable();
        match more.peek() {
            None => self.clone(),
            Some(_) => Self { all: self.all.iter().chain(more).cloned().collect(), ..self.clone() },
        }
    }

    pub fn was_asked(&self) -> bool {
        let questions = self.questions();
        questions.is_whole_list || !questions.names.is_empty()
    }

    /// Whether no render with either could have told it from the other.
    pub fn answers_as(&self, other: &Self) -> bool {
        self.all == other.all
            || (Arc::ptr_eq(&self.questions, &other.questions)
                && self.questions().are_answered_alike(self, other))
    }

    pub(super) fn questions(&self) -> MutexGuard<'_, Questions> {
        self.questions.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn all(&self) -> &[String] {
        &self.all
    }
}
