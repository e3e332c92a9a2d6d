//! Asks each deployment tool for its releases.

use crate::reader::Reader;
use crate::release::Release;
use crate::scan::Scan;
use helmloupe_text::data::Node;

/// The releases that a repository's files declare, in a stable order.
pub fn discover(_scan: &Scan, _reader: &Reader) -> Vec<Release> {
    Vec::new()
}

/// The releases that `objects` declare: located objects that `parent` rendered, or that are in a
/// file of manifests that the user named. The reader's record starts with the parent's.
pub fn follow(_objects: &[Node], _parent: &Release, _reader: &Reader) -> Vec<Release> {
    Vec::new()
}
