//! The values that templates compute with: Go's, as far as a template can tell.

mod age;
mod census;
mod entries;
mod frozen;
mod journal;
mod list;
mod map;
mod object;
mod replay;

use std::any::Any;
use std::rc::Rc;

pub use age::{Validity, Watch};
pub use census::containers_alive;
pub use journal::{Journal, Note};
pub use list::{List, ListType};
pub use map::{Map, MapType, WeakMap};
pub use object::Object;

use helmloupe_text::{Event, Origin, Text, ValuePath};

// With a tag of one byte, the rest is copied in odd pieces that the processor cannot forward.
#[derive(Clone)]
#[repr(u64)]
pub enum Kind {
    /// Go tells a nil that sits in a map or a list (`boxed`) from no value at all. The first has
    /// no fields and suits no typed parameter; a pipeline turns it into the second.
    Nil {
        boxed: bool,
    },
    Bool(bool),
    /// Go's `int`: literals, `len`, `int`.
    Int(i64),
    /// `--set` and arithmetic.
    Int64(i64),
    Uint64(u64),
    Byte(u8),
    Float(f64),
    String(Text),
    /// Go's `[]byte`.
    Bytes(Text),
    List(List),
    Map(Map),
    Object(Rc<dyn Object>),
}

#[derive(Clone)]
pub struct Value {
    pub kind: Kind,
    /// Where it came from as a whole. A string that has runs is described by those instead.
    pub origin: Option<Origin>,
}

impl Value {
    pub const NIL: Self = Self::new(Kind::Nil { boxed: false });

    pub const fn new(kind: Kind) -> Self {
        Self { kind, origin: None }
    }

    /// Go's `int`. `Value::from(i64)` is its `int64`.
    pub const fn int(number: i64) -> Self {
        Self::new(Kind::Int(number))
    }

    pub fn object(object: impl Object) -> Self {
        Self::new(Kind::Object(Rc::new(object)))
    }

    pub fn with_origin(self, origin: Option<Origin>) -> Self {
        Self { origin, ..self }
    }

    pub fn is_nil(&self) -> bool {
        matches!(self.kind, Kind::Nil { .. })
    }

    pub fn as_text(&self) -> Option<&Text> {
        match &self.kind {
            Kind::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn into_text(self) -> Option<Text> {
        match self.kind {
            Kind::String(text) => Some(text),
            _ => None,
        }
    }

    /// The number, if it is of any integer type.
    pub fn as_integer(&self) -> Option<i128> {
        match &self.kind {
            Kind::Int(number) | Kind::Int64(number) => Some((*number).into()),
            Kind::Uint64(number) => Some((*number).into()),
            Kind::Byte(number) => Some((*number).into()),
            Kind::Object(object) => object.underlying()?.as_integer(),
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<&Map> {
        match &self.kind {
            Kind::Map(map) => Some(map),
            _ => None,
        }
    }

    /// The items, if it is of any slice type.
    pub fn to_list(&self) -> Option<List> {
        match &self.kind {
            Kind::List(list) => Some(list.clone()),
            Kind::Bytes(bytes) => {
                let bytes = bytes.as_bytes().iter().map(|byte| Self::new(Kind::Byte(*byte)));
                Some(List::new(ListType::Other("[]uint8"), bytes.collect()))
            }
            Kind::Object(object) => object.underlying()?.to_list(),
            _ => None,
        }
    }

    pub fn as_object<T: Object>(&self) -> Option<&T> {
        match &self.kind {
            Kind::Object(object) => (&**object as &dyn Any).downcast_ref(),
            _ => None,
        }
    }

    /// The map, list or scalar beneath a named type, or else the value itself.
    pub fn underlying(&self) -> Self {
        match &self.kind {
            Kind::Object(object) => object.underlying().unwrap_or_else(|| self.clone()),
            _ => self.clone(),
        }
    }

    /// Whether `if` takes it. Sprig's `empty` is the opposite.
    pub fn is_true(&self) -> bool {
        match &self.kind {
            Kind::Nil { .. } => false,
            Kind::Bool(truth) => *truth,
            Kind::Int(number) | Kind::Int64(number) => *number != 0,
            Kind::Uint64(number) => *number != 0,
            Kind::Byte(number) => *number != 0,
            Kind::Float(number) => *number != 0.0,
            Kind::String(text) | Kind::Bytes(text) => !text.is_empty(),
            Kind::List(list) => !list.is_empty(),
            Kind::Map(map) => !map.is_empty(),
            Kind::Object(object) => object.is_true(),
        }
    }

    /// What `%T` prints.
    pub fn type_name(&self) -> &'static str {
        match &self.kind {
            Kind::Nil { .. } => "<nil>",
            Kind::Bool(_) => "bool",
            Kind::Int(_) => "int",
            Kind::Int64(_) => "int64",
            Kind::Uint64(_) => "uint64",
            Kind::Byte(_) => "uint8",
            Kind::Float(_) => "float64",
            Kind::String(_) => "string",
            Kind::Bytes(_) => "[]uint8",
            Kind::List(list) => list.go_type().name(),
            Kind::Map(map) => map.go_type().name(),
            Kind::Object(object) => object.type_name(),
        }
    }

    /// What `kindOf` prints.
    pub fn kind_name(&self) -> &'static str {
        match &self.kind {
            Kind::Nil { .. } => "invalid",
            Kind::Bytes(_) | Kind::List(_) => "slice",
            Kind::Map(_) => "map",
            Kind::Object(object) if object.type_name().starts_with('*') => "ptr",
            Kind::Object(object) => object.underlying().map_or("struct", |v| v.kind_name()),
            _ => self.type_name(),
        }
    }

    /// The origins of a string's runs, or else its own. Those of items are not included.
    pub fn origins(&self) -> impl Iterator<Item = &Origin> {
        let runs = match &self.kind {
            Kind::String(text) | Kind::Bytes(text) => text.runs(),
            _ => &[],
        };
        runs.iter().map(|run| &run.origin).chain(self.origin.as_ref().filter(|_| runs.is_empty()))
    }

    /// Where in the values it is, or was looked for.
    pub fn path(&self) -> Option<&ValuePath> {
        self.origins().find_map(Origin::path)
    }

    /// The same value with one more event in its history.
    pub fn after(self, event: impl Fn() -> Event) -> Self {
        let next = |earlier: Option<&Origin>| Some(Origin::after(earlier, event()));
        match &self.kind {
            Kind::String(text) if !text.is_empty() => text.map_origins(next).into(),
            _ => Self { origin: next(self.origin.as_ref()), kind: self.kind },
        }
    }

    /// Marks a nil as held by a map or a list, or as no value at all.
    #[inline]
    pub(super) fn boxed(mut self, held: bool) -> Self {
        self.set_boxed(held);
        self
    }

    #[inline]
    pub(super) fn set_boxed(&mut self, held: bool) {
        if let Kind::Nil { boxed } = &mut self.kind {
            *boxed = held;
        }
    }

    fn is_last_holder(&self) -> bool {
        match &self.kind {
            Kind::List(list) => list.is_last_holder(),
            Kind::Map(map) => map.is_last_holder(),
            _ => false,
        }
    }
}

/// Drops values without recursion, because a loop can nest lists and maps to any depth.
#[inline]
fn dismantle(give: impl FnOnce(&mut dyn FnMut(Value))) {
    let mut pending = Vec::new();
    let keep = |pending: &mut Vec<_>, it: Value| pending.extend(it.is_last_holder().then_some(it));
    give(&mut |value| keep(&mut pending, value));
    while let Some(value) = pending.pop() {
        match value.kind {
            Kind::List(list) => list.into_items().for_each(|item| keep(&mut pending, item)),
            Kind::Map(map) => map.take_values(&mut |value| keep(&mut pending, value)),
            _ => {}
        }
    }
}

macro_rules! conversions {
    ($($from:ty => $kind:expr;)*) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Self::new($kind(value))
            }
        }
    )*};
}

conversions! {
    bool => Kind::Bool;
    i64 => Kind::Int64;
    u64 => Kind::Uint64;
    f64 => Kind::Float;
    Text => Kind::String;
    &Text => |text: &Text| Kind::String(text.clone());
    &str => |text| Kind::String(Text::from(text));
    String => |text| Kind::String(Text::from(text));
    List => Kind::List;
    Vec<Value> => |items| Kind::List(List::new(ListType::Any, items));
    Vec<Text> => |items: Vec<Text>| {
        Kind::List(List::new(ListType::Strings, items.into_iter().map(Value::from).collect()))
    };
}

impl From<Map> for Value {
    fn from(map: Map) -> Self {
        Self { origin: map.origin().cloned(), kind: Kind::Map(map) }
    }
}
