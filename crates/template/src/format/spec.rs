//! One directive of `printf`.

/// A verb and what was written between it and its `%`.
#[derive(Clone, Copy, Default)]
#[expect(clippy::struct_excessive_bools, reason = "these are the independent flags of printf")]
pub struct Spec {
    pub verb: char,
    pub plus: bool,
    pub minus: bool,
    pub sharp: bool,
    pub space: bool,
    pub zero: bool,
    pub is_complaint: bool,
    pub width: usize,
    pub precision: Option<usize>,
}

impl Spec {
    pub fn of(verb: char) -> Self {
        Self { verb, ..Self::default() }
    }

    /// `%v` as Go's complaints about a verb use it, where `+` and `#` keep their plain meanings.
    pub fn complaining(self) -> Self {
        Self { verb: 'v', is_complaint: true, ..self }
    }

    /// Whether `+` and `#` shape a number, and do not ask `%v` for names or Go's syntax.
    pub fn has_plain_flags(self) -> bool {
        self.verb != 'v' || self.is_complaint
    }

    /// `%v` or `%d` with nothing that shapes a number.
    pub fn is_bare_number(self) -> bool {
        let is_shaped = self.plus || self.sharp || self.space || self.precision.is_some();
        matches!(self.verb, 'v' | 'd') && self.width == 0 && !is_shaped
    }

    /// `%#v`.
    pub fn is_go_syntax(self) -> bool {
        self.sharp && !self.has_plain_flags()
    }
}
