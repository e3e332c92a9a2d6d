//! The one character of a value that its consumer trips over. It stays visible in a secret.

use std::ops::Range;

use helmloupe_analysis::{Analysis, Fate};
use helmloupe_lint::finding::{Finding, Mark};
use helmloupe_text::{Origin, SourceFile, Span, Text};

#[derive(Clone, Default)]
pub struct Culprits {
    /// By origin and offset in that, which are the same in a manifest and in the config inside it.
    in_output: Vec<(Origin, usize)>,
    in_files: Vec<Span>,
}

impl Culprits {
    /// Without an analysis, the findings are about files that do not parse.
    pub fn of(analysis: Option<&Analysis>, findings: &[Finding]) -> Self {
        let mut all = Self::default();
        let Some(analysis) = analysis else {
            let spans = findings.iter().filter_map(|finding| finding.span.clone());
            all.in_files.extend(spans.filter(|it| is_special(it.file.bytes(), it.range().start)));
            return all;
        };
        for mark in findings.iter().filter_map(|finding| finding.marks.first()) {
            let text = &analysis.configs[mark.config].text;
            let Some(at) = culprit(analysis, mark).filter(|at| is_special(text.as_bytes(), *at))
            else {
                continue;
            };
            let runs = text.runs_in(at..at + 1).iter();
            all.in_output.extend(runs.map(|run| (run.origin.clone(), run.offset_of(at))));
            let typed = text.spelt_at(at..at + 1);
            all.in_files
                .extend(typed.filter(|it| it.file.bytes()[it.range()] == text.as_bytes()[at..=at]));
        }
        all
    }

    /// `hidden` without the culprits in a manifest or a config.
    pub fn shown_in(&self, text: &Text, hidden: Vec<Range<usize>>) -> Vec<Range<usize>> {
        let places = text.runs().iter().flat_map(|run| {
            let own = self.in_output.iter().filter(|(origin, _)| *origin == run.origin);
            let (range, first) = (run.range(), run.offset_of(run.range().start));
            let places = own.filter_map(move |(_, offset)| offset.checked_sub(first));
            places.filter(move |at| *at < range.len()).map(|at| run.range().start + at)
        });
        places.filter(|at| is_special(text.as_bytes(), *at)).fold(hidden, without)
    }

    /// The same in a file, unless it has been edited since.
    pub fn shown_in_file(&self, file: &SourceFile, hidden: Vec<Range<usize>>) -> Vec<Range<usize>> {
        let is_here =
            |span: &&Span| span.file.name() == file.name() && span.file.bytes() == file.bytes();
        let spans = self.in_files.iter().filter(|_| !hidden.is_empty()).filter(is_here);
        let places: Vec<_> = spans.map(|span| span.range().start).collect();
        places.into_iter().fold(hidden, without)
    }
}

/// A letter or a digit explains nothing, so it is not worth giving away.
fn is_special(bytes: &[u8], at: usize) -> bool {
    bytes.get(at).is_some_and(u8::is_ascii_punctuation)
}

/// Where, in the marked bytes, the consumer starts to read something else than was written.
fn culprit(analysis: &Analysis, mark: &Mark) -> Option<usize> {
    let config = &analysis.configs[mark.config];
    let bytes = config.text.as_bytes();
    let mut damage = analysis.damage().iter();
    let at = match damage.find(|(id, it)| *id == mark.config && it.range == mark.range) {
        Some((_, arrival)) => match &arrival.fate {
            Fate::CutByComment(at) => *at,
            Fate::Expanded(range) => range.start,
            _ => {
                let pairs = bytes[mark.range.clone()].iter().zip(arrival.read.as_bytes());
                mark.range.start + pairs.take_while(|(written, read)| written == read).count()
            }
        },
        None => config.reading.error.as_ref()?.range.start,
    };
    Some(at).filter(|at| mark.range.contains(at))
}

fn without(hidden: Vec<Range<usize>>, at: usize) -> Vec<Range<usize>> {
    let around = |secret: Range<usize>| match secret.contains(&at) {
        true => [secret.start..at, at + 1..secret.end],
        false => [secret, 0..0],
    };
    hidden.into_iter().flat_map(around).filter(|part| !part.is_empty()).collect()
}
