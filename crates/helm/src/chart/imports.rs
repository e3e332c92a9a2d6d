//! What `import-values` brings to one chart.
//!
//! Helm puts a subchart's own maps among the imports, not copies. So what a later import adds to
//! such a map, the subchart that it came from gets too.

use rustc_hash::FxHashMap;

use super::coalesce::{Coalescer, Nulls};
use super::table::{empty, nested, overlay};
use helmloupe_text::data::Node;

/// The way down to a map.
type Keys = Vec<String>;

pub(super) struct Imports {
    /// The chart's defaults, with those of its subcharts folded in.
    defaults: Node,
    imported: Node,
    /// For each map of `imported` that was taken whole, where in `defaults` it also is.
    shared: FxHashMap<Keys, Keys>,
}

impl Imports {
    pub fn new(defaults: Node) -> Self {
        Self { defaults, imported: empty(), shared: FxHashMap::default() }
    }

    /// Both paths are dotted, and the target `.` is the root. Says whether the source is a map.
    pub fn add(&mut self, coalescer: &mut Coalescer, source: &str, target: &str) -> bool {
        let source: Keys = source.split('.').map(Into::into).collect();
        let Some(found) = at(&self.defaults, &source).filter(|it| it.is_map()).cloned() else {
            return false;
        };
        let target: Keys = target.split('.').filter(|_| target != ".").map(Into::into).collect();
        let before = self.imported.clone();
        self.imported = coalescer.fill(&before, &under(&target, &found), Nulls::Keep);
        let above = (1..target.len()).map(|depth| &target[..depth]);
        let mut met = above.take_while(|it| at(&before, it).is_some()).map(Keys::from).collect();
        self.compare(at(&before, &target), &found, target, source, &mut met);
        for place in met {
            if let Some((home, map)) = self.shared.get(&place).zip(at(&self.imported, &place)) {
                self.defaults = overlay(&self.defaults, &under(home, map));
            }
        }
        true
    }

    /// Notes the maps of `new` that are taken whole, and lists the places where two maps met.
    fn compare(
        &mut self,
        old: Option<&Node>,
        new: &Node,
        place: Keys,
        home: Keys,
        met: &mut Vec<Keys>,
    ) {
        let Some(old) = old else {
            self.shared.insert(place, home);
            return;
        };
        if !old.is_map() {
            return;
        }
        for entry in new.entries().iter().filter(|entry| entry.value.is_map()) {
            let key = entry.name().to_str();
            let inside = |keys: &Keys| [keys, &[key.to_string()][..]].concat();
            self.compare(old.get(&key), &entry.value, inside(&place), inside(&home), met);
        }
        met.push(place);
    }

    /// The defaults, and under them the imports.
    pub fn finish(self, coalescer: &mut Coalescer) -> Node {
        coalescer.fill(&self.defaults, &self.imported, Nulls::Keep)
    }
}

fn at<'a>(map: &'a Node, keys: &[String]) -> Option<&'a Node> {
    keys.iter().try_fold(map, |map, key| map.get(key))
}

fn under(keys: &[String], value: &Node) -> Node {
    nested(keys.iter().rev().map(String::as_str), value)
}
