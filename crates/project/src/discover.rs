//! Asks each deployment tool for its releases.

use crate::reader::Reader;
use crate::release::Release;
use crate::scan::Scan;
use crate::{argocd, helmfile};
use helmloupe_text::data::Node;

/// The releases that a repository's files declare, in a stable order.
pub fn discover(scan: &Scan, reader: &Reader) -> Vec<Release> {
    let mut releases = helmfile::discover(scan, reader);
    releases.extend(argocd::discover(scan, reader, &releases));
    releases
}

/// The releases that `objects` declare: located objects that `parent` rendered, or that are in a
/// file of manifests that the user named. The reader's record starts with the parent's.
pub fn follow(objects: &[Node], parent: &Release, reader: &Reader) -> Vec<Release> {
    argocd::follow(objects, parent, reader)
}
