//! Every style. Only the terminal's own sixteen colours are used, and never as a background, so
//! that light and dark themes both work. Each meaning also has a sign or an attribute of its own.

use ratatui::style::{Color, Style};
use ratatui::text::Span;

use helmloupe_lint::finding::Severity;
use helmloupe_text::{Layer, Origin};

pub const PLAIN: Style = Style::new();
pub const DIM: Style = Style::new().dim();
pub const BOLD: Style = Style::new().bold();
pub const ACCENT: Style = Style::new().fg(Color::Cyan);
pub const KEY: Style = ACCENT;
pub const GOOD: Style = Style::new().fg(Color::Green);
pub const BAD: Style = Style::new().fg(Color::Red);
pub const CAUTION: Style = Style::new().fg(Color::Yellow);
/// What lies under an overlay.
pub const FADED: Style = DIM.fg(Color::Reset).not_bold().not_reversed();
pub const SELECTED: Style = Style::new().reversed();
pub const MATCH: Style = Style::new().fg(Color::Yellow).reversed().not_dim();

pub fn severity(severity: Severity) -> Style {
    match severity {
        Severity::Error => BAD,
        Severity::Warning => CAUTION,
        Severity::Note => Style::new().fg(Color::LightBlue),
    }
}

/// What some bytes of the output are. Of two marks on one byte, the later here is drawn on top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Comment,
    Note,
    Fallback,
    Changed,
    Warning,
    Error,
}

impl Mark {
    pub const ALL: [Self; 6] =
        [Self::Error, Self::Warning, Self::Note, Self::Fallback, Self::Comment, Self::Changed];

    pub fn of(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::Error,
            Severity::Warning => Self::Warning,
            Severity::Note => Self::Note,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Comment => "comment",
            Self::Fallback => "fallback",
            Self::Changed => "last edit",
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }

    /// What stands in the gutter.
    pub fn sign(self) -> Span<'static> {
        let sign = match self {
            Self::Comment => "#",
            Self::Fallback => "◇",
            Self::Changed => "▎",
            Self::Note => "○",
            Self::Warning => "▲",
            Self::Error => "✗",
        };
        Span::styled(sign, self.style().not_underlined().not_italic())
    }

    pub fn style(self) -> Style {
        match self {
            Self::Comment => DIM.fg(Color::Reset).italic(),
            Self::Fallback => Provenance::Fallback.style(),
            Self::Changed => GOOD.bold().not_dim(),
            Self::Note => severity(Severity::Note).underlined().not_dim(),
            Self::Warning => CAUTION.bold().underlined().not_dim(),
            Self::Error => BAD.bold().underlined().not_dim(),
        }
    }
}

/// Who supplied some bytes of the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    Yours,
    Default,
    Fallback,
    Template,
    Unstable,
}

impl Provenance {
    pub const ALL: [Self; 5] =
        [Self::Yours, Self::Default, Self::Fallback, Self::Template, Self::Unstable];

    pub fn of(origin: Option<&Origin>) -> Self {
        match origin {
            None => Self::Template,
            Some(origin) if origin.is_unstable() => Self::Unstable,
            Some(origin) if origin.is_fallback() => Self::Fallback,
            Some(origin) => match origin.values().as_slice() {
                [] => Self::Template,
                values if values.iter().any(|value| value.layer == Layer::User) => Self::Yours,
                _ => Self::Default,
            },
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Yours => "yours",
            Self::Default => "default",
            Self::Fallback => "fallback",
            Self::Template => "template",
            Self::Unstable => "unstable",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Yours => "A value that you set",
            Self::Default => "A value from the chart's values.yaml",
            Self::Fallback => "Stands in for a value that is empty or not set",
            Self::Template => "The template's own text",
            Self::Unstable => "Random, or from the clock: it differs in every render",
        }
    }

    pub fn style(self) -> Style {
        match self {
            Self::Yours => GOOD.bold(),
            Self::Default => ACCENT.underlined(),
            Self::Fallback => Style::new().fg(Color::Magenta).italic().not_dim(),
            Self::Template => DIM,
            Self::Unstable => CAUTION.crossed_out(),
        }
    }

    pub fn label(self) -> Span<'static> {
        Span::styled(self.name(), self.style())
    }
}
