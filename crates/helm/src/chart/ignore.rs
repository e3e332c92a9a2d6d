//! `.helmignore`, which looks like `.gitignore` and is not.

use std::sync::Arc;

use super::{Glob, LoadError};
use helmloupe_text::{SourceFile, Span};

#[derive(Debug)]
struct Rule {
    glob: Glob,
    negated: bool,
    folders_only: bool,
    /// Otherwise it is matched against the last part of the path.
    whole_path: bool,
}

#[derive(Debug, Default)]
pub(super) struct Ignore(Vec<Rule>);

impl Ignore {
    pub fn parse(file: &Arc<SourceFile>) -> Result<Self, LoadError> {
        let text = String::from_utf8_lossy(file.bytes());
        let lines = (1..).zip(text.lines().map(str::trim));
        let rules = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let rules = rules.map(|(number, line)| {
            let span = || Span::new(file, file.line_range(number));
            Rule::parse(line).map_err(|cause| LoadError::invalid(cause, Some(span())))
        });
        rules.collect::<Result<_, _>>().map(Self)
    }

    pub fn ignores(&self, path: &str, is_folder: bool) -> bool {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let hidden_template = folder == "templates" && name.starts_with('.');
        // To Helm, `!x` does not bring x back: it ignores everything else.
        hidden_template
            || self.0.iter().any(|rule| {
                let subject = if rule.whole_path { path } else { name };
                ((is_folder || !rule.folders_only) && rule.glob.matches(subject)) != rule.negated
            })
    }
}

impl Rule {
    fn parse(line: &str) -> Result<Self, &'static str> {
        if line.contains("**") {
            return Err("double-star (**) syntax is not supported");
        }
        let positive = line.strip_prefix('!').unwrap_or(line);
        let pattern = positive.strip_suffix('/').unwrap_or(positive);
        let glob = Glob::simple(pattern.strip_prefix('/').unwrap_or(pattern));
        Ok(Self {
            glob: glob.ok_or("syntax error in pattern")?,
            negated: line.starts_with('!'),
            folders_only: positive.ends_with('/'),
            whole_path: pattern.contains('/'),
        })
    }
}
