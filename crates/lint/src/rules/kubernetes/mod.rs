//! Kubernetes refuses a field that is in its place and has the right type.

mod conflicting_fields;
mod duplicate_item;
mod invalid_value;
mod pod_cannot_start;
#[cfg(test)]
mod recorded;
mod refusal;
mod required_field;
mod server_side_apply;

pub use conflicting_fields::ConflictingFields;
pub use duplicate_item::DuplicateItem;
pub use invalid_value::InvalidValue;
pub use pod_cannot_start::PodCannotStart;
pub use required_field::RequiredField;
pub use server_side_apply::ServerSideApply;
