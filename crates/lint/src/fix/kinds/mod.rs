//! The kinds of repair, one a file. Each only proposes, the likeliest first: the proof decides.

mod collection;
mod comment_tail;
mod continuation;
mod domain;
mod duplicate;
mod encoding;
mod foreign_action;
mod format;
mod indent;
mod key;
mod line_break;
mod number;
mod precedence;
mod presence;
mod reference;
mod respelling;
mod spelling;
mod typed_value;
mod white_space;

use super::proposal::{Fault, Proposal};

type Propose = fn(Fault<'_>) -> Option<Vec<Proposal>>;

const KINDS: &[Propose] = &[
    encoding::propose,
    number::propose,
    line_break::propose,
    spelling::propose,
    typed_value::propose,
    collection::propose,
    presence::propose,
    white_space::propose,
    comment_tail::propose,
    indent::propose,
    key::propose,
    duplicate::propose,
    domain::propose,
    format::propose,
    precedence::propose,
    continuation::propose,
    foreign_action::propose,
    reference::propose,
    // It helps only one user, so it comes last.
    respelling::propose,
];

/// Only a file on disk can be edited, which leaves out flags and packaged dependencies.
pub fn proposals(fault: Fault<'_>) -> Vec<Proposal> {
    let mut all: Vec<_> = KINDS.iter().filter_map(|propose| propose(fault)).flatten().collect();
    all.retain(|it| it.edits.iter().all(|edit| edit.span.file.disk_path().is_some()));
    all
}
