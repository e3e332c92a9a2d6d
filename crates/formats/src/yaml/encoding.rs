//! The bytes that YAML refuses wherever they stand.

use super::fault::Fault;

/// go-yaml checks its input in blocks of this size, each when it first needs a byte from it.
const BLOCK: usize = 512;
const LOOKAHEAD: usize = 4;

pub struct Unreadable {
    pub at: usize,
    problem: &'static str,
}

impl Unreadable {
    pub fn first_in(bytes: &[u8]) -> Option<Self> {
        if matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
            return Some(Self { at: 0, problem: "the text is UTF-16; save it as UTF-8" });
        }
        let mut at = 0;
        while at < bytes.len() {
            let chunk = &bytes[at..bytes.len().min(at + 32)];
            // No early exit, so that the compiler can check a chunk at once.
            if chunk.iter().fold(true, |all, &byte| all & is_printable_ascii(byte)) {
                at += chunk.len();
                continue;
            }
            at += chunk.iter().take_while(|&&byte| is_printable_ascii(byte)).count();
            match printable_width(&bytes[at..]) {
                Ok(width) => at += width,
                Err(problem) => return Some(Self { at, problem }),
            }
        }
        None
    }

    /// The error, if a parser that stopped at `stop` would have met it.
    pub fn met_by(&self, stop: usize) -> Option<Box<Fault>> {
        let met = stop + LOOKAHEAD > self.at / BLOCK * BLOCK;
        met.then(|| Fault::without_line(self.problem, self.at..self.at + 1))
    }
}

fn is_printable_ascii(byte: u8) -> bool {
    (byte.wrapping_sub(b' ') < 0x5F) | (byte == b'\n') | (byte == b'\t') | (byte == b'\r')
}

fn printable_width(bytes: &[u8]) -> Result<usize, &'static str> {
    const CONTROL: &str = "control characters are not allowed";
    let width = match bytes[0].leading_ones() {
        0 => return Err(CONTROL),
        width @ 2..=4 => width as usize,
        _ => return Err("invalid leading UTF-8 octet"),
    };
    let sequence = bytes.get(..width).ok_or("incomplete UTF-8 octet sequence")?;
    if sequence[1..].iter().any(|byte| byte.leading_ones() != 1) {
        return Err("invalid trailing UTF-8 octet");
    }
    match sequence {
        [0xC0 | 0xC1, _] | [0xE0, ..0xA0, _] | [0xF0, ..0x90, ..] => {
            Err("invalid length of a UTF-8 sequence")
        }
        [0xED, 0xA0..=0xBF, _] | [0xF4, 0x90..=0xBF, ..] | [0xF5..=0xF7, ..] => {
            Err("invalid Unicode character")
        }
        [0xC2, 0x80..=0x84 | 0x86..=0x9F] | [0xEF, 0xBF, 0xBE | 0xBF] => Err(CONTROL),
        _ => Ok(width),
    }
}
