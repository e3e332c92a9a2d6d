//! Whether the values that a fix is about arrive, and whether others in their place would.

use rustc_hash::{FxHashMap, FxHashSet};

use super::witness::Attempt;
use crate::check::check_rules;
use crate::edits::{Aim, Fault};
use crate::finding::Page;
use crate::rules::{InvalidManifest, ValueBreaksConfig};
use helmloupe_analysis::consumer::ConfigId;
use helmloupe_analysis::{Analysis, Arrival, Fate};
use helmloupe_text::data::{Node, Style};
use helmloupe_text::{Role, Text, ValuePath};

/// A spelling that carries this carries any password.
const WORST_VALUE: &str = r#"a$$b$C'd"e\f #g;h%i&j<k/l"#;

/// Any quoting carries this. Escapes that do not are meant for quotes which are not there.
const MILD_VALUE: &str = "a b;c#d&e";

const MOST_CULPRITS: usize = 8;

/// A render after some fixes.
pub struct Delivery<'a> {
    after: Analysis,
    /// Those whose fix is a spelling in a template, which other values will go through too.
    spelt: Vec<Fault<'a>>,
}

impl<'a> Delivery<'a> {
    /// `None` unless each consumer now reads the value as the template had it before. No finding is
    /// not enough: a `replace` that the consumer does not undo would pass for a deliberate change.
    pub fn of(before: &'a Analysis, attempts: &[Attempt<'a>], after: Analysis) -> Option<Self> {
        let faults = |is_wanted: fn(&Aim) -> bool| {
            let wanted = attempts.iter().filter(|it| is_wanted(&it.proposal.aim));
            Vec::from_iter(wanted.map(|it| Fault { analysis: before, finding: it.finding }))
        };
        let due = faults(|aim| matches!(aim, Aim::Delivery | Aim::Respelling));
        let after = if due.is_empty() { after } else { without_other_culprits(&due, after) };
        let mut reads = Reads::between(before, &after);
        let delivers = |fault: &Fault<'_>| {
            let stages = fault.origin().map(|origin| origin.stages()).unwrap_or_default();
            let meant = Vec::from_iter(stages.into_iter().map(|(stage, _)| stage.trim_ascii_end()));
            reads.of(*fault).iter().any(|read| meant.contains(&read.as_bytes().trim_ascii_end()))
        };
        let spelt = faults(|aim| matches!(aim, Aim::Delivery));
        due.iter().all(delivers).then_some(Self { after, spelt })
    }

    pub fn carries_anything(&self) -> bool {
        let strings = self.spelt.iter().filter_map(|fault| {
            let value = fault.value().filter(|value| value.role == Role::String)?;
            Some((*fault, (value.path.clone(), string(WORST_VALUE))))
        });
        let (faults, changes): (Vec<_>, Vec<_>) = strings.unzip();
        let Some(first) = faults.first() else { return true };
        self.after.with_values(&changes).is_some_and(|tried| {
            let mut reads = Reads::between(first.analysis, &tried);
            faults.iter().all(|fault| reads.of(*fault).iter().any(|read| read == WORST_VALUE))
        })
    }

    pub fn spoils_mild_text(&self) -> bool {
        self.spelt.iter().any(|fault| spoils_mild_text(*fault, &self.after))
    }
}

/// A config that another value still breaks shows nothing of these, so those are made harmless.
fn without_other_culprits(faults: &[Fault<'_>], mut after: Analysis) -> Analysis {
    let own = FxHashSet::from_iter(faults.iter().filter_map(|it| it.finding.value.as_ref()));
    let blames = |page: &Page| [ValueBreaksConfig::PAGE, InvalidManifest::PAGE].contains(&page);
    for _ in 0..MOST_CULPRITS {
        let culprits = check_rules(&after, blames).into_iter().filter_map(|finding| finding.value);
        let others = culprits.filter(|path| !own.contains(path));
        let changes: Vec<_> = others.map(|path| (path, string("harmless"))).collect();
        match (!changes.is_empty()).then(|| after.with_values(&changes)).flatten() {
            Some(cured) => after = cured,
            None => break,
        }
    }
    after
}

fn string(text: &str) -> Node {
    Node::string(Text::from(text), Style::DoubleQuoted, 0..0)
}

fn spoils_mild_text(fault: Fault<'_>, after: &Analysis) -> bool {
    let (Some(path), Some(mark)) = (&fault.finding.value, fault.finding.marks.first()) else {
        return false;
    };
    after.with_values(&[(path.clone(), string(MILD_VALUE))]).is_some_and(|tried| {
        fault.analysis.counterpart(mark.config, &tried).is_some_and(|(id, config)| {
            let is_spoilt = |it: &Arrival| it.origin.path() == Some(path) && it.fate.is_damage();
            config.reading.error.is_some() || tried.arrivals(id).iter().any(is_spoilt)
        })
    })
}

/// What the last consumers on their way read of the values.
struct Reads<'a> {
    after: &'a Analysis,
    /// For each config of the render before.
    counterparts: Vec<Option<ConfigId>>,
    by_config: FxHashMap<ConfigId, FxHashMap<Option<ValuePath>, Vec<Text>>>,
}

impl<'a> Reads<'a> {
    fn between(before: &Analysis, after: &'a Analysis) -> Self {
        Self { after, counterparts: before.counterparts(after), by_config: FxHashMap::default() }
    }

    /// Of a finding's value, in the marked config or inside it.
    fn of(&mut self, fault: Fault<'_>) -> &[Text] {
        let marked = fault.finding.marks.first().map(|mark| mark.config);
        // The kubelet's reading comes and goes with a `$`, and takes what is inside it along.
        let mut outwards = std::iter::successors(marked, |id| fault.analysis.configs[*id].parent);
        let Some(id) = outwards.find_map(|id| self.counterparts[id]) else { return &[] };
        let by_value = self.by_config.entry(id).or_insert_with(|| {
            let mut by_value: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for arrival in arrived(self.after, id) {
                by_value.entry(arrival.origin.path().cloned()).or_default().push(arrival.read);
            }
            by_value
        });
        by_value.get(&fault.finding.value).map_or(&[], Vec::as_slice)
    }
}

fn arrived(analysis: &Analysis, id: ConfigId) -> Vec<Arrival> {
    let own = analysis.arrivals(id).into_iter();
    let own = own.filter(|it| matches!(it.fate, Fate::Intact | Fate::Interpreted));
    own.chain(analysis.children(id).flat_map(|(child, _)| arrived(analysis, child))).collect()
}
