//! The `clusters` generator: a set of parameters for each cluster that Argo CD knows.

use std::path::PathBuf;

use super::functions::normalize;
use super::template::Syntax;
use super::unknown::{SECRET_TYPE, depends_on_the_cluster};
use crate::argocd::directory::unlisted;
use crate::fields::{Fields, empty_map, string};
use crate::problem::Problem;
use crate::reader::Reader;
use crate::selector::selects;
use crate::stand_in;
use crate::templating::as_values;
use helmloupe_analysis::consumer::from_base64;
use helmloupe_text::data::Node;

const OWN_SERVER: &str = "https://kubernetes.default.svc";

/// The clusters whose Secrets are in `files`. If the generator selects none of them, its clusters
/// were added by other means, and one stand-in takes the place of them all.
pub fn parameters(
    generator: &Node,
    syntax: Syntax,
    files: &[PathBuf],
    reader: &Reader,
) -> Result<Vec<Node>, Problem> {
    let selector = generator.get("selector").cloned().unwrap_or_else(empty_map);
    let mut secrets = Vec::new();
    for path in files {
        let documents = reader.own().documents(path)?;
        let objects = documents.iter().flat_map(unlisted).map(stand_in::decrypted);
        secrets.extend(objects.filter(is_cluster));
    }
    secrets.retain(|it| it.at(&["metadata", "labels"]).is_some_and(|it| selects(&selector, it)));
    let mut clusters: Vec<_> = secrets.iter().map(|secret| declared(secret, syntax)).collect();
    let is_own = |cluster: &Node| cluster.string("server").as_deref() == Some(OWN_SERVER);
    if clusters.is_empty() {
        let made_up = |word| as_values(&string(stand_in::spelt(word, &"".into())));
        clusters.push(cluster(made_up("cluster"), made_up("https://cluster"), made_up("default")));
    } else if selector.is_zero() && !clusters.iter().any(is_own) {
        clusters.push(cluster(string("in-cluster"), string(OWN_SERVER), string("")));
    }
    let all = clusters.into_iter().map(|cluster| syntax.with_values(cluster, generator));
    let all = all.collect::<Result<Vec<_>, _>>()?;
    match generator.get("flatList").filter(|_| generator.is_on("flatList")) {
        Some(switch) if secrets.is_empty() => Err(depends_on_the_cluster().or_at(switch.place())),
        Some(_) => Ok(vec![empty_map().with("clusters", Node::list(all, 0..0))]),
        None => Ok(all),
    }
}

fn is_cluster(object: &Node) -> bool {
    object.string("kind").as_deref() == Some("Secret")
        && object.at(&["metadata", "labels", SECRET_TYPE]).is_some_and(|it| it.text() == "cluster")
}

fn cluster(name: Node, server: Node, project: Node) -> Node {
    let normalized = match name.text().has_stand_in() {
        true => name.clone(),
        false => string(normalize(&name.text().to_str())),
    };
    let cluster = empty_map().with("name", name).with("nameNormalized", normalized);
    cluster.with("server", server).with("project", project)
}

fn declared(secret: &Node, syntax: Syntax) -> Node {
    let field = |key| {
        let encoded = secret.at(&["data", key]);
        let decoded = || encoded.map(|it| from_base64(it.text()).map_or(it.clone(), string));
        secret.at(&["stringData", key]).cloned().or_else(decoded).unwrap_or_else(|| string(""))
    };
    let mut parameters = cluster(field("name"), field("server"), field("project"));
    let mut metadata = empty_map();
    for key in ["labels", "annotations"] {
        let Some(map) = secret.at(&["metadata", key]).filter(|it| it.is_map()) else { continue };
        metadata = metadata.with(key, map.clone());
        for entry in map.entries().iter().filter(|_| syntax == Syntax::Plain) {
            let name = format!("metadata.{key}.{}", entry.name().to_str());
            parameters = parameters.with(&name, entry.value.clone());
        }
    }
    if syntax == Syntax::Plain { parameters } else { parameters.with("metadata", metadata) }
}
