//! Finding the variables that a parser leaves for later.

use helmloupe_formats::Expansion;
use helmloupe_formats::stretch::Stretch;

/// Each `open`, a name, and the next `close`.
pub fn enclosed<'a>(
    mut rest: Stretch<'a>,
    open: &'a str,
    close: &'a str,
) -> impl Iterator<Item = Expansion> + 'a {
    std::iter::from_fn(move || {
        let (before, inside) = rest.split_once(open)?;
        let (_, after) = inside.split_once(close).filter(|(name, _)| !name.is_empty())?;
        rest = after;
        Some(Expansion { range: before.end..after.start })
    })
}
