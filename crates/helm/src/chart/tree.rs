//! A chart and its subcharts under the names and at the places that their parents give them.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::budget::{Budget, LARGEST_CHART, Weight};
use super::package::Package;
use super::schema_documents::SchemaLoader;
use super::table::empty;
use super::values_file::PerHelm;
use super::{
    Asset, Dependency, Helm, Links, LoadError, Lock, Metadata, Schema, UserValues, ValuesFile,
    archive, folder,
};
use helmloupe_template::{Template, TemplateError};
use helmloupe_text::data::{Node, stamp};
use helmloupe_text::{Disk, Files, Layer, SourceFile, Text, ValuePath};

const MOST_CHARTS_AND_TEMPLATES: usize = 100_000;

/// What has been placed so far. Aliases multiply: ten of a chart that has ten, and so on.
#[derive(Default)]
struct Total {
    charts_and_templates: usize,
    values: Weight,
}

impl Total {
    fn add(&mut self, package: &Package) -> Result<(), LoadError> {
        self.charts_and_templates += 1 + package.templates.len();
        if self.charts_and_templates > MOST_CHARTS_AND_TEMPLATES {
            let limit = format!("the limit of {MOST_CHARTS_AND_TEMPLATES} subcharts and templates");
            return Err(LoadError::limit(format!("with its aliases, the chart passes {limit}")));
        }
        package.values.iter().try_for_each(|it| self.values.add(it.weight, it.file.name()))
    }
}

/// A file under `templates/`.
pub struct TemplateFile {
    /// What Helm calls it: `demo/charts/redis/templates/service.yaml`.
    pub name: String,
    pub file: Arc<SourceFile>,
    parsed: OnceLock<Result<Arc<Template>, TemplateError>>,
}

impl TemplateFile {
    /// Whether it only serves `include`, and gives no output of its own.
    pub fn is_partial(&self) -> bool {
        self.name.rsplit('/').next().is_some_and(|name| name.starts_with('_'))
    }

    pub fn is_parsed(&self) -> bool {
        self.parsed.get().is_some()
    }

    pub fn parsed(&self) -> Result<&Arc<Template>, &TemplateError> {
        self.parsed.get_or_init(|| Template::parse(&self.name, &self.file)).as_ref()
    }
}

/// A chart, or one use of a subchart under its name or alias.
pub struct Chart {
    pub(super) package: Arc<Package>,
    place: Place,
    templates: Vec<Arc<TemplateFile>>,
    stamped: Arc<PerHelm>,
    subcharts: Vec<Arc<Chart>>,
}

#[derive(Clone, PartialEq)]
struct Place {
    name: String,
    path: String,
    prefix: ValuePath,
    /// Helm stops applying aliases and conditions below a chart that has no `dependencies`.
    parents_heed: bool,
}

impl Chart {
    /// Loads a folder or a `.tgz` from the disk.
    pub fn load(path: &Path, links: Links) -> Result<Arc<Self>, LoadError> {
        Self::load_from(&Disk, path, links)
    }

    pub fn load_from(files: &dyn Files, path: &Path, links: Links) -> Result<Arc<Self>, LoadError> {
        let name = Some(files.name(path)).filter(|name| !name.is_empty()).unwrap_or(".".into());
        if !files.is_folder(path) {
            let packed = files.read(path, LARGEST_CHART);
            return Self::unpack(&name, &packed.map_err(|it| LoadError::unreadable(&name, &it))?);
        }
        if files.kind(&path.join("Chart.yaml")).is_err() {
            let message = format!("{name} is not a chart: Chart.yaml file is missing");
            return Err(LoadError::invalid(message, None).unusable());
        }
        let budget = Budget::default();
        let read = folder::read(files, path, links, &budget)?;
        Self::top(Package::assemble(&name, read, &budget, 0)?, None)
    }

    /// Loads the bytes of a `.tgz` that users know as `name`.
    pub fn unpack(name: &str, packed: &[u8]) -> Result<Arc<Self>, LoadError> {
        let budget = Budget::default();
        let files = archive::read(name, packed, &budget)?;
        Self::top(Package::assemble(name, files, &budget, 0)?, None)
    }

    /// The chart as if these were in its `charts/` too.
    pub fn with_subcharts(&self, more: &[Arc<Self>]) -> Result<Arc<Self>, LoadError> {
        let mut package = Package::clone(&self.package);
        package.subcharts.extend(more.iter().map(|chart| Arc::clone(&chart.package)));
        Self::top(Arc::new(package), Some(self))
    }

    /// The chart with these files, merged, in place of its `values.yaml`.
    pub fn with_defaults(&self, files: &[Arc<SourceFile>]) -> Result<Arc<Self>, LoadError> {
        let values = ValuesFile::merging(files)?.map(Arc::new);
        Self::top(Arc::new(Package { values, ..Package::clone(&self.package) }), Some(self))
    }

    /// The chart whose schemas, and whose subcharts', get the URLs that they refer to from `loader`.
    /// It is called when a schema is first used.
    pub fn with_schema_loader(&self, loader: &SchemaLoader) -> Result<Arc<Self>, LoadError> {
        Self::top(self.package.with_schema_loader(loader), Some(self))
    }

    /// The copy that the chart or a subchart carries of what is published at a URL: a schema with
    /// that `$id`, or a JSON file that lies beside such a schema as the URL does.
    pub fn bundled_schema(&self, url: &str) -> Option<&Arc<SourceFile>> {
        self.all().into_iter().find_map(|chart| {
            let (schema, address) = (chart.schema()?, chart.schema()?.address()?);
            if address == url {
                return Some(&schema.file);
            }
            let path = url.strip_prefix(address.strip_suffix("values.schema.json")?)?;
            chart.assets().iter().find(|asset| asset.path == path).map(|asset| &asset.file)
        })
    }

    /// The chart with the file of that name replaced. Whatever the change leaves alone is shared.
    pub fn with_file(&self, file: Arc<SourceFile>) -> Result<Arc<Self>, LoadError> {
        let unknown =
            || LoadError::invalid(format!("{} is not part of the chart", file.name()), None);
        self.with_edit(&file)?.ok_or_else(unknown)
    }

    /// As [`with_file`](Self::with_file); `None` if the file is not one of the chart's.
    pub fn with_edit(&self, file: &Arc<SourceFile>) -> Result<Option<Arc<Self>>, LoadError> {
        self.package.with_file(file)?.map(|package| Self::top(package, Some(self))).transpose()
    }

    fn top(package: Arc<Package>, earlier: Option<&Self>) -> Result<Arc<Self>, LoadError> {
        let name = package.metadata.name.clone();
        let place =
            Place { path: name.clone(), name, prefix: ValuePath::default(), parents_heed: true };
        Self::placed(package, place, earlier, &mut Total::default())
    }

    fn placed(
        package: Arc<Package>,
        place: Place,
        earlier: Option<&Self>,
        total: &mut Total,
    ) -> Result<Arc<Self>, LoadError> {
        total.add(&package)?;
        let earlier = earlier.filter(|earlier| earlier.place == place);
        let values = |package: &Package| package.values.as_ref().map(Arc::as_ptr);
        let same_values = earlier.filter(|earlier| values(&earlier.package) == values(&package));
        let mut chart = Self {
            templates: template_files(&package, &place.path, earlier),
            stamped: same_values.map(|earlier| Arc::clone(&earlier.stamped)).unwrap_or_default(),
            subcharts: Vec::new(),
            package,
            place,
        };
        for (at, (name, package)) in chart.uses().into_iter().enumerate() {
            let place = Place {
                path: format!("{}/charts/{name}", chart.path()),
                prefix: chart.prefix().key(&name),
                parents_heed: chart.heeds_dependencies(),
                name,
            };
            let earlier = earlier.and_then(|earlier| earlier.subcharts.get(at)).map(Arc::as_ref);
            chart.subcharts.push(Self::placed(package, place, earlier, total)?);
        }
        Ok(Arc::new(chart))
    }

    /// What is in `charts/` but was not asked for, then what meets each dependency.
    fn uses(&self) -> Vec<(String, Arc<Package>)> {
        let declared = if self.heeds_dependencies() { self.metadata().declared() } else { &[] };
        let present = &self.package.subcharts;
        let undeclared = present
            .iter()
            .filter(|it| !declared.iter().any(|wanted| wanted.is_met_by(&it.metadata)));
        let met = declared.iter().filter_map(|wanted| {
            Some((wanted.used_name(), present.iter().find(|it| wanted.is_met_by(&it.metadata))?))
        });
        let uses = undeclared.map(|it| (it.metadata.name.as_str(), it)).chain(met);
        uses.map(|(name, package)| (name.to_owned(), Arc::clone(package))).collect()
    }

    /// Its alias, if it has one.
    pub fn name(&self) -> &str {
        &self.place.name
    }

    /// How the names of its templates begin: `demo/charts/redis`.
    pub fn path(&self) -> &str {
        &self.place.path
    }

    /// Where the user sets this chart's values: the root, or `redis` for a subchart.
    pub fn prefix(&self) -> &ValuePath {
        &self.place.prefix
    }

    pub fn metadata(&self) -> &Metadata {
        &self.package.metadata
    }

    /// Its `Chart.yaml`.
    pub fn chart_file(&self) -> &Arc<SourceFile> {
        &self.package.chart_file
    }

    /// Its `Chart.lock` or `requirements.lock`.
    pub fn lock(&self) -> Option<&Lock> {
        self.package.lock.as_ref()
    }

    pub fn values_file(&self) -> Option<&ValuesFile> {
        self.package.values.as_deref()
    }

    pub fn schema(&self) -> Option<&Arc<Schema>> {
        self.package.schema.as_ref()
    }

    pub fn templates(&self) -> &[Arc<TemplateFile>] {
        &self.templates
    }

    /// Its own files under `templates/`.
    pub fn template_files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.templates.iter().map(|template| &template.file)
    }

    pub fn assets(&self) -> &Arc<[Arc<Asset>]> {
        &self.package.assets
    }

    pub fn subcharts(&self) -> &[Arc<Self>] {
        &self.subcharts
    }

    /// This chart and every subchart, enabled or not, parents first.
    pub fn all(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.subcharts.iter().flat_map(|it| it.all())).collect()
    }

    /// Whether Helm applies the aliases, conditions and tags of its `dependencies`.
    pub fn heeds_dependencies(&self) -> bool {
        self.place.parents_heed && self.metadata().dependencies.is_some()
    }

    /// The name that one of its dependencies goes by.
    pub fn name_of<'a>(&self, dependency: &'a Dependency) -> &'a str {
        if self.heeds_dependencies() { dependency.used_name() } else { &dependency.name }
    }

    /// Its dependencies that are not in `charts/` in any version.
    pub fn missing_dependencies(&self) -> impl Iterator<Item = &Dependency> {
        let present = |name| self.package.subcharts.iter().any(|it| it.metadata.name == name);
        self.metadata().declared().iter().filter(move |wanted| !present(wanted.name.as_str()))
    }

    /// Its own `values.yaml`, stamped under its prefix.
    pub fn defaults(&self, helm: Helm) -> &Node {
        self.stamped.get(helm, || match self.values_file() {
            Some(file) => file.stamped(helm, self.prefix(), Layer::Default),
            None => stamp(&empty(), &Text::EMPTY, self.prefix(), Layer::Default),
        })
    }

    /// Everything that was supplied for `path`, the one that wins first.
    pub fn supplied(&self, user: &UserValues, path: &ValuePath, helm: Helm) -> Vec<Node> {
        let layers = user.layers().iter().rev().filter_map(|layer| layer.tree(helm).at_path(path));
        let defaults = self.all().into_iter().filter(|chart| path.starts_with(chart.prefix()));
        let defaults = defaults.filter_map(|chart| {
            let below = path.segments().into_iter().skip(chart.prefix().ancestors().count());
            chart.defaults(helm).at_path(&below.cloned().collect())
        });
        layers.chain(defaults).cloned().collect()
    }
}

impl fmt::Debug for Chart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.path())
    }
}

fn template_files(
    package: &Package,
    chart: &str,
    earlier: Option<&Chart>,
) -> Vec<Arc<TemplateFile>> {
    let template = |(at, (path, file)): (usize, &(String, Arc<SourceFile>))| {
        let earlier = earlier.and_then(|earlier| earlier.templates.get(at));
        earlier.filter(|earlier| Arc::ptr_eq(&earlier.file, file)).cloned().unwrap_or_else(|| {
            let (name, file) = (format!("{chart}/{path}"), Arc::clone(file));
            Arc::new(TemplateFile { name, file, parsed: OnceLock::new() })
        })
    };
    package.templates.iter().enumerate().map(template).collect()
}
