//! A config does not parse, and no single value is to blame.

mod command_cut_short;
mod decoding_failed;
mod invalid_annotation;
mod invalid_config;
mod joined_lines;
mod missing_semicolon;
mod unclosed_here_document;

pub use command_cut_short::CommandCutShort;
pub use decoding_failed::DecodingFailed;
pub use invalid_annotation::InvalidAnnotation;
pub use invalid_config::InvalidConfig;
pub use joined_lines::JoinedLines;
pub use missing_semicolon::MissingSemicolon;
pub use unclosed_here_document::UnclosedHereDocument;
