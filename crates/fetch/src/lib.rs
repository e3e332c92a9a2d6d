//! Fetches charts, git trees and files into a cache. No other crate has a network client.
//!
//! What is asked for may come from a stranger's pull request. So nothing that is fetched is run,
//! a login goes only where it was saved for, link-local addresses are refused, and no error
//! quotes a response's body or a URL's credentials.

mod address;
mod archive;
mod bom;
mod cache;
mod chart_dir;
mod context;
mod digest;
mod download;
mod error;
mod fetcher;
mod git;
mod http;
mod index;
mod oci;
mod once;
mod options;
mod progress;
mod reference;
mod repository;
mod request;
mod saved;
mod unpack;
mod version;

pub use address::without_credentials;
pub use archive::FetchedChart;
pub use error::{Error, ErrorKind};
pub use fetcher::Fetcher;
pub use options::{Login, Options, Proxies, Tls};
pub use progress::Progress;
pub use request::{GitReference, RemoteChart};
