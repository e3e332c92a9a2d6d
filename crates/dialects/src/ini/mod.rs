//! The INI family. Its members share a look and little else: `k = "a#b"` is `a#b` to gcfg, `"a`
//! to go-ini and `"a#b"` to Python.

mod configparser;
mod gcfg;
mod go_ini;
mod go_ini_references;
mod interpolation;
mod mysql;
mod plain;

pub use configparser::{CONFIGPARSER, CONFIGPARSER_RAW};
pub use gcfg::GCFG;
pub use go_ini::{GO_INI, GRAFANA_INI};
pub use mysql::MYSQL;
pub use plain::INI;

/// What go-ini and configparser call the section that the others fall back on.
pub const DEFAULT_SECTION: &str = "DEFAULT";
