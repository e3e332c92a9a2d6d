//! Which value the cursor is at, in a values file or in the declaration of a release.

use std::ops::Range;

use crate::yaml_line::{YamlLine, enclosing_path, enclosing_path_through_text};
use helmloupe_text::{Segment, SourceFile, ValuePath};

/// The keys under which Flux, Argo CD, helmfile, kustomize and a ConfigMap hold values.
const HOLDERS: [&str; 4] = ["values", "valuesObject", "valuesInline", "values.yaml"];

/// How a file holds values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holding {
    Whole,
    Inline,
}

/// What may be typed at the cursor, in place of the range.
#[derive(Debug, PartialEq, Eq)]
pub enum Wanted {
    /// A key of this map. The flag tells whether the colon is there already.
    Key(ValuePath, Range<usize>, bool),
    Value(ValuePath, Range<usize>),
}

impl Holding {
    /// The map that a key on this line belongs to. Every list item counts as the first.
    pub fn map_at(self, file: &SourceFile, line: usize) -> Option<ValuePath> {
        if self == Self::Whole {
            return enclosing_path(file, line);
        }
        let path = enclosing_path_through_text(file, line, &HOLDERS)?;
        let is_holder =
            |it: &&Segment| matches!(it, Segment::Key(key) if HOLDERS.contains(&&**key));
        let mut inside = path.segments().into_iter().skip_while(|it| !is_holder(it)).peekable();
        inside.next()?;
        // helmfile's `values` is a list of files and maps.
        inside.next_if(|it| matches!(it, Segment::Index(_)));
        Some(inside.cloned().collect())
    }

    /// The value whose key is on this line.
    pub fn value_at(self, file: &SourceFile, line: usize) -> Option<ValuePath> {
        Some(self.map_at(file, line)?.key(&YamlLine::of(file, line).name(file)?))
    }

    pub fn wanted_at(self, file: &SourceFile, at: usize) -> Option<Wanted> {
        let number = file.position(at).line;
        let line = YamlLine::of(file, number);
        if at < line.content_start || line.comment.as_ref().is_some_and(|it| it.start < at) {
            return None;
        }
        Some(match line.key {
            None => Wanted::Key(self.map_at(file, number)?, line.content_start..at, false),
            Some(key) if at <= key.end => Wanted::Key(self.map_at(file, number)?, key, true),
            Some(_) => {
                let range = line.value.start.min(at)..line.value.end.max(at);
                Wanted::Value(self.value_at(file, number)?, range)
            }
        })
    }
}

/// The nearest line, at or above this one, that a YAML comment can be put above.
pub fn commentable_line(file: &SourceFile, line: usize) -> usize {
    let is_outside_text = |line: &usize| {
        !YamlLine::of(file, *line).is_blank() && enclosing_path(file, *line).is_some()
    };
    (1..=line).rev().find(is_outside_text).unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use super::{Holding, Wanted, commentable_line};
    use helmloupe_text::SourceFile;

    #[test]
    fn values_are_found_inside_each_tools_declaration() {
        for (text, expected) in [
            ("spec:\n  values:\n    a:\n      b", Some("a")),
            ("spec:\n  sources:\n  - helm:\n      values: |\n        a:\n          b", Some("a")),
            ("releases:\n- name: x\n  values:\n  - a:\n      values:\n        b", Some("a.values")),
            ("helmCharts:\n- valuesInline:\n    b", Some("")),
            ("spec:\n  values:\n    script: |\n      b", None),
            ("spec:\n  chart:\n    b", None),
        ] {
            let map = match Holding::Inline.wanted_at(&SourceFile::new("f", text), text.len()) {
                Some(Wanted::Key(map, ..)) => Some(map.to_string()),
                _ => None,
            };
            assert_eq!(map.as_deref(), expected, "{text}");
        }
    }

    #[test]
    fn no_comment_goes_inside_a_block_of_text() {
        let file = SourceFile::new("f", "a:\n  text: |\n    one\n\n    two\n  b: 1\n");
        assert_eq!([5, 6].map(|line| commentable_line(&file, line)), [2, 6]);
    }
}
