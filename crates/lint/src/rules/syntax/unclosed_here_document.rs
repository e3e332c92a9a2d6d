use std::ops::Range;

use memchr::memmem;

use crate::finding::Report;
use crate::rules::{Rule, wording};
use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::Config;
use helmloupe_dialects as dialects;
use helmloupe_text::data::{Node, Style};
use helmloupe_text::text;

rule! {
    /// White space beside the word that should end a here-document keeps it open.
    ///
    /// The shell wants that word alone on its line, and `<<-` removes only tabs. The commands after it
    /// become part of the document and never run.
    ///
    /// ## Bad
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    /// data:
    ///   run.sh: |
    ///     if [ ! -f app.conf ]; then
    ///       cat > app.conf <<EOF
    ///     port 80
    ///       EOF
    ///     fi
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml templates/config.yaml
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    /// data:
    ///   run.sh: |
    ///     if [ ! -f app.conf ]; then
    ///       cat > app.conf <<EOF
    ///     port 80
    ///     EOF
    ///     fi
    /// ```
    pub struct UnclosedHereDocument = "syntax/unclosed-here-document";
}

impl Rule for UnclosedHereDocument {
    fn check(&self, analysis: &Analysis, report: &mut Report<'_>) {
        let has_one = |it: &Config| {
            it.is_read_as(&dialects::SHELL) && memmem::find(it.text.as_bytes(), b"<<").is_some()
        };
        for (id, script) in analysis.configs().filter(|(_, it)| has_one(it)) {
            let mut found = Vec::new();
            for root in &script.reading.documents {
                root.walk(&mut |_, statement| {
                    for pair in statement.items().windows(2) {
                        found.extend(missed_end(script, &pair[0], &pair[1]).zip(Some(&pair[0])));
                    }
                });
            }
            for (end, word) in found {
                let message = text![
                    "the here-document does not end at this ",
                    wording::quoted(word.text()),
                    ", which has white space beside it"
                ];
                let origin = script.text.origin_at(end.start);
                let finding = report
                    .in_config(wording::certainty(script, |_| true), id, end.clone(), message)
                    .related(script.text.written_at(word.range()), "it starts here")
                    .related(wording::typed_at(script, end), "typed here")
                    .help("put the word alone on its line, as far left as the script's first line");
                origin.into_iter().fold(finding, |finding, origin| finding.origin(origin));
            }
        }
    }
}

/// The delimiter `word` inside the `body` that it should have ended. A body may be a script with a
/// here-document of its own.
fn missed_end(script: &Config, word: &Node, body: &Node) -> Option<Range<usize>> {
    body.as_scalar().filter(|it| it.style == Style::Literal && !word.text().is_empty())?;
    let (word, start) = (word.text().as_bytes(), body.range().start);
    let body = script.text.as_bytes().get(body.range())?;
    let is_alone = |at: &usize| {
        script.text.as_bytes()[script.text.line_around(start + at)].trim_ascii() == word
    };
    let at = memmem::find_iter(body, word).find(is_alone)?;
    memmem::find(&body[..at], b"<<").is_none().then(|| start + at..start + at + word.len())
}
