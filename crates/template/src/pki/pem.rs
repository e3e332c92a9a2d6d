//! PEM as leniently as Go reads it: any line width, and any text before or after the first block.

use data_encoding::BASE64;

pub fn encode(label: &str, der: &[u8]) -> String {
    let lines: String = der.chunks(48).map(|line| BASE64.encode(line) + "\n").collect();
    format!("-----BEGIN {label}-----\n{lines}-----END {label}-----\n")
}

/// The label and the content of the first block that is well formed.
pub fn decode(text: &str) -> Option<(&str, Vec<u8>)> {
    const BEGIN: &str = "-----BEGIN ";
    let starts = text.match_indices(BEGIN).map(|(at, _)| text.split_at(at));
    starts.filter(|(before, _)| before.is_empty() || before.ends_with('\n')).find_map(
        |(_, block)| {
            let (first, rest) = block[BEGIN.len()..].split_once('\n')?;
            let label = first.trim_end().strip_suffix("-----")?;
            let (body, _) = rest.split_once(&format!("-----END {label}-----"))?;
            let lines = body.lines().skip_while(|header| header.contains(':'));
            let digits: String = lines.flat_map(str::split_ascii_whitespace).collect();
            Some((label, BASE64.decode(digits.as_bytes()).ok()?))
        },
    )
}
