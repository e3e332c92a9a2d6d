//! A HelmRelease, as a release.

use data_encoding::HEXLOWER;
use sha2::{Digest, Sha256};

use super::chart::ChartSearch;
use super::objects::{Applied, Lookup};
use super::{known_fields, overlay, values};
use crate::kustomize::post_renderer;
use crate::kustomize::tree::{is_true, items, word};
use crate::problem::Problem;
use crate::reader::Reader;
use crate::release::{ChartRef, Declaration, DeclaredBy, Install, Release, check_release_name};
use helmloupe_text::data::Node;

pub fn release(object: &Applied, lookup: Lookup<'_>, reader: &Reader) -> Release {
    let (mut release, chart) = with_chart_apart(object, lookup, reader);
    release.problems.extend(chart.err());
    release
}

/// The release, and whether its chart could be told.
pub fn with_chart_apart(
    object: &Applied,
    lookup: Lookup<'_>,
    reader: &Reader,
) -> (Release, Result<(), Problem>) {
    let reader = reader.after([&object.reads]);
    let declared = Declaration::new(DeclaredBy::HelmRelease, object.name(), object.span());
    let mut release = Release::new(ChartRef::Unknown, declared, reader.reads());
    let spec = object.node.get("spec").unwrap_or(&object.node);
    release.problems.clone_from(&object.problems);
    release.kept_secret.extend_from_slice(&object.kept_secret);
    release.problems.extend(known_fields::problems(&object.node));
    release.cluster.name = object.destination();
    name(object, spec, &mut release);
    let is_client_side =
        spec.at(&["install", "serverSideApply"]).is_some_and(|it| it.text() == "false");
    release.apply = is_client_side.then_some(helmloupe_kube::Apply::ClientSide);
    release.install = Install {
        include_crds: !is_true(spec, &["install", "skipCRDs"])
            && word(spec, &["install", "crds"]) != "Skip",
        skip_tests: !is_true(spec, &["test", "enable"]),
        no_hooks: is_true(spec, &["install", "disableHooks"])
            && is_true(spec, &["upgrade", "disableHooks"]),
        skip_schema_validation: is_true(spec, &["install", "disableSchemaValidation"]),
        ..Install::default()
    };
    values::add(object, lookup, &mut release);
    let kustomizations =
        items(spec, &["postRenderers"]).iter().filter_map(|it| it.get("kustomize"));
    let steps: Vec<_> =
        kustomizations.map(overlay::of).chain(overlay::of_common_metadata(spec)).collect();
    if !steps.is_empty() {
        match post_renderer(&steps, word(spec, &["postRenderStrategy"]) == "nohooks") {
            Ok(post_renderer) => release.post_renderer = Some(post_renderer),
            Err(problem) => release.problems.push(problem),
        }
    }
    let chart = ChartSearch { lookup, reader: &reader, release: &mut release }.run(object);
    (release, chart.map_err(|it| it.or_at(object.span())))
}

fn name(object: &Applied, spec: &Node, release: &mut Release) {
    let target = word(spec, &["targetNamespace"]);
    if let Some(namespace) = [target, object.namespace()].into_iter().find(|it| !it.is_empty()) {
        release.namespace = namespace.into();
    }
    let name = match word(spec, &["releaseName"]) {
        "" if object.name().is_empty() => return,
        "" if target.is_empty() => object.name().into(),
        "" => format!("{target}-{}", object.name()),
        stated => stated.into(),
    };
    release.name = shortened(name);
    // A variable that nothing is known of has kept its spelling.
    if release.name.contains("${") {
        release.name =
            release.name.replace(['$', '{', '}'], "").replace('_', "-").to_ascii_lowercase();
    } else if let Err(why) = check_release_name(&release.name) {
        let span = spec.get("releaseName").and_then(Node::place).or_else(|| object.span());
        release.problems.push(Problem::refused(why, span));
    }
}

/// Flux ends a name that is too long for Helm with a part of its hash.
fn shortened(name: String) -> String {
    match name.get(..40).filter(|_| name.len() > 53) {
        Some(start) => format!("{start}-{}", HEXLOWER.encode(&Sha256::digest(&name)[..6])),
        None => name,
    }
}
