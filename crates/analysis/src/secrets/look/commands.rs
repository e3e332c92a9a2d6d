//! A word that the word before it makes secret: in a command, a directive or SQL.

use std::ops::Range;

use super::found::{Found, is_in_name, unquoted};
use crate::secrets::forms::{may_be_password, quoted_length};
use crate::secrets::names::Name;
use crate::secrets::tree::{flag_name, is_flag_for_user};

/// Programs that take a password after a flag of one letter.
const SHORT_FLAGS: &[(&str, &str)] = &[
    ("mysql", "-p"),
    ("mariadb", "-p"),
    ("mongo", "-p"),
    ("sshpass", "-p"),
    ("cqlsh", "-p"),
    ("login", "-p"),
    ("redis-cli", "-a"),
    ("valkey-cli", "-a"),
    ("ldap", "-w"),
    ("sqlcmd", "-P"),
    ("mosquitto_", "-P"),
    ("keydb-cli", "-a"),
    ("smbclient", "-P"),
    ("snmp", "-c"),
    ("zip", "-P"),
    ("unzip", "-P"),
];
/// A directive has few words. More are a sentence.
const LONGEST_DIRECTIVE: usize = 4;

pub fn search(found: &mut Found<'_>) {
    let (mut words, mut last) = (Vec::new(), None);
    for (line, _) in found.lines() {
        split(found, line, &mut words);
        let text = |word: &Range<usize>| &found.bytes[word.clone()];
        words.pop_if(|word| text(word) == b"\\");
        // A long command goes on in the next line, and YAML may have folded it anywhere.
        let goes_on = words.first().is_some_and(|word| !text(word).ends_with(b":"));
        let is_long = words.len() > 2 && !text(&words[0]).starts_with(b"#");
        // So does a sentence, whose last line may be `token request.`
        let may_be_directive = (2..=LONGEST_DIRECTIVE).contains(&words.len())
            && words[..words.len() - 1].iter().all(|word| is_word_of_directive(text(word)))
            && !last.iter().any(|it| words.iter().chain([it]).all(|it| is_plain_word(text(it))));
        if let Some(before) = last.take().filter(|_| goes_on) {
            command(found, &[before, words[0].clone()]);
        }
        last = words.last().cloned().filter(|_| is_long);
        if words.len() > 1 {
            command(found, &words);
        }
        if may_be_directive {
            directive(found, &words);
        }
    }
}

fn is_word_of_directive(word: &[u8]) -> bool {
    word != b"-" && word.strip_prefix(b"$").unwrap_or(word).iter().all(|it| is_in_name(*it))
}

/// `requirepass` is none, and nor is `password`, which is too often a directive.
fn is_plain_word(word: &[u8]) -> bool {
    let word = word.strip_suffix(b".").unwrap_or(word);
    let is_directive = !matches!(word, b"secret" | b"token") && Name::of(word).is_sure();
    word.iter().all(u8::is_ascii_alphabetic) && !is_directive
}

/// A word ends at white space. The quotes of one that follows a name hold it together.
fn split(found: &Found<'_>, line: Range<usize>, words: &mut Vec<Range<usize>>) {
    let (bytes, mut at) = (&found.bytes[..line.end], line.start);
    words.clear();
    while at < line.end {
        let before = words.last().map_or(&[][..], |word| &bytes[word.clone()]);
        let is_argument = matches!(bytes[at], b'"' | b'\'')
            && before.iter().all(|byte| is_in_name(*byte))
            && !Name::of(before).tells_nothing();
        let quoted = is_argument.then(|| quoted_length(&bytes[at..]).unwrap_or(line.end - at));
        let end = found.end_of(at + quoted.unwrap_or(0), |byte| !byte.is_ascii_whitespace());
        words.push(at..end);
        at = end + bytes[end..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
    }
}

fn command(found: &mut Found<'_>, words: &[Range<usize>]) {
    let bytes = found.bytes;
    let text = |at: usize| words.get(at).map_or(&[][..], |word| &bytes[word.clone()]);
    // Only these lead up to a password.
    let leads = |word: &[u8]| {
        word.starts_with(b"-")
            || word.eq_ignore_ascii_case(b"by")
            || word.eq_ignore_ascii_case(b"password")
    };
    if !(0..words.len()).any(|at| text(at) != b"-" && leads(text(at))) {
        return;
    }
    let (mut short_flag, is_comment) = (None, text(0).starts_with(b"#"));
    let has_user = (0..words.len()).any(|at| is_flag_for_user(text(at)));
    for (at, range) in words.iter().enumerate() {
        let (word, next) = (text(at), text(at + 1));
        let is = |known: &str| word.eq_ignore_ascii_case(known.as_bytes());
        let following = words.get(at + 1).cloned().filter(|_| !next.starts_with(b"-"));
        let following = argument(found, following.unwrap_or_default());
        if !word.starts_with(b"-") {
            let program = word.rsplit(|byte| b"/\"'(".contains(byte)).next().unwrap_or_default();
            let known = SHORT_FLAGS.iter().find(|(it, _)| program.starts_with(it.as_bytes()));
            let ends_command = word.ends_with(b";") || matches!(word, b"&&" | b"||" | b"|");
            short_flag = known.map(|it| it.1.as_bytes()).or(short_flag).filter(|_| !ends_command);
            let follows = |back, known: &str| {
                at.checked_sub(back)
                    .is_some_and(|at| text(at).eq_ignore_ascii_case(known.as_bytes()))
            };
            let is_identified = is("by") && (follows(1, "identified") || follows(2, "with"));
            let is_sql = next.starts_with(b"'") && (is("password") || is_identified);
            // Oracle's password needs no quotes.
            let is_bare = is_identified && text(at - 1) == b"IDENTIFIED";
            if is_sql || is_bare {
                found.value(Name::SURE, following);
            }
        } else if let Some(joined) = short_flag.and_then(|flag| word.strip_prefix(flag)) {
            let own = argument(found, range.end - joined.len()..range.end);
            found.value(Name::SURE, if joined.is_empty() { following } else { own });
        } else if is("-u") || is("--user") || is("--proxy-user") {
            // `--user 1000:1000` is no login.
            let colon = memchr::memchr(b':', &bytes[following.clone()]);
            let password = colon.map(|colon| following.start + colon + 1..following.end);
            let is_id = |it: &Range<usize>| bytes[it.clone()].iter().all(u8::is_ascii_digit);
            found.value(Name::SURE, password.filter(|it| !is_id(it)).unwrap_or_default());
        } else if flag_name(word) == Name::FLAGGED && has_user {
            let is_password = may_be_password(unquoted(&bytes[following.clone()]));
            found.value(Name::LIKELY, if is_password { following } else { 0..0 });
        } else if !is_comment {
            found.value(flag_name(word), following);
        }
    }
}

/// `requirepass abc`, `proxy_set_header X-Api-Key abc;`, `user admin password abc`.
fn directive(found: &mut Found<'_>, words: &[Range<usize>]) {
    let [.., name, value] = words else { return };
    let bytes = found.bytes;
    let (first, key) = (&bytes[words[0].clone()], &bytes[name.clone()]);
    let is_command =
        matches!(first, b"kubectl" | b"echo" | b"local" | b"export" | b"unset" | b"read");
    let value = argument(found, value.clone());
    match (first, key, memchr::memchr(b':', &bytes[value.clone()])) {
        (b"stats", b"auth", Some(colon)) => {
            found.value(Name::SURE, value.start + colon + 1..value.end)
        }
        (b"sentinel", _, _) if &bytes[words[1].clone()] == b"auth-pass" => {
            found.value(Name::SURE, value)
        }
        _ if is_command || !Name::of(key).is_sure() => {}
        _ if matches!(unquoted(&bytes[value.clone()]), b"{" | b"=" | b":") => {}
        _ => found.value(Name::SURE, value),
    }
}

/// Without the `;` or the closing quote that belongs to what is around it.
fn argument(found: &Found<'_>, word: Range<usize>) -> Range<usize> {
    let text = &found.bytes[word.clone()];
    let is_around = |byte: &&u8| b";\"'],\\".contains(byte);
    let length = match text {
        // An action has spaces in it.
        [b'{', b'{', ..] | [b'"' | b'\'', b'{', b'{', ..] | [b'|' | b'>' | b'<' | b'&' | b'#'] => 0,
        _ => match quoted_length(text) {
            Some(length) if text[length..].iter().all(|byte| is_around(&byte)) => length,
            _ => text.len() - text.iter().rev().take_while(is_around).count(),
        },
    };
    word.start..word.start + length
}
