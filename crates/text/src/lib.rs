//! Source files, spans, and [`Text`]: bytes that know where they came from.
//!
//! Everything here is immutable, cheap to clone, and `Send + Sync`.

mod builder;
mod characters;
pub mod cores;
pub mod data;
mod disk;
mod encoding;
mod files;
mod origin;
mod path;
mod placement;
mod ranges;
mod rebase;
mod save;
mod scan;
mod site;
mod source;
mod string;
mod typed_name;
mod value;

pub use builder::TextBuilder;
pub use characters::first_character;
pub use disk::{read_about, read_at_most};
pub use encoding::{Charset, Encoding, without_mark};
pub use files::{Disk, FileKind, Files};
pub use origin::{Artifact, Effect, Event, Origin};
pub use path::{Segment, ValuePath};
pub use placement::Placement;
pub use ranges::{LazyRanges, joined, overlaps, touching};
pub use rebase::{Alike, Rebase, with_changes};
pub use save::{FileId, check_writable, write_atomically};
pub use scan::{leading_spaces, length_before};
pub use site::{Frame, Site};
pub use source::{SourceFile, Span};
pub use string::{Run, Text};
pub use typed_name::typed_name;
pub use value::{Layer, Role, ValueOrigin};

/// Narrows a byte offset for storage. The size limits keep every text far below 4 GiB.
pub fn narrow(offset: usize) -> u32 {
    u32::try_from(offset).unwrap_or(u32::MAX)
}
