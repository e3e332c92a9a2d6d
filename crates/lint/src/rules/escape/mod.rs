//! A value is not spelt the way that its consumer needs.

mod bare_delimiter;
mod delimiters;
mod eaten_by_tpl;
mod encoded_twice;
mod lost_on_load;
mod not_encoded;
mod stray_quotes;
mod stray_white_space;
mod unset_variable;
mod value_breaks_config;
mod value_changed;
mod verbatim;

pub use bare_delimiter::BareDelimiter;
pub use eaten_by_tpl::EatenByTpl;
pub use encoded_twice::EncodedTwice;
pub use lost_on_load::LostOnLoad;
pub use not_encoded::NotEncoded;
pub use stray_quotes::StrayQuotes;
pub use stray_white_space::StrayWhiteSpace;
pub use unset_variable::UnsetVariable;
pub use value_breaks_config::ValueBreaksConfig;
pub use value_changed::ValueChanged;
pub use verbatim::Verbatim;
