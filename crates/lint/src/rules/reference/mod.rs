//! A manifest names a field, an API, an object, a key, a port or a label that is not there.

mod block_beside_key;
mod defined_later;
mod indentation;
mod labels;
mod misindented_text;
mod missing_key;
mod missing_object;
mod missing_port;
mod missing_volume;
mod no_matching_node;
mod ports;
mod selector_matches_nothing;
mod sources;
mod unknown_field;
mod unserved_api;

pub use block_beside_key::BlockBesideKey;
pub use defined_later::DefinedLater;
pub use misindented_text::MisindentedText;
pub use missing_key::MissingKey;
pub use missing_object::MissingObject;
pub use missing_port::MissingPort;
pub use missing_volume::MissingVolume;
pub use no_matching_node::NoMatchingNode;
pub use selector_matches_nothing::SelectorMatchesNothing;
pub use unknown_field::UnknownField;
pub use unserved_api::UnservedApi;
