//! Asking whether a value is set, where `default`, `if` or `with` ask whether it is true.

use std::ops::Range;

use super::{Aim, Fault, Proposal, edit};
use crate::finding::Edit;
use helmloupe_text::Span;

pub fn tested(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let span = fault.finding.span.as_ref()?;
    let path = fault.finding.value.as_ref()?;
    let test = Test::of_default(span).or_else(|| Test::of_block(span))?;
    let operand = test.operand();
    // Unlike `hasKey`, these leave the stand-in for `key:`, and the first also for `key: ""`.
    let tests = [
        ("toString", format!("not (has (toString {operand}) (list \"\" \"<nil>\"))")),
        ("kindIs", format!("not (kindIs \"invalid\" {operand})")),
    ];
    let propose = |(function, is_set): (&str, String)| {
        let title = format!("test with `{function}` whether it is set");
        Proposal::new(title, test.rewritten(span, &is_set), Aim::Values(vec![path.clone()]))
    };
    Some(tests.into_iter().map(propose).collect())
}

enum Test {
    /// `default STAND_IN OPERAND`, `OPERAND | default STAND_IN` or `or OPERAND STAND_IN`.
    Default { range: Range<usize>, operand: String, stand_in: String },
    /// `if OPERAND` or `with OPERAND`, over this range.
    Block { range: Range<usize>, operand: String, is_with: bool },
}

fn is_in_operand(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.$".contains(character)
}

impl Test {
    fn of_default(command: &Span) -> Option<Self> {
        let source = command.source();
        let (function, arguments) = source.split_once(' ')?;
        let before = std::str::from_utf8(&command.file.bytes()[..command.range().start]).ok()?;
        let (start, operand, stand_in) = match before.trim_end().strip_suffix('|') {
            None if matches!(function, "or" | "coalesce") => {
                arguments.split_once(' ').map(|(a, b)| (before.len(), a, b))?
            }
            _ if function != "default" => return None,
            Some(piped) => {
                let piped = piped.trim_end();
                let start = piped.trim_end_matches(is_in_operand).len();
                (start, &piped[start..], arguments)
            }
            None => arguments.rsplit_once(' ').map(|(a, b)| (before.len(), b, a))?,
        };
        let range = start..command.range().end;
        operand.starts_with(['.', '$']).then(|| Self::Default {
            range,
            operand: operand.into(),
            stand_in: stand_in.into(),
        })
    }

    fn of_block(opening: &Span) -> Option<Self> {
        let source = opening.source();
        let inside = source.trim_matches(['{', '}', '-', ' ']);
        let (keyword, operand) = inside.split_once(' ')?;
        let start = opening.range().start + source.find(inside)?;
        let (range, is_with) = (start..start + inside.len(), keyword == "with");
        operand.chars().all(is_in_operand).then(|| Self::Block {
            range,
            operand: operand.into(),
            is_with,
        })
    }

    fn operand(&self) -> &str {
        let (Self::Default { operand, .. } | Self::Block { operand, .. }) = self;
        operand
    }

    fn rewritten(&self, span: &Span, is_set: &str) -> Vec<Edit> {
        match self {
            Self::Default { range, operand, stand_in } => {
                vec![edit(span, range.clone(), &format!("ternary {operand} {stand_in} ({is_set})"))]
            }
            Self::Block { range, operand, is_with } => {
                let dots = dots_in_body(span).into_iter().filter(|_| *is_with);
                let opening = edit(span, range.clone(), &format!("if {is_set}"));
                dots.map(|at| edit(span, at..at + 1, operand)).chain([opening]).collect()
            }
        }
    }
}

/// Each `.` that stands for the value, in the body of a `with` that holds no other block.
fn dots_in_body(opening: &Span) -> Vec<usize> {
    let (mut dots, mut at) = (Vec::new(), opening.range().end);
    let rest = Span::new(&opening.file, at..usize::MAX);
    for part in rest.source().split_inclusive("}}") {
        let open = part.find("{{").unwrap_or(part.len());
        if ["end", "else"]
            .iter()
            .any(|it| part[open..].trim_start_matches(['{', '-', ' ']).starts_with(it))
        {
            break;
        }
        let is_alone = |dot: &usize| {
            !part[..*dot].ends_with(is_in_operand) && !part[dot + 1..].starts_with(is_in_operand)
        };
        let own = part.match_indices('.').map(|(dot, _)| dot).filter(|dot| *dot > open);
        dots.extend(own.filter(is_alone).map(|dot| at + dot));
        at += part.len();
    }
    dots
}
