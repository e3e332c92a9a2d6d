//! Telling a program's config by its name, its place and its content.

use std::borrow::Cow;
use std::cell::OnceCell;

use crate::Versions;
use crate::pattern::{any_fits, fits, fits_image, name_and_tag};

/// One way in which a config reaches a container.
pub trait Mount {
    /// `None` if it is a variable there.
    fn path(&self) -> Option<&str>;

    fn image(&self) -> &str;

    /// The flags and variables by which the container is told of the file: `--cloud-config`.
    fn named_by(&self) -> Vec<&str>;

    /// The container's `command` and `args`.
    fn command_line(&self) -> Vec<&str>;

    /// The value that the container's `env` gives a variable.
    fn variable(&self, name: &str) -> Option<&str>;
}

/// A config whose reader is sought.
pub struct Entry<'a> {
    key: &'a str,
    text: &'a str,
    pub(crate) mounts: &'a [&'a dyn Mount],
    /// For each mount that is a file, its path and its name.
    files: Vec<Option<(&'a str, &'a str)>>,
    lower_case: OnceCell<String>,
}

impl<'a> Entry<'a> {
    pub fn new(key: &'a str, text: &'a str, mounts: &'a [&'a dyn Mount]) -> Self {
        let with_name = |path: &'a str| (path, path.rsplit('/').next().unwrap_or_default());
        let files = mounts.iter().map(|mount| mount.path().map(with_name)).collect();
        Self { key, text, mounts, files, lower_case: OnceCell::new() }
    }

    fn holds(&self, part: &str) -> bool {
        let text = self.lower_case.get_or_init(|| self.text.to_lowercase());
        match part.strip_prefix('^') {
            Some(start) => text.lines().any(|line| line.starts_with(start)),
            None => text.contains(part),
        }
    }
}

pub type Alternatives = Vec<Cow<'static, str>>;

/// Conditions that must all hold. One without alternatives asks for nothing.
#[derive(Debug, Default)]
pub struct Match {
    pub files: Alternatives,
    pub images: Alternatives,
    pub flags: Alternatives,
    pub holds: Alternatives,
    /// Those that the image's tag must be among. A tag that is no version counts as the newest.
    pub versions: Option<Versions>,
    /// Lower ones are tried first.
    pub rank: u8,
}

impl Match {
    pub fn accepts(&self, entry: &Entry<'_>) -> bool {
        let by_key = any_fits(&self.files, entry.key);
        let by_mount = |(mount, file): (&&dyn Mount, &Option<_>)| {
            (by_key || file.is_some_and(|file| self.names_file(file)))
                && (self.images.is_empty() || fits_image(&self.images, mount.image()))
                && self.versions.is_none_or(|wanted| {
                    let own = Versions::of_tag(name_and_tag(mount.image()).1);
                    wanted.covers(own.unwrap_or(Versions::ALL))
                })
                && (self.flags.is_empty()
                    || mount.named_by().iter().any(|flag| any_fits(&self.flags, flag)))
        };
        let is_placed = (by_key && self.images.is_empty() && self.flags.is_empty())
            || entry.mounts.iter().zip(&entry.files).any(by_mount);
        is_placed && (self.holds.is_empty() || self.holds.iter().any(|part| entry.holds(part)))
    }

    fn names_file(&self, (path, name): (&str, &str)) -> bool {
        self.files.iter().any(|it| fits(it, name) || fits(it, path) && it.contains('/'))
    }
}
