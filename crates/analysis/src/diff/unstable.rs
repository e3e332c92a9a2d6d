//! Comparing texts in which some bytes differ from one render to the next.

use memchr::memmem;

use helmloupe_text::{Event, Origin, Text};

/// What lies before, between and after the unstable bytes.
pub fn stable_parts(text: &Text) -> Vec<Vec<u8>> {
    let (mut parts, mut done) = (Vec::new(), 0);
    for run in text.runs().iter().filter(|run| run.origin.is_unstable()) {
        let between = &text.as_bytes()[done..run.range().start];
        // Indentation cuts one key or certificate into many runs.
        if parts.is_empty() || !between.trim_ascii().is_empty() {
            parts.push(between.to_vec());
        }
        done = run.range().end;
    }
    parts.push(text.as_bytes()[done..].to_vec());
    parts
}

/// Whether two rendered texts differ by chance alone. A hash of another password does not.
pub fn differ_by_chance(before: &Text, after: &Text) -> bool {
    // Stand-ins repeat, so a checksum over them differs only if something else does.
    let has_checksum = after.origins().any(|origin| origin.is_unstable() && is_digest(origin));
    before.is_unstable()
        && after.is_unstable()
        && !has_checksum
        && stable_parts(before) == stable_parts(after)
        && inputs(before) == inputs(after)
}

/// Whether `saved`, of which nothing tells what was random, could be a render of `rendered`.
pub fn could_be(saved: &Text, rendered: &Text) -> bool {
    let parts = stable_parts(rendered);
    let [first, middle @ .., last] = parts.as_slice() else { return false };
    let rest = saved.as_bytes().strip_prefix(&first[..]).and_then(|it| it.strip_suffix(&last[..]));
    let after = |rest: &'_ [u8], part: &Vec<u8>| Some(memmem::find(rest, part)? + part.len());
    rest.and_then(|rest| {
        middle.iter().try_fold(rest, |rest, part| Some(&rest[after(rest, part)?..]))
    })
    .is_some()
}

/// The values that went into the unstable bytes.
fn inputs(text: &Text) -> Vec<&Text> {
    let values = text.origins().filter(|origin| origin.is_unstable()).flat_map(Origin::values);
    let mut inputs: Vec<_> = values.map(|value| &value.typed).filter(|it| !it.is_empty()).collect();
    inputs.sort();
    inputs.dedup();
    inputs
}

pub fn is_digest(origin: &Origin) -> bool {
    matches!(origin.root().events().next(), Some(Event::Derived { function, .. }) if function.ends_with("sum"))
}

/// The functions that make it unstable.
pub fn functions(text: &Text) -> Vec<&'static str> {
    let mut functions = Vec::new();
    for origin in text.origins().filter(|origin| origin.is_unstable()) {
        origin.each_source(&mut |source| {
            if let Some(Event::Unstable { function }) = source.events().next()
                && !functions.contains(function)
            {
                functions.push(*function);
            }
        });
    }
    functions
}
