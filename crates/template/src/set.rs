//! Parsed files, and the names by which they call one another.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::syntax::{self, Body, Store, Tree};
use super::{ErrorKind, Fault, Helm, HostFunctions, TemplateError};
use helmloupe_text::{SourceFile, Text};

/// One parsed file.
pub struct Template {
    name: Text,
    pub(super) source: Text,
    pub(super) tree: Tree,
}

impl Template {
    /// `name` is what `include` knows the file by: `demo/templates/service.yaml`.
    pub fn parse(name: &str, file: &Arc<SourceFile>) -> Result<Arc<Self>, TemplateError> {
        Self::parse_for(None, name, file)
    }

    /// As [`parse`](Self::parse), for a [`Host`](crate::Host) with these functions.
    pub fn parse_for(
        host: Option<HostFunctions>,
        name: &str,
        file: &Arc<SourceFile>,
    ) -> Result<Arc<Self>, TemplateError> {
        let source = Text::of_file(file);
        let tree = parse(&source, host)?;
        Ok(Arc::new(Self { name: name.into(), source, tree }))
    }

    /// Why that Helm cannot parse it, though a later one can.
    pub fn error_in(&self, helm: Helm) -> Option<TemplateError> {
        check_functions(&self.tree, &self.source, helm).err().map(Into::into)
    }
}

pub(super) fn check_functions(tree: &Tree, source: &Text, helm: Helm) -> Result<(), Fault> {
    let Some((_, extent)) = tree.needs.iter().find(|(since, _)| *since > helm) else {
        return Ok(());
    };
    let name = source.slice(extent.range());
    let which = if helm == Helm::V3 { "3" } else { "4.2.0; `--helm` chooses a later one" };
    let message = helmloupe_text::text!["function \"", name, "\" not defined in Helm ", which];
    let mut fault = Fault::of_kind(ErrorKind::Parse, message);
    fault.span = source.spelt_at(extent.range());
    Err(fault)
}

pub(super) fn parse(source: &Text, host: Option<HostFunctions>) -> Result<Tree, Fault> {
    syntax::parse(source.as_bytes(), host).map_err(|error| {
        let kind = if error.is_limit { ErrorKind::Limit } else { ErrorKind::Parse };
        let value = source.origin_at(error.extent.start as usize).filter(|o| o.carries_value());
        let mut fault = Fault::of_kind(kind, error.message).about(value.and_then(|o| o.path()));
        fault.span = source.spelt_at(error.extent.range());
        fault
    })
}

/// The files of one render, and the templates that they define.
pub struct TemplateSet {
    pub(super) files: Vec<Arc<Template>>,
    /// A file, and which of its definitions if not the file itself.
    by_name: FxHashMap<Text, (usize, Option<usize>)>,
}

impl TemplateSet {
    /// Takes files in the order in which Helm parses them. Of two definitions of one name the
    /// later wins, unless it is empty.
    pub fn new(templates: impl IntoIterator<Item = Arc<Template>>) -> Self {
        let files: Vec<_> = templates.into_iter().collect();
        let mut by_name = FxHashMap::default();
        by_name.reserve(files.iter().map(|file| file.tree.defines.len() + 1).sum());
        for (at, file) in files.iter().enumerate() {
            let defines = file.tree.defines.iter().enumerate();
            let defines = defines.map(|(define, (name, body))| (name, body, Some(define)));
            for (name, body, define) in defines.chain([(&file.name, &file.tree.main, None)]) {
                let known = by_name.entry(name.clone()).or_insert((at, define));
                if !body.is_blank {
                    *known = (at, define);
                }
            }
        }
        Self { files, by_name }
    }

    /// Whether it was made of just these.
    pub fn is_of<'a>(&self, templates: impl Iterator<Item = &'a Arc<Template>>) -> bool {
        templates.map(Arc::as_ptr).eq(self.files.iter().map(Arc::as_ptr))
    }

    pub(super) fn get(&self, name: &[u8]) -> Option<Defined<'_>> {
        let (file, define) = *self.by_name.get(name)?;
        let Template { source, tree, .. } = &*self.files[file];
        let body = define.map_or(&tree.main, |at| &tree.defines[at].1);
        Some(Defined { body, store: &tree.store, source })
    }
}

/// A template, with what its positions and ranges refer to.
#[derive(Clone, Copy)]
pub(super) struct Defined<'a> {
    pub body: &'a Body,
    pub store: &'a Store,
    pub source: &'a Text,
}
