//! Strings, numbers, switches and choices.

use super::faults::is_made_up;
use super::{Checker, Setting, closest, is_slip};
use crate::catalog::Scalars;
use crate::placeholder::may_be_replaced;
use crate::table::Kind;
use crate::{Problem, units};
use helmloupe_formats::GO_YAML_V3;
use helmloupe_text::data::Type;

impl Checker<'_> {
    pub(super) fn scalar(&mut self, kind: &Kind, setting: Setting<'_>) {
        let (text, read) = (setting.text(), setting.value.kind().unwrap_or(Type::Null));
        let is_text = self.style.scalars == Scalars::Text;
        // Programs grow stricter, so one that is older than its table may take more.
        let is_strict = self.style.scalars == Scalars::Strict && !self.is_older();
        let is_among = |words: &str| words.split(',').any(|word| word.eq_ignore_ascii_case(text));
        let fits = match kind {
            Kind::String if is_strict && read != Type::String => {
                return self.invalid(setting, "a string, so this needs quotes");
            }
            Kind::String => true,
            _ if is_text && text.is_empty() && !self.has_statements() => true,
            Kind::Bool if matches!(read, Type::Bool(_)) => true,
            Kind::Bool if is_text => {
                let words: Vec<_> = self.style.booleans.split(',').take(2).collect();
                return self.expect(setting, is_among(self.style.booleans), words.join(" or "));
            }
            Kind::Bool if is_strict => false,
            // It keeps YAML 1.1's words for a field that is known to be a bool.
            Kind::Bool => self.dialect == Some(&GO_YAML_V3) && is_among("y,n,yes,no,on,off"),
            Kind::Int(range) => {
                let spelt = || units::integer(text).filter(|_| is_text);
                let number = match read {
                    Type::Int(number) => Some(number.into()),
                    _ => read.number().map(|it| it as i128).or_else(spelt),
                };
                number.is_some_and(|number| range.contains(&number))
            }
            Kind::Float => read.number().is_some() || (is_text && text.parse::<f64>().is_ok()),
            Kind::OneOf { words, any_case } => return self.one_of(setting, words, *any_case),
            _ => false,
        };
        if !fits {
            let is_number =
                matches!(kind, Kind::Int(_) | Kind::Float) && text.parse::<f64>().is_ok();
            let is_bool = matches!(kind, Kind::Bool) && is_among("true,false");
            let is_quoted = !is_text && read == Type::String && (is_number || is_bool);
            let quotes = if is_quoted { ", without quotes" } else { "" };
            self.invalid(setting, format!("{}{quotes}", kind.description()));
        }
    }

    /// `words` are separated by commas. Versions add to them, as they add settings.
    pub fn one_of(&mut self, setting: Setting<'_>, words: &'static str, any_case: bool) {
        let text = setting.text();
        let is_it = |word: &str| word == text || (any_case && word.eq_ignore_ascii_case(text));
        // Among choices such as `NO_ZERO_DATE`, a word in capitals is no mark to be replaced.
        let has_marks = words.split(',').any(may_be_replaced);
        let is_word = text.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
        let is_judged =
            has_marks && is_word && !text.starts_with('_') && !is_made_up(setting.value);
        if text.is_empty()
            || words.split(',').any(is_it)
            || (self.is_opaque(setting.value) && !is_judged)
        {
            return;
        }
        let meant = closest(text, words.split(','));
        let certainty = match self.is_newer() {
            true => self.certainty_of_lack(meant.is_some_and(|meant| is_slip(text, meant))),
            false => self.certainty(),
        };
        let problem = Problem::Invalid {
            setting: setting.key.text().clone(),
            value: Some(setting.value.text().clone()),
            expected: Kind::OneOf { words, any_case }.description().into(),
            meant: meant.map(Into::into),
        };
        self.add(setting.value.range(), problem, self.style.invalid, certainty);
    }
}
