//! The YAML libraries whose readings differ.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavor {
    V2,
    V3,
    /// v2, and then the conversion to JSON.
    Kubernetes,
    /// libyaml's syntax, which serde_yaml has.
    Serde,
}
