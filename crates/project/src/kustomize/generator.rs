//! Generated ConfigMaps and Secrets, and the hash at the end of their names.

use std::path::Path;

use data_encoding::{BASE64, HEXLOWER};
use sha2::{Digest, Sha256};

use super::object::Object;
use super::settings::Settings;
use super::tree::{
    as_string, map_of, string, with, with_at, with_entry, with_strings, without, yes,
};
use crate::problem::Problem;
use crate::reader::Reader;
use helmloupe_formats::json;
use helmloupe_text::data::Node;
use helmloupe_text::{Text, text};

pub const FIELDS: &str = "name namespace behavior literals files envs env options type";

#[derive(Clone, Debug)]
pub struct Generator {
    object: Object,
    behavior: Behavior,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Behavior {
    Create,
    Replace,
    Merge,
}

impl Generator {
    /// `shared` is the file's `generatorOptions`.
    pub fn read(
        kind: &str,
        entry: Settings<'_>,
        shared: Option<&Node>,
        folder: &Path,
        reader: &Reader,
    ) -> Result<Self, Problem> {
        let mut metadata = map_of([("name", as_string(entry.needed("name")?))]);
        if let Some(namespace) = entry.scalar("namespace") {
            metadata = with(&metadata, "namespace", as_string(namespace));
        }
        let made = map_of([("apiVersion", string("v1")), ("kind", string(kind))]);
        let mut node = with(&entry.0.with_content(made.content().clone()), "metadata", metadata);
        if kind == "Secret" {
            let named = entry.scalar("type").cloned().unwrap_or_else(|| string("Opaque"));
            node = with(&with(&node, "type", named), "data", map_of([]));
        }
        for (key, value) in pairs(entry, folder, reader)? {
            let (field, value) = match kind {
                "Secret" => ("data", in_base64(&value)),
                _ if value.as_str().is_none() => ("binaryData", in_base64(&value)),
                _ => ("data", value),
            };
            let data = node.get(field).cloned().unwrap_or_else(|| map_of([]));
            if data.position(key.as_bytes()).is_some() {
                let message = text!["the key `", &key, "` is generated twice"];
                return Err(Problem::refused(message, string(key).place()));
            }
            node = with(&node, field, with_entry(&data, &string(key), string(value)));
        }
        let mut needs_hash = true;
        for options in shared.into_iter().chain(entry.get("options")) {
            let options =
                Settings::of(options, "labels annotations disableNameSuffixHash immutable")?;
            needs_hash &= !options.is_true("disableNameSuffixHash");
            for field in ["labels", "annotations"] {
                node = with_pairs(&node, &["metadata", field], options.map(field)?);
            }
            if options.is_true("immutable") {
                node = with(&node, "immutable", yes());
            }
        }
        let behavior = match entry.word("behavior") {
            "merge" => Behavior::Merge,
            "replace" => Behavior::Replace,
            _ => Behavior::Create,
        };
        let mut object = Object::new(node);
        object.needs_hash = needs_hash;
        Ok(Self { object, behavior })
    }

    /// Without `is_complete`, the object to merge into may be one that is not here.
    pub fn apply(&self, objects: &mut Vec<Object>, is_complete: bool) -> Result<(), Problem> {
        let (id, new) = (self.object.id(), self.object.node());
        let refused = |how: &str| {
            let name = new.at(&["metadata", "name"]).and_then(Node::place);
            Err(Problem::refused(format!("{id} {how}"), name))
        };
        let old = match (objects.iter_mut().find(|it| it.ids().any(|it| it == id)), self.behavior) {
            (None, Behavior::Create) => {
                objects.push(self.object.clone());
                return Ok(());
            }
            (None, _) if !is_complete => return Ok(()),
            (None, _) => return refused("does not exist, so it cannot be merged or replaced"),
            (Some(_), Behavior::Create) => {
                return refused("exists already, so its `behavior` must be `merge` or `replace`");
            }
            (Some(old), _) => old,
        };
        let merged = |keys: &[&str], node: Node| match old.node().at(keys) {
            Some(under) if under.is_map() => {
                with_pairs(&with_at(&node, keys, under.clone()), keys, new.at(keys))
            }
            _ => node,
        };
        let mut node = merged(&["metadata", "labels"], new.clone());
        node = merged(&["metadata", "annotations"], node);
        if self.behavior == Behavior::Merge {
            node = merged(&["binaryData"], merged(&["data"], node));
        }
        for field in ["name", "namespace"] {
            let metadata = node.get("metadata").map_or_else(|| map_of([]), |it| without(it, field));
            let kept = old.node().at(&["metadata", field]);
            let metadata = kept.map_or(metadata.clone(), |it| with(&metadata, field, it.clone()));
            node = with(&node, "metadata", metadata);
        }
        old.set(node);
        old.needs_hash &= self.object.needs_hash;
        Ok(())
    }
}

/// `node` with `pairs` set in the map at `keys`.
pub fn with_pairs(node: &Node, keys: &[&str], pairs: Option<&Node>) -> Node {
    let Some(pairs) = pairs.filter(|it| !it.entries().is_empty()) else { return node.clone() };
    with_at(node, keys, with_strings(node.at(keys).unwrap_or(&map_of([])), pairs))
}

fn pairs(
    entry: Settings<'_>,
    folder: &Path,
    reader: &Reader,
) -> Result<Vec<(Text, Text)>, Problem> {
    let path = |name: &Text| reader.join(folder, &*name.to_str());
    let mut pairs = Vec::new();
    for name in entry.list("envs")?.iter().chain(entry.scalar("env")) {
        let file = reader.text(&path(name.text())).map_err(|it| it.or_at(name.place()))?;
        pairs.extend(variables(&Text::of_file(&file)));
    }
    for literal in entry.list("literals")? {
        let pair = cut(literal.text()).filter(|(key, _)| !key.is_empty());
        let (key, value) =
            pair.ok_or_else(|| Problem::refused("a literal is `key=value`", literal.place()))?;
        pairs.push(match value.as_bytes() {
            [b'"', .., b'"'] | [b'\'', .., b'\''] => (key, value.slice(1..value.len() - 1)),
            _ => (key, value),
        });
    }
    for source in entry.list("files")? {
        let whole = source.text();
        let (key, name) = cut(whole).unwrap_or_else(|| {
            let start = memchr::memrchr(b'/', whole.as_bytes()).map_or(0, |at| at + 1);
            (whole.slice(start..whole.len()), whole.clone())
        });
        let file = reader.exactly(&path(&name)).map_err(|it| it.or_at(source.place()))?;
        pairs.push((key, Text::of_file(&file)));
    }
    Ok(pairs)
}

/// Quotes and trailing spaces are part of a value.
fn variables(file: &Text) -> Vec<(Text, Text)> {
    let (mut start, mut pairs) = (0, Vec::new());
    for line in file.as_bytes().split(|byte| *byte == b'\n') {
        let end = start + line.len() - usize::from(line.ends_with(b"\r"));
        let text = file.slice(start + line.len() - line.trim_ascii_start().len()..end);
        start += line.len() + 1;
        if !matches!(text.as_bytes(), [] | [b'#' | b'=', ..]) {
            pairs.push(cut(&text).unwrap_or((text, Text::EMPTY)));
        }
    }
    pairs
}

fn cut(pair: &Text) -> Option<(Text, Text)> {
    let at = memchr::memchr(b'=', pair.as_bytes())?;
    Some((pair.slice(0..at), pair.slice(at + 1..pair.len())))
}

/// In lines of 70, which count towards the hash.
pub fn in_base64(plain: &Text) -> Text {
    const LINE: usize = 70;
    let mut encoded = BASE64.encode(plain.as_bytes()).into_bytes();
    if encoded.len() >= LINE {
        encoded = encoded.chunks(LINE).flat_map(|line| [line, b"\n"].concat()).collect();
    }
    plain.wrapped_as("b64enc", encoded)
}

/// The name itself is not hashed. Some digits are swapped for letters, so that no word comes of it.
pub fn add_hash(object: &mut Object) {
    let (node, is_secret) = (object.node().clone(), object.id().kind.name == "Secret");
    let field = |key| (key, node.get(key).cloned().unwrap_or_else(|| string("")));
    let mut hashed = vec![field("kind"), ("name", string("")), field("data")];
    hashed.extend(is_secret.then(|| field("type")));
    let other = field(if is_secret { "stringData" } else { "binaryData" });
    hashed.extend(other.1.is_map().then_some(other));
    let json = json::emit(&map_of(hashed), json::Layout::COMPACT).unwrap_or_default();
    let swapped = |digit| match digit {
        '0' => 'g',
        '1' => 'h',
        '3' => 'k',
        'a' => 'm',
        'e' => 't',
        other => other,
    };
    let digits = HEXLOWER.encode(&Sha256::digest(json.as_bytes())[..5]);
    let suffix: String = digits.chars().map(swapped).collect();
    let name = node.at(&["metadata", "name"]).map(Node::text).cloned().unwrap_or_default();
    object.remember_id();
    object.set(with_at(&node, &["metadata", "name"], string(text![name, "-", suffix])));
}
