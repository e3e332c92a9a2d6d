//! Lists the files of `data/`, each cut where its settings begin. Every run reads the parts before
//! the cut, so those are kept side by side.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=data");
    let mut paths = fs::read_dir("data")?
        .map(|it| Ok(it?.path()))
        .collect::<Result<Vec<_>, Box<dyn Error>>>()?;
    paths.retain(|path| path.extension().is_some_and(|it| it == "program"));
    paths.sort();
    let (mut heads, mut files) = (String::new(), String::new());
    for path in paths {
        let text = fs::read_to_string(&path)?;
        let cut = ["\ntype ", "\nrefine "].iter().filter_map(|start| text.find(start)).min();
        let (head, settings) = text.split_at(cut.unwrap_or(text.len()));
        let start = heads.len();
        heads.push_str(head);
        let name = path.file_name().unwrap_or_default();
        writeln!(files, "({name:?}, {start}..{}, {settings:?}),", heads.len())?;
    }
    let code = format!(
        "const HEADS: &str = {heads:?};\n\
         const FILES: &[(&str, std::ops::Range<usize>, &str)] = &[\n{files}];\n"
    );
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("data.rs"), code)?)
}
