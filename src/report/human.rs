//! For people at a terminal, or reading a CI log.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Look, Report, ShownConfig, ShownFinding, Status};
use crate::finding::Severity;

pub fn render(report: &Report, look: Look) -> String {
    let renderer = if look.colour { Renderer::styled() } else { Renderer::plain() };
    let listed = report.findings.iter().filter(|it| look.verbose || it.severity > Severity::Note);
    let mut blocks: Vec<String> =
        listed.map(|finding| renderer.render(&[diagnostic(finding, report)])).collect();
    if look.verbose {
        blocks.extend(configs(report));
    }
    blocks.extend(not_checked(report));
    let summary = report.summary();
    let has_more = !look.verbose && summary.notes + summary.configs_not_checked > 0;
    blocks.push(format!("{summary}{}", if has_more { " -v lists them." } else { "" }));
    blocks.join("\n\n").lines().map(|line| without_commands(line) + "\n").collect()
}

fn diagnostic<'a>(finding: &'a ShownFinding, report: &Report) -> Group<'a> {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let mut group = Group::with_title(level.secondary_title(&finding.message).id(finding.rule));
    if let Some((place, excerpt)) = finding.place.as_ref().zip(finding.excerpt.as_ref()) {
        // Masking moves columns, so the place is not left to be worked out from the snippet.
        let origin = Origin::path(&place.file).line(place.line).char_column(place.column);
        let marked = excerpt.before.len()..excerpt.before.len() + excerpt.marked.len();
        let annotation = AnnotationKind::Primary.span(marked).label(finding.label.as_deref());
        let snippet = Snippet::source(excerpt.lines()).line_start(place.line);
        group = group.element(origin).element(snippet.annotation(annotation));
    }
    let details = found_with(finding, report).map(|targets| ("with", targets));
    let line = |(name, text): (&'a str, String)| Level::NOTE.with_name(name).message(text);
    group.elements(details.into_iter().chain(finding.details()).map(line))
}

/// The targets that have a finding, where its place does not tell.
fn found_with(finding: &ShownFinding, report: &Report) -> Option<String> {
    let first = report.targets.get(*finding.targets.first()?)?;
    (first.environment.is_some() || finding.place.is_none()).then(|| match finding.targets.len() {
        1 => first.to_string(),
        all => format!("{first} and {} more", all - 1),
    })
}

fn configs(report: &Report) -> impl Iterator<Item = String> {
    report.configs.chunk_by(|a, b| a.target == b.target).map(|configs| {
        let heading = format!("configs of {}:", report.targets[configs[0].target]);
        configs.iter().fold(heading, |block, config| block + "\n  " + &config_line(config))
    })
}

fn config_line(config: &ShownConfig) -> String {
    let resource = config.resource.as_ref().map(|it| format!("{it}, ")).unwrap_or_default();
    let program = config.program.map(|program| format!(": {program}")).unwrap_or_default();
    let reader = match config.consumer.zip(config.basis.as_ref()) {
        Some((consumer, basis)) => format!("{consumer} ({basis}{program})"),
        None => "not checked (name its consumer with --consumer)".to_owned(),
    };
    format!("{resource}{}: {reader}", config.config)
}

fn not_checked(report: &Report) -> Option<String> {
    let lines = report.with_status(Status::NotChecked).map(|target| {
        format!("not checked: {target}: {}", target.reason.as_deref().unwrap_or_default())
    });
    lines.reduce(|block, line| block + "\n" + &line)
}

/// CI runners obey `::command::` at the start of a line of any log, and `##[command]` anywhere.
fn without_commands(line: &str) -> String {
    let line = line.replace("##[", "## [").replace("##vso[", "## vso[");
    if line.trim_start().starts_with("::") { line.replacen("::", "> ::", 1) } else { line }
}
