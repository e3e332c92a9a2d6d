//! kustomize and Flux, from a repository's files to its releases.

mod recorded;
mod repository;
