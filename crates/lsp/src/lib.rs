//! The language server. It translates between the protocol and [`helmloupe_session::live`].
//!
//! The thread that reads messages only notes edits. One thread checks the open files, another
//! indexes the repository, and each request has its own.

mod background;
mod client;
mod diagnostics;
mod documents;
mod locations;
mod positions;
mod requests;
mod server;
mod state;
mod watch;

pub use lsp_server::Connection;
pub use server::{Error, serve, serve_standard_streams};
