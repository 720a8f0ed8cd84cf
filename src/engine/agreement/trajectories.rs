//! Tests that `single` and `lanes` match the reference interpreter, trajectory by trajectory.

use super::cases::{self, Case, Counts};
use super::reference::{self, Ending};
use super::throws::Seeded;
use crate::compile::Detail;
use crate::compile::fixtures::{first_plan, program};
use crate::compile::program::EventId;
use crate::engine::Failure;
use crate::engine::lanes::{Batch, FIRST_TAILORED, Level, Playable, Scratch, levels};
use crate::engine::readout::Readout;
use crate::engine::single::{self, Observer};

/// All that an error message is made from, but for the place within a rule.
fn gist(failure: &Failure) -> String {
    let Failure { fault, when, trajectory, site, .. } = failure;
    format!("{fault:?} on {when:?} of {trajectory:?} in {:?}", site.as_ref().map(|it| it.phase))
}

/// Holds the program as written and the optimised one to `expected`, and gives the first failure.
fn assert_single_matches(case: &Case, first: u64, expected: &[Ending]) -> Option<String> {
    let [written, optimised] = [Detail::Trace, Detail::Results].map(|detail| {
        let (program, mut failures) = (program(&case.plan, detail), Vec::new());
        for (run, expected) in (first..).zip(expected) {
            let played = single::play(&program, case.seed, run, &mut ())
                .inspect_err(|failure| failures.push(gist(failure)))
                .map_err(|failure| (failure.fault, failure.when));
            assert_eq!(&played, expected, "{detail:?}, trajectory {run} of\n{}", case.text);
        }
        failures
    });
    assert!(written == optimised, "the failures moved in\n{}", case.text);
    written.into_iter().next()
}

/// `expected` is a column for each reading, or the first failure.
fn assert_lanes_match(
    case: &Case,
    batch: &Batch,
    expected: &Result<Vec<Vec<i32>>, String>,
    counts: &mut Counts,
) {
    let (playable, text) = (Playable::new(program(&case.plan, Detail::Results)), &case.text);
    let mut fits_16_bits = true;
    for level in levels() {
        let [wide, narrow, translated] =
            [(true, false), (false, false), (false, true)].map(|(is_wide, translates)| {
                playable.play_at_width(batch, &mut Scratch::translating(level, translates), is_wide)
            });
        assert!(wide.as_ref() == expected.as_ref().ok(), "32 bits at {level:?}, in\n{text}");
        assert!(narrow.is_none() || narrow == wide, "16 bits at {level:?}, in\n{text}");
        assert!(translated.is_none() || translated == wide, "machine code, in\n{text}");
        // Lanes that sit out a branch may overflow in it, unless the branch was packed.
        fits_16_bits &= narrow.is_some() && translated.is_some();
    }
    counts.add("played in 16 bits", fits_16_bits);
    let mut results = vec![Readout::default(); playable.program.code.readings.len()];
    // Tapes are tailored to a first batch. A small one often misleads them, which tests the guards.
    let glanced_lanes = [3, batch.lanes()][case.seed as usize / 2 % 2];
    let glance = Batch::new(batch.seed, batch.first + case.seed % 2, glanced_lanes);
    _ = playable.play(&glance, &mut Scratch::new(Level::new()), &mut results);
    let mut scratch = Scratch::translating(Level::new(), !case.seed.is_multiple_of(5));
    let played = playable.play(batch, &mut scratch, &mut results);
    let played = played.map(|()| results.iter().map(Readout::to_vec).collect());
    assert!(&played.map_err(|failure| gist(&failure)) == expected, "{text}");
    counts.add("played as tailored", playable.is_tailored_for(batch));
}

fn assert_engines_match(case: &Case, first: u64, count: usize, counts: &mut Counts) {
    let trajectories = Seeded::from(case.seed, first).take(count);
    let endings: Vec<Ending> =
        trajectories.map(|mut throws| reference::play(&case.plan, &mut throws)).collect();
    let column = |place| endings.iter().flatten().map(|row| row[place]).collect();
    let expected = match assert_single_matches(case, first, &endings) {
        Some(failure) => Err(failure),
        None => Ok((0..endings.iter().flatten().next().map_or(0, Vec::len)).map(column).collect()),
    };
    assert_lanes_match(case, &Batch::new(case.seed, first, count), &expected, counts);

    counts.add("trajectories played to the end", endings.iter().flatten().count());
    counts.add(if expected.is_ok() { "played to the end" } else { "failed" }, 1_usize);
    counts.add("varied", endings.iter().any(|ending| *ending != endings[0]));
    for (fault, _) in endings.iter().filter_map(|ending| ending.as_ref().err()) {
        counts.add(&format!("{fault:?}"), 1_usize);
    }
}

struct Flows(Vec<[i128; 2]>);

impl Observer for Flows {
    fn noted(&mut self, event: EventId, before: i32, after: i32) {
        self.0[event.0 as usize][usize::from(after < before)] += i128::from(after.abs_diff(before));
    }
}

fn assert_watching_matches(case: &Case, runs: usize, counts: &mut Counts) {
    let Case { text, plan, seed } = case;
    let playable = Playable::new(program(plan, Detail::Ledger));
    let mut flows = Flows(vec![[0; 2]; playable.program.events.len()]);
    let rows = (0..runs as u64).map(|run| single::play(&playable.program, *seed, run, &mut flows));
    let Ok(rows) = rows.collect::<Result<Vec<_>, _>>() else { return };
    for (row, mut throws) in rows.iter().zip(Seeded::from(*seed, 0)).take(16) {
        assert_eq!(Ok(row), reference::play(plan, &mut throws).as_ref(), "{text}");
    }
    let mut last_day = vec![Vec::new(); playable.program.code.readings.len()];
    let notes = playable.watch(
        &Batch::new(*seed, 0, runs),
        &mut Scratch::translating(Level::new(), !seed.is_multiple_of(3)),
        &mut |_, reading, readout| last_day[reading] = readout.map_or(Vec::new(), Readout::to_vec),
        &mut Vec::new(),
    );
    assert!(notes.map(|notes| notes.flows) == Some(flows.0), "{text}");
    for (reading, mut seen) in last_day.into_iter().enumerate() {
        let mut expected: Vec<i32> = rows.iter().map(|row| row[reading]).collect();
        seen.sort_unstable();
        expected.sort_unstable();
        assert!(seen == expected, "{text}");
    }
    counts.add("watched", 1_usize);
}

#[test]
fn single_and_lanes_equal_the_reference_on_generated_rulebooks() {
    // Sizes that end within a chunk, and just past a chunk, a page and two pages.
    const SIZES: [usize; 8] = [1, 15, 33, 33, 65, 255, 513, 1_100];
    let counts = cases::generated(600, false, |case, counts| {
        let (first, count) =
            (FIRST_TAILORED + case.seed % 1_000, SIZES[(case.seed >> 32) as usize % SIZES.len()]);
        assert_engines_match(case, first, count, counts);
    });
    counts.assert_per_hundred("played to the end", 75);
    counts.assert_per_hundred("played in 16 bits", 50);
    counts.assert_per_hundred("played as tailored", 40);
    counts.assert_per_hundred("varied", 75);
    counts.assert_per_hundred("failed", 8);
    counts.assert_per_hundred("trajectories played to the end", 18_000);
    for fault in [
        "Overflow",
        "DivisionByZero",
        "NegativePower",
        "DiceCount",
        "DieSize",
        "KeptCount",
        "OffTable",
        "Passes",
    ] {
        counts.assert_per_hundred(fault, 1);
    }
}

#[test]
fn the_ledger_and_the_last_day_of_lanes_are_those_of_single() {
    let counts = cases::generated(200, false, |case, counts| {
        assert_watching_matches(case, [601, 601, 40, 70][case.seed as usize % 4], counts)
    });
    counts.assert_per_hundred("watched", 70);
}

#[test]
fn watching_is_right_wherever_the_last_lanes_to_finish_lie() {
    let text =
        "rules: { party: { n: 0 }, rules: { r: n += d6 == 6 }, until: n > 0, metrics: { n: n } }";
    let mut counts = Counts::default();
    for (seed, runs) in (0..).zip(30..130) {
        let case = Case { text: text.into(), plan: first_plan(text), seed };
        assert_watching_matches(&case, runs, &mut counts);
    }
    assert_eq!(counts.of("watched"), 100);
}

#[test]
fn single_and_lanes_equal_the_reference_on_every_shipped_scenario() {
    let counts = cases::shipped(|case, counts| {
        assert_engines_match(case, 100, 550, counts);
        assert_watching_matches(case, 601, counts);
    });
    counts.assert_per_hundred("played to the end", 100);
    counts.assert_per_hundred("watched", 100);
}

fn assert_engines_match_on(text: &str) {
    let (case, mut counts) =
        (Case { text: text.into(), plan: first_plan(text), seed: 1 }, Counts::default());
    assert_engines_match(&case, 0, 1_100, &mut counts);
    assert_eq!(counts.of("played to the end"), 1);
}

#[test]
fn a_lane_that_sits_out_a_roll_does_not_divide_by_it() {
    assert_engines_match_on(
        "rules:
  party: { x: 0 }
  rules: { share: { if: d2 == 1, do: x += 60 / d6! + 60 % 9d2 } }
  metrics: { x: x }
days: 3",
    );
}

#[test]
fn a_roll_made_before_a_loop_is_not_thrown_again_in_it() {
    assert_engines_match_on(
        "rules:
  party: { x: 0, y: 0, z: 0 }
  rules:
    once: [let v = d6, { repeat: d4, do: x += v }]
    less: [let v = 2d6, { repeat: d4, do: { if: d2 == 1, do: y += v - 1 } }]
    inner: { repeat: d3, do: [let v = d8, { repeat: d3, do: z = v + z }] }
  metrics: { x: x, y: y, z: z }
days: 2",
    );
}

#[test]
fn a_metric_with_a_costly_branch_keeps_its_earlier_pages() {
    assert_engines_match_on(
        "rules: { party: { x: d20 }, rules: {}, metrics: { m: 'if(x == 1, 7 % x + 9 / x, x)' } }",
    );
}

#[test]
fn dice_that_are_often_thrown_again_fall_alike_in_loops_and_rare_branches() {
    assert_engines_match_on(
        "rules:
  party: { x: 0, y: 0, n: d12 - 3 }
  rules:
    plain: x += d1009 % 7 + d30000 % 5
    rare: { if: d20 == 1, do: 'y += (max(n, 0))d993kh2 % 9 + 3d1009kl % 4 + 5d997 % 3' }
    again: { repeat: d4, while: x % 3 != 0, do: 'x += d1013 % 2 + (max(n, 0))d991 % 2' }
  metrics: { x: x, y: y }
days: 9",
    );
}

#[test]
fn every_way_of_dividing_by_a_value_is_exact_up_to_the_ends_of_16_bits() {
    assert_engines_match_on(
        "rules:
  party:
    a: if(d9 == 1, 32767, d32767) * (2 * d2 - 3)
    b: if(d2 == 1, d9, d32767) * (2 * d2 - 3)
  rules: {}
  metrics: { down: floor(a / b), up: ceil(a / b), nearest: round(a / b), rest: a % b }",
    );
}

#[test]
fn more_values_than_there_are_registers_outlast_a_branch_and_a_loop() {
    let names = || (0..24).map(|it| format!("v{it}"));
    let each = |text: &dyn Fn(&str) -> String, gap| {
        names().map(|it| text(&it)).collect::<Vec<_>>().join(gap)
    };
    assert_engines_match_on(&format!(
        "rules:
  party: {{ {} }}
  rules:
    before: {}
    rare: {{ if: d30 == 1, do: {} }}
    again: {{ repeat: d3 - 1, do: {} }}
    after: {}
  metrics: {{ {} }}
days: 4",
        each(&|it| format!("{it}: d9"), ", "),
        each(&|it| format!("{it} += d4"), "; "),
        each(&|it| format!("{it} += v3 % 2"), "; "),
        each(&|it| format!("{it} -= v7 % 2"), "; "),
        each(&|it| format!("{it} += v23 % 3"), "; "),
        each(&|it| format!("m{it}: {it}"), ", "),
    ));
}
