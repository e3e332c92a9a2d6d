//! The examples on a rule's page, as files.

use std::collections::BTreeMap;

use super::Page;

/// The text of each file of a chart, by its name.
pub type Files = BTreeMap<String, String>;

/// The files of the bad example, and of the good one.
pub fn examples(page: &Page) -> (Files, Files) {
    let chart =
        ("Chart.yaml".to_owned(), "apiVersion: v2\nname: example\nversion: 1.0.0\n".to_owned());
    let (mut bad, mut files) = (Files::new(), Files::from([chart]));
    let mut open: Option<String> = None;
    for line in page.lines() {
        match (line.strip_prefix("```"), &open) {
            (Some(info), _) => {
                open = info.split_once(' ').map(|(_, name)| name.to_owned());
                files.extend(open.clone().map(|name| (name, String::new())));
            }
            (None, Some(name)) => *files.entry(name.clone()).or_default() += &format!("{line}\n"),
            (None, None) if line == "## Good" => bad = files.clone(),
            _ => {}
        }
    }
    (bad, files)
}
