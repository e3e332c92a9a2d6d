//! The names in a map.

use super::{Checker, Setting};
use crate::catalog::Names;
use crate::pattern::fits;
use crate::table::{Field, Kind, Type};
use helmloupe_text::data::Node;

impl<'a> Checker<'a> {
    pub fn has_in_version(&self, field: &Field) -> bool {
        // Outside the table, any of its versions may be the closest.
        !self.is_covered() || self.version.is_none_or(|version| field.versions.overlaps(version))
    }

    /// A type and those that it includes, in this version or in any.
    pub fn with_parts(&self, name: &str, any_version: bool) -> Vec<&'a Type> {
        let mut all = Vec::from_iter(self.table.get(name));
        let mut at = 0;
        while let Some(&whole) = all.get(at) {
            for part in whole.parts.iter().filter(|it| any_version || self.has_in_version(it)) {
                if let Kind::Type(name) = part.kind
                    && let Some(part) = self.table.get(name)
                    && !all.iter().any(|known| std::ptr::eq(*known, part))
                {
                    all.push(part);
                }
            }
            at += 1;
        }
        all
    }

    pub fn is_same_name(&self, known: &str, name: &str) -> bool {
        let names = self.style.names;
        known.len() == name.len()
            && known.bytes().zip(name.bytes()).all(|(a, b)| names.fold(a) == names.fold(b))
    }

    /// What this version has under a name. A pattern counts only where no field has the very name.
    pub fn look_up(&self, types: &[&'a Type], name: &str) -> Vec<&'a Field> {
        let all = || types.iter().flat_map(|it| &it.fields);
        let exact = all().filter(|it| self.is_same_name(it.name, name) && self.has_in_version(it));
        let exact: Vec<_> = exact.collect();
        if !exact.is_empty() {
            return exact;
        }
        let folded = (self.style.names != Names::Exact).then(|| name.to_ascii_lowercase());
        let name = folded.as_deref().unwrap_or(name);
        let fitting = all().filter(|it| it.is_pattern && self.has_in_version(it));
        let fitting: Vec<_> = fitting.filter(|it| fits(it.name, name)).collect();
        let longest = fitting.iter().map(|it| it.name.len()).max();
        fitting.into_iter().filter(|it| Some(it.name.len()) == longest).collect()
    }

    /// The same, within one type.
    pub fn fields_named(&self, within: &str, name: &str) -> Vec<&'a Field> {
        self.look_up(&self.with_parts(within, false), name)
    }

    pub(super) fn fields(&mut self, name: &'static str, setting: Setting<'_>) {
        if !setting.value.is_null() || self.way.is_empty() {
            let members = self.members(setting.value);
            self.members_of(name, setting, &members, Self::value);
            self.required(name, setting);
        }
    }

    /// Checks each member by its field's kind, and then runs the type's checks on the whole.
    pub fn members_of(
        &mut self,
        name: &'static str,
        whole: Setting<'_>,
        members: &[Setting<'_>],
        check: fn(&mut Self, &Kind, Setting<'_>),
    ) {
        let (types, outer) = (self.with_parts(name, false), self.style);
        if let Some(own) = types.first() {
            self.style.unknown = own.unknown.or(outer.unknown);
            self.style.invalid = own.invalid.unwrap_or(outer.invalid);
            self.style.has_plugins &= !own.is_closed;
        }
        self.way.push(name);
        let mut single = Vec::new();
        for &member in members {
            let fields = self.look_up(&types, member.name());
            if fields.iter().any(|field| field.is_secret) {
                self.keep_secret(member);
            } else if self.table.tells_secrets() && fields.iter().any(|field| !field.is_pattern) {
                let scalars = member.value.items().iter().chain([member.value]);
                let scalars = scalars.filter(|it| it.as_scalar().is_some());
                self.noted.plain.extend(scalars.map(|it| it.text().clone()));
            }
            match &fields[..] {
                [] => self.unknown_setting(name, member),
                [field] => {
                    single.extend(field.is_single.then_some(member.key));
                    let outcome = field.invalid.unwrap_or(self.style.invalid);
                    self.with_outcome(outcome, |checker| check(checker, &field.kind, member));
                }
                fields => self.either(&mut fields.iter().map(|it| &it.kind), member, check),
            }
        }
        self.unique(if self.has_statements() { "directive" } else { "setting" }, single);
        for part in types.iter().flat_map(|it| &it.parts) {
            if let Kind::Check(check, argument) = part.kind
                && self.holds_in_version(part)
            {
                let outcome = part.invalid.unwrap_or(self.style.invalid);
                self.with_outcome(outcome, |checker| check.run(checker, whole, argument));
            }
        }
        self.way.pop();
        self.style = outer;
    }

    /// A demand holds for an unknown version only if the newest one makes it.
    fn holds_in_version(&self, field: &Field) -> bool {
        let version = self.version.or(self.covered.map(|all| all.end()));
        version.is_none_or(|version| field.versions.overlaps(version))
    }

    pub(super) fn required(&mut self, name: &str, setting: Setting<'_>) {
        for field in self.with_parts(name, false).into_iter().flat_map(|it| &it.fields) {
            let is_it = |it: Setting<'_>| self.is_same_name(field.name, it.name()) && it.is_set();
            if field.is_required && self.holds_in_version(field) && !setting.entries().any(is_it) {
                let outcome = field.invalid.unwrap_or(self.style.invalid);
                self.with_outcome(outcome, |it| it.missing(setting, format!("`{}`", field.name)));
            }
        }
    }

    /// Whether at least half of the outermost names are the program's.
    pub fn looks_familiar(&self) -> bool {
        let (root, kind) = match self.root_kind() {
            Kind::List(item) => (self.root.items().first(), *item),
            kind => (Some(self.root), kind),
        };
        let Some(root) = root else { return false };
        let Kind::Type(name) = kind else { return true };
        let names: Vec<_> = match self.has_statements() {
            true => root.items().iter().filter_map(|it| it.items().first()).collect(),
            false => root.entries().iter().map(|it| &it.key).collect(),
        };
        let types = self.with_parts(name, true);
        let is_known =
            |name: &&&Node| !self.look_up(&types, name.as_str().unwrap_or("")).is_empty();
        !names.is_empty() && 2 * names.iter().filter(is_known).count() >= names.len()
    }
}
