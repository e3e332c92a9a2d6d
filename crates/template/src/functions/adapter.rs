//! Calls typed Rust functions with template values, refusing the arguments that Go refuses.
//!
//! | Parameter | In Go |
//! |---|---|
//! | `&Text`, `bool`, `f64` | `string`, `bool`, `float64` |
//! | `i64` | `int`, which takes neither an `int64` nor a `float64` |
//! | `&Value` | `any` |
//! | `Map` | `map[string]any` |
//! | `List` | `[]any` |
//! | `u32`, `Duration` | `uint32`, `time.Duration` |
//! | `&T` | the object that is [`Named`] |
//! | `&[Value]`, `Rest<T>` | `...any`, `...T` |
//! | `&Context`, `Random` | take no argument |
//!
//! A result is anything that is `Into<Value>`, or a `Result` of that and a [`Fault`].

use std::any::Any;

use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::time::Duration;
use crate::value::Watch;
use crate::{Context, ErrorKind, Fault, Kind, List, ListType, Map, MapType, Object, Value};
use helmloupe_text::Text;
use helmloupe_text::text;

pub type Outcome = Result<Value, Fault>;

/// One call of a function or a method.
pub struct Call<'a> {
    pub context: &'a Context,
    pub name: &'a str,
    pub arguments: &'a [Value],
    /// A bit for each argument that is a literal number. It takes the type of its parameter.
    pub(crate) literals: u32,
}

impl Call<'_> {
    #[inline]
    pub fn invoke<Signature>(&self, function: impl Callable<Signature>) -> Outcome {
        function.call_with(self)
    }

    #[cold]
    pub fn undefined(&self, function: &str) -> Fault {
        Fault::new(format!("function {function:?} not defined"))
    }

    /// Checks the arguments of `include` and `tpl`.
    pub(crate) fn check_text_and_any(&self) -> Result<(), Fault> {
        self.check_arity(&[Width::One, Width::One])?;
        <&Text>::take(self, 0).map(drop)
    }

    #[inline]
    fn check_arity(&self, widths: &[Width]) -> Result<(), Fault> {
        let wanted = widths.iter().filter(|width| matches!(width, Width::One)).count();
        let variadic = matches!(widths.last(), Some(Width::Rest));
        let given = self.arguments.len();
        if given == wanted || (variadic && given > wanted) {
            return Ok(());
        }
        Err(wrong_arity(self.name, wanted, variadic, given))
    }

    #[cold]
    fn wrong_type(&self, at: usize, expected: &str) -> Fault {
        let value = &self.arguments[at];
        Fault::new(match value.kind {
            Kind::Nil { boxed: false } => format!("invalid value; expected {expected}"),
            Kind::Nil { boxed: true } => {
                format!("wrong type for value; expected {expected}; got interface {{}}")
            }
            _ => format!("wrong type for value; expected {expected}; got {}", value.type_name()),
        })
        .about(value.path())
    }

    /// Says which function failed, and blames its last argument that is one of the values.
    #[cold]
    fn failed(&self, mut fault: Fault) -> Fault {
        if fault.kind == ErrorKind::Failed {
            fault.message = text!["error calling ", self.name, ": ", &fault.message];
        }
        fault.about(self.arguments.iter().rev().find_map(Value::path))
    }
}

#[cold]
pub fn wrong_arity(name: &str, wanted: usize, variadic: bool, given: usize) -> Fault {
    let least = if variadic { "at least " } else { "" };
    Fault::new(format!("wrong number of args for {name}: want {least}{wanted} got {given}"))
}

/// How many arguments a parameter takes.
pub enum Width {
    None,
    One,
    Rest,
}

pub trait Parameter {
    type Taken<'a>;
    const WIDTH: Width = Width::One;

    /// The argument at `at` is known to exist if `WIDTH` is `One`.
    fn take<'a>(call: &Call<'a>, at: usize) -> Result<Self::Taken<'a>, Fault>;
}

macro_rules! parameters {
    ($($rust:ty as $taken:ty, $go:literal, |$literal:pat_param| { $($arms:tt)* })*) => {$(
        impl Parameter for $rust {
            type Taken<'a> = $taken;

            #[inline]
            fn take<'a>(call: &Call<'a>, at: usize) -> Result<Self::Taken<'a>, Fault> {
                let $literal = at < 32 && call.literals & (1 << at) != 0;
                Ok(match &call.arguments[at].kind {
                    $($arms)*
                    _ => return Err(call.wrong_type(at, $go)),
                })
            }
        }
    )*};
}

parameters! {
    &Text as &'a Text, "string", |_| {
        Kind::String(text) => text,
        Kind::Object(object) if let Some(text) = object.as_text() => text,
    }
    bool as bool, "bool", |_| { Kind::Bool(truth) => *truth, }
    i64 as i64, "int", |literal| {
        Kind::Int(number) => *number,
        Kind::Float(number) if literal && number.fract() == 0.0 => *number as i64,
    }
    f64 as f64, "float64", |literal| {
        Kind::Float(number) => *number,
        Kind::Int(number) if literal => *number as f64,
    }
    u32 as u32, "uint32", |literal| {
        Kind::Int(number @ 0..) if literal => *number as u32,
    }
    Duration as Duration, "time.Duration", |literal| {
        Kind::Int(number) if literal => Duration(*number),
        Kind::Float(number) if literal && number.fract() == 0.0 => Duration(*number as i64),
        Kind::Object(object) if let Some(duration) = (&**object as &dyn Any).downcast_ref() => {
            *duration
        }
    }
    Map as Map, "map[string]interface {}", |_| {
        Kind::Map(map) if !matches!(map.go_type(), MapType::Strings | MapType::Bytes) => {
            map.clone().typed(MapType::Any)
        }
        Kind::Nil { boxed: false } => Map::nil(),
    }
    List as List, "[]interface {}", |_| {
        Kind::List(list) if list.go_type() == ListType::Any => list.clone(),
        Kind::Nil { boxed: false } => List::nil(ListType::Any),
    }
}

/// An object that functions take as a parameter of its own Go type.
pub trait Named: Object {
    const TYPE: &str;
}

impl<T: Named> Parameter for &T {
    type Taken<'a> = &'a T;

    fn take<'a>(call: &Call<'a>, at: usize) -> Result<&'a T, Fault> {
        call.arguments[at].as_object().ok_or_else(|| call.wrong_type(at, T::TYPE))
    }
}

impl Parameter for &Value {
    type Taken<'a> = &'a Value;

    #[inline]
    fn take<'a>(call: &Call<'a>, at: usize) -> Result<&'a Value, Fault> {
        Ok(&call.arguments[at])
    }
}

impl Parameter for &[Value] {
    type Taken<'a> = &'a [Value];
    const WIDTH: Width = Width::Rest;

    #[inline]
    fn take<'a>(call: &Call<'a>, at: usize) -> Result<&'a [Value], Fault> {
        Ok(&call.arguments[at..])
    }
}

/// All the remaining arguments, each of one type.
pub struct Rest<T>(pub Vec<T>);

impl<T: Parameter> Parameter for Rest<T> {
    type Taken<'a> = Rest<T::Taken<'a>>;
    const WIDTH: Width = Width::Rest;

    fn take<'a>(call: &Call<'a>, at: usize) -> Result<Self::Taken<'a>, Fault> {
        (at..call.arguments.len()).map(|at| T::take(call, at)).collect::<Result<_, _>>().map(Rest)
    }
}

impl Parameter for &Context {
    type Taken<'a> = &'a Context;
    const WIDTH: Width = Width::None;

    #[inline]
    fn take<'a>(call: &Call<'a>, _: usize) -> Result<&'a Context, Fault> {
        Ok(call.context)
    }
}

/// The randomness of one call: from the system, or repeatable if the render uses stand-ins.
pub struct Random {
    pub rng: StdRng,
    /// The result will never be applied, so a slow function may fake it.
    pub is_stand_in: bool,
}

impl Parameter for Random {
    type Taken<'a> = Self;
    const WIDTH: Width = Width::None;

    fn take(call: &Call, _: usize) -> Result<Self, Fault> {
        Watch::note_randomness();
        let is_stand_in = call.context.settings.stand_ins;
        let rng = if is_stand_in {
            StdRng::from_seed(call.context.seed(call.name, call.arguments))
        } else {
            StdRng::from_rng(&mut rand::rng())
        };
        Ok(Self { rng, is_stand_in })
    }
}

pub trait Returned {
    fn into_outcome(self) -> Outcome;
}

impl<T: Into<Value>> Returned for T {
    #[inline]
    fn into_outcome(self) -> Outcome {
        Ok(self.into())
    }
}

impl<T: Into<Value>> Returned for Result<T, Fault> {
    #[inline]
    fn into_outcome(self) -> Outcome {
        self.map(Into::into)
    }
}

/// A Rust function whose parameters and result the adapter knows.
pub trait Callable<Signature> {
    fn call_with(self, call: &Call) -> Outcome;
}

macro_rules! callable {
    ($($parameter:ident $argument:ident),*) => {
        // The first bound lets the compiler infer the parameters; the second lets them borrow.
        impl<Function, R: Returned, $($parameter: Parameter),*> Callable<(R, $($parameter),*)>
            for Function
        where
            Function: Fn($($parameter),*) -> R + for<'a> Fn($($parameter::Taken<'a>),*) -> R,
        {
            #[inline]
            fn call_with(self, call: &Call) -> Outcome {
                fn apply<R, $($parameter),*>(
                    function: impl Fn($($parameter),*) -> R,
                    ($($argument,)*): ($($parameter,)*),
                ) -> R {
                    function($($argument),*)
                }
                call.check_arity(&[$($parameter::WIDTH),*])?;
                let mut _next = 0;
                $(
                    let $argument = $parameter::take(call, _next)?;
                    _next += usize::from(matches!($parameter::WIDTH, Width::One));
                )*
                let result = apply::<R, $($parameter::Taken<'_>),*>(self, ($($argument,)*));
                result.into_outcome().map_err(|fault| call.failed(fault))
            }
        }
    };
}

callable!();
callable!(A a);
callable!(A a, B b);
callable!(A a, B b, C c);
callable!(A a, B b, C c, D d);
callable!(A a, B b, C c, D d, E e);
callable!(A a, B b, C c, D d, E e, F f);
callable!(A a, B b, C c, D d, E e, F f, G g);
callable!(A a, B b, C c, D d, E e, F f, G g, H h);
