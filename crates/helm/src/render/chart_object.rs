//! `.Chart`: a struct in Helm 3, and in Helm 4 a map with the same names.

use super::Facts;
use super::record::{Field, Record};
use crate::chart::{Chart, Dependency, Enabled, Helm, Maintainer};
use helmloupe_template::{List, ListType, Map, MapType, Value};

pub(super) fn chart_object(enabled: &Enabled, helm: Helm, facts: Facts<'_>) -> Value {
    let (chart, shape) = (enabled.chart, Shape(helm));
    let it = chart.metadata();
    let maintainers = it.maintainers.iter().map(|one| shape.maintainer(one));
    let dependencies = enabled.dependencies.iter().map(|one| shape.dependency(chart, one));
    let annotations = it.annotations.iter().map(|(key, value)| (key.as_str(), value.as_str()));
    let annotations = if it.annotations.is_empty() { Map::nil() } else { annotations.collect() };
    let fields = vec![
        ("Name", "name?", chart.name().into()),
        ("Home", "home?", string(&it.home)),
        ("Sources", "sources?", shape.strings(&it.sources)),
        ("Version", "version?", string(facts.chart_version.unwrap_or(&it.version))),
        ("Description", "description?", string(&it.description)),
        ("Keywords", "keywords?", shape.strings(&it.keywords)),
        (
            "Maintainers",
            "maintainers?",
            shape.list(ListType::Other("[]*chart.Maintainer"), maintainers),
        ),
        ("Icon", "icon?", string(&it.icon)),
        ("APIVersion", "apiVersion?", string(&it.api_version)),
        ("Condition", "condition?", string(&it.condition)),
        ("Tags", "tags?", string(&it.tags)),
        ("AppVersion", "appVersion?", string(facts.app_version.unwrap_or(&it.app_version))),
        ("Deprecated", "deprecated?", it.deprecated.into()),
        ("Annotations", "annotations?", annotations.typed(MapType::Strings).into()),
        ("KubeVersion", "kubeVersion?", string(&it.kube_version)),
        (
            "Dependencies",
            "dependencies?",
            shape.list(ListType::Other("[]*chart.Dependency"), dependencies),
        ),
        ("Type", "type?", string(&it.chart_type)),
        ("IsRoot", "IsRoot", chart.prefix().is_root().into()),
    ];
    shape.record("struct { chart.Metadata; IsRoot bool }", fields)
}

fn string(text: &str) -> Value {
    text.into()
}

#[derive(Clone, Copy)]
struct Shape(Helm);

impl Shape {
    fn record(self, type_name: &'static str, fields: Vec<Field>) -> Value {
        match self.0 {
            Helm::V3 => Value::object(Record { type_name, fields }),
            _ => fields.into_iter().map(|(name, _, value)| (name, value)).collect::<Map>().into(),
        }
    }

    fn list(self, in_helm_3: ListType, items: impl Iterator<Item = Value>) -> Value {
        let items: Vec<_> = items.collect();
        match self.0 {
            Helm::V3 if items.is_empty() => List::nil(in_helm_3).into(),
            Helm::V3 => List::new(in_helm_3, items).into(),
            _ => items.into(),
        }
    }

    fn strings(self, items: &[String]) -> Value {
        self.list(ListType::Strings, items.iter().map(|item| string(item)))
    }

    fn maintainer(self, it: &Maintainer) -> Value {
        let fields = vec![
            ("Name", "name?", string(&it.name)),
            ("Email", "email?", string(&it.email)),
            ("URL", "url?", string(&it.url)),
        ];
        self.record("*chart.Maintainer", fields)
    }

    fn dependency(self, parent: &Chart, it: &Dependency) -> Value {
        let imports = it.imports.iter().map(|(child, parent)| {
            let sides = [("child", child.as_str()), ("parent", parent.as_str())];
            Map::from_iter(sides).typed(MapType::Strings).into()
        });
        let fields = vec![
            ("Name", "name", parent.name_of(it).into()),
            ("Version", "version?", string(&it.version)),
            ("Repository", "repository", string(&it.repository)),
            ("Condition", "condition?", string(&it.condition)),
            ("Tags", "tags?", self.strings(&it.tags)),
            ("Enabled", "enabled?", (it.enabled || parent.heeds_dependencies()).into()),
            ("ImportValues", "import-values?", self.list(ListType::Any, imports)),
            ("Alias", "alias?", string(&it.alias)),
        ];
        self.record("*chart.Dependency", fields)
    }
}
