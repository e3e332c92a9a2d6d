//! `semver`, `semverCompare`, and the methods of a version.

use super::adapter::Named;
use crate::semver::{Constraint, Version};
use crate::{Call, Fault, Object, Outcome, Value};
use helmloupe_text::Text;

functions! {
    "semver" => Derive, semver;
    "semverCompare" => Derive, semver_compare;
}

fn semver(text: &Text) -> Outcome {
    let version = Version::parse(&text.to_str()).map_err(Fault::from_error)?;
    Ok(Value::object(Parsed { version, original: text.clone(), is_pointer: true }))
}

fn semver_compare(constraint: &Text, version: &Text) -> Result<bool, Fault> {
    Ok(Constraint::parse(&constraint.to_str())
        .map_err(Fault::from_error)?
        .allows(&Version::parse(&version.to_str()).map_err(Fault::from_error)?))
}

/// What `deepCopy` makes of a version. It copies no private field, and a version has no others.
pub(super) fn copied(value: &Value) -> Option<Value> {
    let is_pointer = value.as_object::<Parsed>()?.is_pointer;
    Some(Value::object(Parsed { version: Version::default(), original: Text::EMPTY, is_pointer }))
}

struct Parsed {
    version: Version,
    original: Text,
    /// `semver` gives a pointer; the methods that make a new version give a struct.
    is_pointer: bool,
}

impl Parsed {
    fn changed(&self, version: Version) -> Value {
        let prefix = if self.original.as_bytes().starts_with(b"v") { "v" } else { "" };
        let original = format!("{prefix}{version}").into();
        Value::object(Self { version, original, is_pointer: false })
    }

    fn release(&self, major: u64, minor: u64, patch: u64) -> Value {
        self.changed(Version { major, minor, patch, ..Version::default() })
    }
}

impl Named for Parsed {
    const TYPE: &str = "*semver.Version";
}

impl Object for Parsed {
    fn type_name(&self) -> &'static str {
        if self.is_pointer { Self::TYPE } else { "semver.Version" }
    }

    fn method(&self, name: &str, call: &Call) -> Option<Outcome> {
        let version = &self.version;
        let &Version { major, minor, patch, .. } = version;
        let is_release = version.prerelease.is_empty();
        Some(match name {
            "Major" => call.invoke(|| major),
            "Minor" => call.invoke(|| minor),
            "Patch" => call.invoke(|| patch),
            "Prerelease" => call.invoke(|| version.prerelease.as_str()),
            "Metadata" => call.invoke(|| version.metadata.as_str()),
            "String" | "Value" => call.invoke(|| version.to_string()),
            "IncMajor" => call.invoke(|| self.release(major.wrapping_add(1), 0, 0)),
            "IncMinor" => call.invoke(|| self.release(major, minor.wrapping_add(1), 0)),
            "IncPatch" => {
                call.invoke(|| self.release(major, minor, patch.wrapping_add(is_release.into())))
            }
            "SetPrerelease" => call.invoke(|text: &Text| -> Outcome {
                Ok(self.changed(
                    version.clone().with_prerelease(&text.to_str()).map_err(Fault::from_error)?,
                ))
            }),
            "SetMetadata" => call.invoke(|text: &Text| -> Outcome {
                Ok(self.changed(
                    version.clone().with_metadata(&text.to_str()).map_err(Fault::from_error)?,
                ))
            }),
            _ if !self.is_pointer => return None,
            "Original" => call.invoke(|| &self.original),
            "Compare" => call.invoke(|other: &Self| Value::int(version.cmp(&other.version) as i64)),
            "Equal" => call.invoke(|other: &Self| *version == other.version),
            "LessThan" => call.invoke(|other: &Self| *version < other.version),
            "LessThanEqual" => call.invoke(|other: &Self| *version <= other.version),
            "GreaterThan" => call.invoke(|other: &Self| *version > other.version),
            "GreaterThanEqual" => call.invoke(|other: &Self| *version >= other.version),
            _ => return None,
        })
    }

    fn display(&self) -> Option<Text> {
        Some(self.version.to_string().into())
    }

    fn data(&self) -> Value {
        self.version.to_string().into()
    }
}
