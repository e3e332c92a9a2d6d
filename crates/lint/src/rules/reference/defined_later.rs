use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use crate::finding::{Report, Severity};
use crate::rules::{Rule, manifest, wording};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::Slot;
use helmloupe_dialects as dialects;
use helmloupe_text::data::Node;
use helmloupe_text::text;

rule! {
    /// An env entry uses `$(NAME)` before the entry that defines it.
    ///
    /// The kubelet goes through the list once, in order, and leaves such a reference as it is. A
    /// `range` over a map gives the entries in the order of their names.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/pod.yaml
    /// apiVersion: v1
    /// kind: Pod
    /// metadata:
    ///   name: api
    /// spec:
    ///   containers:
    ///     - name: api
    ///       image: api:1.4
    ///       env:
    ///         - {name: DB_ADDR, value: "$(DB_HOST):5432"}
    ///         - {name: DB_HOST, value: postgres}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/pod.yaml
    /// apiVersion: v1
    /// kind: Pod
    /// metadata:
    ///   name: api
    /// spec:
    ///   containers:
    ///     - name: api
    ///       image: api:1.4
    ///       env:
    ///         - {name: DB_HOST, value: postgres}
    ///         - {name: DB_ADDR, value: "$(DB_HOST):5432"}
    /// ```
    pub struct DefinedLater = "reference/defined-later";
}

impl Rule for DefinedLater {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        for (resource, container) in analysis.containers() {
            let env = container.list("env");
            let last_definitions = LazyCell::new(|| {
                let names =
                    env.iter().enumerate().filter_map(|(at, it)| Some((at, it.get("name")?)));
                names.map(|(at, name)| (name.text(), (at, name))).collect::<FxHashMap<_, _>>()
            });
            for (nth, entry) in env.iter().enumerate() {
                let value = entry.get("value").filter(|it| it.text().as_bytes().contains(&b'$'));
                let Some(value) = value else { continue };
                for reference in (dialects::KUBELET.read)(value.text()).expansions {
                    let range = reference.range;
                    let name = value.text().slice(range.start + 2..range.end - 1);
                    let later = last_definitions.get(&name).filter(|(at, _)| *at > nth);
                    let Some(&(_, definition)) = later else { continue };
                    if is_expanded(analysis, value, range.start) {
                        continue;
                    }
                    let message = text![
                        wording::quoted(&value.text().slice(range)),
                        " stays as it is, because its variable is defined later in the list"
                    ];
                    let finding =
                        manifest::report_at(report, Severity::Warning, resource, value, message);
                    let other = (resource, definition);
                    manifest::with_other_end(finding, (resource, value), other, "defined here")
                        .help(text!["move ", wording::quoted(&name), " above this entry"]);
                }
            }
        }
    }
}

/// Whether an earlier entry, or `envFrom`, defines the reference at `at` of `value` as well.
fn is_expanded(analysis: &Analysis, value: &Node, at: usize) -> bool {
    analysis.configs().any(|(_, config)| {
        config.slot == Slot::Expanded
            && config.holder.as_ref().is_some_and(|holder| holder.is(value))
            && config.reading.expansions.iter().any(|found| found.range.start == at)
    })
}
