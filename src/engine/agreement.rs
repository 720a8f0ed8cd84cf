//! The three engines and the optimiser, held to `single` on the rules as written.

use std::path::Path;
use std::sync::atomic::AtomicUsize;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::generated::Generator;
use super::lanes::{Batch, Level, Playable, Scratch};
use super::readout::Readout;
use super::single::{self, Observer};
use super::{Failure, exact};
use crate::compile::program::{EventId, Program};
use crate::compile::{Detail, compile};
use crate::model::document::Document;
use crate::model::scenario::{Adjustments, Scenario};
use crate::model::yaml;

fn programs(text: &str, detail: Detail) -> Vec<Program> {
    let document =
        Document::new(yaml::parse("test", text).unwrap(), "test", Path::new("scenarios")).unwrap();
    let scenario = Scenario::new(document, Adjustments::default()).unwrap();
    let columns: Vec<usize> = (0..scenario.game.columns.len()).collect();
    scenario.plans.iter().map(|plan| compile(plan, &columns, detail).unwrap()).collect()
}

fn gist(failure: Failure) -> String {
    format!(
        "{:?} on day {} of {:?} in {:?}",
        failure.fault,
        failure.day,
        failure.trajectory,
        failure.site.map(|site| site.doing)
    )
}

fn one_by_one(
    program: &Program,
    seed: u64,
    first: u64,
    count: usize,
) -> Result<Vec<Vec<i32>>, String> {
    let rows: Vec<Vec<i32>> = (first..)
        .take(count)
        .map(|run| single::play(program, seed, run, &mut ()))
        .collect::<Result<_, _>>()
        .map_err(gist)?;
    Ok((0..program.code.readings.len())
        .map(|reading| rows.iter().map(|row| row[reading]).collect())
        .collect())
}

fn levels() -> Vec<Level> {
    let mut levels = vec![Level::new(), Level::baseline()];
    #[cfg(feature = "test-without-simd")]
    levels.push(Level::fallback());
    #[cfg(target_arch = "x86_64")]
    levels.extend(Level::new().as_avx2().map(Level::Avx2));
    levels
}

fn assert_lanes_match(text: &str, seed: u64, first: u64, count: usize) {
    for (written, optimised) in
        programs(text, Detail::Trace).into_iter().zip(programs(text, Detail::Results))
    {
        let expected = one_by_one(&written, seed, first, count);
        assert!(one_by_one(&optimised, seed, first, count) == expected, "optimised, in\n{text}");
        let (playable, batch) = (Playable::new(optimised), Batch::new(seed, first, count));
        for level in levels() {
            assert!(
                playable.play_at_width(&batch, level, true) == expected.clone().ok(),
                "32 bits at {level:?}, in\n{text}"
            );
            let narrow = playable.play_at_width(&batch, level, false);
            assert!(
                narrow.is_none() || narrow == expected.clone().ok(),
                "16 bits at {level:?}, in\n{text}"
            );
        }
        let mut results = vec![Readout::default(); written.code.readings.len()];
        let played = playable.play(&batch, &mut Scratch::new(Level::new()), &mut results);
        assert!(
            played.map(|()| results.iter().map(Readout::to_vec).collect()).map_err(gist)
                == expected,
            "{text}"
        );
    }
}

struct Flows(Vec<[i128; 2]>);

impl Observer for Flows {
    fn noted(&mut self, event: EventId, before: i32, after: i32) {
        self.0[event.0 as usize][usize::from(after < before)] += i128::from(after.abs_diff(before));
    }
}

fn assert_watching_matches(text: &str, seed: u64) {
    const RUNS: usize = 601;
    let playable = Playable::new(programs(text, Detail::Ledger).remove(0));
    let mut flows = Flows(vec![[0; 2]; playable.program.events.len()]);
    let rows = (0..RUNS as u64).map(|run| single::play(&playable.program, seed, run, &mut flows));
    let Ok(rows) = rows.collect::<Result<Vec<_>, _>>() else { return };
    let mut last_day = vec![Vec::new(); playable.program.code.readings.len()];
    let notes = playable.watch(
        &Batch::new(seed, 0, RUNS),
        &mut Scratch::new(Level::new()),
        &mut |_, reading, readout| last_day[reading] = readout.map_or(Vec::new(), Readout::to_vec),
    );
    assert!(notes.map(|notes| notes.flows) == Some(flows.0), "{text}");
    for (reading, mut seen) in last_day.into_iter().enumerate() {
        let mut expected: Vec<i32> = rows.iter().map(|row| row[reading]).collect();
        seen.sort_unstable();
        expected.sort_unstable();
        assert!(seen == expected, "{text}");
    }
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn lanes_equal_single_on_generated_rulebooks(seed: u64, first in 0..1_000_u64, count in prop::sample::select(vec![1, 15, 33, 255, 513, 1_100])) {
        assert_lanes_match(&Generator::scenario(seed, false), seed, first, count);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_ledger_and_the_last_day_of_lanes_are_those_of_single(seed: u64) {
        assert_watching_matches(&Generator::scenario(seed, false), seed);
    }

    /// Bernstein's inequality holds each of the 1,800 or so means to a chance of 10^-7, so a
    /// new seed would raise a false alarm less than once in 5,000.
    #[test]
    fn sampled_means_match_exact_ones(seed: u64) {
        const RUNS: usize = 20_000;
        let text = Generator::scenario(seed, true);
        let playable = Playable::new(programs(&text, Detail::Results).remove(0));
        let mut sampled = vec![Readout::default(); playable.program.code.readings.len()];
        let played = playable.play(&Batch::new(seed, 0, RUNS), &mut Scratch::new(Level::new()), &mut sampled);
        for part in exact::parts(&playable.program) {
            let Ok(solved) = part.solve(&AtomicUsize::new(0), &mut |_| {}) else { return Ok(()) };
            for (&reading, chances) in part.readings.iter().zip(solved).filter(|_| played.is_ok()) {
                let moment = |about: f64, power| chances.iter().map(|&(value, chance)| chance * (f64::from(value) - about).powi(power)).sum::<f64>();
                let (mean, span, level) = (moment(0.0, 1), f64::from(chances[chances.len() - 1].0 - chances[0].0), (2e7_f64).ln() / RUNS as f64);
                let seen = sampled[reading].to_vec().into_iter().map(f64::from).sum::<f64>() / RUNS as f64;
                prop_assert!((moment(0.0, 0) - 1.0).abs() < 1e-9, "{}", text);
                prop_assert!((seen - mean).abs() <= (2.0 * moment(mean, 2) * level).sqrt() + span * level + 1e-9, "{} against {} in\n{}", seen, mean, text);
            }
        }
    }
}

#[test]
fn a_lane_that_sits_out_a_roll_does_not_divide_by_it() {
    let text = "rules:
  party: { x: 0 }
  rules: { share: { if: d2 == 1, do: x += 60 / d6! + 60 % 9d2 } }
  metrics: { x: x }
days: 3";
    assert_lanes_match(text, 1, 0, 100);
}

#[test]
fn lanes_equal_single_on_every_shipped_scenario() {
    for file in std::fs::read_dir("scenarios")
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
    {
        let text = std::fs::read_to_string(file).unwrap();
        assert_lanes_match(&text, 5, 100, 700);
        assert_watching_matches(&text, 5);
    }
}
