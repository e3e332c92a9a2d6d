//! Suggestions for a misspelt name.

/// The end of a message that offers the closest of `known`, if one is close enough.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const LEAST_LIKENESS: f64 = 0.6;
    let folded = |name: &str| name.to_lowercase().replace(['-', '_'], "");
    let typed = folded(typed);
    let likeness = |name| (strsim::normalized_damerau_levenshtein(&typed, &folded(name)), name);
    let (best, name) = known.into_iter().map(likeness).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (best >= LEAST_LIKENESS).then(|| format!("; did you mean `{name}`?"))
}
