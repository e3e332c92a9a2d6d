//! `toJson` for a list or a map that is printed in Go's own notation.

use crate::dialect::Shape;
use crate::fix::action::QUOTERS;
use crate::fix::proposal::{Aim, Fault, Proposal};

pub fn propose(fault: Fault<'_>) -> Option<Vec<Proposal>> {
    let action =
        fault.actions().into_iter().next().filter(|_| fault.is(&["type/printed-collection"]))?;
    // Anywhere else, only the chart's author knows how the consumer wants a list.
    let takes_json =
        fault.config()?.dialect()?.shape == Shape::Tree && action.find(QUOTERS).is_none();
    let aim = Aim::Output(action.span.clone());
    takes_json
        .then(|| vec![Proposal::new("pass it through `toJson`", action.append("toJson"), aim)])
}
