//! Makes Kubernetes' schemas into static tables, and tells the linker what makes the program start
//! sooner.

mod linking;
mod schemas;

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    for argument in linking::arguments(&folder)? {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    fs::write(folder.join("schemas.rs"), schemas::source())
}
