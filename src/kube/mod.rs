//! What Kubernetes makes of manifests: resources, pods, selectors, schemas, the cluster snapshot.

mod pod;
mod resource;

pub use pod::{Container, Mounted, Pod, Stage};
pub use resource::Resource;
