//! The API server that a release goes to, and how it gets there.

use crate::schema::NEWEST;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Server {
    /// The `x` of Kubernetes 1.x, if the user gave it.
    pub minor: Option<u64>,
    pub apply: Apply,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Apply {
    /// As Helm 3 does it.
    ClientSide,
    /// As Argo CD does it by default: client-side, with a copy of the object in an annotation.
    Annotating,
    /// As Helm 4 and Flux do it. It is the stricter one.
    ServerSide,
}

impl Server {
    pub(crate) fn minor_or_newest(self) -> u64 {
        self.minor.unwrap_or(NEWEST)
    }
}
