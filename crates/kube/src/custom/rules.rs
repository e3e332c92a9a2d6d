//! The CEL rules of a schema, under `x-kubernetes-validations`.

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use kube_cel::KubeCelExt;
use kube_cel::cel::common::ast::{EntryExpr, Expr};
use kube_cel::cel::parser::Parser;
use kube_cel::cel::{Context, ExecutionError, IdedExpr, Value, functions};
use rustc_hash::FxHashMap;

use super::shape::{parts, schema_under, with_defaults};
use crate::field::Field;
use crate::refusal::Reason;
use crate::syntax::base64;
use helmloupe_text::data::{Content, Node, Type};

/// The server, too, gives up on a rule that costs too much.
const MOST_STEPS: f64 = 1e6;
const LONGEST_RULE: usize = 8192;
const RESERVED: &str = "as break const continue else false for function if import in let loop \
    namespace null package return true var void while";

static FUNCTIONS: LazyLock<Context<'static>> = LazyLock::new(|| Context::default().with_all());
static PARSED: LazyLock<Mutex<FxHashMap<String, Option<Arc<IdedExpr>>>>> =
    LazyLock::new(Mutex::default);

pub fn check<'a>(field: Field<'a>, schema: &'a Node, is_complete: &Cell<bool>) {
    let Some(node) = field.node() else { return };
    parts(field, schema).for_each(|(part, inner)| check(part, inner, is_complete));
    let rules = schema.get("x-kubernetes-validations").map_or(&[][..], Node::items);
    if rules.is_empty() || field.holds_made_up() {
        return;
    }
    let mut context = FUNCTIONS.new_inner_scope();
    context.add_variable_from_value("self", value(&with_defaults(node, schema), Some(schema)));
    let mut widest = 1;
    node.walk(&mut |_, it| widest = widest.max(it.items().len()).max(it.entries().len()));
    for entry in rules {
        // A rule about `oldSelf` judges updates only.
        let Some(rule) = entry.get("rule").filter(|it| !it.text().to_str().contains("oldSelf"))
        else {
            continue;
        };
        match holds(&rule.text().to_str(), &context, widest) {
            Some(true) => {}
            Some(false) => {
                let message = entry.get("message").map(|it| it.text().trim());
                field.refuse(Reason::Rule { rule: rule.text().trim(), message });
            }
            None => is_complete.set(false),
        }
    }
}

/// `None` if that cannot be told. No list or map in `self` has more than `widest` parts.
fn holds(rule: &str, context: &Context<'_>, widest: usize) -> Option<bool> {
    let expression = parsed(rule).filter(|it| steps(it, widest as f64) <= MOST_STEPS)?;
    match context.resolve(&expression) {
        Ok(Value::Bool(holds)) => Some(holds),
        // On the server, `exists` passes over such an error if a later item fits.
        Err(ExecutionError::NoSuchKey(_)) if !rule.contains("exists") => Some(false),
        _ => None,
    }
}

fn parsed(rule: &str) -> Option<Arc<IdedExpr>> {
    let known = || PARSED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(expression) = known().get(rule) {
        return expression.clone();
    }
    let parser = Parser::new().enable_optional_syntax(true);
    let expression =
        (rule.len() <= LONGEST_RULE).then(|| parser.parse(rule).ok()).flatten().map(Arc::new);
    known().insert(rule.into(), expression.clone());
    expression
}

/// A rough bound. It is infinite for what the interpreter does not support.
fn steps(expression: &IdedExpr, widest: f64) -> f64 {
    let of = |inner: &IdedExpr| steps(inner, widest);
    1.0 + match &expression.expr {
        Expr::Ident(_) | Expr::Literal(_) => 0.0,
        Expr::Select(select) => of(&select.operand),
        Expr::Call(call) => call.target.as_deref().into_iter().chain(&call.args).map(of).sum(),
        Expr::List(list) => list.elements.iter().map(of).sum(),
        Expr::Map(map) => {
            let of_entry = |entry: &EntryExpr| match entry {
                EntryExpr::MapEntry(entry) => of(&entry.key) + of(&entry.value),
                EntryExpr::StructField(_) => f64::INFINITY,
            };
            map.entries.iter().map(|it| of_entry(&it.expr)).sum()
        }
        Expr::Comprehension(it) => {
            let range = of(&it.iter_range);
            range + widest.max(range) * of(&it.loop_step)
        }
        Expr::Struct(_) | Expr::Unspecified => f64::INFINITY,
    }
}

/// A node as rules see it, typed by its schema.
fn value(node: &Node, schema: Option<&Node>) -> Value {
    let keyword = |name| schema.and_then(|it| it.get(name));
    let scalar = match node.content() {
        Content::Scalar(scalar) => scalar,
        Content::List(items) => {
            return items.iter().map(|it| value(it, keyword("items"))).collect::<Vec<_>>().into();
        }
        Content::Map(_) => return map(node, schema),
    };
    let word = |name| keyword(name).and_then(Node::as_str).unwrap_or_default();
    let text = || Arc::new(scalar.text.to_str().into_owned());
    match (scalar.kind, scalar.kind.number()) {
        (Type::Null, _) => Value::Null,
        (Type::Bool(it), _) => Value::Bool(it),
        (Type::Int(it), _) if word("type") != "number" => Value::Int(it),
        (_, Some(it)) if word("type") == "integer" => Value::Int(it as i64),
        (_, Some(it)) => Value::Float(it),
        _ => match word("format") {
            "byte" => base64(&text()).map(Value::from),
            "duration" => functions::duration(text()).ok(),
            "date-time" => functions::time::timestamp(text()).ok(),
            _ => None,
        }
        .unwrap_or_else(|| Value::String(text())),
    }
}

fn map(node: &Node, schema: Option<&Node>) -> Value {
    let properties = schema.and_then(|it| it.get("properties"));
    let mut entries = HashMap::new();
    for entry in node.effective_entries() {
        let name = entry.name().to_str();
        let value = value(&entry.value, schema.and_then(|it| schema_under(it, &name)));
        if let Some(escaped) = escaped(&name).filter(|_| properties.is_some()) {
            entries.insert(escaped, value.clone());
        }
        entries.insert(name.into_owned(), value);
    }
    entries.into()
}

/// What rules call a field whose name is no CEL identifier.
fn escaped(name: &str) -> Option<String> {
    const ESCAPES: [(&str, &str); 4] =
        [("__", "__underscores__"), (".", "__dot__"), ("-", "__dash__"), ("/", "__slash__")];
    if RESERVED.split_whitespace().any(|word| word == name) {
        return Some(format!("__{name}__"));
    }
    let escape = |name: String, (plain, escaped): (&str, &str)| name.replace(plain, escaped);
    ESCAPES
        .iter()
        .any(|it| name.contains(it.0))
        .then(|| ESCAPES.into_iter().fold(name.into(), escape))
}
