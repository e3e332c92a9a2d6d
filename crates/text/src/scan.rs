//! Passing over runs of dull bytes, several at a time.

/// How many bytes come before the first that `stops`. For the compiler to test a whole chunk at
/// once, `stops` must not branch: `|`, and not `||`.
#[inline]
pub fn length_before(bytes: &[u8], stops: impl Fn(u8) -> bool) -> usize {
    let (chunks, rest) = bytes.as_chunks::<16>();
    for (at, chunk) in chunks.iter().enumerate() {
        let mut marks = [0; 16];
        for (mark, byte) in marks.iter_mut().zip(chunk) {
            *mark = if stops(*byte) { 0xFF } else { 0 };
        }
        let marks = u128::from_le_bytes(marks);
        if marks != 0 {
            return 16 * at + marks.trailing_zeros() as usize / 8;
        }
    }
    16 * chunks.len() + rest.iter().position(|byte| stops(*byte)).unwrap_or(rest.len())
}

#[inline]
pub fn leading_spaces(bytes: &[u8]) -> usize {
    length_before(bytes, |byte| byte != b' ')
}

#[cfg(test)]
mod tests {
    use super::leading_spaces;

    #[test]
    fn a_run_ends_where_it_does_in_any_chunk() {
        for (spaces, after) in (0..50).flat_map(|spaces| [0, 1, 20].map(|after| (spaces, after))) {
            let text = " ".repeat(spaces) + &"x ".repeat(after);
            assert_eq!(leading_spaces(text.as_bytes()), spaces);
        }
    }
}
