use super::domain::{self, DEFAULT_DOMAIN};
use crate::edits::{Action, Aim, Fault, Proposal, edit};
use crate::finding::{Edit, Report, Severity};
use crate::rules::Rule;
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{Config, ConfigId};
use helmloupe_text::{Layer, Span};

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

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        let span = fault.finding.span.as_ref()?;
        let path = fault.finding.value.as_ref().filter(|_| span.source() == "cluster.local")?;
        let propose = |root| {
            let operand = format!("{root}.Values.{path}");
            let edits = in_format(span, &operand)
                .unwrap_or_else(|| vec![edit(span, span.range(), &format!("{{{{ {operand} }}}}"))]);
            Proposal::new(format!("take the domain from `{path}`"), edits, Aim::Marks)
        };
        Some(["", "$"].map(propose).into())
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

/// One more verb and one more argument, for a domain that comes after all the verbs of a `printf`.
fn in_format(domain: &Span, operand: &str) -> Option<Vec<Edit>> {
    let action = Action::around(domain)?;
    let mut words = action.words(0);
    let format = words.get(1).filter(|_| words[0] == "printf")?;
    let (before, after) = format.split_once("cluster.local").filter(|(_, it)| !it.contains('%'))?;
    words[1] = format!("{before}%s{after}");
    Some(vec![action.rewrite(0, &format!("{} {operand}", words.join(" ")))])
}
