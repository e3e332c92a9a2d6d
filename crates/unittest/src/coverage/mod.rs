//! Which lines and branches of the templates some renders ran, and which values none of them set.

mod formats;
mod tally;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

pub use formats::CoverageFormat;
pub use tally::Tally;

use crate::results::{Results, one_line};
use helmloupe_helm::chart::{Helm, TemplateFile};
use helmloupe_helm::render::{self, Purpose};
use helmloupe_project::{Aim, Problem, Project};
use helmloupe_template::{PointKind, Reached};
use helmloupe_text::{ValuePath, cores};

#[derive(Default, Serialize)]
pub struct Coverage {
    /// By their names.
    pub files: BTreeMap<String, FileCoverage>,
    /// By chart, the outermost defaults of which no part was ever set.
    pub unset_values: BTreeMap<String, Vec<String>>,
}

#[derive(Default, Serialize)]
pub struct FileCoverage {
    /// For each line that has an action or some text, how many renders ran it.
    pub lines: BTreeMap<usize, u32>,
    pub branches: Vec<Branch>,
}

/// An `if`, a `with` or a `range`, which can go two ways.
#[derive(Serialize)]
pub struct Branch {
    pub line: usize,
    pub entered: u32,
    pub skipped: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Share {
    pub covered: usize,
    pub total: usize,
}

impl Share {
    fn of(counts: impl Iterator<Item = u32>) -> Self {
        let add = |all: Self, count| Self {
            covered: all.covered + usize::from(count > 0),
            total: all.total + 1,
        };
        counts.fold(Self::default(), add)
    }

    /// All of nothing is covered.
    pub fn percent(self) -> f64 {
        if self.total == 0 { 100.0 } else { 100.0 * self.covered as f64 / self.total as f64 }
    }
}

impl Coverage {
    pub fn of_tests(results: &Results) -> Self {
        Self::of(results.charts.iter().filter_map(|chart| chart.coverage.as_ref()))
    }

    /// Of the charts on disk, by all the releases and environments that the inputs have of them.
    pub fn of_releases(project: &Project, inputs: &[PathBuf]) -> Result<Self, Problem> {
        let mut releases = project.list(inputs)?.releases;
        releases.retain(|it| project.wants(it) && !it.is_plain() && it.local_path().is_some());
        let renders = cores::map_long(&releases, |release| {
            let input = release.completed(project.load(release, Aim::Install).input?);
            let (chart, values) = (Arc::clone(input.chart()?), input.values()?.clone());
            let options =
                render::Options { records_reach: true, purpose: Purpose::Analyse, ..input.options };
            let reached = render::render(&chart, &values, &options).reached;
            let mut tally = Tally::new(&chart, true);
            tally.add(&reached, &values);
            Some(tally)
        });
        Ok(Self::of(renders.iter().flatten()))
    }

    /// Several tallies may have one chart, and several charts one file.
    fn of<'a>(tallies: impl Iterator<Item = &'a Tally>) -> Self {
        let (mut coverage, mut by_chart) = (Self::default(), BTreeMap::new());
        for tally in tallies {
            for template in tally.templates() {
                coverage
                    .files
                    .entry(one_line(template.file.name()))
                    .or_default()
                    .add(template, &tally.reached);
            }
            let name = tally.chart.values_file().map(|values| one_line(values.file.name()));
            let all = by_chart.entry(name).or_insert_with(|| Tally::new(&tally.chart, false));
            all.touched.extend(tally.touched.iter().cloned());
        }
        coverage.files.retain(|_, file| !file.lines.is_empty());
        for (name, all) in by_chart.into_iter().filter_map(|(name, all)| Some((name?, all))) {
            let mut unset = Vec::new();
            all.unset(all.chart.defaults(Helm::V3), &ValuePath::default(), &mut unset);
            let unset = unset.iter().map(|path| one_line(&path.to_string()));
            coverage.unset_values.insert(name, unset.collect());
        }
        coverage
    }

    pub fn lines(&self) -> Share {
        Share::of(self.files.values().flat_map(|file| file.lines.values().copied()))
    }

    pub fn branches(&self) -> Share {
        Share::of(self.files.values().flat_map(|file| &file.branches).flat_map(Branch::ways))
    }
}

impl Branch {
    fn ways(&self) -> [u32; 2] {
        [self.entered, self.skipped]
    }
}

impl FileCoverage {
    /// A line counts as run if anything on it was.
    fn add(&mut self, template: &TemplateFile, reached: &Reached) {
        let (Ok(parsed), file) = (template.parsed(), &template.file) else { return };
        let (mut lines, mut next_branch) = (BTreeMap::new(), 0);
        for point in parsed.points() {
            let (count, first) =
                (reached.count(parsed, &point), file.position(point.range.start).line);
            if point.kind == PointKind::Statement {
                let own = file.bytes()[point.range].split(|byte| *byte == b'\n');
                for (line, _) in
                    (first..).zip(own).filter(|(_, text)| !text.trim_ascii().is_empty())
                {
                    let most: &mut u32 = lines.entry(line).or_default();
                    *most = count.max(*most);
                }
                continue;
            } else if next_branch == self.branches.len() {
                self.branches.push(Branch { line: first, entered: 0, skipped: 0 });
            }
            let branch = &mut self.branches[next_branch];
            *if point.kind == PointKind::Entered {
                &mut branch.entered
            } else {
                &mut branch.skipped
            } += count;
            next_branch += usize::from(point.kind == PointKind::Skipped);
        }
        lines.into_iter().for_each(|(line, count)| *self.lines.entry(line).or_default() += count);
    }

    fn line_share(&self) -> Share {
        Share::of(self.lines.values().copied())
    }

    fn branch_share(&self) -> Share {
        Share::of(self.branches.iter().flat_map(Branch::ways))
    }
}
