//! One values file, as each Helm reads it.

use std::sync::{Arc, OnceLock};

use super::as_json::as_json;
use super::budget::{Weight, check_parts, check_values_file};
use super::table::{empty, overlay};
use super::{Fields, Helm, LoadError, Warning, WarningKind};
use helmloupe_formats::{Reading, yaml};
use helmloupe_text::data::{Node, Style, stamp};
use helmloupe_text::{Charset, Layer, SourceFile, Span, Text, ValuePath};

#[derive(Debug)]
pub struct ValuesFile {
    pub file: Arc<SourceFile>,
    /// As it was typed: not stamped, with comments and duplicate keys.
    pub reading: Reading,
    pub(super) weight: Weight,
    /// Other files, which this one is merged over.
    under: Vec<ValuesFile>,
    text: Text,
    trees: PerHelm,
}

/// A tree for Helm 3 and one for Helm 4, made when it is first needed.
#[derive(Debug, Default)]
pub(super) struct PerHelm([OnceLock<Node>; 2]);

impl PerHelm {
    pub fn get(&self, helm: Helm, make: impl FnOnce() -> Node) -> &Node {
        self.0[usize::from(helm != Helm::V3)].get_or_init(make)
    }
}

impl ValuesFile {
    pub fn parse(file: Arc<SourceFile>) -> Result<Self, LoadError> {
        check_values_file(&file)?;
        let text = Text::of_file(&file);
        let reading = yaml::read_kubernetes(&text);
        let not_a_map = |document| Fields::of(Some(document), "the values").err();
        let error = reading.error.clone().or_else(|| reading.documents.iter().find_map(not_a_map));
        if let Some(error) = error {
            let mut error = LoadError::in_yaml(&file, &error);
            let first = yaml::read_kubernetes_first(&text);
            if first.error.is_none() && Fields::of(first.root(), "the values").is_ok() {
                let aside = "; Helm 3 would ignore this, as it follows the first document";
                error.message = helmloupe_text::text![&error.message, aside];
            }
            return Err(error);
        }
        check_parts(reading.documents.len(), file.name())?;
        let mut weight = Weight::default();
        weight.add(Weight::of(&reading.documents), file.name())?;
        let (under, trees) = Default::default();
        Ok(Self { file, reading, weight, under, text, trees })
    }

    /// Several files that stand for one `values.yaml`, lowest precedence first.
    pub(super) fn merging(files: &[Arc<SourceFile>]) -> Result<Option<Self>, LoadError> {
        check_parts(files.len(), "the chart's values")?;
        let parsed = files.iter().map(|file| Self::parse(Arc::clone(file)));
        let mut under = parsed.collect::<Result<Vec<_>, _>>()?;
        let Some(mut top) = under.pop() else { return Ok(None) };
        under.iter().try_for_each(|it| top.weight.add(it.weight, it.file.name()))?;
        Ok(Some(Self { under, ..top }))
    }

    /// What it sets, without origins.
    pub(super) fn tree(&self, helm: Helm) -> Node {
        let under = self.under.iter().fold(empty(), |all, file| overlay(&all, &file.tree(helm)));
        overlay(&under, self.own_tree(helm))
    }

    fn own_tree(&self, helm: Helm) -> &Node {
        self.trees.get(helm, || match helm {
            Helm::V3 => merged(self.reading.documents.iter().take(1)),
            // Helm 4 reads by lines, and so gives the last one a line break.
            _ if self.ends_inside_block() => merged(
                yaml::read_kubernetes(&helmloupe_text::text![&self.text, "\n"]).documents.iter(),
            ),
            _ => merged(self.reading.documents.iter()),
        })
    }

    pub(super) fn stamped(&self, helm: Helm, prefix: &ValuePath, layer: Layer) -> Node {
        let all = self.under.iter().chain([self]);
        let stamped = all.map(|file| stamp(file.own_tree(helm), &file.text, prefix, layer));
        stamped.fold(empty(), |under, over| overlay(&under, &over))
    }

    fn ends_inside_block(&self) -> bool {
        let last_line = self.text.line_around(self.text.len());
        let last = std::iter::successors(self.reading.documents.last(), |node| {
            node.entries().last().map(|entry| &entry.value).or(node.items().last())
        });
        let style = last.last().and_then(Node::as_scalar).map(|scalar| scalar.style);
        !last_line.is_empty() && matches!(style, Some(Style::Literal | Style::Folded))
    }

    /// Where `helm` would refuse this file or read less than it says.
    pub(super) fn misreading(&self, helm: Helm) -> Option<Warning> {
        let (message, at) = match helm {
            Helm::V3 => {
                let unread = self.reading.documents.iter().skip(1).find(|it| it.is_map())?;
                ("Helm 3 reads only the first document of a values file", unread.range().start)
            }
            _ => self.helm_4_accident(helm)?,
        };
        let span = Span::new(&self.file, at..self.text.line_around(at).end);
        Some(Warning::new(WarningKind::SavedAwkwardly, message, Some(span)))
    }

    fn helm_4_accident(&self, helm: Helm) -> Option<(&'static str, usize)> {
        const LINE_BUFFER: usize = 4096;
        let bytes = self.text.as_bytes();
        let last_line = self.text.line_around(bytes.len());
        let crowded = |&at: &usize| {
            let line = self.text.line_around(at);
            let after = bytes[at + 3..line.end].trim_ascii();
            line.start == at && !after.is_empty() && !after.starts_with(b"#")
        };
        if self.file.encoding().charset == Charset::Utf16Le {
            Some(("Helm 4 refuses a values file saved as UTF-16LE; save it as UTF-8", 0))
        } else if helm < Helm::V4_3
            && !last_line.is_empty()
            && last_line.len().is_multiple_of(LINE_BUFFER)
        {
            let message = "Helm 4 drops this last line, which fills its buffer exactly; \
                           end it with a line break";
            Some((message, last_line.start))
        } else {
            let starts = std::iter::once(0)
                .chain(memchr::memmem::find_iter(bytes, "\n---").map(|at| at + 1));
            let at = starts.filter(|&at| bytes[at..].starts_with(b"---")).find(crowded)?;
            Some(("Helm 4 refuses text after `---` in a values file; move it to the next line", at))
        }
    }
}

fn merged<'a>(documents: impl Iterator<Item = &'a Node>) -> Node {
    let maps = documents.filter(|document| document.is_map());
    maps.fold(empty(), |under, over| overlay(&under, &as_json(over)))
}
