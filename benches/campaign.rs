//! What a campaign's day costs beside a plain scenario's, and how time and memory grow.

use std::time::Instant;

use respite::Scenario;

/// Seconds for each day that was played, and in all.
fn timed(scenario: &Scenario, cycles: u32, runs: u64) -> [f64; 2] {
    let scenario = scenario.set("cycles", &cycles.to_string()).and_then(|it| it.with_runs(runs));
    let start = Instant::now();
    let run = scenario.and_then(|it| it.run()).expect("a shipped scenario runs");
    let seconds = start.elapsed().as_secs_f64();
    let days = run.plans().into_iter().filter_map(|plan| run.summary(plan, "days"));
    [seconds / (runs as f64 * days.map(|it| it.mean).sum::<f64>()), seconds]
}

fn median(ratio: impl Fn() -> f64) -> f64 {
    let mut ratios: Vec<f64> = (0..5).map(|_| ratio()).collect();
    ratios.sort_by(f64::total_cmp);
    ratios[2]
}

/// Only Linux tells.
fn peak_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| Some(line.strip_prefix("VmHWM:")?.trim().to_owned()))
}

fn main() {
    let load =
        |game| Scenario::load(format!("scenarios/{game}-campaign.yaml")).expect("it is shipped");
    for runs in [100_000, 2_000_000] {
        timed(&load("needs"), 20, runs);
        println!("peak memory after {runs} runs: {}", peak_memory().unwrap_or("unknown".into()));
    }
    for game in ["needs", "settlement", "victorian"] {
        let scenario = load(game);
        let ratio = median(|| timed(&scenario, 10, 500_000)[0] / timed(&scenario, 1, 5_000_000)[0]);
        println!("{game}: a day in ten cycles costs {ratio:.2} times a day in one");
    }
    let solvent = load("needs").set("loot", "£12").expect("it has that param");
    let ratio = median(|| timed(&solvent, 200, 50_000)[1] / timed(&solvent, 20, 50_000)[1]);
    println!("ten times the cycles takes {ratio:.1} times as long");
}
