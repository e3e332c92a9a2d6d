//! The values that helmfile gives Helm for a release: `values`, `secrets`, `set` and `setString`.

use super::environment::secrets;
use super::files::{File, Folder, blamed_on_stand_ins, known, maps_in, may_be_missing, only_maps};
use super::template::Scope;
use super::unknown::{replace_references, stand_in_for, without_references};
use crate::fields::Fields;
use crate::problem::Problem;
use crate::reader::{documents_in, with_last_break};
use crate::release::{Release, ValuesSource};
use crate::set_argument::{self, escaped, set_content};
use helmloupe_formats::yaml;
use helmloupe_helm::chart::SetFlag;
use helmloupe_text::data::{Node, Scalar};
use helmloupe_text::{Text, text};

pub struct Values<'a> {
    pub state: &'a Node,
    pub spec: &'a Node,
    pub scope: &'a Scope,
    pub folder: &'a Folder,
}

type Sources = Result<Vec<ValuesSource>, Problem>;

impl Values<'_> {
    /// In the order in which Helm applies them.
    pub fn add_to(&self, release: &mut Release) {
        if may_be_missing(&[self.spec, self.state]) {
            let named = self.spec.list("values").iter().map(|it| self.with_prefix(it));
            self.folder.note_misspelt(&Vec::from_iter(named));
        }
        let mut add = |key, read: &dyn Fn(&Node) -> Sources| {
            for item in self.spec.list(key) {
                match read(item) {
                    Ok(sources) if key == "secrets" => {
                        sources.into_iter().for_each(|it| release.add_secret(it))
                    }
                    Ok(sources) => release.values.extend(sources),
                    Err(problem) => release.problems.push(problem.or_at(item.place())),
                }
            }
        };
        add("values", &|item| self.values(item));
        add("secrets", &|item| self.secrets(item));
        add("set", &|item| Ok(self.assignment(SetFlag::Typed, item).into_iter().collect()));
        add("env", &|item| Ok(from_variable(item).into_iter().collect()));
        add("setString", &|item| Ok(self.assignment(SetFlag::String, item).into_iter().collect()));
        add("set", &|item| self.set_file(item));
    }

    fn assignment(&self, flag: SetFlag, item: &Node) -> Option<ValuesSource> {
        let name = item.field("name")?;
        let values = item.field("value").map_or(item.list("values"), std::slice::from_ref);
        let spoilt =
            |it: &Node| set_argument::spoilt(name.text(), &escape(it.text()), name.place());
        self.folder.note(values.iter().filter_map(spoilt));
        assignment(flag, item)
    }

    fn with_prefix(&self, named: &Node) -> Node {
        match self.spec.field("valuesPathPrefix").filter(|_| !named.is_map()) {
            Some(prefix) => named.saying(text![prefix.text(), named.text()]),
            None => named.clone(),
        }
    }

    fn values(&self, item: &Node) -> Sources {
        if item.is_map() {
            return Ok(inline([item.clone()]));
        } else if replace_references(item.text()).is_some() {
            return Ok(vec![ValuesSource::Unavailable("values that vals looks up".into())]);
        }
        let may_be_missing = may_be_missing(&[self.spec, self.state]);
        match &self.folder.require(&self.with_prefix(item), may_be_missing)?[..] {
            [] => Ok(Vec::new()),
            [file] => self.file(file),
            _ => Err(Problem::refused("helmfile refuses a pattern that matches two files", None)),
        }
    }

    /// helmfile parses only a file that has references. Helm reads any other.
    fn file(&self, file: &File) -> Sources {
        let text = self.folder.inspect(self.scope.text_of(file)?);
        if replace_references(&text).is_some() {
            return Ok(inline(maps_in(&text)?.into_iter().take(1)));
        } else if text.as_bytes() == file.content.bytes() && !text.has_stand_in() {
            return Ok(vec![ValuesSource::File(file.content.clone())]);
        }
        let text = with_last_break(&text);
        let documents = documents_in(&text).map_err(|it| blamed_on_stand_ins(it, &text))?;
        Ok(inline(only_maps(documents.into_iter(), &text)?))
    }

    fn secrets(&self, item: &Node) -> Sources {
        let named = self.with_prefix(item);
        Ok(match secrets(self.folder, &named, may_be_missing(&[self.spec]))? {
            Some(maps) => inline(maps),
            None => vec![ValuesSource::Unavailable(named.text().to_str().into_owned())],
        })
    }

    fn set_file(&self, item: &Node) -> Sources {
        let (Some(name), None, Some(path)) =
            (item.field("name"), item.field("value"), item.field("file"))
        else {
            return Ok(Vec::new());
        };
        let (path, reader) = (known(path)?, &self.folder.reader);
        let file = match path.contains("://") {
            true => reader.download(&path).map_err(Problem::in_repository)?,
            false => reader.exactly(&self.folder.join(&path))?,
        };
        Ok(vec![set_content(&escape(name.text()), &Text::of_file(&file))])
    }
}

fn inline(maps: impl IntoIterator<Item = Node>) -> Vec<ValuesSource> {
    let source = |map: Node| ValuesSource::Inline(with_times(without_references(&map)));
    maps.into_iter().map(source).collect()
}

/// helmfile reads a bare date as a time, and writes that out in full.
fn with_times(map: Node) -> Node {
    let in_full = |scalar: &Scalar| {
        let time = yaml::time_in_v3(scalar)?;
        let text = match time.strip_prefix(&*scalar.text.to_str()) {
            Some(rest) => text![&scalar.text, rest],
            None => time.into(),
        };
        Some(Scalar { text, ..*scalar })
    };
    map.map_scalars(&in_full).unwrap_or(map)
}

/// helmfile leaves backslashes for Helm to read.
fn escape(text: &Text) -> Text {
    escaped(text, |_, byte| matches!(byte, b'{' | b'}' | b','))
}

/// helmfile passes over an entry whose value is empty.
fn assignment(flag: SetFlag, item: &Node) -> Option<ValuesSource> {
    let spelt =
        |it: &Node| escape(&replace_references(it.text()).unwrap_or_else(|| it.text().clone()));
    let value = match item.field("value") {
        Some(value) => spelt(value),
        None if flag == SetFlag::Typed && item.field("file").is_some() => return None,
        None => {
            let items = item.list("values").iter().map(spelt);
            text!["{", items.reduce(|all, more| text![all, ",", more])?, "}"]
        }
    };
    Some(ValuesSource::Set(flag, text![escape(item.field("name")?.text()), "=", value]))
}

/// An entry of `env`, whose `value` is the name of an environment variable.
fn from_variable(item: &Node) -> Option<ValuesSource> {
    let (name, variable) = (item.field("name")?.text(), item.field("value")?.text());
    Some(ValuesSource::Set(SetFlag::Typed, text![escape(name), "=", stand_in_for(variable)]))
}
