//! No dialect panics or hangs on any bytes, and every range that it gives lies inside the text.

#![no_main]

use std::ops::Range;

use helmloupe_text::Text;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check(bytes));

fn check(bytes: &[u8]) {
    let text = Text::plain(bytes);
    for dialect in helmloupe_dialects::ALL {
        let inside = |range: Range<usize>| {
            assert!(bytes.get(range.clone()).is_some(), "{}: {range:?}", dialect.name);
        };
        let reading = (dialect.read)(&text);
        for root in &reading.documents {
            helmloupe_dialects::settings(dialect, root)
                .iter()
                .for_each(|it| inside(it.node.range()));
        }
        reading.comments.into_iter().for_each(inside);
        reading.expansions.into_iter().for_each(|expansion| inside(expansion.range));
        reading.error.into_iter().for_each(|error| inside(error.range));
    }
}
