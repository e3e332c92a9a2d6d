//! What Kubernetes makes of manifests: resources, pods, selectors, schemas, the cluster snapshot.

mod layout;
mod objects;
mod pod;
mod resource;
pub mod schema;
mod selector;
pub mod served;

pub use objects::Objects;
pub use pod::{Container, Mounted, Pod, Reference, Stage};
pub use resource::Resource;
pub use selector::{Requirement, Selector};
