//! Lists. Each function fails alike with and without `must`.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Outcome;
use super::conversion::to_integer;
use super::reflection::deep_equal;
use crate::limits::check_count;
use crate::{Context, Fault, Kind, List, ListType, Value};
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
    "toStrings" => Change, to_strings;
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

/// Go hands a `[]string` back as it is.
fn to_strings(list: &Value) -> Result<List, Fault> {
    let go_type = as_strings(list).map_or(ListType::Strings, List::share);
    Ok(List::new(go_type, texts_of(list)?.into_iter().map(Value::from).collect()))
}

fn as_strings(value: &Value) -> Option<&List> {
    let Kind::List(list) = &value.kind else { return None };
    matches!(list.go_type(), ListType::Strings | ListType::SharedStrings).then_some(list)
}

/// Go sorts a `[]string` where it lies, so whatever else holds it sees the new order.
fn sort(context: &Context, list: &Value) -> Result<Vec<Text>, Fault> {
    let mut texts = if list.is_nil() { vec![list.to_text()?] } else { texts_of(list)? };
    let reordered = as_strings(list).filter(|_| !texts.is_sorted());
    texts.sort();
    if reordered.is_some_and(List::is_shared) {
        context.note_difference(
            "in Helm, `sortAlpha` here also reorders the list that shares these strings through \
             `slice` or `toStrings`; helmloupe leaves that one as it was",
        );
    }
    if let Some(list) = reordered.filter(|list| !list.is_last_holder()) {
        list.set_sorted(texts.iter().map(Value::from).collect());
        context.has_changed_a_list.set(true);
    }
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
    let shared = as_strings(list).map(List::share);
    let items = items(list)?;
    if items.is_empty() {
        return Ok(Value::NIL);
    }
    let start = limits.first().map_or(0, to_integer);
    let end = limits.get(1).map_or(items.len() as i64, to_integer);
    let range = bounds(start, end, items.len()).map_err(|mut fault| {
        if (0..=end).contains(&start) {
            let aside = "; Helm fails too, or else reads unused room beyond the list's end";
            fault.message = helmloupe_text::text![&fault.message, aside];
        }
        fault
    })?;
    Ok(List::new(shared.unwrap_or(items.go_type()), items[range].to_vec()).into())
}

pub fn bounds(start: i64, end: i64, length: usize) -> Result<Range<usize>, Fault> {
    match (usize::try_from(start), usize::try_from(end)) {
        (Ok(start), Ok(end)) if start <= end && end <= length => Ok(start..end),
        _ => Err(Fault::new(format!(
            "slice bounds out of range [{start}:{end}] with length {length}"
        ))),
    }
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
