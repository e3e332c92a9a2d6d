//! A config's reader, with what the release says of the program.

use std::sync::Arc;

use crate::catalog::{Program, Settings};
use crate::check::Checker;
use crate::pattern::{fits_image, name_and_tag};
use crate::{Examined, Mount, Reader, Versions, taught};
use helmloupe_formats::Reading;
use helmloupe_text::Text;
use helmloupe_text::data::Node;

/// How far a config was checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Depth {
    NotChecked,
    Syntax,
    Settings,
}

impl std::fmt::Display for Depth {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::NotChecked => "not checked",
            Self::Syntax => "syntax only",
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
    expands: bool,
}

impl Recognized {
    pub(crate) fn possibly(reader: &Arc<Reader>) -> Self {
        let expands = reader.options.expands_in(&[]);
        Self {
            reader: Arc::clone(reader),
            version: None,
            is_sure: false,
            is_mounted: false,
            expands,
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

    /// The versions that its table was made from.
    pub fn covered(&self) -> Option<Versions> {
        self.program()?.covered
    }

    /// Takes the version and the flags from the containers that get the config.
    pub fn mounted(self, mounts: &[&dyn Mount]) -> Self {
        let expands = self.reader.options.expands_in(mounts);
        let Some(version) = self.version_among(mounts.iter().map(|it| it.image())) else {
            return Self { expands, ..self };
        };
        Self { version, is_sure: true, is_mounted: true, expands, ..self }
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
        let program = self.program()?;
        let own = images.filter(|image| fits_image(&program.images, image));
        own.map(|image| Versions::of_tag(name_and_tag(image).1))
            .reduce(|one, other| one.filter(|_| one == other))
    }

    /// Adds the program's own options to what its dialect read.
    pub fn finish(&self, reading: &mut Reading, text: &Text) {
        self.reader.options.apply(reading, text, self.expands);
    }

    /// Whether both make the same of the same text.
    pub fn parses_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.reader, &other.reader) && self.expands == other.expands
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
            Some(Settings::Schema(schema)) => {
                Examined { faults: taught::faults(&self.reader, schema, root), secrets: Vec::new() }
            }
            _ if !self.knows(root) => Examined::default(),
            _ => Checker::new(self, text, root).map(Checker::run).unwrap_or_default(),
        }
    }
}
