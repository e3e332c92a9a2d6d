//! A value is not spelt the way that its consumer needs.

mod encoded_twice;
mod not_encoded;
mod stray_quotes;
mod value_breaks_config;
mod value_changed;

pub use encoded_twice::EncodedTwice;
pub use not_encoded::NotEncoded;
pub use stray_quotes::StrayQuotes;
pub use value_breaks_config::ValueBreaksConfig;
pub use value_changed::ValueChanged;
