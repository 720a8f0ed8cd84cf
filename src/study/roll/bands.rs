//! Odds in as many rows as a table can show.

use super::measure::Odds;
use crate::answer::chart::round_step;

const MOST_ROWS: f64 = 120.0;

/// The results from `low` to `high`, with each roll's chances of them, at least and at most.
pub struct Band {
    pub low: i64,
    pub high: i64,
    pub chances: Vec<[f64; 3]>,
}

impl Band {
    pub fn name(&self) -> String {
        if self.low == self.high {
            self.low.to_string()
        } else {
            format!("{} to {}", self.low, self.high)
        }
    }
}

/// A row for each result or, where there are too many, for each round span of the likely ones.
pub fn bands(rolls: &[Odds]) -> (Vec<Band>, bool) {
    let all: Vec<Vec<(i32, [f64; 3])>> =
        rolls.iter().map(|odds| odds.distribution.odds()).collect();
    let results = |least: f64| -> std::collections::BTreeSet<i64> {
        all.iter()
            .flatten()
            .filter(|(_, [_, at_least, at_most])| at_least.min(*at_most) >= least)
            .map(|(value, _)| i64::from(*value))
            .collect()
    };
    let every = results(0.0);
    let shown = if every.len() as f64 > MOST_ROWS { results(1e-5) } else { every.clone() };
    let span = shown.last().zip(shown.first()).map_or(0, |(last, first)| last - first);
    let width =
        if shown.len() as f64 > MOST_ROWS { round_step(span as f64 / 50.0) as i64 } else { 1 };
    let mut lows: Vec<i64> = shown.iter().map(|value| value.div_euclid(width) * width).collect();
    lows.dedup();
    let band = |low: i64| {
        let of_roll = |odds: &Vec<(i32, [f64; 3])>| {
            let [first, end] = [low, low + width]
                .map(|edge| odds.partition_point(|(value, _)| i64::from(*value) < edge));
            [
                odds[first..end].iter().map(|(_, chances)| chances[0]).sum(),
                odds.get(first).map_or(0.0, |(_, chances)| chances[1]),
                odds[..end].last().map_or(0.0, |(_, chances)| chances[2]),
            ]
        };
        Band { low, high: low + width - 1, chances: all.iter().map(of_roll).collect() }
    };
    (lows.into_iter().map(band).collect(), shown.len() < every.len())
}
