//! Timing a piece of work, and weighing the process.

use std::hint::black_box;
use std::time::{Duration, Instant};

const FEWEST_RUNS: usize = 5;
const SHORTEST_TIME: Duration = Duration::from_secs(1);

/// The median of many runs, in milliseconds.
pub fn milliseconds<T, E>(mut work: impl FnMut() -> Result<T, E>) -> Result<f64, E> {
    let (begun, mut times) = (Instant::now(), Vec::new());
    while times.len() < FEWEST_RUNS || begun.elapsed() < SHORTEST_TIME {
        let start = Instant::now();
        black_box(work()?);
        times.push(start.elapsed());
    }
    times.sort();
    Ok(times[times.len() / 2].as_secs_f64() * 1e3)
}

/// The most memory that the process has held, in megabytes. Not a number, except on Linux.
pub fn peak_megabytes() -> f64 {
    let kilobytes = || {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()
    };
    kilobytes().unwrap_or(f64::NAN) / 1e3
}
