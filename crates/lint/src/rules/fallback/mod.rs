//! Something else was used than what the user set, or meant to set.

mod cluster_domain;
mod default_used;
mod domain;
mod dormant;
mod dropped_null;
mod dropped_value;
mod duplicate_key;
mod env_not_shared;
mod latest_image;
mod missing_domain;
mod missing_tpl;
mod misspelt_path;
mod modes;
mod namesakes;
mod nearest_key;
mod outranked_value;
mod own_values;
mod placeholder_default;
mod printed_nothing;
mod replaced_list;
mod unknown_mode;
mod unread;
mod unused_subchart_value;
mod unused_value;

use std::ops::Range;

pub use cluster_domain::ClusterDomain;
pub use default_used::DefaultUsed;
pub use dropped_null::DroppedNull;
pub use dropped_value::DroppedValue;
pub use duplicate_key::{DuplicateKey, replaced_entries};
pub use env_not_shared::EnvNotShared;
pub use latest_image::LatestImage;
pub use missing_domain::MissingDomain;
pub use missing_tpl::MissingTpl;
pub use misspelt_path::MisspeltPath;
pub use outranked_value::OutrankedValue;
pub(super) use own_values::own_defaults;
pub use placeholder_default::PlaceholderDefault;
pub use printed_nothing::PrintedNothing;
pub use replaced_list::ReplacedList;
pub use unknown_mode::UnknownMode;
pub use unused_subchart_value::UnusedSubchartValue;
pub use unused_value::UnusedValue;

use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::ConfigId;
use helmloupe_helm::chart::UserValues;
use helmloupe_text::data::Node;
use helmloupe_text::{Event, Origin, ValuePath};

/// Everything that the user set, merged.
fn user_values(analysis: &Analysis) -> Option<Node> {
    analysis.input.values()?.merged(analysis.input.options.helm).ok()
}

/// Whether anything that the user set is of this kind. That is quicker told than what a render did.
fn is_any_user_value(analysis: &Analysis, wanted: impl Fn(&Origin) -> bool) -> bool {
    let Some(values) = analysis.input.values() else { return false };
    let mut found = values.has_experiments();
    for layer in values.layers() {
        let tree = layer.tree(analysis.input.options.helm);
        tree.walk(&mut |_, node| found = found || node.origin().is_some_and(&wanted));
    }
    found
}

/// What a path would hold if the user had set nothing.
pub(super) fn chart_default(analysis: &Analysis, path: &ValuePath) -> Option<Node> {
    let supplied =
        analysis.input.chart()?.supplied(&UserValues::default(), path, analysis.input.options.helm);
    supplied.into_iter().next()
}

fn repeats_default(analysis: &Analysis, path: &ValuePath, node: &Node) -> bool {
    chart_default(analysis, path).is_some_and(|default| default.means_the_same(node))
}

/// Bytes of the output that `default` or its kin supplied.
struct StandIn<'a> {
    config: ConfigId,
    range: Range<usize>,
    function: &'static str,
    passed_over: Option<&'a Origin>,
}

fn stand_ins(analysis: &Analysis) -> impl Iterator<Item = StandIn<'_>> {
    analysis.outputs().flat_map(|(config, output)| {
        output.text.runs().iter().filter(|run| run.origin.is_fallback()).flat_map(move |run| {
            run.origin.events().filter_map(move |event| match event {
                Event::Fallback { function, passed_over } => Some(StandIn {
                    config,
                    range: run.range(),
                    function,
                    passed_over: passed_over.as_ref().map(Origin::root),
                }),
                _ => None,
            })
        })
    })
}
