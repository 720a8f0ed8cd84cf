//! Measures how far a candidate is from meeting a `--want` condition. Each figure but a `min` or
//! `max` is widened to an interval, so that a condition met here should also be met on other dice.

use crate::analysis::stats::distribution::Distribution;
use crate::model::game::ids::ColumnId;
use crate::model::game::intent::{Arithmetic, Claim, Figure, Measure, Statistic};

/// The standard errors by which a figure must clear its threshold.
pub const MARGIN_IN_ERRORS: f64 = 3.0;

/// Added to every miss, so that a tie under a strict `<` or `>` is not 0, which would mean met.
const LEAST_SHORTFALL: f64 = 1e-3;

pub struct WantCheck<'a> {
    pub distribution: &'a dyn Fn(ColumnId) -> Distribution,
    /// How many runs a final score has. Intervals always assume that many, so that a short trial is
    /// held to the same margin as a final score, and not to a wider one.
    pub runs: f64,
}

impl WantCheck<'_> {
    /// 0 if the claim has the given truth, and otherwise up to about 1 for each comparison.
    pub fn shortfall(&self, claim: &Claim, truth: bool) -> f64 {
        match (claim, truth) {
            (Claim::Both(a, b), true) | (Claim::Either(a, b), false) => {
                self.shortfall(a, truth) + self.shortfall(b, truth)
            }
            (Claim::Both(a, b) | Claim::Either(a, b), _) => {
                self.shortfall(a, truth).min(self.shortfall(b, truth))
            }
            (Claim::Not(inner), _) => self.shortfall(inner, !truth),
            (Claim::Compare(left, how, right), _) => {
                let ([a, b], [c, d]) = (self.bounds(left), self.bounds(right));
                let missed =
                    [(a, d), (b, c)].into_iter().filter(|&(x, y)| how.holds(x, y) != truth);
                missed
                    .map(|(x, y)| ((x - y).abs() / (x.abs() + y.abs())).min(1.0) + LEAST_SHORTFALL)
                    .fold(0.0, f64::max)
            }
            // Parsing a want refuses every other kind of claim, such as a verdict on an option.
            _ => unreachable!("a condition on the plan found only compares"),
        }
    }

    /// The lowest and highest that a figure may be, by interval arithmetic.
    fn bounds(&self, figure: &Figure) -> [f64; 2] {
        let (a, op, b) = match figure {
            Figure::Number(number) => return [*number; 2],
            Figure::Measure(measure) => return self.measure(*measure),
            Figure::Combine(a, op, b) => (self.bounds(a), op, self.bounds(b)),
        };
        if matches!(op, Arithmetic::Divide) && b[0] < 0.0 && 0.0 < b[1] {
            return [f64::NEG_INFINITY, f64::INFINITY];
        }
        let corners =
            [(a[0], b[0]), (a[0], b[1]), (a[1], b[0]), (a[1], b[1])].map(|(a, b)| op.apply(a, b));
        [f64::min, f64::max].map(|end| corners.into_iter().fold(f64::NAN, end))
    }

    fn measure(&self, measure: Measure) -> [f64; 2] {
        let distribution = (self.distribution)(measure.column);
        let around = |value: f64, sd: f64| {
            [-MARGIN_IN_ERRORS, MARGIN_IN_ERRORS]
                .map(|errors| value + errors * sd / self.runs.sqrt())
        };
        match measure.statistic {
            Statistic::Mean => around(distribution.mean, distribution.sd),
            Statistic::Sd => around(distribution.sd, distribution.sd),
            Statistic::Min => [distribution.min; 2],
            Statistic::Max => [distribution.max; 2],
            Statistic::Percentile(share) => around(share, (share * (1.0 - share)).sqrt())
                .map(|share| distribution.percentile(share.clamp(0.0, 1.0))),
        }
    }
}
