//! The rules, one a file. A rule reads the analysis, may ask it for experiments, and does no I/O.
//!
//! A rule's doc comment is its page in `explain` and in the manual. Under `## Bad` and `## Good` it
//! shows files, each in a fence that names it, and a test runs both. `templates/…` and `values.yaml`
//! are the chart's, `prod.yaml` is given with `-f`, and `cluster.yaml` with `--cluster`. The good
//! example repeats only the files that change.

/// Declares a rule's type, and makes its doc comment the rule's page.
macro_rules! rule {
    ($(#[doc = $line:literal])+ pub struct $rule:ident = $name:literal;) => {
        $(#[doc = $line])+
        pub struct $rule;

        impl $rule {
            pub const PAGE: &$crate::finding::Page =
                &$crate::finding::Page::new($name, concat!($($line, "\n"),+));
        }
    };
}

macro_rules! registry {
    ($($rule:path),+ $(,)?) => { &[$((<$rule>::PAGE, &$rule)),+] };
}

mod blame;
mod change;
mod comment;
mod definitions;
mod escape;
mod fallback;
mod kubernetes;
pub mod latent;
mod manifest;
mod reference;
mod render;
mod rule;
mod setting;
pub mod snapshot;
mod syntax;
mod types;
mod wording;

pub use change::{CHANGE_RULES, DiffersEveryUpgrade, NoEffect};
pub use comment::{ReadAsValue, UnusedIgnore, ValueCutShort};
pub use escape::{LostOnLoad, UnsetVariable, ValueBreaksConfig, ValueChanged};
pub use fallback::{
    DroppedNull, DroppedValue, DuplicateKey, PrintedNothing, UnusedValue, replaced_entries,
};
pub use kubernetes::RequiredField;
pub use reference::{MissingKey, MissingObject, UnknownField};
pub use render::{InvalidManifest, NotChecked, OtherVersion, TemplateFailed};
pub use syntax::JoinedLines;
pub use types::{BadFormat, PrintedNil, RetypedInConfig, RetypedKey};

pub(crate) use rule::Rule;

use crate::edits::{Fault, Proposal};
use crate::finding::Page;

/// The rules of every check. Causes come before their effects: of several findings about one value
/// on one line, or about one config that does not parse, the first rule's is kept.
pub(crate) const RULES: &[(&Page, &dyn Rule)] = registry![
    render::TemplateFailed,
    syntax::DecodingFailed,
    comment::TailBecomesConfig,
    comment::SwallowedSetting,
    comment::ValueCutShort,
    escape::LostOnLoad,
    types::RetypedKey,
    comment::ReadAsValue,
    fallback::MissingTpl,
    syntax::JoinedLines,
    syntax::UnclosedHereDocument,
    types::BadFormat,
    types::PrintedCollection,
    types::PrintedNil,
    types::IntegerAsFloat,
    types::LostInConversion,
    types::RetypedOnLoad,
    types::RetypedInConfig,
    types::WrongType,
    types::FalseIsTrue,
    escape::EncodedTwice,
    escape::NotEncoded,
    escape::StrayQuotes,
    escape::StrayWhiteSpace,
    escape::EatenByTpl,
    escape::ValueChanged,
    escape::ValueBreaksConfig,
    escape::BareDelimiter,
    syntax::InvalidConfig,
    syntax::InvalidAnnotation,
    syntax::CommandCutShort,
    syntax::MissingSemicolon,
    setting::UnknownSetting,
    setting::InvalidValue,
    setting::InvalidExpression,
    setting::MissingSetting,
    setting::UndefinedName,
    setting::DuplicateName,
    setting::Conflict,
    render::InvalidManifest,
    render::HelmWarning,
    reference::UnservedApi,
    reference::MisindentedText,
    reference::UnknownField,
    reference::BlockBesideKey,
    reference::SplitItem,
    kubernetes::RequiredField,
    kubernetes::InvalidValue,
    kubernetes::DuplicateItem,
    kubernetes::ConflictingFields,
    kubernetes::ServerSideApply,
    kubernetes::PodCannotStart,
    reference::SelectorMatchesNothing,
    reference::SelectorMatchesOthers,
    reference::NoMatchingNode,
    reference::MissingObject,
    reference::MissingKey,
    reference::WrongKey,
    reference::MissingVolume,
    reference::MissingFile,
    reference::UnknownHost,
    reference::MissingPort,
    reference::DefinedLater,
    fallback::DuplicateKey,
    fallback::UnknownMode,
    fallback::UnusedValue,
    fallback::UnusedSubchartValue,
    fallback::MisspeltPath,
    fallback::PrintedNothing,
    fallback::DroppedValue,
    fallback::DroppedNull,
    fallback::OutrankedValue,
    fallback::ClusterDomain,
    fallback::MissingDomain,
    fallback::EnvNotShared,
    fallback::ReplacedList,
    fallback::LatestImage,
    fallback::PlaceholderDefault,
    fallback::DefaultUsed,
];

/// The pages of the findings that no rule of every check reports.
const OTHER_PAGES: &[&Page] = &[
    latent::ValueChanged::PAGE,
    latent::BreaksConfig::PAGE,
    latent::BreaksRelease::PAGE,
    latent::ValueDropped::PAGE,
    UnusedIgnore::PAGE,
    NotChecked::PAGE,
    OtherVersion::PAGE,
    UnsetVariable::PAGE,
];

/// Every rule's page, by name.
pub fn pages() -> Vec<&'static Page> {
    let mut pages: Vec<_> =
        RULES.iter().map(|(page, _)| *page).chain(OTHER_PAGES.iter().copied()).collect();
    pages.extend(CHANGE_RULES.iter().map(|(page, _)| *page).chain(snapshot::PAGES.iter().copied()));
    pages.sort_by_key(|page| page.name);
    pages
}

/// The fixes that a finding's rule proposes. Only a file on disk can be edited, which leaves out
/// flags and packaged dependencies.
pub(crate) fn proposals(fault: Fault<'_>) -> Vec<Proposal> {
    let rule = RULES.iter().find(|(page, _)| *page == fault.finding.page);
    let mut all = rule.and_then(|(_, rule)| rule.fixes(fault)).unwrap_or_default();
    all.retain(|it| it.edits.iter().all(|edit| edit.span.file.disk_path().is_some()));
    all
}
