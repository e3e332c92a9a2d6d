//! Standard output and standard error.

use std::io::{self, Write};

/// Writes a report. A reader that has gone away, as `head` does, is no error.
pub fn print(bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let mut output = io::stdout().lock();
    match output.write_all(bytes.as_ref()).and_then(|()| output.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Writes a line to standard error, with anything that could steer a terminal spelt out.
pub fn complain(message: &str) {
    let mut line = String::with_capacity(message.len() + 1);
    for character in message.chars().chain(['\n']) {
        match character {
            '\n' | '\t' => line.push(character),
            _ if character.is_control() => line.extend(character.escape_default()),
            _ => line.push(character),
        }
    }
    // There is nowhere left to report that this failed.
    let _ = io::stderr().write_all(line.as_bytes());
}
