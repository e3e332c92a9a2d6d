//! The Applications that an ApplicationSet generates.

mod clusters;
mod functions;
mod generators;
mod git;
mod template;
mod unknown;

use std::path::PathBuf;

use self::generators::Generators;
use self::template::Syntax;
pub use self::unknown::SECRET_TYPE;
use crate::fields::{Fields, combined, empty_map, patched};
use crate::inserted;
use crate::problem::Problem;
use crate::reader::{Reader, documents_in};
use helmloupe_text::data::Node;

/// An Application, and the parameters that do not arrive in it.
type Generated = Result<(Node, Vec<Problem>), Problem>;

/// Each Application, or why a generator or the template gives none. `cluster_files` may hold the
/// Secrets of clusters.
pub fn applications(set: &Node, cluster_files: &[PathBuf], reader: &Reader) -> Vec<Generated> {
    let spec = set.get("spec").cloned().unwrap_or_else(empty_map);
    let syntax = Syntax::of(&spec);
    let generators = Generators { syntax, cluster_files, reader };
    let mut applications = Vec::new();
    for generator in spec.list("generators") {
        let mut template = spec.get("template").cloned().unwrap_or_else(empty_map);
        if let Some(own) = generator.entries().iter().find_map(|it| it.value.field("template")) {
            template = overridden(&template, own);
        }
        let generated = generators.parameters(generator).and_then(|all| {
            all.iter().map(|it| application(&spec, &template, syntax, it)).collect()
        });
        match generated {
            Ok::<Vec<_>, _>(all) => applications.extend(all.into_iter().map(Ok)),
            Err(problem) => applications.push(Err(problem.or_at(generator.place()))),
        }
    }
    let is_emptied = |it: &Node| it.at(&["list", "elements"]).is_some_and(Node::is_list);
    if applications.is_empty() && !spec.list("generators").iter().any(is_emptied) {
        let message = "the ApplicationSet's generators match nothing, so it has no Application";
        applications.push(Err(Problem::not_checked(message, spec.place().or(set.place()))));
    }
    applications
}

fn application(spec: &Node, template: &Node, syntax: Syntax, parameters: &Node) -> Generated {
    let mut filler = syntax.filler(parameters);
    let mut application = filler.tree(template)?;
    let mut spoilt = Vec::new();
    if let Some(patch) = spec.field("templatePatch") {
        let text = filler.text(patch.text())?;
        spoilt = inserted::spoilt_by_template(&text, "Argo CD");
        match documents_in(&text)?.first() {
            None => {}
            Some(changes) if changes.is_map() => application = patched(&application, changes),
            Some(_) => {
                return Err(Problem::refused("`templatePatch` must be a map", patch.place()));
            }
        }
    }
    let sources = ["source", "sources", "sourceHydrator"].map(|key| application.at(&["spec", key]));
    sources.into_iter().flatten().try_for_each(unknown::check_known)?;
    Ok((application, spoilt))
}

/// The set's template under a generator's, whose empty fields do not count.
fn overridden(template: &Node, own: &Node) -> Node {
    combined(template, own, |key, old, new| match old {
        Some(_) if key == "valuesObject" => Some(new.clone()),
        Some(old) if old.is_map() && new.is_map() => Some(overridden(old, new)),
        Some(old) if new.is_zero() => Some(old.clone()),
        _ => Some(new.clone()),
    })
}
