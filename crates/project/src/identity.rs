//! What a release is called: in reports, and wherever it has to be known again in a later run.

use std::path::Path;

use crate::project::Project;
use crate::release::{ChartRef, DeclaredBy, Release};
use helmloupe_fetch::without_credentials;
use helmloupe_lint::check::Root;
use helmloupe_text::typed_name;

impl Release {
    /// Where its chart or its manifests are, as the user would type it.
    pub fn path(&self) -> String {
        self.path_by(|path| match path.to_str() {
            Some(".") => ".".into(),
            _ => typed_name(path),
        })
    }

    fn path_by(&self, name: impl Fn(&Path) -> String) -> String {
        match &self.chart {
            ChartRef::Local(path) | ChartRef::File(path) => name(path),
            ChartRef::Git { url, path, .. } => {
                format!("{}//{}", without_credentials(url), path.display())
            }
            ChartRef::Remote(chart) => chart.to_string(),
            ChartRef::Objects { name, .. } => name.clone(),
            ChartRef::Unknown => self.home().map(name).unwrap_or_default(),
        }
    }

    /// `monitoring/grafana` for a deployment tool's release, and the path for any other.
    pub fn title(&self) -> String {
        self.title_by(self.path()) + &self.number()
    }

    fn is_of_argo_cd(&self) -> bool {
        matches!(self.declared.kind, DeclaredBy::Application | DeclaredBy::ApplicationSet)
    }

    /// What tells it from others of its name in its file: its Application, or its overlay.
    pub fn qualifier(&self) -> String {
        let name = Some(&self.declared.name).filter(|it| self.is_of_argo_cd() && **it != self.name);
        let folder =
            self.post_renderer.as_ref().map(|it| it.settings().1).filter(|it| !it.is_empty());
        let parts = [name.map(|it| format!(" by {it}")), folder.map(|it| format!(" under {it}"))];
        parts.into_iter().flatten().collect()
    }

    /// ` #2` for the second of several namesakes.
    pub fn number(&self) -> String {
        match self.namesake {
            0 => String::new(),
            earlier => format!(" #{}", earlier + 1),
        }
    }

    fn title_by(&self, path: String) -> String {
        match (self.declared.kind.tool_kind(), &self.chart) {
            (None, _) => path,
            (Some(kind), ChartRef::Objects { .. } | ChartRef::Unknown) => {
                format!("{kind} {}", self.declared.name)
            }
            (Some(_), _) => format!("{}/{}", self.namespace, self.name),
        }
    }

    /// With its label: `charts/web (prod)`.
    pub fn description(&self) -> String {
        self.label().map_or_else(|| self.title(), |label| format!("{} ({label})", self.title()))
    }
}

impl Project {
    /// Between the top of the repository that the command runs in and the working folder.
    pub fn root(&self) -> &Root {
        &self.root
    }

    /// Differs between any two releases, and is the same from every working folder and in every
    /// run that has the release. Fingerprints, baselines and snapshots go by it.
    pub fn identity(&self, release: &Release) -> String {
        self.shared_identity(release) + &release.number()
    }

    /// The part that [namesakes](crate::namesakes) share.
    pub(crate) fn shared_identity(&self, release: &Release) -> String {
        let from_top = |path: &Path| self.root.written(path).to_string_lossy().replace('\\', "/");
        let mut identity = release.title_by(release.path_by(from_top));
        identity.extend(release.label().map(|label| format!(" ({label})")));
        if release.is_deployed() {
            let place = release.declared.span.as_ref().map(|span| &span.file);
            let file = place.map(|it| it.disk_path().map_or_else(|| it.name().into(), from_top));
            identity.extend(file.map(|file| format!(" in {file}")));
            // An Application may have several sources.
            if release.is_of_argo_cd() || release.is_plain() {
                identity += &format!(" from {}", release.path_by(from_top));
            }
            identity += &release.qualifier();
        } else if release.environment.is_none() {
            for file in &release.given {
                identity += &format!(" {}", file.disk_path().map_or(file.name().into(), from_top));
            }
            identity.extend(self.request.set.iter().map(|(flag, _)| format!(" {}", flag.name())));
        }
        identity
    }
}
