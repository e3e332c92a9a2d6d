//! Telling from a key's name whether it holds a credential.

/// A name that ends in one of these holds a credential.
const ENDINGS: &[&str] = &[
    "password",
    "passwords",
    "passwd",
    "passphrase",
    "pwd",
    "bindpw",
    "rootpw",
    "secret",
    "token",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "accountkey",
    "encryptionkey",
    "signingkey",
    "licensekey",
    "masterkey",
    "fernetkey",
    "sharedkey",
    "authkey",
    "routingkey",
    "servicekey",
    "credential",
    "credentials",
    "cookie",
    "salt",
    "requirepass",
    "masterauth",
];

/// A name that starts with one of these refers to a Kubernetes Secret, or switches one on.
const REFERENCES: &[&str] =
    &["existing", "imagepull", "pullsecret", "tlssecret", "use", "create", "automount", "enable"];

/// Whether a values key, an env var or a config setting of this name holds a credential.
pub fn is_password_like(name: &str) -> bool {
    let letters = || name.bytes().filter(u8::is_ascii_alphabetic).map(|it| it.to_ascii_lowercase());
    // The last two letters rule out most names.
    let mut backwards = letters().rev();
    let (Some(last), Some(before)) = (backwards.next(), backwards.next()) else { return false };
    let ends = |ending: &&str| {
        ending.as_bytes().last_chunk() == Some(&[before, last])
            && letters().rev().take(ending.len()).eq(ending.bytes().rev())
    };
    let holds_one = ENDINGS.iter().any(ends)
        || (ends(&"pass") && !["bypass", "proxypass", "compass"].iter().any(ends));
    let starts = |start: &&str| letters().take(start.len()).eq(start.bytes());
    holds_one && !ends(&"existingsecret") && (starts(&"user") || !REFERENCES.iter().any(starts))
}

#[cfg(test)]
mod tests {
    use super::is_password_like;

    #[test]
    fn credentials_are_told_from_references_to_them() {
        for name in
            ["password", "DB_PASSWORD", "client_secret", "apiKey", "userPassword", "smtpPass"]
        {
            assert!(is_password_like(name), "{name}");
        }
        for name in [
            "existingSecret",
            "passwordExistingSecret",
            "passwordKey",
            "secretName",
            "usePassword",
            "tokenTTL",
            "bypass",
        ] {
            assert!(!is_password_like(name), "{name}");
        }
    }
}
