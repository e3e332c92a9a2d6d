//! Reading and writing YAML, beside serde_yaml.

use crate::product::Document;

use crate::generated::services;
use crate::measure::milliseconds;

pub fn run() -> anyhow::Result<()> {
    let source = services(5000);
    let read_theirs = || serde_yaml::from_str::<serde_yaml::Value>(&source);
    let (ours, theirs) = (Document::read(&source)?, read_theirs()?);
    let read = [milliseconds(|| Document::read(&source))?, milliseconds(read_theirs)?];
    let write = [
        milliseconds(|| anyhow::Ok(ours.write()))?,
        milliseconds(|| serde_yaml::to_string(&theirs))?,
    ];
    println!("{:<16}{:>12}{:>12}", "MB/s", "helmloupe", "serde_yaml");
    for (name, times) in [("read", read), ("write", write)] {
        let [ours, theirs] = times.map(|time| source.len() as f64 / 1e3 / time);
        println!("{name:<16}{ours:>12.0}{theirs:>12.0}");
    }
    Ok(())
}
