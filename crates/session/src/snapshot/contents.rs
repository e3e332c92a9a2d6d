//! A render as a snapshot holds it.

use std::cell::RefCell;
use std::sync::Arc;

use data_encoding::BASE64;
use rustc_hash::{FxHashMap, FxHashSet};

use super::digest::Digests;
use super::{Header, Key, emit, key, migration, repository};
use helmloupe_analysis::diff::{Concealer, Hidden, Object, Trail, stable_parts};
use helmloupe_analysis::{Analysis, Secrets};
use helmloupe_text::data::{Entry, Node, Style};
use helmloupe_text::{Origin, SourceFile, Text};

const NOTICE: &str = "# Approved output. `helmloupe snapshot --update` writes this file.\n";

pub struct Snapshot {
    pub header: Header,
    /// Masked, by kind, namespace and name. What is not masked keeps its origins.
    pub(super) resources: Vec<Node>,
}

/// What a mask holds, so that a changed secret shows.
#[derive(Clone, Copy)]
pub enum Tags<'a> {
    None,
    Key(&'a Key),
    Digest,
}

/// Masks a render as the snapshot with this header is masked.
pub struct Masking<'a> {
    objects: Vec<Object<'a>>,
    secrets: &'a Secrets,
    header: &'a Header,
    tags: Tags<'a>,
}

/// Gives the tag for some hidden bytes of an object, from what they are made of.
type Tagger<'a> = &'a dyn Fn(&Object<'_>, Hidden, &Text) -> Option<String>;

impl<'a> Masking<'a> {
    pub fn new(analysis: &'a Analysis, header: &'a Header, tags: Tags<'a>) -> Self {
        Self { objects: Object::all_of(analysis), secrets: analysis.secrets(), header, tags }
    }

    pub fn snapshot(&self, mut header: Header) -> Snapshot {
        header.key_id = if let Tags::Key(key) = self.tags { Some(key.id()) } else { None };
        let mut resources = match self.tags {
            Tags::Digest => self.with_digests(),
            _ => self.all(Hidden::Digest, &|object, why, text| self.keyed_tag(object, why, text)),
        };
        resources.sort_by_cached_key(identity);
        Snapshot { header, resources }
    }

    /// The files in which its secrets were typed.
    pub fn sources(&self) -> Vec<Arc<SourceFile>> {
        let files = RefCell::new(Vec::new());
        self.all(Hidden::Digest, &|_, why, text| {
            // A checksum also depends on what is no secret, such as an image's tag.
            let is_secret = |origin: &&Origin| self.secrets.hides(origin);
            let mut origins = Vec::new();
            for origin in text.origins() {
                match why == Hidden::Secret || (why == Hidden::Unstable && !origin.is_unstable()) {
                    true => origins.push(origin),
                    false => {
                        origin.each_source(&mut |it| origins.extend(Some(it).filter(is_secret)))
                    }
                }
            }
            files.borrow_mut().extend(origins.into_iter().flat_map(repository::sources_of));
            None
        });
        files.into_inner()
    }

    /// The resources of a snapshot of format 1, masked as today wherever they have not drifted.
    pub fn migrated(&self, approved: &[Node]) -> Vec<Node> {
        let tagger = |object: &Object<'_>, why, text: &Text| self.keyed_tag(object, why, text);
        let [masked, real] =
            [Hidden::Digest, Hidden::Unstable].map(|least| self.all(least, &tagger));
        let positions: FxHashMap<_, _> = masked.iter().map(identity).zip(0..).collect();
        let migrated = |old: &Node| {
            let Some(at): Option<&usize> = positions.get(&identity(old)) else {
                return old.clone();
            };
            let tag =
                |bytes: &[u8]| tagger(&self.objects[*at], Hidden::Secret, &Text::plain(bytes));
            migration::Current { secrets: self.secrets, tag: &tag }.migrated(
                old,
                &masked[*at],
                &real[*at],
            )
        };
        approved.iter().map(migrated).collect()
    }

    fn all(&self, least: Hidden, tag: Tagger<'_>) -> Vec<Node> {
        let masked = |object: &Object<'_>| {
            let replace = |why, text: &Text| {
                let word = if why == Hidden::Unstable { "random" } else { "masked" };
                key::mask(word, tag(object, why, text))
            };
            let concealer = Concealer { object, secrets: self.secrets, least, replace: &replace };
            let tree = concealer.conceal(&Trail::default(), &object.tree, false);
            if object.holds_entries() { with_valid_entries(&tree, object) } else { tree }
        };
        self.objects.iter().map(masked).collect()
    }

    /// A first pass gathers the secrets, so that each is digested once, and on all cores.
    fn with_digests(&self) -> Vec<Node> {
        let secret = |why, text: &Text| {
            Some(self.inputs(why, text)).filter(|it| !it.is_empty()).map(|it| it.join(&0))
        };
        let secrets = RefCell::new(FxHashSet::default());
        self.all(Hidden::Digest, &|_, why, text| {
            secrets.borrow_mut().extend(secret(why, text));
            None
        });
        let digests = Digests::of(secrets.into_inner(), self.header);
        self.all(Hidden::Digest, &|object, why, text| {
            Some(self.tag(digests.key_of(&secret(why, text)?)?, object, &[]))
        })
    }

    fn keyed_tag(&self, object: &Object<'_>, why: Hidden, text: &Text) -> Option<String> {
        let Tags::Key(key) = self.tags else { return None };
        let inputs = self.inputs(why, text);
        (!inputs.is_empty()).then(|| self.tag(key, object, &inputs))
    }

    /// With the place in the tag, nobody can see that two secrets are the same.
    fn tag(&self, key: &Key, object: &Object<'_>, inputs: &[Vec<u8>]) -> String {
        let name = object.tree.at(&["metadata", "name"]).map(Node::text);
        let values = self.header.values.join(",");
        let place = [
            self.header.chart.as_bytes(),
            values.as_bytes(),
            object.resource.kind().as_bytes(),
            name.filter(|it| !it.is_unstable()).map_or(&[], Text::as_bytes),
        ];
        key.tag(&Vec::from_iter(place.into_iter().chain(inputs.iter().map(Vec::as_slice))))
    }

    /// The bytes that a tag stands for. Something that is only random has none.
    fn inputs(&self, why: Hidden, text: &Text) -> Vec<Vec<u8>> {
        if why != Hidden::Unstable {
            return vec![text.as_bytes().to_vec()];
        }
        // A salted hash of a password must still show that the password changed.
        let values =
            text.origins().flat_map(Origin::values).filter(|it| self.secrets.is_secret(it));
        let values = values.map(|value| value.typed.as_bytes().to_vec());
        let around = stable_parts(text).into_iter().filter(|it| !it.trim_ascii().is_empty());
        values.chain(around.filter(|_| self.header.version() > 1)).collect()
    }
}

fn identity(resource: &Node) -> [Option<Text>; 3] {
    [&["kind"][..], &["metadata", "namespace"], &["metadata", "name"]]
        .map(|keys| resource.at(keys).map(|it| it.text().clone()))
}

impl Snapshot {
    pub fn text(&self) -> String {
        // A header is made of strings, numbers and lists, which always serialise.
        let mut text = NOTICE.to_owned() + &serde_yaml::to_string(&self.header).unwrap_or_default();
        self.resources.iter().for_each(|tree| emit::document(tree, &mut text));
        text
    }
}

/// Decoded entries go where Kubernetes takes text, and those that are not text where it takes base64.
fn with_valid_entries(tree: &Node, object: &Object<'_>) -> Node {
    let string = |text: &str| Node::string(text.into(), Style::Plain, 0..0);
    let (data, mut fields): (Vec<_>, Vec<_>) =
        tree.entries().iter().cloned().partition(|it| it.name() == "data");
    let entries = data.iter().flat_map(|it| it.value.entries()).cloned();
    let (text, mut binary): (Vec<_>, Vec<_>) =
        entries.partition(|it| it.value.text().as_str().is_some());
    for entry in &mut binary {
        entry.value = string(&BASE64.encode(entry.value.text().as_bytes()));
    }
    let names = if object.resource.kind() == "Secret" {
        ["stringData", "data"]
    } else {
        ["data", "binaryData"]
    };
    for (name, entries) in names.into_iter().zip([text, binary]).filter(|(_, it)| !it.is_empty()) {
        fields.push(Entry::new(string(name), Node::map(entries, 0..0)));
    }
    Node::map(fields, 0..0)
}
