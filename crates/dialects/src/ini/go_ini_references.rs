//! go-ini's `%(name)s`, which it fills in when a program asks for a value.

use std::ops::Range;

use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::sections::{SectionId, Sections};
use helmloupe_formats::decoded::{Allowance, Decoded};
use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::{Expansion, ParseError, Reading};
use helmloupe_text::Text;
use helmloupe_text::data::{Node, Style};

/// go-ini stops after this many rounds, so that a cycle ends.
const ROUNDS: usize = 99;

/// A setting whose references are still as they were written.
pub struct Setting<'a> {
    pub section: SectionId,
    pub section_name: Stretch<'a>,
    pub key: Node,
    pub value: Decoded,
    pub style: Style,
    pub spelling: Stretch<'a>,
}

/// Adds `settings` to their sections, with references filled in. One that names no setting stays.
pub fn fill_in(text: &Text, settings: &[Setting], sections: &mut Sections, reading: &mut Reading) {
    let values = settings.iter().map(|s| ((s.section, s.key.text().as_bytes()), s.value.bytes()));
    let mut resolver = Resolver { values: values.collect(), allowance: Allowance::for_text(text) };
    for setting in settings {
        let mut done = 0;
        while let Some(reference) = next_reference(setting.value.bytes(), done) {
            done = reference.end;
            reading.expansions.push(Expansion { range: setting.value.places(reference) });
        }
        let value = resolver.resolve(setting, sections).unwrap_or_else(|error| {
            reading.error.get_or_insert(error);
            setting.value.clone()
        });
        let node = value.node(setting.style, setting.spelling);
        sections.set(setting.section, setting.key.clone(), node);
    }
}

fn next_reference(bytes: &[u8], mut from: usize) -> Option<Range<usize>> {
    loop {
        let start = from + memmem::find(bytes.get(from..)?, b"%(")?;
        let close = start + memchr::memchr(b')', &bytes[start..])?;
        if close > start + 2 && bytes.get(close + 1) == Some(&b's') {
            return Some(start..close + 2);
        }
        from = close;
    }
}

struct Resolver<'a> {
    values: FxHashMap<(SectionId, &'a [u8]), &'a [u8]>,
    allowance: Allowance,
}

impl Resolver<'_> {
    fn resolve(&mut self, setting: &Setting, sections: &Sections) -> Result<Decoded, ParseError> {
        let mut value = setting.value.clone();
        for _ in 0..ROUNDS {
            let Some(first) = next_reference(value.bytes(), 0) else { break };
            let reference = &value.bytes()[first];
            let name = &reference[2..reference.len() - 2];
            let home = self.home_of(name, setting, sections)?;
            let Some(&replacement) = self.values.get(&(home, name)) else { break };
            let (mut filled, mut done) = (Decoded::default(), 0);
            self.allowance.spend(value.len(), setting.spelling.range())?;
            for at in memmem::find_iter(value.bytes(), reference) {
                self.allowance.spend(replacement.len(), setting.spelling.range())?;
                filled.copy_from(&value, done..at);
                filled.put(replacement, value.place(at));
                done = at + reference.len();
            }
            filled.copy_from(&value, done..value.len());
            value = filled;
        }
        Ok(value)
    }

    /// `[a.b]` inherits from `[a]`. Failing that, or if a key names itself, the top is asked.
    fn home_of(
        &mut self,
        name: &[u8],
        setting: &Setting,
        sections: &Sections,
    ) -> Result<SectionId, ParseError> {
        let mut candidate =
            Some(setting.section_name).filter(|_| *setting.key.text().as_bytes() != *name);
        while let Some(section) = candidate {
            self.allowance.spend(section.len(), setting.spelling.range())?;
            let id = sections.find(Sections::TOP, section.bytes());
            if let Some(id) = id.filter(|&id| self.values.contains_key(&(id, name))) {
                return Ok(id);
            }
            candidate = section.rsplit_once(".").map(|(parent, _)| parent);
        }
        Ok(Sections::TOP)
    }
}
