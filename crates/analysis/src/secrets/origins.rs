//! Following secrets to the bytes that came from them.

use std::ops::Range;

use memchr::memmem;

use super::memo::{Ranges, moved};
use super::names::{Name, may_name_a_secret};
use super::{Secrets, look};
use helmloupe_text::{
    Event, Layer, LazyRanges, Origin, Role, Run, SourceFile, Text, ValueOrigin, joined, touching,
};

/// A shorter text that was worked out from a secret is `true` or a length, and not the secret.
const SHORTEST_DERIVED: usize = 8;

impl Secrets {
    /// What name and shape give away in or next to a part of a file.
    pub(super) fn by_look(&self, file: &SourceFile, part: &Range<usize>) -> Vec<Range<usize>> {
        let begin = || match file.name().split(' ').next() {
            Some("--set" | "--set-string") => {
                LazyRanges::new(look::in_assignments(file.bytes()), [])
            }
            _ => look::begin(file.bytes()),
        };
        look::near(file.secret_parts(begin), file.bytes(), part)
    }

    pub(super) fn is_reference(&self, value: &ValueOrigin) -> bool {
        self.references.contains(&value.path)
            && value
                .path
                .keys()
                .next()
                .is_some_and(|name| may_name_a_secret(name, value.typed.as_bytes()))
    }

    /// What name and shape give away of a value as it was typed.
    pub(super) fn named_in(&self, value: &ValueOrigin) -> Vec<Range<usize>> {
        let typed = value.typed.as_bytes();
        let mut hidden = Vec::new();
        if typed.is_empty() || self.is_reference(value) {
            return hidden;
        }
        if matches!(value.role, Role::String | Role::Number) {
            let name = if value.password_like { Name::SURE } else { Name::at(&value.path) };
            match name.secret_in(typed) {
                // `credentialIssuerConfig` may hold a whole config.
                Some(Range { start: 0, .. }) if !name.is_sure() => hidden = look::in_doubt(typed),
                part => hidden.extend(part),
            }
            hidden.extend(look::in_document(typed));
        }
        // Its file knows what stands around it, and what YAML took for a comment or for a key.
        let is_text = matches!(value.role, Role::String | Role::Number | Role::Key);
        if is_text && value.layer == Layer::User {
            hidden.extend(known_to_files(&value.typed, &|file, part| self.by_look(file, part)));
        }
        joined(hidden)
    }

    /// The secret parts of a value as it was typed.
    pub(super) fn hidden_in_value(&self, value: &ValueOrigin) -> Vec<Range<usize>> {
        let is_scalar = matches!(value.role, Role::String | Role::Number);
        let lands = || self.defaults.iter().any(|it| it.lands_as_secret(&value.path));
        let is_noted = is_scalar && (self.paths.contains(&value.path) || lands());
        let mut noted = if is_noted { look::in_doubt(value.typed.as_bytes()) } else { Vec::new() };
        // A program may have told of one setting inside it.
        if is_scalar && value.layer == Layer::User {
            noted.extend(known_to_files(&value.typed, &|file, part| {
                let own = self.for_file(file).map(|it| &it.landed);
                let landed = own.chain(self.of_neighbours.iter().map(AsRef::as_ref));
                joined(landed.flat_map(|it| touching(it.in_file(file), part)).cloned().collect())
            }));
        }
        joined([noted, self.named_in(value)].concat())
    }

    /// Whether bytes of this origin may hold a secret, plainly, encoded or as a digest.
    pub fn hides(&self, origin: &Origin) -> bool {
        let root = origin.root();
        let holds_one = |text: &Text, hidden: &dyn Fn(&Text) -> Vec<Range<usize>>| {
            !self.texts.get(root.id(), root, || hidden(text)).is_empty()
        };
        match root.event() {
            _ if self.is_off => false,
            Event::Value(_) => !self.hidden_in_typed(root).is_empty(),
            Event::Wrapped { plain, .. } => holds_one(plain, &|it| self.hidden_in(it)),
            Event::Derived { from, .. } => from.iter().any(|source| self.hides(source)),
            // Decoded from a plain manifest, which the site then stands for.
            Event::Written { site, .. } => {
                site.range.len() == site.source.len()
                    && holds_one(&site.source, &|it| self.hidden_in_runs(it))
            }
            _ => false,
        }
    }

    fn hidden_in_typed(&self, root: &Origin) -> Ranges {
        let find = || root.value().map(|it| self.hidden_in_value(it)).unwrap_or_default();
        self.texts.get(root.id(), root, find)
    }

    /// The parts of a text that are secret because of where they came from.
    pub(super) fn hidden_in_runs(&self, text: &Text) -> Vec<Range<usize>> {
        let mut hidden = Vec::new();
        for run in text.runs() {
            let range = run.range();
            if let Some(file) = run.origin.file() {
                let noted = self.for_file(file).flat_map(|it| [&it.named, &it.landed]);
                let noted = noted.chain(self.of_neighbours.iter().map(AsRef::as_ref));
                let by_look = self.by_look(file, &in_origin(run));
                for ranges in noted.map(|it| it.in_file(file)).chain([&*by_look]) {
                    hidden.extend(moved(ranges, in_origin(run), range.start));
                }
            } else if !self.hides(&run.origin) {
                continue;
            } else if run.origin.carries_value() {
                hidden.extend(self.hidden_in_run(run, &text.as_bytes()[range]));
            } else {
                let is_derived = matches!(run.origin.root().event(), Event::Derived { .. });
                hidden.extend((!is_derived || range.len() >= SHORTEST_DERIVED).then_some(range));
            }
        }
        hidden
    }

    /// Of a value with a secret in it. Where its parts cannot be followed, all of it is hidden.
    fn hidden_in_run(&self, run: &Run, bytes: &[u8]) -> Vec<Range<usize>> {
        let (origin, part) = (&run.origin, in_origin(run));
        let (Some(value), Some(stage)) = (origin.value(), origin.stage()) else {
            return vec![run.range()];
        };
        let in_stage =
            || followed(value.typed.as_bytes(), &self.hidden_in_typed(origin.root()), stage);
        let hidden =
            self.stages.get((origin.root().id(), stage.as_ptr() as usize), origin, in_stage);
        let is_partial = hidden.first().is_none_or(|first| first.len() < stage.len());
        match stage.get(part.clone()) {
            Some(same) if same == bytes => moved(&hidden, part, run.range().start).collect(),
            // What a parser made of an escape or a line break.
            _ if is_partial && bytes.trim_ascii().is_empty() => Vec::new(),
            _ => vec![run.range()],
        }
    }
}

/// Gives the secret parts of a file that touch a range of it.
type InFile<'a> = &'a dyn Fn(&SourceFile, &Range<usize>) -> Vec<Range<usize>>;

/// The parts of a value that are secret in the files where they were typed. A deployment tool may
/// have made it from other values.
fn known_to_files(typed: &Text, in_file: InFile<'_>) -> Vec<Range<usize>> {
    let mut hidden = Vec::new();
    for run in typed.runs() {
        let (origin, part, start) = (&run.origin, in_origin(run), run.range().start);
        let as_typed = origin.value().filter(|it| origin.stage() == Some(it.typed.as_bytes()));
        let is_secret = |it: &&ValueOrigin| !known_to_files(&it.typed, in_file).is_empty();
        match (origin.file(), as_typed) {
            (Some(file), _) => hidden.extend(moved(&in_file(file, &part), part, start)),
            (_, Some(it)) => hidden.extend(moved(&known_to_files(&it.typed, in_file), part, start)),
            _ => {
                // What was decoded from base64 is spelt nowhere but in its encoded form.
                let encoded = typed.spelt_at(run.range()).filter(|_| !origin.carries_value());
                let is_hidden = origin.values().iter().any(is_secret)
                    || encoded.is_some_and(|it| !in_file(&it.file, &it.range()).is_empty());
                hidden.extend(is_hidden.then(|| run.range()));
            }
        }
    }
    joined(hidden)
}

fn in_origin(run: &Run) -> Range<usize> {
    let start = run.offset_of(run.range().start);
    start..start + run.range().len()
}

/// Where the secret parts of `typed` are in what functions made of it.
fn followed(typed: &[u8], parts: &[Range<usize>], stage: &[u8]) -> Vec<Range<usize>> {
    let all = || Vec::from_iter(Some(0..stage.len()));
    if typed == stage {
        return parts.to_vec();
    } else if parts.iter().any(|part| part.len() == typed.len()) {
        return all();
    } else if let Some(at) = memmem::find(typed, stage) {
        // A piece that was cut out may stand in it more than once.
        let is_once = memmem::rfind(typed, stage) == Some(at);
        return if is_once { moved(parts, at..at + stage.len(), 0).collect() } else { all() };
    }
    // Each part is sought with what leads up to it, so that `a` is not found in the host.
    let (mut hidden, mut done) = (Vec::new(), 0);
    let lines = parts.iter().flat_map(|part| {
        let mut next = part.start;
        typed[part.clone()].split(|byte| *byte == b'\n').map(move |line| {
            let start = next + line.len() - line.trim_ascii_start().len();
            next += line.len() + 1;
            start..start + line.trim_ascii().len()
        })
    });
    for line in lines.filter(|line| !line.is_empty()) {
        let is_lead = |byte: &&u8| !b"\n\"'\\".contains(byte);
        let lead = typed[..line.start].iter().rev().take(8).take_while(is_lead).count();
        let sought = typed[line.start - lead..line.end].trim_ascii_start();
        let Some(at) = memmem::find(&stage[done..], sought) else { return all() };
        done += at + sought.len();
        hidden.push(done - line.len()..done);
    }
    hidden.extend(look::in_document(stage));
    joined(hidden)
}
