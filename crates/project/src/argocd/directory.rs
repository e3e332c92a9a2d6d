//! A source that is a folder of plain manifests.

use std::path::Path;

use crate::fields::{Fields, empty_map};
use crate::problem::Problem;
use crate::reader::{Reader, documents_in};
use crate::wildcard::{self, Syntax};
use helmloupe_text::Text;
use helmloupe_text::data::Node;

/// `settings` are the source's `directory`.
pub fn objects(
    settings: Option<&Node>,
    reader: &Reader,
    folder: &Path,
) -> Result<Vec<Node>, Problem> {
    let settings = settings.cloned().unwrap_or_else(empty_map);
    let paths: Vec<_> = match settings.is_on("recurse") {
        true => wildcard::below(reader, folder)?.into_iter().map(|(path, _)| path).collect(),
        false => reader.list(folder)?.iter().map(|(name, _)| reader.join(folder, name)).collect(),
    };
    let matcher = |key| settings.string(key).map(|it| wildcard::matcher(&it, Syntax::DoubleStar));
    let (include, exclude) = (matcher("include"), matcher("exclude").flatten());
    let (top, mut objects) = (reader.relative(folder), Vec::new());
    for path in paths {
        let from_top = reader.relative(&path);
        let name = from_top.strip_prefix(&format!("{top}/")).unwrap_or(&from_top);
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_manifest = matches!(extension, "yaml" | "yml" | "json" | "jsonnet");
        let is_wanted = (is_manifest || settings.is_on("disableExtensionFilter"))
            && !exclude.as_ref().is_some_and(|it| it.is_match(name))
            && include.as_ref().is_none_or(|it| it.as_ref().is_some_and(|it| it.is_match(name)));
        if !is_wanted || !reader.is_file(&path) {
            continue;
        }
        let text = Text::of_file(&reader.text(&path)?);
        if has(&text, "+argocd:skip-file-rendering") {
            continue;
        } else if extension == "jsonnet" {
            return Err(Problem::not_checked("Jsonnet is not supported", text.spelt_at(0..1)));
        }
        objects.extend(objects_in(&text)?);
    }
    Ok(objects)
}

pub fn has(text: &Text, word: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some()
}

/// Argo CD passes over a file that neither starts with an object nor has the words of one.
fn objects_in(text: &Text) -> Result<Vec<Node>, Problem> {
    let has_the_words = ["apiVersion:", "kind:", "metadata:"].iter().all(|word| has(text, word));
    let documents = match documents_in(text) {
        Err(_) if !has_the_words => return Ok(Vec::new()),
        documents => documents?,
    };
    match documents.iter().position(|document| document.field("kind").is_none()) {
        Some(0) if !has_the_words => Ok(Vec::new()),
        Some(at) => {
            let message = "Argo CD refuses this document, which has no `kind`";
            Err(Problem::refused(message, documents[at].place()))
        }
        None => Ok(documents.iter().flat_map(unlisted).cloned().collect()),
    }
}

/// The items of a `List`, or else the object itself.
pub fn unlisted(object: &Node) -> &[Node] {
    match object.get("items") {
        Some(items) if items.is_list() || object.get("spec").is_none() => items.items(),
        _ => std::slice::from_ref(object),
    }
}
