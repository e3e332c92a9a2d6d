//! The INI family. Its members share a look and little else: `k = "a#b"` is `a#b` to gcfg, `"a`
//! to go-ini and `"a#b"` to Python.

mod beego;
mod configparser;
mod gcfg;
mod go_ini;
mod go_ini_references;
mod interpolation;
mod mysql;
mod oslo;
mod pgbouncer;
mod plain;
mod python_sections;
mod supervisor;

pub use beego::BEEGO;
pub use configparser::{CONFIGPARSER, CONFIGPARSER_RAW, SUPERVISOR};
pub use gcfg::GCFG;
pub use go_ini::{
    FRP_INI, GITEA_INI, GO_INI, GO_INI_WITH_BARE_KEYS, GO_INI_WITHOUT_COMMENTS, GRAFANA_INI,
    MYSQLD_EXPORTER_INI,
};
pub use mysql::MYSQL;
pub use oslo::OSLO;
pub use pgbouncer::{PGBOUNCER, PGBOUNCER_USERS};
pub use plain::INI;

/// What go-ini and configparser call the section that the others fall back on.
pub const DEFAULT_SECTION: &str = "DEFAULT";
