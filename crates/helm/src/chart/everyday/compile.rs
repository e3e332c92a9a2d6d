//! Turning a schema into rules, if all of it is everyday and well formed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Everyday, Id, Measure, Properties, Rule, TYPES};
use helmloupe_formats::json;
use helmloupe_template::pattern::Pattern;
use helmloupe_text::Text;
use helmloupe_text::data::{Node, Type};

/// Keywords that some draft knows and this does not.
const RARE: &[&str] = &[
    "additionalItems",
    "contains",
    "contentEncoding",
    "contentMediaType",
    "contentSchema",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "maxContains",
    "minContains",
    "multipleOf",
    "prefixItems",
    "unevaluatedItems",
    "unevaluatedProperties",
];

impl Everyday {
    pub fn compile(source: &Text) -> Option<Self> {
        let reading = json::read(source);
        let root =
            reading.root().filter(|_| reading.error.is_none() && source.as_str().is_some())?;
        let draft =
            root.get("$schema").map_or(Some("http://json-schema.org/schema"), Node::as_str)?;
        let draft = draft.strip_prefix("http://").or(draft.strip_prefix("https://"))?;
        let is_draft_7 = match draft.strip_suffix('#').unwrap_or(draft) {
            "json-schema.org/draft-07/schema" => true,
            "json-schema.org/schema" | "json-schema.org/draft/2020-12/schema" => false,
            _ => return None,
        };
        let mut compiler =
            Compiler { root, is_draft_7, ids: FxHashMap::default(), pending: Vec::new() };
        compiler.id(root);
        let mut schemas = Vec::new();
        while let Some(&schema) = compiler.pending.get(schemas.len()) {
            schemas.push(compiler.rules(schema)?);
        }
        Some(Self { schemas })
    }
}

/// Each method gives `None` for what it does not know to be well formed.
struct Compiler<'a> {
    root: &'a Node,
    is_draft_7: bool,
    /// By where each schema starts in the file.
    ids: FxHashMap<usize, Id>,
    pending: Vec<&'a Node>,
}

impl<'a> Compiler<'a> {
    fn id(&mut self, schema: &'a Node) -> Id {
        *self.ids.entry(schema.range().start).or_insert_with(|| {
            self.pending.push(schema);
            self.pending.len() - 1
        })
    }

    fn ids(&mut self, list: &'a Node) -> Option<Vec<Id>> {
        let ids: Vec<_> = list.items().iter().map(|schema| self.id(schema)).collect();
        (!ids.is_empty()).then_some(ids)
    }

    fn rules(&mut self, schema: &'a Node) -> Option<Vec<Rule>> {
        if let Some(Type::Bool(accepts)) = schema.kind() {
            return Some(if accepts { vec![] } else { vec![Rule::Never] });
        }
        let (mut rules, mut properties) = (Vec::new(), None);
        for entry in map(schema)?.effective_entries() {
            let (keyword, value) = (entry.name().as_str()?, &entry.value);
            if ["properties", "patternProperties", "additionalProperties"].contains(&keyword) {
                self.add_properties(properties.get_or_insert_default(), keyword, value)?;
            } else if let Some(rule) = self.rule(schema, keyword, value) {
                rules.push(rule);
            } else {
                self.annotation(schema, keyword, value)?;
            }
        }
        rules.extend(properties.map(|properties| Rule::Properties(Box::new(properties))));
        // Before 2019, what stands beside a reference is ignored.
        match schema.get("$ref").filter(|_| self.is_draft_7) {
            Some(reference) => Some(vec![self.reference(reference)?]),
            None => Some(rules),
        }
    }

    fn rule(&mut self, schema: &'a Node, keyword: &str, value: &'a Node) -> Option<Rule> {
        let count = || value.kind().filter(|kind| matches!(kind, Type::Int(0..)))?.number();
        let number = || value.kind()?.number();
        Some(match keyword {
            "type" => Rule::Types(types(value)?),
            "enum" if !value.items().is_empty() => Rule::OneOfValues(distinct(value)?.to_vec()),
            "const" => Rule::OneOfValues(vec![value.clone()]),
            "required" => {
                let names = distinct(value)?.iter().map(|name| string(name).cloned());
                Rule::Required(names.collect::<Option<_>>()?)
            }
            "propertyNames" => Rule::Names(self.id(value)),
            "items" => Rule::Items(self.id(value)),
            "uniqueItems" if value.kind() == Some(Type::Bool(true)) => Rule::Unique,
            "pattern" => Rule::Matches(Pattern::compile(string(value)?.as_bytes()).ok()?),
            "format" if self.is_draft_7 => string(value).map(|_| Rule::Format)?,
            "minimum" => Rule::Bound(Measure::Number, f64::ge, number()?),
            "maximum" => Rule::Bound(Measure::Number, f64::le, number()?),
            "exclusiveMinimum" => Rule::Bound(Measure::Number, f64::gt, number()?),
            "exclusiveMaximum" => Rule::Bound(Measure::Number, f64::lt, number()?),
            "minLength" => Rule::Bound(Measure::Length, f64::ge, count()?),
            "maxLength" => Rule::Bound(Measure::Length, f64::le, count()?),
            "minItems" => Rule::Bound(Measure::Items, f64::ge, count()?),
            "maxItems" => Rule::Bound(Measure::Items, f64::le, count()?),
            "minProperties" => Rule::Bound(Measure::Properties, f64::ge, count()?),
            "maxProperties" => Rule::Bound(Measure::Properties, f64::le, count()?),
            "allOf" => Rule::All(self.ids(value)?),
            "anyOf" => Rule::Some(self.ids(value)?, 1, usize::MAX),
            "oneOf" => Rule::Some(self.ids(value)?, 1, 1),
            "not" => Rule::Some(vec![self.id(value)], 0, 0),
            "if" => {
                let [then, otherwise] = ["then", "else"].map(|arm| Some(self.id(schema.get(arm)?)));
                Rule::If { condition: self.id(value), then, otherwise }
            }
            "$ref" => self.reference(value)?,
            _ => return None,
        })
    }

    /// A keyword that asks nothing of the values.
    fn annotation(&mut self, schema: &Node, keyword: &str, value: &'a Node) -> Option<()> {
        let is_bool = matches!(value.kind(), Some(Type::Bool(_)));
        let is_sound = match keyword {
            "title" | "description" | "$comment" | "format" => string(value).is_some(),
            "deprecated" | "readOnly" | "writeOnly" | "uniqueItems" => is_bool,
            "examples" => value.is_list(),
            "$schema" => schema.is(self.root),
            "$id" => schema.is(self.root) && is_plain_address(string(value)?.as_bytes(), b":/"),
            "then" | "else" => self.id(value) > 0,
            "definitions" | "$defs" => {
                map(value)?.entries().iter().all(|it| self.id(&it.value) > 0)
            }
            // These are here only if they were malformed.
            "type" | "enum" | "required" | "pattern" | "allOf" | "anyOf" | "oneOf" => false,
            _ => {
                let is_bound = ["min", "max", "exclusive"]
                    .iter()
                    .any(|start| keyword.strip_prefix(start).is_some_and(|rest| !rest.is_empty()));
                !is_bound && !keyword.starts_with('$') && !RARE.contains(&keyword)
            }
        };
        is_sound.then_some(())
    }

    fn add_properties(
        &mut self,
        all: &mut Properties,
        keyword: &str,
        value: &'a Node,
    ) -> Option<()> {
        if keyword == "additionalProperties" {
            all.others = Some(self.id(value));
            return Some(());
        }
        for entry in map(value)?.effective_entries() {
            let (name, id) = (entry.name(), self.id(&entry.value));
            if keyword == "properties" {
                all.named.insert(name.clone(), id);
            } else {
                all.patterns.push((Pattern::compile(name.as_bytes()).ok()?, id));
            }
        }
        Some(())
    }

    fn reference(&mut self, address: &Node) -> Option<Rule> {
        let pointer = string(address)?.as_str()?.strip_prefix("#/")?;
        let target = self.root.at(&pointer.split('/').collect::<Vec<_>>())?;
        is_plain_address(pointer.as_bytes(), b"/$").then(|| Rule::All(vec![self.id(target)]))
    }
}

fn map(node: &Node) -> Option<&Node> {
    Some(node).filter(|node| node.is_map())
}

pub(super) fn string(node: &Node) -> Option<&Text> {
    (node.kind() == Some(Type::String)).then(|| node.text())
}

/// Whether nothing in it needs decoding.
fn is_plain_address(address: &[u8], also: &[u8]) -> bool {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.".contains(byte);
    address.iter().all(|byte| is_plain(byte) || also.contains(byte))
}

/// The items of a list that certainly has no two alike.
pub(super) fn distinct(list: &Node) -> Option<&[Node]> {
    const FEW: usize = 64;
    let (items, mut strings) = (list.items(), FxHashSet::default());
    let is_new = |(at, item): (usize, &'_ Node)| match string(item) {
        Some(text) => strings.insert(text.clone()),
        None => at < FEW && !items[..at].iter().any(|earlier| earlier.means_the_same(item)),
    };
    (list.is_list() && items.iter().enumerate().all(is_new)).then_some(items)
}

fn types(value: &Node) -> Option<Vec<usize>> {
    let names = if value.is_list() { distinct(value)? } else { std::slice::from_ref(value) };
    let position = |name| TYPES.iter().position(|known| string(name).is_some_and(|it| it == known));
    names.iter().map(position).collect::<Option<_>>().filter(|_| !names.is_empty())
}
