//! The one way from users' text to a report's strings.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use helmloupe_analysis::{Analysis, Secrets};
use helmloupe_text::{SourceFile, Span, Text, length_before};

type Hidden = Rc<[Range<usize>]>;

enum Source<'a> {
    /// Its secrets are worked out only if something is shown.
    Analysis(&'a Analysis),
    Given(Arc<Secrets>),
}

/// Hides secrets and disarms control characters.
pub struct Mask<'a> {
    source: Source<'a>,
    /// Two versions of a file may share a name, so files are told apart by address, and kept alive.
    files: RefCell<FxHashMap<*const SourceFile, (Arc<SourceFile>, Hidden)>>,
    /// With `--show-secrets`, the mask that would have been used without it.
    strict: Option<Box<Mask<'a>>>,
}

impl<'a> Mask<'a> {
    pub fn new(secrets: Arc<Secrets>) -> Self {
        Self { source: Source::Given(secrets), files: RefCell::default(), strict: None }
    }

    /// Without an analysis, what stands after a password-like key is still hidden.
    pub fn of(analysis: Option<&'a Analysis>, show_secrets: bool) -> Self {
        let source = analysis.map_or_else(|| Source::Given(Arc::default()), Source::Analysis);
        Self::from_source(source, show_secrets)
    }

    /// For what is shown of two states: what is secret in either is hidden in both.
    pub fn of_both(before: &Analysis, after: &Analysis, show_secrets: bool) -> Self {
        let secrets = Secrets::clone(before.secrets()).and(after.secrets());
        Self::from_source(Source::Given(Arc::new(secrets)), show_secrets)
    }

    fn from_source(source: Source<'a>, show_secrets: bool) -> Self {
        let strict = Self { source, files: RefCell::default(), strict: None };
        match show_secrets {
            true => {
                Self { strict: Some(Box::new(strict)), ..Self::new(Arc::new(Secrets::shown())) }
            }
            false => strict,
        }
    }

    pub(super) fn shows_secrets(&self) -> bool {
        self.strict.is_some()
    }

    /// For what is stored, and so must not depend on `--show-secrets`.
    pub(super) fn strict(&self) -> &Self {
        self.strict.as_deref().unwrap_or(self)
    }

    pub(super) fn secrets(&self) -> &Secrets {
        match &self.source {
            Source::Analysis(analysis) => analysis.secrets(),
            Source::Given(secrets) => secrets,
        }
    }

    /// A message or a value. Line breaks and tabs stay.
    pub fn text(&self, text: &Text) -> String {
        inert(&self.secrets().show(text))
    }

    /// A message about a place, which may quote what stands there.
    pub fn message(&self, text: &Text, place: Option<&Span>) -> String {
        place.map_or_else(|| self.text(text), |it| inert(&self.secrets().show_about(text, it)))
    }

    /// The first line of a place.
    pub fn line(&self, span: &Span) -> String {
        self.text(&Text::of_file(&span.file).slice(span.file.line_range(span.start().line)))
    }

    /// The name of a resource, a config or a value, on one line.
    pub fn name(&self, name: &str) -> String {
        // A name has no origins, so only a secret that the user supplied can be recognised in it.
        let is_harmless = matches!(self.source, Source::Analysis(analysis)
            if analysis.input.values().is_none_or(|values| values.layers().is_empty()));
        if is_harmless {
            one_line(name)
        } else {
            one_line(&self.secrets().show(&Text::plain(name)))
        }
    }

    pub(super) fn hidden_in_file(&self, file: &Arc<SourceFile>) -> Hidden {
        let find = || (Arc::clone(file), self.secrets().hidden_in_file(file).into());
        Rc::clone(&self.files.borrow_mut().entry(Arc::as_ptr(file)).or_insert_with(find).1)
    }
}

/// Text that cannot steer a terminal or reorder what is around it. Line breaks and tabs stay.
pub fn inert(text: &str) -> String {
    if is_plain(text) {
        return text.into();
    }
    text.chars().map(|c| if matches!(c, '\n' | '\t') { c } else { visible(c) }).collect()
}

/// Like [`inert`], with line breaks and tabs made visible too.
pub(super) fn one_line(text: &str) -> String {
    if is_plain(text) { text.into() } else { text.chars().map(visible).collect() }
}

fn is_plain(text: &str) -> bool {
    length_before(text.as_bytes(), |byte| !(b' '..=b'~').contains(&byte)) == text.len()
}

fn visible(character: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match character {
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + u32::from(character)),
        '\x7f' => Some('␡'),
        // C1 controls, line separators, changes of direction, and what XML cannot hold.
        '\u{80}'..='\u{9f}'
        | '\u{2028}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}'
        | '\u{fffe}'..='\u{ffff}' => None,
        _ => Some(character),
    }
    .unwrap_or(char::REPLACEMENT_CHARACTER)
}
