//! Values that are secret because of where they land.

use std::ops::Range;
use std::sync::OnceLock;

use indexmap::IndexMap;
use memchr::memmem;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{forms, look, names};
use crate::Analysis;
use crate::consumer::Config;
use helmloupe_text::data::Node;
use helmloupe_text::{
    Layer, LazyRanges, Origin, Role, Text, ValueOrigin, ValuePath, joined, overlaps,
};

/// Tells the values that land only where a secret would: under a credential's name, in the login of a
/// URL, or as an entry of a Secret. For the user's own values, any place in a Secret counts, but
/// for a setting that its program declares as plain.
///
/// A manifest is searched only when a value in it is asked about.
#[derive(Default)]
pub struct Landings {
    texts: Vec<(Text, OnceLock<LazyRanges>)>,
    by_path: IndexMap<ValuePath, OfValue, FxBuildHasher>,
}

#[derive(Default)]
struct OfValue {
    /// In the smallest text first, so that a large one is seldom searched.
    all: Vec<Landing>,
    /// The first that shows it to be secret, unless another is in the open.
    secret: OnceLock<Option<usize>>,
}

struct Landing {
    value: Origin,
    /// Which of the texts it is in, and where.
    at: Option<(usize, Range<usize>)>,
    /// What it shows, unless name or shape hide those bytes.
    shows: Evidence,
}

#[derive(Clone, Copy)]
enum Evidence {
    Secret,
    Nothing,
    InTheOpen,
}

impl Landings {
    pub fn of(analysis: &Analysis) -> Self {
        let (mut landings, plain) = (Self::default(), plain_settings(analysis));
        let mut manifests: Vec<_> = analysis.manifests().map(|(_, it)| it).collect();
        manifests.sort_by_key(|it| it.text.len());
        for manifest in manifests {
            let kind = manifest.reading.root().and_then(|root| root.get("kind")?.as_str());
            // A definition is huge, and has no place for a secret.
            if kind != Some("CustomResourceDefinition") {
                landings.add_text(&manifest.text, &secret_data(manifest), &plain);
            }
        }
        // A Secret's template that failed shows nothing of where its values would have gone.
        let errors = analysis.rendered.iter().flat_map(|rendered| &rendered.errors);
        let of_secrets =
            errors.filter(|it| it.span.as_ref().is_some_and(|it| declares_secret(it.file.bytes())));
        for origin in of_secrets.flat_map(|error| error.message.origins()) {
            origin.each_source(&mut |source| {
                if let Some(value) = source.value().filter(|it| it.layer == Layer::User) {
                    let (at, shows) = (None, Evidence::Secret);
                    landings.add(value, Landing { value: source.clone(), at, shows });
                }
            });
        }
        landings
    }

    fn add_text(&mut self, text: &Text, data: &[Range<usize>], plain: &FxHashSet<&ValuePath>) {
        let number = self.texts.len();
        self.texts.push((text.clone(), OnceLock::new()));
        for run in text.runs() {
            if !run.origin.carries_value() && run.origin.wrapped().is_none() {
                continue;
            }
            let is_in_data = overlaps(data, &run.range());
            let config = run.origin.wrapped().map(|(_, plain)| plain);
            if let Some(config) = config.filter(|it| it.as_bytes().trim_ascii().contains(&b'\n')) {
                self.add_text(config, is_in_data.then_some(0..config.len()).as_slice(), plain);
                continue;
            }
            run.origin.each_source(&mut |source| {
                let Some(value) = source.value() else { return };
                let shows = match value.layer {
                    _ if is_in_data && plain.contains(&value.path) => Evidence::Nothing,
                    Layer::User if is_in_data => Evidence::Secret,
                    _ => Evidence::InTheOpen,
                };
                let at = Some((number, run.range()));
                self.add(value, Landing { value: source.clone(), at, shows });
            });
        }
    }

    fn add(&mut self, value: &ValueOrigin, landing: Landing) {
        if matches!(value.role, Role::String | Role::Number) {
            self.by_path.entry(value.path.clone()).or_default().all.push(landing);
        }
    }

    pub fn is_secret(&self, path: &ValuePath) -> bool {
        self.by_path.get(path).is_some_and(|it| self.secret(it).is_some())
    }

    /// The secret values, at those paths for which that layer has supplied one.
    pub fn secrets_of(&self, layer: Layer) -> impl Iterator<Item = &ValueOrigin> {
        let is_of_layer = move |it: &Landing| it.value.value().is_some_and(|it| it.layer == layer);
        let asked = self.by_path.values().filter(move |it| it.all.iter().any(is_of_layer));
        asked.filter_map(|it| self.secret(it))
    }

    fn secret<'a>(&self, landings: &'a OfValue) -> Option<&'a ValueOrigin> {
        let find = || {
            let mut first = None;
            for (at, landing) in landings.all.iter().enumerate() {
                match self.evidence(landing) {
                    Evidence::Secret => first = first.or(Some(at)),
                    Evidence::Nothing => {}
                    Evidence::InTheOpen => return None,
                }
            }
            first
        };
        landings.all[(*landings.secret.get_or_init(find))?].value.value()
    }

    fn evidence(&self, landing: &Landing) -> Evidence {
        let is_hidden = |(text, range): &(usize, Range<usize>)| {
            let (text, begun) = &self.texts[*text];
            let bytes = text.as_bytes();
            let hidden = look::near(begun.get_or_init(|| look::begin(bytes)), bytes, range);
            covers(&hidden, bytes, range.clone())
        };
        match landing.shows {
            _ if !landing.value.value().is_some_and(may_be_secret) => Evidence::Nothing,
            Evidence::Secret => Evidence::Secret,
            _ if landing.at.as_ref().is_some_and(is_hidden) => Evidence::Secret,
            shows => shows,
        }
    }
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
