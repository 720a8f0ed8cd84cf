//! The engine beside the same rules hard-coded, on one thread. An argument picks a scenario.

mod convalescence;
mod die;
mod infirmary;
mod needs;
mod srd;
mod victorian;

use std::hint::black_box;
use std::time::Instant;

use respite::Scenario;

const RUNS: u64 = 1_000_000;

fn load(path: &str) -> Scenario {
    Scenario::load(path)
        .and_then(|scenario| scenario.with_runs(RUNS))
        .expect("a shipped scenario loads")
}

fn assert_agrees(run: &respite::Run, plan: &str, metric: &str, hard_coded: f64) {
    let summary = run.summary(plan, metric).expect("the scenario has it");
    let allowed = 5.0 * summary.sd * (2.0 / RUNS as f64).sqrt() + 1e-4;
    assert!(
        (summary.mean - hard_coded).abs() <= allowed,
        "{plan}, {metric}: {} against {hard_coded}",
        summary.mean
    );
}

/// Times the two in turn, so that both see the same machine.
fn print_ratio<A, B>(name: &str, hard_coded: impl Fn() -> A, engine: impl Fn() -> B) {
    fn seconds<T>(work: &impl Fn() -> T) -> f64 {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    }
    let mut pairs: Vec<(f64, f64)> =
        (0..7).map(|_| (seconds(&hard_coded), seconds(&engine))).collect();
    pairs.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
    let (theirs, ours) = pairs[pairs.len() / 2];
    println!(
        "{name}: {:.2} times as fast as hard-coded ({ours:.3} s against {theirs:.3} s)",
        theirs / ours
    );
}

/// The mean of each metric, over hard-coded trajectories.
fn means<const METRICS: usize>(
    runs: u64,
    trajectory: impl Fn(&mut die::Dice) -> [i32; METRICS],
) -> [f64; METRICS] {
    let (mut dice, mut sums) = (die::Dice::new(1), [0_i64; METRICS]);
    for _ in 0..runs {
        sums.iter_mut()
            .zip(trajectory(&mut dice))
            .for_each(|(sum, result)| *sum += i64::from(result));
    }
    sums.map(|sum| sum as f64 / runs as f64)
}

/// Checks that the twin gives the same means, and then races it.
fn race<const PLANS: usize, const METRICS: usize>(
    path: &str,
    plans: [&str; PLANS],
    metrics: [&str; METRICS],
    twin: fn(u64) -> [[f64; METRICS]; PLANS],
) {
    if std::env::args().skip(1).any(|word| !word.starts_with('-') && !path.contains(&word)) {
        return;
    }
    let scenario = load(path);
    let run = || scenario.run().expect("a shipped scenario runs");
    let played = run();
    for (plan, means) in plans.into_iter().zip(twin(RUNS)) {
        metrics
            .into_iter()
            .zip(means)
            .for_each(|(metric, mean)| assert_agrees(&played, plan, metric, mean));
    }
    print_ratio(path, || twin(black_box(RUNS)), run);
}

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("no pool has started yet");
    race("benches/convalescence.yaml", ["triage"], ["spent"], |runs| {
        [[convalescence::mean_spent(runs)]]
    });
    race("benches/infirmary.yaml", ["triage"], infirmary::METRICS, infirmary::means);
    race("scenarios/lifestyles.yaml", needs::PLANS, needs::METRICS, needs::means);
    race("scenarios/physician.yaml", victorian::PLANS, victorian::METRICS, victorian::means);
    race("scenarios/srd-downtime.yaml", srd::PLANS, srd::METRICS, srd::means);
}
