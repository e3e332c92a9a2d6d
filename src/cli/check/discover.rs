//! Finding the charts in a repository, and the values that chart-testing would try on each.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

pub fn is_chart_folder(path: &Path) -> bool {
    path.join("Chart.yaml").is_file()
}

/// The charts at or below a folder, in order. The search does not enter a chart, whose subcharts
/// are checked with it, nor hidden folders or symbolic links.
pub fn charts_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let (mut charts, mut pending) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(current) = pending.pop() {
        if is_chart_folder(&current) {
            charts.push(current);
            continue;
        }
        let entries = match fs::read_dir(&current) {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied && current != folder => {
                continue;
            }
            entries => entries?,
        };
        for entry in entries {
            let entry = entry?;
            let name = entry.file_name();
            let is_foreign = name.as_encoded_bytes().starts_with(b".") || name == "node_modules";
            if entry.file_type()?.is_dir() && !is_foreign {
                pending.push(entry.path());
            }
        }
    }
    charts.sort();
    Ok(charts)
}
