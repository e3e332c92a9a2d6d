//! Running one of helmfile's templates, and what its `.` holds.

use std::cell::Cell;
use std::rc::Rc;

use super::files::{File, Folder, depends_on_the_unknown, is_template};
use super::functions::{Functions, NAMES, value_of};
use super::layering::state_values;
use crate::fields::{Fields, empty_map};
use crate::problem::{Problem, ProblemKind};
use crate::templating::{self, as_values, has_action};
use crate::wildcard::{self, Syntax};
use helmloupe_template::{Evaluator, Map, MapType, Object, Template, TemplateSet, Value};
use helmloupe_text::Text;
use helmloupe_text::data::Node;

/// An environment as far as it has been read.
#[derive(Clone)]
pub struct Environment {
    pub name: String,
    pub kube_context: Option<String>,
    pub values: Node,
    /// From a state file's own `values`.
    pub defaults: Node,
    /// Whether one of its files of secrets is not at hand.
    pub lacks_secrets: bool,
}

impl Environment {
    pub fn named(name: &str) -> Self {
        let (values, defaults) = (empty_map(), empty_map());
        Self { name: name.into(), kube_context: None, values, defaults, lacks_secrets: false }
    }
}

/// What a template sees.
#[derive(Clone)]
pub struct Scope {
    environment: Environment,
    /// The environment's values on its defaults.
    pub values: Node,
    /// A state and one of its releases.
    release: Option<(Node, Node)>,
}

impl Scope {
    pub fn new(environment: &Environment) -> Self {
        let (values, defaults) = (as_values(&environment.values), as_values(&environment.defaults));
        Self {
            values: state_values(&defaults, &values),
            environment: Environment { values, defaults, ..environment.clone() },
            release: None,
        }
    }

    pub fn with_release(&self, state: &Node, release: &Node) -> Self {
        Self { release: Some((state.clone(), release.clone())), ..self.clone() }
    }

    pub fn lacks_secrets(&self) -> bool {
        self.environment.lacks_secrets
    }

    /// A file's text, rendered if it is a `.gotmpl`.
    pub fn text_of(&self, file: &File) -> Result<Text, Problem> {
        match is_template(&file.path) {
            true => self.render(&file.text(), &file.folder),
            false => Ok(file.text()),
        }
    }

    /// `folder` is where the template reads files, and where its `_*.tpl` are.
    pub fn render(&self, text: &Text, folder: &Folder) -> Result<Text, Problem> {
        if !has_action(text) {
            return Ok(text.clone());
        }
        let mut partials = Vec::new();
        for path in wildcard::expand(&folder.reader, &folder.path, "_*.tpl", Syntax::Go) {
            let file = folder.reader.text(&path)?;
            let parsed = Template::parse_for(Some(NAMES), file.name(), &file);
            partials.push(parsed.map_err(templating::problem)?);
        }
        let functions = Rc::new(Functions {
            folder: folder.clone(),
            lacks_secrets: self.environment.lacks_secrets,
            made_something_up: Cell::new(false),
        });
        let partials = TemplateSet::new(partials);
        let mut evaluator = Evaluator::new(&partials, templating::settings(functions.clone()));
        evaluator.evaluate(text, &self.dot()).map_err(|error| match templating::problem(error) {
            it if it.kind == ProblemKind::Refused && functions.made_something_up.get() => {
                depends_on_the_unknown().or_at(it.span)
            }
            problem => problem,
        })
    }

    fn dot(&self) -> Value {
        let Environment { name, kube_context, values, defaults, .. } = &self.environment;
        let environment = vec![
            ("Name", name.as_str().into()),
            ("KubeContext", kube_context.clone().unwrap_or_default().into()),
            ("Values", value_of(values)),
            ("Defaults", value_of(defaults)),
        ];
        let values = value_of(&self.values);
        let mut fields = vec![
            ("Environment", Value::object(Struct("environment.Environment", environment))),
            ("Values", values.clone()),
            ("StateValues", values),
        ];
        let Some((state, release)) = &self.release else {
            fields.push(("Namespace", "".into()));
            return Value::object(Struct("state.EnvironmentTemplateData", fields));
        };
        let text = |of: &Node, key| of.field(key).map_or_else(|| "".into(), |it| it.text().into());
        let labels = release.get("labels").map_or(&[][..], Node::entries).iter();
        let labels: Map = labels.map(|it| (it.name().clone(), it.value.text().clone())).collect();
        let release = vec![
            ("Name", text(release, "name")),
            ("Namespace", text(release, "namespace")),
            ("Labels", labels.typed(MapType::Strings).into()),
            ("Chart", text(release, "chart")),
            ("ChartVersion", text(release, "version")),
            ("KubeContext", text(release, "kubeContext")),
        ];
        fields.extend([
            ("Release", Value::object(Struct("state.releaseTemplateDataRelease", release))),
            ("KubeContext", text(state, "kubeContext")),
            ("Namespace", text(state, "namespace")),
            ("Chart", text(state, "chart")),
        ]);
        Value::object(Struct("state.releaseTemplateData", fields))
    }
}

/// A Go struct: the name of its type, and its fields.
struct Struct(&'static str, Vec<(&'static str, Value)>);

impl Object for Struct {
    fn type_name(&self) -> &'static str {
        self.0
    }

    fn fields(&self) -> Vec<(&'static str, Value)> {
        self.1.clone()
    }
}
