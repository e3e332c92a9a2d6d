//! Why something could not be fetched.

use std::path::Path;
use std::{fmt, io};

/// The message names what was asked for, and holds no credential and no text from a server.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// It is not at hand, and no connection may be opened.
    Offline,
    /// No repository of that name is saved on this machine.
    UnknownRepository,
    /// The server has no such chart, version, revision or file.
    NotFound,
    /// The server wants a login, or another one.
    Denied,
    /// No connection, no answer in time, or a failure of the server.
    Unreachable,
    /// The server's certificate is not trusted, or it does not speak TLS.
    Tls,
    /// A URL, a version or a setting is malformed.
    Invalid,
    /// An address or a transport that is never used.
    Forbidden,
    /// What arrived is not what was asked for, or does not have its digest.
    Corrupt,
    TooLarge,
    /// A file or a program on this machine failed.
    Local,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn offline(what: impl fmt::Display) -> Self {
        Self::new(
            ErrorKind::Offline,
            format!("{what} is not in the cache, and this run is offline"),
        )
    }

    pub(crate) fn file(path: &Path, cause: io::Error) -> Self {
        Self::new(ErrorKind::Local, format!("{}: {cause}", path.display()))
    }

    /// How to supply what is lacking.
    pub fn help(&self) -> Option<&'static str> {
        Some(match self.kind {
            ErrorKind::Offline => {
                "run `helmloupe fetch` with a connection first, or put a chart's \
                 NAME-VERSION.tgz in a folder and pass --chart-dir"
            }
            ErrorKind::UnknownRepository => "save it with `helm repo add`, or name it by its URL",
            ErrorKind::Denied => {
                "save a login with `helm repo add --username` or `helm registry login`, or put a \
                 chart's NAME-VERSION.tgz in a folder and pass --chart-dir"
            }
            ErrorKind::Unreachable => {
                "check the connection and HTTPS_PROXY, or pass --offline to use only the cache"
            }
            ErrorKind::Tls => {
                "pass --ca-file for a private authority, or --plain-http for a registry without TLS"
            }
            _ => return None,
        })
    }
}
