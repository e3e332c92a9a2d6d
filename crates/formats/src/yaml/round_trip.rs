//! `toYaml` writes JSON and reads that back as YAML before it writes anything. Most values come
//! through unchanged; these are the others.

use super::encoding::Unreadable;
use super::resolve::resolve;
use super::{Flavor, read_kubernetes_first};
use crate::json::{self, Layout};
use helmloupe_text::Text;
use helmloupe_text::data::{Entry, Node, Style, Type};

/// A key takes at most six times its length in JSON, so a shorter one cannot be too long for YAML.
const SAFE_KEY_LENGTH: usize = 170;

/// JSON spells a whole number without a point, which makes it an integer if it fits one.
pub fn number(float: f64) -> Result<Type, Text> {
    Ok(resolve(json::float_spelling(float)?.as_bytes(), Flavor::V2))
}

/// JSON leaves DEL, the C1 controls and NEL as they are. YAML refuses the first two, and folds NEL.
pub fn string(text: &Text, is_key: bool) -> Result<Text, Text> {
    let bytes = text.as_bytes();
    let is_safe = bytes.iter().all(|&byte| byte < 0x7F)
        || (Unreadable::first_in(bytes).is_none() && !text.to_str().contains('\u{85}'));
    if is_safe && !(is_key && bytes.len() > SAFE_KEY_LENGTH) {
        return Ok(text.clone());
    }
    let mut node = Node::string(text.clone(), Style::Plain, 0..0);
    if is_key {
        node = Node::map(vec![Entry::new(node, Node::null(0..0))], 0..0);
    }
    let reading = read_kubernetes_first(&json::emit(&node, Layout::COMPACT)?);
    if let Some(error) = reading.error {
        return Err(error.message);
    }
    let root = reading.root().unwrap_or(&node);
    Ok(root.entries().first().map_or(root.text(), Entry::name).clone())
}
