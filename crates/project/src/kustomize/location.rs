//! What an entry of `resources` or `components` names.

use crate::release::GitReference;

#[derive(Debug, PartialEq, Eq)]
pub enum Location<'a> {
    Local(&'a str),
    Download(&'a str),
    Git { url: String, path: &'a str, reference: GitReference },
}

impl<'a> Location<'a> {
    pub fn of(written: &'a str) -> Self {
        let whole = written.strip_prefix("git::").unwrap_or(written);
        let (address, query) = whole.split_once('?').unwrap_or((whole, ""));
        let (scheme, rest) = match address.split_once("://") {
            Some((scheme, rest)) => (&address[..scheme.len() + 3], rest),
            None if address.starts_with("git@") || address.starts_with("github.com") => {
                ("", address)
            }
            None => return Self::Local(written),
        };
        let asked = |key| query.split('&').find_map(|pair| pair.strip_prefix(key));
        let reference = asked("ref=").or_else(|| asked("version="));
        let is_file = [".yaml", ".yml", ".json"].iter().any(|it| rest.ends_with(it));
        if scheme.starts_with("http") && is_file && reference.is_none() && !rest.contains("//") {
            return Self::Download(written);
        }
        // Without a mark, the repository is the host and two more names.
        let host = rest.find(if scheme.is_empty() { &['/', ':'][..] } else { &['/'] });
        let after = |start: usize, count| {
            rest[start..].match_indices('/').nth(count).map(|it| start + it.0)
        };
        let end = (rest.find("/_git/").map(|at| after(at + 6, 0).unwrap_or(rest.len())))
            .or_else(|| rest.find("//"))
            .or_else(|| rest.find(".git/").map(|at| at + 4))
            .or_else(|| after(host? + 1, 1).filter(|_| !rest.ends_with(".git")));
        let (repository, path) = rest.split_at(end.unwrap_or(rest.len()));
        let url = match scheme {
            "" if !rest.starts_with("git@") => {
                format!("https://{}", repository.replacen(':', "/", 1))
            }
            _ => format!("{scheme}{repository}"),
        };
        let reference = reference.map_or(GitReference::Head, |it| GitReference::Any(it.into()));
        Self::Git { url, path: path.trim_start_matches('/'), reference }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_a_repository_is_cut_from_its_path() {
        for (written, url, path) in [
            ("https://example.com/a/b//c/d?ref=v1", "https://example.com/a/b", "c/d"),
            ("https://example.com/a/b/c/d?timeout=9&version=v1", "https://example.com/a/b", "c/d"),
            (
                "git::ssh://git@example.com:22/a/b/c.git/d?ref=v1",
                "ssh://git@example.com:22/a/b/c.git",
                "d",
            ),
            ("git@example.com:a/b/c?ref=v1", "git@example.com:a/b", "c"),
            ("github.com/a/b?ref=v1", "https://github.com/a/b", ""),
            ("https://example.com/a/b/_git/c/d?ref=v1", "https://example.com/a/b/_git/c", "d"),
        ] {
            let reference = GitReference::Any("v1".into());
            assert_eq!(Location::of(written), Location::Git { url: url.into(), path, reference });
        }
        let file = "https://example.com/a/b/releases/v1/all.yaml";
        assert_eq!(Location::of(file), Location::Download(file));
        assert_eq!(Location::of("../base"), Location::Local("../base"));
    }
}
