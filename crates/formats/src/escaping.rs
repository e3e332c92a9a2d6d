//! How a value must be written to reach a dialect's parser unchanged.

/// Each dialect states its own. An empty list says that there is no way, and no fix is then tried.
#[derive(Clone, Copy, Debug)]
pub struct Escaping {
    /// How to write an arbitrary value, as the start of a `help:` line.
    pub advice: &'static str,
    /// Short values with the characters that it treats specially, for `--probe` to try.
    pub special: &'static [&'static str],
    /// What a fix may add to the template, the likeliest first.
    pub in_template: &'static [Spelling],
    /// How a fix may write the value itself, where the template cannot help.
    pub in_values: &'static [Respelling],
}

/// A change to the action that prints a value.
#[derive(Clone, Copy, Debug)]
pub enum Spelling {
    /// A pipeline that brings its own quotes.
    Quote(&'static str),
    /// A pipeline for a value inside whatever the template has around it.
    Escape(&'static str),
    /// A pipeline for the value with its quotes, which are for a consumer further in.
    Outer(&'static str),
    /// Marks to put around the action.
    Wrap(&'static str),
}

/// A change to the value.
#[derive(Clone, Copy, Debug)]
pub enum Respelling {
    /// A mark on both sides, after these replacements.
    Quoted(&'static str, Replacements),
    Escaped(Replacements),
    PercentEncoded,
}

/// They are made in order.
type Replacements = &'static [(&'static str, &'static str)];

const BACKSLASHED: Replacements = &[("\\", "\\\\"), ("\"", "\\\"")];

impl Spelling {
    pub const QUOTE: Self = Self::Quote("quote");
    pub const IN_DOUBLE_QUOTES: Self = Self::Escape(r#"replace "\\" "\\\\" | replace "\"" "\\\"""#);
    pub const DOUBLED_DOLLAR: Self = Self::Escape(r#"replace "$" "$$""#);

    /// The pipeline, or the mark.
    pub fn text(self) -> &'static str {
        let (Self::Quote(text) | Self::Escape(text) | Self::Outer(text) | Self::Wrap(text)) = self;
        text
    }
}

impl Respelling {
    pub const DOUBLED_DOLLAR: Self = Self::Escaped(&[("$", "$$")]);

    pub fn of(self, text: &str) -> String {
        let replaced = |all: Replacements| {
            all.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new))
        };
        match self {
            Self::Quoted(mark, inside) => format!("{mark}{}{mark}", replaced(inside)),
            Self::Escaped(all) => replaced(all),
            Self::PercentEncoded => text.bytes().map(percent_encoded).collect(),
        }
    }
}

fn percent_encoded(byte: u8) -> String {
    match byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) {
        true => char::from(byte).into(),
        false => format!("%{byte:02X}"),
    }
}

impl Escaping {
    /// For a dialect with C's strings: double quotes, and a backslash before `\` and `"`.
    pub const DOUBLE_QUOTES: Self = Self {
        advice: "wrap it in double quotes, with `\\` and `\"` escaped: `| quote` does both",
        special: &["a\\b", "a\"b"],
        in_template: &[Spelling::QUOTE, Spelling::IN_DOUBLE_QUOTES],
        in_values: &[
            Respelling::Quoted("\"", BACKSLASHED),
            Respelling::Quoted("'", &[]),
            Respelling::Escaped(BACKSLASHED),
        ],
    };

    /// For a dialect whose strings include JSON's.
    pub const JSON_STRINGS: Self = Self {
        advice: "pass it through `toJson`, with no quotes around it",
        in_template: &[Spelling::Quote("toJson"), Spelling::IN_DOUBLE_QUOTES],
        ..Self::DOUBLE_QUOTES
    };
}
