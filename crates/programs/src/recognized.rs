//! A config's reader, with what the release says of the program.

use std::sync::Arc;

use crate::catalog::{Habit, Parsing, Program, Settings};
use crate::check::Checker;
use crate::pattern::{fits_image, name_and_tag};
use crate::{Examined, Mount, Reader, Versions, taught};
use helmloupe_dialects::Expander;
use helmloupe_formats::{Dialect, Reading};
use helmloupe_text::data::Node;
use helmloupe_text::{Segment, Text};

/// How far a config was checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Depth {
    NotChecked,
    Syntax,
    SomeSettings,
    Settings,
}

impl std::fmt::Display for Depth {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::NotChecked => "not checked",
            Self::Syntax => "syntax only",
            Self::SomeSettings => "some settings checked",
            Self::Settings => "settings checked",
        })
    }
}

#[derive(Clone, Debug)]
pub struct Recognized {
    pub reader: Arc<Reader>,
    /// From the tag of the program's image.
    pub version: Option<Versions>,
    /// Whether more than a file's name says that it is this program's.
    is_sure: bool,
    is_mounted: bool,
    /// For each of the reader's `parsing`, whether its flags and variables let it apply.
    switched_on: Vec<bool>,
    /// The flags of the program's containers that mount it, in lower case and without dashes or values.
    pub(crate) flags: Arc<[String]>,
}

impl PartialEq for Recognized {
    fn eq(&self, other: &Self) -> bool {
        self.parses_like(other)
            && (self.is_sure, self.is_mounted) == (other.is_sure, other.is_mounted)
            && self.flags == other.flags
    }
}

impl Recognized {
    pub(crate) fn possibly(reader: &Arc<Reader>) -> Self {
        let switched_on = reader.parsing.iter().map(|it| it.is_on_in(&[])).collect();
        Self {
            reader: Arc::clone(reader),
            version: None,
            is_sure: false,
            is_mounted: false,
            flags: Arc::default(),
            switched_on,
        }
    }

    pub(crate) fn surely(reader: &Arc<Reader>) -> Self {
        Self { is_sure: true, ..Self::possibly(reader) }
    }

    pub(crate) fn program(&self) -> Option<&Program> {
        match self.reader.settings.as_ref()? {
            Settings::Table { program, .. } => Some(program),
            Settings::Schema(_) => None,
        }
    }

    /// Whether the program may read this config and `other` as one.
    pub fn merges_with(&self, other: &Self) -> bool {
        [self, other].iter().all(|it| it.reader.style.merges_files)
            && self.reader.program == other.reader.program
    }

    /// The versions that its table was made from.
    pub fn covered(&self) -> Option<Versions> {
        self.program()?.covered
    }

    /// Takes the version and the flags from the containers that get the config.
    pub fn mounted(self, mounts: &[&dyn Mount]) -> Self {
        let switched_on = self.reader.parsing.iter().map(|it| it.is_on_in(mounts)).collect();
        let Some(version) = self.version_among(mounts.iter().map(|it| it.image())) else {
            return Self { switched_on, ..self };
        };
        let own = mounts.iter().filter(|it| fits_image(&self.reader.images, it.image()));
        let words = own.flat_map(|it| it.command_line()).flat_map(str::split_whitespace);
        let names = words.filter_map(|it| it.strip_prefix('-')?.split('=').next());
        let flags = names.map(|it| it.trim_start_matches('-').to_lowercase()).collect();
        Self { version, is_sure: true, is_mounted: true, switched_on, flags, ..self }
    }

    /// Where no image of the program mounts the config, an operator or an init container passes it
    /// on. The version is then that of the program's images in the whole release.
    pub fn in_release<'a>(self, images: impl Iterator<Item = &'a str>) -> Self {
        if self.is_mounted {
            return self;
        }
        Self { version: self.version_among(images).flatten(), ..self }
    }

    /// `None` if no image is the program's, and no version unless they agree on one.
    fn version_among<'a>(&self, images: impl Iterator<Item = &'a str>) -> Option<Option<Versions>> {
        let own = images.filter(|image| fits_image(&self.reader.images, image));
        own.map(|image| Versions::of_tag(name_and_tag(image).1))
            .reduce(|one, other| one.filter(|_| one == other))
    }

    fn parsing(&self) -> impl Iterator<Item = &Parsing> {
        let all = self.reader.parsing.iter().zip(&self.switched_on);
        all.filter(|(it, is_on)| **is_on && it.holds_in(self.version)).map(|(it, _)| it)
    }

    fn expansion(&self) -> Option<(&'static Expander, &Parsing)> {
        self.parsing().find_map(|it| match it.habit {
            Habit::Expands(expander) => Some((expander, it)),
            _ => None,
        })
    }

    /// How it expands variables, if it does in this version and with these flags.
    pub fn expander(&self) -> Option<&'static Expander> {
        self.expansion().map(|(expander, _)| expander)
    }

    /// Whether a string at `path` gets `1.10` or `yes` as it is spelt.
    pub fn keeps_spelling(&self, path: &[Segment]) -> bool {
        self.parsing().any(|it| matches!(it.habit, Habit::KeepsSpelling) && it.scope.holds(path))
    }

    /// Whether two maps of the same name both count.
    pub fn merges_maps(&self) -> bool {
        self.parsing().any(|it| matches!(it.habit, Habit::RefusesDuplicatePaths))
    }

    /// Reads with `dialect` and the program's own options.
    pub fn read(&self, dialect: &Dialect, text: &Text) -> Reading {
        let mut reading = match self.expansion() {
            Some((expander, parsing)) => expander.read(text, &parsing.scope, dialect.read),
            None => (dialect.read)(text),
        };
        if let Some(root) = reading.root().filter(|_| reading.error.is_none()) {
            reading.error = self.parsing().find_map(|it| it.habit.refusal(dialect, root));
        }
        reading
    }

    /// Whether both make the same of the same text.
    pub fn parses_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.reader, &other.reader)
            && self.switched_on == other.switched_on
            && self.version == other.version
    }

    /// Whether [`examine`](Self::examine) judges these settings. Files are often named after the
    /// program that they are about, so a name alone counts only if the settings look like its own.
    pub fn knows(&self, root: &Node) -> bool {
        match &self.reader.settings {
            None => false,
            Some(Settings::Table { .. }) if !self.is_sure => {
                Checker::new(self, &Text::EMPTY, root).is_some_and(|it| it.looks_familiar())
            }
            Some(_) => true,
        }
    }

    /// What the program would refuse or ignore under `root`, which was parsed from `text`.
    pub fn examine(&self, text: &Text, root: &Node) -> Examined {
        match &self.reader.settings {
            Some(Settings::Schema(schema)) => Examined {
                faults: taught::faults(&self.reader, schema, root),
                ..Examined::default()
            },
            _ if !self.knows(root) => Examined::default(),
            _ => Checker::new(self, text, root).map(Checker::run).unwrap_or_default(),
        }
    }
}
