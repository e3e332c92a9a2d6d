//! Commands that show a text in a read-only file. Each takes a file's URI, and may take a line from 0.

use gen_lsp_types::ExecuteCommandParams;
use serde_json::{Value, from_value, json};

use super::cursor::{Answer, Context, Failure};
use helmloupe_lint::check::FailOn;
use helmloupe_report::{Format, Look, render};
use helmloupe_session::live::Checked;

pub const RENDER: &str = "helmloupe.render";
pub const DIFF: &str = "helmloupe.diff";

pub fn run(context: &Context<'_>, parameters: Value) -> Answer {
    let ExecuteCommandParams { command, arguments, .. } = from_value(parameters)?;
    let line = arguments.iter().flatten().find_map(Value::as_u64).unwrap_or_default();
    let older = context.open.release_at(line as usize + 1);
    let is_it = |it: &&std::sync::Arc<Checked>| {
        older.is_some_and(|older| older.release.description() == it.release.description())
    };
    let checked = context.open.releases.iter().find(is_it).or(context.open.releases.first());
    let checked = checked.ok_or_else(|| Failure::refusal("no release reads this file"))?;
    let (name, text) = match command.as_str() {
        RENDER => ("rendered.yaml", rendered(context, checked)?),
        DIFF => ("changes.diff", changes(checked)?),
        other => return Err(Failure::refusal(format!("there is no command {other}"))),
    };
    context
        .client
        .show(context.locator.copies.of(name, text.as_bytes()).map_err(Failure::refusal)?);
    Ok(json!(text))
}

/// A template's own manifests; for a partial or for values, those of the whole release.
fn rendered(context: &Context<'_>, checked: &Checked) -> Result<String, Failure> {
    let is_complete =
        |it: &&helmloupe_analysis::Analysis| it.rendered.iter().all(|it| it.errors.is_empty());
    let analysis = checked.analysis.as_ref().filter(is_complete);
    let analysis =
        analysis.ok_or_else(|| Failure::refusal("it does not render; the findings say why"))?;
    let templates =
        analysis.input.chart().into_iter().flat_map(|top| top.all()).flat_map(|it| it.templates());
    let own = Vec::from_iter(
        templates.filter(|it| it.file.name() == context.document.file.name() && !it.is_partial()),
    );
    let mask = checked.mask();
    let mut text = format!("# Release: {}\n", mask.name(&checked.release.description()));
    for (_, manifest) in analysis.manifests() {
        if own.is_empty() || own.iter().any(|it| it.name == manifest.name) {
            let shown = mask.part_of(manifest, 0..manifest.text.len());
            text +=
                &format!("---\n# Source: {}\n{}\n", mask.name(&manifest.name), shown.trim_end());
        }
    }
    Ok(text)
}

fn changes(checked: &Checked) -> Result<String, Failure> {
    let report = checked
        .changes_since("HEAD")
        .map_err(|it| Failure::refusal(checked.mask().message(&it.message, it.span.as_ref())))?;
    let look = Look { verbose: false, colour: false, fail_on: FailOn::default() };
    render(&report, Format::Human, look).map_err(Failure::refusal)
}
