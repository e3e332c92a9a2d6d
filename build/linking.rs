//! How a release is linked on Linux, where most of a small render's time is the start of a process.
//!
//! Each measure is first tried on a tiny program, and left out if this machine's linker or libraries
//! cannot do it. `HELMLOUPE_PLAIN_LINK=1` leaves them all out.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

/// Threads and unwinding are what a static C library may get wrong.
const TRIAL: &str = "fn main() { assert!(std::thread::spawn(|| panic!()).join().is_err()) }";

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

pub fn arguments(folder: &Path) -> io::Result<Vec<String>> {
    println!("cargo::rerun-if-env-changed=HELMLOUPE_PLAIN_LINK");
    let is_wanted = variable("PROFILE") == "release" && variable("HELMLOUPE_PLAIN_LINK").is_empty();
    if !is_wanted || variable("CARGO_CFG_TARGET_OS") != "linux" {
        return Ok(Vec::new());
    }
    let mut measures = vec![with_hot_code_together(folder)?];
    if variable("CARGO_CFG_TARGET_ENV") == "gnu"
        && !variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static")
    {
        // The loader would otherwise patch 30,000 pointers. Helm, too, has a fixed address.
        measures.extend([vec!["-no-pie".into()], without_shared_libraries(folder)?]);
    }
    fs::write(folder.join("trial.rs"), TRIAL)?;
    Ok(measures.into_iter().fold(Vec::new(), |kept, measure| {
        let more = [&kept[..], &measure].concat();
        if works(folder, &more) { more } else { kept }
    }))
}

/// The functions that every run needs would lie all over 12 MB of code, at a page fault each.
fn with_hot_code_together(folder: &Path) -> io::Result<Vec<String>> {
    let names = include_str!("hot-functions.txt").lines().filter(|line| !line.starts_with('#'));
    // The standard library comes with its names mangled in the newer way.
    let sections: String = names
        .chain(["_R"])
        .map(|name| format!("*(.text.{name}* .text.unlikely.{name}*)\n"))
        .collect();
    let script = folder.join("hot.ld");
    fs::write(
        &script,
        format!("SECTIONS {{ .text.hot : {{\n{sections}}} }} INSERT BEFORE .text;"),
    )?;
    Ok(vec![format!("-Wl,-T,{}", script.display())])
}

/// `crt-static` does this, but cannot be asked for one binary. rustc names the shared libraries, so
/// scripts of their names lead the linker to the static ones.
fn without_shared_libraries(folder: &Path) -> io::Result<Vec<String>> {
    let folder = folder.join("static");
    fs::create_dir_all(&folder)?;
    for name in ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"] {
        let own = if name == "gcc_s" { "gcc_eh" } else { name };
        let script = format!("GROUP(-l:lib{own}.a -l:libgcc_eh.a -l:libgcc.a -l:libc.a)");
        fs::write(folder.join(format!("lib{name}.so")), script)?;
    }
    Ok(vec!["-no-pie".into(), "-static".into(), format!("-L{}", folder.display())])
}

fn works(folder: &Path, arguments: &[String]) -> bool {
    let (mut rustc, program) = (Command::new(variable("RUSTC")), folder.join("trial"));
    rustc.arg(folder.join("trial.rs")).arg("-o").arg(&program);
    rustc.args(["--target", &variable("TARGET")]);
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split('\x1f').filter(|it| !it.is_empty()));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|it| it.status.success());
    succeeds(&mut rustc) && succeeds(&mut Command::new(program))
}
