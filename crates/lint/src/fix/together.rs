//! Proving many fixes of one kind by one render of each release, and not by one for each fix.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::files::EditedFiles;
use super::ownership::Rights;
use super::proof::{Prover, place_of};
use super::releases::State;
use super::witness::{Attempt, Trial};
use crate::edits::{Fault, Proposal};
use crate::finding::Finding;
use crate::rules;
use helmloupe_analysis::Analysis;
use helmloupe_text::cores;

/// Fewer are as quickly proven one by one.
pub const FEWEST: usize = 3;

/// A finding of a release, from before the latest fixes.
pub type Due = (usize, Finding);

/// The first choice of fix tends to suit all findings of one kind, or none.
#[derive(PartialEq, Eq, Hash)]
struct Kind {
    rule: &'static str,
    dialect: Option<&'static str>,
    /// Only edits of private files are proven beside those of other releases.
    release: Option<usize>,
}

fn first_choice(fault: Fault<'_>, rights: &mut Rights<'_>) -> Option<Proposal> {
    rules::proposals(fault).into_iter().find(|it| rights.allow(it))
}

/// The positions in `due` of each kind of findings that has enough of them.
pub fn kinds(state: &State<'_>, due: &[Due]) -> Vec<Vec<usize>> {
    if due.len() <= FEWEST {
        return Vec::new();
    }
    let mut kinds: IndexMap<_, Vec<_>> = IndexMap::new();
    let positions = Vec::from_iter(0..due.len());
    for own in positions.chunk_by(|a, b| due[*a].0 == due[*b].0) {
        let release = due[own[0]].0;
        let Some(analysis) = state.analysis(release) else { continue };
        let (mut rights, mut private) = (Rights::of(&analysis.input), FxHashMap::default());
        for &at in own.iter().filter(|at| due[**at].1.counterexample.is_none()) {
            let fault = Fault { analysis: &analysis, finding: &due[at].1 };
            let Some(proposal) = first_choice(fault, &mut rights) else { continue };
            let is_private = proposal.edits.iter().map(|edit| &edit.span.file).all(|file| {
                let ask = || state.releases.is_private(release, file);
                *private.entry(file.name().to_owned()).or_insert_with(ask)
            });
            // What a post-renderer takes from the files of other releases is not known.
            let release =
                (!is_private || analysis.input.post_renderer.is_some()).then_some(release);
            let dialect = fault.config().and_then(|it| it.dialect()).map(|it| it.name);
            kinds
                .entry(Kind { rule: fault.finding.page.name, dialect, release })
                .or_default()
                .push(at);
        }
    }
    kinds.into_values().filter(|it| it.len() > FEWEST).collect()
}

/// A finding as it is now, with its fix.
pub struct Candidate {
    /// Its position among the findings that are due.
    pub at: usize,
    finding: Finding,
    proposal: Proposal,
}

impl Candidate {
    fn attempt(&self) -> Attempt<'_> {
        Attempt { finding: &self.finding, proposal: &self.proposal }
    }

    pub fn into_fixed(self) -> Finding {
        Finding { fix: Some(self.proposal.to_fix()), ..self.finding }
    }
}

/// What came of trying a fix for each of several findings.
#[derive(Default)]
pub struct Batch {
    pub proven: Vec<Candidate>,
    pub files: EditedFiles,
    /// The positions of those that were left out, because another edits their line or has their value.
    pub waiting: Vec<usize>,
}

/// Tries the first choice of fix for the findings at some positions, as far as they are still
/// there. `None` unless all hold.
pub fn prove(state: &State<'_>, due: &[Due], positions: &[usize]) -> Option<Batch> {
    let groups = Vec::from_iter(positions.chunk_by(|a, b| due[*a].0 == due[*b].0));
    let owners = Vec::from_iter(groups.iter().map(|group| due[group[0]].0));
    let analyses: Vec<_> = owners.iter().map(|it| state.analysis(*it)).collect::<Option<_>>()?;
    let reload = |release: &usize| {
        let release = *release;
        move |more: &EditedFiles| state.load_with(release, more)
    };
    let reloads = Vec::from_iter(owners.iter().map(reload));
    let prepare = |at: usize| {
        let prover = Prover::new(&analyses[at], &reloads[at]);
        let (own, waiting) = candidates((&analyses[at], prover.findings()), due, groups[at]);
        ((owners[at], prover, own), waiting)
    };
    let (mut prepared, waiting): (Vec<_>, Vec<_>) =
        cores::map_long(0..owners.len(), prepare).into_iter().unzip();
    prepared.retain(|(.., own)| !own.is_empty());
    let [first, others @ ..] = &prepared[..] else {
        return Some(Batch { waiting: waiting.concat(), ..Batch::default() });
    };
    let all = Vec::from_iter(prepared.iter().flat_map(|(.., own)| own).map(Candidate::attempt));
    let files = EditedFiles::of(all.iter().flat_map(|it| &it.proposal.edits))?;
    let trial = Trial { files: &files, page: all[0].finding.page, attempts: &all };
    let holds = |(_, prover, own): &(usize, Prover<'_>, Vec<Candidate>)| {
        prover.proves(&Trial {
            attempts: &Vec::from_iter(own.iter().map(Candidate::attempt)),
            ..trial
        })
    };
    let owners = Vec::from_iter(prepared.iter().map(|(release, ..)| *release));
    // The first lists the releases again for all.
    let is_proven = holds(first)
        && cores::map_long(others, holds).into_iter().all(|it| it)
        && state.objection(&owners, &trial).is_none()
        && are_independent(state, &Vec::from_iter(prepared.iter().map(|it| (it.0, &it.2[..]))));
    let proven = prepared.into_iter().flat_map(|(.., own)| own).collect();
    is_proven.then(|| Batch { proven, files, waiting: waiting.concat() })
}

/// Whether no release is reached by the edits of another, as it is where a helmfile reads values to
/// declare it.
fn are_independent(state: &State<'_>, owners: &[(usize, &[Candidate])]) -> bool {
    let stays_inside = |group: &Vec<bool>| {
        let side = |is_in| owners.iter().zip(group).filter(move |it| *it.1 == is_in).map(|it| it.0);
        let edits = side(true).flat_map(|(_, own)| *own).flat_map(|it| &it.proposal.edits);
        let readers =
            EditedFiles::of(edits).and_then(|it| state.releases.readers(&state.files, &it));
        let readers = readers.map(FxHashSet::from_iter);
        readers.is_some_and(|it| !side(false).any(|(release, _)| it.contains(release)))
    };
    cores::map_long(&groups_that_part(owners.len()), stays_inside).into_iter().all(|it| it)
}

/// As few groups as can be, such that for any two of `count` members one group has the first and
/// lacks the second. Each member is in a different half of the groups.
fn groups_that_part(count: usize) -> Vec<Vec<bool>> {
    let with = |groups: u32| {
        let halves = (0..1_usize << groups).filter(|it| it.count_ones() == groups / 2);
        let halves = Vec::from_iter(halves.take(count));
        let group = |bit| Vec::from_iter(halves.iter().map(|it| it >> bit & 1 == 1));
        (halves.len() == count).then(|| (0..groups).map(group).collect())
    };
    (0..usize::BITS).find_map(with).unwrap_or_default()
}

/// Those of one release, and the positions of those that have to wait.
fn candidates(
    (analysis, findings): (&Analysis, &[Finding]),
    due: &[Due],
    positions: &[usize],
) -> (Vec<Candidate>, Vec<usize>) {
    let current = findings.iter().rev().map(|it| ((it.rule(), place_of(it)), it));
    let current: FxHashMap<_, _> = current.collect();
    let (mut lines, mut values) = (FxHashSet::default(), FxHashSet::default());
    let (mut candidates, mut waiting) = (Vec::new(), Vec::new());
    let mut rights = Rights::of(&analysis.input);
    for &at in positions {
        let Some(&finding) = current.get(&(due[at].1.rule(), place_of(&due[at].1))) else {
            continue;
        };
        let proposal = first_choice(Fault { analysis, finding }, &mut rights);
        let edited = proposal.iter().flat_map(|it| &it.edits).flat_map(|edit| {
            let all = edit.span.start().line..=edit.span.end().line;
            all.map(|line| (edit.span.file.name().to_owned(), line))
        });
        let edited = Vec::from_iter(edited);
        let is_apart = !edited.iter().any(|it| lines.contains(it))
            && finding.value.iter().all(|path| values.insert(path));
        match proposal.filter(|_| is_apart) {
            Some(proposal) => {
                lines.extend(edited);
                candidates.push(Candidate { at, finding: finding.clone(), proposal });
            }
            None => waiting.push(at),
        }
    }
    (candidates, waiting)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_two_members_are_parted_both_ways() {
        for count in 0..40 {
            let groups = super::groups_that_part(count);
            for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
                assert_eq!(groups.iter().any(|it| it[a] && !it[b]), a != b, "{a}, {b} of {count}");
            }
        }
        assert_eq!([1, 10, 100].map(|it| super::groups_that_part(it).len()), [0, 5, 9]);
    }
}
