//! What a render keeps so that the next one need only do what an edit has touched.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::recent::Recent;
use super::served::{Questions, ServedApis};
use super::{Manifest, Options};
use crate::chart::{Asset, Enabled, TemplateFile};
use helmloupe_template::{Recording, TemplateSet, Traces};
use helmloupe_text::{SourceFile, Text};

pub(super) struct Memory {
    pub surroundings: Surroundings,
    pub set: Arc<TemplateSet>,
    /// In the order in which they ran.
    files: Vec<Arc<File>>,
    /// Positions in `files`, in the order of the templates' names.
    by_name: Vec<usize>,
    pub recent: Arc<Recent>,
}

/// What became of one template.
pub(super) struct File {
    pub template: Arc<TemplateFile>,
    pub recording: Arc<Recording>,
    pub manifests: Arc<[Manifest]>,
    pub asked: Questions,
}

impl File {
    pub fn output(&self) -> Option<&Text> {
        self.recording.output.as_ref().ok()
    }
}

impl Memory {
    pub fn new(
        surroundings: Surroundings,
        set: Arc<TemplateSet>,
        files: Vec<Arc<File>>,
        recent: Arc<Recent>,
    ) -> Self {
        let mut by_name: Vec<_> = (0..files.len()).collect();
        by_name.sort_by_key(|at| &files[*at].template.name);
        Self { surroundings, set, files, by_name, recent }
    }

    pub fn file(&self, name: &str) -> Option<&Arc<File>> {
        let at = self.by_name.binary_search_by_key(&name, |at| &self.files[*at].template.name);
        Some(&self.files[self.by_name[at.ok()?]])
    }

    /// Whether the APIs that it was run with gave a file the answers that those of `options` would.
    pub fn answers(&self, file: &File, options: &Options) -> bool {
        let mut both = self.surroundings.options.0.served_apis.iter().zip(&options.served_apis);
        both.all(|(old, new)| file.asked.are_answered_alike(old, new))
    }

    /// Whether they are the same APIs, whatever is asked.
    pub fn has_apis_of(&self, options: &Options) -> bool {
        let [old, new] = [&self.surroundings.options.0, options];
        old.served_apis.as_ref().map(ServedApis::all)
            == new.served_apis.as_ref().map(ServedApis::all)
    }

    /// In the order of their names.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.by_name.iter().map(|at| &*self.files[*at])
    }

    pub fn traces(&self) -> Traces {
        self.files.iter().map(|file| Arc::clone(&file.recording.trace)).collect()
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.files().map(|file| &file.template.name)).finish()
    }
}

/// All that a template can see besides maps, lists, other templates and the APIs that are served.
/// Recordings hold only while it stays.
#[derive(PartialEq)]
pub(super) struct Surroundings {
    options: Relevant,
    charts: Vec<ChartParts>,
}

#[derive(PartialEq)]
struct ChartParts {
    path: String,
    chart_file: Same<SourceFile>,
    /// Where the enabled ones are declared.
    dependencies: Vec<(Same<SourceFile>, Range<usize>)>,
    assets: Same<[Arc<Asset>]>,
}

impl Surroundings {
    pub fn of(top: &Enabled, options: &Options) -> Self {
        let parts = |Enabled { chart, dependencies, .. }: &Enabled| ChartParts {
            path: chart.path().to_owned(),
            chart_file: Same(Arc::clone(chart.chart_file())),
            dependencies: dependencies
                .iter()
                .map(|it| (Same(Arc::clone(&it.span.file)), it.span.range()))
                .collect(),
            assets: Same(Arc::clone(chart.assets())),
        };
        Self {
            options: Relevant(options.clone()),
            charts: top.all().into_iter().map(parts).collect(),
        }
    }

    /// Whether the same output would give the same manifests.
    pub fn reads_as(&self, options: &Options) -> bool {
        (self.options.0.helm, self.options.0.purpose) == (options.helm, options.purpose)
    }
}

/// Equal only to itself.
struct Same<T: ?Sized>(Arc<T>);

impl<T: ?Sized> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Compares the options that reach a template other than through `.Release`.
struct Relevant(Options);

impl PartialEq for Relevant {
    fn eq(&self, Self(b): &Self) -> bool {
        let Self(a) = self;
        (a.helm, a.purpose, a.now) == (b.helm, b.purpose, b.now)
            && (&a.kube_version, &a.api_versions) == (&b.kube_version, &b.api_versions)
            && a.served_apis.is_some() == b.served_apis.is_some()
            && (a.harness.is_none() && b.harness.is_none())
            && a.cluster.len() == b.cluster.len()
            && a.cluster.iter().zip(b.cluster.iter()).all(|(a, b)| a.is(b))
    }
}
