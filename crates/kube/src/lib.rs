//! What Kubernetes makes of manifests: resources, pods, selectors, the cluster snapshot, and all
//! that the API server refuses.

mod address;
mod apply;
mod basis;
mod custom;
mod field;
mod inventory;
mod layout;
mod objects;
mod pod;
mod quantity;
pub mod refusal;
mod regex;
mod resource;
pub mod schedule;
pub mod schema;
mod selector;
pub mod served;
mod server;
mod syntax;
mod validation;
mod verdict;

pub use basis::Basis;
pub use inventory::{Inventory, Others};
pub use objects::Objects;
pub use pod::{Container, Mounted, Pod, Reference, Stage};
pub use refusal::{Reason, Refusal};
pub use resource::Resource;
pub use selector::{Requirement, Selector};
pub use server::{Apply, Server};
pub use syntax::{Syntax, base64};
pub use verdict::Verdict;
