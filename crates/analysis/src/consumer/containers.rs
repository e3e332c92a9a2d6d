//! The configs in a container: what the kubelet expands, and the scripts that a shell then runs.

use rustc_hash::FxHashMap;

use super::choice::Verdict;
use super::discover::{Candidate, Search, entries, entry_text};
use super::nested::{may_hold_config, script_position};
use super::{Basis, ConfigId, Consumer, Slot};
use helmloupe_dialects as dialects;
use helmloupe_formats::Reading;
use helmloupe_kube::{Container, Resource};
use helmloupe_text::data::Node;
use helmloupe_text::{Text, TextBuilder};

/// Linux hands a process no longer argument or variable. References that double at each step stop here.
const LONGEST_STRING: usize = 128 << 10;

/// Each link of a chain of references holds all those before it. Past this many, one stays as it is.
const LONGEST_CHAIN: usize = 32;

/// A container's variables so far. One whose value only the cluster knows is `None`.
type Variables = FxHashMap<Vec<u8>, Option<Text>>;

/// A string as the container's process gets it, and where that is held.
struct Expanded {
    parent: ConfigId,
    holder: Node,
    text: Text,
}

impl<'a> Search<'a> {
    pub(super) fn in_container(&mut self, manifest: ConfigId, container: Container<'a>) {
        let of = |what: &str| format!("{what} of container {}", container.name());
        let mut variables = self.imported(container);
        // For an exec probe the kubelet knows only the values that are spelt out under `env`.
        let mut spelt_out = Variables::default();
        let mut links = FxHashMap::default();
        for variable in container.list("env") {
            let Some(key) = variable.get("name").and_then(Node::as_str) else { continue };
            let value = match variable.get("value") {
                Some(value) => {
                    let name = || of(&format!("env {key}"));
                    let expanded = self.expand(manifest, value, &name, &variables);
                    self.in_variable(&expanded, key, &name);
                    let references = self.configs[expanded.parent].reading.expansions.iter();
                    let names = references.map(|it| referenced_name(value.text(), &it.range));
                    let longest = names.filter_map(|name| links.get(name)).max();
                    let link = longest.map_or(0, |before| (before + 1) % (LONGEST_CHAIN + 1));
                    links.insert(key.as_bytes(), link);
                    Some(expanded.text).filter(|_| link < LONGEST_CHAIN)
                }
                None => self.referenced(variable),
            };
            spelt_out.insert(key.into(), variable.get("value").map(|it| it.text().clone()));
            variables.insert(key.into(), value);
        }
        self.in_command(
            manifest,
            &container.command_line().collect::<Vec<_>>(),
            &of("command"),
            Some(&variables),
        );
        for probe in ["livenessProbe", "readinessProbe", "startupProbe"] {
            if let Some(command) = container.node.at(&[probe, "exec", "command"]) {
                let words: Vec<_> = command.items().iter().collect();
                self.in_command(manifest, &words, &of(probe), Some(&spelt_out));
            }
        }
        // The kubelet does not expand the commands of lifecycle hooks.
        for hook in ["postStart", "preStop"] {
            if let Some(command) = container.node.at(&["lifecycle", hook, "exec", "command"]) {
                self.in_command(
                    manifest,
                    &command.items().iter().collect::<Vec<_>>(),
                    &of(hook),
                    None,
                );
            }
        }
        for path in
            container.list("volumeMounts").iter().filter_map(|mount| mount.get("subPathExpr"))
        {
            self.expand(manifest, path, &|| of("subPathExpr"), &variables);
        }
    }

    fn in_variable(&mut self, expanded: &Expanded, key: &str, name: &dyn Fn() -> String) {
        let Expanded { parent, holder, text } = expanded;
        match self.choices.for_key(key).map(Verdict::into_consumer) {
            Some(None) => {}
            Some(consumer) => {
                let (parent, name, text) = (*parent, name(), text.clone());
                self.add(Candidate { parent, holder, name, slot: Slot::Field, text, consumer });
            }
            None if may_hold_config(text) => self.in_scalar(*parent, holder, text, &name()),
            None => {}
        }
    }

    fn in_command(
        &mut self,
        manifest: ConfigId,
        words: &[&Node],
        name: &str,
        variables: Option<&Variables>,
    ) {
        let script = script_position(words);
        for (at, word) in words.iter().enumerate() {
            let Expanded { parent, holder, text } = match variables {
                Some(variables) => self.expand(manifest, word, &|| name.to_owned(), variables),
                None => Expanded {
                    parent: manifest,
                    holder: (*word).clone(),
                    text: word.text().clone(),
                },
            };
            if script == Some(at) {
                let consumer = Some(Consumer::new(&dialects::SHELL, Basis::Kubernetes));
                let name = name.to_owned();
                self.add_unless_chosen(Candidate {
                    parent,
                    holder: &holder,
                    name,
                    slot: Slot::Script,
                    text,
                    consumer,
                });
            } else {
                self.in_scalar(parent, &holder, &text, name);
            }
        }
    }

    /// Passes a string through the kubelet, which only matters if it holds a `$`.
    fn expand(
        &mut self,
        manifest: ConfigId,
        holder: &Node,
        name: &dyn Fn() -> String,
        variables: &Variables,
    ) -> Expanded {
        let text = holder.text().clone();
        if !text.as_bytes().contains(&b'$') {
            return Expanded { parent: manifest, holder: holder.clone(), text };
        }
        let consumer = Some(Consumer::new(&dialects::KUBELET, Basis::Kubernetes));
        let candidate = Candidate {
            parent: manifest,
            holder,
            name: name(),
            slot: Slot::Expanded,
            text: text.clone(),
            consumer,
        };
        let parent = self.push(candidate);
        let reading = &mut self.configs[parent].reading;
        // A reference to a variable that does not exist stays as it is.
        reading
            .expansions
            .retain(|found| variables.contains_key(referenced_name(&text, &found.range)));
        let holder = reading.root().unwrap_or(holder).clone();
        Expanded { parent, holder, text: substitute(&text, reading, variables) }
    }

    /// The variables that `envFrom` brings from the ConfigMaps and Secrets of this release.
    fn imported(&self, container: Container<'_>) -> Variables {
        let mut variables = Variables::default();
        for from in container.list("envFrom") {
            let prefix = from.get("prefix").and_then(Node::as_str).unwrap_or_default();
            let source = self.source(from, "configMapRef", "secretRef");
            for (entry, text) in source.map(|(resource, _)| entries(resource)).unwrap_or_default() {
                variables.insert([prefix.as_bytes(), entry.name().as_bytes()].concat(), text);
            }
        }
        variables
    }

    /// The value of a variable that comes from a ConfigMap or Secret of this release.
    fn referenced(&self, variable: &Node) -> Option<Text> {
        let from = variable.get("valueFrom")?;
        let (resource, reference) = self.source(from, "configMapKeyRef", "secretKeyRef")?;
        entry_text(resource, &reference.get("key")?.text().to_str())
    }

    /// The resource that `from` refers to under one of two fields, and that reference.
    fn source<'n>(
        &self,
        from: &'n Node,
        config_map: &str,
        secret: &str,
    ) -> Option<(&'a Resource, &'n Node)> {
        let fields = [("ConfigMap", config_map), ("Secret", secret)];
        let (kind, reference) =
            fields.into_iter().find_map(|(kind, field)| Some((kind, from.get(field)?)))?;
        let name = reference.get("name")?.as_str()?;
        Some((self.scope.by_name.get(&(kind, name)).copied()?, reference))
    }
}

/// `NAME` in `$(NAME)`.
fn referenced_name<'a>(text: &'a Text, range: &std::ops::Range<usize>) -> &'a [u8] {
    text.as_bytes().get(range.start + 2..range.end.saturating_sub(1)).unwrap_or_default()
}

fn substitute(text: &Text, reading: &Reading, variables: &Variables) -> Text {
    let mut result = TextBuilder::new();
    let mut done = 0;
    for found in reading.expansions.iter().map(Some).chain([None]) {
        let range = found.map_or(text.len()..text.len(), |found| found.range.clone());
        if let Some(between) = (dialects::KUBELET.read)(&text.slice(done..range.start)).root() {
            result.push_text(between.text());
        }
        match variables.get(referenced_name(text, &range)) {
            Some(Some(value)) if result.len() + value.len() <= LONGEST_STRING => {
                result.push_text(value)
            }
            _ => result.push_slice(text, range.clone()),
        }
        done = range.end;
    }
    result.finish()
}
