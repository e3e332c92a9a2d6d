//! URLs as Go's `net/url` splits and decodes them.
//!
//! Beyond Go, it accepts what database drivers add (lists of hosts, `jdbc:` and its `;`
//! properties) and variables that are filled in before the URL is used. Those keep their spelling.

use helmloupe_formats::stretch::Stretch;
use helmloupe_formats::url::{Rules, Url, decodable, split_off, unescaped};
use helmloupe_formats::{Dialect, Escaping, Notation, Reading, Respelling, Shape, Spelling};
use helmloupe_text::Text;
use helmloupe_text::data::{Entry, Node, Style};

/// A map of whichever of `scheme`, `opaque`, `user`, `password`, `host`, `port`, `path`, `query`
/// (a map) and `fragment` are there. The fragment is also a comment, as no server gets it.
pub static URL: Dialect = Dialect {
    name: "url",
    shape: Shape::Inline,
    notation: Notation::Own,
    keys_repeat: true,
    escaping: Escaping {
        advice: "percent-encode it: `| urlquery | replace \"+\" \"%20\"`",
        special: &["a/b", "a#b", "a%b", "a&b", "a b"],
        in_template: &[Spelling::Escape(r#"urlquery | replace "+" "%20""#)],
        in_values: &[Respelling::PercentEncoded],
    },
    read,
};

fn read(text: &Text) -> Reading {
    let (whole, url) = (Stretch::whole(text), Url::parse(text, Rules::Drivers));
    let decoded = |part| unescaped_node(part, b'+');
    // Go drops a pair that has a `;` or a bad escape, and tells only those who ask.
    let in_query = |part: Stretch| {
        let sound = decodable(part).ok().filter(|_| url.is_jdbc || !part.bytes().contains(&b';'));
        sound.map(|part| unescaped_node(part, b' '))
    };
    let parts = [
        ("scheme", url.scheme.map(Stretch::node)),
        ("opaque", url.opaque.map(Stretch::node)),
        ("user", url.user.map(decoded)),
        ("password", url.password.map(decoded)),
        ("host", url.hostname.map(decoded)),
        ("port", url.port.map(Stretch::node)),
        ("path", url.path.map(decoded)),
        ("properties", url.properties.map(|list| pairs(list, b";", |part| Some(part.node())))),
        ("query", url.query.map(|list| pairs(list, b"&", in_query))),
        ("fragment", url.fragment.map(decoded)),
    ];
    let entry = |(name, value): (&str, Option<Node>)| {
        let start = value.as_ref()?.range().start;
        Some(Entry::new(Node::string(name.into(), Style::Plain, start..start), value?))
    };
    let fragment = whole.after(whole.until(b"#"));
    Reading {
        documents: vec![Node::map(parts.into_iter().filter_map(entry).collect(), whole.range())],
        comments: (!fragment.is_empty()).then(|| fragment.range()).into_iter().collect(),
        expansions: Vec::new(),
        error: url.error,
    }
}

fn unescaped_node(spelling: Stretch, plus: u8) -> Node {
    Node::string(unescaped(spelling, plus), Style::Plain, spelling.range())
}

fn pairs(
    list: Stretch,
    separator: &'static [u8],
    decode: impl Fn(Stretch) -> Option<Node>,
) -> Node {
    let entry = |pair: Stretch| {
        let (key, value) = split_off(pair, "=");
        Some(Entry::new(decode(key)?, decode(value.unwrap_or(pair.after(key)))?))
    };
    let entries = list.split(separator).filter(|pair| !pair.is_empty()).filter_map(entry);
    Node::map(entries.collect(), list.range())
}
