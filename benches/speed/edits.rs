//! From an edit to its findings, on the chart that `CHART` names or else on a generated one.

use std::path::PathBuf;
use std::{env, fs};

use crate::product::Checked;

use crate::generated::{self, Size};
use crate::measure::{milliseconds, peak_megabytes};

pub fn run() -> anyhow::Result<()> {
    let generated = generated::chart(Size::ORDINARY)?;
    let given = env::var_os("CHART").map(PathBuf::from);
    let chart = given.as_deref().unwrap_or(generated.path());
    let setting = env::var("SETTING").unwrap_or_else(|_| "upstream: app@".into());
    let overrides = |checked: &Checked, at: usize| {
        checked.with_overrides(&setting.replace('@', &at.to_string()))
    };
    let own = fs::read_to_string(chart.join("values.yaml"))?;
    let defaults = |checked: &Checked, at| checked.with_defaults(&format!("# edit {at}\n{own}"));

    println!("{:<36}{:>10.2} ms", "loading and checking", milliseconds(|| Checked::load(chart))?);
    let mut edit = editing(Checked::load(chart)?, overrides);
    println!("{:<36}{:>10.2} ms", "editing a file of overrides", milliseconds(&mut edit)?);
    let time = milliseconds(editing(Checked::load(chart)?, defaults))?;
    println!("{:<36}{time:>10.2} ms", "moving every value of values.yaml");
    for count in if given.is_some() { [100, 1000] } else { [1000, 10_000] } {
        (0..count).try_for_each(|_| edit())?;
        println!("{:<36}{:>10.1} MB", format!("peak after {count} more edits"), peak_megabytes());
    }
    Ok(())
}

/// Each call makes one more edit.
fn editing(
    mut checked: Checked,
    edit: impl Fn(&Checked, usize) -> anyhow::Result<Checked>,
) -> impl FnMut() -> anyhow::Result<()> {
    let mut count = 0;
    move || {
        count += 1;
        checked = edit(&checked, count)?;
        Ok(())
    }
}
