//! Asks each deployment tool for its releases.

use std::path::Path;
use std::sync::Arc;

pub use crate::flux::Surroundings;
use crate::problem::Problem;
use crate::reader::Reader;
use crate::release::Release;
use crate::scan::Scan;
use crate::{argocd, declarations, flux, helmfile};
use helmloupe_text::data::Node;
use helmloupe_text::{SourceFile, cores};

const MOST_FILES_FOR_ONE_CORE: usize = 50;

/// The releases that a repository's files declare, in a stable order.
pub fn discover(scan: &Scan, environment: Option<&str>, reader: &Reader) -> Vec<Release> {
    if scan.files.len() > MOST_FILES_FOR_ONE_CORE {
        cores::engage();
    }
    // This reads every file, once for all the tools.
    let mut flux = flux::Discovery::new(scan, reader);
    let (mut releases, by_helmfile) =
        cores::join(|| flux.deployed(), || helmfile::discover(scan, environment, reader));
    let of_flux = releases.len();
    releases.extend(by_helmfile);
    releases.extend(argocd::discover(scan, reader, &releases));
    releases.extend(flux.rest(&releases[of_flux..]));
    declarations::check(scan, reader, &mut releases);
    flux::refuse_rivals(&mut releases);
    releases
}

/// The releases that `objects` declare: located objects that `parent` rendered, or that are in a
/// file of manifests that the user named. The reader's record starts with the parent's.
pub fn follow(
    objects: &[Node],
    parent: &Release,
    surroundings: &Surroundings,
    reader: &Reader,
) -> Vec<Release> {
    [flux::follow(objects, parent, surroundings, reader), argocd::follow(objects, parent, reader)]
        .concat()
}

/// Whether a template names an API whose objects [`follow`] takes for releases.
pub fn may_declare(template: &[u8]) -> bool {
    let has = |word: &str| memchr::memmem::find(template, word.as_bytes()).is_some();
    (has("argoproj.io/v") && has("Application"))
        || has("toolkit.fluxcd.io/v")
        || has("fluxcd.controlplane.io/v")
}

/// The release that a file declares, if it was given as values and is no plain values file.
/// The reader is that of the chart's repository.
pub fn given(
    file: &Arc<SourceFile>,
    chart: &Path,
    reader: &Reader,
) -> Result<Option<Release>, Problem> {
    match (flux::given(file, reader)?, argocd::given(file, chart, reader)?) {
        (Some(_), Some(second)) => Err(Problem::second_release(second.declared.span)),
        (of_flux, of_argo) => Ok(of_flux.or(of_argo)),
    }
}
