//! Groups a roll's results into ranges, so that its odds fit in a table.

use super::measure::Odds;
use crate::answer::chart::round_step;

const MOST_ROWS: f64 = 120.0;

/// The results from `low` to `high`.
pub struct Band {
    pub low: i64,
    pub high: i64,
    /// For each roll, the chance of a result in the band, of at least `low`, and of at most `high`.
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

/// A band for each result or, if there are too many, for round ranges of the likely ones. Also says
/// whether rare results were left out.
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
