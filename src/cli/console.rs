//! Standard output and standard error.

use std::io::{self, Write};

use helmloupe_report::{inert, without_commands};

/// Writes a report. A reader that has gone away, as `head` does, is no error.
pub fn print(bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let mut output = io::stdout().lock();
    match output.write_all(bytes.as_ref()).and_then(|()| output.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Writes a line to standard error, with nothing in it that could steer a terminal or a CI runner.
pub fn complain(message: &str) {
    let line = without_commands(&inert(message)) + "\n";
    // There is nowhere left to report that this failed.
    let _ = io::stderr().write_all(line.as_bytes());
}
