//! Where each value lands, and how the template spelt it there.

use indexmap::IndexMap;

use helmloupe_analysis::Analysis;
use helmloupe_analysis::consumer::{Config, Slot};
use helmloupe_dialects as dialects;
use helmloupe_formats::{Dialect, Notation};
use helmloupe_text::data::{Node, Style};
use helmloupe_text::{Effect, Origin, Role, Span, ValuePath};

/// What stands between a value and the parser at one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cover {
    /// An encoder that fits the dialect, or no parser at all.
    Safe,
    /// A block scalar of YAML, where only a line break can do harm.
    Block,
    /// It is a whole scalar without quotes.
    Bare,
    /// It is part of a scalar without quotes.
    PartOfBare,
    SingleQuotes,
    DoubleQuotes,
    /// It is part of a file whose consumer is not known.
    Unknown,
}

/// One value at one place, as one of the parsers on its way sees it.
#[derive(Clone, Debug)]
pub struct Landing {
    pub origin: Origin,
    /// The action that printed it.
    pub site: Option<Span>,
    pub dialect: Option<&'static Dialect>,
    pub expander: Option<&'static dialects::Expander>,
    pub cover: Cover,
    /// Kubernetes takes it for the name of something, whatever the value is called.
    pub is_reference: bool,
    /// It is all of a JSON file.
    pub is_json_file: bool,
}

impl Landing {
    pub fn is_in_manifest(&self) -> bool {
        self.dialect.is_some_and(|it| *it == dialects::KUBERNETES_YAML || *it == dialects::KUBELET)
    }

    /// Whether it follows `NAME=` in a script, without quotes.
    pub fn is_assigned(&self) -> bool {
        let follows_name = |site: &Span| {
            matches!(site.file.bytes()[..site.range().start], [.., b'A'..=b'Z', b'='])
        };
        self.is_unquoted_in_shell() && self.site.as_ref().is_some_and(follows_name)
    }

    pub fn is_unquoted_in_shell(&self) -> bool {
        self.dialect == Some(&dialects::SHELL)
            && matches!(self.cover, Cover::Bare | Cover::PartOfBare)
    }

    /// Whether the action that printed it has this in its source.
    pub fn is_printed_by(&self, call: &str) -> bool {
        self.site.as_ref().is_some_and(|site| site.source().contains(call))
    }

    pub fn role(&self) -> Option<Role> {
        self.origin.value().map(|value| value.role)
    }
}

pub type Landings = IndexMap<ValuePath, Vec<Landing>, rustc_hash::FxBuildHasher>;

/// Every value that reaches the output, in the order of the output.
pub fn landings(analysis: &Analysis) -> Landings {
    let mut found = Landings::default();
    for config in &analysis.configs {
        let mut walk = Walk { config, found: &mut found };
        match config.dialect() {
            None => walk.unread(),
            Some(_) if config.reading.error.is_some() => {}
            Some(_) => config.reading.documents.iter().for_each(|root| walk.node(root, ["", ""])),
        }
    }
    found
}

struct Walk<'a> {
    config: &'a Config,
    found: &'a mut Landings,
}

/// The innermost key, and the one around it.
type Keys<'a> = [&'a str; 2];

impl Walk<'_> {
    fn unread(&mut self) {
        let text = &self.config.text;
        for placement in text.placements() {
            let is_whole = placement.range().len() >= text.trim().len();
            let is_named_as_file =
                self.config.slot == Slot::Entry && self.config.name.contains('.');
            let is_unknown = (self.config.is_file() || is_named_as_file) && !is_whole;
            let cover = if is_unknown { Cover::Unknown } else { Cover::Safe };
            self.add(placement.origin(), None, cover, ["", ""]);
        }
    }

    fn node(&mut self, node: &Node, keys: Keys<'_>) {
        self.scalar(node, keys);
        node.items().iter().for_each(|item| self.node(item, keys));
        for entry in node.entries() {
            self.scalar(&entry.key, ["", ""]);
            self.node(&entry.value, [entry.key.as_str().unwrap_or_default(), keys[0]]);
        }
    }

    fn scalar(&mut self, node: &Node, keys: Keys<'_>) {
        let Some(scalar) = node.as_scalar() else { return };
        let dialect = self.config.dialect();
        for placement in scalar.text.placements() {
            let origin = placement.origin();
            let cover = match scalar.style {
                _ if self.is_encoded(node, scalar.style, origin) => Cover::Safe,
                Style::Literal | Style::Folded if dialect.is_some_and(Dialect::is_yaml) => {
                    Cover::Block
                }
                Style::Plain if placement.range().len() == scalar.text.len() => Cover::Bare,
                Style::Plain => Cover::PartOfBare,
                Style::SingleQuoted => Cover::SingleQuotes,
                _ => Cover::DoubleQuotes,
            };
            self.add(origin, dialect, cover, keys);
            // The kubelet's reading is a config only once the text holds a `$`.
            let is_expanded = matches!(keys, ["value", "env"] | ["command" | "args", _]);
            if is_expanded && self.config.slot == Slot::Manifest {
                self.add(origin, Some(&dialects::KUBELET), Cover::PartOfBare, keys);
            }
        }
    }

    /// Whether the scalar, delimiters and all, is the work of an encoder for this dialect.
    fn is_encoded(&self, node: &Node, style: Style, origin: &Origin) -> bool {
        let Some(dialect) = self.config.dialect() else { return false };
        let delimiter = node.range().start.saturating_sub(usize::from(style == Style::Plain));
        let is_typed = |origin: &Origin| origin.file().is_some();
        if self.config.text.origin_at(delimiter).is_some_and(is_typed) {
            return false;
        }
        let fits = |function: &str| match function.trim_start_matches("must") {
            name if name.contains("Yaml") => dialect.is_yaml(),
            name if name.contains("Toml") => dialect.notation == Notation::Toml,
            name if name.contains("Json") || name == "quote" => {
                style == Style::DoubleQuoted
                    && matches!(dialect.notation, Notation::Yaml | Notation::Json)
            }
            _ => false,
        };
        // `fromYaml` of text that no encoder wrote has already read the value without quotes.
        let count = |wanted| origin.steps().filter(|(_, effect)| *effect == wanted).count();
        let first = origin.steps().filter(|(_, effect)| *effect != Effect::Change).last();
        first.is_some_and(|(function, effect)| effect == Effect::Encode && fits(function))
            && count(Effect::Encode) > count(Effect::Decode)
    }

    fn add(
        &mut self,
        origin: &Origin,
        dialect: Option<&'static Dialect>,
        cover: Cover,
        [key, _]: Keys<'_>,
    ) {
        let Some(value) = origin.value() else { return };
        let config = self.config;
        let is_name = matches!(key, "name" | "key" | "mountPath") || key.ends_with("Name");
        let is_json_file = config.name.ends_with(".json")
            && config.text.len() <= origin.stage().map_or(0, <[u8]>::len) + "\"\"\n".len();
        self.found.entry(value.path.clone()).or_default().push(Landing {
            origin: origin.clone(),
            site: origin.action(),
            dialect,
            expander: config.expander(),
            cover,
            is_reference: is_name && config.slot == Slot::Manifest,
            is_json_file,
        });
    }
}
