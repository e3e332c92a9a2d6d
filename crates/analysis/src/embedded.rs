//! Passwords inside config text that is given as one value.
//!
//! Such text is written for its parser, so its variables, escapes and comments are taken to be
//! meant. But a password is pasted into it, and may hold the same signs by accident.

use std::ops::Range;

use super::arrival::{Arrival, Embedded, without_variables};
use super::intent::{is_bracketed, is_in_capitals};
use super::place::Fate;
use crate::consumer::Config;
use helmloupe_formats::Shape;
use helmloupe_text::data::{Entry, Node, is_password_like};
use helmloupe_text::{Origin, Role, Text, text};

/// A setting whose name and value both come from one string of the values.
struct Setting<'a> {
    entry: &'a Entry,
    origin: &'a Origin,
    /// Whether its name, or that of a map around it, says that all of it is a credential.
    is_password: bool,
}

pub(super) fn spoilt_passwords(config: &Config) -> Vec<Arrival> {
    let mut found: Vec<_> = expanded(config).chain(cut_short(config)).collect();
    found.dedup_by_key(|it| it.range.start);
    found
}

fn expanded(config: &Config) -> impl Iterator<Item = Arrival> {
    let (bytes, all) = (config.text.as_bytes(), &config.reading.expansions);
    let bare = all.iter().map(|it| &it.range).filter(|it| !is_bracketed(&bytes[(*it).clone()]));
    bare.filter(|_| config.expander().is_some()).filter_map(move |range| {
        let setting = Setting::at(config, range.start)?;
        let (scalar, spelling) = (&setting.entry.value, &bytes[range.clone()]);
        let is_mid_word = bytes[range.start - 1].is_ascii_alphanumeric();
        let is_all_of_it = scalar.text().trim().as_bytes() == spelling;
        let is_meant = is_all_of_it || (is_in_capitals(spelling) && !is_mid_word);
        if is_meant || !(setting.is_password || is_in_login(bytes, scalar, range.start)) {
            return None;
        }
        let within = all.iter().map(|it| &it.range).filter(|it| scalar.range().contains(&it.start));
        let unset = within.map(|it| &bytes[it.clone()]).filter(|it| !is_bracketed(it));
        let read = without_variables(scalar.text(), unset);
        Some(setting.spoilt(
            scalar.range(),
            scalar.text().clone(),
            read,
            Fate::Expanded(range.clone()),
        ))
    })
}

/// `password = larch#77`. Whoever means a comment leaves a space before it.
fn cut_short(config: &Config) -> impl Iterator<Item = Arrival> {
    let has_settings = config.dialect().is_some_and(|it| it.shape == Shape::Settings);
    let comments = config.reading.comments.iter().filter(move |it| has_settings && it.len() > 1);
    comments.filter_map(|comment| {
        let last = comment.start.checked_sub(1)?;
        let is_joined = |at: usize| !config.text.as_bytes()[at].is_ascii_whitespace();
        (is_joined(last) && is_joined(comment.start + 1)).then_some(())?;
        let setting = Setting::at(config, last).filter(|it| it.is_password)?;
        let scalar = &setting.entry.value;
        let spelling = &config.text.as_bytes()[scalar.range()];
        if matches!(spelling, [open @ (b'"' | b'\'' | b'`'), .., close] if open == close) {
            return None;
        }
        let written = text![scalar.text(), config.text.slice(comment.clone())];
        let (range, fate) = (scalar.range().start..comment.end, Fate::CutByComment(comment.start));
        Some(setting.spoilt(range, written, scalar.text().clone(), fate))
    })
}

/// Between the `://` and the `@` of an address.
fn is_in_login(bytes: &[u8], scalar: &Node, at: usize) -> bool {
    let (before, after) = (&bytes[scalar.range().start..at], &bytes[at..scalar.range().end]);
    let login = memchr::memmem::rfind(before, b"://").map(|start| &before[start + 3..]);
    login.is_some_and(|it| it.contains(&b':') && !it.contains(&b'/')) && after.contains(&b'@')
}

impl<'a> Setting<'a> {
    fn at(config: &'a Config, at: usize) -> Option<Self> {
        let origin = config.text.origin_at(at).filter(|it| it.artifact().is_none())?;
        let value = origin.value().filter(|it| it.role == Role::String)?;
        let mut node = config.reading.documents.iter().find(|it| it.range().contains(&at))?;
        let (mut innermost, mut is_under_secrets) = (None, false);
        while node.as_scalar().is_none() {
            if let Some(entry) = node.entry_over(at) {
                is_under_secrets |= entry.name() == "secureJsonData";
                (node, innermost) = (&entry.value, Some(entry));
            } else {
                node = &node.items()[node.item_over(at)?];
            }
        }
        let entry = innermost.filter(|it| it.value.as_scalar().is_some())?;
        let is_same_text = entry
            .name()
            .origin_at(0)?
            .value()
            .is_some_and(|it| it.role == Role::String && it.path == value.path);
        let name = entry.name().to_str();
        let is_password = is_under_secrets
            || is_password_like(&name)
            || name.eq_ignore_ascii_case("authorization");
        (is_same_text && entry.value.range().contains(&at)).then_some(Self {
            entry,
            origin,
            is_password,
        })
    }

    fn spoilt(&self, range: Range<usize>, written: Text, read: Text, fate: Fate) -> Arrival {
        let embedded = Some(Embedded { name: self.entry.name().clone(), written });
        Arrival { origin: self.origin.clone(), range, read, fate, embedded }
    }
}
