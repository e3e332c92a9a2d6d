//! Reading the configuration file, with errors that name the line and the likely intent.

use std::sync::Arc;

use super::document::Document;
use super::error::SettingsError;
use helmloupe_formats::yaml;
use helmloupe_helm::chart::LoadError;
use helmloupe_text::data::Node;
use helmloupe_text::{SourceFile, Span, Text};

/// Of the file's format. A file that names none has this one.
const VERSION: u32 = 1;

/// The document, and its tree for the places of things.
pub(super) fn read(file: &Arc<SourceFile>) -> Result<(Document, Option<Node>), SettingsError> {
    // This parser goes first because it limits nesting and aliases, and knows about tabs.
    let reading = yaml::read(&Text::of_file(file));
    if let Some(error) = &reading.error {
        let LoadError { message, span, .. } = LoadError::in_yaml(file, error);
        return Err(SettingsError { span: span.or(Some(Span::new(file, 0..0))), message });
    }
    let mut documents = reading.documents.iter().enumerate().filter(|(_, it)| !it.is_null());
    let Some((at, tree)) = documents.next() else { return Ok((Document::default(), None)) };
    if let Some((_, second)) = documents.next() {
        return Err(SettingsError::at(file, second, "the settings must be one YAML document"));
    }
    check_version(file, tree)?;
    check_keys_differ(file, tree)?;
    let source = serde_yaml::Deserializer::from_slice(file.bytes()).nth(at);
    let document = source.map(serde::Deserialize::deserialize).transpose();
    let document = document.map_err(|error| SettingsError::of_serde(file, &error))?;
    Ok((document.unwrap_or_default(), Some(tree.clone())))
}

fn check_version(file: &Arc<SourceFile>, tree: &Node) -> Result<(), SettingsError> {
    let Some(node) = tree.get("version") else { return Ok(()) };
    let message = match node.as_str().and_then(|text| text.parse::<u32>().ok()) {
        Some(VERSION) => return Ok(()),
        Some(newer) if newer > VERSION => format!(
            "this file has format version {newer}, and this helmloupe reads only version \
             {VERSION}; upgrade helmloupe"
        ),
        _ => format!("`version` must be {VERSION}"),
    };
    Err(SettingsError::at(file, node, message))
}

fn check_keys_differ(file: &Arc<SourceFile>, tree: &Node) -> Result<(), SettingsError> {
    let mut repeated = None;
    tree.walk(&mut |_, node| {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut written = node.entries().iter().filter(|entry| !entry.merged);
        repeated = repeated.or(written.find(|entry| !seen.insert(entry.name().as_bytes())));
    });
    repeated.map_or(Ok(()), |entry| {
        let message = format!("the key `{}` is written twice", entry.name().to_str());
        Err(SettingsError::at(file, &entry.key, message))
    })
}
