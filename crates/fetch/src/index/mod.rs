//! A repository's `index.yaml`. One may be over 100 MB, nearly all of it descriptions and
//! annotations, so no tree of it is built: only each version's URL and digest are kept.

mod entry;
mod lines;

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Seek};

use serde::{Deserialize, Serialize};

use self::entry::Entry;
pub use self::entry::Listed;
use crate::bom::BOM;
use crate::error::{Error, ErrorKind};

pub const LARGEST_INDEX: u64 = 512 << 20;
/// For YAML that has to go to the general parser, which takes many times its size in memory.
const LARGEST_PARSED: u64 = 64 << 20;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Index(HashMap<String, Vec<Listed>>);

#[derive(Deserialize)]
struct Document {
    #[serde(rename = "apiVersion")]
    _api_version: String,
    entries: Option<HashMap<String, Option<Vec<Option<Entry>>>>>,
}

impl Index {
    pub fn versions(&self, chart: &str) -> &[Listed] {
        self.0.get(chart).map_or(&[], Vec::as_slice)
    }

    pub fn read(file: impl Read + Seek, shown: &str) -> Result<Self, Error> {
        let mut file = BufReader::with_capacity(1 << 17, file);
        let failed = |cause: io::Error| Error::new(ErrorKind::Local, format!("{shown}: {cause}"));
        restart(&mut file).map_err(failed)?;
        let quickly = if file.fill_buf().map_err(failed)?.trim_ascii_start().starts_with(b"{") {
            // serde_json reads a byte at a time, which is quick only from a `BufReader` of its own.
            serde_json::from_reader(BufReader::new(&mut file)).ok().map(Self::of)
        } else {
            lines::scan(&mut file).map_err(failed)?.map(Self)
        };
        if let Some(index) = quickly {
            return Ok(index);
        }
        if file.seek(io::SeekFrom::End(0)).map_err(failed)? > LARGEST_PARSED {
            let message = format!(
                "{shown} is neither JSON nor YAML in block style, and so passes the limit of {} MiB",
                LARGEST_PARSED >> 20
            );
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        restart(&mut file).map_err(failed)?;
        Self::parse(file).map_err(|line| {
            let message = format!("{shown} is not a chart repository's index (line {line})");
            Error::new(ErrorKind::Corrupt, message)
        })
    }

    /// The error is a line's number, since the parser's message would quote the server.
    fn parse(yaml: impl Read) -> Result<Self, usize> {
        let first = serde_yaml::Deserializer::from_reader(yaml).next().ok_or(1_usize)?;
        let line = |cause: serde_yaml::Error| cause.location().map_or(1, |at| at.line());
        Document::deserialize(first).map(Self::of).map_err(line)
    }

    fn of(document: Document) -> Self {
        let listed = |(chart, entries): (_, Option<Vec<Option<Entry>>>)| {
            (chart, entries.into_iter().flatten().flatten().filter_map(Entry::listed).collect())
        };
        Self(document.entries.into_iter().flatten().map(listed).collect())
    }
}

/// Goes to the start, after any byte order mark.
fn restart(file: &mut (impl BufRead + Seek)) -> io::Result<()> {
    file.rewind()?;
    if file.fill_buf()?.starts_with(BOM) {
        file.consume(BOM.len());
    }
    Ok(())
}

#[cfg(test)]
mod tests;
