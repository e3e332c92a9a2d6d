//! Credentials that say what they are: private keys, vendors' tokens, hashes of passwords.

use memchr::memmem;

use super::found::{Found, is_in_name};
use crate::secrets::forms::{SCHEMES, looks_made_up};
use crate::secrets::vocabulary::Vocabulary;

/// How the tokens of GitHub, GitLab, Slack, AWS, Google, Stripe, Vault and others start.
static PREFIXES: Vocabulary = Vocabulary::of(
    "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- glptt- glft- glcbt- \
    glsoat- gloas- glagent- GR1348941 glsa_ glc_ eyJrIjoi xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp- \
    AIza ya29. GOCSPX- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ sk-ant- sk-proj- hvs. hvb. hvr. \
    dckr_pat_ dckr_oat_ dop_v1_ doo_v1_ dor_v1_ shpat_ shpss_ shpca_ shppa_ sq0atp- sq0csp- NRAK- \
    NRII- lin_api_ tskey- dp.st. dp.pt. dp.sa. sntrys_ sntryu_ sbp_ ATATT ATBB AKCp cmVmdGtu PMAK- \
    dt0c01. ops_eyJ pscale_ rubygems_ xkeysib- nvapi- figd_ CCIPAT_ bkua_ AGE-SECRET-KEY- \
    __masked_ __random_",
);
/// Names start with these too, such as `sk-learn-model-server` and `npm_config_registry`.
static SHORT_PREFIXES: Vocabulary =
    Vocabulary::of("sk- SG. npm_ pypi- hf_ dapi gsk_ xai- pul- ntn_ r8_ sqp_ squ_ sqa_");
pub const SHORTEST_TOKEN: usize = 16;
/// How the hashes of `crypt` and LDAP start.
static HASHES: Vocabulary =
    Vocabulary::of("$2a$ $2b$ $2y$ $apr1$ $argon2 $5$ $6$ $pbkdf2 {SHA} {SSHA} SCRAM-SHA-256$");
/// After `-----BEGIN`.
const PRIVATE_LABELS: &[&str] =
    &["PRIVATE KEY", "SECRET KEY", "Static key", "NKEY SEED", "USER JWT"];

pub fn search(found: &mut Found<'_>) {
    let bytes = found.bytes;
    let mut at = 0;
    while at < bytes.len() {
        let end = found.end_of(at, is_in_name);
        let starts = |prefix: &&str| bytes[at..].starts_with(prefix.as_bytes());
        let is_in_word = |byte: u8| !byte.is_ascii_whitespace() && !b"\"'`;\\<".contains(&byte);
        if matches!(bytes[at], b'$' | b'{' | b'S') && HASHES.rests_of(&bytes[at..]).count() > 0 {
            let end = found.end_of(at, is_in_word);
            found.hide(if end - at >= SHORTEST_TOKEN { at..end } else { 0..0 });
            at = end;
        } else if end - at >= SHORTEST_TOKEN
            && (is_token(&bytes[at..end]) || follows_bot(bytes, at))
        {
            let end = found.end_of(end, |byte| is_in_name(byte) || b"+=".contains(&byte));
            found.hide(at..end);
            at = end;
        } else if bytes[at].is_ascii_uppercase()
            && bytes.get(end) == Some(&b' ')
            && SCHEMES.iter().any(starts)
        {
            let token = end + 1..found.end_of(end + 1, |it| is_in_word(it) && it != b',');
            let text = &bytes[token.clone()];
            let is_prose =
                text.iter().skip(1).all(|it| it.is_ascii_lowercase() || b".:)".contains(it));
            let is_literal = text.first().is_some_and(u8::is_ascii_alphanumeric);
            if is_literal && text.len() >= 8 && !is_prose && !text.starts_with(b"realm=") {
                found.hide(token);
            }
            at = end;
        } else {
            at = end.max(at + 1);
        }
    }
}

fn is_token(word: &[u8]) -> bool {
    let after = |prefix: &str| word.strip_prefix(prefix.as_bytes());
    // The fixed lengths are those of Vault's older tokens, Twilio's keys and Mailgun's.
    let is_random = |prefix: &str, length: usize| {
        after(prefix).is_some_and(|rest| {
            rest.len() == length
                && rest.iter().all(u8::is_ascii_alphanumeric)
                && looks_made_up(rest)
        })
    };
    let is_key_id =
        |rest: &[u8]| rest.iter().take_while(|it| it.is_ascii_alphanumeric()).count() >= 12;
    PREFIXES.rests_of(word).count() > 0
        || SHORT_PREFIXES.rests_of(word).any(looks_made_up)
        || ["AKIA", "ASIA"].into_iter().filter_map(after).any(is_key_id)
        || [("s.", 24), ("SK", 32), ("key-", 32)].into_iter().any(|(it, length)| is_random(it, length))
        // A JSON web token has three parts. Without dots it is any JSON in base64.
        || after("eyJ").is_some_and(|rest| rest.contains(&b'.'))
        || (word.contains(&b'.') && memmem::find(word, b".atlasv1.").is_some())
}

/// A Telegram bot's number is followed by `:AA` and its token.
fn follows_bot(bytes: &[u8], at: usize) -> bool {
    bytes[at..].starts_with(b"AA") && matches!(bytes[..at], [.., b'0'..=b'9', b':'])
}

/// What stands between the two lines of dashes. A key that is cut short ends with its base64.
pub fn private_keys(found: &mut Found<'_>) {
    let bytes = found.bytes;
    let mut done = 0;
    for begin in memmem::find_iter(bytes, "-----BEGIN ") {
        let label = begin + "-----BEGIN ".len();
        let dashes = found.end_of(label, |byte| byte.is_ascii_alphanumeric() || byte == b' ');
        let is_labelled =
            |word: &&str| memmem::find(&bytes[label..dashes], word.as_bytes()).is_some();
        if begin < done || !PRIVATE_LABELS.iter().any(is_labelled) {
            continue;
        }
        let is_gap = |byte: u8| byte.is_ascii_whitespace();
        let start = found.end_of(found.end_of(dashes, |byte| byte == b'-'), is_gap);
        let next = memmem::find(&bytes[start..], b"-----").map(|at| start + at);
        let is_in_body =
            |it: u8| it.is_ascii_alphanumeric() || is_gap(it) || b"+/=\\_".contains(&it);
        let closing = next.filter(|at| bytes[*at..].starts_with(b"-----END"));
        done = closing.unwrap_or_else(|| found.end_of(start, is_in_body));
        let body = bytes[start..done].trim_ascii_end();
        if memmem::find(body, b"{{").is_none() {
            found.hide(start..start + body.len());
        }
    }
}
