//! What is made anew by every upgrade, even one that changes nothing.
//!
//! A chart may guard a random value with `lookup`, in ways that no reading of its templates would
//! cover. So it is rendered again as an upgrade, against a cluster that holds its own output.

use data_encoding::BASE64;

use super::object::{string, without};
use super::{Object, Trail, unstable};
use crate::Analysis;
use helmloupe_text::Text;
use helmloupe_text::data::{Entry, Node, Scalar};

/// These give other bytes each time, but for the same credential.
const SALTED: &[&str] = &["bcrypt", "htpasswd", "encryptAES"];

/// An unstable part of a pod's template, or of the data of a ConfigMap or Secret.
#[derive(Clone, Debug)]
pub struct Churn {
    /// `Deployment/web`.
    pub resource: String,
    pub restarts: bool,
    pub trail: Trail,
    pub text: Text,
    functions: Vec<&'static str>,
}

impl Churn {
    /// What makes it unstable: `` `randAlphaNum`, a generated certificate ``.
    pub fn sources(&self) -> String {
        let words = |function: &&str| match *function {
            // The engine has one name for all the functions that make certificates.
            "genCert" => "a generated certificate".to_owned(),
            _ => format!("`{function}`"),
        };
        self.functions.iter().map(words).collect::<Vec<_>>().join(", ")
    }
}

pub fn churn(analysis: &Analysis) -> Vec<Churn> {
    let is_unstable = analysis.resources.iter().any(|resource| resource.text.is_unstable());
    if !is_unstable || unstable_parts(analysis).is_empty() {
        return Vec::new();
    }
    let mut input = analysis.input.clone();
    let installed = Object::all_of(analysis).iter().map(stored).collect::<Vec<_>>();
    input.options.cluster =
        installed.into_iter().chain(input.options.cluster.iter().cloned()).collect();
    input.options.is_upgrade = true;
    let upgrade = Analysis::of(input);
    if upgrade.renders() { unstable_parts(&upgrade) } else { Vec::new() }
}

fn unstable_parts(analysis: &Analysis) -> Vec<Churn> {
    let mut found = Vec::new();
    for object in Object::all_of(analysis) {
        if object.is_hook() || !object.resource.text.is_unstable() {
            continue;
        }
        let restarts = object.is_workload();
        object.each_scalar(&mut |trail, node| {
            let mut functions = unstable::functions(node.text());
            functions.retain(|it| restarts || !(SALTED.contains(it) || *it == "now"));
            let counts = if restarts {
                trail.is_within("spec.template")
            } else {
                object.holds_entries() && trail.entry().is_some()
            };
            if counts && !functions.is_empty() {
                let (resource, text) = (object.resource.title(), node.text().clone());
                found.push(Churn { resource, restarts, trail: trail.clone(), text, functions });
            }
        });
    }
    found
}

/// An object as a cluster would give it back, where nothing is random any more.
fn stored(object: &Object<'_>) -> Node {
    let mut fields = without(&object.resource.node, &[]);
    if let Some(data) = object.tree.get("data").filter(|_| object.resource.is_core("Secret")) {
        let encoded = |it: &Entry| {
            Entry::new(it.key.clone(), string(BASE64.encode(it.value.text().as_bytes())))
        };
        fields = without(&object.resource.node, &["data", "stringData"]);
        fields.push(Entry::new(
            string("data"),
            Node::map(data.entries().iter().map(encoded).collect(), 0..0),
        ));
    }
    let tree = Node::map(fields, 0..0);
    let plain = |it: &Scalar| {
        it.text.is_unstable().then(|| Scalar { text: Text::plain(it.text.as_bytes()), ..*it })
    };
    tree.map_scalars(&plain).unwrap_or(tree)
}
