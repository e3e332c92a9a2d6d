//! Reading a kustomization and all that it names into a plan.

use std::path::{Path, PathBuf};

use super::configuration::Configuration;
use super::generator::{self, Generator};
use super::location::Location;
use super::object::Object;
use super::plan::{self, Reach, Step};
use super::settings::Settings;
use super::tree::{map_of, with, word};
use super::{changes, charts, manifests};
use crate::problem::Problem;
use crate::reader::Reader;
use crate::release::Release;
use helmloupe_text::data::Node;
use helmloupe_text::{Text, text};

pub const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

const FIELDS: &str = "apiVersion kind metadata openapi namePrefix nameSuffix namespace commonLabels \
    labels commonAnnotations patchesStrategicMerge patchesJson6902 patches images imageTags \
    replacements replicas vars sortOptions resources components crds bases configMapGenerator \
    secretGenerator helmGlobals helmCharts helmChartInflationGenerator generatorOptions \
    configurations generators transformers validators buildMetadata";

const DEEPEST: usize = 64;
/// A base that is named twice is read twice, so a few files can name very many.
const MOST_ENTRIES: usize = 20_000;

/// The kustomization file of a folder.
pub fn file_in(folder: &Path, reader: &Reader) -> Option<PathBuf> {
    FILE_NAMES.iter().map(|name| reader.join(folder, name)).find(|path| reader.is_file(path))
}

pub fn read(folder: &Path, reader: &Reader) -> Result<Node, Problem> {
    let Some(path) = file_in(folder, reader) else {
        reader.list(folder)?;
        let message = format!("{} has no kustomization.yaml", reader.name(folder));
        return Err(Problem::refused(message, None));
    };
    let file = reader.text(&path)?;
    let first = crate::reader::documents_in(&Text::of_file(&file))?.into_iter().next();
    first.ok_or_else(|| {
        let start = helmloupe_text::Span::new(&file, 0..0);
        Problem::refused("kustomize refuses an empty kustomization", Some(start))
    })
}

#[derive(Default)]
pub struct Loader {
    /// Numbered as in [`Step::Chart`].
    pub charts: Vec<Release>,
    /// The kustomizations being read, outermost first.
    open: Vec<PathBuf>,
    entries: usize,
}

/// Turns one entry of a kustomization's list into steps.
type MakeSteps<'a> = &'a mut dyn FnMut(&mut Loader, &Node) -> Result<Vec<Step>, Problem>;

/// A kustomization's folder.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub folder: &'a Path,
    pub reader: &'a Reader,
    /// That of the nearest kustomization that has one.
    pub namespace: Option<&'a str>,
}

impl Place<'_> {
    fn text(&self, name: &Node) -> Result<Text, Problem> {
        let written = name.text().to_str();
        let file = match Location::of(&written) {
            Location::Local(path) => self.reader.text(&self.reader.join(self.folder, path)),
            _ => self.reader.download(&written),
        };
        file.map(|file| Text::of_file(&file)).map_err(|it| it.or_at(name.place()))
    }
}

impl Loader {
    pub fn steps(&mut self, file: &Node, place: Place<'_>) -> Vec<Step> {
        let (settings, mut steps) = (Settings(file), Vec::new());
        let namespace = settings.scalar("namespace").and_then(Node::as_str).or(place.namespace);
        let place = Place { namespace, ..place };
        self.open.push(place.folder.into());
        let mut each = |key, make: MakeSteps<'_>| {
            let failed = |problem| match key {
                "configurations" | "components" | "transformers" => {
                    Step::Doubt(problem, Reach::All)
                }
                _ => Step::Gap(problem),
            };
            let items = settings.list(key).map_err(|it| steps.push(failed(it))).unwrap_or_default();
            for item in items {
                self.entries += 1;
                if self.entries > MOST_ENTRIES {
                    return;
                }
                match make(self, item) {
                    Ok(more) => steps.extend(more),
                    Err(problem) => steps.push(failed(problem.or_at(item.place()))),
                }
            }
        };
        each("resources", &mut |loader, it| loader.resource(it, place, false));
        each("bases", &mut |loader, it| loader.resource(it, place, false));
        each("configurations", &mut |_, it| {
            let documents = crate::reader::documents_in(&place.text(it)?)?;
            documents
                .iter()
                .take(1)
                .map(|it| Configuration::read(it).map(Step::Configure))
                .collect()
        });
        for (key, kind) in [("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")] {
            each(key, &mut |_, it| {
                let entry = Settings::of(it, generator::FIELDS)?;
                generated(kind, entry, settings.get("generatorOptions"), place)
            });
        }
        let home = settings.get("helmGlobals").map_or("", |it| Settings(it).word("chartHome"));
        each("helmCharts", &mut |loader, it| {
            Ok(loader.chart(Settings::of(it, charts::FIELDS)?, home, place))
        });
        each("helmChartInflationGenerator", &mut |_, it| {
            let message = "`helmChartInflationGenerator` is not supported";
            Err(Problem::not_checked(message, it.place()).with_help("write it as `helmCharts`"))
        });
        each("generators", &mut |loader, it| loader.plugins(it, place, Self::generator));
        each("components", &mut |loader, it| loader.resource(it, place, true));
        steps.extend(changes::of_fields(settings, &|name| place.text(name)));
        for item in settings.list("transformers").unwrap_or_default() {
            let read = |_: &mut Self, it: &Node, place: Place<'_>| {
                Ok(changes::of_plugin(it, &|name| place.text(name)))
            };
            let more = self.plugins(item, place, read);
            steps.extend(
                more.unwrap_or_else(|it| vec![Step::Doubt(it.or_at(item.place()), Reach::All)]),
            );
        }
        steps.extend(unsupported(settings));
        self.open.pop();
        if self.open.is_empty() && self.entries > MOST_ENTRIES {
            let message = format!("this build has over {MOST_ENTRIES} resources and generators");
            self.charts.clear();
            return vec![Step::Gap(Problem::not_checked(message, file.place()))];
        }
        steps
    }

    fn resource(
        &mut self,
        name: &Node,
        place: Place<'_>,
        is_component: bool,
    ) -> Result<Vec<Step>, Problem> {
        let added = |text: Text| {
            Ok(vec![Step::Add(manifests::objects(&text)?.into_iter().map(Object::new).collect())])
        };
        let written =
            name.as_str().ok_or_else(|| Problem::refused("kustomize expects a path here", None))?;
        let (reader, path) = match Location::of(written) {
            Location::Download(_) => return added(place.text(name)?),
            Location::Local(path) => (place.reader.clone(), place.reader.join(place.folder, path)),
            // Another revision of this very repository is not the one at hand, but is taken for it.
            Location::Git { url, path, reference } => {
                let reader = place.reader.repository(&url, &reference)?;
                (reader.clone(), reader.at_top(path))
            }
        };
        if !is_component && !reader.is_folder(&path) {
            return added(Text::of_file(&reader.text(&path)?));
        } else if self.open.contains(&path) {
            return Err(Problem::refused(text!["`", name.text(), "` includes itself"], None));
        } else if self.open.len() >= DEEPEST {
            return Err(Problem::not_checked(
                format!("kustomizations are nested over {DEEPEST} deep"),
                None,
            ));
        }
        let file = read(&path, &reader)?;
        if is_component != (Settings(&file).word("kind") == "Component") {
            let how = match is_component {
                true => "` is not a Component, so it belongs under `resources`",
                false => "` is a Component, so it belongs under `components`",
            };
            return Err(Problem::refused(text!["`", name.text(), how], None));
        }
        let steps = self.steps(&file, Place { folder: &path, reader: &reader, ..place });
        Ok(if is_component { steps } else { vec![Step::Base(steps)] })
    }

    fn chart(&mut self, settings: Settings<'_>, home: &str, place: Place<'_>) -> Vec<Step> {
        let Place { folder, reader, namespace } = place;
        let reader = &reader.branch();
        self.charts.push(charts::Entry { settings, home, namespace, folder, reader }.release());
        vec![Step::Chart(self.charts.len() - 1)]
    }

    /// `item` holds the plugins' configurations, or names a file or a kustomization of them.
    fn plugins(
        &mut self,
        item: &Node,
        place: Place<'_>,
        read: fn(&mut Self, &Node, Place<'_>) -> Result<Vec<Step>, Problem>,
    ) -> Result<Vec<Step>, Problem> {
        let plugins = match changes::is_inline(item) {
            true => manifests::objects(item.text())?,
            false => match self.resource(item, place, false)?.as_slice() {
                [Step::Add(objects)] => objects.iter().map(|it| it.node().clone()).collect(),
                steps => {
                    let outcome = plan::run(steps, None);
                    outcome.problems.into_iter().next().map_or(Ok(()), Err)?;
                    outcome.objects.iter().map(|it| it.node().clone()).collect()
                }
            },
        };
        let all = plugins.iter().map(|plugin: &Node| read(self, plugin, place));
        all.collect::<Result<Vec<_>, _>>().map(|all| all.concat())
    }

    fn generator(&mut self, plugin: &Node, place: Place<'_>) -> Result<Vec<Step>, Problem> {
        let named = || {
            let metadata = plugin.get("metadata").cloned().unwrap_or_else(|| map_of([]));
            let fields = ["name", "namespace"].into_iter().filter(|it| plugin.get(it).is_none());
            let stated = fields.filter_map(|key| Some((key, metadata.get(key)?.clone())));
            stated.fold(plugin.clone(), |all, (key, value)| with(&all, key, value))
        };
        match (word(plugin, &["apiVersion"]), word(plugin, &["kind"])) {
            ("builtin", "ConfigMapGenerator") => {
                generated("ConfigMap", Settings(&named()), None, place)
            }
            ("builtin", "SecretGenerator") => generated("Secret", Settings(&named()), None, place),
            ("builtin", "HelmChartInflationGenerator") => {
                let place = Place { namespace: None, ..place };
                Ok(self.chart(Settings(plugin), word(plugin, &["chartHome"]), place))
            }
            _ => Err(changes::unsupported_plugin(plugin)),
        }
    }
}

fn generated(
    kind: &str,
    entry: Settings<'_>,
    shared: Option<&Node>,
    place: Place<'_>,
) -> Result<Vec<Step>, Problem> {
    let generator = Generator::read(kind, entry, shared, place.folder, place.reader)?;
    Ok(vec![Step::Generate(Box::new(generator))])
}

fn unsupported(file: Settings<'_>) -> Vec<Step> {
    let mut doubts =
        Vec::from_iter(Settings::of(file.0, FIELDS).err().map(|it| Step::Doubt(it, Reach::All)));
    let mut add = |key: &str, at: &Node, reach| {
        let problem =
            Problem::not_checked(format!("kustomize's `{key}` is not supported"), at.place());
        doubts.push(Step::Doubt(problem, reach));
    };
    for key in ["openapi", "crds"] {
        if let Some(value) = file.get(key).filter(|it| it.entries().len() + it.items().len() > 0) {
            add(key, value, Reach::CustomResources);
        }
    }
    for variable in file.list("vars").unwrap_or_default() {
        add("vars", variable, Reach::Mentioning(format!("$({})", word(variable, &["name"]))));
    }
    doubts
}
