//! Go templates with Sprig's and Helm's functions, keeping the origin of every byte.
//!
//! A [`Template`] and a [`TemplateSet`] are immutable and shared between threads. An [`Evaluator`]
//! and its [`Value`]s belong to one render on one thread, which needs a
//! [large stack](helmloupe_text::cores::STACK_SIZE).

mod context;
mod error;
mod eval;
mod format;
mod functions;
mod helm;
mod host;
mod limits;
mod mentions;
pub mod pattern;
mod pki;
mod reach;
pub mod semver;
mod set;
mod syntax;
mod time;
mod trace;
mod value;

pub use context::{Context, Settings};
pub use error::{ErrorKind, Fault, Lack, TemplateError};
pub use eval::{Difference, Evaluator, Recording};
pub use functions::{Call, Outcome, function_names};
pub use helm::{BadHelmVersion, Helm};
pub use host::{Host, HostFunctions};
pub use mentions::{Guard, Mention};
pub use pki::KeyPool;
pub use reach::{Point, PointKind, Reached};
pub use set::{Template, TemplateSet};
pub use syntax::functions_named;
pub use time::{Duration, Time};
pub use trace::{Branch, Mishap, MishapKind, PassedOver, Read, Trace, Traces};
pub use value::{Kind, List, ListType, Map, MapType, Object, Value};
