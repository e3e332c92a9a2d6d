use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::edits::{Fault, Proposal, blocks};
use crate::finding::{Relation, Report, Severity};
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{Config, ConfigId, Slot};
use helmloupe_formats::Shape;
use helmloupe_kube::Resource;
use helmloupe_text::data::{Entry, Node};
use helmloupe_text::text;
use helmloupe_text::{Layer, Role, Span, Text, ValuePath};

rule! {
    /// A key appears twice, and the later one silently replaces the earlier.
    ///
    /// It is looked for in values files, manifests, a container's `env` and configs. It is a note
    /// if both say the same, or if it is the user's value that overrides the chart's, which is what
    /// `extraEnv` and the like are for. Directives that may repeat are not duplicates.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: forum
    /// data:
    ///   database: {{ toJson .Values.database | quote }}
    /// ```
    ///
    /// ```yaml prod.yaml
    /// database:
    ///   host: pg-prod
    /// database:
    ///   poolSize: 20
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml prod.yaml
    /// database:
    ///   host: pg-prod
    ///   poolSize: 20
    /// ```
    pub struct DuplicateKey = "fallback/duplicate-key";
}

impl Rule for DuplicateKey {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let layers = analysis.input.values().into_iter().flat_map(|values| values.layers());
        let own = analysis.input.chart().and_then(|chart| chart.values_file());
        for file in layers.clone().filter_map(|layer| layer.values_file()).chain(own) {
            let place = |key: &Node| Some(Span::new(&file.file, key.range()));
            for root in &file.reading.documents {
                in_values(&place, root, &mut Vec::new(), report);
            }
        }
        for root in layers.filter_map(|layer| layer.inline()) {
            in_values(&Node::place, root, &mut Vec::new(), report);
        }
        for (id, config) in analysis.configs().filter(|(_, config)| config.reading.error.is_none())
        {
            let known = config.consumer.as_ref().and_then(|it| it.known.as_ref());
            if !known.is_some_and(|it| it.merges_maps())
                && config.dialect().is_some_and(|d| {
                    !d.keys_repeat && matches!(d.shape, Shape::Tree | Shape::Settings)
                })
            {
                for root in config.reading.documents.iter().filter(|it| it.has_repeated_key()) {
                    root.walk(&mut |_, node| {
                        if node.repeats_a_key() {
                            in_map(id, config, node, report);
                        }
                    });
                }
            }
        }
        analysis.resources.iter().for_each(|resource| in_env(resource, report));
    }

    fn fixes(&self, fault: Fault<'_>) -> Option<Vec<Proposal>> {
        // In a manifest or a config, either of the two may be the one that is meant.
        fault.finding.marks.is_empty().then(|| blocks::merged(fault)).flatten()
    }
}

/// Each item that a later one of the same name replaces, with that one.
fn replaced<'a, T>(
    items: &'a [T],
    name: impl Fn(&'a T) -> Option<&'a Text>,
) -> Vec<(&'a T, &'a T)> {
    let named = || items.iter().filter_map(|item| Some((name(item)?, item)));
    // Most maps are small, and hashing costs more than comparing.
    if items.len() <= 8
        && named().enumerate().all(|(at, (a, _))| named().take(at).all(|(b, _)| a != b))
    {
        return Vec::new();
    }
    let mut seen = FxHashMap::default();
    named().filter_map(|(name, item)| Some((seen.insert(name, item)?, item))).collect()
}

/// Each entry that a later one of its name replaces, with that one.
pub fn replaced_entries(map: &Node) -> Vec<(&Entry, &Entry)> {
    replaced(map.entries(), |entry| (!entry.merged).then(|| entry.name()))
}

fn in_values<'a>(
    place: &dyn Fn(&Node) -> Option<Span>,
    node: &'a Node,
    keys: &mut Vec<Result<&'a Text, usize>>,
    report: &mut Report<'_>,
) {
    if !node.has_repeated_key() {
        return;
    }
    for (lost, kept) in replaced_entries(node) {
        let step = |path: ValuePath, key: &Result<&Text, usize>| {
            key.map_or_else(|at| path.index(at), |key| path.key(&key.to_str()))
        };
        let path = keys.iter().fold(ValuePath::default(), step).key(&kept.name().to_str());
        let is_harmless = lost.value.means_the_same(&kept.value) || is_blank(&lost.value);
        // A chart that renders a release may well print one map of values after another.
        let is_override = [lost, kept].iter().any(|entry| {
            entry.name().origins().any(|it| it.value().is_some_and(|it| it.role == Role::Key))
        });
        let severity = if is_harmless || is_override { Severity::Note } else { Severity::Warning };
        let span = |entry: &Entry| place(&entry.key);
        report
            .add(
                severity,
                span(kept),
                format!("`{path}` is set twice in one file, and only the later one counts"),
            )
            .path(&path)
            .related_as(Relation::Lost, span(lost), "this one is lost")
            .help("merge the two");
    }
    let items = node.items().iter().enumerate().map(|(at, item)| (Err(at), item));
    for (key, child) in
        node.entries().iter().map(|entry| (Ok(entry.name()), &entry.value)).chain(items)
    {
        keys.push(key);
        in_values(place, child, keys, report);
        keys.pop();
    }
}

fn is_blank(node: &Node) -> bool {
    node.is_null()
        || (node.text().is_empty() && node.entries().is_empty() && node.items().is_empty())
}

/// The most particular layer that supplied any of a node's bytes.
fn supplier(text: &Text, node: &Node) -> Option<Layer> {
    let layers =
        text.runs_in(node.range()).iter().filter_map(|run| Some(run.origin.value()?.layer));
    layers.max_by_key(|layer| *layer == Layer::User)
}

/// Overriding is deliberate when a value does it to the template, or the user to the chart.
fn severity(
    text: &Text,
    [lost, kept]: [&Node; 2],
    kept_key: &Node,
    loses_settings: bool,
) -> Severity {
    let is_override =
        supplier(text, kept_key).is_some() && supplier(text, lost) != Some(Layer::User);
    // `jetstream: enabled`, and then a block of its settings.
    let is_switched_on = kept.is_map() && lost.as_str() == Some("enabled");
    let is_harmless = lost.means_the_same(kept) || is_blank(lost) || is_switched_on;
    if is_harmless || (is_override && !loses_settings) { Severity::Note } else { Severity::Warning }
}

fn in_map(id: ConfigId, config: &Config, map: &Node, report: &mut Report<'_>) {
    let replaced = replaced_entries(map);
    let is_resource =
        config.slot == Slot::Manifest && config.reading.root().is_some_and(|root| root.is(map));
    if is_resource
        && replaced.iter().any(|(_, kept)| kept.name() == "metadata")
        && let Some((lost, kept)) = replaced.iter().find(|(_, kept)| kept.name() == "kind")
    {
        return two_resources(id, config, [lost, kept], report);
    }
    for (lost, kept) in replaced {
        let loses_settings = lost.value.as_scalar().is_none();
        let mut severity =
            severity(&config.text, [&lost.value, &kept.value], &kept.key, loses_settings);
        // Some INI readers gather repeated keys, and a guess cannot say that this is not one.
        if config.slot != Slot::Manifest && config.consumer.as_ref().is_some_and(|c| c.is_guess()) {
            severity = Severity::Note;
        }
        let says =
            format!(" appears twice in {}, and only the later one counts", wording::title(config));
        let finding = report
            .in_config(severity, id, kept.key.range(), text![wording::quoted(kept.name()), says])
            .related(config.text.written_at(lost.key.range()), "this one is lost");
        let runs = [lost, kept]
            .map(|entry| config.text.runs_in(entry.key.range().start..entry.value.range().end));
        if let Some(value) = runs
            .into_iter()
            .flatten()
            .filter_map(|run| run.origin.value())
            .min_by_key(|v| v.layer != Layer::User)
        {
            finding.value(value);
        }
    }
}

/// Every key then appears twice, and that is one fault.
fn two_resources(
    id: ConfigId,
    config: &Config,
    [lost, kept]: [&Entry; 2],
    report: &mut Report<'_>,
) {
    let hides_marker =
        |comment: &Range<usize>| config.text.as_bytes()[comment.clone()].ends_with(b"---");
    if !config.reading.comments.iter().any(hides_marker) {
        let message = text![
            "two resources are in one document, so the first, a ",
            lost.value.text(),
            ", is lost"
        ];
        report
            .in_config(Severity::Warning, id, kept.key.range(), message)
            .related(config.text.written_at(lost.key.range()), "this one is lost")
            .help("put `---` on a line of its own between them");
    }
}

fn in_env(resource: &Resource, report: &mut Report<'_>) {
    for container in resource.pod().into_iter().flat_map(|pod| pod.containers()) {
        for (lost, kept) in
            replaced(container.list("env"), |variable| Some(variable.get("name")?.text()))
        {
            let Some(name) = kept.get("name") else { continue };
            // `PATH: $(PATH):/more` builds on the earlier one.
            let reference = format!("$({})", name.text().to_str());
            if kept
                .get("value")
                .and_then(Node::as_str)
                .is_some_and(|value| value.contains(&reference))
            {
                continue;
            }
            let severity = severity(&resource.text, [lost, kept], name, false);
            let says = format!(
                " is set twice for container {}, and only the later one counts",
                container.name()
            );
            let finding = report
                .in_resource(severity, resource, name, text![wording::quoted(name.text()), says])
                .related(resource.span_of(lost.get("name").unwrap_or(lost)), "this one is lost");
            let runs = [lost, kept].map(|variable| resource.text.runs_in(variable.range()));
            if let Some(value) = runs
                .into_iter()
                .flatten()
                .filter_map(|run| run.origin.value())
                .min_by_key(|v| (v.layer != Layer::User, v.role == Role::Key))
            {
                finding.value(value);
            }
        }
    }
}
