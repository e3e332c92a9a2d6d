//! What a name says of the value under it.

use std::ops::Range;

use super::forms;
use super::vocabulary::Vocabulary;
use helmloupe_text::data::is_password_like;
use helmloupe_text::{Segment, ValuePath};

/// Longer text is prose or data, and names nothing.
const LONGEST: usize = 160;

/// A word that ends in one of these names a credential: `PGPASSWORD`, `accesstoken`.
const STEMS: &[&str] =
    &["password", "passwd", "passphrase", "passcode", "secret", "token", "credential", "apikey"];
/// These do so only as whole words.
const WORDS: &[&str] =
    &["pass", "pwd", "pw", "psk", "cred", "pat", "pin", "pepper", "mnemonic", "bearer", "htpasswd"];
/// Kinds of keys that are credentials. `topologyKey` and `passwordKey` are not.
static KINDS_OF_KEYS: Vocabulary = Vocabulary::of(
    "access account activation admin aes agent api app application auth \
    cipher client consumer crypto deploy enc encrypt encryption fernet gossip gpg hmac ingest \
    ingestion instrumentation integration join jwt licence license master preshared priv private \
    recovery root routing sas secret security service session shared sign signing ssh \
    subscription unseal write",
);
/// A name that ends in one of these may hold a credential, or anything else.
static DOUBTFUL: Vocabulary = Vocabulary::of(
    "key auth jwt sig signature hash seed license licence dsn keytab keystore \
    encrypt otp totp community session sessionid login",
);
/// A name that ends in one of these says something about a credential without holding it.
static PLAIN: Vocabulary = Vocabulary::of(
    "address affinity age algorithm alias annotation api audience backend behavior \
    bit byte channel checksum class command cost count create day description dir directory \
    domain driver duration enable enabled encoder encoding endpoint engine expiration expire \
    expiry field file filename format group header host hostname hour image interval issuer item \
    kind label length level lifetime limit location max method min minute mode mount ms name \
    namespace option optional path pattern period policy port prefix projection propertie \
    property protocol provider ref reference regex region repository required resource role \
    rotation scheme scope second selector size source store strategy suffix tag time timeout \
    title toleration ttl type uri url validity version volume",
);
/// Before `secret`, these make it the name of a Kubernetes Secret, or of a program for Secrets.
static REFERENCES: Vocabulary = Vocabulary::of(
    "existing external sealed pull tls cert certificate ca password credential mount from",
);
/// After a credential's name, these gather several: `secretEnv`, `secretGenerator`.
static COLLECTIONS: Vocabulary =
    Vocabulary::of("data env var variable value generator literal config map list");
static HOSTS: Vocabulary = Vocabulary::of("host hostname smarthost server address addr");

/// From the least to the most telling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Hint {
    #[default]
    None,
    /// The path of its URL is a credential.
    Webhook,
    /// A credential if it looks made up: `stripeKey`.
    Doubtful,
    /// After `-p`, which takes a password as often as a port or a path.
    Flagged,
    /// A credential unless it is plainly a setting: `secretKeyBase`, `passwords.admin`.
    Likely,
    Sure,
}

/// What is known of a value from its key and the keys above it. The default knows nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    hint: Hint,
    /// What lies inside it is a credential too.
    is_parent: bool,
}

impl Name {
    pub const SURE: Self = Self { hint: Hint::Sure, is_parent: true };
    pub const LIKELY: Self = Self { hint: Hint::Likely, is_parent: true };
    pub const DOUBTFUL: Self = Self { hint: Hint::Doubtful, is_parent: false };
    pub const FLAGGED: Self = Self { hint: Hint::Flagged, is_parent: false };

    pub fn of(name: &[u8]) -> Self {
        Self::default().child(name)
    }

    /// Of the keys on the way to a value.
    pub fn at(path: &ValuePath) -> Self {
        let outer = path.parent().map(Self::at).unwrap_or_default();
        match path.last() {
            Some(Segment::Key(key)) => outer.child(key.as_bytes()),
            _ => outer,
        }
    }

    /// Of a key inside this one. The items of a list have the list's own name.
    pub fn child(self, key: &[u8]) -> Self {
        if !self.is_parent && !may_tell(key) {
            return Self::default();
        }
        let key = String::from_utf8_lossy(key);
        // `external-secrets.io/owner` is about an owner.
        let key = key.rsplit('/').next().unwrap_or_default();
        let words = words(key);
        let own = Self::of_words(key, &words);
        match words.last().map(|word| singular(word)) {
            _ if !self.is_parent || own.hint == Hint::Sure => own,
            Some("value" | "default") if words.len() == 1 => self,
            // These also name the parts of a system, each with its own password.
            Some("api" | "backend") => Self::LIKELY,
            Some(last) if PLAIN.has(last) && is_reference(&words) => own,
            Some(last) if PLAIN.has(last) => own.max(Self::DOUBTFUL),
            // `{name: db, key: password}` points into a Secret.
            Some("key") if own.hint == Hint::Doubtful => own,
            _ if is_reference(&words) || matches!(key, "envs" | "valueFrom" | "metadata") => own,
            _ => Self::LIKELY,
        }
    }

    fn of_words(name: &str, words: &[String]) -> Self {
        let leaf = |hint| Self { hint, is_parent: false };
        let Some(last) = words.last() else { return Self::default() };
        let has = |list: &[&str]| words.iter().any(|word| list.contains(&singular(word)));
        let (is_plural, last) = (singular(last) != last, singular(last));
        let ends_in_one = names_credential(words, words.len() - 1);
        let has_one = (0..words.len()).any(|at| names_credential(words, at));
        match last {
            _ if is_reference(words) => Self::default(),
            "url" | "uri" | "webhook" | "hook"
                if has(&["webhook", "hook", "slack", "discord", "teams"]) =>
            {
                leaf(Hint::Webhook)
            }
            "api" | "backend" if has_one => leaf(Hint::Likely),
            _ if PLAIN.has(last) && has_one => leaf(Hint::Doubtful),
            _ if PLAIN.has(last) => Self::default(),
            _ if HOSTS.has(last) && has_one => leaf(Hint::Doubtful),
            // `maxTokens: 4096`
            "token" if has(&["max", "min", "num"]) => Self::default(),
            // Grafana's `secureJsonData` and `secure_settings`
            "data" | "setting" if has(&["secure"]) => Self::LIKELY,
            "authorization" => leaf(Hint::Likely),
            "cookie" | "salt" => leaf(Hint::Sure),
            "pin" | "pat" => leaf(Hint::Likely),
            "community" if has(&["snmp"]) => leaf(Hint::Sure),
            _ if ends_in_one && is_plural => Self::LIKELY,
            _ if ends_in_one || is_password_like(name) => Self::SURE,
            // `existingSecretPasswordKey` names an entry of a Secret.
            "key" if has(&["public", "pub", "topology"]) => Self::default(),
            "key" => leaf(Hint::Doubtful),
            _ if has_one => Self { hint: Hint::Likely, is_parent: COLLECTIONS.has(last) },
            _ if DOUBTFUL.has(last) => leaf(Hint::Doubtful),
            _ => Self::default(),
        }
    }

    pub fn is_sure(self) -> bool {
        self.hint == Hint::Sure
    }

    /// Whether any text under this name is taken for a credential.
    pub fn is_likely(self) -> bool {
        self.hint >= Hint::Likely
    }

    pub fn tells_nothing(self) -> bool {
        self.hint == Hint::None
    }

    /// The part of a value under this name that is secret.
    pub fn secret_in(self, value: &[u8]) -> Option<Range<usize>> {
        let is_secret = match self.hint {
            Hint::None => false,
            Hint::Webhook => return forms::path_of_public_url(value),
            Hint::Doubtful => forms::looks_made_up(value),
            Hint::Flagged => forms::may_be_password(value) && !forms::is_name(value),
            Hint::Likely => !forms::is_setting(value) && !forms::is_file_path(value),
            Hint::Sure => !forms::is_switch(value),
        };
        let start = forms::after_scheme(value);
        let is_literal = start == 0 || !forms::is_reference(&value[start..]);
        Some(start..value.len()).filter(|part| is_secret && is_literal && !part.is_empty())
    }
}

/// Whether a name says that its value is a number or the like, such as `port`.
pub fn is_plain(name: &str) -> bool {
    words(name).last().is_some_and(|last| PLAIN.has(singular(last)))
}

/// A duration, a size, a switch, a port or a host is no secret, wherever it lands.
pub fn is_plain_value(name: &str, value: &[u8]) -> bool {
    let is_for_host = |last: &String| HOSTS.has(singular(last));
    forms::is_setting(value)
        || (value.iter().all(u8::is_ascii_digit) && is_plain(name))
        || (forms::is_host(value) && words(name).last().is_some_and(is_for_host))
}

/// `credentialsSecret: db-login` may be a password, or the name of a Secret.
pub fn may_name_a_secret(name: &str, value: &[u8]) -> bool {
    words(name).last().is_some_and(|last| singular(last) == "secret") && forms::is_host(value)
}

/// Whether a file such as `secrets.yaml` or `prod-secrets.dec.yaml` is named for holding secrets.
pub fn is_file_of_secrets(name: &str) -> bool {
    // Each value asks, and both words have these letters.
    let may_be = name.as_bytes().windows(3).any(|it| it.eq_ignore_ascii_case(b"cre"));
    may_be
        && name.split('.').map(words).any(|mut words| {
            words.pop_if(|last| singular(last) == "value");
            let is_secrets = |last: &String| matches!(singular(last), "secret" | "credential");
            words.last().is_some_and(is_secrets) && !is_reference(&words)
        })
}

/// Every name that tells anything has `pw` or one of these, which spares most names the real test.
const TELLING: &[u8] = b"pas ssw sec tok cre key aut coo sal psk pat pin pep mne bea jwt sig has \
    see lic dsn hoo sla dis tea enc otp mun ses ogi";

/// The same in either case.
const fn letter(byte: u8) -> usize {
    (byte % 32) as usize
}

/// For two letters, a bit for each that makes them [telling](TELLING).
static THIRD_LETTERS: [[u32; 32]; 32] = {
    let (mut table, mut rest) = ([[0; 32]; 32], TELLING);
    while let [first, second, third, more @ ..] = rest {
        table[letter(*first)][letter(*second)] |= 1 << letter(*third);
        rest = more.trim_ascii_start();
    }
    table
};

fn may_tell(name: &[u8]) -> bool {
    let is_telling = |[first, second, third]: &[u8; 3]| {
        THIRD_LETTERS[letter(*first)][letter(*second)] >> letter(*third) & 1 == 1
    };
    name.len() <= LONGEST
        && (name.array_windows().any(is_telling)
            || name.array_windows().any(|two| two.map(letter) == b"pw".map(letter)))
}

fn names_credential(words: &[String], at: usize) -> bool {
    let (word, before) = (singular(&words[at]), at.checked_sub(1).map(|at| &*words[at]));
    match word {
        "key" => before.is_some_and(|before| KINDS_OF_KEYS.has(before)),
        // Directives of nginx and Apache that pass a request on.
        "pass" => !before.is_some_and(|it| {
            matches!(it, "proxy" | "fastcgi" | "uwsgi" | "scgi" | "grpc" | "memcached")
        }),
        _ => {
            WORDS.contains(&word)
                || STEMS.iter().any(|stem| word.ends_with(stem))
                || word.strip_suffix("key").is_some_and(|kind| KINDS_OF_KEYS.has(kind))
                || is_misspelt(word)
        }
    }
}

/// No template reads `pasword`, but it holds a password all the same.
fn is_misspelt(word: &str) -> bool {
    let mut endings = (7..=9).filter_map(|length| word.get(word.len().checked_sub(length)?..));
    // One slip leaves one half as it is.
    let is_near = |it: &str| it.starts_with("pas") || it.ends_with("ord");
    endings.any(|it| is_near(it) && strsim::osa_distance(it, "password") == 1)
        && !word.contains("password")
}

/// `existingSecret`, `imagePullSecrets`, `external-secrets`, `secretKeys`.
fn is_reference(words: &[String]) -> bool {
    match words {
        [before @ .., last] if singular(last) == "secret" => {
            before.first().is_some_and(|first| first == "existing")
                || before.last().is_some_and(|word| REFERENCES.has(singular(word)))
        }
        [first, .., last] => first == "existing" && singular(last) == "key",
        _ => false,
    }
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').filter(|rest| rest.len() > 2 && !rest.ends_with('s')).unwrap_or(word)
}

/// `dbAPIKey2`, `DB_API_KEY` and `db.api-key` all give `db`, `api`, `key`.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in name.split(|c: char| !c.is_ascii_alphabetic()).filter(|it| !it.is_empty()) {
        let bytes = part.as_bytes();
        let starts_word = |at: &usize| {
            let goes_on = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            let is_plural = &bytes[at + 1..] == b"s";
            bytes[*at].is_ascii_uppercase()
                && (bytes[at - 1].is_ascii_lowercase() || (goes_on && !is_plural))
        };
        let mut start = 0;
        for end in (1..part.len()).filter(starts_word).chain([part.len()]) {
            let word = part[start..end].to_ascii_lowercase();
            // `secretname` and `passwordhash` are two words.
            let joined = STEMS.iter().find_map(|stem| Some((stem, word.strip_prefix(stem)?)));
            match joined
                .filter(|(_, rest)| rest.len() > 2 && !matches!(*rest, "less" | "izer" | "ary"))
            {
                Some((stem, rest)) => words.extend([(*stem).to_owned(), rest.to_owned()]),
                None => words.push(word),
            }
            start = end;
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::{Name, is_file_of_secrets};

    fn hides(path: &str, value: &str) -> bool {
        let path = path.split(' ').map(|key| super::Segment::Key(key.into())).collect();
        Name::at(&path).secret_in(value.as_bytes()).is_some()
    }

    #[test]
    fn credentials_are_told_by_name() {
        let paths = "password,PGPASSWORD,db_pw,apiKeys,APIKey,secretKeyBase,createDbPassword,\
            imagePullPassword,passwordHash,token2,pasword,passwords admin,passwords user,\
            password value,secrets db login,Authorization,X-Api-Key,secret_id,credentials.json,\
            extraSecretEnv FOO,existingPassword,requirepass,ldap bindpw,erlangCookie,creds,\
            passwords api,TOKEN_BACKEND,secureJsonData httpHeaderValue1";
        for path in paths.split(',') {
            assert!(hides(path, "maple"), "{path}");
        }
    }

    #[test]
    fn what_is_said_about_a_credential_is_none() {
        let paths = "existingSecret,imagePullSecrets,secretName,secretname,passwordKey,tokenTTL,\
            bypass,proxy_pass,tokenizer,secret secretName,secret items key,secretKeyRef name,\
            external-secrets replicas,passwordPolicy rule,tokenUrl,cookie domain,publicKey,\
            secrets annotations owner,authorization mode,existingSecretKey,passwordFile";
        for path in paths.split(',') {
            assert!(!hides(path, "maple"), "{path}");
        }
    }

    #[test]
    fn a_file_of_secrets_is_not_one_about_a_program_for_them() {
        for name in ["secrets.yaml", "prod-secrets.dec.yaml", "db.secret.yaml", "secret-values.yml"]
        {
            assert!(is_file_of_secrets(name), "{name}");
        }
        for name in [
            "values.yaml",
            "external-secrets.yaml",
            "sealed-secrets-values.yaml",
            "secrets-store.yaml",
        ] {
            assert!(!is_file_of_secrets(name), "{name}");
        }
    }

    #[test]
    fn in_doubt_the_value_decides() {
        assert!(hides("stripeKey", "Zq7xKv9wJm") && !hides("stripeKey", "stripe-key"));
        assert!(hides("tokens store", "Zq7xKv9wJm") && !hides("tokenServer", "auth.example.com"));
        assert!(hides("tokenRefresh", "maple") && !hides("tokenRefresh", "30s"));
        assert!(hides("password", "30s") && !hides("usePassword", "yes"));
    }
}
