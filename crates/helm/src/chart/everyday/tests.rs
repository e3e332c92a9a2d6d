//! Comparing with the full validator.

use serde_json::Value;

use super::Everyday;
use helmloupe_formats::json;

const EVERYDAY: &str = r##"
true
{"type": "integer", "title": "t", "form": true, "default": 1, "format": "uri"}
{"type": ["string", "null", "array"], "minLength": 2, "maxItems": 1}
{"enum": [1, "a", {"a": 1}, null]}
{"const": [1, 1]}
{"minimum": 1, "exclusiveMaximum": 2.5, "maxLength": 1, "minItems": 1, "minProperties": 1}
{"exclusiveMinimum": 1, "maximum": 2.5, "maxProperties": 1, "pattern": "^a"}
{"required": ["a"], "properties": {"a": {"type": "number"}}, "additionalProperties": false}
{"patternProperties": {"^b": {"type": "string"}}, "additionalProperties": {"type": "integer"}}
{"propertyNames": {"const": "a"}, "items": {"type": "string"}, "uniqueItems": true}
{"oneOf": [{"type": "number"}, {"type": "integer"}, {"type": "string"}]}
{"anyOf": [{"type": "object"}, {"type": "array"}], "not": {"required": ["b"]}}
{"if": {"type": "string"}, "then": {"minLength": 2}, "else": {"allOf": [{"type": "object"}]}}
{"$ref": "#/$defs/a", "type": "object", "$defs": {"a": {"properties": {"a": {"$ref": "#/$defs/a"}}}}}
{"$schema": "http://json-schema.org/draft-07/schema#", "$ref": "#/definitions/a", "type": "null", "definitions": {"a": {"type": "string"}}}
"##;

const LEFT_TO_THE_FULL_ONE: &str = r##"
{"type": "text"}
{"type": []}
{"required": true}
{"required": ["a", "a"]}
{"description": 1}
{"minLength": -1}
{"properties": {"a": "string"}}
{"items": [{}]}
{"anyOf": []}
{"pattern": "("}
{"$defs": {"a": {"minimum": "1"}}}
{"$ref": "#/nowhere"}
{"$ref": "other.json"}
{"multipleOf": 2}
{"$schema": "http://json-schema.org/draft-04/schema#"}
{"a":
"##;

const VALUES: &str = r#"[null, true, 1, 2.0, 2.5, "a", "é", "ab", [], ["a"], ["a", "a"], [1, 1], {},
    {"a": 1}, {"a": {"a": 1}}, {"a": 1, "b": "x"}, {"b": 1}]"#;

#[test]
fn it_accepts_what_the_full_validator_accepts() {
    let nodes = json::read(&VALUES.into()).documents.remove(0);
    let values: Vec<Value> = serde_json::from_str(VALUES).unwrap();
    for source in EVERYDAY.trim().lines() {
        let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
        compiler.add_resource("file:///s.json", serde_json::from_str(source).unwrap()).unwrap();
        let root = compiler.compile("file:///s.json", &mut schemas).unwrap();
        let everyday = Everyday::compile(&source.into()).expect(source);
        for (node, value) in nodes.items().iter().zip(&values) {
            let is_valid = schemas.validate(value, root).is_ok();
            assert_eq!(everyday.certainly_accepts(node), is_valid, "{source} on {value}");
        }
    }
}

#[test]
fn it_has_no_opinion_on_rare_or_malformed_schemas() {
    for source in LEFT_TO_THE_FULL_ONE.trim().lines() {
        assert!(Everyday::compile(&source.into()).is_none(), "{source}");
    }
}

#[test]
fn a_loop_of_references_ends() {
    let source = r##"{"$ref": "#/$defs/a", "$defs": {"a": {"not": {"$ref": "#/$defs/a"}}}}"##;
    let values = json::read(&"{}".into()).documents.remove(0);
    assert!(!Everyday::compile(&source.into()).unwrap().certainly_accepts(&values));
}
