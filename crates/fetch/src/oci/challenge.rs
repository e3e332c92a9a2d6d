//! The `WWW-Authenticate` header.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Debug, PartialEq)]
pub enum Challenge {
    Basic,
    /// Where a token is to be had, and for what.
    Bearer {
        realm: String,
        service: Option<String>,
        scope: Option<String>,
    },
}

impl Challenge {
    pub fn parse(header: &str) -> Option<Self> {
        static PARAMETER: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"([A-Za-z_]+) *= *(?:"((?:[^"\\]|\\.)*)"|([^, ]*))"#).expect("it is valid")
        });
        let (scheme, parameters) = header.trim().split_once(' ').unwrap_or((header.trim(), ""));
        let parameter = |name: &str| {
            let mut all = PARAMETER.captures_iter(parameters);
            let found = all.find(|it| it[1].eq_ignore_ascii_case(name))?;
            Some(found.get(2).or(found.get(3))?.as_str().replace('\\', ""))
        };
        match &*scheme.to_lowercase() {
            "basic" => Some(Self::Basic),
            "bearer" => Some(Self::Bearer {
                realm: parameter("realm")?,
                service: parameter("service"),
                scope: parameter("scope"),
            }),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commas_and_equals_signs_may_be_quoted() {
        let header = r#"bearer realm="https://h.test/t?scope=x", service=h,scope="a:b:pull,push""#;
        let expected = Challenge::Bearer {
            realm: "https://h.test/t?scope=x".into(),
            service: Some("h".into()),
            scope: Some("a:b:pull,push".into()),
        };
        assert_eq!(Challenge::parse(header), Some(expected));
        assert_eq!(Challenge::parse(r#"Basic realm="x""#), Some(Challenge::Basic));
        assert_eq!(Challenge::parse("Bearer"), None);
    }
}
