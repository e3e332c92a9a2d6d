//! The byte order mark that some editors save, and that the YAML, JSON and PEM parsers trip over.

pub const BOM: &[u8] = b"\xef\xbb\xbf";

pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BOM).unwrap_or(bytes)
}
