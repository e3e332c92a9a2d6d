//! The settings that may stand at a place in a config.

use crate::catalog::Settings;
use crate::check::Checker;
use crate::table::Kind;
use crate::{Recognized, taught};
use helmloupe_text::Text;
use helmloupe_text::data::Node;

/// A setting that the program has.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offer {
    pub name: String,
    /// `a duration such as 30s`.
    pub takes: String,
    pub takes_string: bool,
    /// The words that it takes, if it takes only a few.
    pub choices: Vec<String>,
    pub is_required: bool,
}

impl Recognized {
    /// The settings under a path of keys, by name. Positions in lists are left out of the path.
    pub fn settings_under(&self, path: &[&str]) -> Vec<Offer> {
        let (nothing, root) = (Text::EMPTY, Node::null(0..0));
        let mut offers = match &self.reader.settings {
            Some(Settings::Schema(schema)) => taught::offers(schema, path),
            _ => Checker::new(self, &nothing, &root)
                .map(|checker| offers(&checker, &checker.root_kind(), path))
                .unwrap_or_default(),
        };
        offers.sort();
        offers.dedup_by(|a, b| a.name == b.name);
        offers
    }
}

fn offers(checker: &Checker<'_>, kind: &Kind, path: &[&str]) -> Vec<Offer> {
    match (kind, path) {
        (Kind::List(inner) | Kind::Block(_, inner), _) => offers(checker, inner, path),
        (Kind::WithBlock(both), _) => offers(checker, &both[1], path),
        (Kind::Map(inner), [_, rest @ ..]) => offers(checker, inner, rest),
        (Kind::Either(both), _) => both.iter().flat_map(|it| offers(checker, it, path)).collect(),
        (Kind::Type(name), [key, rest @ ..]) => {
            let fields = checker.look_up(&checker.with_parts(name, false), key);
            fields.iter().flat_map(|field| offers(checker, &field.kind, rest)).collect()
        }
        (Kind::Type(name), []) => {
            let fields = checker.with_parts(name, false).into_iter().flat_map(|it| &it.fields);
            fields
                .filter(|field| !field.is_pattern && checker.has_in_version(field))
                .map(|field| Offer {
                    name: field.name.into(),
                    takes: field.kind.description(),
                    takes_string: matches!(field.kind, Kind::String),
                    choices: choices(&field.kind),
                    is_required: field.is_required,
                })
                .collect()
        }
        _ => Vec::new(),
    }
}

fn choices(kind: &Kind) -> Vec<String> {
    match kind {
        Kind::Bool => vec!["true".into(), "false".into()],
        Kind::OneOf { words, .. } => {
            words.split(',').filter(|it| !it.is_empty()).map(Into::into).collect()
        }
        Kind::Either(both) => both.iter().flat_map(choices).collect(),
        _ => Vec::new(),
    }
}
