//! Stand-ins for what Flux decrypts with SOPS.

use crate::kustomize::in_base64;
use crate::kustomize::tree::{string, with, word};
use crate::reader::documents_in;
use crate::stand_in;
use helmloupe_analysis::consumer::from_base64;
use helmloupe_formats::json::{self, Layout};
use helmloupe_formats::yaml;
use helmloupe_text::Text;
use helmloupe_text::data::{Content, Entry, Node};

/// The object may be encrypted as a whole, or be a Secret that was generated from encrypted files.
pub fn decrypted(object: &Node) -> Node {
    let object = stand_in::decrypted(object);
    let Some(data) =
        object.get("data").filter(|it| it.is_map() && word(&object, &["kind"]) == "Secret")
    else {
        return object;
    };
    let is_from_env_file = data.get("sops_mac").is_some();
    let entry = |it: &Entry| {
        let text = it.value.text();
        let plain = match text.has_stand_in() {
            true => Some(text.clone()),
            false => from_base64(text).and_then(|file| decrypted_file(it.name(), &file)),
        };
        plain.map_or_else(|| it.clone(), |plain| it.with_value(string(in_base64(&plain))))
    };
    let is_metadata = |it: &Entry| is_from_env_file && it.name().as_bytes().starts_with(b"sops_");
    let entries = data.entries().iter().filter(|it| !is_metadata(it)).map(entry);
    with(&object, "data", data.with_content(Content::Map(entries.collect())))
}

fn decrypted_file(name: &Text, file: &Text) -> Option<Text> {
    memchr::memmem::find(file.as_bytes(), b"ENC[AES256_GCM,")?;
    let documents = documents_in(file).unwrap_or_default();
    // A file of any other format is kept as one string, under `data`.
    let is_opaque = |it: &Node| {
        it.entries().len() == 2 && it.get("data").is_some_and(|it| it.as_scalar().is_some())
    };
    Some(match documents.first().filter(|it| stand_in::is_encrypted(it) && !is_opaque(it)) {
        Some(document) if file.trim().as_bytes().starts_with(b"{") => {
            json::emit(&stand_in::decrypted(document), Layout::PRETTY).ok()?
        }
        Some(document) => yaml::emit(&stand_in::decrypted(document)),
        None => stand_in::changing(&name.to_str(), file),
    })
}
