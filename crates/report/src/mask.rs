//! The one way from users' text to a report's strings.

use std::ops::Range;
use std::sync::Arc;

use helmloupe_analysis::consumer::Config;
use helmloupe_analysis::{Analysis, MASK, Secrets};
use helmloupe_text::{Span, Text, length_before};

enum Source<'a> {
    /// Its secrets are worked out only if something is shown.
    Analysis(&'a Analysis),
    Given(Arc<Secrets>),
}

/// Hides secrets and disarms control characters.
pub struct Mask<'a> {
    source: Source<'a>,
    /// With `--show-secrets`, the mask that would have been used without it.
    strict: Option<Box<Mask<'a>>>,
}

impl<'a> Mask<'a> {
    pub fn new(secrets: Arc<Secrets>) -> Self {
        Self { source: Source::Given(secrets), strict: None }
    }

    /// Without an analysis, what name and shape give away is still hidden.
    pub fn of(analysis: Option<&'a Analysis>, show_secrets: bool) -> Self {
        let source = analysis.map_or_else(|| Source::Given(Arc::default()), Source::Analysis);
        Self::from_source(source, show_secrets)
    }

    /// For a release that has no analysis, and takes these texts from among secrets.
    pub fn of_kept(texts: &[Text], show_secrets: bool) -> Self {
        Self::from_source(Source::Given(Arc::new(Secrets::of_kept(texts))), show_secrets)
    }

    /// For what is shown of two states: what is secret in either is hidden in both.
    pub fn of_both(before: &Analysis, after: &Analysis, show_secrets: bool) -> Self {
        let secrets = Secrets::of_both(before, after);
        Self::from_source(Source::Given(Arc::new(secrets)), show_secrets)
    }

    fn from_source(source: Source<'a>, show_secrets: bool) -> Self {
        let strict = Self { source, strict: None };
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

    /// YAML or a config, in which a key may give a secret away.
    pub fn config(&self, text: &Text) -> String {
        inert(&self.secrets().show_config(text))
    }

    pub fn part_of(&self, config: &Config, part: Range<usize>) -> String {
        let hidden = self.secrets().hidden_in_config(&config.text, &config.reading);
        masked_part(config.text.as_bytes(), part, &hidden)
    }

    /// The first line of a place.
    pub fn line(&self, span: &Span) -> String {
        let line = span.file.line_range(span.start().line);
        let hidden = self.secrets().hidden_near(&span.file, &line);
        masked_part(span.file.bytes(), line, &hidden)
    }

    /// The name of a resource, a config or a value, on one line.
    pub fn name(&self, name: &str) -> String {
        // A name has no origins, so only its shape or a secret that the user supplied can tell.
        let secrets = match &self.source {
            Source::Analysis(analysis) => analysis.users_secrets(),
            Source::Given(secrets) => secrets,
        };
        one_line(&secrets.show(&Text::plain(name)))
    }
}

/// The first of `hidden`, which is in order and apart, that ends after `at`, and those after it.
pub(super) fn from(hidden: &[Range<usize>], at: usize) -> &[Range<usize>] {
    &hidden[hidden.partition_point(|secret| secret.end <= at)..]
}

/// A part of `bytes` with a mask on each line of what is hidden, so that lines keep their numbers.
pub fn masked_part(bytes: &[u8], part: Range<usize>, hidden: &[Range<usize>]) -> String {
    let mut shown = String::new();
    let mut done = part.start;
    for secret in from(hidden, part.start).iter().take_while(|it| it.start < part.end) {
        let (start, end) = (secret.start.max(done), secret.end.min(part.end));
        if start < end {
            let masks: Vec<_> = bytes[start..end]
                .split(|byte| *byte == b'\n')
                .map(|line| if line.is_empty() { "" } else { MASK })
                .collect();
            shown += &String::from_utf8_lossy(&bytes[done..start]);
            shown += &masks.join("\n");
            done = end;
        }
    }
    shown += &String::from_utf8_lossy(&bytes[done..part.end]);
    inert(&shown.replace("\r\n", "\n"))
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
