//! The margin of error of a weighted sum of means.
//!
//! The sample variance of a rare result is too small, and is 0 if it never came up. So, as in
//! Wilson's interval, each end uses the variance that the sample would have if that end were true.

use super::bounds::ResultBounds;
use super::{Cell, Results};
use crate::analysis::stats::interval::{Confidence, Interval};

#[derive(Clone, Copy, Default)]
pub struct Margin {
    pub below: f64,
    pub above: f64,
    /// Every run gave the same sum.
    pub never_varied: bool,
    /// No run could give another.
    pub is_certain: bool,
    /// Some part of it hardly ever varies, so agreement so far shows little.
    pub is_rare: bool,
}

/// With `is_wary`, it allows for any result that the rules permit, however well the runs agree.
pub fn of_means(
    results: &Results,
    confidence: Confidence,
    means: &[(Cell, f64)],
    is_wary: bool,
) -> Margin {
    let certain = Margin { never_varied: true, is_certain: true, ..Margin::default() };
    let Some(runs) = results.runs().filter(|_| !means.is_empty()) else { return certain };
    let variance = results.covariance_of_sums(means, means);
    let (never_varied, bounds) = (variance <= 0.0, |cell| ResultBounds::of(results, cell));
    let is_certain = never_varied
        && match *means {
            [(a, x), (b, y)] if x == -y => bounds(a).moves_with(bounds(b)),
            _ => means.iter().all(|&(cell, _)| bounds(cell).is_fixed),
        };
    let is_chance = |cell: Cell| results.is_chance(cell.column);
    let (interval, slope) = match *means {
        _ if is_certain => return certain,
        [(cell, slope)] if is_chance(cell) => {
            (confidence.around_chance(results.of(cell).mean), slope)
        }
        [(a, x), (b, y)] if x == -y && is_chance(a) && is_chance(b) => {
            (results.difference(a, results, b).interval(confidence), x)
        }
        _ => {
            let mut rooms = [0.0; 2];
            for &(cell, slope) in means {
                let [down, up] = signed(room(results, cell, is_wary), slope);
                rooms = [rooms[0] + down, rooms[1] + up];
            }
            let usual = confidence.around(0.0, variance).high;
            let [below, above] = rooms.map(|room| {
                let pull = confidence.normal.powi(2) * room / (2.0 * runs as f64);
                pull + usual.hypot(pull)
            });
            (Interval { value: 0.0, low: -below, high: above }, 1.0)
        }
    };
    let [below, above] =
        signed([interval.value - interval.low, interval.high - interval.value], slope);
    let is_rare = means.iter().any(|&(cell, _)| results.of(cell).is_mostly_one_value());
    Margin { below, above, never_varied, is_certain, is_rare }
}

/// The margins below and above `slope * x`, given those of `x`.
pub fn signed([down, up]: [f64; 2], slope: f64) -> [f64; 2] {
    if slope > 0.0 { [down, up] } else { [up, down] }.map(|room| room * slope.abs())
}

/// How far below and above its mean a result has outliers that the sample may under-represent.
fn room(results: &Results, cell: Cell, is_wary: bool) -> [f64; 2] {
    const OUTLYING: f64 = 6.0;
    let spread = results.of(cell);
    let around = |[low, high]: [f64; 2]| [spread.mean - low, high - spread.mean];
    let seen = around([spread.min, spread.max]);
    if spread.min.is_nan() {
        return [0.0; 2];
    }
    if is_wary || spread.sd == 0.0 {
        let bounds = ResultBounds::of(results, cell);
        return bounds.ends.filter(|_| !bounds.is_fixed).map_or(seen, around);
    }
    let is_rare = spread.is_mostly_one_value();
    seen.map(|room| if is_rare || room > OUTLYING * spread.sd { room } else { 0.0 })
}
