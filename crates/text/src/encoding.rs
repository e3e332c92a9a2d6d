//! The ways in which editors save text, and the way back to each.

const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Charset {
    #[default]
    Utf8,
    Utf8WithMark,
    Utf16Le,
    Utf16Be,
}

/// How a file was saved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding {
    pub charset: Charset,
    /// Whether every line ends in CRLF.
    pub crlf: bool,
}

impl Encoding {
    /// A file's text as UTF-8 without a byte order mark. Line ends stay as they are, because Helm
    /// copies them from a template into its output.
    pub fn decode(saved: Vec<u8>) -> (Vec<u8>, Self) {
        let (text, charset) = match saved.as_slice() {
            [0xFF, 0xFE, rest @ ..] => (from_utf16(rest, u16::from_le_bytes), Charset::Utf16Le),
            [0xFE, 0xFF, rest @ ..] => (from_utf16(rest, u16::from_be_bytes), Charset::Utf16Be),
            [0xEF, 0xBB, 0xBF, rest @ ..] => (rest.to_vec(), Charset::Utf8WithMark),
            _ => (saved, Charset::Utf8),
        };
        let mut breaks = memchr::memchr_iter(b'\n', &text).peekable();
        let crlf = breaks.peek().is_some() && breaks.all(|at| text[..at].ends_with(b"\r"));
        (text, Self { charset, crlf })
    }

    /// The bytes to save for `text`, whose lines may end either way.
    pub fn encode(self, text: &[u8]) -> Vec<u8> {
        let mut lines = Vec::with_capacity(text.len());
        for &byte in text {
            if self.crlf && byte == b'\n' && lines.last() != Some(&b'\r') {
                lines.push(b'\r');
            }
            lines.push(byte);
        }
        match self.charset {
            Charset::Utf8 => lines,
            Charset::Utf8WithMark => [UTF8_MARK, &lines].concat(),
            Charset::Utf16Le => to_utf16(&lines, u16::to_le_bytes),
            Charset::Utf16Be => to_utf16(&lines, u16::to_be_bytes),
        }
    }
}

/// Drops a UTF-8 byte order mark, which is all that Helm does to a file that it does not parse.
pub fn without_mark(mut bytes: Vec<u8>) -> Vec<u8> {
    if bytes.starts_with(UTF8_MARK) {
        bytes.drain(..UTF8_MARK.len());
    }
    bytes
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Vec<u8> {
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units).into_bytes()
}

fn to_utf16(text: &[u8], bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    let text = String::from_utf8_lossy(text);
    std::iter::once(0xFEFF).chain(text.encode_utf16()).flat_map(bytes).collect()
}

#[cfg(test)]
mod tests {
    use super::{Charset, Encoding};

    #[test]
    fn every_encoding_comes_back_as_it_was_saved() {
        for charset in [Charset::Utf8, Charset::Utf8WithMark, Charset::Utf16Le, Charset::Utf16Be] {
            for (crlf, text) in [(false, "é: 🔑\nb: 1\n"), (true, "é: 🔑\r\nb: 1\r\n")] {
                let encoding = Encoding { charset, crlf };
                let saved = encoding.encode("é: 🔑\nb: 1\n".as_bytes());
                assert_eq!(Encoding::decode(saved.clone()), (text.into(), encoding));
                assert_eq!(encoding.encode(text.as_bytes()), saved);
            }
        }
    }

    #[test]
    fn mixed_line_ends_are_left_alone() {
        let (text, encoding) = Encoding::decode(b"a\r\nb\n".to_vec());
        assert_eq!(encoding.encode(&text), b"a\r\nb\n");
    }
}
