//! A render as `helm template` prints it, or writes it to files.

use indexmap::IndexMap;

use super::{Manifest, Rendered, split};
use crate::chart::{Glob, Helm};
use helmloupe_text::Text;

const HEADING: &[u8] = b"---\n# Source: ";

#[derive(Debug, thiserror::Error)]
#[error("could not find template {0} in chart")]
pub struct NoSuchTemplate(String);

impl Rendered {
    /// CRDs, then manifests, or else hooks, each with the name of its source.
    fn documents(&self, hooks: bool) -> impl Iterator<Item = (&str, &Text)> {
        let crds =
            self.crds.iter().filter(move |_| !hooks).map(|(name, text)| (name.as_str(), text));
        let manifests = self.manifests.iter().filter(move |it| it.hook.is_some() == hooks);
        crds.chain(manifests.map(|Manifest { template, text, .. }| (template.as_str(), text)))
    }

    pub fn printed(&self) -> Vec<u8> {
        let all = self.documents(false).chain(self.documents(true));
        let length = all.map(|(name, text)| HEADING.len() + name.len() + 1 + text.len());
        let mut printed = Vec::with_capacity(length.sum::<usize>() + 1);
        self.documents(false).for_each(|document| append(&mut printed, document));
        printed.truncate(split::trimmed(&printed, 0..printed.len()).end);
        printed.push(b'\n');
        self.documents(true).for_each(|document| append(&mut printed, document));
        printed
    }

    /// What `--show-only` leaves: for each pattern in turn, the documents of matching templates.
    pub fn printed_only(&self, patterns: &[String], helm: Helm) -> Result<Vec<u8>, NoSuchTemplate> {
        let (all, mut printed) = (self.printed(), Vec::new());
        let documents = split::as_helm(&all, helm);
        for pattern in patterns {
            let (glob, before) = (Glob::simple(pattern), printed.len());
            for document in documents.iter().map(|range| &all[range.clone()]) {
                if glob
                    .as_ref()
                    .zip(source(document))
                    .is_some_and(|(glob, path)| glob.matches(path))
                {
                    printed.extend([b"---\n", document, b"\n"].concat());
                }
            }
            if printed.len() == before {
                return Err(NoSuchTemplate(pattern.clone()));
            }
        }
        Ok(printed)
    }

    /// The contents of the files that `--output-dir` writes, by their relative paths.
    pub fn files(&self) -> IndexMap<&str, Vec<u8>> {
        let mut files = IndexMap::new();
        for document in self.documents(false).chain(self.documents(true)) {
            append(files.entry(document.0).or_default(), document);
        }
        files
    }
}

fn append(printed: &mut Vec<u8>, (source, text): (&str, &Text)) {
    for part in [HEADING, source.as_bytes(), b"\n", text.as_bytes()] {
        printed.extend_from_slice(part);
    }
}

/// The path, inside the top chart, that a printed document names.
fn source(document: &[u8]) -> Option<&str> {
    let line = document.strip_prefix(b"# Source: ")?.split(|&byte| byte == b'\n').next()?;
    Some(std::str::from_utf8(line).ok()?.split_once('/')?.1)
}
