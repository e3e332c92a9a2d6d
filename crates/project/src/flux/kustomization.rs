//! One Flux Kustomization: building its folder, and what it does to the objects afterwards.

use super::decryption::decrypted;
use super::objects::{Applied, Lookup, Objects, Reference, Variables};
use super::substitution::{Others, Substitution};
use super::{artifact, folder, overlay, resource_set};
use crate::kustomize::tree::{is_true, items, with, word};
use crate::kustomize::{self, Build};
use crate::problem::Problem;
use crate::reader::Reader;
use crate::reads::Reads;
use crate::stand_in;
use helmloupe_text::data::{Node, Type};
use helmloupe_text::{Text, text};

const POLICY: &str = "kustomize.toolkit.fluxcd.io/ssa";

/// A Kustomization or a ResourceSet, and its objects.
pub struct Built {
    pub kustomization: Applied,
    /// What reports call its folder.
    pub folder: String,
    pub objects: Vec<Applied>,
    pub problems: Vec<Problem>,
    pub reads: Reads,
    /// The names of its variables, once it is finished.
    pub variables: Vec<Text>,
}

pub fn source_of(kustomization: &Applied) -> Option<Reference<'_>> {
    Some(Reference::new(kustomization.node.at(&["spec", "sourceRef"])?, kustomization))
}

impl Built {
    /// The objects have yet to be [finished](Self::finish).
    pub fn of(kustomization: Applied, batch: usize, lookup: Lookup<'_>, reader: &Reader) -> Self {
        let mut reader = reader.after([&kustomization.reads]);
        let mut folder = word(&kustomization.node, &["spec", "path"]).to_owned();
        let build = build(&kustomization, lookup, &mut reader, &mut folder);
        let build = build.unwrap_or_else(|it| Build { problems: vec![it], ..Build::default() });
        let inherited: Vec<_> =
            kustomization.problems.iter().filter(|it| it.stops()).cloned().collect();
        let (reads, remote) = (reader.reads(), kustomization.destination());
        let doubted = build.doubted.into_iter().map(|(node, problem)| (node, Some(problem)));
        let all = build.objects.into_iter().map(|node| (node, None)).chain(doubted);
        let applied = |(node, doubt): (Node, Option<Problem>)| Applied {
            problems: inherited.iter().cloned().chain(doubt).collect(),
            batch,
            yields: is_true(&kustomization.node, &["spec", "suspend"])
                || matches!(
                    word(&node, &["metadata", "annotations", POLICY]),
                    "IfNotPresent" | "Ignore"
                ),
            remote: remote.clone(),
            ..Applied::new(decrypted(&node), reads.clone())
        };
        let objects = all.map(applied).collect();
        let charts = build.charts.into_iter().map(|chart| {
            Problem::refused(
                "Flux runs kustomize without Helm, so it refuses `helmCharts`",
                chart.declared.span,
            )
            .with_help("declare a HelmRelease instead")
        });
        let place =
            kustomization.node.at(&["spec", "path"]).and_then(Node::place).or(kustomization.span());
        let problems =
            build.problems.into_iter().chain(charts).map(|it| it.or_at(place.clone())).collect();
        Self { kustomization, folder, objects, problems, reads, variables: Vec::new() }
    }

    /// These are finished at once.
    pub fn of_set(set: Applied, batch: usize, lookup: Lookup<'_>) -> Self {
        let made = match set.problems.iter().find(|it| it.stops()) {
            Some(problem) => Err(problem.clone()),
            None => resource_set::objects(&set, lookup),
        };
        let (nodes, reads, problems) = made.unwrap_or_else(|problem| {
            (Vec::new(), set.reads.clone(), vec![problem.or_at(set.span())])
        });
        let applied = |node| Applied {
            batch,
            remote: set.remote.clone(),
            ..Applied::new(node, reads.clone())
        };
        let objects = nodes.into_iter().map(applied).collect();
        let file = set.span().map(|it| it.file.name().to_owned());
        Self {
            folder: file.unwrap_or_else(|| set.name().into()),
            kustomization: set,
            objects,
            problems,
            reads,
            variables: Vec::new(),
        }
    }

    pub fn variable_sources(&self) -> impl Iterator<Item = Reference<'_>> {
        let written = items(&self.kustomization.node, &["spec", "postBuild", "substituteFrom"]);
        written.iter().map(|it| Reference::new(it, &self.kustomization))
    }

    /// Substitutes variables and adds the common metadata. `unfinished` has the objects that are
    /// built but wait for their own variables, such as this Kustomization's.
    pub fn finish(&mut self, lookup: Lookup<'_>, unfinished: &Objects) {
        let (substitution, reads) = self.substitution(lookup, unfinished);
        self.reads = reads;
        let spec = self.kustomization.node.get("spec").unwrap_or(&self.kustomization.node);
        let always = word(spec, &["postBuild", "substituteStrategy"]) == "Always";
        self.problems.extend(substitution.check_names().err());
        self.problems.extend(non_strings(spec));
        self.variables.extend(substitution.names().cloned());
        let secrets = std::sync::Arc::<[_]>::from(substitution.secrets.as_slice());
        for object in &mut self.objects {
            (object.reads, object.kept_secret) = (self.reads.clone(), secrets.clone());
            match substitution.has_variables() || always {
                true => substitution.apply(object),
                false => object.variables = Variables::Lacking,
            }
            object.node = overlay::with_common_metadata(&object.node, spec);
        }
    }

    fn substitution(&self, lookup: Lookup<'_>, unfinished: &Objects) -> (Substitution, Reads) {
        let (mut substitution, mut reads) = (Substitution::default(), vec![&self.reads]);
        for reference in self.variable_sources() {
            let finished = lookup.cluster.find(reference);
            let found = finished.or(unfinished.find(reference)).or_else(|| lookup.find(reference));
            reads.extend(found.map(|it| &it.reads));
            let is_sound = |it: &&Applied| {
                !it.problems.iter().any(Problem::stops) && it.entries().next().is_some()
            };
            let Some(found) = found.filter(is_sound) else {
                substitution.others = Others::Hidden;
                continue;
            };
            for (name, value) in found.entries() {
                let is_secret = word(&found.node, &["kind"]) == "Secret" && !value.has_stand_in();
                substitution.secrets.extend(is_secret.then(|| value.clone()));
                let is_pending = finished.is_none() && value.to_str().contains("${");
                substitution
                    .set(name, &if is_pending { stand_in::text("", &value) } else { value });
            }
        }
        let stated = self.kustomization.node.at(&["spec", "postBuild", "substitute"]);
        for entry in stated.map_or(&[][..], Node::entries) {
            substitution.set(entry.name(), entry.value.text());
        }
        (substitution, Reads::after(reads))
    }
}

/// The API server refuses the whole Kustomization for one of these.
fn non_strings(spec: &Node) -> impl Iterator<Item = Problem> {
    let stated = spec.at(&["postBuild", "substitute"]).map_or(&[][..], Node::entries).iter();
    let is_string = |it: &Node| matches!(it.kind(), Some(Type::String | Type::Null));
    stated.filter(move |it| !is_string(&it.value) && !it.value.text().has_stand_in()).map(|it| {
        let message = text!["the variable `", it.name(), "` must be a string"];
        Problem::refused(message, it.key.place()).with_help("put it in quotes")
    })
}

/// Leaves `reader` at the source's files, and `name` as what reports call the folder.
fn build(
    kustomization: &Applied,
    lookup: Lookup<'_>,
    reader: &mut Reader,
    name: &mut String,
) -> Result<Build, Problem> {
    let lacking = || Problem::refused("a Kustomization needs a `sourceRef`", kustomization.span());
    let reference = source_of(kustomization).ok_or_else(lacking)?;
    let spec = kustomization.node.get("spec").unwrap_or(&kustomization.node);
    let tree = artifact::tree_to_build(reference, name, lookup, reader)?;
    let folder = &tree.folder;
    *reader = tree.reader.clone();
    if !reader.is_folder(folder) {
        reader.admit(folder)?;
        let path = spec.get("path").map(Node::text).cloned().unwrap_or_default();
        return Err(Problem::not_checked(
            text!["there is no folder `", path, "` in ", reference.label()],
            None,
        ));
    }
    *name = reader.name(folder);
    let mut edits = overlay::of(spec);
    if let Some(namespace) = spec.get("targetNamespace") {
        edits = with(&edits, "namespace", namespace.clone());
    }
    let is_wanted = |it: &&Node| {
        !is_true(spec, &["ignoreMissingComponents"])
            || reader.is_folder(&reader.join(folder, word(it, &[])))
    };
    let components = items(spec, &["components"]).iter().filter(is_wanted).cloned();
    edits = with(&edits, "components", Node::list(components.collect(), 0..0));
    let mut build = match kustomize::file_in(folder, reader) {
        Some(_) => Build::of(folder, Some(&edits), reader),
        None => Build::of_file(&folder::kustomization(&tree)?, folder, Some(&edits), reader),
    };
    let mut places = build.objects.iter().filter_map(|it| it.get("kind")?.place());
    if let Some(place) = places.find(|it| it.file.disk_path().is_some_and(|file| !tree.holds(file)))
    {
        let message = format!(
            "{} is needed, but is not copied into {}",
            place.file.name(),
            reference.label()
        );
        build.problems.push(Problem::refused(message, reference.written.place()));
    }
    Ok(build)
}
