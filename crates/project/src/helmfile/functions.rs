//! What helmfile's templates can call beside Sprig's functions.

use std::cell::Cell;

use super::files::{Folder, depends_on_the_unknown};
use super::unknown::{Secret, Variable, stand_in_for, without_references};
use crate::problem::Problem;
use crate::templating::{as_values, from_json, is_computed_from_stand_in, no_such_key};
use helmloupe_formats::yaml;
use helmloupe_template::{Call, Fault, Host, HostFunctions, Kind, Map, Object, Outcome, Value};
use helmloupe_text::data::{Content, Node, Type, locate};
use helmloupe_text::{FileKind, Text, text};

pub const NAMES: HostFunctions = &[
    "env",
    "envExec",
    "exec",
    "expandSecretRefs",
    "expandenv",
    "fetchSecretValue",
    "fromJson",
    "fromYaml",
    "get",
    "getOrNil",
    "include",
    "isDir",
    "isFile",
    "readDir",
    "readDirEntries",
    "readFile",
    "required",
    "requiredEnv",
    "setValueAtPath",
    "sprigGet",
    "toYaml",
    "tpl",
];

pub struct Functions {
    pub folder: Folder,
    /// Whether some of the state values are in a file that is not at hand.
    pub lacks_secrets: bool,
    /// Whether a stand-in was handed out, which may then be why the template fails.
    pub made_something_up: Cell<bool>,
}

impl Host for Functions {
    fn functions(&self) -> HostFunctions {
        NAMES
    }

    fn call(&self, call: &Call) -> Outcome {
        let Folder { reader, .. } = &self.folder;
        let path = |written: &Text| self.folder.join(&written.to_str());
        match call.name {
            "env" => call.invoke(|name: &Text| Value::object(Variable(stand_in_for(name)))),
            "requiredEnv" | "fetchSecretValue" => call.invoke(|name: &Text| self.made_up(name)),
            "expandenv" => call.invoke(|text: &Text| match text.as_bytes().contains(&b'$') {
                true => self.made_up(text),
                false => text.clone(),
            }),
            "exec" => call.invoke(|command: &Text, _: &[Value]| self.made_up(command)),
            "envExec" => {
                call.invoke(|_: &Value, command: &Text, _: &[Value]| self.made_up(command))
            }
            "expandSecretRefs" => call.invoke(|values: &Value| {
                values.to_node().map(|tree| value_of(&without_references(&tree)))
            }),
            "isFile" => call.invoke(|written: &Text| reader.is_file(&path(written))),
            "isDir" => call.invoke(|written: &Text| reader.is_folder(&path(written))),
            "readFile" => call.invoke(|written: &Text| {
                reader.exactly(&path(written)).map(|file| Text::of_file(&file)).map_err(not_at_hand)
            }),
            "readDir" => call.invoke(|written: &Text| self.file_paths(written)),
            "readDirEntries" => call.invoke(|written: &Text| {
                let entries = self.entries(written)?.into_iter();
                Ok::<_, Fault>(entries.map(Value::object).collect::<Vec<_>>())
            }),
            "toYaml" => Ok(text![call.pass_to("toYamlPretty")?.to_text()?, "\n"].into()),
            "fromYaml" => call.invoke(from_yaml),
            "fromJson" => from_json(call),
            "get" => call.invoke(|path: &Text, rest: &[Value]| match rest {
                [from] => follow(path, from).or_else(|key| self.in_place_of(&key)),
                [default, from] => Ok(follow(path, from).unwrap_or_else(|_| default.clone())),
                _ => Err(Fault::new("expected a path, maybe a default, and a map")),
            }),
            "getOrNil" => {
                call.invoke(|path: &Text, from: &Value| follow(path, from).unwrap_or(Value::NIL))
            }
            "setValueAtPath" => call
                .invoke(|path: &Text, value: &Value, map: Map| set_at_path(call, path, value, map)),
            "sprigGet" => call.pass_to("get"),
            name => call.pass_to(name),
        }
    }

    fn missing_key(&self, key: &Text) -> Result<Option<Value>, Fault> {
        self.in_place_of(key).map(Some)
    }

    fn check_condition(&self, condition: &Value) -> Result<(), Fault> {
        match is_computed_from_stand_in(condition) || condition.as_object::<Secret>().is_some() {
            true => Err(not_at_hand(depends_on_the_unknown())),
            false => Ok(()),
        }
    }
}

/// A fault that makes a release one that was not checked.
fn not_at_hand(problem: Problem) -> Fault {
    Fault::limit(problem.message)
}

impl Functions {
    fn made_up(&self, name: &Text) -> Text {
        self.made_something_up.set(true);
        stand_in_for(name)
    }

    fn in_place_of(&self, key: &Text) -> Outcome {
        match self.lacks_secrets {
            true => Ok(Value::object(Secret(self.made_up(key)))),
            false => Err(no_such_key(key)),
        }
    }

    fn entries(&self, folder: &Text) -> Result<Vec<FolderEntry>, Fault> {
        let listed = self.folder.reader.list(&self.folder.join(&folder.to_str()));
        let entries = listed.map_err(not_at_hand)?.into_iter().map(|(name, kind)| FolderEntry {
            name: name.to_string_lossy().into_owned(),
            is_folder: kind == FileKind::Folder,
        });
        Ok(entries.collect())
    }

    fn file_paths(&self, folder: &Text) -> Result<Vec<Text>, Fault> {
        let written = folder.to_str();
        let parts = written.split('/').filter(|part| !matches!(*part, "" | "."));
        let prefix: String = parts.flat_map(|part| [part, "/"]).collect();
        let files = self.entries(folder)?.into_iter().filter(|entry| !entry.is_folder);
        Ok(files.map(|entry| format!("{prefix}{}", entry.name).into()).collect())
    }
}

struct FolderEntry {
    name: String,
    is_folder: bool,
}

impl Object for FolderEntry {
    fn type_name(&self) -> &'static str {
        "*os.unixDirent"
    }

    fn method(&self, name: &str, call: &Call) -> Option<Outcome> {
        match name {
            "Name" => Some(call.invoke(|| self.name.as_str())),
            "IsDir" => Some(call.invoke(|| self.is_folder)),
            _ => None,
        }
    }
}

/// A tree as go-yaml decodes it, where an integer is an `int` and not Helm's `int64`.
pub fn value_of(tree: &Node) -> Value {
    let value = match tree.content() {
        Content::Scalar(scalar) => match scalar.kind {
            Type::Int(number) => Value::int(number),
            _ => return Value::from_node(tree),
        },
        Content::List(items) => items.iter().map(value_of).collect::<Vec<_>>().into(),
        Content::Map(_) => {
            let entries = tree.effective_entries().into_iter();
            entries.map(|it| (it.name().clone(), value_of(&it.value))).collect::<Map>().into()
        }
    };
    value.with_origin(tree.origin().cloned())
}

fn from_yaml(text: &Text) -> Outcome {
    let reading = yaml::read_v3(text);
    if let Some(error) = reading.error {
        return Err(Fault::new(error.message));
    }
    let Some(root) = reading.root() else { return Ok(Value::NIL) };
    if root.as_scalar().is_some() && text.has_stand_in() {
        return Err(not_at_hand(depends_on_the_unknown()));
    }
    Ok(value_of(&as_values(&locate(root, text))))
}

/// The value at a path of keys between dots, or the key that is missing.
fn follow(path: &Text, from: &Value) -> Result<Value, Text> {
    let path = path.to_str();
    path.split('.').filter(|_| !path.is_empty()).try_fold(from.clone(), |owner, key| {
        let found = match &owner.kind {
            Kind::Map(map) => map.get(key),
            Kind::Object(object) => object.field(key),
            _ => None,
        };
        found.ok_or_else(|| key.into())
    })
}

fn set_at_path(call: &Call, path: &Text, value: &Value, map: Map) -> Outcome {
    let (start, whole) =
        (memchr::memrchr(b'.', path.as_bytes()).map_or(0, |at| at + 1), map.into());
    let owner = follow(&path.slice(0..start.saturating_sub(1)), &whole).ok();
    let Some(owner) = owner.as_ref().and_then(Value::as_map) else {
        return Err(Fault::new(text!["there is no map to hold \"", path, "\""]));
    };
    call.context.write(owner, path.slice(start..path.len()), value.clone());
    Ok(whole)
}
