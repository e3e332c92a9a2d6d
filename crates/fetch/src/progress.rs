//! What a progress bar is told.

/// Only what goes over the network is reported. Downloads overlap, and each is named by its URL,
/// without credentials.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress<'a> {
    Started(&'a str),
    /// So many more bytes have arrived, for any download.
    Received(u64),
    /// Whether or not it succeeded.
    Finished(&'a str),
}

pub(crate) type Listener = Box<dyn Fn(Progress<'_>) + Send + Sync>;
