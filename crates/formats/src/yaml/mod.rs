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
mod flow_scalar;
mod grafana;
mod key_order;
mod lexer;
mod meaning;
mod parser;
mod property;
mod resolve;
mod round_trip;
mod serde;
mod spelling;
#[cfg(test)]
mod tests;

use std::fmt::LowerExp;

use self::cursor::Cursor;
pub use self::emitter::{emit, emit_checked, emit_pretty};
use self::encoding::Unreadable;
pub use self::grafana::GRAFANA_YAML;
use self::lexer::Lexer;
use self::parser::Parser;
use super::{Dialect, Reading, Shape, go_syntax};
use helmloupe_text::Text;
use helmloupe_text::data::{Node, Style, Type};

const ADVICE: &str = "pass it through `quote` (or `toJson`)";

pub static GO_YAML: Dialect = dialect("go-yaml", |text| read_config(text, Flavor::V2));
pub static GO_YAML_V3: Dialect = dialect("go-yaml-v3", |text| read_config(text, Flavor::V3));
pub static KUBERNETES_YAML: Dialect =
    dialect("kubernetes-yaml", |text| read_config(text, Flavor::Kubernetes));
pub static SERDE_YAML: Dialect = dialect("serde-yaml", serde::read);

const fn dialect(name: &'static str, read: fn(&Text) -> Reading) -> Dialect {
    Dialect { name, shape: Shape::Tree, keys_repeat: false, advice: ADVICE, read }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flavor {
    V2,
    V3,
    /// v2, and then the conversion to JSON.
    Kubernetes,
    /// libyaml's syntax, which serde_yaml has.
    Serde,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    FirstDocument,
    /// The first document, with its deep strings checked and then left out.
    Outline,
    Stream,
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

/// Most programs load their config with `Unmarshal`, so a fault after the first document harms
/// nobody. Later documents are still given if they are sound, for the programs that do read on.
fn read_config(text: &Text, flavor: Flavor) -> Reading {
    let stream = parse(text, flavor, Extent::Stream);
    if stream.error.is_none() { stream } else { parse(text, flavor, Extent::FirstDocument) }
}

fn parse(text: &Text, flavor: Flavor, extent: Extent) -> Reading {
    let unreadable = Unreadable::first_in(text.as_bytes());
    let length = unreadable.as_ref().map_or(text.len(), |unreadable| unreadable.at);
    let mut parser = Parser::new(Lexer::new(Cursor::new(text, length), flavor), flavor);
    parser.blank =
        (extent == Extent::Outline).then(|| Node::string(Text::EMPTY, Style::Plain, 0..0));
    let mut documents = Vec::new();
    while let Some(root) = parser.document(documents.is_empty()) {
        if extent == Extent::Outline && parser.needs_whole_tree() {
            return parse(text, flavor, Extent::FirstDocument);
        }
        parser.meaning.finish_document(&root);
        documents.push(root);
        let failed = parser.lexer.fault.is_some() || parser.meaning.error.is_some();
        if failed || extent != Extent::Stream {
            break;
        }
    }
    let Parser { lexer, meaning, .. } = parser;
    let fault = unreadable.and_then(|byte| byte.met_by(lexer.cursor.at)).or(lexer.fault);
    let error = fault.map(|fault| fault.into_error(flavor)).or(meaning.error);
    Reading { documents, comments: lexer.comments, expansions: Vec::new(), error }
}

fn float_spelling<F: LowerExp + ToString + Into<f64> + Copy>(float: F) -> String {
    let spelling = go_syntax::float(float);
    match spelling.as_str() {
        "+Inf" => ".inf".to_owned(),
        "-Inf" => "-.inf".to_owned(),
        "NaN" => ".nan".to_owned(),
        _ => spelling,
    }
}
