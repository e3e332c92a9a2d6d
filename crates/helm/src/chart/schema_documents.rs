//! The documents at URLs that a `values.schema.json` refers to.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::error::Error;
use std::rc::Rc;
use std::sync::Arc;

use boon::{CompileError, Compiler, SchemaIndex, Schemas, UrlLoader};
use serde_json::{Map, Value};
use url::Url;

use super::schema_effort::GAP;

/// Gives the content at an `http` or `https` URL, or a sentence that says why not.
pub type SchemaLoader = Arc<dyn Fn(&str) -> Result<Arc<[u8]>, String> + Send + Sync>;

/// Where Helm takes a chart's schema to be.
const ROOT_ADDRESS: &str = "file:///values.schema.json";
const MOST_DOCUMENTS: usize = 200;

/// A schema with all that it refers to.
pub struct Linked {
    pub schemas: Schemas,
    pub root: SchemaIndex,
    /// Each by its address, the chart's own first. The others' references are made absolute.
    pub documents: Vec<(String, Value)>,
    /// The addresses that could not be loaded, and why. References to them accept anything.
    pub missing: BTreeMap<String, String>,
}

/// Loads only what the compiler asks for, so that a reference that nothing uses is not followed.
/// `prepare` is applied to every document.
pub fn link(
    schema: &Value,
    loader: Option<&SchemaLoader>,
    prepare: fn(&mut Value),
) -> Result<Linked, Box<CompileError>> {
    let mut missing = BTreeMap::new();
    loop {
        let loaded = Rc::default();
        let attempt =
            Attempt { loader: loader.cloned(), missing: missing.clone(), prepare, loaded };
        let source = attempt.prepared(schema.clone(), ROOT_ADDRESS);
        let loaded = Rc::clone(&attempt.loaded);
        let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
        compiler.use_loader(Box::new(attempt));
        compiler.add_resource(ROOT_ADDRESS, source.clone())?;
        match compiler.compile(ROOT_ADDRESS, &mut schemas) {
            Ok(root) => {
                let documents = [(ROOT_ADDRESS.into(), source)].into_iter().chain(loaded.take());
                return Ok(Linked { schemas, root, documents: documents.collect(), missing });
            }
            Err(CompileError::LoadUrlError { url, src })
                if src.is::<Unavailable>()
                    && !missing.contains_key(&url)
                    && missing.len() < MOST_DOCUMENTS =>
            {
                missing.insert(url, src.to_string());
            }
            Err(other) => return Err(other.into()),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Unavailable(String);

/// One try at compiling, without the documents that earlier tries found missing.
struct Attempt {
    loader: Option<SchemaLoader>,
    missing: BTreeMap<String, String>,
    prepare: fn(&mut Value),
    loaded: Rc<RefCell<Vec<(String, Value)>>>,
}

impl UrlLoader for Attempt {
    fn load(&self, url: &str) -> Result<Value, Box<dyn Error>> {
        if self.loaded.borrow().len() >= MOST_DOCUMENTS {
            return Err(format!("it refers to more than {MOST_DOCUMENTS} documents").into());
        }
        let bytes = match (url.split(':').next(), &self.loader) {
            (Some("http" | "https"), Some(loader)) => loader(url).map_err(Unavailable)?,
            (Some("http" | "https" | "urn"), _) => {
                Err(Unavailable(format!("{url} is not fetched")))?
            }
            _ => return Err("only http and https references are followed".into()),
        };
        let document = serde_json::from_slice(&bytes);
        let document = document.map_err(|_| Unavailable(format!("{url} is not JSON")))?;
        let document = self.prepared(document, url);
        let mut absolute = document.clone();
        each_schema(&mut absolute, &Url::parse(url)?, &mut |schema, base| {
            if let Some(target) = target(schema, "$ref", base) {
                schema["$ref"] = target.as_str().into();
            }
            false
        });
        self.loaded.borrow_mut().push((url.into(), absolute));
        Ok(document)
    }
}

impl Attempt {
    fn prepared(&self, mut document: Value, address: &str) -> Value {
        (self.prepare)(&mut document);
        let Some(base) = Url::parse(address).ok().filter(|_| !self.missing.is_empty()) else {
            return document;
        };
        each_schema(&mut document, &base, &mut |schema, base| {
            let mut drop = |keyword| {
                let is_missing = target(schema, keyword, base).is_some_and(|mut url| {
                    url.set_fragment(None);
                    self.missing.contains_key(url.as_str())
                });
                is_missing && schema.shift_remove(keyword).is_some()
            };
            drop("$schema");
            let is_widened = drop("$ref") | drop("$dynamicRef");
            schema.extend(is_widened.then(|| (GAP.into(), true.into())));
            is_widened
        });
        document
    }
}

fn target(schema: &Map<String, Value>, keyword: &str, base: &Url) -> Option<Url> {
    base.join(schema.get(keyword)?.as_str()?).ok()
}

/// Visits each object with the address that its references start from. `visit` says whether it has
/// made the object accept more. Where that could refuse a value, as under `not`, the rule goes.
fn each_schema(
    value: &mut Value,
    base: &Url,
    visit: &mut impl FnMut(&mut Map<String, Value>, &Url) -> bool,
) -> bool {
    let object = match value {
        Value::Object(object) => object,
        Value::Array(items) => {
            return items
                .iter_mut()
                .map(|it| each_schema(it, base, visit))
                .filter(|&it| it)
                .count()
                > 0;
        }
        _ => return false,
    };
    let own = target(object, "$id", base).or_else(|| target(object, "id", base));
    let base = own.as_ref().unwrap_or(base);
    let mut is_widened = visit(object, base);
    let mut doubtful = Vec::new();
    for (key, child) in object.iter_mut() {
        if each_schema(child, base, visit) {
            is_widened = true;
            doubtful.extend(["not", "if", "oneOf"].into_iter().find(|keyword| keyword == key));
        }
    }
    for keyword in doubtful {
        object.insert(GAP.into(), true.into());
        if let Some(choices) = object.shift_remove(keyword).filter(Value::is_array) {
            object.entry("anyOf").or_insert(choices);
        }
    }
    is_widened
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use serde_json::json;

    use super::super::schema_effort::{is_bearable, meets_gap};
    use super::*;

    /// Also returns the URLs that were asked for.
    fn linked(schema: Value, served: Value) -> (Linked, Vec<String>) {
        let asked = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&asked);
        let loader: SchemaLoader = Arc::new(move |url| {
            log.lock().unwrap().push(url.to_owned());
            Ok(served.get(url).ok_or("absent")?.to_string().as_bytes().into())
        });
        let linked = link(&schema, Some(&loader), |_| {}).unwrap();
        (linked, asked.lock().unwrap().clone())
    }

    fn accepts(linked: &Linked, values: Value) -> bool {
        linked.schemas.validate(&values, linked.root).is_ok()
    }

    #[test]
    fn only_references_in_use_are_followed() {
        let (linked, asked) = linked(
            json!({"$ref": "https://a.test/x/1", "$defs": {"unused": {"$ref": "https://b.test/"}}}),
            json!({
                "https://a.test/x/1": {"properties": {"port": {"$ref": "more/2#/port"}}},
                "https://a.test/x/more/2": {"port": {"type": "integer"}},
            }),
        );
        assert_eq!(asked, ["https://a.test/x/1", "https://a.test/x/more/2"]);
        assert!(accepts(&linked, json!({"port": 1})) && !accepts(&linked, json!({"port": "a"})));
    }

    #[test]
    fn a_missing_document_refuses_nothing_and_the_rest_still_counts() {
        let gone = json!({"$ref": "gone#/a"});
        let properties = json!({
            "a": {"oneOf": [gone, {"type": "string"}]},
            "b": {"not": gone},
            "c": {"if": gone, "then": false},
            "d": {"type": "string"},
        });
        let (linked, _) =
            linked(json!({"$id": "https://a.test/1", "properties": properties}), json!({}));
        assert!(linked.missing.keys().eq(["https://a.test/gone"]));
        assert!(accepts(&linked, json!({"a": "x", "b": 1, "c": 1})));
        assert!(!accepts(&linked, json!({"d": 1})));
        let meets = |key: &str| meets_gap(&linked.documents, &json!({key: 1}));
        assert_eq!(["a", "b", "c", "d"].map(meets), [true, true, true, false]);
    }

    #[test]
    fn no_file_is_opened() {
        for reference in ["other.json", "file:///other.json"] {
            let loader: SchemaLoader = Arc::new(|url| panic!("{url} was asked for"));
            assert!(link(&json!({"$ref": reference}), Some(&loader), |_| {}).is_err());
        }
    }

    #[test]
    fn the_work_in_a_fetched_document_is_counted() {
        for (levels, bearable) in [(5, true), (40, false)] {
            let level = |at: usize| {
                let next = json!({"$ref": format!("#/$defs/{}", at + 1)});
                (
                    at.to_string(),
                    if at == levels { json!({}) } else { json!({"allOf": [next, next]}) },
                )
            };
            let document =
                json!({"$id": "other", "$defs": (0..=levels).map(level).collect::<Value>()});
            let schema = json!({"$ref": "https://a.test/1#/$defs/0"});
            let (linked, _) = linked(schema, json!({"https://a.test/1": document}));
            assert_eq!(is_bearable(&linked.documents, &json!({})), bearable);
        }
    }
}
