//! The versions of Helm that render differently.

use std::fmt;
use std::str::FromStr;

/// Whose behaviour to follow, oldest first. Each stands for every version up to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Helm {
    /// 3.19, for any Helm 3.
    V3,
    /// 4.2.0, for earlier ones too.
    #[default]
    V4,
    /// Keeps the blank lines before each `---`.
    V4_2_4,
    /// Has the duration functions.
    V4_3,
}

impl Helm {
    /// What `.Capabilities.HelmVersion.Version` is.
    pub fn version(self) -> &'static str {
        match self {
            Self::V3 => "v3.19.0",
            Self::V4 => "v4.2.0",
            Self::V4_2_4 => "v4.2.4",
            Self::V4_3 => "v4.3.0",
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("expected a version of Helm 3 or 4, such as 3, 4 or 4.2.4")]
pub struct BadHelmVersion;

/// Also takes what `helm version --short` prints.
impl FromStr for Helm {
    type Err = BadHelmVersion;

    fn from_str(typed: &str) -> Result<Self, BadHelmVersion> {
        let version = crate::semver::Version::parse(typed).map_err(|_| BadHelmVersion)?;
        match (version.major, version.minor, version.patch) {
            (3, ..) => Ok(Self::V3),
            (4, 3.., _) => Ok(Self::V4_3),
            (4, 2, 4..) => Ok(Self::V4_2_4),
            (4, ..) => Ok(Self::V4),
            _ => Err(BadHelmVersion),
        }
    }
}

/// The shortest spelling that selects it.
impl fmt::Display for Helm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::V3 => "3",
            Self::V4 => "4",
            Self::V4_2_4 => "4.2.4",
            Self::V4_3 => "4.3",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Helm;

    #[test]
    fn a_version_selects_the_behaviour_that_it_has() {
        for (helm, versions) in [
            (Some(Helm::V3), &["3", "3.12", "v3.21.4+gabc"][..]),
            (Some(Helm::V4), &["4", "4.0.5", "4.2", "4.2.3"]),
            (Some(Helm::V4_2_4), &["4.2.4", "v4.2.10"]),
            (Some(Helm::V4_3), &["4.3", "4.3.0-rc.1", "4.10"]),
            (None, &["", "2", "5", "4.x", "latest"]),
        ] {
            versions.iter().for_each(|it| assert_eq!(it.parse().ok(), helm, "{it}"));
            assert_eq!(helm.and_then(|it| it.to_string().parse().ok()), helm);
        }
    }
}
