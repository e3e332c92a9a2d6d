//! Merging and copying maps.

use super::{Outcome, Rest, version};
use crate::limits::Walk;
use crate::{Context, Fault, Kind, List, Map, Value};

functions! {
    "merge" | "mustMerge" => Move, |context: &Context, target: Map, Rest(sources): Rest<Map>| {
        Merge { context, overwrites: false }.all(target, &sources)
    };
    "mergeOverwrite" | "mustMergeOverwrite" => Move, |context: &Context, target: Map, Rest(sources): Rest<Map>| {
        Merge { context, overwrites: true }.all(target, &sources)
    };
    "deepCopy" | "mustDeepCopy" => Move, deep_copy;
}

struct Merge<'a> {
    context: &'a Context,
    overwrites: bool,
}

impl Merge<'_> {
    fn all(&self, mut target: Map, sources: &[Map]) -> Result<Map, Fault> {
        for source in sources.iter().filter(|source| !source.is_nil()) {
            if target.is_nil() {
                target = Map::new();
            }
            self.one(&target, source, &mut Walk::default())?;
        }
        Ok(target)
    }

    /// The target comes to share the source's maps, not copies of them. Even without
    /// `overwrites`, `false`, `0` and `""` in the target give way.
    fn one(&self, target: &Map, source: &Map, walk: &mut Walk) -> Result<(), Fault> {
        let function = if self.overwrites { "mergeOverwrite" } else { "merge" };
        let entries = source.unsorted_entries();
        self.context.budget.spend(entries.len())?;
        for (key, new) in entries {
            let old = target.get(key.as_bytes());
            let maps = old.as_ref().and_then(Value::as_map).zip(new.as_map());
            if let Some((old, new)) = maps.filter(|(old, _)| !old.is_nil()) {
                if !old.is(new) {
                    walk.descend(1, |walk| self.one(old, new, walk))?;
                }
                if !old.is_empty() {
                    continue;
                }
            }
            let gives_way = !new.is_nil() && !old.as_ref().is_some_and(Value::is_true);
            let wins = self.overwrites || gives_way;
            if let Some(old) = old.as_ref().filter(|_| maps.is_none()) {
                let (loser, winner) = if wins { (old, &new) } else { (&new, old) };
                self.context.note_passed_over(function, loser, Some(winner));
            }
            if wins {
                self.context.write(target, key, new);
            }
        }
        Ok(())
    }
}

fn deep_copy(context: &Context, value: &Value) -> Outcome {
    if value.is_nil() {
        return Err(Fault::new("reflect: call of reflect.Value.Type on zero Value"));
    }
    copy(context, value, &mut Walk::default())
}

fn copy(context: &Context, value: &Value, walk: &mut Walk) -> Outcome {
    let thawed_again = value.untouched().map(|node| Value::from_node(&node).kind);
    let kind = match (&value.kind, thawed_again) {
        (Kind::Map(map), Some(Kind::Map(copy))) => Kind::Map(copy.typed(map.go_type())),
        (_, Some(copy)) => copy,
        (Kind::List(list), _) if !list.is_empty() => walk.descend(list.len(), |walk| {
            context.budget.spend(list.len())?;
            let items = list.iter().map(|item| copy(context, item, walk));
            Ok(Kind::List(List::new(list.go_type(), items.collect::<Result<_, _>>()?)))
        })?,
        (Kind::Map(map), _) if !map.is_nil() => walk.descend(map.len(), |walk| {
            context.budget.spend(map.len())?;
            let new = Map::with_origin(map.origin().cloned()).typed(map.go_type());
            for (key, item) in map.unsorted_entries() {
                new.insert(key, copy(context, &item, walk)?);
            }
            Ok(Kind::Map(new))
        })?,
        (other, _) => version::copied(value).map_or_else(|| other.clone(), |copy| copy.kind),
    };
    Ok(Value { kind, origin: value.origin.clone() })
}
