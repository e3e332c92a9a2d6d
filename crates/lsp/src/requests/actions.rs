//! Quick fixes: proven ones, guessed renames and ignore comments. And the commands, for every editor's menu.

use std::collections::HashMap;

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, Command, TextEdit, WorkspaceEdit,
};
use serde_json::{Value, from_value, json};

use super::commands::{DIFF, RENDER};
use super::cursor::{Answer, Context};
use crate::diagnostics::places_of;
use helmloupe_editing::template::action_around;
use helmloupe_editing::{YamlLine, commentable_line};
use helmloupe_lint::finding::{Finding, Fix};
use helmloupe_lint::rules::UnusedValue;
use helmloupe_session::live::Checked;
use helmloupe_text::Span;

/// `None` if one of the files cannot be edited.
pub fn workspace_edit(
    context: &Context<'_>,
    edits: impl Iterator<Item = (Span, String)>,
) -> Option<WorkspaceEdit> {
    let mut changes: HashMap<_, Vec<_>> = HashMap::new();
    for (span, new_text) in edits {
        let edit = TextEdit { range: context.locator.units.range(&span), new_text };
        changes.entry(context.locator.own(&span.file)?).or_default().push(edit);
    }
    Some(WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() })
}

pub fn list(context: &Context<'_>, parameters: Value) -> Answer {
    let asked = from_value::<CodeActionParams>(parameters)?;
    let lines = asked.range.start.line as usize + 1..=asked.range.end.line as usize + 1;
    let is_here = |span: &&Span| {
        span.file.name() == context.document.file.name()
            && span.start().line <= *lines.end()
            && *lines.start() <= span.end().line
    };
    let is_wanted = |kind| asked.context.only.as_ref().is_none_or(|only| only.contains(&kind));
    let (mut actions, mut seen) = (Vec::new(), Vec::new());
    for checked in context.open.releases.iter().filter(|_| is_wanted(CodeActionKind::QuickFix)) {
        for finding in &checked.findings {
            let Some(place) = places_of(finding).find(is_here) else { continue };
            // A fix is proven for all releases, so the first that has the finding is enough.
            if !seen.contains(&(finding.rule(), place)) {
                seen.push((finding.rule(), place));
                actions.extend(remedy(context, checked, finding));
                actions.extend(ignore(context, finding, place));
            }
        }
    }
    if is_wanted(CodeActionKind::Source) && context.open.releases.iter().any(|it| it.has_chart()) {
        for (title, command) in [
            ("Show the rendered output", RENDER),
            ("Show what has changed since the last commit", DIFF),
        ] {
            let arguments = Some(vec![json!(context.document.uri), json!(asked.range.start.line)]);
            let command = Some(Command {
                title: title.into(),
                tooltip: None,
                command: command.into(),
                arguments,
            });
            actions.push(CodeAction {
                title: title.into(),
                kind: Some(CodeActionKind::Source),
                command,
                ..CodeAction::default()
            });
        }
    }
    Ok(json!(actions))
}

fn quick_fix(title: String, edit: WorkspaceEdit, is_proven: bool) -> CodeAction {
    let (kind, is_preferred) = (Some(CodeActionKind::QuickFix), Some(is_proven));
    CodeAction { title, kind, is_preferred, edit: Some(edit), ..CodeAction::default() }
}

fn remedy(context: &Context<'_>, checked: &Checked, finding: &Finding) -> Option<CodeAction> {
    let proven = checked.fix(finding);
    let is_proven = proven.is_some();
    let Fix { title, edits } = proven.or_else(|| UnusedValue::guess(finding))?;
    let title =
        format!("{}: {}", if is_proven { "Fix" } else { "Guess" }, checked.mask().text(&title));
    let edits = edits.into_iter().map(|edit| (edit.span, edit.replacement.to_str().into_owned()));
    Some(quick_fix(title, workspace_edit(context, edits)?, is_proven))
}

fn ignore(context: &Context<'_>, finding: &Finding, place: &Span) -> Option<CodeAction> {
    let (file, words) = (&place.file, format!("helmloupe: ignore {} -- say why", finding.rule()));
    let (line, comment) = if context.open.is_template() {
        let mut line = place.start().line;
        // A comment cannot stand inside an action that began on an earlier line.
        while let Some(action) = action_around(file.bytes(), file.line_range(line).start)
            && file.position(action.start).line < line
        {
            line = file.position(action.start).line;
        }
        (line, format!("{{{{- /* {words} */}}}}"))
    } else {
        let is_json = file.bytes().trim_ascii_start().starts_with(b"{");
        (
            Some(commentable_line(file, place.start().line)).filter(|_| !is_json)?,
            format!("# {words}"),
        )
    };
    let line = YamlLine::of(file, line);
    let line_break = if file.bytes()[line.range.end..].starts_with(b"\r") { "\r\n" } else { "\n" };
    let comment = format!("{:1$}{comment}{line_break}", "", line.indent());
    let edit = (Span::new(file, line.range.start..line.range.start), comment);
    Some(quick_fix(
        format!("Ignore {} here", finding.rule()),
        workspace_edit(context, [edit].into_iter())?,
        false,
    ))
}
