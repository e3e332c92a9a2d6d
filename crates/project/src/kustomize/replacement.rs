//! `replacements`: copying a field of one object into others.

use super::fields::{Change, check_length, kind_in, split};
use super::manifests;
use super::object::{Id, Kind, Object};
use super::settings::Settings;
use super::target::{Target, regex};
use super::tree::{changed_children, check_size, map_of, string, with, with_items};
use crate::problem::Problem;
use crate::stand_in;
use helmloupe_formats::{json, yaml};
use helmloupe_text::data::{Node, Style, Type};
use helmloupe_text::{Text, TextBuilder, text};

#[derive(Clone, Debug)]
pub struct Replacement {
    source: Source,
    destinations: Vec<Destination>,
}

#[derive(Clone, Debug)]
enum Source {
    Value(Node),
    Field { kind: Kind, name: String, namespace: String, path: Path, options: Options },
}

#[derive(Clone, Debug)]
struct Destination {
    select: Target,
    reject: Vec<Target>,
    paths: Vec<Path>,
    options: Options,
}

#[derive(Clone, Debug, Default)]
struct Options {
    delimiter: String,
    index: isize,
    creates: bool,
}

/// Such as `spec.containers.[name=app].env.0.value`.
#[derive(Clone, Debug)]
struct Path {
    steps: Vec<String>,
    written: Node,
}

impl Replacement {
    pub fn read(node: &Node) -> Result<Self, Problem> {
        let entry = Settings::of(node, "source sourceValue targets")?;
        let source = match entry.get("sourceValue") {
            Some(value) => Source::Value(value.clone()),
            None => {
                let known = "group version kind name namespace fieldPath options";
                let source = Settings::of(entry.needed("source")?, known)?;
                Source::Field {
                    kind: kind_in(source),
                    name: source.word("name").into(),
                    namespace: source.word("namespace").into(),
                    path: Path::read(source.scalar("fieldPath").unwrap_or(source.0))?,
                    options: Options::read(source)?,
                }
            }
        };
        entry.needed("targets")?;
        let destinations = entry.list("targets")?.iter().map(Destination::read);
        Ok(Self { source, destinations: destinations.collect::<Result<_, _>>()? })
    }

    /// Without `is_complete`, a source that is not here gives a stand-in.
    pub fn apply(&self, objects: &mut [Object], is_complete: bool) -> Result<(), Problem> {
        let (value, doubt) = self.source.value(objects, is_complete)?;
        for destination in &self.destinations {
            for object in objects.iter_mut().filter(|it| destination.selects(it)) {
                for path in &destination.paths {
                    let Options { creates, .. } = destination.options;
                    let mut put = |old: &Node| destination.options.put(&value, old, path).map(Some);
                    let changed = path.changed(object.node(), &path.steps, creates, &mut put)?;
                    let changed = changed.ok_or_else(|| path.missing_in(object.id()))?;
                    check_size(&changed, &path.written)?;
                    object.set(changed);
                }
                object.doubt = object.doubt.take().or(doubt.clone());
            }
        }
        Ok(())
    }
}

impl Source {
    fn value(
        &self,
        objects: &[Object],
        is_complete: bool,
    ) -> Result<(Node, Option<Problem>), Problem> {
        let (kind, name, namespace, path, options) = match self {
            Self::Value(value) => return Ok((value.clone(), None)),
            Self::Field { kind, name, namespace, path, options } => {
                (kind, name, namespace, path, options)
            }
        };
        let is_it = |id: &Id| {
            kind.selects(&id.kind)
                && (name.is_empty() || *name == id.name)
                && (namespace.is_empty() || id.namespace.as_ref() == Some(namespace))
        };
        let refused = |message| Problem::refused(message, path.written.place());
        let mut found = objects.iter().filter(|object| object.ids().any(is_it));
        let object = match (found.next(), found.next()) {
            (Some(only), None) => only,
            (None, _) if !is_complete => {
                return Ok((string(stand_in::text(name, path.written.text())), None));
            }
            (None, _) => return Err(refused("no object is the source of this replacement")),
            _ => return Err(refused("several objects are the source of this replacement")),
        };
        let value = path.get(object.node()).ok_or_else(|| path.missing_in(object.id()))?;
        if options.delimiter.is_empty() {
            return Ok((value.clone(), object.doubt.clone()));
        }
        let parts = options.parts(value, path)?;
        let part = usize::try_from(options.index).ok().and_then(|at| parts.get(at));
        let part = part.ok_or_else(|| refused("the source has no part at this `index`"))?;
        Ok((string(part), object.doubt.clone()))
    }
}

impl Destination {
    fn read(node: &Node) -> Result<Self, Problem> {
        let target = Settings::of(node, "select reject fieldPaths options")?;
        let paths = match target.list("fieldPaths")? {
            [] => std::slice::from_ref(node),
            paths => paths,
        };
        Ok(Self {
            select: Target::read(target.needed("select")?)?,
            reject: target.list("reject")?.iter().map(Target::read).collect::<Result<_, _>>()?,
            paths: paths.iter().map(Path::read).collect::<Result<_, _>>()?,
            options: Options::read(target)?,
        })
    }

    fn selects(&self, object: &Object) -> bool {
        let by_id = |target: &Target| object.ids().any(|id| target.selects_id(id));
        let rejects = |it: &Target| {
            (it.asks_for_id() && by_id(it))
                || (it.asks_for_metadata() && it.selects_metadata(object))
        };
        by_id(&self.select)
            && self.select.selects_metadata(object)
            && !self.reject.iter().any(rejects)
    }
}

impl Options {
    fn read(holder: Settings<'_>) -> Result<Self, Problem> {
        let Some(options) = holder.get("options") else { return Ok(Self::default()) };
        let options = Settings::of(options, "delimiter index encoding create")?;
        Ok(Self {
            delimiter: options.word("delimiter").into(),
            index: options.word("index").parse().unwrap_or_default(),
            creates: options.is_true("create"),
        })
    }

    fn parts(&self, node: &Node, path: &Path) -> Result<Vec<Text>, Problem> {
        if node.as_scalar().is_none() {
            return Err(Problem::refused(
                "a `delimiter` is for scalars only",
                path.written.place(),
            ));
        }
        let (text, mut start) = (node.text(), 0);
        let ends = memchr::memmem::find_iter(text.as_bytes(), &self.delimiter).chain([text.len()]);
        let part = |end| text.slice(std::mem::replace(&mut start, end + self.delimiter.len())..end);
        Ok(ends.map(part).collect())
    }

    /// A scalar keeps its type. One that is new has the type that its text spells.
    fn put(&self, value: &Node, old: &Node, path: &Path) -> Result<Node, Problem> {
        let mut text = value.text().clone();
        if !self.delimiter.is_empty() {
            let mut parts = self.parts(old, path)?;
            match usize::try_from(self.index) {
                Err(_) => parts.insert(0, text),
                Ok(at) if at < parts.len() => parts[at] = text,
                Ok(_) => parts.push(text),
            }
            let mut joined = TextBuilder::new();
            for (at, part) in parts.iter().enumerate() {
                joined.push(if at == 0 { "" } else { &self.delimiter });
                joined.push_text(part);
            }
            text = joined.finish();
        } else if old.as_scalar().is_none() || (old.is_null() && value.as_scalar().is_none()) {
            return Ok(value.clone());
        }
        let kind = match (old.kind(), yaml::plain_type_in_v3(text.as_bytes())) {
            (Some(Type::String), _) => Type::String,
            (Some(Type::Null), spelt) => spelt,
            (_, Type::String) if text.has_stand_in() => Type::String,
            (_, Type::String) => {
                let message = "this field is not a string, so kustomize cannot put one there";
                return Err(Problem::refused(message, path.written.place()));
            }
            (_, spelt) => spelt,
        };
        Ok(Node::scalar(text, kind, Style::Plain, 0..0))
    }
}

impl Path {
    /// From a scalar; the map around a path that is left out stands for `metadata.name`.
    fn read(written: &Node) -> Result<Self, Problem> {
        let mut steps: Vec<String> = Vec::new();
        for part in split(written.as_str().unwrap_or("metadata.name"), '.') {
            match steps.last_mut().filter(|it| it.starts_with('[') && !it.ends_with(']')) {
                Some(open) if part.ends_with(']') && !open.contains('=') && !part.contains('=') => {
                    *open = format!("{}.{}", &open[1..], part.trim_end_matches(']'));
                }
                Some(open) => *open = format!("{open}.{part}"),
                None => steps.push(part),
            }
        }
        check_length(&steps, written)?;
        Ok(Self { steps, written: written.clone() })
    }

    fn missing_in(&self, id: &Id) -> Problem {
        let message = text![format!("{id} has no field `"), self.written.text(), "`"];
        Problem::refused(message, self.written.place())
    }

    fn get<'a>(&self, object: &'a Node) -> Option<&'a Node> {
        let step = |node: &'a Node, step: &String| match (condition(step), step.parse::<usize>()) {
            (Some((key, wanted)), _) => {
                node.items().iter().find(|it| compared(it, key).is_some_and(|it| it == wanted))
            }
            (None, Ok(at)) => node.items().get(at),
            _ if step == "-" => node.items().last(),
            _ => node.get(step),
        };
        self.steps.iter().try_fold(object, step).filter(|found| !found.is_null())
    }

    /// `None` if the steps lead nowhere.
    fn changed(
        &self,
        node: &Node,
        steps: &[String],
        creates: bool,
        change: &mut Change<'_>,
    ) -> Result<Option<Node>, Problem> {
        let [step, rest @ ..] = steps else { return change(node) };
        if node.kind() == Some(Type::String) {
            return self.changed_inside(node.text(), steps, creates, change);
        }
        let mut below = |inner: &Node| self.changed(inner, rest, creates, change);
        let (absent, items) = (Node::null(0..0), node.items());
        let appended = |new: Option<Node>| Some(with_items(node, [items, &[new?]].concat()));
        let may_append = creates && (node.is_list() || node.is_null());
        if let Some((key, wanted)) = condition(step) {
            let pattern = regex(wanted, &self.written)?;
            let fits =
                |it: &Node| compared(it, key).is_some_and(|it| pattern.is_match(&it.to_str()));
            if may_append && !items.iter().any(fits) {
                let new =
                    if key.is_empty() { string(wanted) } else { map_of([(key, string(wanted))]) };
                return below(&new).map(appended);
            }
            changed_children(
                node,
                |key, it| if key.is_none() && fits(it) { below(it) } else { Ok(None) },
            )
        } else if let Ok(at) = step.parse::<usize>() {
            let Some(item) = items.get(at) else {
                return if may_append && at == items.len() {
                    below(&absent).map(appended)
                } else {
                    Ok(None)
                };
            };
            Ok(below(item)?
                .map(|new| with_items(node, [&items[..at], &[new], &items[at + 1..]].concat())))
        } else if step == "*" {
            changed_children(node, |key, it| if key.is_none() { below(it) } else { Ok(None) })
        } else {
            let may_add = creates && (node.is_map() || node.is_null());
            let Some(inner) = node.get(step).or(may_add.then_some(&absent)) else {
                return Ok(None);
            };
            Ok(below(inner)?.map(|new| with(node, step, new)))
        }
    }

    /// A path may go on into a string that holds JSON or YAML.
    fn changed_inside(
        &self,
        text: &Text,
        steps: &[String],
        creates: bool,
        change: &mut Change<'_>,
    ) -> Result<Option<Node>, Problem> {
        let documents = manifests::documents(text)?;
        let Some(root) = documents.first().filter(|it| it.as_scalar().is_none()) else {
            return Ok(None);
        };
        let Some(changed) = self.changed(root, steps, creates, change)? else { return Ok(None) };
        let written = text.to_str();
        if !written.trim_start().starts_with(['{', '[']) {
            let old = yaml::read_kubernetes_first(text);
            return Ok(Some(string(super::rewrite::edited(text, old.root(), &changed).0.trim())));
        }
        let is_indented = written.contains('\n') && written.contains("  ");
        let layout = if is_indented { json::Layout::PRETTY } else { json::Layout::COMPACT };
        let emitted = json::emit(&changed, layout);
        emitted.map(|it| Some(string(it))).map_err(|it| Problem::refused(it, self.written.place()))
    }
}

/// The key and the value in `[name=app]`. The key is empty for a list of scalars.
fn condition(step: &str) -> Option<(&str, &str)> {
    step.strip_prefix('[')?.strip_suffix(']')?.split_once('=')
}

fn compared<'a>(item: &'a Node, key: &str) -> Option<&'a Text> {
    if key.is_empty() { Some(item.text()) } else { item.get(key).map(Node::text) }
}
