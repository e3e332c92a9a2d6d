use super::domain::{self, DEFAULT_DOMAIN};
use crate::finding::{Report, Severity};
use crate::rules::Rule;
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{Config, ConfigId};
use helmloupe_text::Layer;

rule! {
    /// The cluster has its own DNS domain, and `cluster.local` remains in the output.
    ///
    /// The domain is known from `--cluster-domain`, from a value such as `clusterDomain`, or from a
    /// container's `CLUSTER_DOMAIN` variable. An address under `cluster.local` does not resolve
    /// there. It is a note where the user wrote that address, or where the same address is also
    /// given under the right domain, as in a certificate's names.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: gateway
    /// data:
    ///   api: http://api.shop.svc.{{ .Values.clusterDomain }}
    ///   search: http://search.shop.svc.cluster.local
    /// ```
    ///
    /// ```yaml prod.yaml
    /// clusterDomain: k8s.corp.internal
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: gateway
    /// data:
    ///   api: http://api.shop.svc.{{ .Values.clusterDomain }}
    ///   search: http://search.shop.svc.{{ .Values.clusterDomain }}
    /// ```
    pub struct ClusterDomain = "fallback/cluster-domain";
}

impl Rule for ClusterDomain {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let Some(domain) = domain::known(analysis) else { return };
        for (id, config) in analysis.configs() {
            for at in memchr::memmem::find_iter(config.text.as_bytes(), DEFAULT_DOMAIN) {
                if !is_live(analysis, id, config, at) {
                    continue;
                }
                let value = config.text.origin_at(at).and_then(|origin| origin.value());
                let is_meant = value.is_some_and(|value| value.layer == Layer::User)
                    || has_twin(config, at, &domain.name);
                let severity = if is_meant { Severity::Note } else { Severity::Warning };
                let message = format!(
                    "`{DEFAULT_DOMAIN}` remains, but the cluster's domain is `{}`",
                    domain.name
                );
                let finding = report
                    .in_config(severity, id, at..at + DEFAULT_DOMAIN.len(), message)
                    .compared(domain.name.as_str(), DEFAULT_DOMAIN)
                    .related(domain.span.clone(), "the domain is given here");
                match (value, &domain.value) {
                    (Some(value), _) => {
                        finding.value(value).help(format!("set `{}` too", value.path))
                    }
                    (_, Some(path)) => {
                        finding.path(path).help(format!("take the domain from `{path}`"))
                    }
                    _ => finding.help("write the cluster's domain, or end the name at `.svc`"),
                };
            }
        }
    }
}

/// Whether this is the innermost config that holds these bytes, and they are not a comment.
fn is_live(analysis: &Analysis, id: ConfigId, config: &Config, at: usize) -> bool {
    let in_child = analysis.children(id).any(|(_, child)| {
        child.holder.as_ref().is_some_and(|holder| holder.range().contains(&at))
            && memchr::memmem::find(child.text.as_bytes(), DEFAULT_DOMAIN.as_bytes()).is_some()
    });
    let is_documentation =
        analysis.resource_of(config).is_some_and(|r| r.kind() == "CustomResourceDefinition");
    let goes_on = config
        .text
        .as_bytes()
        .get(at + DEFAULT_DOMAIN.len())
        .is_some_and(u8::is_ascii_alphanumeric);
    !in_child
        && !is_documentation
        && !goes_on
        && !config.reading.comments.iter().any(|comment| comment.contains(&at))
}

fn has_twin(config: &Config, at: usize, domain: &str) -> bool {
    let bytes = config.text.as_bytes();
    let length = bytes[..at]
        .iter()
        .rev()
        .take_while(|byte| byte.is_ascii_alphanumeric() || b".-*".contains(byte))
        .count();
    let twin = [&bytes[at - length..at], domain.as_bytes()].concat();
    let line = config.text.line_around(at);
    let near = config.text.line_around(line.start.saturating_sub(1)).start
        ..config.text.line_around(line.end + 1).end;
    let is_list = bytes[line.clone()].trim_ascii_start().starts_with(b"- ")
        || memchr::memmem::find(&bytes[line], &twin).is_some();
    length > 0 && is_list && memchr::memmem::find(&bytes[near], &twin).is_some()
}
