//! Changing the case of letters, and the style of compound names.

use helmloupe_text::{Text, TextBuilder};

functions! {
    "upper" => Change, |text: &Text| recase(text, |_, c| upper(c));
    "lower" => Change, |text: &Text| recase(text, |_, c| lower(c));
    "title" => Change, |text: &Text| recase(text, |before, c| if ends_word(before) { title(c) } else { c });
    "untitle" => Change, |text: &Text| {
        recase(text, |before, c| if before.is_whitespace() { lower(c) } else { c })
    };
    "swapcase" => Change, |text: &Text| recase(text, swap);
    "snakecase" => Change, |text: &Text| lower_words(text, '_');
    "kebabcase" => Change, |text: &Text| lower_words(text, '-');
    "camelcase" => Change, capitalised_words;
}

/// Go maps one character to one, so `ß` has no upper case.
fn upper(character: char) -> char {
    let mut mapped = character.to_uppercase();
    let simple = match character {
        // Greek with an iota below, whose full upper case is two letters.
        '\u{1F80}'..='\u{1FAF}' => char::from_u32(u32::from(character) | 8),
        'ᾳ' | 'ῃ' | 'ῳ' => char::from_u32(u32::from(character) + 9),
        _ => mapped.next().filter(|_| mapped.len() == 0),
    };
    simple.unwrap_or(character)
}

/// The form that begins a word.
fn title(character: char) -> char {
    match character {
        'Ǆ'..='ǆ' => 'ǅ',
        'Ǉ'..='ǉ' => 'ǈ',
        'Ǌ'..='ǌ' => 'ǋ',
        'Ǳ'..='ǳ' => 'ǲ',
        'ა'..='ჿ' => character,
        _ => upper(character),
    }
}

fn swap(before: char, character: char) -> char {
    match character.is_lowercase() {
        true if before.is_whitespace() => title(character),
        true => upper(character),
        false => lower(character),
    }
}

fn lower(character: char) -> char {
    character.to_lowercase().next().unwrap_or(character)
}

fn ends_word(character: char) -> bool {
    character.is_whitespace()
        || (character.is_ascii() && !character.is_ascii_alphanumeric() && character != '_')
}

/// `change` gets the character before, which at the start is a space, and the one to change.
fn recase(text: &Text, change: fn(char, char) -> char) -> Text {
    let (mut out, mut before) = (TextBuilder::new(), ' ');
    out.push_rewritten(text, |old| {
        let character = old.unwrap_or(char::REPLACEMENT_CHARACTER);
        let new = change(std::mem::replace(&mut before, character), character);
        (old != Ok(new)).then(|| new.to_string())
    });
    out.finish()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Connector,
    Punctuation,
    Upper,
    Lower,
    Digit,
    Other,
}

fn class(character: char) -> Class {
    let is_ideograph = matches!(character, '\u{3400}'..='\u{4D85}' | '\u{4E00}'..='\u{9FCC}');
    match character {
        '-' | '_' => Class::Connector,
        '$' | '+' | '<' | '=' | '>' | '^' | '`' | '|' | '~' => Class::Other,
        c if c.is_whitespace() => Class::Connector,
        c if c.is_ascii_punctuation() => Class::Punctuation,
        c if c.is_uppercase() => Class::Upper,
        c if c.is_alphabetic() && !is_ideograph => Class::Lower,
        c if c.is_numeric() => Class::Digit,
        _ => Class::Other,
    }
}

/// For each character, whether a new word begins there: `HTTP|Server`, `Bld4|Floor`, `http|2xx`.
fn word_starts(classes: &[Class]) -> Vec<bool> {
    use Class::{Connector, Digit, Lower, Other, Punctuation, Upper};
    let after_digits = |at: usize| classes[at..].iter().find(|class| **class != Digit);
    let mut in_number = false;
    let starts = classes.iter().enumerate().map(|(at, &class)| {
        let before = at.checked_sub(1).map_or(Connector, |before| classes[before]);
        let starts = match (before, class) {
            (Connector | Punctuation, _) | (_, Connector | Punctuation) => false,
            (_, Lower | Digit) if in_number => false,
            (Upper, Upper) => classes.get(at + 1) == Some(&Lower),
            (Upper | Lower, Lower) | (Other, Other) => false,
            (_, Digit) => after_digits(at) == Some(&Lower),
            _ => true,
        };
        in_number = class == Digit || (in_number && class == Lower);
        starts
    });
    starts.collect()
}

fn lower_words(text: &Text, connector: char) -> Text {
    let classes: Vec<_> = text.characters().map(|(_, c)| c.map_or(Class::Other, class)).collect();
    let (mut out, mut starts) = (TextBuilder::new(), word_starts(&classes).into_iter());
    out.push_rewritten(text, |character| {
        let before = starts.next().unwrap_or(false).then_some(connector);
        let character = character.ok()?;
        let new = if class(character) == Class::Connector { connector } else { lower(character) };
        Some(before.into_iter().chain([new]).collect::<String>())
    });
    out.finish()
}

/// Drops the last connector before each word but the first, and capitalises every word.
fn capitalised_words(text: &Text) -> Text {
    let is_connector = |c: Option<char>| c.is_some_and(|c| class(c) == Class::Connector);
    let mut following = text.characters().skip(1).map(|(_, character)| character);
    let (mut in_word, mut had_word, mut shouting) = (false, false, false);
    let mut out = TextBuilder::new();
    out.push_rewritten(text, |character| {
        let (character, next) = (character.ok(), following.next());
        if is_connector(character) {
            in_word = false;
            let dropped = had_word && next.is_some_and(|next| !is_connector(next));
            return dropped.then(String::new);
        }
        let character = character?;
        shouting = character.is_uppercase() && (shouting || !in_word);
        let new = match (in_word, shouting) {
            (false, _) => upper(character),
            (true, true) => lower(character),
            (true, false) => character,
        };
        (in_word, had_word) = (true, true);
        Some(new.to_string())
    });
    // Sprig repeats the last character of a name that has no word at all.
    if let Some((last, _)) = text.characters().last().filter(|_| !had_word) {
        out.push_slice(text, last);
    }
    out.finish()
}
