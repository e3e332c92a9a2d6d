//! Reading a response's body.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;
use ureq::{Body, Error};

use crate::progress::Reporter;

/// The limit holds both for what arrives and for what that unpacks to.
pub fn read<T>(
    body: Body,
    is_compressed: bool,
    limit: u64,
    reporter: &Reporter,
    read: &dyn Fn(&mut dyn Read) -> io::Result<T>,
) -> Result<T, Error> {
    if body.content_length().is_some_and(|length| length > limit) {
        return Err(Error::BodyExceedsLimit(limit));
    }
    let mut arriving = Counted { inner: body.into_reader(), left: limit, reporter: Some(reporter) };
    Ok(match is_compressed {
        true => read(&mut Counted {
            inner: MultiGzDecoder::new(arriving),
            left: limit,
            reporter: None,
        })?,
        false => read(&mut arriving)?,
    })
}

struct Counted<'a, R> {
    inner: R,
    left: u64,
    reporter: Option<&'a Reporter>,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        let left = self.left.checked_sub(count as u64);
        self.left = left.ok_or_else(|| Error::BodyExceedsLimit(self.left).into_io())?;
        if let Some(reporter) = self.reporter {
            reporter.received(count as u64);
        }
        Ok(count)
    }
}
