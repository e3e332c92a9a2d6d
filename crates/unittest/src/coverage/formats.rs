//! Coverage as a table, as LCOV and as Cobertura.

use std::fmt::{self, Write};

use super::{Branch, Coverage, FileCoverage, Share};
use crate::xml::Element;
use helmloupe_report::without_commands;

const MOST_RANGES: usize = 8;
const MOST_VALUES: usize = 40;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum CoverageFormat {
    Lcov,
    Cobertura,
    Json,
}

/// Rounded down, so that 100% means all.
impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.total {
            0 => f.pad("-"),
            total => f.pad(&format!("{}/{total} {:3}%", self.covered, self.percent().floor())),
        }
    }
}

/// The first few, and how many more there are.
fn listed(items: &[String], most: usize) -> String {
    let more = (items.len() > most).then(|| format!(" and {} more", items.len() - most));
    items[..items.len().min(most)].join(", ") + &more.unwrap_or_default()
}

impl FileCoverage {
    /// The stretches of lines that never ran.
    fn gaps(&self) -> Vec<String> {
        let lines = Vec::from_iter(&self.lines);
        let gaps = lines.split(|(_, count)| **count > 0).filter_map(|gap| match gap {
            [] => None,
            [(only, _)] => Some(only.to_string()),
            [(first, _), .., (last, _)] => Some(format!("{first}-{last}")),
        });
        gaps.collect()
    }
}

impl Coverage {
    pub fn table(&self) -> String {
        let width = self.files.keys().map(|name| name.chars().count()).max().unwrap_or(0).max(8);
        let mut table = String::new();
        let mut row =
            |name: &str, lines: &dyn fmt::Display, branches: &dyn fmt::Display, gaps: &str| {
                table += format!("{name:width$}  {lines:>16}  {branches:>14}  {gaps}").trim_end();
                table.push('\n');
            };
        row("TEMPLATE", &"LINES", &"BRANCHES", "NOT RUN");
        for (name, file) in &self.files {
            row(name, &file.line_share(), &file.branch_share(), &listed(&file.gaps(), MOST_RANGES));
        }
        row("total", &self.lines(), &self.branches(), "");
        for (file, unset) in self.unset_values.iter().filter(|(_, unset)| !unset.is_empty()) {
            let _ = writeln!(table, "\nNever set, of {file}: {}", listed(unset, MOST_VALUES));
        }
        without_commands(&table)
    }

    pub fn write(&self, format: CoverageFormat) -> serde_json::Result<String> {
        Ok(match format {
            CoverageFormat::Lcov => {
                self.files.iter().map(|(name, file)| lcov(name, file)).collect()
            }
            CoverageFormat::Cobertura => self.cobertura().document(),
            CoverageFormat::Json => {
                helmloupe_report::json(&serde_json::json!({"version": 1, "coverage": self}))?
            }
        })
    }

    fn cobertura(&self) -> Element {
        let rated = |element: Element, lines: Share, branches: Share| {
            let rate = |share: Share| format!("{:.4}", share.percent() / 100.0);
            element
                .with("line-rate", rate(lines))
                .with("branch-rate", rate(branches))
                .with("complexity", 0)
        };
        let class = |(name, file): (&String, &FileCoverage)| {
            let element = Element::new("class").with("name", name).with("filename", name);
            let lines = file.lines.iter().map(|(line, count)| cobertura_line(file, *line, *count));
            rated(element, file.line_share(), file.branch_share())
                .children([Element::new("methods"), Element::new("lines").children(lines)])
        };
        let (lines, branches) = (self.lines(), self.branches());
        let package = rated(Element::new("package").with("name", "templates"), lines, branches);
        let package = package.child(Element::new("classes").children(self.files.iter().map(class)));
        rated(Element::new("coverage"), lines, branches)
            .with("lines-covered", lines.covered)
            .with("lines-valid", lines.total)
            .with("branches-covered", branches.covered)
            .with("branches-valid", branches.total)
            .with("version", env!("CARGO_PKG_VERSION"))
            .with("timestamp", jiff::Timestamp::now().as_millisecond())
            .child(Element::new("sources").child(Element::new("source").text(".")))
            .child(Element::new("packages").child(package))
    }
}

fn cobertura_line(file: &FileCoverage, line: usize, count: u32) -> Element {
    let share = Share::of(file.branches.iter().filter(|it| it.line == line).flat_map(Branch::ways));
    let element = Element::new("line")
        .with("number", line)
        .with("hits", count)
        .with("branch", share.total > 0);
    match share {
        Share { total: 0, .. } => element,
        Share { covered, total } => element.with(
            "condition-coverage",
            format!("{}% ({covered}/{total})", share.percent().floor()),
        ),
    }
}

fn lcov(name: &str, file: &FileCoverage) -> String {
    let mut record = format!("TN:\nSF:{name}\n");
    for (block, branch) in file.branches.iter().enumerate() {
        for (way, count) in branch.ways().into_iter().enumerate() {
            let taken = if branch.ways() == [0, 0] { "-".into() } else { count.to_string() };
            let _ = writeln!(record, "BRDA:{},{block},{way},{taken}", branch.line);
        }
    }
    let (lines, branches) = (file.line_share(), file.branch_share());
    let _ = writeln!(record, "BRF:{}\nBRH:{}", branches.total, branches.covered);
    file.lines.iter().for_each(|(line, count)| _ = writeln!(record, "DA:{line},{count}"));
    format!("{record}LF:{}\nLH:{}\nend_of_record\n", lines.total, lines.covered)
}
