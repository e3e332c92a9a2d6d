//! Custom resources: what their schemas demand beyond fields and types.

mod keywords;
mod rules;
mod shape;
pub(crate) mod table;

use std::cell::Cell;

use crate::field::{Field, Review};
use helmloupe_text::data::Node;
pub use shape::is_set;

/// Returns whether all of the schema could be evaluated.
pub fn check<'a>(review: &Review<'_>, object: Field<'a>, schema: &'a Node) -> bool {
    let is_complete = Cell::new(true);
    keywords::Walk { server: review.server, is_complete: &is_complete }.check(object, schema);
    // As on the server, rules run only on an object that is sound otherwise.
    if review.misfits.is_empty() && review.refusals.borrow().is_empty() {
        rules::check(object, schema, &is_complete);
    }
    is_complete.get()
}
