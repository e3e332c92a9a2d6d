//! Lists. Each function fails alike with and without `must`.

use rustc_hash::FxHashSet;

use super::Outcome;
use super::conversion::to_integer;
use super::reflection::deep_equal;
use super::strings::bounds;
use crate::limits::check_count;
use crate::{Context, Fault, List, ListType, Value};
use helmloupe_text::Text;

functions! {
    "list" | "tuple" => Move, <[Value]>::to_vec;
    "append" | "push" | "mustAppend" | "mustPush" => Move, |list: &Value, item: &Value| {
        items(list).map(|list| [&list, std::slice::from_ref(item)].concat())
    };
    "prepend" | "mustPrepend" => Move, |list: &Value, item: &Value| {
        items(list).map(|list| [std::slice::from_ref(item), &list].concat())
    };
    "concat" => Move, concatenate;
    "first" | "mustFirst" => Move, |context: &Context, list: &Value| one(context, list, <[_]>::first);
    "last" | "mustLast" => Move, |context: &Context, list: &Value| one(context, list, <[_]>::last);
    "rest" | "mustRest" => Move, |list: &Value| all_but_one(list, <[_]>::split_first);
    "initial" | "mustInitial" => Move, |list: &Value| all_but_one(list, <[_]>::split_last);
    "reverse" | "mustReverse" => Move, |list: &Value| {
        items(list).map(|list| list.iter().rev().cloned().collect::<Vec<_>>())
    };
    "compact" | "mustCompact" => Move, |list: &Value| filter(list, |item, _| Ok(item.is_true()));
    "uniq" | "mustUniq" => Move, unique;
    "without" | "mustWithout" => Move, |context: &Context, list: &Value, unwanted: &[Value]| {
        filter(list, |item, _| contains(context, unwanted, item).map(|found| !found))
    };
    "has" | "mustHas" => Derive, has;
    "slice" | "mustSlice" => Move, slice;
    "chunk" | "mustChunk" => Move, chunk;
    "toStrings" => Change, texts_of;
    "sortAlpha" => Change, sort;
}

fn items(list: &Value) -> Result<List, Fault> {
    list.to_list().ok_or_else(|| {
        Fault::new(format!("expected a list; got {}", list.type_name())).about(list.path())
    })
}

/// The items as text, without the nils. Anything but a list is one item.
pub fn texts_of(list: &Value) -> Result<Vec<Text>, Fault> {
    let items = list.to_list();
    let items = items.as_deref().unwrap_or(std::slice::from_ref(list));
    items.iter().filter(|item| !item.is_nil()).map(Value::to_text).collect()
}

fn sort(list: &Value) -> Result<Vec<Text>, Fault> {
    let mut texts = if list.is_nil() { vec![list.to_text()?] } else { texts_of(list)? };
    texts.sort();
    Ok(texts)
}

fn concatenate(lists: &[Value]) -> Result<List, Fault> {
    let mut all = Vec::new();
    for list in lists {
        all.extend_from_slice(&items(list)?);
        check_count(all.len())?;
    }
    Ok(if all.is_empty() { List::nil(ListType::Any) } else { List::new(ListType::Any, all) })
}

fn one(context: &Context, list: &Value, pick: fn(&[Value]) -> Option<&Value>) -> Outcome {
    let item = pick(&items(list)?).cloned().unwrap_or(Value::NIL);
    context.note_read(&item);
    Ok(item)
}

type Split = fn(&[Value]) -> Option<(&Value, &[Value])>;

fn all_but_one(list: &Value, split: Split) -> Result<List, Fault> {
    Ok(match split(&items(list)?) {
        Some((_, others)) => List::new(ListType::Any, others.to_vec()),
        None => List::nil(ListType::Any),
    })
}

/// `keep` sees an item and those that were kept before it.
fn filter(
    list: &Value,
    mut keep: impl FnMut(&Value, &[Value]) -> Result<bool, Fault>,
) -> Result<Vec<Value>, Fault> {
    let mut kept = Vec::new();
    for item in items(list)?.iter() {
        if keep(item, &kept)? {
            kept.push(item.clone());
        }
    }
    Ok(kept)
}

fn contains(context: &Context, items: &[Value], wanted: &Value) -> Result<bool, Fault> {
    for item in items {
        if deep_equal(context, item, wanted)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn unique(context: &Context, list: &Value) -> Result<Vec<Value>, Fault> {
    let mut texts = FxHashSet::default();
    filter(list, |item, kept| match item.as_text() {
        Some(text) => Ok(texts.insert(text.clone())),
        None => contains(context, kept, item).map(|found| !found),
    })
}

fn has(context: &Context, wanted: &Value, list: &Value) -> Result<bool, Fault> {
    if list.is_nil() {
        return Ok(false);
    }
    let items = items(list)?;
    items.iter().for_each(|item| context.note_comparison(wanted, item));
    contains(context, &items, wanted)
}

fn slice(list: &Value, limits: &[Value]) -> Outcome {
    let items = items(list)?;
    if items.is_empty() {
        return Ok(Value::NIL);
    }
    let start = limits.first().map_or(0, to_integer);
    let end = limits.get(1).map_or(items.len() as i64, to_integer);
    Ok(List::new(items.go_type(), items[bounds(start, end, items.len())?].to_vec()).into())
}

fn chunk(size: i64, list: &Value) -> Result<List, Fault> {
    let (items, length) = (items(list)?, size.unsigned_abs() as usize);
    let chunks = match (size, items.len()) {
        (1.., _) | (..=-2, 1) => items.chunks(length).map(|chunk| chunk.to_vec().into()).collect(),
        // Sprig's arithmetic happens to let a negative size pass for a short list.
        (..=-1, count @ 2..) if count <= length + 1 => Vec::new(),
        _ => return Err(Fault::new("the size of a chunk must be above 0")),
    };
    Ok(List::new(ListType::Other("[][]interface {}"), chunks))
}
