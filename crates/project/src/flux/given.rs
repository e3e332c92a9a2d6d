//! A HelmRelease after `-f`.

use std::sync::Arc;

use super::helm_release::with_chart_apart;
use super::inventory::File;
use super::listing::Listing;
use super::objects::{Applied, HELM, Lookup, Objects, is_helm_release};
use super::unreached::{as_it_stands, built};
use crate::kustomize;
use crate::problem::Problem;
use crate::reader::Reader;
use crate::release::{ChartRef, Release};
use helmloupe_text::SourceFile;

/// What the HelmRelease in a file does with a chart that takes the place of the one it names.
/// `None` if the file holds none.
pub fn given(text: &Arc<SourceFile>, reader: &Reader) -> Result<Option<Release>, Problem> {
    let path =
        reader.join(std::path::Path::new("."), text.disk_path().unwrap_or(text.name().as_ref()));
    let file = File { path, text: Arc::clone(text), reads: reader.reads() };
    let in_file: Vec<_> = file.has(HELM).then(|| file.objects()).into_iter().flatten().collect();
    let mut releases = in_file.iter().filter(|it| is_helm_release(&it.node));
    let Some(written) = releases.next() else { return Ok(None) };
    if let Some(second) = releases.next() {
        return Err(Problem::second_release(second.span()));
    }
    let is_it = |it: &Applied| is_helm_release(&it.node) && it.node.place() == written.node.place();
    let all = through_kustomization(&file, reader)
        .filter(|all| all.iter().any(is_it))
        .unwrap_or(in_file.clone());
    let (all, mut objects): (Vec<_>, _) =
        (all.into_iter().map(as_it_stands).collect(), Objects::default());
    all.iter().for_each(|it| objects.add(it));
    let object = all.iter().find(|it| is_it(it)).unwrap_or(written);
    let (mut release, chart) =
        with_chart_apart(object, Lookup { cluster: &objects, elsewhere: &() }, reader);
    // The chart is given, so its source does not matter; but the values files beside it do.
    let listed = kustomize::tree::items(&object.node, &["spec", "chart", "spec", "valuesFiles"]);
    if release.chart_values.len() < listed.len() {
        release.problems.extend(chart.err());
    }
    if matches!(&release.chart, ChartRef::Remote(it) if it.version.is_empty() || it.version == "latest")
    {
        release.chart = ChartRef::Unknown;
    }
    Ok(Some(release))
}

/// The objects of the kustomization beside the file, if that lists it.
fn through_kustomization(file: &File, reader: &Reader) -> Option<Vec<Applied>> {
    let path = kustomize::file_in(file.folder(), reader)?;
    let beside = File { text: reader.text(&path).ok()?, path, reads: reader.reads() };
    let is_listed = !Listing::of([&beside].into_iter(), reader).above(&file.path).is_empty();
    is_listed.then(|| built(file.folder(), reader).0)
}
