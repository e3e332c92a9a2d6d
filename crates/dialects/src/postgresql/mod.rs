//! PostgreSQL's files.

mod conf;
mod hba;

pub use conf::POSTGRESQL;
pub use hba::PG_HBA;
