//! From a keystroke to its findings, in the TUI's engine and through the language server, on the
//! chart that `CHART` names or else on a generated one.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs, thread};

use anyhow::Context;
use lsp_server::{Connection, Message, Notification};
use serde_json::{Value, json};

use crate::generated::{self, Size};
use crate::measure::{milliseconds, peak_megabytes};
use helmloupe_project::{Project, Request};
use helmloupe_session::{Buffers, Workbench};
use helmloupe_text::SourceFile;

const FILE: &str = "values-typed.yaml";

pub fn run() -> anyhow::Result<()> {
    let generated = generated::chart(Size::ORDINARY)?;
    let original =
        env::var_os("CHART").map_or(generated.path().into(), PathBuf::from).canonicalize()?;
    let setting = env::var("SETTING").unwrap_or_else(|_| "upstream: app@".into());
    let text = |count: usize| setting.replace('@', &count.to_string());
    let folder = tempfile::tempdir()?;
    env::set_current_dir(folder.path())?;
    // The configuration speaks only of the charts below it.
    let chart = Path::new("chart");
    copy(&original, chart)?;
    fs::write(FILE, text(0))?;
    let entry = json!({"charts": [{"path": chart, "environments": {"typed": {"values": [FILE]}}}]});
    fs::write(".helmloupe.yaml", entry.to_string())?;
    let links = helmloupe_helm::chart::Links::Anywhere;
    let request = Request { links, environment: Some("typed".into()), ..Request::default() };

    let tui = milliseconds(in_workbench(chart, request.clone(), &text)?)?;
    let mut edit = in_server(request, &text)?;
    let server = milliseconds(&mut edit)?;
    println!("{:<36}{tui:>10.2} ms", "a keystroke in the TUI, undrawn");
    println!("{:<36}{server:>10.2} ms, {:.2} times that", "in the language server", server / tui);
    for count in [1000, 10_000] {
        (0..count).try_for_each(|_| edit())?;
        println!("{:<36}{:>10.1} MB", format!("peak after {count} more edits"), peak_megabytes());
    }
    Ok(())
}

fn copy(from: &Path, to: &Path) -> std::io::Result<()> {
    if !from.is_dir() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(&name))
    })
}

fn in_workbench(
    chart: &Path,
    request: Request,
    text: &impl Fn(usize) -> String,
) -> anyhow::Result<impl FnMut() -> anyhow::Result<()>> {
    let workbench = Workbench::open(Project::open(request)?, chart)?;
    let (mut count, mut earlier) = (0, None);
    Ok(move || {
        count += 1;
        let buffers =
            Buffers { values: vec![SourceFile::on_disk(FILE, text(count))], ..Buffers::default() };
        let (analysis, known) =
            workbench.analyse((0, &buffers), earlier.as_ref(), &Arc::default())?;
        workbench.findings(0, &analysis, known);
        earlier = Some(analysis);
        Ok(())
    })
}

fn in_server(
    request: Request,
    text: &impl Fn(usize) -> String,
) -> anyhow::Result<impl FnMut() -> anyhow::Result<()>> {
    let (server, editor) = Connection::memory();
    thread::spawn(move || helmloupe_lsp::serve(&server, request));
    let first = json!({"processId": null, "rootUri": null, "capabilities": {}});
    editor.sender.send(lsp_server::Request::new(0.into(), "initialize".into(), first).into())?;
    editor.sender.send(Notification::new("initialized".into(), Value::Null).into())?;
    let (uri, mut count) = (format!("file://{}", Path::new(FILE).canonicalize()?.display()), 0);
    Ok(move || {
        count += 1;
        let method = if count == 1 { "textDocument/didOpen" } else { "textDocument/didChange" };
        let document =
            json!({"uri": uri, "version": count, "languageId": "yaml", "text": text(count)});
        let change = json!({"textDocument": document, "contentChanges": [{"text": text(count)}]});
        editor.sender.send(Notification::new(method.into(), change).into())?;
        let is_answer =
            |it: &Message| matches!(it, Message::Notification(it) if it.params["version"] == count);
        editor.receiver.iter().find(is_answer).map(drop).context("the server has ended")
    })
}
