//! The engine beside the same rules hard-coded, and each built-in game, all on one thread.

mod convalescence;
mod die;
mod needs;

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, Throughput};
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

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("no pool has started yet");
    let (yardstick, lifestyles) =
        (load("benches/convalescence.yaml"), load("scenarios/lifestyles.yaml"));
    let run = |scenario: &Scenario| scenario.run().expect("a shipped scenario runs");

    assert_agrees(&run(&yardstick), "triage", "spent", convalescence::mean_spent(RUNS));
    let played = run(&lifestyles);
    for (plan, means) in needs::PLANS.into_iter().zip(needs::means(RUNS)) {
        needs::METRICS
            .into_iter()
            .zip(means)
            .for_each(|(metric, mean)| assert_agrees(&played, plan, metric, mean));
    }
    print_ratio("yardstick", || convalescence::mean_spent(black_box(RUNS)), || run(&yardstick));
    print_ratio("needs", || needs::means(black_box(RUNS)), || run(&lifestyles));

    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_secs(1))
        .configure_from_args();
    let games = [
        ("yardstick", yardstick),
        ("needs", lifestyles),
        ("victorian", load("scenarios/physician.yaml")),
        ("settlement", load("scenarios/hospital.yaml")),
    ];
    let mut group = criterion.benchmark_group("trajectories");
    for (name, scenario) in &games {
        group.throughput(Throughput::Elements(RUNS * run(scenario).plans().len() as u64));
        group.bench_function(*name, |bencher| bencher.iter(|| run(scenario)));
    }
    group.finish();
    criterion.final_summary();
}
