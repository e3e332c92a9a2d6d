//! Names that the table lacks, and what was probably meant.

use super::{Checker, Setting};
use crate::table::Field;
use crate::{Certainty, Hint, Outcome, Problem};
use helmloupe_dialects::NGINX;
use helmloupe_text::Text;

const LEAST_LIKENESS: f64 = 0.72;
/// Comparing takes time in proportion to both lengths, and no name is this long.
const LONGEST_NAME: usize = 120;
/// A config of so many faults is not worth the search for more hints.
const MOST_HINTS: usize = 200;

fn folded(name: &str) -> String {
    name.chars().filter(|c| !"-_.".contains(*c)).map(|c| c.to_ascii_lowercase()).collect()
}

/// Whether two names differ only in case and separators, and at most one letter. Short names and
/// other digits more often mean another thing.
pub fn is_slip(typed: &str, known: &str) -> bool {
    let (typed, known) = (folded(typed), folded(known));
    let digits = |name: &str| name.matches(char::is_numeric).collect::<String>();
    typed == known
        || (known.len() > 3
            && digits(&typed) == digits(&known)
            && strsim::osa_distance(&typed, &known) == 1)
}

pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let own = Some(folded(typed)).filter(|it| it.len() < LONGEST_NAME)?;
    let likeness = |name: &'a str| {
        let other = folded(name);
        let distance = strsim::osa_distance(&own, &other) as f64;
        (1.0 - distance / own.len().max(other.len()).max(1) as f64, name)
    };
    let near = known.into_iter().filter(|it| it.len().abs_diff(typed.len()) <= typed.len() / 2 + 1);
    let (best, name) = near.map(likeness).min_by(|a, b| b.0.total_cmp(&a.0))?;
    (best >= LEAST_LIKENESS).then_some(name)
}

impl<'a> Checker<'a> {
    pub fn unknown_setting(&mut self, within: &'static str, setting: Setting<'_>) {
        let Some(outcome) = self.style.unknown else { return };
        if self.is_opaque(setting.key) {
            return;
        }
        let (hint, is_near) = self.hint(within, setting.name(), true);
        self.note_unknown_value(within, setting, hint.as_ref());
        // A table of what a program ignores is never known to be whole.
        let is_open = self.style.has_plugins || outcome == Outcome::Ignored;
        let certainty = match hint {
            Some(Hint::Since(_) | Hint::Until(_) | Hint::OnlyIn(_))
                if outcome != Outcome::Ignored =>
            {
                self.certainty()
            }
            _ if is_open => self.certainty_of_lack(is_near).min(near_or_not(is_near)),
            _ => self.certainty_of_lack(is_near),
        };
        let problem = Problem::Unknown { noun: "setting", name: setting.key.text().clone(), hint };
        self.add(setting.key.range(), problem, outcome, certainty);
    }

    fn note_unknown_value(&mut self, within: &str, setting: Setting<'_>, hint: Option<&Hint>) {
        let meant = match hint {
            Some(Hint::Meant(name)) => Some(name.clone()),
            _ => None,
        };
        let fields = self.look_up(&self.with_parts(within, true), meant.as_deref().unwrap_or(""));
        let arguments = setting.value.items().iter().skip(usize::from(self.has_statements()));
        for word in arguments.chain([setting.value]).map(|it| it.text().clone()) {
            match fields.iter().any(|field| field.is_secret) {
                true => self.noted.secrets.push(word),
                false => self.noted.unknown.push((word, meant.clone())),
            }
        }
    }

    /// For a name that only a pattern of the present type took.
    pub fn unknown_here(&mut self, setting: Setting<'_>) {
        self.unknown_setting(self.here(), setting);
    }

    pub fn here(&self) -> &'static str {
        self.way.last().copied().unwrap_or_default()
    }

    /// Where the table is known to lack many names.
    pub fn unknown_if_slip(&mut self, within: &'static str, setting: Setting<'_>) {
        if let (hint @ Some(Hint::Meant(_)), true) = self.hint(within, setting.name(), false)
            && let Some(outcome) = self.style.unknown
        {
            self.note_unknown_value(within, setting, hint.as_ref());
            let problem =
                Problem::Unknown { noun: "setting", name: setting.key.text().clone(), hint };
            self.add(setting.key.range(), problem, outcome, Certainty::Likely);
        } else {
            self.pass_over(setting);
        }
    }

    /// For the name of a plugin, in a table that has all that the program's own image has.
    pub fn unknown_plugin(&mut self, within: &'static str, name: Setting<'_>) {
        let (hint, is_near) = self.hint(within, name.text(), false);
        if (is_near || self.is_covered()) && !self.is_opaque(name.value) {
            let problem =
                Problem::Unknown { noun: "plugin", name: name.value.text().clone(), hint };
            self.add(name.value.range(), problem, self.style.invalid, Certainty::Likely);
        } else {
            self.pass_over(Setting { key: name.value, ..name });
        }
    }

    /// For a name that is known to belong under another.
    pub fn misplaced(&mut self, setting: Setting<'_>, place: &str) {
        let (name, hint) = (setting.key.text().clone(), Some(Hint::Inside(place.into())));
        let (problem, outcome) =
            (Problem::Unknown { noun: "setting", name, hint }, self.style.unknown);
        self.add(setting.key.range(), problem, outcome.unwrap_or_default(), self.certainty());
    }

    /// For a name inside a value, such as a function's. `within` is the type that lists them.
    pub fn unknown_name(
        &mut self,
        noun: &'static str,
        within: &'static str,
        name: Text,
        range: std::ops::Range<usize>,
    ) {
        let (hint, is_near) = self.hint(within, &name.to_str(), false);
        let certainty = self.certainty_of_lack(is_near);
        self.add(range, Problem::Unknown { noun, name, hint }, self.style.invalid, certainty);
    }

    /// The rule on a table's age.
    pub fn certainty_of_lack(&self, is_near: bool) -> Certainty {
        if self.is_covered() { Certainty::Certain } else { near_or_not(is_near) }
    }

    fn all_fields(&self, within: &str) -> impl Iterator<Item = &'a Field> + use<'a> {
        self.with_parts(within, true).into_iter().flat_map(|it| &it.fields)
    }

    pub fn has_field(&self, within: &str, name: &str) -> bool {
        self.fields_named(within, name).iter().any(|it| !it.is_pattern)
    }

    /// With whether it is one slip away: of a letter, or of a level.
    fn hint(&self, within: &'static str, name: &str, is_setting: bool) -> (Option<Hint>, bool) {
        if self.faults.len() > MOST_HINTS {
            return (None, false);
        }
        if let Some(hint) = self.in_other_version(within, name) {
            return (Some(hint), false);
        }
        if is_setting && self.dialect == Some(&NGINX) {
            let mut others: Vec<_> =
                self.table.names().filter(|it| self.has_field(it, name)).collect();
            others.sort_unstable();
            if !others.is_empty() {
                return (Some(Hint::OnlyIn(others)), true);
            }
        }
        let known = self.all_fields(within).filter(|it| !it.is_pattern && self.has_in_version(it));
        let meant = closest(name, known.map(|it| it.name));
        let is_near = meant.is_some_and(|meant| is_slip(name, meant));
        match self.on_other_level(within, name).filter(|_| is_setting) {
            // A newer version may have given the name to this level too.
            Some(hint) => {
                let is_ignored = self.style.unknown == Some(Outcome::Ignored);
                (Some(hint), is_near || (!self.is_newer() && !is_ignored))
            }
            None => (meant.map(|meant| Hint::Meant(meant.into())), is_near),
        }
    }

    fn in_other_version(&self, within: &str, name: &str) -> Option<Hint> {
        let version = self.version?;
        let same = || self.all_fields(within).filter(|it| self.is_same_name(it.name, name));
        let later = same().find(|it| version.is_before(it.versions));
        let earlier = || same().filter(|it| it.versions.is_before(version)).last();
        later
            .map(|it| Hint::Since(it.versions.start()))
            .or_else(|| earlier().map(|it| Hint::Until(it.versions.end())))
    }

    fn on_other_level(&self, within: &str, name: &str) -> Option<Hint> {
        let holds_it = |field: &&Field| {
            field.kind.inner_type().is_some_and(|inner| self.has_field(inner, name))
                && self.has_in_version(field)
        };
        let outer = self.way.iter().rev().nth(1).filter(|outer| self.has_field(outer, name));
        let mut inner = self.all_fields(within).filter(holds_it);
        match (inner.next(), inner.next()) {
            (Some(only), None) => Some(Hint::Inside(only.name.into())),
            _ => outer.map(|_| Hint::Outside),
        }
    }
}

fn near_or_not(is_near: bool) -> Certainty {
    if is_near { Certainty::Likely } else { Certainty::Possible }
}
