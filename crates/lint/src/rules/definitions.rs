//! The names of the templates that a chart defines.

use memchr::memmem;

use helmloupe_helm::chart::Chart;

const DEFINE: &str = "define ";

/// Those of the chart and of its subcharts.
pub fn defined_in(top: &Chart) -> impl Iterator<Item = &str> {
    let files = top.all().into_iter().flat_map(Chart::template_files);
    files.flat_map(|file| {
        let bytes = file.bytes();
        memmem::find_iter(bytes, DEFINE).filter_map(|at| {
            let rest = bytes[at + DEFINE.len()..].trim_ascii_start().strip_prefix(b"\"")?;
            str::from_utf8(&rest[..memchr::memchr(b'"', rest)?]).ok()
        })
    })
}
