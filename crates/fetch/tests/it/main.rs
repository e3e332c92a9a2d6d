//! The fetcher against servers that these tests start on loopback.

mod at_hand;
mod docker_registry;
mod fixture;
mod git;
mod real_programs;
mod registry;
mod repository;
mod server;
mod transport;
