//! A chart as it lies in its folder or archive, before any parent gives it a name and a place.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::budget::Budget;
use super::raw_file::RawFile;
use super::schema_documents::SchemaLoader;
use super::table::empty;
use super::{Helm, LoadError, Lock, Metadata, Schema, ValuesFile, Warning, WarningKind, archive};
use helmloupe_text::cores;
use helmloupe_text::data::Node;
use helmloupe_text::{Charset, SourceFile, Span, Text, without_mark};

const DEEPEST_SUBCHART: usize = 32;
const MOST_BYTES_FOR_ONE_CORE: usize = 250_000;

impl RawFile {
    fn bytes_to_parse(&self) -> usize {
        if self.path.ends_with(".md") { 0 } else { self.bytes.len() }
    }

    fn into_text(self) -> Arc<SourceFile> {
        SourceFile::decoded(self.name, self.disk, self.bytes)
    }

    fn into_asset(self) -> Arc<Asset> {
        let file = match self.disk {
            Some(disk) => SourceFile::on_disk(disk, without_mark(self.bytes)),
            None => SourceFile::new(self.name, without_mark(self.bytes)),
        };
        Asset::new(self.path, file)
    }
}

/// A file that templates reach through `.Files`.
#[derive(Debug)]
pub struct Asset {
    pub path: String,
    pub file: Arc<SourceFile>,
    text: OnceLock<Text>,
    documents: OnceLock<Vec<Node>>,
}

impl Asset {
    fn new(path: String, file: Arc<SourceFile>) -> Arc<Self> {
        Arc::new(Self { path, file, text: OnceLock::new(), documents: OnceLock::new() })
    }

    pub fn text(&self) -> &Text {
        self.text.get_or_init(|| Text::of_file(&self.file))
    }

    /// Whether Helm installs it as CustomResourceDefinitions.
    pub fn is_crd(&self) -> bool {
        let extension = self.path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        self.path.starts_with("crds/") && ["yaml", "yml", "json"].contains(&extension.as_str())
    }

    /// What `parse` made of it the first time.
    pub fn documents(&self, parse: impl FnOnce(&[u8]) -> Vec<Node>) -> &[Node] {
        self.documents.get_or_init(|| parse(self.file.bytes()))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Package {
    pub metadata: Metadata,
    pub chart_file: Arc<SourceFile>,
    pub requirements: Option<Arc<SourceFile>>,
    pub lock: Option<Lock>,
    pub values: Option<Arc<ValuesFile>>,
    pub schema: Option<Arc<Schema>>,
    /// Each with its path, `templates/…`.
    pub templates: Vec<(String, Arc<SourceFile>)>,
    pub assets: Arc<[Arc<Asset>]>,
    pub subcharts: Vec<Arc<Package>>,
}

impl Package {
    /// `name` is the folder or archive that held `files`.
    pub fn assemble(
        name: &str,
        files: Vec<RawFile>,
        budget: &Budget,
        depth: usize,
    ) -> Result<Arc<Self>, LoadError> {
        if depth > DEEPEST_SUBCHART {
            let cause = format!("subcharts nest more than the limit of {DEEPEST_SUBCHART} deep");
            return Err(LoadError::limit(format!("{name}: {cause}")));
        }
        // Compiling even a small schema takes as long as rendering an ordinary chart.
        if files.iter().map(RawFile::bytes_to_parse).sum::<usize>() > MOST_BYTES_FOR_ONE_CORE
            || files.iter().any(|file| file.path == "values.schema.json")
        {
            cores::engage();
        }
        let mut sorted = Sorted::default();
        files.into_iter().for_each(|file| sorted.add(file));
        let Sorted {
            chart_file,
            requirements,
            locks,
            values,
            schema,
            templates,
            mut assets,
            subcharts,
        } = sorted;
        let missing = || LoadError::invalid(format!("{name}: Chart.yaml file is missing"), None);
        let chart_file = chart_file.ok_or_else(missing)?;
        let metadata = Metadata::parse(&chart_file, requirements.as_ref())?;
        let lock = locks.iter().map(Lock::parse).collect::<Result<Vec<_>, _>>()?.pop();
        if metadata.api_version != "v1" {
            assets.retain(|asset| {
                !["requirements.yaml", "requirements.lock"].contains(&&*asset.path)
            });
        }
        let subchart = |(folder, files): (String, _)| {
            Self::subchart(&format!("{name}/charts/{folder}"), files, budget, depth + 1)
        };
        let (values, subcharts) = cores::join(
            || values.map(ValuesFile::parse).transpose(),
            || cores::map(subcharts, subchart),
        );
        Ok(Arc::new(Self {
            metadata,
            chart_file,
            requirements,
            lock,
            values: values?.map(Arc::new),
            schema: schema.map(|file| Arc::new(Schema::new(file))),
            templates: templates.into_iter().collect(),
            assets: assets.into(),
            subcharts: subcharts.into_iter().collect::<Result<_, _>>()?,
        }))
    }

    fn subchart(
        name: &str,
        files: Vec<RawFile>,
        budget: &Budget,
        depth: usize,
    ) -> Result<Arc<Self>, LoadError> {
        let files = match files.as_slice() {
            [packed] if packed.path.is_empty() && name.ends_with(".tgz") => {
                archive::read(&packed.name, &packed.bytes, budget)?
            }
            _ => files,
        };
        Self::assemble(name, files, budget, depth)
    }

    /// A copy in which every schema has the loader. What has no schema is shared.
    pub fn with_schema_loader(self: &Arc<Self>, loader: &SchemaLoader) -> Arc<Self> {
        let subcharts: Vec<_> =
            self.subcharts.iter().map(|it| it.with_schema_loader(loader)).collect();
        let is_same = subcharts.iter().zip(&self.subcharts).all(|(new, old)| Arc::ptr_eq(new, old));
        if is_same && self.schema.is_none() {
            return Arc::clone(self);
        }
        let schema = self.schema.as_ref().map(|schema| Arc::new(schema.with_loader(loader)));
        Arc::new(Self { schema, subcharts, ..Self::clone(self) })
    }

    /// A copy with `file` in place of the one of its name; `None` if there is none.
    pub fn with_file(&self, file: &Arc<SourceFile>) -> Result<Option<Arc<Self>>, LoadError> {
        let is_it = |old: &Arc<SourceFile>| old.name() == file.name();
        let (mut new, file) = (Cow::Borrowed(self), Arc::clone(file));
        if is_it(&self.chart_file) {
            new.to_mut().metadata = Metadata::parse(&file, self.requirements.as_ref())?;
            new.to_mut().chart_file = file;
        } else if self.requirements.as_ref().is_some_and(is_it) {
            new.to_mut().metadata = Metadata::parse(&self.chart_file, Some(&file))?;
            new.to_mut().requirements = Some(file);
        } else if let Some(at) = self.templates.iter().position(|(_, old)| is_it(old)) {
            new.to_mut().templates[at].1 = file;
        } else if self.values.as_ref().is_some_and(|old| is_it(&old.file)) {
            new.to_mut().values = Some(Arc::new(ValuesFile::parse(file)?));
        } else if let Some(old) = self.schema.as_ref().filter(|old| is_it(&old.file)) {
            new.to_mut().schema = Some(Arc::new(old.with_file(file)));
        } else if let Some(at) = self.assets.iter().position(|old| is_it(&old.file)) {
            let asset = Asset::new(self.assets[at].path.clone(), file);
            Arc::make_mut(&mut new.to_mut().assets)[at] = asset;
        } else {
            let changed =
                |(at, old): (_, &Arc<Self>)| Some((at, old.with_file(&file).transpose()?));
            let Some((at, subchart)) = self.subcharts.iter().enumerate().find_map(changed) else {
                return Ok(None);
            };
            new.to_mut().subcharts[at] = subchart?;
        }
        Ok(Some(Arc::new(new.into_owned())))
    }

    /// Its `values.yaml`, without origins.
    pub fn defaults(&self, helm: Helm) -> Node {
        self.values.as_ref().map_or_else(empty, |values| values.tree(helm))
    }

    pub fn warnings(&self, helm: Helm) -> impl Iterator<Item = Warning> {
        let templates = self.templates.iter().map(|(_, file)| file);
        let garbled = templates.chain(self.schema.iter().map(|schema| &schema.file));
        let garbled = garbled
            .filter(|file| matches!(file.encoding().charset, Charset::Utf16Le | Charset::Utf16Be));
        let warning = |file| {
            let message = "Helm cannot read this file, which is saved as UTF-16; save it as UTF-8";
            Warning::new(WarningKind::SavedAwkwardly, message, Some(Span::new(file, 0..0)))
        };
        garbled
            .map(warning)
            .chain(self.values.iter().filter_map(move |values| values.misreading(helm)))
    }
}

/// A chart's files by their roles.
#[derive(Default)]
struct Sorted {
    chart_file: Option<Arc<SourceFile>>,
    requirements: Option<Arc<SourceFile>>,
    locks: Vec<Arc<SourceFile>>,
    values: Option<Arc<SourceFile>>,
    schema: Option<Arc<SourceFile>>,
    templates: BTreeMap<String, Arc<SourceFile>>,
    assets: Vec<Arc<Asset>>,
    /// By their names in `charts/`.
    subcharts: BTreeMap<String, Vec<RawFile>>,
}

impl Sorted {
    fn add(&mut self, file: RawFile) {
        match file.path.as_str() {
            "Chart.yaml" => self.chart_file = Some(file.into_text()),
            "Chart.lock" => self.locks.push(file.into_text()),
            "requirements.lock" => {
                self.locks.push(file.clone().into_text());
                self.assets.push(file.into_asset());
            }
            "values.yaml" => self.values = Some(file.into_text()),
            "values.schema.json" => self.schema = Some(file.into_text()),
            "requirements.yaml" => {
                let (path, file) = (file.path.clone(), file.into_text());
                self.assets.push(Asset::new(path, Arc::clone(&file)));
                self.requirements = Some(file);
            }
            path if path.starts_with("templates/") => {
                self.templates.insert(path.to_owned(), file.into_text());
            }
            path => match path.strip_prefix("charts/").filter(|_| !path.ends_with(".prov")) {
                Some(below) if below.starts_with(['_', '.']) => {}
                Some(below) => {
                    let (folder, path) = below.split_once('/').unwrap_or((below, ""));
                    let files = self.subcharts.entry(folder.into()).or_default();
                    files.push(RawFile { path: path.into(), ..file });
                }
                None => self.assets.push(file.into_asset()),
            },
        }
    }
}
