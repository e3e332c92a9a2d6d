//! What configparser has read, before a program asks for a value.

use indexmap::IndexMap;

use super::DEFAULT_SECTION;
use helmloupe_formats::decoded::Decoded;
use helmloupe_formats::go_syntax::quoted;
use helmloupe_formats::stretch::Stretch;
use helmloupe_text::{Text, text};

pub struct Setting<'a> {
    pub key: Stretch<'a>,
    pub value: Decoded,
    pub spelling: Stretch<'a>,
}

pub struct Section<'a> {
    pub name: Stretch<'a>,
    /// By name in lower case.
    pub settings: IndexMap<String, Setting<'a>>,
}

impl Section<'_> {
    pub fn is_default(&self) -> bool {
        self.name.bytes() == DEFAULT_SECTION.as_bytes()
    }
}

/// As Python's `repr` shows it, but for a `"` inside, which Python would not escape.
pub fn python_quoted(text: impl Into<Text>) -> Text {
    let shown = quoted(&text.into());
    if shown.as_bytes().contains(&b'\'') {
        return shown;
    }
    text!["'", Stretch::whole(&shown).skip(1).drop_last(1), "'"]
}
