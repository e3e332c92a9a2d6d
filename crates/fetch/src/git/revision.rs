//! Which commit a reference means.

use crate::request::GitReference;
use crate::version;

/// What `git ls-remote` printed: each full name, and its commit.
pub struct Listing(Vec<(String, String)>);

impl Listing {
    pub fn parse(text: &str) -> Self {
        let pairs = text.lines().filter_map(|line| line.split_once('\t'));
        Self(
            pairs
                .filter(|(id, _)| is_whole_id(id))
                .map(|(id, name)| (name.into(), id.into()))
                .collect(),
        )
    }

    /// An annotated tag's commit is on a line of its own.
    fn commit(&self, name: &str) -> Option<&str> {
        let named = |name: &str| self.0.iter().find(|it| it.0 == name).map(|it| &*it.1);
        named(&format!("{name}^{{}}")).or_else(|| named(name))
    }

    /// The full name that it means, and that one's commit.
    pub fn resolve(&self, reference: &GitReference) -> Option<(String, &str)> {
        let mut names = full_names(reference);
        if let Some(range) = range(reference) {
            let tags = self.0.iter().filter_map(|(name, _)| name.strip_prefix("refs/tags/"));
            let versions = tags.filter(|tag| counts(reference, tag));
            names.extend(version::choose(range, versions, |it| it).map(tag_name));
        }
        names.into_iter().find_map(|name| self.commit(&name).map(|commit| (name, commit)))
    }
}

pub fn tag_name(tag: &str) -> String {
    format!("refs/tags/{tag}")
}

/// The names that it may mean, the likeliest first.
pub fn full_names(reference: &GitReference) -> Vec<String> {
    match reference {
        GitReference::Head => vec!["HEAD".into()],
        GitReference::Any(name) if name.is_empty() || name == "HEAD" => vec!["HEAD".into()],
        GitReference::Any(name) if name.starts_with("refs/") => vec![name.clone()],
        GitReference::Any(name) => vec![tag_name(name), format!("refs/heads/{name}")],
        GitReference::Branch(name) => vec![format!("refs/heads/{name}")],
        GitReference::Tag(name) => vec![tag_name(name)],
        GitReference::Commit(_) | GitReference::Semver(_) => Vec::new(),
    }
}

/// The range of versions that it is. To Argo CD, a single version is a name and no range.
pub fn range(reference: &GitReference) -> Option<&str> {
    match reference {
        GitReference::Semver(range) => Some(range),
        GitReference::Any(it)
            if !it.is_empty() && version::is_range(it) && !version::is_version(it) =>
        {
            Some(it)
        }
        _ => None,
    }
}

/// Whether a range sees the tag. Flux's wants all three numbers.
pub fn counts(reference: &GitReference, tag: &str) -> bool {
    match reference {
        GitReference::Semver(_) => version::is_pinned(tag),
        _ => version::is_version(tag),
    }
}

/// The commit's ID that it may be, whole or shortened.
pub fn commit_id(reference: &GitReference) -> Option<String> {
    let (GitReference::Commit(id) | GitReference::Any(id)) = reference else { return None };
    ((7..=40).contains(&id.len()) && is_hex(id)).then(|| id.to_lowercase())
}

pub fn is_whole_id(id: &str) -> bool {
    id.len() == 40 && is_hex(id)
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
