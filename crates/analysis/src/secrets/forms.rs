//! What the form of one value says of it.

use std::ops::Range;

use memchr::memmem;

const SWITCHES: &[&str] = &["true", "false", "yes", "no", "on", "off", "null", "~"];
const CHOICES: &[&str] =
    &["enabled", "disabled", "none", "auto", "debug", "info", "warn", "warning", "error"];
const UNITS: &str = "ns us ms s m h d w y k g t b ki mi gi ti kb mb gb tb kib mib gib tib % min";
/// What comes before the credential in an `Authorization` header.
pub const SCHEMES: &[&str] = &["Bearer ", "Basic ", "Token ", "ApiKey ", "GenieKey ", "Splunk "];

fn is_one_of(value: &[u8], words: &[&str]) -> bool {
    words.iter().any(|word| value.eq_ignore_ascii_case(word.as_bytes()))
}

pub fn is_switch(value: &[u8]) -> bool {
    value.is_empty() || is_one_of(value, SWITCHES)
}

/// A switch, a duration, a size or a small number.
pub fn is_setting(value: &[u8]) -> bool {
    const LONGEST: usize = 12;
    let is_number = |part: &[u8]| part.iter().all(|byte| byte.is_ascii_digit() || *byte == b'.');
    let is_amount = |parts: &[&[u8]]| match parts {
        [number, unit] => {
            number.len() <= 5
                && is_number(number)
                && UNITS.split(' ').any(|known| unit.eq_ignore_ascii_case(known.as_bytes()))
        }
        _ => false,
    };
    let is_quantity = || {
        let parts: Vec<_> = value.chunk_by(|a, b| is_number(&[*a]) == is_number(&[*b])).collect();
        (is_number(value) && value.len() <= 3) || parts.chunks(2).all(is_amount)
    };
    value.len() <= LONGEST && (is_switch(value) || is_one_of(value, CHOICES) || is_quantity())
}

/// `/run/secrets/db`, which base64 that starts with a slash is not.
pub fn is_file_path(value: &[u8]) -> bool {
    let is_usual =
        |byte: &u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'/' | b'.' | b'-' | b'_');
    value.starts_with(b"/") && value[1..].contains(&b'/') && value.iter().all(is_usual)
}

/// `db.example.com`, `10.0.0.1:5432`.
pub fn is_host(value: &[u8]) -> bool {
    let mut parts = value.splitn(2, |byte| *byte == b':');
    let is_in_host = |byte: &u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-');
    parts.next().is_some_and(|host| host.iter().all(is_in_host))
        && parts.next().is_none_or(|port| port.len() <= 5 && port.iter().all(u8::is_ascii_digit))
}

/// Unlike a word or a name such as `redis-password` or `AWS_REGION`.
pub fn looks_made_up(value: &[u8]) -> bool {
    let has = |test: fn(&u8) -> bool| value.iter().any(test);
    let runs = value.split(|byte| !byte.is_ascii_alphanumeric());
    let longest = runs.map(<[u8]>::len).max().unwrap_or(0);
    let changes_case = |two: &&[u8]| two[0].is_ascii_lowercase() && two[1].is_ascii_uppercase();
    let is_jumbled = longest >= 16 && value.windows(2).filter(changes_case).count() * 6 > longest;
    let is_mixed = has(u8::is_ascii_digit) && (has(u8::is_ascii_uppercase) || longest >= 12);
    value.len() >= 8
        && !value.trim_ascii().iter().any(u8::is_ascii_whitespace)
        && memmem::find(value, b"://").is_none()
        && (is_mixed || is_jumbled)
}

/// One word that is no port, path, variable, pair or JSON.
pub fn may_be_password(value: &[u8]) -> bool {
    let is_in_port = |byte: &u8| byte.is_ascii_digit() || b":.,".contains(byte);
    let has_pair = value
        .trim_ascii_end()
        .split_last()
        .is_some_and(|(last, before)| *last != b'=' && before.contains(&b'='));
    value.first().is_some_and(|first| !b"$./~{[-".contains(first))
        && !value.iter().any(|byte| byte.is_ascii_whitespace() || *byte == b'/')
        && !value.iter().all(is_in_port)
        && !has_pair
        && !is_setting(value)
}

/// `nats-server`, `config.yaml`, `tcp`.
pub fn is_name(value: &[u8]) -> bool {
    value.iter().all(|byte| byte.is_ascii_lowercase() || b"-_.".contains(byte))
}

/// Where the credential starts in `Bearer abc`.
pub fn after_scheme(value: &[u8]) -> usize {
    let starts = |scheme: &&&str| {
        value.get(..scheme.len()).is_some_and(|it| it.eq_ignore_ascii_case(scheme.as_bytes()))
    };
    SCHEMES.iter().find(starts).map_or(0, |scheme| scheme.len())
}

/// What follows the host, unless the host is one of the cluster's own.
pub fn path_of_public_url(value: &[u8]) -> Option<Range<usize>> {
    let start = memmem::find(value, b"://")? + "://".len();
    let end = start + memchr::memchr(b'/', &value[start..])?;
    let host = &value[start..end];
    let is_public = host.contains(&b'.') && memmem::find(host, b".svc").is_none();
    Some(end + 1..value.len()).filter(|path| is_public && !path.is_empty())
}

/// `{{ .Values.password }}`, `${PASSWORD}` and `printf`'s `%s` name a secret without holding it.
pub fn is_reference(value: &[u8]) -> bool {
    let is_variable = |name: &[u8]| {
        let end = name.iter().position(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
        let (name, rest) = name.split_at(end.unwrap_or(name.len()));
        name.first().is_some_and(u8::is_ascii_uppercase)
            && !name.iter().any(u8::is_ascii_lowercase)
            && matches!(rest, [] | [b'"' | b'\'' | b' ' | b';' | b'@' | b'\\' | b')' | b'&', ..])
    };
    match &value[value.iter().take_while(|byte| b"\"'".contains(byte)).count()..] {
        [b'$', b'{' | b'(', ..] | [b'$', b'_', b'_', ..] => true,
        [b'{', b'{', b' ' | b'-' | b'.' | b'$', ..] => true,
        [b'%', b's' | b'q' | b'v' | b'd', rest @ ..]
            if rest.iter().all(|it| b"\"';".contains(it)) =>
        {
            true
        }
        [b'$', name @ ..] if is_variable(name) => true,
        _ => memmem::find(value, b"{{").is_some() && memmem::find(value, b"}}").is_some(),
    }
}

/// Of the quoted string that `text` starts with, if it ends there.
pub fn quoted_length(text: &[u8]) -> Option<usize> {
    let quote = *text.first().filter(|byte| b"\"'".contains(byte))?;
    let mut at = 1;
    loop {
        at += match (quote, *text.get(at)?) {
            (b'"', b'\\') => 2,
            (b'\'', b'\'') if text.get(at + 1) == Some(&quote) => 2,
            (_, byte) if byte == quote => return Some(at + 1),
            _ => 1,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::is_setting;

    #[test]
    fn durations_sizes_and_switches_are_settings() {
        for value in ["30s", "1h30m", "1.5Gi", "512Mi", "100m", "80%", "off", "3", "info"] {
            assert!(is_setting(value.as_bytes()), "{value}");
        }
        for value in ["1234", "s3", "30x", "1h30", "123456s", "maple"] {
            assert!(!is_setting(value.as_bytes()), "{value}");
        }
    }
}
