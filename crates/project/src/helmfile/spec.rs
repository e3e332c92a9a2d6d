//! One entry of `releases`, with what it inherits and with its own templates rendered.

use super::files::{Folder, depends_on_the_unknown, known, maps_in};
use super::layering::{Lists, layered};
use super::template::Scope;
use crate::fields::{Fields, empty_map, merged};
use crate::problem::Problem;
use helmloupe_formats::yaml;
use helmloupe_text::data::{Content, Node, Type};
use helmloupe_text::text;

/// helmfile's own limit.
const MOST_PASSES: usize = 6;
const MOST_INHERITED: usize = 1000;

pub struct Specs<'a> {
    pub state: &'a Node,
    pub scope: &'a Scope,
    pub folder: &'a Folder,
}

/// A list, or one item that stands for a list of itself.
fn one_or_more<'a>(settings: &'a Node, key: &str) -> &'a [Node] {
    match settings.field(key) {
        Some(list) if list.is_list() => list.items(),
        one => one.map_or(&[], std::slice::from_ref),
    }
}

impl Specs<'_> {
    pub fn resolve(&self, written: &Node) -> Result<Node, Problem> {
        let own = one_or_more(written, "inherit");
        let is_named = |name: &Node| {
            own.iter().any(|it| it.get("template").is_some_and(|it| it.text() == name.text()))
        };
        let defaults = one_or_more(self.state, "defaultInherit").iter().filter(|it| !is_named(it));
        let defaults = defaults.map(|name| empty_map().with("template", name.clone()));
        let inherit = Node::list(defaults.chain(own.iter().cloned()).collect(), 0..0);
        let mut spec = self.inheriting(&written.with("inherit", inherit), &[], &mut 0)?;
        let context = self.state.at(&["helmDefaults", "kubeContext"]);
        let from_state = |key| (key, self.state.field(key));
        for (key, value) in
            [("kubeContext", context), from_state("apiVersions"), from_state("kubeVersion")]
        {
            if let Some(value) = value.filter(|_| spec.get(key).is_none_or(Node::is_zero)) {
                spec = spec.with(key, value.clone());
            }
        }
        if let Some(common) = self.state.field("commonLabels") {
            spec = spec.with("labels", merged(spec.get("labels").unwrap_or(&empty_map()), common));
        }
        let mut spec = self.rendered(&spec)?;
        for key in ["namespace", "kubeContext", "chart"] {
            spec = self.state.field(key).map_or(spec.clone(), |it| spec.with(key, it.clone()));
        }
        Ok(spec)
    }

    fn inheriting(&self, spec: &Node, chain: &[&str], count: &mut usize) -> Result<Node, Problem> {
        let mut whole = empty_map();
        for inherit in one_or_more(spec, "inherit") {
            let Some(named) = inherit.field("template") else { continue };
            let name = named.as_str().unwrap_or_default();
            let refused = |cause| {
                Problem::refused(text!["the template `", named.text(), cause], named.place())
            };
            let template =
                self.state.at(&["templates", name]).ok_or_else(|| refused("` is not defined"))?;
            *count += 1;
            if chain.contains(&name) {
                return Err(refused("` inherits from itself"));
            } else if *count > MOST_INHERITED {
                let message = format!("the release inherits more than {MOST_INHERITED} templates");
                return Err(Problem::not_checked(message, named.place()));
            }
            let template = self.inheriting(template, &[chain, &[name]].concat(), count)?;
            let template =
                inherit.strings("except").iter().fold(template, |it, key| it.without(key));
            whole = layered(&whole, &template, Lists::Append);
        }
        Ok(layered(&whole, &spec.without("inherit"), Lists::Append))
    }

    /// A release's name may use its labels, and so on, so helmfile renders until nothing changes.
    fn rendered(&self, spec: &Node) -> Result<Node, Problem> {
        let mut last = spec.clone();
        for _ in 0..MOST_PASSES {
            let scope = self.scope.with_release(self.state, &last);
            let mut next = spec.clone();
            for key in ["name", "chart", "namespace", "version"] {
                if let Some(field) = spec.field(key) {
                    next = next.with(key, field.saying(self.strings(&scope, field)?.text().trim()));
                }
            }
            if let Some(labels) = spec.field("labels") {
                next = next.with("labels", self.strings(&scope, labels)?);
            }
            if next.means_the_same(&last) {
                return self.with_values(&scope, next);
            }
            last = next;
        }
        Err(Problem::refused("the release's templates refer to one another without end", None))
    }

    /// Of `values` only the paths are templates. What `…Template` lists comes first.
    fn with_values(&self, scope: &Scope, mut spec: Node) -> Result<Node, Problem> {
        let path = |it: &Node| if it.is_map() { Ok(it.clone()) } else { self.strings(scope, it) };
        let whole = |it: &Node| match it.is_map() {
            true => {
                let output = scope.render(&yaml::emit_pretty(it), self.folder)?;
                let maps = maps_in(&self.folder.inspect(output))?;
                Ok(maps.into_iter().next().unwrap_or_else(empty_map))
            }
            false => path(it),
        };
        let values = spec.list("valuesTemplate").iter().map(whole);
        let values = values.chain(spec.list("values").iter().map(path));
        let set = spec.list("setTemplate").iter().map(|it| self.strings(scope, it));
        let set = set.chain(spec.list("set").iter().cloned().map(Ok));
        let lists = [
            ("values", values.collect::<Result<_, Problem>>()?),
            ("secrets", spec.list("secrets").iter().map(path).collect::<Result<_, _>>()?),
            ("set", set.collect::<Result<_, _>>()?),
        ];
        for (key, items) in lists {
            spec = spec.with(key, Node::list(items, 0..0));
        }
        for (key, template) in
            [("installed", "installedTemplate"), ("condition", "conditionTemplate")]
        {
            if let Some(template) = spec.field(template) {
                let text = self.strings(scope, template)?.text().trim();
                spec = spec.with(key, template.saying(text));
            }
        }
        Ok(spec)
    }

    /// Renders each string of a tree, but not its keys.
    fn strings(&self, scope: &Scope, node: &Node) -> Result<Node, Problem> {
        Ok(match node.content() {
            Content::Scalar(scalar) if scalar.kind != Type::String => node.clone(),
            Content::Scalar(scalar) => node.saying(
                scope.render(&scalar.text, self.folder).map_err(|it| it.or_at(node.place()))?,
            ),
            Content::List(items) => {
                let items = items.iter().map(|item| self.strings(scope, item));
                node.with_content(Content::List(items.collect::<Result<_, _>>()?))
            }
            Content::Map(entries) => {
                let entries =
                    entries.iter().map(|it| Ok(it.with_value(self.strings(scope, &it.value)?)));
                node.with_content(Content::Map(entries.collect::<Result<_, Problem>>()?))
            }
        })
    }

    /// Whether `installed` and `condition` leave a resolved release in.
    pub fn is_installed(&self, spec: &Node) -> Result<bool, Problem> {
        if let Some(installed) = spec.field("installed") {
            known(installed)?;
            match spec.switch("installed") {
                Some(true) => {}
                Some(false) => return Ok(false),
                None => return Err(Problem::refused("expected true or false", installed.place())),
            }
        }
        let Some(condition) = spec.field("condition") else { return Ok(true) };
        let path = known(condition)?;
        if let Some(truth) = spec.switch("condition") {
            return Ok(truth);
        }
        let keys: Vec<_> = path.split('.').collect();
        let [owner @ .., "enabled"] = &keys[..] else {
            return Err(Problem::refused("a condition must end in `.enabled`", condition.place()));
        };
        match self.scope.values.at(owner).filter(|owner| owner.is_map()) {
            Some(owner) => match owner.get("enabled") {
                Some(it) if it.text().has_stand_in() => {
                    Err(depends_on_the_unknown().or_at(condition.place()))
                }
                enabled => Ok(enabled.and_then(Node::kind) == Some(Type::Bool(true))),
            },
            None if self.scope.lacks_secrets() => {
                Err(depends_on_the_unknown().or_at(condition.place()))
            }
            None => {
                let message = format!("the environment's values have no map `{}`", owner.join("."));
                Err(Problem::refused(message, condition.place()))
            }
        }
    }
}
