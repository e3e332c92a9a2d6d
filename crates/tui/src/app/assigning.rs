//! Setting a value from the merged values, in the file that it belongs in.

use std::sync::Arc;

use super::purpose::{Assignment, Purpose};
use super::{App, Overlay};
use crate::sandbox::{Role, assign, inline};
use helmloupe_analysis::MASK;
use helmloupe_editing::Holding;
use helmloupe_project::{DeclaredBy, documents_in};
use helmloupe_text::data::{Node, Style, Type};
use helmloupe_text::{Layer, Origin, SourceFile, Text, ValuePath};

pub const CANNOT: &str = "This cannot be set here. Edit the file itself.";

impl App {
    pub(super) fn edit_in_tree(&mut self) {
        let Some((path, node)) = self.panes.tree.enter(&self.model) else { return };
        let has_keys = || {
            !self.model.scene.catalog.names(&path).is_empty()
                || self.model.setting(&path).is_some_and(|it| it.has_keys)
        };
        match &node {
            Some(node) if node.is_map() || node.is_list() => {
                self.start_block(&path, node.is_list())
            }
            node if node.as_ref().is_none_or(Node::is_null) && has_keys() => {
                self.start_block(&path, false)
            }
            node => self.start_assigning(path, node.as_ref()),
        }
    }

    /// Opens the file that a new value belongs in: the one that sets it now, or else the top one.
    /// Tells whether a file can set it at all.
    pub(super) fn open_layer_for(&mut self, path: &ValuePath) -> bool {
        let yours = self.set_at(path).filter(|(_, layer)| *layer == Layer::User);
        let sandbox = &mut self.model.sandbox;
        let layer = match yours.as_ref().map(|(span, _)| span.file.name()) {
            Some(name) => sandbox
                .position(name)
                .filter(|at| sandbox.buffers[*at].role == Role::Values)
                .ok_or(name),
            None => Ok(sandbox.top_layer()),
        };
        match layer {
            Ok(layer) => sandbox.open = layer,
            Err(flag) => self.complain(format!("{flag} sets {path}, and wins over every file.")),
        }
        let lock = self.model.sandbox.buffer().lock().filter(|_| layer.is_ok());
        lock.inspect(|reason| self.complain(format!("This file cannot be edited: {reason}.")));
        layer.is_ok() && lock.is_none()
    }

    pub(super) fn start_assigning(&mut self, path: ValuePath, node: Option<&Node>) {
        let Some(merged) = self.model.values().cloned() else { return };
        if !self.open_layer_for(&path) {
            return;
        }
        let secrets = self.model.analysis().secrets();
        let stays_string = match node {
            Some(node) => node.kind() == Some(Type::String),
            None => {
                secrets.expects_secret_at(&path)
                    || self.model.setting(&path).is_some_and(|it| it.takes_string)
            }
        };
        let text = match node {
            Some(node) if stays_string => node.text().to_str().into_owned(),
            Some(node) if !node.is_null() => inline(node, Style::Plain),
            _ => String::new(),
        };
        let file = self.model.sandbox.buffer().file();
        let is_in_patch = || {
            self.model.is_filled_in(&path)
                && self.workbench.values_in(self.job.environment, file).is_none()
        };
        if let Some(node) = node.filter(|_| text.contains('\n') || is_in_patch()) {
            return self.edit_in_file(&path, node, &merged);
        }
        let choices = self.model.choices(&path);
        let is_secret = secrets.expects_secret_at(&path)
            || node
                .and_then(Node::origin)
                .and_then(Origin::value)
                .is_some_and(|it| it.password_like)
            || node.is_some_and(|node| secrets.show_config(node.text()).contains(MASK));
        let label = if node.is_some() {
            String::new()
        } else {
            format!(" {}: ", self.model.value_name(&path))
        };
        let before = Arc::clone(self.model.sandbox.buffer().file());
        self.prompt(
            label,
            &text,
            Purpose::Assign(Assignment { path, before, merged, stays_string, is_secret }),
        );
        if let Some(Overlay::Prompt(prompt, _)) = &mut self.overlay {
            let unquoted =
                |it: &String| if stays_string { it.trim_matches('"').into() } else { it.clone() };
            prompt.choices = choices.iter().map(unquoted).collect();
        }
    }

    /// The text of one of the release's files with a value set in it, if there is a safe way.
    pub(super) fn assign(
        &self,
        file: &Arc<SourceFile>,
        path: &ValuePath,
        value: &Node,
        merged: &Node,
    ) -> Option<String> {
        let values_in =
            |file: &Arc<SourceFile>| self.workbench.values_in(self.job.environment, file);
        if values_in(file).is_some_and(|it| !it.entries().is_empty())
            || self.model.holding() != Some(Holding::Inline)
        {
            return assign(file, path, value, merged, &values_in);
        }
        let text = self.assign_first(file, path, value)?;
        values_in(&file.edited(text.as_str()))?.at_path(path).is_some().then_some(text)
    }

    /// The same for a declaration that has no values yet.
    fn assign_first(
        &self,
        file: &Arc<SourceFile>,
        path: &ValuePath,
        value: &Node,
    ) -> Option<String> {
        let declaration = self.workbench.declaration(self.job.environment);
        let (name, kind) = declaration.filter(|(name, _)| name.file.name() == file.name())?;
        let home: &[&str] = match kind {
            DeclaredBy::HelmRelease => &["spec", "values"],
            DeclaredBy::Application => &["spec", "source", "helm", "valuesObject"],
            _ => return None,
        };
        let documents = |file: &Arc<SourceFile>| documents_in(&Text::of_file(file)).ok();
        let nth =
            documents(&name.file)?.iter().rposition(|it| it.range().start <= name.range().start)?;
        let home = home.iter().fold(ValuePath::default(), |path, key| path.key(key));
        let whole = path.segments().into_iter().fold(home, |path, it| path.child(it.clone()));
        assign(file, &whole, value, &Node::null(0..0), &|file| documents(file)?.get(nth).cloned())
    }

    /// A text of several lines needs the editor, as does a value in a patch. A default is first
    /// copied to the file.
    fn edit_in_file(&mut self, path: &ValuePath, node: &Node, merged: &Node) {
        match self.set_at(path).filter(|(_, layer)| *layer == Layer::User) {
            Some((span, _)) => self.model.open(&span),
            None => {
                let Some(text) =
                    self.assign(self.model.sandbox.buffer().file(), path, node, merged)
                else {
                    return self.complain(CANNOT);
                };
                self.model.sandbox.buffer_mut().replace_and_follow(&text);
            }
        }
        self.panes.shows_tree = false;
        self.start_editing();
    }
}
