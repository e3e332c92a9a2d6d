//! The configs in annotations, and in the fields of custom resources.

use super::discover::{Candidate, Search};
use super::{ANNOTATION, Basis, ConfigId, Consumer, Slot, decide, sniff};
use helmloupe_kube::{Container, Stage};
use helmloupe_text::Text;
use helmloupe_text::data::Node;

/// Annotations that hold no config of the chart's making.
const BOOKKEEPING: [&str; 2] = [ANNOTATION, "kubectl.kubernetes.io/last-applied-configuration"];

impl<'a> Search<'a> {
    /// Everything under `node`, whose key is `key`. The resource's own pod is left out.
    pub(super) fn in_fields(&mut self, manifest: ConfigId, key: &Text, node: &'a Node) {
        let has_none = self.was_childless(manifest);
        self.in_part(manifest, (key, node), has_none);
    }

    /// With `has_none`, only containers are searched, since other resources bear on those.
    fn in_part(&mut self, manifest: ConfigId, (key, node): (&Text, &'a Node), has_none: bool) {
        if node.is_map() {
            return self.in_map(manifest, node, has_none);
        }
        for item in node.items() {
            // Operators pass these on to the pods that they make.
            match key.as_bytes() {
                b"containers" | b"initContainers" if item.is_map() => {
                    let stage = if key == "containers" { Stage::Main } else { Stage::Init };
                    self.in_container(manifest, Container { node: item, stage });
                }
                _ => self.in_part(manifest, (key, item), has_none),
            }
        }
        if !has_none
            && let (key, Some(text)) = (key.as_str().unwrap_or_default(), node.as_str())
            && !BOOKKEEPING.contains(&key)
        {
            self.in_field(manifest, key, node, text);
        }
    }

    fn in_map(&mut self, manifest: ConfigId, map: &'a Node, has_none: bool) {
        let pod = || self.scope.resources[self.resource].pod();
        if map.get("containers").is_some() && pod().is_some_and(|pod| pod.spec.is(map)) {
            return;
        }
        for entry in map.effective_positions().map(|at| &map.entries()[at]) {
            if has_none && entry.value.as_scalar().is_some() {
                continue;
            }
            // A variable goes by its name: `{name: CONFIG, value: …}`.
            let name = (entry.name() == "value").then(|| map.get("name")).flatten();
            let key = name.unwrap_or(&entry.key);
            let key = if key.is_null() { &Text::EMPTY } else { key.text() };
            self.in_part(manifest, (key, &entry.value), has_none);
        }
    }

    /// Most fields are not configs, so one counts only if the user names it or it looks like one.
    fn in_field(&mut self, parent: ConfigId, key: &str, holder: &Node, text: &str) {
        let consumer = match self.choices.for_key(key) {
            Some(verdict) => verdict.into_consumer(),
            None if let Some(known) = self.scope.operated.of_field(holder) => {
                Consumer::of_program(known, Basis::Table)
            }
            None => match by_look(key, text) {
                None => return self.in_url(parent, holder, holder.text(), key),
                found => found,
            },
        };
        if consumer.is_some() {
            let (name, text) = (key.to_owned(), holder.text().clone());
            self.add(Candidate { parent, holder, name, slot: Slot::Field, text, consumer });
        }
    }
}

/// Whether a controller or an agent is known to read this annotation as JSON.
fn takes_json(key: &str) -> bool {
    let Some((owner, name)) = key.split_once('/') else { return false };
    match owner {
        "ad.datadoghq.com" => {
            ["checks", "check_names", "init_configs", "instances", "logs", "tags"]
                .contains(&name.rsplit('.').next().unwrap_or(name))
        }
        "alb.ingress.kubernetes.io" => ["actions.", "conditions.", "auth-idp-", "listen-ports"]
            .iter()
            .any(|it| name.starts_with(it)),
        "cloud.google.com" | "beta.cloud.google.com" => {
            matches!(name, "neg" | "backend-config" | "app-protocols")
        }
        _ => false,
    }
}

fn by_look(key: &str, text: &str) -> Option<Consumer> {
    if takes_json(key) && !text.trim().is_empty() {
        return Some(Consumer::new(&helmloupe_dialects::JSON, Basis::Table));
    }
    let is_snippet = key.starts_with("nginx.")
        && (key.ends_with("-snippet") || key.ends_with("-snippets"))
        && !key.contains("modsecurity");
    if is_snippet {
        return Consumer::of_program(helmloupe_programs::named("nginx")?, Basis::Table);
    }
    let may_be_file = text.trim().contains('\n') || sniff::looks_like_json(text);
    may_be_file.then(|| decide::consumer_of(key, text, &[])).flatten()
}
