//! Compares the rules with what a real API server said of changed objects.
//!
//! `scripts/compare_kubernetes.py --record` makes the changes and keeps the answers.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use super::PodCannotStart;
use crate::check::check_rules;
use crate::finding::{Family, Finding, Page, Severity};
use crate::rules::escape::NotEncoded;
use crate::rules::reference::{MissingVolume, SelectorMatchesNothing, UnknownField, UnservedApi};
use crate::rules::render::InvalidManifest;
use crate::rules::types::WrongType;
use helmloupe_analysis::{Analysis, Input, Subject};
use helmloupe_formats::json;
use helmloupe_helm::render::Options;
use helmloupe_kube::Apply;
use helmloupe_text::data::Node;
use helmloupe_text::{SourceFile, Text};

const OBJECTS: &str = include_str!("../../../tests/data/kubernetes/objects.yaml");
const MUTANTS: &str = include_str!("../../../tests/data/kubernetes/mutants.jsonl");

const ALWAYS: [&Page; 4] =
    [InvalidManifest::PAGE, UnknownField::PAGE, UnservedApi::PAGE, WrongType::PAGE];
/// Their warnings are about objects that the server accepts.
const AS_ERRORS: [&Page; 3] = [NotEncoded::PAGE, MissingVolume::PAGE, SelectorMatchesNothing::PAGE];

fn objects() -> BTreeMap<String, Value> {
    let titled = serde_yaml::Deserializer::from_str(OBJECTS).map(|document| {
        let object = Value::deserialize(document).unwrap();
        let [kind, name] =
            [&object["kind"], &object["metadata"]["name"]].map(|it| it.as_str().unwrap());
        (format!("{kind}/{name}"), object.clone())
    });
    titled.collect()
}

fn changed(object: &Value, verb: &str, pointer: &str, value: Value) -> Value {
    let mut object = object.clone();
    let (holder, last) = pointer.rsplit_once('/').unwrap();
    let key = last.replace("~1", "/").replace("~0", "~");
    match (object.pointer_mut(holder).unwrap(), verb) {
        (Value::Array(items), "drop") => _ = items.remove(key.parse().unwrap()),
        (Value::Array(items), "duplicate") => {
            items.push(items[key.parse::<usize>().unwrap()].clone())
        }
        (Value::Array(items), _) => items[key.parse::<usize>().unwrap()] = value,
        (Value::Object(map), "drop") => _ = map.remove(&key),
        (Value::Object(map), "rename") => {
            let moved = map.remove(&key).unwrap();
            map.insert(value.as_str().unwrap().into(), moved);
        }
        (holder, _) => holder[key] = value,
    }
    object
}

/// The first finding which says that Kubernetes 1.34 refuses the object.
fn refusal(object: &Value, definition: &Node) -> Option<Finding> {
    let text = Text::of_file(&SourceFile::new("object.json", format!("{object:#}")));
    let (kube_version, cluster) = ("1.34.3".parse().ok(), [definition.clone()].into());
    let options = Options { kube_version, cluster, ..Options::default() };
    let input = Input::new(Subject::Built { name: "object".into(), text }, options);
    let analysis = Analysis::of(Input { apply: Some(Apply::ServerSide), ..input });
    let is_own = |page: &Page| page.family == Family::Kubernetes && page != PodCannotStart::PAGE;
    let wanted = |page: &Page| is_own(page) || ALWAYS.contains(&page) || AS_ERRORS.contains(&page);
    let counts = |it: &Finding| it.severity == Severity::Error || !AS_ERRORS.contains(&it.page);
    check_rules(&analysis, wanted).into_iter().find(counts)
}

#[test]
fn the_rules_refuse_what_the_server_refused_and_nothing_else() {
    let objects = objects();
    let definition = objects["CustomResourceDefinition/archives.example.com"].to_string();
    let definition = &json::read(&definition.into()).documents[0];
    let mutants = MUTANTS.lines().map(|line| {
        let (title, verb, pointer, value, is_refused): (String, String, String, Value, bool) =
            serde_json::from_str(line).unwrap();
        (line, changed(&objects[&title], &verb, &pointer, value), is_refused)
    });
    let sound = objects.iter().map(|(title, object)| (title.as_str(), object.clone(), false));
    let cases: Vec<_> = sound.chain(mutants).collect();
    assert!(cases.len() > 1000);
    let differs = |(name, object, is_refused): &(&str, Value, bool)| {
        let said = refusal(object, definition).map(|finding| finding.message);
        (said.is_some() != *is_refused).then(|| format!("{name}: {said:?}"))
    };
    let differences: Vec<_> = cases.par_iter().filter_map(differs).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
