//! A HelmRelease's `valuesFrom` and `values`, in the order in which they count.

use super::objects::{Applied, Lookup, Reference};
use crate::kustomize::tree::{is_true, items, word};
use crate::problem::{Problem, ProblemKind};
use crate::reader::documents_in;
use crate::reads::Reads;
use crate::release::{Release, ValuesSource};
use crate::set_argument::{self, set_content};
use crate::stand_in;
use helmloupe_helm::chart::SetFlag;
use helmloupe_text::data::Node;
use helmloupe_text::{Text, text};

pub fn add(object: &Applied, lookup: Lookup<'_>, release: &mut Release) {
    let inline = object.node.at(&["spec", "values"]).filter(|it| !it.is_null());
    let mut values = Values { inline, lookup, release, over_inline: Vec::new(), has_target: false };
    for written in items(&object.node, &["spec", "valuesFrom"]) {
        if let Err(problem) = values.add(Reference::new(written, object)) {
            values.release.problems.push(problem);
        }
    }
    let over_inline = values.over_inline;
    release.values.extend(inline.cloned().map(ValuesSource::Inline).into_iter().chain(over_inline));
}

struct Values<'a> {
    inline: Option<&'a Node>,
    lookup: Lookup<'a>,
    release: &'a mut Release,
    over_inline: Vec<ValuesSource>,
    /// Whether an earlier reference has set a `targetPath`.
    has_target: bool,
}

impl Values<'_> {
    /// The name of an object that the same build generated from the name in a reference.
    fn with_hash(&self, reference: Reference<'_>) -> Option<String> {
        const HASH_DIGITS: &str = "2456789bcdfghkmt";
        let name = reference.written.get("name")?.as_str()?;
        let is_hash =
            |it: &str| it.len() == 10 && it.chars().all(|digit| HASH_DIGITS.contains(digit));
        let is_it = |it: &&Applied| {
            it.batch == reference.from.batch
                && it
                    .name()
                    .rsplit_once('-')
                    .is_some_and(|(start, end)| start == name && is_hash(end))
        };
        self.lookup
            .cluster
            .of_kind(reference.kind)
            .into_iter()
            .find(is_it)
            .map(|it| it.name().into())
    }

    fn add(&mut self, reference: Reference<'_>) -> Result<(), Problem> {
        let Reference { written, kind, .. } = reference;
        let key = written.get("valuesKey").and_then(Node::as_str).unwrap_or("values.yaml");
        let target = written.get("targetPath").map(Node::text).filter(|it| !it.is_empty());
        let (label, is_optional) = (reference.label(), is_true(written, &["optional"]));
        let text = match self.lookup.find(reference) {
            Some(found) => {
                self.release.reads = Reads::after([&self.release.reads, &found.reads]);
                found.problems.iter().find(|it| it.stops()).cloned().map_or(Ok(()), Err)?;
                match found.entries().filter(|(name, _)| *name == key).last() {
                    Some((_, text)) => text,
                    None if is_optional => return Ok(()),
                    // An operator may fill in a Secret that the repository declares empty.
                    None if kind == "Secret" && found.entries().next().is_none() => {
                        hidden(key, written)
                    }
                    None => {
                        return Err(Problem::refused(
                            format!("{label} has no key `{key}`"),
                            written.place(),
                        ));
                    }
                }
            }
            None if let Some(generated) = self.with_hash(reference) => {
                let message = format!("there is no {label}: kustomize calls it `{generated}`");
                let help = "add a `nameReference` for `valuesFrom` to its `configurations`, or set `disableNameSuffixHash`";
                return Err(Problem::refused(message, written.place()).with_help(help));
            }
            None if kind == "Secret" => hidden(key, written),
            None if is_optional => return Ok(()),
            None => {
                let message =
                    format!("the values in {label} were not read, because it is not declared here");
                let help = "add it to the repository, or mark the reference `optional`";
                let problem = Problem::new(ProblemKind::Unread, message, written.place());
                self.release.problems.push(problem.with_help(help));
                hidden(key, written)
            }
        };
        let is_secret = kind == "Secret";
        self.release.kept_secret.extend((is_secret && target.is_some()).then(|| text.clone()));
        match target {
            Some(path) => {
                let is_literal = is_true(written, &["literal"]);
                let place = written.get("targetPath").and_then(Node::place);
                let spoilt = set_argument::spoilt(path, &text, place).filter(|_| !is_literal);
                self.release.problems.extend(spoilt);
                self.set(path, &text, is_literal)
            }
            None => match documents_in(&text)?.into_iter().next() {
                Some(it) if it.text().has_stand_in() => {
                    self.release.values.push(ValuesSource::Unavailable(label))
                }
                Some(it) if is_secret => {
                    self.release.add_secret(ValuesSource::Inline(stand_in::decrypted(&it)))
                }
                Some(it) => {
                    self.release.values.push(ValuesSource::Inline(stand_in::decrypted(&it)))
                }
                None => {}
            },
        }
        Ok(())
    }

    /// As `--set` does, so a comma ends the value unless that is escaped.
    fn set(&mut self, path: &Text, value: &Text, is_literal: bool) {
        let is_quote = |byte: &&u8| matches!(byte, b'"' | b'\'');
        let with = |flag, value: &Text| ValuesSource::Set(flag, text![path, "=", value]);
        let source = match value.as_bytes() {
            _ if is_literal => set_content(path, value),
            bytes @ ([b'"', .., b'"'] | [b'\'', .., b'\'']) => {
                let end = bytes.len() - bytes.iter().rev().take_while(is_quote).count();
                with(SetFlag::String, &value.slice(bytes.iter().take_while(is_quote).count()..end))
            }
            _ => with(SetFlag::Typed, value),
        };
        match self.overrides_inline(&path.to_str()) {
            true => self.over_inline.push(source),
            false => self.release.values.push(source),
        }
        self.has_target = true;
    }

    /// Flux merges `values` in before it sets a path, and again at the end. So `values` wins, unless
    /// the path led through a list or a map that the first merge took over without copying it.
    fn overrides_inline(&self, path: &str) -> bool {
        let earlier = self.release.values.iter().filter_map(|it| match it {
            ValuesSource::Inline(tree) => Some(tree),
            _ => None,
        });
        let (mut earlier, mut inline): (Vec<_>, _) = (earlier.collect(), self.inline);
        let keys = crate::kustomize::split_path(path, '.');
        for (at, key) in keys.iter().enumerate() {
            let (name, is_indexed) = key.split_once('[').map_or((&**key, false), |it| (it.0, true));
            inline = inline.and_then(|it| it.get(name));
            earlier = earlier.into_iter().filter_map(|it| it.get(name)).collect();
            let is_copied = self.has_target || earlier.last().is_some_and(|it| it.is_map());
            match inline {
                Some(list) if is_indexed => return list.is_list(),
                Some(map) if map.is_map() && at + 1 < keys.len() && !is_copied => return true,
                _ => {}
            }
        }
        false
    }
}

fn hidden(key: &str, reference: &Node) -> Text {
    let name = reference.get("name").map(Node::text).cloned().unwrap_or_default();
    let target = word(reference, &["targetPath"]);
    stand_in::text(if target.is_empty() { key } else { target }, &name)
}
