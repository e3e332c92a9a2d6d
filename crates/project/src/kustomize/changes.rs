//! Reading the transformers that a kustomization asks for, in the order in which they run.

use super::configuration::Purpose;
use super::fields::Field;
use super::image::Image;
use super::manifests;
use super::object::Kind;
use super::patch::Patch;
use super::plan::{Reach, Step};
use super::replacement::Replacement;
use super::settings::Settings;
use super::transformer::{Operation, Subjects, Transformer};
use super::tree::word;
use crate::problem::Problem;
use crate::reader::documents_in;
use helmloupe_text::data::Node;
use helmloupe_text::{Text, text};

/// Reads the file that a scalar names.
pub type ReadFile<'a> = &'a dyn Fn(&Node) -> Result<Text, Problem>;

/// Those of a kustomization's own fields. One that cannot be read becomes a doubt.
pub fn of_fields(file: Settings<'_>, read: ReadFile<'_>) -> Vec<Step> {
    let each = |key, make: &dyn Fn(&Node) -> Result<Vec<Transformer>, Problem>| match file.list(key)
    {
        Ok(items) => items.iter().flat_map(|item| steps(make(item))).collect(),
        Err(problem) => steps(Err(problem)),
    };
    let scalar = |key, make: fn(Node) -> Operation, purpose| {
        steps(Ok(Vec::from_iter(
            file.scalar(key).map(|it| Transformer::new(make(it.clone()), [purpose])),
        )))
    };
    let pairs = |key, purpose| {
        let make = |it: &Node| Transformer::new(Operation::Pairs(it.clone()), [purpose]);
        steps(file.map(key).map(|it| Vec::from_iter(it.map(make))))
    };
    let patches =
        |it: &Node| Ok(vec![patch(Settings::of(it, "path patch target options")?, read)?]);
    let images = |it: &Node| {
        Ok(vec![Transformer::new(Operation::Image(Image::read(it)?), [Purpose::Images])])
    };
    let namespace = |name| Operation::Namespace {
        name,
        only_if_unset: false,
        subjects: Subjects::NamedDefault,
    };
    let all = [
        each("patchesStrategicMerge", &|it| Ok(vec![merge_patch(it, read)?])),
        each("patches", &patches),
        scalar("namespace", namespace, Purpose::Namespace),
        scalar("namePrefix", Operation::Prefix, Purpose::Prefix),
        scalar("nameSuffix", Operation::Suffix, Purpose::Suffix),
        each("labels", &|it| Ok(Vec::from_iter(labels(it)?))),
        pairs("commonLabels", Purpose::CommonLabels),
        pairs("commonAnnotations", Purpose::Annotations),
        each("patchesJson6902", &patches),
        each("replicas", &|it| Ok(vec![Transformer::new(replicas(it)?, [Purpose::Replicas])])),
        each("images", &images),
        each("imageTags", &images),
        each("replacements", &|it| replacements(it, read)),
    ];
    all.into_iter().flatten().collect()
}

/// Those of one object under `transformers`, which may configure one of kustomize's own.
pub fn of_plugin(plugin: &Node, read: ReadFile<'_>) -> Vec<Step> {
    steps(built_in(Settings(plugin), read))
}

pub fn unsupported_plugin(plugin: &Node) -> Problem {
    let kind = plugin.get("kind").unwrap_or(plugin);
    let message = text!["the kustomize plugin `", kind.text(), "` is not run"];
    Problem::not_checked(message, kind.place())
        .with_help("pipe the output of `kustomize build` into `helmloupe --check -`")
}

fn steps(transformers: Result<Vec<Transformer>, Problem>) -> Vec<Step> {
    match transformers {
        Ok(all) => all.into_iter().map(|it| Step::Transform(Box::new(it))).collect(),
        Err(problem) => vec![Step::Doubt(problem, Reach::All)],
    }
}

fn built_in(plugin: Settings<'_>, read: ReadFile<'_>) -> Result<Vec<Transformer>, Problem> {
    let pairs =
        |key| Ok::<_, Problem>(Vec::from_iter(plugin.map(key)?.cloned().map(Operation::Pairs)));
    let operations = match plugin.word("kind") {
        _ if plugin.word("apiVersion") != "builtin" => return Err(unsupported_plugin(plugin.0)),
        "PatchTransformer" | "PatchJson6902Transformer" => return Ok(vec![patch(plugin, read)?]),
        "PatchStrategicMergeTransformer" => {
            let all = plugin.list("paths")?.iter().chain(plugin.scalar("patches"));
            return all.map(|it| merge_patch(it, read)).collect();
        }
        "ReplacementTransformer" => {
            let all = plugin.list("replacements")?.iter().map(|it| replacements(it, read));
            return all.collect::<Result<Vec<_>, _>>().map(|all| all.concat());
        }
        "NamespaceTransformer" => {
            let subjects = match plugin.word("setRoleBindingSubjects") {
                "allServiceAccounts" => Subjects::ServiceAccounts,
                "none" => Subjects::None,
                _ => Subjects::NamedDefault,
            };
            let only_if_unset = plugin.is_true("unsetOnly");
            let name = plugin.0.at(&["metadata", "namespace"]).cloned();
            Vec::from_iter(name.map(|name| Operation::Namespace { name, only_if_unset, subjects }))
        }
        "PrefixTransformer" | "SuffixTransformer" | "PrefixSuffixTransformer" => {
            let prefix = plugin.scalar("prefix").cloned().map(Operation::Prefix);
            prefix
                .into_iter()
                .chain(plugin.scalar("suffix").cloned().map(Operation::Suffix))
                .collect()
        }
        "LabelTransformer" => pairs("labels")?,
        "AnnotationsTransformer" => pairs("annotations")?,
        "ImageTagTransformer" => vec![Operation::Image(Image::read(plugin.needed("imageTag")?)?)],
        "ReplicaCountTransformer" => vec![replicas(plugin.needed("replica")?)?],
        _ => return Err(unsupported_plugin(plugin.0)),
    };
    let fields = Field::read_all(plugin.list("fieldSpecs")?)?;
    let with_fields = |it| Transformer { fields: fields.clone(), ..Transformer::new(it, []) };
    Ok(operations.into_iter().map(with_fields).collect())
}

fn patch(entry: Settings<'_>, read: ReadFile<'_>) -> Result<Transformer, Problem> {
    let text = match (entry.scalar("patch").or(entry.scalar("jsonOp")), entry.scalar("path")) {
        (Some(inline), None) => inline.text().clone(),
        (None, Some(path)) => read(path)?,
        _ => {
            return Err(Problem::refused(
                "a patch needs either `patch` or `path`",
                entry.0.place(),
            ));
        }
    };
    Ok(Transformer::new(Operation::Patch(Patch::read(&text, entry)?), []))
}

/// The patch itself, or the name of its file.
fn merge_patch(item: &Node, read: ReadFile<'_>) -> Result<Transformer, Problem> {
    let text = if is_inline(item) { item.text().clone() } else { read(item)? };
    Ok(Transformer::new(Operation::Patch(Patch::read(&text, Settings(item))?), []))
}

pub fn is_inline(item: &Node) -> bool {
    manifests::documents(item.text()).is_ok_and(|all| all.iter().any(Node::is_map))
        || item.text().to_str().trim().contains('\n')
}

fn labels(item: &Node) -> Result<Option<Transformer>, Problem> {
    let known = "pairs includeSelectors includeTemplates includeVolumeClaimTemplates fields";
    let entry = Settings::of(item, known)?;
    let Some(pairs) = entry.map("pairs")? else { return Ok(None) };
    let mut transformer = Transformer::new(Operation::Pairs(pairs.clone()), [Purpose::Labels]);
    for (key, purpose) in [
        ("includeSelectors", Purpose::CommonLabels),
        ("includeTemplates", Purpose::TemplateLabels),
        ("includeVolumeClaimTemplates", Purpose::ClaimLabels),
    ] {
        transformer.purposes.extend(entry.is_true(key).then_some(purpose));
    }
    transformer.fields = Field::read_all(entry.list("fields")?)?;
    transformer.fields.push(Field::new(Kind::default(), "metadata/labels", true));
    Ok(Some(transformer))
}

fn replicas(item: &Node) -> Result<Operation, Problem> {
    let entry = Settings::of(item, "name count")?;
    Ok(Operation::Replicas {
        name: entry.needed("name")?.clone(),
        count: entry.needed("count")?.clone(),
    })
}

fn replacements(item: &Node, read: ReadFile<'_>) -> Result<Vec<Transformer>, Problem> {
    let written = match item.get("path").filter(|_| !word(item, &["path"]).is_empty()) {
        Some(path) => documents_in(&read(path)?)?.into_iter().next(),
        None => Some(item.clone()),
    };
    let all = written
        .iter()
        .flat_map(|it| if it.is_list() { it.items() } else { std::slice::from_ref(it) });
    all.map(|it| Ok(Transformer::new(Operation::Replacement(Replacement::read(it)?), []))).collect()
}
