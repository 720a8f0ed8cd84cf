//! Tests that dice which the rules treat as separate are independent, with the compiler's keys.
//!
//! Each pair of throws is held to an even spread over its joint faces, within 5.5 standard
//! deviations: a false alarm in 50,000,000. There are under 2,000 such tests here, so a change of
//! seed or keying would raise one less than once in 25,000.

use super::dice::{Roller, Throw, day_key, trajectory_bits};
use crate::compile::Detail;
use crate::compile::fixtures::{first_plan, program};
use crate::compile::key::Key;
use crate::compile::program::Instr;
use crate::model::game::campaign::When;

const PAIRS: usize = 20_000;
const MOST_DEVIATIONS: f64 = 5.5;
/// The last is thrown with 32 bits.
const SIZES: [i32; 5] = [2, 6, 20, 100, 2_000];
/// Larger faces are taken modulo this, so that every joint cell expects at least 50 pairs.
const MOST_CELLS: i32 = 20;
const LAGS: [u32; 6] = [1, 2, 3, 7, 28, 256];

/// Names that differ in one bit, in order, in length, or only past their eighth byte.
const NEIGHBOURS: [[&str; 2]; 6] = [
    ["b", "c"],
    ["pc1", "pc2"],
    ["ab", "ba"],
    ["a", "aa"],
    ["guardsman1", "guardsman2"],
    ["watchman", "watchman_"],
];

/// How far the counts of `cells` are from even, in standard deviations.
pub fn unevenness(cells: impl Iterator<Item = i32>, count: usize) -> f64 {
    let mut seen = vec![0.0_f64; count];
    cells.for_each(|cell| seen[cell as usize] += 1.0);
    let expected = seen.iter().sum::<f64>() / count as f64;
    let chi: f64 = seen.iter().map(|seen| (seen - expected).powi(2) / expected).sum();
    // Wilson and Hilferty's transformation makes it nearly normal.
    let (freedom, variance) = (count as f64 - 1.0, 2.0 / (9.0 * (count as f64 - 1.0)));
    ((chi / freedom).cbrt() - 1.0 + variance) / variance.sqrt()
}

/// The [`unevenness`] of the pairs' joint faces, on dice of this size.
fn score(pairs: &[[Roller; 2]], sides: i32) -> f64 {
    let cells = sides.min(MOST_CELLS);
    let cell = |roller: Roller| (roller.throw(0, Throw::First, sides) - 1) % cells;
    unevenness(pairs.iter().map(|&[a, b]| cell(a) * cells + cell(b)), (cells * cells) as usize)
}

fn assert_independent(pairs: &[[Roller; 2]], what: &str) {
    for sides in SIZES {
        let score = score(pairs, sides);
        assert!(score < MOST_DEVIATIONS, "{what}, d{sides}: {score}");
    }
}

/// The key of each roll of a day that lies in no branch or loop, in the order rolled.
fn keys<const N: usize>(rules: &str, members: &str) -> [Key; N] {
    let text = format!(
        "rules: {{ party: {{ x: 0 }}, formulas: {{ luck: d6 }}, rules: {{ {rules} }} }}
members: {{ {members} }}"
    );
    let day = &program(&first_plan(&text), Detail::Trace).code.day.body;
    let key = |instr: &Instr| if let Instr::Roll(roll) = instr { Some(roll.key) } else { None };
    day.iter().filter_map(key).collect::<Vec<_>>().try_into().unwrap()
}

/// When and by which key a die is thrown.
#[derive(Clone, Copy)]
struct Occasion {
    seed: u64,
    day: u32,
    roll: Key,
}

fn on_day_one(roll: Key) -> Occasion {
    Occasion { seed: 1, day: 1, roll }
}

impl Occasion {
    fn rollers(self) -> impl Iterator<Item = Roller> {
        let day_key = day_key(self.seed, When::on(self.day));
        trajectory_bits(self.seed, 0).map(move |bits| Roller { bits, day_key, roll: self.roll })
    }

    /// Steps over `stride` days at a time, in the first trajectory.
    fn days(self, stride: u32) -> impl Iterator<Item = Roller> {
        let first = self.rollers().next().unwrap();
        (0..).map(move |step| Roller {
            day_key: day_key(self.seed, When::on(self.day + step * stride)),
            ..first
        })
    }
}

fn paired(a: impl Iterator<Item = Roller>, b: impl Iterator<Item = Roller>) -> Vec<[Roller; 2]> {
    a.zip(b).take(PAIRS).map(Into::into).collect()
}

/// Asserts independence, both over the trajectories of one day and over the days of one trajectory.
fn assert_apart(a: Occasion, b: Occasion, what: &str) {
    assert_independent(&paired(a.rollers(), b.rollers()), &format!("{what}, over trajectories"));
    // The stride keeps any throw from being in two pairs.
    let stride = a.day.abs_diff(b.day) + 1;
    assert_independent(&paired(a.days(stride), b.days(stride)), &format!("{what}, over days"));
}

#[test]
fn one_roll_is_independent_of_itself_on_other_days() {
    for roll in keys::<2>("rest: x = d6", "ann: {}, bob: {}") {
        for (day, lag) in [0, 1, 255].into_iter().flat_map(|day| LAGS.map(|lag| (day, lag))) {
            let [a, b] = [day, day + lag].map(|day| Occasion { seed: 1, day, roll });
            assert_apart(a, b, &format!("days {day} and {}", day + lag));
        }
    }
}

#[test]
fn members_with_neighbouring_names_roll_independently() {
    for [first, second] in NEIGHBOURS {
        let [a, b] =
            keys("rest: x = d6", &format!("{first}: {{}}, {second}: {{}}")).map(on_day_one);
        assert_apart(a, b, &format!("members {first} and {second}"));
        assert_apart(Occasion { day: 2, ..a }, b, &format!("{first} a day after {second}"));
    }
}

#[test]
fn rules_with_neighbouring_names_roll_independently() {
    for [first, second] in NEIGHBOURS {
        let rules = format!("{first}: x = d6, {second}: x = d6");
        let members = format!("{first}: {{}}, {second}: {{}}");
        let [a, swapped, b, _] = keys(&rules, &members).map(on_day_one);
        assert_apart(a, b, &format!("rules {first} and {second}"));
        assert_apart(swapped, b, &format!("{first} and {second} as rule and member, and swapped"));
    }
}

#[test]
fn the_rolls_and_calls_of_one_rule_are_independent() {
    let rolls = keys::<4>("rest: x = d6 + d6 + luck + luck", "ann: {}").map(on_day_one);
    for (a, b) in (0..4).flat_map(|a| (0..a).map(move |b| (a, b))) {
        assert_apart(rolls[a], rolls[b], &format!("places {a} and {b}"));
    }
}

#[test]
fn neighbouring_seeds_roll_independently() {
    let [roll] = keys("rest: x = d6", "ann: {}");
    for [first, second] in [[0, 1], [1, 2], [2, 3], [1, 257], [1, 1 + (1 << 32)], [0, u64::MAX]] {
        let [a, b] = [first, second].map(|seed| Occasion { seed, day: 1, roll });
        assert_apart(a, b, &format!("seeds {first} and {second}"));
    }
    let [a, b] = [(1, 2), (2, 1)].map(|(seed, day)| Occasion { seed, day, roll });
    assert_apart(a, b, "a seed and a day, swapped");
}

#[test]
fn a_key_shared_by_one_pair_in_five_would_be_noticed() {
    let [a, b] = keys("rest: x = d6", "ann: {}, bob: {}").map(on_day_one);
    let mut pairs = paired(a.rollers(), b.rollers());
    pairs.iter_mut().step_by(5).for_each(|pair| pair[1] = pair[0]);
    assert!(SIZES.into_iter().all(|sides| score(&pairs, sides) > MOST_DEVIATIONS));
}
