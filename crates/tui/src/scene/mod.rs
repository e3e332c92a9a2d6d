//! One analysis, with everything worked out that the panes would otherwise search it for.
//!
//! A scene is made off the input thread, so that a frame costs the same for any size of chart.

mod changes;
mod culprits;
mod landings;
mod nesting;
mod outline;
mod renderer;
mod spot;

use std::sync::Arc;

pub use changes::Change;
pub use culprits::Culprits;
pub use landings::{Fallback, Landing};
pub use nesting::{ancestors, manifest_of, projected};
pub use outline::Branch;
pub use renderer::{Job, Renderer, Rendering};
pub use spot::Spot;

use helmloupe_analysis::consumer::{ConfigId, Depth};
use helmloupe_analysis::{Analysis, Input, Subject};
use helmloupe_editing::Catalog;
use helmloupe_helm::render::Options;
use helmloupe_lint::finding::Finding;
use helmloupe_text::data::Node;
use helmloupe_text::{Origin, SourceFile, ValuePath};

pub struct Scene {
    pub analysis: Arc<Analysis>,
    pub findings: Vec<Finding>,
    pub culprits: Culprits,
    /// The manifests and the configs that are worth listing, in the order of their ids.
    pub outline: Vec<Branch>,
    pub fallbacks: Vec<Fallback>,
    pub catalog: Arc<Catalog>,
    /// How many config files were checked, how many of those in part and for syntax only, and how many were not.
    pub checked: [usize; 4],
    /// For each config, what the last edit did to it.
    pub changes: Vec<Change>,
    /// For each config, what it is known by from one render to the next.
    identities: Vec<u64>,
    landings: Vec<Landing>,
}

impl Scene {
    /// Without findings as yet. `earlier` is the analysis before the last edit.
    fn new(analysis: Arc<Analysis>, earlier: Option<&Analysis>, catalog: Arc<Catalog>) -> Self {
        let identities = changes::identities(&analysis);
        let outline = outline::of(&analysis);
        let landings = landings::of(&analysis, &outline);
        let files = analysis.configs().filter(|(_, config)| config.is_file());
        let depths: Vec<_> = files.map(|(id, _)| analysis.depth_of(id)).collect();
        let [in_part, syntax, neither] = [Depth::SomeSettings, Depth::Syntax, Depth::NotChecked]
            .map(|depth| depths.iter().filter(|it| **it == depth).count());
        // Worked out here, so that the input thread finds them ready.
        let _ = (analysis.secrets(), analysis.usage());
        Self {
            checked: [depths.len() - neither, in_part, syntax, neither],
            changes: changes::since(earlier, &analysis, &identities),
            fallbacks: landings::fallbacks(&landings),
            analysis,
            findings: Vec::new(),
            culprits: Culprits::default(),
            outline,
            catalog,
            identities,
            landings,
        }
    }

    fn with_findings(mut self, findings: Vec<Finding>) -> Self {
        outline::count(&mut self.outline, &self.analysis, &findings);
        Self { culprits: Culprits::of(Some(&self.analysis), &findings), findings, ..self }
    }

    /// What is on the screen before the first render.
    pub fn empty() -> Self {
        let nothing = Subject::Manifests(SourceFile::new("", ""));
        let analysis = Analysis::of(Input::new(nothing, Options::default()));
        Self::new(Arc::new(analysis), None, Arc::default())
    }

    /// Where a value, or anything inside it, lands. Digests of it come last.
    pub fn landings_of(&self, path: &ValuePath) -> Vec<Landing> {
        let holds_it = |landing: &&Landing| {
            let is_inside = |it: &Origin| it.path().is_some_and(|it| it.starts_with(path));
            let mut holds = landing.origin.passed_over().any(is_inside);
            landing.origin.each_source(&mut |it| holds |= it.carries_value() && is_inside(it));
            holds
        };
        let mut found = Vec::from_iter(self.landings.iter().filter(holds_it).cloned());
        found.sort_by_key(Landing::is_derived);
        found
    }

    /// Whether every template ran. A manifest that is no YAML is still there to be seen.
    pub fn is_complete(&self) -> bool {
        self.analysis.rendered.as_ref().is_none_or(|rendered| rendered.errors.is_empty())
    }

    /// The merged values.
    pub fn values(&self) -> Option<&Node> {
        self.analysis.rendered.as_ref().map(|rendered| &rendered.values)
    }

    /// Whether anything read a node of the merged values.
    pub fn is_used(&self, node: &Node) -> bool {
        node.origin().and_then(Origin::path).is_none_or(|path| self.analysis.usage().uses(path))
    }

    /// The config of this scene that is the same as one of another.
    pub fn counterpart(&self, other: &Self, config: ConfigId) -> Option<ConfigId> {
        let identity = other.identities.get(config)?;
        self.identities.iter().position(|it| it == identity)
    }

    pub fn branch(&self, config: ConfigId) -> Option<&Branch> {
        let at = self.outline.binary_search_by_key(&config, |branch| branch.config).ok()?;
        self.outline.get(at)
    }

    /// The same place in the innermost config around it that is listed.
    pub fn listed(&self, spot: Spot) -> Spot {
        let is_listed = |config: &ConfigId| self.branch(*config).is_some();
        let config = ancestors(&self.analysis, spot.config).find(is_listed).unwrap_or_default();
        self.seen_from(spot, config)
    }

    /// The same place in a config around it.
    pub fn seen_from(&self, spot: Spot, config: ConfigId) -> Spot {
        let byte = std::iter::once(spot.at..spot.at + 1).collect();
        let found = projected(&self.analysis, spot.config, config, byte, true);
        Spot { config, at: found.first().map_or(0, |range| range.start) }
    }

    /// `ConfigMap/mailer › app.ini`. It may hold a secret.
    pub fn title(&self, config: ConfigId) -> String {
        let listed = ancestors(&self.analysis, config).filter_map(|config| self.branch(config));
        let mut names: Vec<_> = listed.map(Branch::title).collect();
        names.reverse();
        names.join(" › ")
    }
}
