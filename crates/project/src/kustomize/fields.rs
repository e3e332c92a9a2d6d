//! kustomize's field specs: where in which kinds of object a transformer works.

use super::object::{Kind, Object};
use super::settings::Settings;
use super::tree::{changed_children, with};
use crate::problem::Problem;
use helmloupe_text::data::{DEEPEST_NESTING, Node};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub kind: Kind,
    /// A key that ends in `[]` holds a list, and is never created.
    pub path: Vec<String>,
    pub creates: bool,
}

/// Gives what takes the place of a field, or `None` to leave it. One that is being created is null.
pub type Change<'a> = dyn FnMut(&Node) -> Result<Option<Node>, Problem> + 'a;

impl Field {
    pub fn new(kind: Kind, path: &str, creates: bool) -> Self {
        Self { kind, path: split(path, '/'), creates }
    }

    pub fn read_all(list: &[Node]) -> Result<Vec<Self>, Problem> {
        let read = |node| {
            let it = Settings::of(node, "group version kind path create")?;
            let field = Self::new(kind_in(it), it.word("path"), it.is_true("create"));
            check_length(&field.path, node).map(|()| field)
        };
        list.iter().map(read).collect()
    }

    pub fn is_at(&self, path: &[&str]) -> bool {
        self.path == path
    }

    /// Changes the field, if the object is of its kind.
    pub fn change(&self, object: &mut Object, change: &mut Change<'_>) -> Result<(), Problem> {
        if self.kind.selects(&object.id().kind)
            && let Some(node) = changed(object.node(), &self.path, self.creates, change)?
        {
            object.set(node);
        }
        Ok(())
    }
}

pub fn kind_in(settings: Settings<'_>) -> Kind {
    Kind::new(settings.word("group"), settings.word("version"), settings.word("kind"))
}

pub fn check_length(path: &[String], written: &Node) -> Result<(), Problem> {
    let message = || format!("this path is over {DEEPEST_NESTING} levels deep");
    match path.len() <= DEEPEST_NESTING {
        true => Ok(()),
        false => Err(Problem::not_checked(message(), written.place())),
    }
}

/// A backslash makes a separator part of a key.
pub fn split(path: &str, separator: char) -> Vec<String> {
    let mut keys: Vec<String> = Vec::new();
    for part in path.strip_prefix(separator).unwrap_or(path).split(separator) {
        match keys.last_mut().filter(|last| last.ends_with('\\')) {
            Some(last) => {
                last.pop();
                last.push(separator);
                last.push_str(part);
            }
            None => keys.push(part.into()),
        }
    }
    keys
}

/// A list on the way stands for each of its items.
pub fn changed(
    node: &Node,
    path: &[String],
    creates: bool,
    change: &mut Change<'_>,
) -> Result<Option<Node>, Problem> {
    let [first, rest @ ..] = path else { return change(node) };
    if node.is_list() {
        return changed_children(node, |_, item| changed(item, path, creates, change));
    } else if !node.is_map() && !node.is_null() {
        let message = format!("kustomize looks for `{first}` here, and expects a map or a list");
        return Err(Problem::refused(message, node.place()));
    }
    let list = first.strip_suffix("[]");
    let key = list.unwrap_or(first);
    let inner = match node.get(key) {
        Some(inner) if inner.is_null() && list.is_some() => return Ok(None),
        Some(inner) => changed(inner, rest, creates, change)?,
        None if creates && list.is_none() => changed(&Node::null(0..0), rest, creates, change)?,
        None => None,
    };
    Ok(inner.map(|inner| with(node, key, inner)))
}
