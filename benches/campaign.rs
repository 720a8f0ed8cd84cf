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
    let compare = |name: &str, scenario: Scenario| {
        let ratio = median(|| timed(&scenario, 10, 500_000)[0] / timed(&scenario, 1, 5_000_000)[0]);
        println!("{name}: a day in ten cycles costs {ratio:.2} times a day in one");
    };
    ["needs", "settlement", "victorian"].into_iter().for_each(|game| compare(game, load(game)));
    // One case cannot wound deeply, so alone it compiles to a fifth of the rules.
    let deep = load("victorian").set("members.*.wounds", "4 * (d1000 == 1)");
    compare("victorian, with the same rules in reach", deep.expect("it has that value"));
    let solvent = load("needs").set("loot", "£12").expect("it has that param");
    for (cycles, runs) in [(4, 400_000), (100, 20_000)] {
        let ratio =
            median(|| timed(&solvent, 10 * cycles, runs)[1] / timed(&solvent, cycles, runs)[1]);
        println!("ten times {cycles} cycles takes {ratio:.1} times as long");
    }
}
