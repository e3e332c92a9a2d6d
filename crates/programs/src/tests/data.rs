//! Every data file can be read, and names only what exists.

use std::collections::BTreeSet;

use crate::catalog::Settings;
use crate::table::{Kind, Table};
use crate::{named, readers};

fn missing_type(table: &Table, kind: &Kind) -> Option<&'static str> {
    match kind {
        Kind::List(inner) | Kind::Map(inner) | Kind::Words(_, inner) | Kind::Block(_, inner) => {
            missing_type(table, inner)
        }
        Kind::Either(both) | Kind::WithBlock(both) => {
            both.iter().find_map(|it| missing_type(table, it))
        }
        Kind::Type(name) => table.get(name).is_none().then_some(name),
        _ => None,
    }
}

#[test]
fn every_table_is_whole() {
    for reader in readers() {
        let Some(Settings::Table { program, root }) = &reader.settings else { continue };
        let table = program.table();
        assert_eq!(missing_type(table, &Kind::named(root)), None, "{}", reader.name);
        for name in table.names() {
            assert!(crate::logic::named(name).is_none(), "{name} is a type and a check");
            let whole = table.get(name).unwrap();
            for field in whole.fields.iter().chain(&whole.parts) {
                assert_eq!(missing_type(table, &field.kind), None, "{}: {name}", reader.name);
            }
        }
    }
}

#[test]
fn configs_have_names_of_their_own() {
    let names: BTreeSet<_> = readers().iter().map(|reader| &reader.name).collect();
    assert_eq!(names.len(), readers().len());
}

#[test]
fn the_settings_under_a_path_are_those_of_the_version() {
    let mut prometheus = named("prometheus").unwrap();
    let names = |by: &crate::Recognized, path: &[&str]| -> Vec<_> {
        by.settings_under(path).into_iter().map(|offer| offer.name).collect()
    };
    let path = ["scrape_configs", "basic_auth"];
    assert!(names(&prometheus, &path).contains(&"username_file".into()));
    prometheus.version = crate::Versions::of_tag("2.40");
    assert_eq!(names(&prometheus, &path), ["password", "password_file", "username"]);
    assert!(names(&prometheus, &["scrape_configs"]).contains(&"kubernetes_sd_configs".into()));
    assert!(names(&prometheus, &["nothing"]).is_empty());
}
