//! How much work validating some values against a schema can take.
//!
//! The validator cannot be stopped, and references that branch at every level double its work each
//! time. So every subschema that it might apply is counted first.

use rustc_hash::FxHashMap;
use serde_json::Value;

pub const MOST_STEPS: usize = 1_000_000;
pub const DEEPEST: usize = 2_000;

/// The keyword that stands where a rule was left out, because its document is missing.
pub const GAP: &str = "$helmloupeGap";

/// `documents` are by their addresses, and the first is the one that is applied.
pub fn is_bearable(documents: &[(String, Value)], values: &Value) -> bool {
    Walk::over(documents, values).is_some()
}

/// Whether a rule that was left out may apply to any of the values.
pub fn meets_gap(documents: &[(String, Value)], values: &Value) -> bool {
    Walk::over(documents, values).is_none_or(|walk| walk.has_met_gap)
}

#[derive(Default)]
struct Walk<'a> {
    /// What a pointer may start from, with its names: each document, and each subschema with an
    /// identifier.
    resources: Vec<(Vec<&'a str>, &'a Value)>,
    anchors: FxHashMap<&'a str, Vec<&'a Value>>,
    under_way: Vec<(*const Value, *const Value)>,
    steps: usize,
    has_met_gap: bool,
}

impl<'a> Walk<'a> {
    /// `None` past the limits.
    fn over(documents: &'a [(String, Value)], values: &Value) -> Option<Self> {
        let mut walk = Self::default();
        for (address, document) in documents {
            walk.resources.push((vec![address], document));
            walk.index(document);
        }
        walk.apply(&documents.first()?.1, values).map(|()| walk)
    }

    fn index(&mut self, schema: &'a Value) {
        for (keyword, name) in schema.as_object().into_iter().flatten() {
            let is_name = matches!(&**keyword, "$id" | "id" | "$anchor" | "$dynamicAnchor");
            let Some(name) = name.as_str().filter(|_| is_name) else { continue };
            match name.split_once('#') {
                Some((_, anchor)) if !anchor.is_empty() => self.anchor(anchor, schema),
                _ if keyword.ends_with("nchor") => self.anchor(name, schema),
                _ => match self.resources.last_mut() {
                    Some((names, last)) if std::ptr::eq(*last, schema) => names.push(name),
                    _ => self.resources.push((vec![name], schema)),
                },
            }
        }
        children(schema).for_each(|child| self.index(child));
    }

    fn anchor(&mut self, name: &'a str, schema: &'a Value) {
        self.anchors.entry(name).or_default().push(schema);
    }

    /// Whatever a reference could mean. Base addresses are not resolved, so this may be too much.
    fn targets(&mut self, reference: &str) -> Vec<&'a Value> {
        let (document, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let fragment = percent_decoded(fragment);
        if !fragment.is_empty() && !fragment.starts_with('/') {
            return self.anchors.get(fragment.as_str()).cloned().unwrap_or_default();
        }
        self.steps += self.resources.len() / 64;
        let name = document.rsplit('/').next().unwrap_or_default();
        let is_meant = |id: &&str| id.trim_end_matches('#').ends_with(name);
        let meant = self.resources.iter().filter(|(names, _)| names.iter().any(is_meant));
        meant.filter_map(|(_, resource)| resource.pointer(&fragment)).collect()
    }

    fn apply(&mut self, schema: &'a Value, value: &Value) -> Option<()> {
        self.steps += 1;
        (self.steps < MOST_STEPS && self.under_way.len() < DEEPEST).then_some(())?;
        let pair = (schema as *const _, value as *const _);
        let mut on_this_value = self.under_way.iter().rev().take_while(|it| it.1 == pair.1);
        // The validator ends a loop of references itself.
        if on_this_value.any(|it| *it == pair) {
            return Some(());
        }
        self.under_way.push(pair);
        for (keyword, argument) in schema.as_object().into_iter().flatten() {
            self.has_met_gap |= keyword == GAP;
            self.keyword(keyword, argument, value)?;
        }
        self.under_way.pop();
        Some(())
    }

    fn keyword(&mut self, keyword: &str, argument: &'a Value, value: &Value) -> Option<()> {
        let on_each = |walk: &mut Self, schema| {
            children(value).try_for_each(|child| walk.apply(schema, child))
        };
        match keyword {
            "$ref" | "$dynamicRef" | "$recursiveRef" => {
                let targets = self.targets(argument.as_str().unwrap_or_default());
                targets.into_iter().try_for_each(|target| self.apply(target, value))
            }
            "not" | "if" | "then" | "else" => self.apply(argument, value),
            "allOf" | "anyOf" | "oneOf" | "dependencies" | "dependentSchemas" => {
                children(argument).try_for_each(|schema| self.apply(schema, value))
            }
            "properties" => argument.as_object().into_iter().flatten().try_for_each(|(key, it)| {
                value.get(key).map_or(Some(()), |child| self.apply(it, child))
            }),
            "items" | "prefixItems" if argument.is_array() => children(argument)
                .zip(children(value))
                .try_for_each(|(schema, item)| self.apply(schema, item)),
            "patternProperties" => children(argument).try_for_each(|it| on_each(self, it)),
            "propertyNames" => children(value).try_for_each(|_| self.apply(argument, &Value::Null)),
            "items" | "additionalItems" | "unevaluatedItems" | "contains" if value.is_array() => {
                on_each(self, argument)
            }
            "additionalProperties" | "unevaluatedProperties" if value.is_object() => {
                on_each(self, argument)
            }
            _ => Some(()),
        }
    }
}

fn children(value: &Value) -> impl Iterator<Item = &Value> {
    let entries = value.as_object().into_iter().flat_map(|object| object.values());
    entries.chain(value.as_array().into_iter().flatten())
}

fn percent_decoded(fragment: &str) -> String {
    percent_encoding::percent_decode_str(fragment).decode_utf8_lossy().into_owned()
}
