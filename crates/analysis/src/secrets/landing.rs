//! Values that are secret because of where they land.

use std::ops::Range;

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::{forms, look, names};
use crate::Analysis;
use crate::consumer::Config;
use helmloupe_text::data::Node;
use helmloupe_text::{Layer, Origin, Role, Text, ValueOrigin, ValuePath, joined, overlaps};

struct Landings<'a, F> {
    is_asked: F,
    secret: Vec<&'a ValueOrigin>,
    in_the_open: FxHashSet<&'a ValuePath>,
    /// For these, landing in a Secret tells nothing.
    plain: FxHashSet<&'a ValuePath>,
}

/// The values that land only where a secret would: under a credential's name, in the login of a
/// URL, or as an entry of a Secret. For the user's own values, any place in a Secret counts, but
/// for a setting that its program declares as plain.
pub fn secret_values(
    analysis: &Analysis,
    is_asked: impl Fn(&ValueOrigin) -> bool,
) -> Vec<&ValueOrigin> {
    let (plain, (secret, in_the_open)) = (plain_settings(analysis), Default::default());
    let mut landings = Landings { is_asked, secret, in_the_open, plain };
    let mut manifests: Vec<_> = analysis.manifests().map(|(_, it)| it).collect();
    // A large one is not searched if the small ones have already shown its values in the open.
    manifests.sort_by_key(|it| it.text.len());
    for manifest in manifests {
        let kind = manifest.reading.root().and_then(|root| root.get("kind")?.as_str());
        // A definition is huge, and has no place for a secret.
        if kind != Some("CustomResourceDefinition") {
            landings.add(&manifest.text, &secret_data(manifest));
        }
    }
    // A Secret's template that failed shows nothing of where its values would have gone.
    for error in analysis.rendered.iter().flat_map(|rendered| &rendered.errors) {
        if error.span.as_ref().is_some_and(|span| declares_secret(span.file.bytes())) {
            let values = error.message.origins().flat_map(Origin::values);
            landings.secret.extend(values.filter(|value| value.layer == Layer::User));
        }
    }
    let Landings { is_asked, mut secret, mut in_the_open, .. } = landings;
    secret
        .retain(|value| is_asked(value) && may_be_secret(value) && in_the_open.insert(&value.path));
    secret
}

/// Programs declare too little, so a value that may hold a token is left in doubt.
fn plain_settings(analysis: &Analysis) -> FxHashSet<&ValuePath> {
    let values = analysis.settings().plain.iter().flat_map(|setting| {
        let is_whole =
            |it: &&ValueOrigin| memmem::find(setting.as_bytes(), it.typed.as_bytes()).is_some();
        setting.origins().filter_map(Origin::value).filter(is_whole)
    });
    let may_hold_token = |typed: &[u8]| {
        let mut words = typed.split(|byte| b" /=\"".contains(byte));
        words.any(forms::looks_made_up) || forms::path_of_public_url(typed).is_some()
    };
    values.filter(|it| !may_hold_token(it.typed.as_bytes())).map(|it| &it.path).collect()
}

/// The values that manifests use to refer to a Secret.
pub fn names_of_secrets(analysis: &Analysis) -> FxHashSet<ValuePath> {
    let mut paths = FxHashSet::default();
    for resource in analysis.resources.iter().filter(|it| it.kind() != "CustomResourceDefinition") {
        resource.node.walk(&mut |key, node| {
            let name = match key.map_or(&[][..], |key| key.text().as_bytes()) {
                b"secretName" => Some(node),
                b"secretRef" | b"secretKeyRef" | b"secret" => node.get("name"),
                key if key.ends_with(b"SecretRef") => node.get("name"),
                _ => None,
            };
            let origins = name.into_iter().flat_map(|name| name.text().origins());
            paths.extend(origins.filter_map(Origin::value).map(|value| value.path.clone()));
        });
    }
    paths
}

pub fn may_be_secret(value: &ValueOrigin) -> bool {
    let name = value.path.keys().next().unwrap_or_default();
    matches!(value.role, Role::String | Role::Number)
        && !names::is_plain_value(name, value.typed.as_bytes())
}

impl<'a, F: Fn(&ValueOrigin) -> bool> Landings<'a, F> {
    fn add(&mut self, text: &'a Text, data: &[Range<usize>]) {
        let mut hidden = None;
        for run in text.runs() {
            if !run.origin.carries_value() && run.origin.wrapped().is_none() {
                continue;
            }
            let (range, bytes) = (run.range(), text.as_bytes());
            let is_in_data = overlaps(data, &range);
            let config = run.origin.wrapped().map(|(_, plain)| plain);
            if let Some(config) = config.filter(|it| it.as_bytes().trim_ascii().contains(&b'\n')) {
                self.add(config, &Vec::from_iter(is_in_data.then_some(0..config.len())));
                continue;
            }
            let mut is_hidden = || {
                let hidden = hidden.get_or_insert_with(|| look::in_document(bytes));
                covers(hidden, bytes, range.clone())
            };
            run.origin.each_source(&mut |source| match source.value() {
                Some(value) if value.role == Role::Key || !(self.is_asked)(value) => {}
                Some(value) if self.in_the_open.contains(&value.path) || !may_be_secret(value) => {}
                Some(value) if is_hidden() => self.secret.push(value),
                Some(value) if is_in_data && self.plain.contains(&value.path) => {}
                Some(value) if is_in_data && value.layer == Layer::User => self.secret.push(value),
                Some(value) => _ = self.in_the_open.insert(&value.path),
                None => {}
            });
        }
    }
}

/// Whether nothing of `range` lies outside `hidden`, but white space and quotes at its ends.
pub fn covers(hidden: &[Range<usize>], bytes: &[u8], range: Range<usize>) -> bool {
    let is_around = |at: &usize| bytes[*at].is_ascii_whitespace() || b"\"'".contains(&bytes[*at]);
    let start = range.clone().find(|at| !is_around(at));
    let Some((start, last)) = start.zip(range.rev().find(|at| !is_around(at))) else { return true };
    let first = hidden.get(hidden.partition_point(|it| it.end <= start));
    first.is_some_and(|it| it.start <= start && last < it.end)
}

fn declares_secret(text: &[u8]) -> bool {
    text.split(|byte| *byte == b'\n').any(|line| line.trim_ascii_end() == b"kind: Secret")
}

/// The data of the Secrets in a manifest, in order. Of one that does not parse, that is all of it.
pub fn secret_data(manifest: &Config) -> Vec<Range<usize>> {
    match manifest.reading.root().filter(|_| manifest.reading.error.is_none()) {
        Some(root) => {
            let objects = root.get("items").map_or(&[][..], Node::items).iter().chain([root]);
            joined(objects.flat_map(data_of).map(Node::range).collect())
        }
        None => {
            let text = manifest.text.as_bytes();
            Vec::from_iter(declares_secret(text).then_some(0..text.len()))
        }
    }
}

/// The `data` and `stringData` of an object, if it is a Secret.
pub fn data_of(object: &Node) -> impl Iterator<Item = &Node> {
    let is_secret = object.get("kind").and_then(Node::as_str) == Some("Secret");
    ["data", "stringData"].into_iter().filter(move |_| is_secret).filter_map(|it| object.get(it))
}
