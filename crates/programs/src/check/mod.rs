//! The one checker of settings. It walks a config's tree beside the program's table.
//!
//! Nothing is said of a stand-in, a random value, or text that is filled in later.

mod directives;
mod faults;
mod fields;
mod hints;
mod scalars;
mod setting;

pub use hints::{closest, is_slip};
pub use setting::Setting;

use crate::catalog::{Scalars, Settings, Style};
use crate::table::{Kind, Table};
use crate::{Examined, Fault, Outcome, Recognized, Versions};
use helmloupe_formats::{Dialect, Shape};
use helmloupe_text::Text;
use helmloupe_text::data::Node;

pub struct Checker<'a> {
    pub table: &'a Table,
    pub style: Style,
    /// `None` for the fields of a custom resource.
    pub dialect: Option<&'static Dialect>,
    /// The whole config.
    pub root: &'a Node,
    root_kind: &'static str,
    pub source: &'a Text,
    /// Those of the containers that mount it, in lower case and without dashes. None may be known.
    pub flags: &'a [String],
    version: Option<Versions>,
    covered: Option<Versions>,
    /// The types of the maps around the present one, and its own.
    way: Vec<&'static str>,
    faults: Vec<Fault>,
    /// All but the faults.
    noted: Examined,
}

impl<'a> Checker<'a> {
    pub fn new(by: &'a Recognized, source: &'a Text, root: &'a Node) -> Option<Self> {
        let Some(Settings::Table { program, root: root_kind }) = &by.reader.settings else {
            return None;
        };
        Some(Self {
            table: program.table(),
            style: by.reader.style,
            dialect: by.reader.dialect,
            root,
            root_kind,
            source,
            flags: &by.flags,
            version: by.version,
            covered: program.covered,
            way: Vec::new(),
            faults: Vec::new(),
            noted: Examined::default(),
        })
    }

    pub fn root_kind(&self) -> Kind {
        Kind::named(self.root_kind)
    }

    pub fn run(mut self) -> Examined {
        let key = Node::null(0..0);
        self.value(&self.root_kind(), Setting { key: &key, value: self.root });
        self.faults.sort_by_key(|fault| fault.range.start);
        // An alias repeats a fault, and a check may find what the table found.
        self.faults.dedup_by(|a, b| a.range == b.range && faults::are_alike(a, b));
        Examined { faults: self.faults, ..self.noted }
    }

    /// Checks a part that the program hands to the code of another, whose config is `name`.
    pub fn as_config(&mut self, name: &str, part: Setting<'_>) {
        let by = crate::named(name).expect("a test reads every kind");
        let examined = by.examine(self.source, part.value);
        self.faults.extend(examined.faults);
        self.noted.secrets.extend(examined.secrets);
        self.noted.plain.extend(examined.plain);
        self.noted.unknown.extend(examined.unknown);
        self.noted.passed_over.extend(examined.passed_over);
    }

    /// Notes that nothing is known of a setting, so that the config is not said to be checked.
    pub fn pass_over(&mut self, setting: Setting<'_>) {
        self.noted.passed_over.push(setting.key.text().clone());
    }

    /// Whether the version is known to be older than `first`, such as `3.0`.
    pub fn is_before(&self, first: &str) -> bool {
        self.version.zip(Versions::of_tag(first)).is_some_and(|(own, it)| own.is_before(it))
    }

    /// Whether the version is known to be `first` or newer.
    pub fn is_since(&self, first: &str) -> bool {
        self.version.is_some() && !self.is_before(first)
    }

    pub fn has_flag(&self, part: &str) -> bool {
        self.flags.iter().any(|flag| flag.contains(part))
    }

    pub fn keep_secret(&mut self, setting: Setting<'_>) {
        self.noted.secrets.push(setting.value.text().clone());
    }

    fn has_statements(&self) -> bool {
        self.dialect.is_some_and(|dialect| dialect.shape == Shape::Statements)
    }

    pub fn value(&mut self, kind: &Kind, setting: Setting<'_>) {
        let node = setting.value;
        if node.is_null() && !matches!(kind, Kind::Type(_)) {
            return;
        }
        let is_loose = self.style.scalars == Scalars::Text;
        match kind {
            Kind::Any if holds_settings(node) => self.pass_over(setting),
            Kind::Any | Kind::Data => {}
            Kind::Either(both) => self.either(&mut both.iter(), setting, Self::value),
            Kind::Type(name) if self.has_statements() => self.directives(name, setting),
            Kind::Type(name) if node.is_map() || node.is_null() => self.fields(name, setting),
            Kind::List(item) if node.is_list() => {
                for value in node.items() {
                    self.item(item, Setting { value, ..setting });
                }
            }
            Kind::List(item)
                if self.style.scalars != Scalars::Typed && node.as_scalar().is_some() =>
            {
                if !node.text().as_bytes().contains(&b',') && !node.text().is_empty() {
                    self.value(item, setting);
                }
            }
            Kind::Map(item) if node.is_map() => {
                self.members(node).into_iter().for_each(|member| self.value(item, member));
            }
            Kind::Map(_) | Kind::Type(_)
                if is_loose && matches!(node.as_str(), Some("" | "true" | "false")) => {}
            Kind::Check(check, argument) if check.takes(node) => check.run(self, setting, argument),
            Kind::String if self.style.joins_lists && node.is_list() => {
                self.with_outcome(Outcome::Misread, |it| it.invalid(setting, kind.description()));
            }
            _ if node.as_scalar().is_some() => self.scalar(kind, setting),
            _ => self.invalid(setting, kind.description()),
        }
    }

    /// An empty item lacks what its type requires, while an empty setting is one that is not set.
    fn item(&mut self, kind: &Kind, setting: Setting<'_>) {
        match kind {
            Kind::Type(name) if setting.value.is_null() => self.required(name, setting),
            _ => self.value(kind, setting),
        }
    }

    /// Accepts what one of `kinds` accepts. Otherwise it keeps the faults of the one that got deepest.
    fn either(
        &mut self,
        kinds: &mut dyn Iterator<Item = &Kind>,
        setting: Setting<'_>,
        check: fn(&mut Self, &Kind, Setting<'_>),
    ) {
        let (before, whole) = (self.faults.len(), setting.value.range());
        let (mut best, mut descriptions) = (Vec::new(), Vec::new());
        for kind in kinds {
            let passed_over = self.noted.passed_over.len();
            check(self, kind, setting);
            let faults = self.faults.split_off(before);
            match &faults[..] {
                [] => return,
                [only] if only.range == whole && faults::is_invalid(only) => {
                    descriptions.push(kind.description());
                }
                _ if best.is_empty() || faults.len() < best.len() => best = faults,
                _ => {}
            }
            self.noted.passed_over.truncate(passed_over);
        }
        descriptions.dedup();
        if best.is_empty() {
            self.invalid(setting, descriptions.join(" or "));
        }
        self.faults.extend(best);
    }

    /// The entries of a map that the program reads.
    fn members<'n>(&self, map: &'n Node) -> Vec<Setting<'n>> {
        match self.dialect.is_some_and(|dialect| dialect.keys_repeat) {
            true => map.entries().iter().map(Setting::of).collect(),
            false => map.effective_positions().map(|at| Setting::of(&map.entries()[at])).collect(),
        }
    }
}

fn holds_settings(node: &Node) -> bool {
    !node.entries().is_empty() || node.items().iter().any(|item| !item.entries().is_empty())
}
