//! A config, and who reads it.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use helmloupe_dialects::{Expander, expander_of};
use helmloupe_formats::{Dialect, Reading};
use helmloupe_programs::Recognized;
use helmloupe_text::Text;
use helmloupe_text::data::Node;

/// A config's position in the list of all configs of one render. Parents come before children.
pub type ConfigId = usize;

/// How the consumer was decided, from the surest way to the least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    /// By a flag or in the configuration.
    User,
    Annotation,
    /// Kubernetes reads it, or runs the shell that does.
    Kubernetes,
    /// An entry in the table of known programs.
    Table,
    Shebang,
    /// A container's command hands it to a shell.
    Command,
    Extension,
    Content,
    /// The usual parser for its extension, in the language of the program that gets it.
    Language,
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::User => "as you chose",
            Self::Annotation => "by its annotation",
            Self::Kubernetes => "by its place in the manifest",
            Self::Table => "a known program",
            Self::Shebang => "by its shebang",
            Self::Command => "a container's command runs it",
            Self::Extension => "by its file extension",
            Self::Content => "a guess from its content",
            Self::Language => "a guess from what its container runs",
        })
    }
}

#[derive(Clone, Debug)]
pub struct Consumer {
    pub dialect: &'static Dialect,
    /// The program, where the table knows it.
    pub program: Option<Cow<'static, str>>,
    /// The program's version, its parser's options and its settings.
    pub known: Option<Recognized>,
    pub basis: Basis,
    /// Other dialects that may be the real one. Only what all of them get wrong is worth a warning.
    pub rivals: &'static [&'static Dialect],
    /// What the program tries when `dialect` refuses the file. It then reports that one's error.
    pub falls_back_to: Option<&'static Dialect>,
}

impl Consumer {
    pub fn new(dialect: &'static Dialect, basis: Basis) -> Self {
        Self { dialect, program: None, known: None, basis, rivals: &[], falls_back_to: None }
    }

    /// `None` if no dialect reads the program's format.
    pub fn of_program(known: Recognized, basis: Basis) -> Option<Self> {
        let reader = &known.reader;
        let basis = if reader.is_approximate { Basis::Content } else { basis };
        let consumer = Self {
            program: Some(reader.program.clone()),
            falls_back_to: reader.falls_back_to,
            ..Self::new(reader.dialect?, basis)
        };
        Some(Self { known: Some(known), ..consumer })
    }

    /// Whether both make the same of the same text.
    pub(super) fn parses_like(&self, other: &Self) -> bool {
        std::ptr::eq(self.dialect, other.dialect)
            && match (&self.known, &other.known) {
                (Some(own), Some(other)) => own.parses_like(other),
                (own, other) => own.is_none() && other.is_none(),
            }
    }

    /// How it was decided, in words that never pass a guess off as knowledge.
    pub fn reason(&self) -> String {
        match self.basis {
            Basis::Extension if self.is_guess() => "a guess from its file extension".into(),
            basis => basis.to_string(),
        }
    }

    pub fn is_guess(&self) -> bool {
        self.basis >= Basis::Content || !self.rivals.is_empty()
    }
}

/// Where a config sits in the one around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Slot {
    Manifest,
    /// An entry of a ConfigMap or Secret.
    Entry,
    /// A string that the kubelet expands: an env value, an argument.
    Expanded,
    /// What `sh -c` runs.
    Script,
    /// An annotation, or a string field of a custom resource.
    Field,
    /// A scalar of another config.
    Nested,
}

#[derive(Clone, Debug)]
pub struct Config {
    pub parent: Option<ConfigId>,
    /// The scalar of the parent that holds it.
    pub holder: Option<Node>,
    /// Its position among the resources. A manifest that does not parse may have none.
    pub resource: Option<usize>,
    /// `grafana.ini`, `env DB_URL of container api`, or a manifest's template.
    pub name: String,
    pub slot: Slot,
    /// What the consumer is handed: out of the outer YAML, base64 decoded.
    pub text: Text,
    /// `None` if nobody is known to parse it, so that it is not checked.
    pub consumer: Option<Consumer>,
    pub reading: Reading,
    /// Whether a container gets it as a file.
    pub is_mounted: bool,
}

impl Config {
    /// YAML that Kubernetes or one of its tools has read.
    pub(crate) fn manifest(name: &str, text: Text, reading: Reading) -> Self {
        Self {
            parent: None,
            holder: None,
            resource: None,
            name: name.to_owned(),
            slot: Slot::Manifest,
            text,
            consumer: Some(Consumer::new(&helmloupe_dialects::KUBERNETES_YAML, Basis::Kubernetes)),
            reading,
            is_mounted: false,
        }
    }

    pub fn dialect(&self) -> Option<&'static Dialect> {
        self.consumer.as_ref().map(|consumer| consumer.dialect)
    }

    /// How its consumer replaces variables, on top of its format.
    pub fn expander(&self) -> Option<&'static Expander> {
        let consumer = self.consumer.as_ref()?;
        consumer
            .known
            .as_ref()
            .and_then(Recognized::expander)
            .or_else(|| expander_of(consumer.dialect))
    }

    /// How to write the bytes at `range` so that they arrive.
    pub fn advice(&self, range: Range<usize>) -> Option<&'static str> {
        let expander = self.expander().filter(|it| it.has_work_in(&self.text.as_bytes()[range]));
        Some(expander.map_or(self.dialect()?.escaping.advice, |it| it.escaping.advice))
    }

    /// Whether its consumer takes the scalar at `at` for text, even if it looks like a number.
    pub fn keeps_spelling(&self, at: usize) -> bool {
        let known = self.consumer.as_ref().and_then(|it| it.known.as_ref());
        known.zip(self.reading.root()).is_some_and(|(known, root)| {
            known.keeps_spelling(
                &root.path_to(at).segments().into_iter().cloned().collect::<Vec<_>>(),
            )
        })
    }

    pub fn is_read_as(&self, dialect: &Dialect) -> bool {
        self.dialect() == Some(dialect)
    }

    /// Its program and the tree that is checked against that one's settings.
    pub fn settings(&self) -> Option<(&Recognized, &Node)> {
        let consumer = self.consumer.as_ref().filter(|_| self.reading.error.is_none())?;
        let known =
            consumer.known.as_ref().filter(|it| it.reader.dialect == Some(consumer.dialect));
        known.zip(self.reading.root()).filter(|(known, root)| known.knows(root))
    }

    /// Whether users would call it a config file or a script, and want it counted and listed. A
    /// single word in a Secret, a certificate or a plain argument is not one.
    pub fn is_file(&self) -> bool {
        match self.slot {
            Slot::Manifest | Slot::Expanded => false,
            Slot::Nested => self.consumer.is_some() && self.lines() > 1,
            Slot::Script | Slot::Field => true,
            Slot::Entry => {
                let is_pem = self.text.as_bytes().trim_ascii().starts_with(b"-----BEGIN");
                let is_statement =
                    || self.text.as_bytes().trim_ascii().iter().any(|b| b" =".contains(b));
                let is_config = self.lines() > 1
                    || (self.is_mounted && self.name.contains('.') && is_statement());
                self.consumer.is_some() || (is_config && !is_pem)
            }
        }
    }

    /// Blank lines at either end do not count.
    pub fn lines(&self) -> usize {
        memchr::memchr_iter(b'\n', self.text.as_bytes().trim_ascii()).count() + 1
    }

    /// This config as another dialect reads it.
    pub fn read_as(&self, dialect: &'static Dialect) -> Self {
        let consumer = Some(Consumer::new(dialect, Basis::User));
        Self { consumer, reading: (dialect.read)(&self.text), ..self.clone() }
    }
}
