//! Spelling a counterexample as flags that Helm takes too.

use super::change::Change;
use super::trial::Trial;
use crate::finding::Counterexample;
use helmloupe_analysis::Analysis;
use helmloupe_formats::json::{self, Layout};
use helmloupe_text::data::{Node, Type};
use helmloupe_text::text;
use helmloupe_text::{Segment, Text, TextBuilder, ValuePath};

/// `analysis` is the render with `changes` and the trial's own.
pub fn counterexample(analysis: &Analysis, trial: &Trial, changes: &[Change]) -> Counterexample {
    let mut settings: Vec<Change> = Vec::new();
    for (path, node) in changes.iter().cloned().chain([trial.change()]) {
        // A flag that sets one item drops the chart's other items, so it has to set them all.
        let list = outermost_list(&path).and_then(|list| {
            Some((list.clone(), analysis.rendered.as_ref()?.values.at_path(list)?.clone()))
        });
        let (path, node) = list.unwrap_or((path, node));
        settings.retain(|(earlier, _)| *earlier != path);
        settings.push((path, node));
    }
    let mut reproduce = TextBuilder::new();
    for (path, node) in &settings {
        reproduce.push(if reproduce.is_empty() { "" } else { " " });
        reproduce.push_text(&flag(path, node));
    }
    Counterexample { value: trial.spelling(), reproduce: reproduce.finish(), settings }
}

fn outermost_list(path: &ValuePath) -> Option<&ValuePath> {
    path.ancestors().filter(|it| matches!(it.last(), Some(Segment::Index(_)))).last()?.parent()
}

fn flag(path: &ValuePath, node: &Node) -> Text {
    let written = node.text().to_str();
    let (flag, value) = match node.kind() {
        Some(Type::Bool(_)) => ("--set", Text::plain(&*written)),
        Some(Type::String) if !written.starts_with('{') => {
            ("--set-string", written.replace('\\', "\\\\").replace(',', "\\,").into())
        }
        // `--set` makes an integer, where a values file makes a float.
        _ => {
            let json = json::emit(node, Layout::RAW).unwrap_or_default();
            ("--set-json", crate::rules::latent::unmasked(&json))
        }
    };
    text![flag, " ", shell_word(&text![format!("{path}="), value])]
}

fn shell_word(word: &Text) -> Text {
    if word.as_bytes().iter().all(|byte| byte.is_ascii_alphanumeric() || b"._-=/:".contains(byte)) {
        return word.clone();
    }
    let (mut quoted, mut done) = (TextBuilder::new(), 0);
    for at in memchr::memchr_iter(b'\'', word.as_bytes()) {
        quoted.push_slice(word, done..at);
        quoted.push_for("'\\''", word, at);
        done = at + 1;
    }
    text!["'", quoted.finish(), word.slice(done..word.len()), "'"]
}
