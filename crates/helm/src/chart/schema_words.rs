//! A schema's refusal as Helm words it, for tests that expect those words.

use boon::{ErrorKind, InstanceLocation, InstanceToken, Type, ValidationError};
use serde_json::{Number, Value};

use helmloupe_formats::go_syntax::quoted_with;
use helmloupe_text::data::Node;
use helmloupe_text::{Segment, Text, TextBuilder, text};

/// One line a cause. Helm's order is random where several keys are wrong.
pub(super) fn describe(error: &ValidationError, values: &Node) -> Text {
    let mut lines = TextBuilder::new();
    add_causes(error, values, 0, &mut lines);
    lines.finish()
}

fn add_causes(parent: &ValidationError, values: &Node, depth: usize, lines: &mut TextBuilder) {
    for error in &parent.causes {
        let (tokens, mut depth) = (&error.instance_location.tokens, depth);
        let mut line = |level: usize, words: Text| {
            let place = InstanceLocation { tokens: tokens.iter().take(level).cloned().collect() };
            lines.push_text(&text![
                "  ".repeat(depth),
                "- at ",
                quote(&place.to_string()),
                ": ",
                words,
                "\n"
            ]);
            depth += 1;
        };
        for (level, kind) in left_out(parent, error) {
            line(level, words(&kind, None));
        }
        if !matches!((&error.kind, error.causes.len()), (ErrorKind::Reference { .. }, 1)) {
            let segments = tokens.iter().map(|token| match token {
                InstanceToken::Prop(key) => Segment::Key(key.as_ref().into()),
                InstanceToken::Item(index) => Segment::Index(*index),
            });
            // The value is quoted from the tree, so that it can be masked.
            line(
                tokens.len(),
                words(&error.kind, values.at_path(&segments.collect()).map(Node::text)),
            );
        }
        add_causes(error, values, depth, lines);
    }
}

/// boon leaves out an `allOf`, `anyOf` or `oneOf` that has only one cause, and Helm does not. They
/// show in the way from one error's schema to the next. Each comes with how deep its value lies.
fn left_out(
    parent: &ValidationError,
    error: &ValidationError,
) -> Vec<(usize, ErrorKind<'static, 'static>)> {
    let start = match parent.kind {
        ErrorKind::Reference { url, .. } => url,
        _ => parent.schema_url,
    };
    let is_listed =
        matches!(parent.kind, ErrorKind::AllOf | ErrorKind::AnyOf | ErrorKind::OneOf(_));
    let way = error.schema_url.strip_prefix(start).unwrap_or_default();
    let mut steps = way.split('/').skip(if is_listed { 3 } else { 1 });
    let (mut level, mut found) = (parent.instance_location.tokens.len(), Vec::new());
    while let Some(keyword) = steps.next() {
        match keyword {
            "allOf" => found.push((level, ErrorKind::AllOf)),
            "anyOf" => found.push((level, ErrorKind::AnyOf)),
            "oneOf" => found.push((level, ErrorKind::OneOf(None))),
            "properties" | "patternProperties" => level += steps.next().iter().count(),
            "items" | "prefixItems" | "additionalItems" | "additionalProperties" => level += 1,
            _ => {}
        }
    }
    found
}

fn words(kind: &ErrorKind, value: Option<&Text>) -> Text {
    let own =
        |got: &str| quoted_with(value.filter(|it| **it == got).unwrap_or(&got.into()), '\'', false);
    let counts = |keyword, got: &usize, want: &usize| {
        format!("{keyword}: got {}, want {}", grouped(&got.to_string()), grouped(&want.to_string()))
    };
    let bound =
        |keyword, got, want| format!("{keyword}: got {}, want {}", number(got), number(want));
    Text::from(match kind {
        ErrorKind::Pattern { got, want } => {
            return text![own(got), " does not match pattern ", quote(want)];
        }
        ErrorKind::Format { got, want, .. } => {
            return text![own(got.as_str().unwrap_or_default()), " is not valid ", *want];
        }
        ErrorKind::Group | ErrorKind::Reference { .. } => "validation failed".into(),
        ErrorKind::FalseSchema => "false schema".into(),
        ErrorKind::Not => "'not' failed".into(),
        ErrorKind::AllOf => "'allOf' failed".into(),
        ErrorKind::AnyOf => "'anyOf' failed".into(),
        ErrorKind::OneOf(None) => "'oneOf' failed, none matched".into(),
        ErrorKind::OneOf(Some((a, b))) => format!("'oneOf' failed, subschemas {a}, {b} matched"),
        ErrorKind::Type { got, want } => {
            let got = if *got == Type::Integer { Type::Number } else { *got };
            format!(
                "got {got}, want {}",
                Vec::from_iter(want.iter().map(|it| it.to_string())).join(" or ")
            )
        }
        ErrorKind::Const { want } => {
            primitive(want).map_or("'const' failed".into(), |it| format!("value must be {it}"))
        }
        ErrorKind::Enum { want } => {
            match want.iter().map(primitive).collect::<Option<Vec<_>>>().as_deref() {
                Some([only]) => format!("value must be {only}"),
                Some(all) => format!("value must be one of {}", all.join(", ")),
                None => "'enum' failed".into(),
            }
        }
        ErrorKind::Required { want } if want.len() == 1 => {
            format!("missing property {}", listed(want))
        }
        ErrorKind::Required { want } => format!("missing properties {}", listed(want)),
        ErrorKind::AdditionalProperties { got } => {
            format!("additional properties {} not allowed", listed(got))
        }
        ErrorKind::Dependency { prop, missing }
        | ErrorKind::DependentRequired { prop, missing } => {
            format!("properties {} required, if {} exists", listed(missing), quote(prop))
        }
        ErrorKind::PropertyName { prop } => format!("invalid propertyName {}", quote(prop)),
        ErrorKind::UniqueItems { got: [a, b] } => format!("items at {a} and {b} are equal"),
        ErrorKind::AdditionalItems { got } => format!("last {got} additionalItem(s) not allowed"),
        ErrorKind::Contains => "no items match contains schema".into(),
        ErrorKind::MinProperties { got, want } => counts("minProperties", got, want),
        ErrorKind::MaxProperties { got, want } => counts("maxProperties", got, want),
        ErrorKind::MinItems { got, want } => counts("minItems", got, want),
        ErrorKind::MaxItems { got, want } => counts("maxItems", got, want),
        ErrorKind::MinLength { got, want } => counts("minLength", got, want),
        ErrorKind::MaxLength { got, want } => counts("maxLength", got, want),
        ErrorKind::Minimum { got, want } => bound("minimum", got, want),
        ErrorKind::Maximum { got, want } => bound("maximum", got, want),
        ErrorKind::ExclusiveMinimum { got, want } => bound("exclusiveMinimum", got, want),
        ErrorKind::ExclusiveMaximum { got, want } => bound("exclusiveMaximum", got, want),
        ErrorKind::MultipleOf { got, want } => bound("multipleOf", got, want),
        other => other.to_string(),
    })
}

fn quote(text: &str) -> String {
    quoted_with(&text.into(), '\'', false).to_str().into()
}

fn listed(names: &[impl AsRef<str>]) -> String {
    Vec::from_iter(names.iter().map(|name| quote(name.as_ref()))).join(", ")
}

fn primitive(value: &Value) -> Option<String> {
    match value {
        Value::Array(_) | Value::Object(_) => None,
        Value::Null => Some("<nil>".into()),
        Value::String(text) => Some(quote(text)),
        other => Some(other.to_string()),
    }
}

/// As Go's English printer: `70,000`, and from a million on `1.2×10⁰⁷`.
fn number(number: &Number) -> String {
    let plain = helmloupe_formats::go_syntax::float(number.as_f64().unwrap_or_default());
    let Some((mantissa, exponent)) = plain.split_once('e') else { return grouped(&plain) };
    let raised = |it: char| "⁰¹²³⁴⁵⁶⁷⁸⁹⁻".chars().nth("0123456789-".find(it)?);
    format!("{mantissa}×10{}", String::from_iter(exponent.chars().filter_map(raised)))
}

fn grouped(number: &str) -> String {
    let (mut spelt, mut at) = (number.to_owned(), number.find('.').unwrap_or(number.len()));
    while at > 3 + usize::from(number.starts_with('-')) {
        at -= 3;
        spelt.insert(at, ',');
    }
    spelt
}
