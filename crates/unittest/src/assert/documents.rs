//! The assertions about a template's documents.

use super::compare::Typing;
use super::{Miss, Trial};
use crate::path::{BadPath, Path};
use crate::render::Document;
use crate::suite::{Check, ValueCheck};
use helmloupe_report::counted;
use helmloupe_text::data::{Node, Style, Type};

impl Document {
    pub(super) fn find(&self, path: &Path) -> Result<Vec<&Node>, Box<Miss>> {
        path.find(self.tree()).map_err(|BadPath { cause, column }| {
            Box::new(Miss::new(format!(
                "{path} is not a valid path, at character {column}: {cause}"
            )))
        })
    }

    pub(super) fn typing(&self) -> Typing {
        match &self.config {
            Some(config) if config.is_untyped => Typing::None,
            Some(_) => Typing::Config,
            None => Typing::Go,
        }
    }
}

type Judgement = Result<Vec<Miss>, Box<Miss>>;

impl Trial<'_> {
    /// `chosen` are those of `all` that the assertion selects. Each of them must pass.
    pub(super) fn of_template(&self, all: &[Document], chosen: &[Document]) -> Vec<Miss> {
        let (check, is_negated) = (&self.assertion.check, self.assertion.is_negated);
        let each = |judge: &dyn Fn(&Document) -> Judgement| {
            chosen.iter().flat_map(|it| judge(it).unwrap_or_else(|miss| vec![*miss])).collect()
        };
        let alone = |words: Option<String>| Vec::from_iter(words.map(Miss::new));
        match check {
            Check::Documents { count, is_filter_aware } => {
                let actual = if *is_filter_aware { chosen.len() } else { all.len() };
                let found = format!("it gives {}", counted(actual, "document"));
                alone(self.unless_wanted(
                    actual as i64 == *count,
                    &found,
                    &format!("{found}, not {count}"),
                ))
            }
            Check::Fails { .. } if is_negated && self.output.failure.is_none() => Vec::new(),
            Check::SameLengths { paths, .. } if paths.is_empty() => {
                alone(Some("give either `path` and `count`, or `paths`".into()))
            }
            Check::At(_, it) | Check::Raw(it) if matches!(it, ValueCheck::Matches { pattern, .. } if pattern.is_empty()) => {
                alone(Some("`pattern` is missing".into()))
            }
            _ if chosen.is_empty() => {
                let passes = match check {
                    Check::At(_, ValueCheck::Snapshot { .. })
                    | Check::Raw(ValueCheck::Snapshot { .. }) => !is_negated,
                    Check::At(_, ValueCheck::Comparable(_)) => true,
                    _ => is_negated,
                };
                alone((!passes).then(|| "it gives no document".into()))
            }
            Check::At(path, _) if let Err(miss) = chosen[0].find(path) => vec![*miss],
            Check::At(path, check) => each(&|document| self.at_path(document, path, check)),
            Check::Raw(check) => each(&|document| {
                let raw = document.raw();
                self.doubt_raw(raw.is_none());
                let raw = raw.unwrap_or_else(|| Node::string("<nil>".into(), Style::Plain, 0..0));
                Ok(Vec::from_iter(self.of_value(document, &raw, "the text", check)))
            }),
            Check::Document { wanted, any } => alone(self.contains_document(chosen, wanted, *any)),
            Check::SameLengths { paths, count } => each(&|it| self.same_lengths(it, paths, *count)),
            Check::Fails { .. } => each(&|document| {
                Ok(Vec::from_iter(document.raw().and_then(|raw| self.error_message(raw.text()))))
            }),
            Check::Finding(_) | Check::Arrives(_) => Vec::new(),
        }
    }

    /// A negated assertion passes on a path that finds nothing.
    fn at_path(
        &self,
        document: &Document,
        path: &Path,
        check: &ValueCheck,
    ) -> Result<Vec<Miss>, Box<Miss>> {
        let found = document.find(path)?;
        if !found.is_empty() {
            let subject = path.to_string();
            return Ok(found
                .iter()
                .filter_map(|it| self.of_value(document, it, &subject, check))
                .collect());
        } else if self.assertion.is_negated || matches!(check, ValueCheck::Comparable(_)) {
            self.doubt_missing(path, check);
            return Ok(Vec::new());
        }
        let nearest = path.nearest(document.tree());
        Ok(vec![Miss::new(format!("{path} does not exist")).at(document, nearest)])
    }

    /// A document that has no `kind` or no `apiVersion` is taken to have the right one.
    fn contains_document(
        &self,
        chosen: &[Document],
        wanted: &[(&[&str], String)],
        any: bool,
    ) -> Option<String> {
        let fits = |document: &Document| {
            wanted.iter().all(|(keys, value)| {
                let found = document.root.at(keys).filter(|it| it.kind() == Some(Type::String));
                found.map_or(keys.len() == 1, |it| *it.text() == value.as_str())
            })
        };
        let is_so = if any { chosen.iter().any(fits) } else { chosen.iter().all(fits) };
        let what = Vec::from_iter(wanted.iter().map(|(_, value)| value.as_str())).join(" ");
        let [if_so, if_not] = match any {
            true => [format!("a document is {what}"), format!("no document is {what}")],
            false => [
                format!("every document is {what}"),
                format!("not every document is {what}; `any: true` asks for only one"),
            ],
        };
        self.unless_wanted(is_so, &if_so, &if_not)
    }

    fn same_lengths(
        &self,
        document: &Document,
        paths: &[Path],
        count: Option<i64>,
    ) -> Result<Vec<Miss>, Box<Miss>> {
        let (mut misses, mut lengths) = (Vec::new(), Vec::new());
        for path in paths {
            let found = document.find(path)?;
            match (count, found.iter().find(|it| !it.is_list())) {
                (None, Some(other)) => {
                    misses.push(Miss::new(format!("{path} is not a list")).at(document, other))
                }
                (None, None) if !found.is_empty() => {}
                _ => misses.extend(self.at_path(
                    document,
                    path,
                    &ValueCheck::Length(count.unwrap_or(0)),
                )?),
            }
            lengths.push(found.last().map_or(0, |list| list.items().len()));
        }
        let (first, length) = (&paths[0], lengths[0]);
        let unequal = paths.iter().zip(lengths).skip(1).find_map(|(path, other)| {
            let both = format!("{first} has {}, and {path} has {other}", counted(length, "item"));
            self.unless_wanted(length == other, &both, &both)
        });
        Ok(if misses.is_empty() { Vec::from_iter(unequal.map(Miss::new)) } else { misses })
    }
}
