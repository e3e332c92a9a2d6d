//! `helmloupe explain`: a rule's page, or the list of rules.

use clap::Args;

use super::console;
use super::status::Status;
use helmloupe_lint::check::RulePattern;
use helmloupe_lint::finding::Page;

#[derive(Args, Debug)]
pub struct Arguments {
    /// A rule such as escape/value-changed, or a family such as escape [default: list them all]
    rule: Option<RulePattern>,
    /// Print the whole pages as one Markdown document
    #[arg(long)]
    markdown: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let pattern = arguments.rule.unwrap_or(RulePattern::All);
    let pages: Vec<_> = pattern.pages().collect();
    console::print(match pattern {
        _ if arguments.markdown => manual(&pages),
        RulePattern::Rule(_) => pages.iter().map(|page| plain(page)).collect(),
        _ => list(&pages),
    })?;
    Ok(Status::Success)
}

fn list(pages: &[&Page]) -> String {
    let width = pages.iter().map(|page| page.name.len()).max().unwrap_or(0);
    let lines = pages.iter().map(|page| format!("{:width$}  {}\n", page.name, page.summary()));
    lines
        .chain(["\n`helmloupe explain RULE` shows a rule's page, with examples.\n".into()])
        .collect()
}

/// A page for a terminal, with each example indented under its file's name.
fn plain(page: &Page) -> String {
    let mut text = format!("{}\n\n", page.name);
    let mut is_inside = false;
    for line in page.lines() {
        let line = match (line.strip_prefix("```"), line.strip_prefix("## ")) {
            (Some(info), _) => {
                is_inside = !is_inside;
                let Some((_, file)) = info.split_once(' ') else { continue };
                format!("  {file}")
            }
            _ if is_inside => format!("    {line}"),
            (None, Some(heading)) => format!("{heading}:"),
            (None, None) => line.to_owned(),
        };
        text += line.trim_end();
        text.push('\n');
    }
    text
}

const PREFACE: &str = "\
# Rules

<!-- Written by `helmloupe explain --markdown` from the doc comments in src/rules. -->

A rule's name starts with its family. `helmloupe explain RULE` prints one of these pages, and
[configuration](configuration.md) tells how to change a rule's severity or to silence a finding.

In the examples, `templates/` and `values.yaml` are the chart's, `prod.yaml` is given with `-f`, and
`cluster.yaml` with `--cluster`. A good example repeats only the files that change.

| Rule | What it finds |
|---|---|
";

fn manual(pages: &[&Page]) -> String {
    let row = |page: &&Page| {
        let (anchor, summary) = (page.name.replace('/', ""), page.summary().replace('|', "\\|"));
        format!("| [`{}`](#{anchor}) | {summary} |\n", page.name)
    };
    let section = |page: &&Page| {
        let lines = page.lines().map(|line| {
            match line.strip_prefix("```").and_then(|it| it.split_once(' ')) {
                Some((language, file)) => format!("`{file}`\n\n```{language}\n"),
                None if line.starts_with("## ") => format!("#{line}\n"),
                None => format!("{line}\n"),
            }
        });
        format!("\n## {}\n\n{}", page.name, lines.collect::<String>())
    };
    [PREFACE.into()]
        .into_iter()
        .chain(pages.iter().map(row))
        .chain(pages.iter().map(section))
        .collect()
}
