//! Fetches charts, git trees and files into a cache. No other crate has a network client.
//!
//! What is asked for may come from a stranger's pull request. So nothing that is fetched is run,
//! a login goes only where it was saved for, link-local addresses are refused, and no error
//! quotes a response's body or a URL's credentials.

mod address;
mod archive;
mod cache;
mod chart_dir;
mod digest;
mod error;
mod fetcher;
mod once;
mod options;
mod progress;
mod reference;
mod request;
mod saved;
mod version;

pub use address::without_credentials;
pub use archive::FetchedChart;
pub use error::{Error, ErrorKind};
pub use fetcher::Fetcher;
pub use options::{Login, Options, Proxies, Tls};
pub use progress::Progress;
pub use request::{GitReference, RemoteChart};
