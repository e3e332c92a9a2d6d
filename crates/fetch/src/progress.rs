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

type Listener = Box<dyn Fn(Progress<'_>) + Send + Sync>;

#[derive(Default)]
pub struct Reporter(pub Option<Listener>);

/// A download, which is finished when this is dropped.
pub struct Activity<'a>(&'a Reporter, &'a str);

impl Reporter {
    fn tell(&self, progress: Progress<'_>) {
        if let Some(listener) = &self.0 {
            listener(progress);
        }
    }

    pub fn start<'a>(&'a self, shown: &'a str) -> Activity<'a> {
        self.tell(Progress::Started(shown));
        Activity(self, shown)
    }

    pub fn received(&self, count: u64) {
        self.tell(Progress::Received(count));
    }
}

impl Drop for Activity<'_> {
    fn drop(&mut self) {
        self.0.tell(Progress::Finished(self.1));
    }
}
