//! HashiCorp's configuration language, and its relatives.
//!
//! A block is a map under its name and then under each of its labels. Nothing is evaluated: `${…}`
//! stays in its string, a reference is a string without quotes, and any other expression is the
//! list of its operands, so that the strings inside it can still be followed.

mod alloy;
mod lexer;
mod parser;
mod strings;
mod syntax;

use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Dialect, Escaping, Notation, Reading, Shape, json};
use helmloupe_text::Text;
use syntax::Syntax;

/// Accepts whatever HCL 1, HCL 2 or Grafana Alloy may accept.
pub static HCL: Dialect = dialect("hcl", |text| read(text, Syntax::WithExpressions));
/// As Vault and Consul read their configs.
pub static HCL1: Dialect = dialect("hcl1", |text| read(text, Syntax::Literals));
pub static ALLOY: Dialect = {
    let usual = dialect("alloy", |text| read(text, Syntax::Alloy));
    Dialect { escaping: Escaping { special: &["a\\b", "a\"b", "a`b"], ..usual.escaping }, ..usual }
};

const fn dialect(name: &'static str, read: fn(&Text) -> Reading) -> Dialect {
    let escaping = Escaping { advice: "pass it through `quote`", ..Escaping::JSON_STRINGS };
    Dialect { name, shape: Shape::Tree, notation: Notation::Own, keys_repeat: true, escaping, read }
}

fn read(text: &Text, syntax: Syntax) -> Reading {
    if syntax != Syntax::Alloy && text.as_bytes().trim_ascii_start().starts_with(b"{") {
        return json::read(text);
    }
    let mut reading =
        if syntax == Syntax::Alloy { alloy::read(text) } else { parser::read(text, syntax) };
    if let Some(stray) = Stretch::whole(text).stray_byte() {
        reading.error = Some(syntax::refusal(stray, "illegal UTF-8 encoding"));
    }
    reading
}
