//! What helmfile does through its chartify library: patching a chart's output, and installing a
//! kustomization or a folder of manifests as if it were a chart.

use std::path::Path;

use super::files::{Folder, maps_in, may_be_missing};
use super::template::Scope;
use crate::fields::{Fields, empty_map, string};
use crate::kustomize::{self, Build};
use crate::problem::Problem;
use crate::release::{ChartRef, Release};
use crate::wildcard;
use helmloupe_formats::yaml;
use helmloupe_text::data::Node;

pub struct Chartify<'a> {
    pub state: &'a Node,
    pub spec: &'a Node,
    pub scope: &'a Scope,
    pub folder: &'a Folder,
}

impl Chartify<'_> {
    pub fn apply(&self, release: &mut Release) -> Result<(), Problem> {
        let keys = ["dependencies", "transformers", "forceNamespace"];
        let mut entries = keys.iter().filter_map(|key| self.spec.entry(key));
        if let Some(entry) = entries.find(|entry| !entry.value.is_zero()) {
            let message = format!("helmfile's `{}` is not supported", entry.name().to_str());
            return Err(Problem::not_checked(message, entry.key.place()));
        }
        let patches = self.patches()?;
        let is_patched = !patches.is_empty();
        let edits = empty_map().with("patches", Node::list(patches, 0..0));
        let reader = &self.folder.reader;
        match &release.chart {
            ChartRef::Local(path)
                if reader.is_folder(path) && !reader.is_file(&path.join("Chart.yaml")) =>
            {
                if !release.values.is_empty() {
                    let message = "values for a folder that is not a chart are not supported";
                    return Err(Problem::not_checked(message, None));
                }
                let objects = self.objects(path, &edits)?.into();
                release.chart = ChartRef::Objects { name: reader.name(path), objects };
            }
            _ if is_patched => {
                release.post_renderer = Some(kustomize::post_renderer(&[edits], false)?)
            }
            _ => {}
        }
        Ok(())
    }

    /// As the entries of a kustomization's `patches`.
    fn patches(&self) -> Result<Vec<Node>, Problem> {
        let entry = |patch: &Node| empty_map().with("patch", string(yaml::emit(patch)));
        let mut patches: Vec<_> = self.maps("strategicMergePatches")?.iter().map(entry).collect();
        for patch in self.maps("jsonPatches")? {
            let Some((target, operations)) = patch.field("target").zip(patch.field("patch")) else {
                let message = "a JSON patch is supported only with a `target` and a `patch`";
                return Err(Problem::not_checked(message, patch.place()));
            };
            patches.push(entry(operations).with("target", target.clone()));
        }
        Ok(patches)
    }

    fn maps(&self, key: &str) -> Result<Vec<Node>, Problem> {
        let mut maps = Vec::new();
        for item in self.spec.list(key) {
            if item.is_map() {
                maps.push(item.clone());
                continue;
            }
            for file in self.folder.require(item, may_be_missing(&[self.spec, self.state]))? {
                maps.extend(maps_in(&self.folder.inspect(self.scope.text_of(&file)?))?);
            }
        }
        Ok(maps)
    }

    fn objects(&self, path: &Path, edits: &Node) -> Result<Vec<Node>, Problem> {
        let reader = &self.folder.reader;
        let build = match kustomize::file_in(path, reader) {
            Some(_) => Build::of(path, Some(edits), reader),
            None => {
                let paths = wildcard::below(reader, path)?.into_iter().map(|(file, _)| file);
                let files =
                    paths.filter(|it| it.extension().is_some_and(|it| it == "yaml" || it == "yml"));
                let names = files.map(|file| string(format!("./{}", reader.relative(&file))));
                let file = empty_map().with("resources", Node::list(names.collect(), 0..0));
                Build::of_file(&file, &reader.top(), Some(edits), reader)
            }
        };
        match build.problems.into_iter().next() {
            Some(problem) => Err(problem),
            None if build.charts.is_empty() => Ok(build.objects),
            None => Err(Problem::not_checked("`helmCharts` under helmfile is not supported", None)),
        }
    }
}
