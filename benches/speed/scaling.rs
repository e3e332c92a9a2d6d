//! What a chart costs to load and check when it grows tenfold in one direction.

use std::path::Path;
use std::process::Command;

use crate::product::Checked;
use anyhow::{Context, ensure};

use crate::generated::{self, Size};
use crate::measure::{milliseconds, peak_megabytes};

/// Each chart is measured in a process of its own, because peak memory never falls.
pub const ONE_CHART: &str = "one-chart";

type Growth = fn(usize) -> Size;

pub fn run() -> anyhow::Result<()> {
    let directions: [(&str, usize, Growth); 4] = [
        ("templates", 300, |templates| Size { templates, ..Size::ORDINARY }),
        ("values keys", 2000, |keys| Size { keys, ..Size::ORDINARY }),
        ("list items", 1000, |items| Size { items, ..Size::ORDINARY }),
        ("config lines", 5000, |config_lines| Size { config_lines, ..Size::ORDINARY }),
    ];
    for (name, count, size) in directions {
        let [(time, memory), (more_time, more_memory)] =
            [cost(size(count))?, cost(size(10 * count))?];
        println!(
            "{count:>5} {name:<14}{time:>7.1} ms, then {:>4.1} times;{memory:>6.0} MB, then {:>4.1} times",
            more_time / time,
            more_memory / memory
        );
    }
    Ok(())
}

fn cost(size: Size) -> anyhow::Result<(f64, f64)> {
    let chart = generated::chart(size)?;
    let output =
        Command::new(std::env::current_exe()?).arg(ONE_CHART).arg(chart.path()).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let figures = String::from_utf8(output.stdout)?;
    let (time, memory) = figures.trim().split_once(' ').context("no figures")?;
    Ok((time.parse()?, memory.parse()?))
}

pub fn one_chart(chart: &Path) -> anyhow::Result<()> {
    Checked::load(chart)?;
    let memory = peak_megabytes();
    println!("{} {memory}", milliseconds(|| Checked::load(chart))?);
    Ok(())
}
