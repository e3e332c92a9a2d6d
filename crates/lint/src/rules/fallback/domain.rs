//! How the cluster's DNS domain is known.

use helmloupe_analysis::Analysis;
use helmloupe_kube::{Container, Resource};
use helmloupe_text::data::Node;
use helmloupe_text::{Layer, Span, ValuePath};

pub const DEFAULT_DOMAIN: &str = "cluster.local";

/// A domain other than Kubernetes' default, and who says so.
pub struct Domain {
    pub name: String,
    pub value: Option<ValuePath>,
    pub span: Option<Span>,
}

/// `clusterDomain`, `CLUSTER_DOMAIN`, `kubernetesClusterDomain`, `cluster_dns_domain`.
fn names_the_domain(key: &str) -> bool {
    let letters: smallvec::SmallVec<[u8; 48]> =
        key.bytes().filter(u8::is_ascii_alphabetic).map(|b| b.to_ascii_lowercase()).collect();
    [&b"clusterdomain"[..], b"clusterdnsdomain", b"clusterdomainsuffix"]
        .iter()
        .any(|ending| letters.ends_with(ending))
}

fn other_domain(node: &Node) -> Option<&str> {
    let name = node.as_str()?.trim_matches('.');
    let is_domain =
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c));
    (is_domain
        && !name.ends_with(DEFAULT_DOMAIN)
        && node.kind() == Some(helmloupe_text::data::Type::String))
    .then_some(name)
}

/// A container's variable that gives it such a domain.
pub struct Variable<'a> {
    pub resource: &'a Resource,
    pub container: Container<'a>,
    pub name: &'a str,
    pub value: &'a Node,
}

pub fn variables(analysis: &Analysis) -> impl Iterator<Item = Variable<'_>> {
    analysis.containers().flat_map(|(resource, container)| {
        container.list("env").iter().filter_map(move |variable| {
            let name = variable.get("name")?.as_str().filter(|name| names_the_domain(name))?;
            let value = variable.get("value").filter(|value| other_domain(value).is_some())?;
            Some(Variable { resource, container, name, value })
        })
    })
}

/// By the flag, by a value that the user set, or by a variable, in that order.
pub fn known(analysis: &Analysis) -> Option<Domain> {
    if let Some(name) = &analysis.input.cluster_domain {
        return (name != DEFAULT_DOMAIN).then(|| Domain {
            name: name.clone(),
            value: None,
            span: None,
        });
    }
    by_value(analysis).or_else(|| {
        let variable = variables(analysis).next()?;
        let value = variable.value.text().origins().find_map(|origin| origin.value());
        Some(Domain {
            name: other_domain(variable.value)?.to_owned(),
            value: value.map(|value| value.path.clone()),
            span: variable.resource.text.spelt_at(variable.value.range()),
        })
    })
}

fn by_value(analysis: &Analysis) -> Option<Domain> {
    let mut found = None;
    super::user_values(analysis)?.walk(&mut |key, node| {
        if found.is_none()
            && key.and_then(Node::as_str).is_some_and(names_the_domain)
            && let Some(name) = other_domain(node)
            && let Some(value) =
                node.origin().and_then(|origin| origin.value()).filter(|v| v.layer == Layer::User)
        {
            found = Some(Domain {
                name: name.to_owned(),
                value: Some(value.path.clone()),
                span: value.span.clone(),
            });
        }
    });
    found
}
