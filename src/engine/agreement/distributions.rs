//! Tests that `exact` gives the same distributions as the reference interpreter and as `lanes`.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;

use super::cases::{self, Case, Counts};
use super::reference::{self, Ending};
use super::throws::{EveryWay, Seeded};
use crate::compile::Detail;
use crate::compile::fixtures::program;
use crate::compile::program::Program;
use crate::engine::exact::{self, Chances, MOST_STEPS, Refusal};
use crate::engine::lanes::{Batch, Level, Playable, Scratch};
use crate::engine::readout::Readout;

/// The most ways for the dice to fall that the reference plays through.
const MOST_WAYS: usize = 3_000;
const ROUNDING: f64 = 1e-9;

/// Each reading's chances. It gives up early, to keep the tests quick.
fn solve(program: &Program) -> Result<Vec<Chances>, Refusal> {
    let steps = AtomicUsize::new(MOST_STEPS - 3_000_000);
    let mut solved = vec![Chances::new(); program.code.readings.len()];
    for part in exact::subproblems(program) {
        for (&reading, chances) in part.readings.iter().zip(part.solve(&steps, &mut |_, _| {})?) {
            solved[reading] = chances;
        }
    }
    Ok(solved)
}

/// Every ending with its chance, unless there are too many.
fn every_way(case: &Case) -> Option<Vec<(Ending, f64)>> {
    let (mut throws, mut ways) = (EveryWay::default(), Vec::new());
    loop {
        ways.push((reference::play(&case.plan, &mut throws), throws.chance()));
        // So unlikely a way is a sign of many more.
        if ways.len() > MOST_WAYS || throws.chance() < 0.01 / MOST_WAYS as f64 {
            return None;
        } else if !throws.advance() {
            return Some(ways);
        }
    }
}

fn sampled(case: &Case, runs: usize) -> Vec<(Ending, f64)> {
    let trajectories = Seeded::from(case.seed, 0).take(runs);
    trajectories.map(|mut it| (reference::play(&case.plan, &mut it), 1.0 / runs as f64)).collect()
}

/// How far a sample's share at or below any value may be from the truth. By the inequality of
/// Dvoretzky, Kiefer and Wolfowitz it is further with a chance under 10^-8. These tests hold under
/// 10,000 readings to it, so a new seed would raise a false alarm less than once in 10,000.
fn noise(runs: usize) -> f64 {
    (2e8_f64.ln() / (2.0 * runs as f64)).sqrt()
}

/// Every value seen must be possible, and every running total of chances within `margin`.
fn assert_close(exact: &Chances, seen: impl Iterator<Item = (i32, f64)>, margin: f64, text: &str) {
    let mut gaps: BTreeMap<i32, f64> = exact.iter().copied().collect();
    for (value, chance) in seen {
        let gap = gaps.get_mut(&value);
        *gap.unwrap_or_else(|| panic!("{value} is not among {exact:?} in\n{text}")) -= chance;
    }
    let mut gap = 0.0;
    for (value, more) in gaps {
        gap += more;
        assert!(gap.abs() <= margin, "{gap} apart at {value} of {exact:?} in\n{text}");
    }
    assert!(gap.abs() <= ROUNDING, "the chances do not come to 1 in\n{text}");
}

fn assert_endings_match(solved: &[Chances], endings: &[(Ending, f64)], margin: f64, text: &str) {
    for (reading, chances) in solved.iter().enumerate() {
        let seen = endings.iter().map(|(ending, chance)| match ending {
            Ok(row) => (row[reading], *chance),
            Err(fault) => panic!("`exact` missed {fault:?} in\n{text}"),
        });
        assert_close(chances, seen, margin, text);
    }
}

fn assert_lanes_match(case: &Case, program: Program, solved: &[Chances]) {
    const RUNS: usize = 20_000;
    let mut readouts = vec![Readout::default(); solved.len()];
    let (batch, mut scratch) = (Batch::new(case.seed, 0, RUNS), Scratch::new(Level::new()));
    let played = Playable::new(program).play(&batch, &mut scratch, &mut readouts);
    assert!(played.is_ok(), "`exact` missed {played:?} in\n{}", case.text);
    for (chances, readout) in solved.iter().zip(readouts) {
        let seen = readout.to_vec().into_iter().map(|value| (value, 1.0 / RUNS as f64));
        assert_close(chances, seen, noise(RUNS), &case.text);
    }
}

fn assert_exact_matches(case: &Case, counts: &mut Counts) {
    const RUNS: usize = 1_000;
    let (program, text) = (program(&case.plan, Detail::Results), &case.text);
    let outcome = match (solve(&program), every_way(case)) {
        (Ok(solved), Some(ways)) => {
            assert_endings_match(&solved, &ways, ROUNDING, text);
            assert_lanes_match(case, program, &solved);
            counts.add("equal, with many ways", ways.len() >= 20);
            "equal"
        }
        (Ok(solved), None) => {
            assert_endings_match(&solved, &sampled(case, RUNS), noise(RUNS), text);
            assert_lanes_match(case, program, &solved);
            "within noise"
        }
        (Err(Refusal::Fails(failure)), Some(ways)) => {
            // `exact` reads a lost party with the rest, at the end, so only the faults are compared.
            let is_alike = |(fault, when): &(_, _)| {
                *fault == failure.fault && (*when == failure.when || case.plan.game.lost.is_some())
            };
            let is_found = ways.iter().any(|(ending, _)| ending.as_ref().is_err_and(is_alike));
            assert!(is_found, "{failure:?} in\n{text}");
            "failed alike"
        }
        (Err(Refusal::Fails(_)), None) => "failed, with too many ways to check",
        (Err(Refusal::TooLarge(_)), _) => "too large",
    };
    counts.add(outcome, 1_usize);
    counts.add("solved", matches!(outcome, "equal" | "within noise"));
}

#[test]
fn exact_gives_the_chances_of_the_reference_on_generated_rulebooks() {
    let counts = cases::generated(300, true, assert_exact_matches);
    counts.assert_per_hundred("solved", 80);
    counts.assert_per_hundred("equal", 20);
    counts.assert_per_hundred("equal, with many ways", 12);
    counts.assert_per_hundred("failed alike", 2);
}

#[test]
fn exact_gives_the_chances_of_the_reference_on_the_smaller_shipped_scenarios() {
    let counts = cases::shipped(assert_exact_matches);
    assert!(counts.of("solved") >= 5, "{counts:#?}");
}
