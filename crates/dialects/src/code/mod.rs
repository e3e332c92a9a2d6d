//! Source code, as far as a value is concerned: its strings, comments and brackets.
//!
//! A statement's words are its string literals, and the stretches of code between them.

mod php;
mod python;
mod scanner;
mod sql;

pub use php::PHP;
pub use python::PYTHON;
pub use sql::{MYSQL_SQL, SQL};

pub fn is_source_code(dialect: &helmloupe_formats::Dialect) -> bool {
    [&PHP, &PYTHON, &SQL].contains(&dialect)
}
