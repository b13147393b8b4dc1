//! Repeats measurements, and prints their medians.

use std::time::Duration;

use anyhow::Result;

/// A number from the environment, for a quicker or a longer run.
pub fn knob(name: &str, default: usize) -> usize {
    std::env::var(name).ok().and_then(|value| value.parse().ok()).unwrap_or(default)
}

pub fn runs() -> usize {
    knob("BENCH_RUNS", 3)
}

pub async fn measure<const N: usize>(
    what: &str,
    names: [&str; N],
    mut run: impl AsyncFnMut() -> Result<[f64; N]>,
) -> Result<[f64; N]> {
    let mut figures = Vec::new();
    for _ in 0..runs() {
        figures.push(run().await?);
    }
    Ok(medians(what, names, &figures))
}

/// Prints the median of each named figure, and then each run's first figure.
pub fn medians<const N: usize>(what: &str, names: [&str; N], runs: &[[f64; N]]) -> [f64; N] {
    let medians: [f64; N] = std::array::from_fn(|index| percentile(runs.iter().map(|run| run[index]).collect(), 0.5));
    let figures: Vec<String> =
        medians.iter().zip(names).map(|(median, name)| format!("{} {name}", rounded(*median))).collect();
    let firsts: Vec<String> = runs.iter().map(|run| rounded(run[0])).collect();
    println!("{what}: {} (runs: {})", figures.join(", "), firsts.join(", "));
    medians
}

pub fn rounded(value: f64) -> String {
    format!(
        "{value:.*}",
        if value >= 100.0 {
            0
        } else if value >= 10.0 {
            1
        } else {
            2
        }
    )
}

pub fn percentile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get((values.len() as f64 * share) as usize).or(values.last()).copied().unwrap_or(f64::NAN)
}

pub fn millis(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}

/// A line of a process's `/proc` status, such as `VmRSS`, in megabytes.
pub fn megabytes(pid: u32, field: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kilobytes: f64 =
        status.lines().find(|line| line.starts_with(field))?.split_whitespace().nth(1)?.parse().ok()?;
    Some(kilobytes / 1024.0)
}
