//! Text that something replaces before the program reads it.

/// Whether text holds something that is filled in before it is parsed.
pub fn has_placeholder(text: &[u8]) -> bool {
    let opens =
        |pair: &[u8]| matches!(pair, b"{{" | b"{%" | b"${" | b"$(" | b"%{" | b"<%" | b"%(" | b"");
    let is_variable = |bytes: &[u8]| {
        bytes[0] == b'$' && bytes[1..].iter().all(|b| b.is_ascii_uppercase() || *b == b'_')
    };
    text.windows(2).any(opens) || text.windows(3).any(is_variable)
}

/// Whether a setting's name or value may not be what the program gets: it has a placeholder, a mark
/// for `sed` such as `POD_IP` or `__PORT__`, or a reference that a secrets tool resolves.
pub fn may_be_replaced(text: &str) -> bool {
    let is_mark = |word: &str| {
        word.contains('_')
            && word.bytes().filter(u8::is_ascii_uppercase).count() > 2
            && !word.bytes().any(|byte| byte.is_ascii_lowercase())
    };
    let is_wrapped =
        |open, close| text.len() > 2 && text.starts_with(open) && text.ends_with(close);
    has_placeholder(text.as_bytes())
        || text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').any(is_mark)
        || [('<', '>'), ('%', '%'), ('@', '@')].iter().any(|&(open, close)| is_wrapped(open, close))
        || ["$", "ref+", "vault:", "ENC["].iter().any(|start| text.starts_with(start))
        || text.contains("<path:")
}
