//! Piping a render through a suite's `postRenderer`.

use std::io::Write;
use std::process::{self, Stdio};

use crate::suite::Command;
use helmloupe_project::Problem;
use helmloupe_text::{Text, TextBuilder, text};

/// Goes before each template's output, so that what comes back can be told apart again.
const MARKER: &str = "---\n#### file: ";
/// What the output is called if the program has dropped those comments.
pub const WHOLE: &str = "manifest.yaml";

pub fn post_render(
    command: &Command,
    files: &[(String, Text)],
) -> Result<Vec<(String, Text)>, Problem> {
    let mut input = TextBuilder::new();
    for (name, output) in files {
        input.push_text(&text![MARKER, name.as_str(), "\n", output.trim(), "\n"]);
    }
    let failure = |cause: &str| {
        Problem::refused(format!("the post-renderer `{}` failed: {cause}", command.program), None)
    };
    let done = run(command, input.finish().as_bytes()).map_err(|it| failure(&it.to_string()))?;
    if !done.status.success() {
        return Err(failure(&format!(
            "{}\n{}",
            done.status,
            String::from_utf8_lossy(&done.stderr)
        )));
    }
    let output = String::from_utf8_lossy(&done.stdout);
    let parts =
        output.split(MARKER).skip(1).map(|part| part.split_once('\n').unwrap_or((part, "")));
    let files: Vec<_> = parts.map(|(name, text)| (name.into(), text.into())).collect();
    Ok(if files.is_empty() { vec![(WHOLE.into(), Text::plain(&done.stdout))] } else { files })
}

fn run(command: &Command, input: &[u8]) -> std::io::Result<process::Output> {
    let mut child = process::Command::new(&command.program)
        .args(&command.arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let pipe = child.stdin.take();
    std::thread::scope(|scope| {
        // A program need not read its input, and its exit status says how it went.
        scope.spawn(|| pipe.map(|mut pipe| pipe.write_all(input)));
        child.wait_with_output()
    })
}
