//! Made-up values in place of those that a repository cannot hold. No rule judges them.

use data_encoding::HEXLOWER;
use sha2::{Digest, Sha256};

use helmloupe_text::data::{Content, Node, Scalar, Style, Type};
use helmloupe_text::{Event, Origin, Text, TextBuilder};

/// `stand-in-db-host` for `DB_HOST`: a word that is safe in any config, and a valid DNS label. It
/// takes the place of `replaced`, the text that is written there, which may be empty.
pub fn text(name: &str, replaced: &Text) -> Text {
    const LONGEST: usize = 24;
    let plain = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' };
    let name: String = name.chars().map(plain).collect();
    let word = format!("stand-in-{}", name[name.len().saturating_sub(LONGEST)..].trim_matches('-'));
    spelt(word.trim_end_matches('-'), replaced)
}

/// As [`text`], with a digest of what it replaces, so that a changed secret shows as a change.
pub fn changing(name: &str, replaced: &Text) -> Text {
    let digest = HEXLOWER.encode(&digest::<3>(replaced));
    spelt(&format!("{}-{digest}", text(name, &Text::EMPTY).to_str()), replaced)
}

pub fn digest<const N: usize>(text: &Text) -> [u8; N] {
    let whole = Sha256::digest(text.as_bytes());
    std::array::from_fn(|at| whole[at])
}

/// A stand-in that has to be spelt so, such as a number.
pub fn spelt(spelling: &str, replaced: &Text) -> Text {
    let mut text = TextBuilder::new();
    text.push_for(spelling, replaced, 0);
    text.finish().map_origins(|origin| Some(Origin::after(origin, Event::StandIn)))
}

/// Whether SOPS has encrypted some of a document's values.
pub fn is_encrypted(document: &Node) -> bool {
    document.get("sops").is_some_and(|sops| sops.get("mac").is_some())
}

/// A document as SOPS would decrypt it: without its `sops` key, and with a stand-in of the right
/// type for each encrypted value. Any other document stays as it is.
pub fn decrypted(document: &Node) -> Node {
    if !is_encrypted(document) {
        return document.clone();
    }
    let entries = document.entries().iter().filter(|entry| entry.name() != "sops");
    without_ciphertext(&document.with_content(Content::Map(entries.cloned().collect())), "")
}

fn without_ciphertext(node: &Node, name: &str) -> Node {
    node.with_content(match node.content() {
        Content::List(items) => {
            let is_comment = |item: &&Node| encrypted_type(item) == Some("comment");
            let items = items.iter().filter(|item| !is_comment(item)).enumerate();
            Content::List(
                items.map(|(at, it)| without_ciphertext(it, &format!("{name}-{at}"))).collect(),
            )
        }
        Content::Map(entries) => Content::Map(
            (entries.iter())
                .map(|it| it.with_value(without_ciphertext(&it.value, &it.name().to_str())))
                .collect(),
        ),
        Content::Scalar(scalar) => {
            let (text, kind) = match encrypted_type(node) {
                None => return node.clone(),
                Some("int") => (spelt("1", &scalar.text), Type::Int(1)),
                Some("float") => (spelt("1.5", &scalar.text), Type::Float(1.5)),
                Some("bool") => (spelt("true", &scalar.text), Type::Bool(true)),
                Some(_) => (changing(name, &scalar.text), Type::String),
            };
            Content::Scalar(Scalar { text, kind, style: Style::Plain })
        }
    })
}

/// `str` for `ENC[AES256_GCM,data:…,type:str]`.
fn encrypted_type(node: &Node) -> Option<&str> {
    Some(node.as_str()?.strip_prefix("ENC[")?.strip_suffix(']')?.rsplit_once(",type:")?.1)
}
