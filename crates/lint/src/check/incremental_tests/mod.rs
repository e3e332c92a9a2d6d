//! Building on an earlier result gives what starting afresh gives.

mod analysis;
mod findings;
