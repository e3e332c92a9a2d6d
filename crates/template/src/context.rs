//! What a function may ask of the render that calls it.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::SystemTime;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::limits::{Budget, Walk};
use super::trace::{Comparison, Recorder};
use super::value::WeakMap;
use super::{Helm, Host, KeyPool, Kind, Map, Trace, Value};
use helmloupe_text::data::Node;
use helmloupe_text::{Event, Origin, Text};

/// Answers `lookup`, given the API version, kind, namespace and name. `None` is "not found".
pub type Lookup = Box<dyn Fn(&str, &str, &str, &str) -> Option<Node>>;

/// Everything that a render takes from outside its templates and values.
pub struct Settings {
    /// Keep origins and a [`Trace`]. The output is the same either way.
    pub traced: bool,
    /// Make repeatable stand-ins in place of random values and keys.
    pub stand_ins: bool,
    /// Where real keys come from, if they need not be new.
    pub keys: Option<Arc<KeyPool>>,
    pub helm: Helm,
    pub now: SystemTime,
    pub cancel: Arc<AtomicBool>,
    pub lookup: Lookup,
    /// The program that runs the templates, if it is not Helm.
    pub host: Option<Rc<dyn Host>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            traced: false,
            stand_ins: false,
            keys: None,
            helm: Helm::default(),
            now: SystemTime::UNIX_EPOCH,
            cancel: Arc::default(),
            lookup: Box::new(|_, _, _, _| None),
            host: None,
        }
    }
}

pub struct Context {
    pub settings: Settings,
    pub budget: Budget,
    /// The file being rendered, then each template that is under way.
    pub(super) callers: RefCell<Vec<Text>>,
    /// How the function that is running may differ from Helm's. The evaluator adds the place.
    pub(super) difference: Cell<Option<&'static str>>,
    /// `sortAlpha` has changed a list in place. Whatever reuses results takes lists to be
    /// immutable, so from then on nothing is reused.
    pub(super) has_changed_a_list: Cell<bool>,
    recorder: RefCell<Recorder>,
    draws: RefCell<FxHashMap<[u8; 32], u64>>,
    caches: RefCell<FxHashMap<TypeId, Rc<dyn Any>>>,
    written: RefCell<Vec<WeakMap>>,
}

impl Context {
    pub fn new(settings: Settings) -> Self {
        Self {
            budget: Budget::new(Arc::clone(&settings.cancel)),
            settings,
            callers: RefCell::default(),
            difference: Cell::default(),
            has_changed_a_list: Cell::default(),
            recorder: RefCell::default(),
            draws: RefCell::default(),
            caches: RefCell::default(),
            written: RefCell::default(),
        }
    }

    /// Says that Helm's result may not be the one that the running function gives.
    pub(super) fn note_difference(&self, message: &'static str) {
        self.difference.set(Some(message));
    }

    /// This render's one `T`, such as a `RefCell` of compiled patterns.
    pub fn cache<T: Any + Default>(&self) -> Rc<T> {
        let mut caches = self.caches.borrow_mut();
        let cache = caches.entry(TypeId::of::<T>()).or_insert_with(|| Rc::new(T::default()));
        Rc::clone(cache).downcast().unwrap_or_default()
    }

    /// The seed of a stand-in. No line number goes into it, so editing a template keeps it.
    pub(super) fn seed(&self, function: &str, arguments: &[Value]) -> [u8; 32] {
        let mut hash = Sha256::new();
        // An unstable argument, such as the clock, must not make the stand-in flicker.
        let stable = arguments.iter().filter(|value| !value.origins().any(Origin::is_unstable));
        let arguments = stable.filter_map(|value| value.to_text().ok());
        for part in self.callers.borrow().iter().cloned().chain([function.into()]).chain(arguments)
        {
            hash.update(part.as_bytes());
            hash.update([0]);
        }
        let mut draws = self.draws.borrow_mut();
        let count = draws.entry(hash.clone().finalize().into()).or_default();
        *count += 1;
        hash.chain_update(count.to_le_bytes()).finalize().into()
    }

    /// Stores into a map that templates may share. Such a map can come to contain itself, so it
    /// is emptied when the render ends.
    pub fn write(&self, map: &Map, key: Text, value: Value) {
        if matches!(value.kind, Kind::Map(_) | Kind::List(_)) {
            self.written.borrow_mut().extend(map.watch());
        }
        map.insert(key, value);
    }

    #[inline]
    pub(super) fn recorder(&self) -> Option<RefMut<'_, Recorder>> {
        self.settings.traced.then(|| self.recorder.borrow_mut())
    }

    pub(super) fn take_trace(&self) -> Trace {
        self.recorder.borrow_mut().finish()
    }

    /// Records that a template fetched `value` from a list or a map.
    #[inline]
    pub(super) fn note_read(&self, value: &Value) {
        if let Some(mut recorder) = self.recorder() {
            value.origins().for_each(|origin| recorder.read(origin, false));
        }
    }

    /// Records that everything inside `value` was used.
    pub(super) fn note_whole_read(&self, value: &Value) {
        if matches!(value.kind, Kind::Map(_) | Kind::List(_))
            && let Some(mut recorder) = self.recorder()
        {
            // A value too large to walk fails in the function that uses it.
            let _ =
                value.each_part(&mut Walk::default(), &mut |origin| recorder.read(origin, true));
        }
    }

    /// Records that the map of this origin has no `key`, and returns the origin of that nothing.
    pub(super) fn note_miss(&self, map: Option<&Origin>, key: &Text) -> Option<Origin> {
        self.recorder()?.miss(map?, key)
    }

    /// The value under `key`, or the origin of its absence, recording either.
    pub(super) fn fetch(&self, map: &Map, key: &Text) -> Result<Value, Option<Origin>> {
        let value = map.get(key.as_bytes()).ok_or_else(|| self.note_miss(map.origin(), key))?;
        self.note_read(&value);
        Ok(value)
    }

    pub(super) fn note_passed_over(
        &self,
        function: &'static str,
        value: &Value,
        stand_in: Option<&Value>,
    ) {
        if let Some(mut recorder) = self.recorder() {
            for origin in value.origins() {
                recorder.pass_over(function, origin, || stand_in?.to_node().ok());
            }
        }
    }

    /// Records that `stand_in` was taken because all of `empty` were, and marks it as a fallback.
    pub(super) fn fall_back(
        &self,
        function: &'static str,
        empty: &[Value],
        stand_in: Value,
    ) -> Value {
        if !self.settings.traced || empty.is_empty() {
            return stand_in;
        }
        empty.iter().for_each(|value| self.note_passed_over(function, value, Some(&stand_in)));
        // Only a root is kept, or else a loop could chain fallbacks without end.
        let passed_over = empty.iter().flat_map(Value::origins).next().map(|origin| {
            origin.passed_over().next().filter(|_| origin.path().is_none()).unwrap_or(origin.root())
        });
        stand_in.after(|| Event::Fallback { function, passed_over: passed_over.cloned() })
    }

    /// Records a comparison, if one side is a value and the other a constant of the template.
    pub(super) fn note_comparison(&self, a: &Value, b: &Value) {
        let Some(mut recorder) = self.recorder().filter(|r| r.is_in_condition()) else { return };
        for (value, constant) in [(a, b), (b, a)] {
            if let Some(origin) = value
                .origins()
                .flat_map(|o| o.passed_over().chain([o]))
                .find(|origin| origin.path().is_some())
                && constant.path().is_none()
                && let Ok(constant) = constant.to_node()
            {
                recorder.compared(Comparison { origin: origin.root().clone(), constant });
            }
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.written.get_mut().iter().for_each(WeakMap::clear);
    }
}
