//! A value changes its type or its spelling on the way, or is printed in Go's own syntax.

mod bad_format;
mod false_is_true;
mod integer_as_float;
mod landing;
mod lost_in_conversion;
mod printed_collection;
mod printed_nil;
mod retyped_in_config;
mod retyped_key;
mod retyped_on_load;
mod spelling;
mod wrong_type;

pub use bad_format::BadFormat;
pub use false_is_true::FalseIsTrue;
pub use integer_as_float::IntegerAsFloat;
pub use lost_in_conversion::LostInConversion;
pub use printed_collection::PrintedCollection;
pub use printed_nil::PrintedNil;
pub use retyped_in_config::RetypedInConfig;
pub use retyped_key::RetypedKey;
pub use retyped_on_load::RetypedOnLoad;
pub use wrong_type::WrongType;
