//! Random strings and numbers.

use data_encoding::{BASE64, HEXLOWER};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::Random;
use crate::{Context, Fault, Outcome, Value};
use helmloupe_text::Text;

functions! {
    "randAlphaNum" => Unstable, |context: &Context, random: Random, count: i64| {
        characters(context, random, count, u8::is_ascii_alphanumeric)
    };
    "randAlpha" => Unstable, |context: &Context, random: Random, count: i64| {
        characters(context, random, count, u8::is_ascii_alphabetic)
    };
    "randNumeric" => Unstable, |context: &Context, random: Random, count: i64| {
        characters(context, random, count, u8::is_ascii_digit)
    };
    "randAscii" => Unstable, |context: &Context, random: Random, count: i64| {
        characters(context, random, count, u8::is_ascii)
    };
    "randBytes" => Unstable, bytes;
    "randInt" => Unstable, integer;
    "uuidv4" => Unstable, uuid;
    "shuffle" => Unstable, shuffle;
}

/// A string of the printable ASCII characters that are `allowed`.
fn characters(
    context: &Context,
    mut random: Random,
    count: i64,
    allowed: fn(&u8) -> bool,
) -> Result<Text, Fault> {
    let count = usize::try_from(count).unwrap_or(0);
    context.budget.spend_bytes(count)?;
    let printable = std::iter::repeat_with(|| random.rng.random_range(b' '..=b'~'));
    Ok(Text::plain(printable.filter(allowed).take(count).collect::<Vec<_>>()))
}

fn bytes(context: &Context, mut random: Random, count: i64) -> Result<String, Fault> {
    let count = usize::try_from(count).map_err(|_| Fault::new("the count is negative"))?;
    context.budget.spend_bytes(count)?;
    let mut bytes = vec![0; count];
    random.rng.fill_bytes(&mut bytes);
    Ok(BASE64.encode(&bytes))
}

fn integer(mut random: Random, least: i64, beyond: i64) -> Outcome {
    if beyond.checked_sub(least).is_none_or(|span| span <= 0) {
        return Err(Fault::new("invalid argument to Intn: the maximum must be above the minimum"));
    }
    Ok(Value::int(random.rng.random_range(least..beyond)))
}

fn uuid(mut random: Random) -> String {
    let mut bytes: [u8; 16] = random.rng.random();
    bytes[6] = bytes[6] & 0x0F | 0x40;
    bytes[8] = bytes[8] & 0x3F | 0x80;
    [0..4, 4..6, 6..8, 8..10, 10..16].map(|group| HEXLOWER.encode(&bytes[group])).join("-")
}

fn shuffle(mut random: Random, text: &Text) -> String {
    let mut characters: Vec<_> = text.to_str().chars().collect();
    characters.shuffle(&mut random.rng);
    characters.into_iter().collect()
}
