//! Typos in the declarations of Flux and Argo CD. Each would drop values, or a whole release,
//! without a word.

use std::path::Path;

use memchr::memmem;

use crate::problem::{Problem, ProblemKind};
use crate::reader::{Reader, documents_in};
use crate::release::{ChartRef, Declaration, DeclaredBy, Release};
use crate::scan::Scan;
use helmloupe_kube::schema::{self, Cause, Expected, Misfit};
use helmloupe_kube::{Apply, Basis, Resource, Server};
use helmloupe_lint::rules::replaced_entries;
use helmloupe_text::cores;
use helmloupe_text::data::Node;
use helmloupe_text::{Span, Text, text};

struct Kind {
    name: &'static str,
    group: &'static str,
    versions: &'static [&'static str],
    by: DeclaredBy,
}

const KINDS: [Kind; 4] = [
    Kind {
        name: "Application",
        group: "argoproj.io",
        versions: &["v1alpha1"],
        by: DeclaredBy::Application,
    },
    Kind {
        name: "ApplicationSet",
        group: "argoproj.io",
        versions: &["v1alpha1"],
        by: DeclaredBy::ApplicationSet,
    },
    Kind {
        name: "HelmRelease",
        group: "helm.toolkit.fluxcd.io",
        versions: &["v2", "v2beta2", "v2beta1"],
        by: DeclaredBy::HelmRelease,
    },
    Kind {
        name: "Kustomization",
        group: "kustomize.toolkit.fluxcd.io",
        versions: &["v1", "v1beta2", "v1beta1"],
        by: DeclaredBy::Kustomization,
    },
];

fn slips(typed: &str, meant: &str) -> usize {
    if typed == meant {
        0
    } else {
        strsim::osa_distance(&typed.to_lowercase(), &meant.to_lowercase())
    }
}

fn is_near(typed: &str, meant: &str, most: usize) -> bool {
    typed.chars().count().abs_diff(meant.len()) <= most && slips(typed, meant) <= most
}

/// Gives each problem to the releases of its declaration, or else to a new one.
pub fn check(scan: &Scan, reader: &Reader, releases: &mut Vec<Release>) {
    let faults_in = |path: &Path| {
        let reader = reader.branch();
        let file = reader.text(path).ok()?;
        let groups = ["argopro", "toolkit.", "fluxcd."];
        groups.iter().find_map(|it| memmem::find(file.bytes(), it.as_bytes()))?;
        let text = Text::of_file(&file);
        let faults = documents_in(&text).ok()?.into_iter().filter_map(|document| {
            let (kind, problems) = problems_of(&document, &text).filter(|it| !it.1.is_empty())?;
            Some((document, kind, problems))
        });
        Some((Vec::from_iter(faults), file, reader))
    };
    for (faults, file, reader) in cores::map(scan.yaml_files(), faults_in).into_iter().flatten() {
        for (document, kind, problems) in faults {
            let is_here = |span: &Span| {
                span.file.name() == file.name() && document.range().contains(&span.range().start)
            };
            let mut own = releases
                .iter_mut()
                .filter(|it| it.declared.span.as_ref().is_some_and(is_here))
                .peekable();
            if own.peek().is_none() {
                releases.push(unread(&document, kind, problems, &reader));
                continue;
            }
            for release in own {
                let is_new = |new: &&Problem| release.problems.iter().all(|it| it.span != new.span);
                let new = Vec::from_iter(problems.iter().filter(is_new).cloned());
                release.problems.extend(new);
            }
        }
    }
}

fn unread(document: &Node, kind: &Kind, mut problems: Vec<Problem>, reader: &Reader) -> Release {
    problems.iter_mut().filter(|it| !it.stops()).for_each(|it| it.kind = ProblemKind::NotChecked);
    let name = document.at(&["metadata", "name"]).unwrap_or(document);
    let declared = Declaration::new(kind.by, name.text().to_str(), name.place());
    Release { problems, ..Release::new(ChartRef::Unknown, declared, reader.reads()) }
}

fn problems_of(document: &Node, text: &Text) -> Option<(&'static Kind, Vec<Problem>)> {
    let (api, typed) = (document.get("apiVersion")?, document.get("kind")?);
    let ((group, version), name) = (api.as_str()?.split_once('/')?, typed.as_str()?);
    let near = KINDS.iter().filter(|it| is_near(name, it.name, 2) && is_near(group, it.group, 3));
    let kind = near.min_by_key(|it| slips(name, it.name))?;
    let problems = if name != kind.name {
        let problem =
            Problem::refused(text!["there is no kind `", typed.text(), "`"], typed.place());
        vec![problem.with_help(format!("did you mean `{}`?", kind.name))]
    } else if group != kind.group || !kind.versions.contains(&version) {
        let message = text![format!("no {name} of `"), api.text(), "` is known"];
        let help = format!("did you mean `{}/{}`?", kind.group, kind.versions[0]);
        vec![Problem::new(ProblemKind::Unread, message, api.place()).with_help(help)]
    } else {
        let resource = Resource::all_in(document, text).pop()?;
        let (basis, server) =
            (Basis::of(&resource, []), Server { minor: None, apply: Apply::ServerSide });
        let misfits = schema::validate(&resource, basis.schema(&resource), server);
        let mut problems: Vec<_> = misfits.iter().filter_map(|it| problem(kind, it)).collect();
        // Flux builds with kustomize, which refuses these.
        if kind.group == "argoproj.io" {
            repeated_keys(document, &mut problems);
        }
        problems
    };
    Some((kind, problems))
}

/// Those among the values are found with the values.
fn repeated_keys(node: &Node, problems: &mut Vec<Problem>) {
    if !node.has_repeated_key() {
        return;
    }
    for (lost, kept) in replaced_entries(node) {
        if !lost.value.means_the_same(&kept.value) {
            let message =
                text!["`", lost.name(), "` is written again below, so this one is not read"];
            let problem = Problem::new(ProblemKind::Repeated, message, lost.key.place());
            problems.push(problem.with_help("merge the two, or remove one"));
        }
    }
    let entries = node.entries().iter().filter(|it| !it.merged && it.name() != "valuesObject");
    entries.map(|it| &it.value).chain(node.items()).for_each(|it| repeated_keys(it, problems));
}

/// The object is as it was typed, before any patch or variable. A field that is like no other may
/// be one of a later version.
fn problem(kind: &Kind, Misfit { key, value, problem, .. }: &Misfit) -> Option<Problem> {
    let is_template = |node: &Node| ["$", "{{"].iter().any(|it| node.text().to_str().contains(it));
    if value.is_null() || is_template(key) {
        return None;
    }
    match problem {
        schema::Problem::UnknownField { cause: Some(cause), .. } => {
            let help = match cause {
                Cause::Misspelt(field) => format!("did you mean `{field}`?"),
                Cause::TooShallow(entry) | Cause::ItemTooShallow(entry) => {
                    format!("it belongs inside `{}`", entry.name().to_str())
                }
                Cause::TooDeep(outer) => format!("it belongs beside `{}`", outer.text().to_str()),
                Cause::BareLabel | Cause::BelongsTo(_) => return None,
            };
            let message = text![
                format!("{} has no field `", kind.name),
                key.text(),
                "` here, so it was not read"
            ];
            Some(Problem::new(ProblemKind::Unread, message, key.place()).with_help(help))
        }
        // `{{ name }}` without quotes is a map of one map.
        schema::Problem::WrongType(expected @ (Expected::List | Expected::Map))
            if !is_template(value) && value.entries().iter().all(|it| !it.key.is_map()) =>
        {
            let wanted = if matches!(expected, Expected::List) {
                "a list, with a `-` before each item"
            } else {
                "a map"
            };
            Some(Problem::refused(text!["`", key.text(), "` must be ", wanted], key.place()))
        }
        _ => None,
    }
}
