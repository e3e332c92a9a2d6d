//! The central check: does the consumer read, at a value's place, the value that the user wrote?

use std::cell::LazyCell;
use std::ops::Range;

use super::place::{Fate, Place};
use super::scalars::{Piece, Scalars};
use super::{embedded, intent};
use crate::consumer::Config;
use helmloupe_dialects as dialects;
use helmloupe_formats::Shape;
use helmloupe_text::data::Style;
use helmloupe_text::{Effect, Origin, Placement, Role, Text, TextBuilder};

/// One value at one place of one config.
#[derive(Clone, Debug)]
pub struct Arrival {
    pub origin: Origin,
    /// Its bytes in the config.
    pub range: Range<usize>,
    /// What the consumer gets of it, at the place where it starts.
    pub read: Text,
    pub fate: Fate,
    /// Set if the value is config text, and this is about one password in it.
    pub embedded: Option<Embedded>,
}

#[derive(Clone, Debug)]
pub struct Embedded {
    /// Of the password's setting.
    pub name: Text,
    pub written: Text,
}

impl Arrival {
    /// The value as the template meant to deliver it: its last stage outside any encoding.
    pub fn expected(&self) -> Text {
        if let Some(embedded) = &self.embedded {
            return embedded.written.clone();
        }
        let stages = self.origin.stages();
        let plain = stages.iter().rfind(|(_, encodings)| *encodings == 0);
        Text::with_origin(plain.map_or(&[][..], |(bytes, _)| bytes), Some(self.origin.clone()))
    }
}

/// No dialect changes a bare word, so most values need no closer look.
pub(super) fn may_be_damaged(config: &Config, placement: &Placement<'_>) -> bool {
    let (bytes, range) = (config.text.as_bytes(), placement.range());
    let is_quoted = range.start > 0 && matches!(bytes[range.start - 1], b'"' | b'\'');
    let after_quote = range.start > 1 && matches!(bytes[range.start - 2], b'"' | b'\'' | b'\\');
    let shape = config.dialect().map(|dialect| dialect.shape);
    (is_quoted && (after_quote || shape == Some(Shape::Settings)))
        || !bytes[range].iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte))
}

/// What became of the `wanted` values of a config. `passed_on` tells whether the scalar at an
/// offset is read by yet another consumer. A config that does not parse has no arrivals.
pub fn arrivals(
    config: &Config,
    passed_on: impl Fn(usize) -> bool,
    wanted: impl Fn(&Config, &Placement<'_>) -> bool,
) -> Vec<Arrival> {
    let Some(dialect) = config.dialect().filter(|_| config.reading.error.is_none()) else {
        return Vec::new();
    };
    let scalars = LazyCell::new(|| Scalars::of(config));
    let expansions = LazyCell::new(|| {
        let mut ranges: Vec<_> = config.reading.expansions.iter().map(|it| &it.range).collect();
        ranges.sort_by_key(|range| range.start);
        ranges
    });
    let judge = |placement: Placement<'_>| {
        let (origin, range) = (placement.origin(), placement.range());
        let value = origin.value().filter(|_| origin.artifact().is_none())?;
        // A value that an outer layer already took apart has been judged there.
        let stages = origin.stages();
        let written = placement.bytes();
        stages.iter().any(|(stage, _)| same(stage, &written)).then_some(())?;
        let pieces = scalars.pieces(origin, &range);
        let [first, end] =
            [range.start, range.end].map(|at| expansions.partition_point(|it| it.start < at));
        let expansions = &expansions[first..end];
        let place = Place {
            config,
            dialect,
            value,
            origin,
            range,
            written: &written,
            stages,
            pieces,
            expansions,
        };
        let fate = place.fate(&passed_on);
        let read = match (&fate, place.pieces.first()) {
            (Fate::KeepsQuotes, Some(piece)) => piece.node.text().clone(),
            (Fate::Expanded(_), Some(piece)) => place.expanded(&piece.text),
            (_, piece) => piece.map(|piece| piece.text.clone()).unwrap_or_default(),
        };
        Some(Arrival { origin: origin.clone(), range: place.range, read, fate, embedded: None })
    };
    let placements = || config.text.placements().filter(|placement| wanted(config, placement));
    let mut all: Vec<_> = placements().filter_map(judge).collect();
    let mut passwords = embedded::spoilt_passwords(config);
    passwords.retain(|password| {
        let overlaps =
            |it: &Range<usize>| it.start < password.range.end && password.range.start < it.end;
        placements().any(|it| overlaps(&it.range()))
            && !all.iter().any(|it| it.fate.is_damage() && overlaps(&it.range))
    });
    all.extend(passwords);
    all
}

/// The values that do not arrive intact in YAML that is no part of a render.
pub fn damage_in_yaml(text: &Text) -> Vec<Arrival> {
    let is_special = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"-_./".contains(byte);
    if !text.placements().any(|it| it.bytes().iter().any(is_special)) {
        return Vec::new();
    }
    let config = Config::manifest("", text.clone(), (dialects::KUBERNETES_YAML.read)(text));
    damage(&config, |_| true)
}

/// Those of the [`arrivals`] that are not intact.
pub(super) fn damage(config: &Config, passed_on: impl Fn(usize) -> bool) -> Vec<Arrival> {
    let mut damage = arrivals(config, passed_on, may_be_damaged);
    damage.retain(|arrival| arrival.fate.is_damage());
    damage
}

/// `read` with nothing in the place of each of these variables.
pub(super) fn without_variables<'a>(read: &Text, unset: impl Iterator<Item = &'a [u8]>) -> Text {
    let (mut result, mut done) = (TextBuilder::new(), 0);
    // A `%(name)s` that is still there names nothing, and stays.
    for spelling in unset.filter(|it| !it.starts_with(b"%")) {
        if let Some(offset) = memchr::memmem::find(&read.as_bytes()[done..], spelling) {
            result.push_slice(read, done..done + offset);
            done += offset + spelling.len();
        }
    }
    result.push_slice(read, done..read.len());
    result.finish()
}

/// Equal, but for the line breaks at the end, which block scalars add and remove.
fn same(a: &[u8], b: &[u8]) -> bool {
    let body =
        |bytes: &'_ [u8]| bytes.iter().rposition(|byte| *byte != b'\n').map_or(0, |at| at + 1);
    a[..body(a)] == b[..body(b)]
}

impl Place<'_> {
    fn fate(&self, passed_on: impl Fn(usize) -> bool) -> Fate {
        if let Some(fate) = self.fate_in_comment() {
            return fate;
        }
        if !matches!(self.value.role, Role::String | Role::Key) {
            return Fate::Intact;
        }
        let fate = self.literal_fate(passed_on);
        if fate.is_damage() && intent::is_meant_for_parser(self, &fate) {
            Fate::Interpreted
        } else {
            fate
        }
    }

    /// `read` without the variables that nobody meant, and that are therefore not set.
    fn expanded(&self, read: &Text) -> Text {
        // The kubelet expands only the variables that are set.
        let is_unset = |range: &&&Range<usize>| {
            *self.dialect != dialects::KUBELET && !intent::is_placeholder(self, range)
        };
        let spelling = |range: &&Range<usize>| {
            &self.config.text.as_bytes()[range.start..range.end.min(self.range.end)]
        };
        without_variables(read, self.expansions.iter().filter(is_unset).map(spelling))
    }

    fn comments(&self) -> impl Iterator<Item = &Range<usize>> {
        let comments = &self.config.reading.comments;
        let first = comments.partition_point(|comment| comment.end <= self.range.start);
        comments[first..].iter().take_while(|comment| comment.start < self.range.end)
    }

    fn fate_in_comment(&self) -> Option<Fate> {
        self.comments().next().filter(|comment| comment.start < self.range.start)?;
        let is_live = self.pieces.iter().any(|piece| !piece.text.trim().is_empty());
        let is_url = *self.dialect == dialects::URL;
        Some(if is_live && !is_url { Fate::LeavesComment } else { Fate::InComment })
    }

    /// What becomes of it, if every byte of it was meant to arrive.
    fn literal_fate(&self, passed_on: impl Fn(usize) -> bool) -> Fate {
        let expansions = self.expansions.iter().copied();
        let mut own = expansions.filter(|it| !intent::is_written_by_template(self, it)).peekable();
        if let Some(first) = own.peek().copied() {
            let accident = own.find(|range| !intent::is_placeholder(self, range));
            return Fate::Expanded(accident.unwrap_or(first).clone());
        }
        if intent::is_stray_glob(self) {
            return Fate::Expanded(self.range.clone());
        }
        if let [piece] = &self.pieces[..]
            && let Some(fate) = self.fate_if_whole(piece, passed_on)
        {
            return fate;
        }
        match self.comments().next() {
            Some(comment) => Fate::CutByComment(comment.start),
            None if self.pieces.len() > 1 => Fate::Split,
            None if self.written.trim_ascii().is_empty() => Fate::Intact,
            None => Fate::Changed,
        }
    }

    fn fate_if_whole(&self, piece: &Piece<'_>, passed_on: impl Fn(usize) -> bool) -> Option<Fate> {
        let matching = self.stages.iter().filter(|(stage, _)| same(stage, piece.text.as_bytes()));
        let encodings = matching.map(|(_, encodings)| *encodings).min()?;
        let scalar = piece.node.text().as_bytes();
        let (before, after) = (&scalar[..piece.within.start], &scalar[piece.within.end..]);
        let is_quote = |bytes: &[u8]| matches!(bytes, b"\"" | b"'");
        if is_quote(before) && before == after && intent::quotes_are_stray(self) {
            return (!passed_on(piece.node.range().start))
                .then_some(Fate::KeepsQuotes)
                .or(Some(Fate::Intact));
        }
        // Its own escapes remain if it was escaped twice, or if a space became `+` outside a query.
        let is_its_escape = |(function, _)| match function {
            "urlquery" => *self.dialect == dialects::URL,
            "html" => *self.dialect == dialects::XML,
            _ => false,
        };
        if encodings == 1
            && self.origin.steps().any(is_its_escape)
            && !passed_on(piece.node.range().start)
        {
            return None;
        }
        // The consumer removed an encoder's quotes, but left the escapes that went with them.
        let is_quoting = |(function, _)| {
            matches!(function, "quote" | "printf" | "toJson" | "toRawJson" | "toYaml")
        };
        let half_decoded = encodings > 0
            && self.stages.last().is_some_and(|(_, outermost)| *outermost == encodings)
            && (*self.dialect == dialects::XML
                || piece
                    .node
                    .as_scalar()
                    .is_some_and(|s| matches!(s.style, Style::DoubleQuoted | Style::SingleQuoted)))
            && self
                .origin
                .steps()
                .filter(|step| is_quoting(*step) && step.1 == Effect::Encode)
                .count()
                == 1
            && self
                .origin
                .steps()
                .find(|(_, effect)| *effect == Effect::Encode)
                .is_some_and(is_quoting)
            && same(self.written, piece.text.as_bytes())
            && !before.iter().any(|byte| is_quote(&[*byte]));
        (!half_decoded || passed_on(piece.node.range().start)).then_some(Fate::Intact)
    }
}
