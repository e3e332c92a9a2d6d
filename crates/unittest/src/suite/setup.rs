//! What a suite or a test says about the render.

use std::path::{Path, PathBuf};

use super::fields::Fields;
use helmloupe_project::Problem;
use helmloupe_text::Span;
use helmloupe_text::data::{Entry, Node};

#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// Each with the place that names it, unless a flag does.
    pub values: Vec<(PathBuf, Option<Span>)>,
    pub set: Vec<Entry>,
    pub release: Option<String>,
    pub namespace: Option<String>,
    pub revision: Option<i64>,
    pub is_upgrade: bool,
    pub chart_version: Option<String>,
    pub app_version: Option<String>,
    pub major: Option<String>,
    pub minor: Option<String>,
    pub api_versions: Vec<String>,
    /// `apiVersions: null`, by which a test does without its suite's.
    pub drops_api_versions: bool,
    pub kinds: Vec<ServedKind>,
    pub objects: Vec<Node>,
    pub post_renderer: Option<Command>,
}

/// An entry of `kubernetesProvider.scheme`.
#[derive(Clone, Debug)]
pub struct ServedKind {
    /// `apps/v1/Deployment`
    pub name: String,
    pub api_version: String,
    pub resource: String,
    pub is_namespaced: bool,
}

#[derive(Clone, Debug)]
pub struct Command {
    pub program: String,
    pub arguments: Vec<String>,
}

impl Setup {
    /// Values files are named from `folder`.
    pub(super) fn read(fields: &Fields<'_>, folder: &Path) -> Result<Self, Problem> {
        let places = fields.list("values")?.into_iter().map(Node::place);
        let files = fields.strings("values")?.into_iter().map(|name| folder.join(name));
        let mut setup = Self {
            values: files.zip(places).collect(),
            set: fields.map("set")?.into_iter().cloned().collect(),
            post_renderer: fields.inside("postRenderer", |it| {
                let arguments = it.strings("args")?;
                Ok(it.string("cmd")?.map(|program| Command { program, arguments }))
            })?,
            ..Self::default()
        };
        fields.inside("release", |it| {
            (setup.release, setup.namespace) = (it.string("name")?, it.string("namespace")?);
            setup.revision = it.integer("revision")?.filter(|revision| *revision != 0);
            it.flag("upgrade").map(|flag| setup.is_upgrade = flag)
        })?;
        (setup.chart_version, setup.app_version) =
            fields.inside("chart", |it| Ok((it.string("version")?, it.string("appVersion")?)))?;
        fields.inside("capabilities", |it| {
            (setup.major, setup.minor) = (it.string("majorVersion")?, it.string("minorVersion")?);
            let listed = it.entry("apiVersions").map(|entry| entry.value.is_list());
            setup.drops_api_versions = listed == Some(false);
            if listed == Some(true) {
                setup.api_versions = it.strings("apiVersions")?;
            }
            Ok(())
        })?;
        fields.inside("kubernetesProvider", |it| {
            setup.objects = it.list("objects")?.into_iter().cloned().collect();
            let kinds = it.map("scheme")?.into_iter().map(|entry| ServedKind::read(entry, it));
            kinds.collect::<Result<_, _>>().map(|kinds| setup.kinds = kinds)
        })?;
        Ok(setup)
    }

    /// A test's, with its suite's filled in.
    pub(super) fn over(self, suite: &Self) -> Self {
        let suite = suite.clone();
        let inherited = if self.drops_api_versions { Vec::new() } else { suite.api_versions };
        Self {
            values: [suite.values, self.values].concat(),
            set: [suite.set, self.set].concat(),
            release: self.release.or(suite.release),
            namespace: self.namespace.or(suite.namespace),
            revision: self.revision.or(suite.revision),
            is_upgrade: self.is_upgrade || suite.is_upgrade,
            chart_version: self.chart_version.or(suite.chart_version),
            app_version: self.app_version.or(suite.app_version),
            major: self.major.or(suite.major),
            minor: self.minor.or(suite.minor),
            api_versions: [self.api_versions, inherited].concat(),
            drops_api_versions: false,
            kinds: [suite.kinds, self.kinds].concat(),
            objects: [self.objects, suite.objects].concat(),
            post_renderer: self.post_renderer.or(suite.post_renderer),
        }
    }
}

impl ServedKind {
    fn read(entry: &Entry, provider: &Fields<'_>) -> Result<Self, Problem> {
        let fields = Fields::of(Some(&entry.value), "an entry of `scheme`", provider.unknown())?;
        let is_namespaced = fields.flag("namespaced")?;
        let kind = fields.inside("gvr", |it| {
            let parts = [it.string("group")?, it.string("version")?];
            Ok(Self {
                name: entry.name().to_str().into(),
                api_version: Vec::from_iter(parts.into_iter().flatten()).join("/"),
                resource: it.string("resource")?.unwrap_or_default(),
                is_namespaced,
            })
        })?;
        fields.finish().map(|()| kind)
    }
}
