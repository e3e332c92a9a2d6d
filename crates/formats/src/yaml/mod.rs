//! YAML as go-yaml reads and writes it.
//!
//! Aliases share their anchor's node, range included. A node's range leaves out its anchor and its
//! tag, unless it has nothing else. A missing value has an empty range after its `:` or `-`.

mod anchors;
mod block_scalar;
mod cursor;
mod emitter;
mod encoding;
mod fault;
mod flavor;
mod flow_scalar;
mod key_order;
mod lexer;
mod meaning;
mod parser;
mod property;
mod resolve;
mod round_trip;
mod serde;
mod spelling;
mod stream;
#[cfg(test)]
mod tests;
mod token;
mod words;

pub use self::emitter::{emit, emit_checked, emit_pretty, emit_v3};
use self::flavor::Flavor;
pub use self::key_order::entries_in_v3;
pub use self::resolve::time_in_v3;
use self::stream::{Extent, parse, read_config};
use super::{Dialect, Escaping, Notation, Reading, Shape, Spelling};
use helmloupe_text::Text;
use helmloupe_text::data::Type;

const ESCAPING: Escaping = Escaping {
    advice: "pass it through `quote` (or `toJson`)",
    in_template: &[
        Spelling::QUOTE,
        Spelling::IN_DOUBLE_QUOTES,
        Spelling::Escape(r#"replace "'" "''""#),
    ],
    ..Escaping::DOUBLE_QUOTES
};

pub static GO_YAML: Dialect = dialect("go-yaml", |text| read_config(text, Flavor::V2));
pub static GO_YAML_V3: Dialect = dialect("go-yaml-v3", |text| read_config(text, Flavor::V3));
pub static KUBERNETES_YAML: Dialect =
    dialect("kubernetes-yaml", |text| read_config(text, Flavor::Kubernetes));
pub static SERDE_YAML: Dialect = dialect("serde-yaml", serde::read);

const fn dialect(name: &'static str, read: fn(&Text) -> Reading) -> Dialect {
    let (shape, notation) = (Shape::Tree, Notation::Yaml);
    Dialect { name, shape, notation, keys_repeat: false, escaping: ESCAPING, read }
}

/// Every document, as go-yaml v2 reads it.
pub fn read(text: &Text) -> Reading {
    parse(text, Flavor::V2, Extent::Stream)
}

/// Every document, as go-yaml v3 reads it.
pub fn read_v3(text: &Text) -> Reading {
    parse(text, Flavor::V3, Extent::Stream)
}

/// Every document, as sigs.k8s.io/yaml reads it: keys are strings, and numbers are finite.
/// Integers stay integers here, though Helm goes on to make floats of them.
pub fn read_kubernetes(text: &Text) -> Reading {
    parse(text, Flavor::Kubernetes, Extent::Stream)
}

/// As [`read_kubernetes`], but as its `Unmarshal`, which never looks past the first document.
pub fn read_kubernetes_first(text: &Text) -> Reading {
    parse(text, Flavor::Kubernetes, Extent::FirstDocument)
}

/// As [`read_kubernetes_first`], for a caller that needs only the error and the top few levels.
pub fn read_kubernetes_outline(text: &Text) -> Reading {
    parse(text, Flavor::Kubernetes, Extent::Outline)
}

/// The type that Kubernetes and Helm give a scalar without quotes.
pub fn plain_type(spelling: &[u8]) -> Type {
    resolve::resolve(spelling, Flavor::Kubernetes)
}

/// The type that go-yaml v3 gives a scalar without quotes.
pub fn plain_type_in_v3(spelling: &[u8]) -> Type {
    resolve::resolve(spelling, Flavor::V3)
}
