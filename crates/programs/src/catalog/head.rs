//! Reads the part of a data file before its settings.

use std::sync::Arc;

use super::{Catalog, Field, Match, Names, Parsing, Program, Reader, Scalars, Settings};
use crate::Versions;
use crate::table::{BadLine, lines, outcome};

const USUAL_RANK: u8 = 5;

pub fn read(
    head: &'static str,
    settings: &'static str,
    catalog: &mut Catalog,
) -> Result<(), BadLine> {
    let mut blocks = head.split("\nconfig ");
    let (mut program, mut name) = (Program { settings, ..Program::default() }, "");
    for line in lines(blocks.next().unwrap_or_default()) {
        match line.split_once(' ').ok_or(BadLine(line))? {
            ("program", rest) => name = rest,
            ("images", rest) => program.images = rest.split(',').collect(),
            ("versions", rest) => program.covered = Some(versions(rest).ok_or(BadLine(line))?),
            _ => return Err(BadLine(line)),
        }
    }
    let program = Arc::new(program);
    for block in blocks {
        let mut lines = lines(block);
        let own = lines.next().unwrap_or_default();
        let reader = Reader { name: own.into(), program: name.into(), ..Reader::default() };
        let reader = Reader { images: program.images.clone(), ..reader };
        let mut config = Config { reader, program: &program, catalog, has_source: false };
        for line in lines {
            config.line(line).ok_or(BadLine(line))?;
        }
        let Config { reader, has_source, .. } = config;
        if reader.dialect.is_some() && !has_source {
            return Err(BadLine(own));
        }
        catalog.readers.push(Arc::new(reader));
    }
    Ok(())
}

fn versions(range: &str) -> Option<Versions> {
    let (first, last) = range.split_once(" to ")?;
    Some(Versions::of_tag(first)?.until(Versions::of_tag(last)?))
}

struct Config<'a> {
    reader: Reader,
    program: &'a Arc<Program>,
    catalog: &'a mut Catalog,
    has_source: bool,
}

impl Config<'_> {
    fn line(&mut self, line: &'static str) -> Option<()> {
        let (reader, position) = (&mut self.reader, self.catalog.readers.len());
        match line.split_once(' ')? {
            ("program", name) => reader.program = name.into(),
            ("source", _) => self.has_source = true,
            ("match", conditions) => self.catalog.matches.push((matching(conditions)?, position)),
            (key @ ("field" | "selector"), rest) => {
                let (resource, path) = rest.split_once(' ')?;
                let (group, kind) = resource.split_once('/')?;
                let field = Field { group, kind, path, is_selector: key == "selector" };
                self.catalog.fields.push((field, position));
            }
            (key @ ("dialect" | "resembles"), name) => {
                reader.dialect = Some(helmloupe_dialects::named(name)?);
                reader.is_approximate = key == "resembles";
            }
            ("falls-back-to", name) => {
                reader.falls_back_to = Some(helmloupe_dialects::named(name)?)
            }
            (key @ ("duplicates" | "expands" | "spelling"), rest) => {
                reader.parsing.push(Parsing::of_line(key, rest)?);
            }
            ("settings", root) => {
                reader.settings = Some(Settings::Table { program: Arc::clone(self.program), root });
            }
            ("names", "any-case") => reader.style.names = Names::AnyCase,
            ("names", "any-case-or-dash") => reader.style.names = Names::AnyCaseOrDash,
            ("scalars", "text") => reader.style.scalars = Scalars::Text,
            ("scalars", "strict") => reader.style.scalars = Scalars::Strict,
            ("booleans", words) => reader.style.booleans = words,
            ("lists", "joined") => reader.style.joins_lists = true,
            ("files", "merged") => reader.style.merges_files = true,
            ("plugins", "yes") => reader.style.has_plugins = true,
            ("unknown", "allowed") => reader.style.unknown = None,
            ("unknown", word) => reader.style.unknown = Some(outcome(word)?),
            ("invalid", word) => reader.style.invalid = outcome(word)?,
            _ => return None,
        }
        Some(())
    }
}

fn matching(conditions: &'static str) -> Option<Match> {
    let mut all = Match { rank: USUAL_RANK, ..Match::default() };
    for condition in conditions.split(' ') {
        let (key, value) = condition.split_once('=')?;
        let alternatives = || value.split(',').map(Into::into).collect();
        match key {
            "files" => all.files = alternatives(),
            "images" => all.images = alternatives(),
            "flags" => all.flags = alternatives(),
            "holds" if !value.contains(char::is_uppercase) => all.holds = alternatives(),
            "until" => all.versions = Some(Versions::ALL.until(Versions::of_tag(value)?)),
            "rank" => all.rank = value.parse().ok()?,
            _ => return None,
        }
    }
    Some(all)
}
