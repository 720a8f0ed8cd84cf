//! Estimates with their intervals, and how wide an interval must be.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// An end is infinite where the runs set no bound.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub struct Interval {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub fn exactly(value: f64) -> Self {
        Interval { value, low: value, high: value }
    }

    /// The distance to the further end.
    pub fn margin(self) -> f64 {
        (self.high - self.value).max(self.value - self.low)
    }
}

/// How sure an interval is to hold the truth, as a number of standard errors.
#[derive(Clone, Copy, Debug)]
pub struct Confidence {
    /// None for exact results.
    pub runs: Option<u64>,
    /// The critical value of the normal distribution.
    pub normal: f64,
    /// Student's, which allows for the spread being estimated too.
    student: f64,
}

impl Confidence {
    /// 95% for all of `comparisons` together, by Bonferroni's correction.
    pub fn new(runs: Option<u64>, comparisons: usize) -> Self {
        let level = 1.0 - 0.025 / comparisons.max(1) as f64;
        let normal = Normal::standard().inverse_cdf(level);
        let student = match runs {
            None => return Confidence { runs, normal: 0.0, student: 0.0 },
            Some(runs @ 1_000..) => normal + (normal.powi(3) + normal) / (4.0 * (runs - 1) as f64),
            Some(runs) => StudentsT::new(0.0, 1.0, runs as f64 - 1.0)
                .map_or(f64::INFINITY, |t| t.inverse_cdf(level)),
        };
        Confidence { runs, normal, student }
    }

    pub fn critical_value(self) -> f64 {
        self.student
    }

    /// For an estimate whose own variance is given.
    pub fn around(self, value: f64, variance: f64) -> Interval {
        let error = variance.max(0.0).sqrt();
        let margin = if self.student.is_finite() { self.student * error } else { f64::INFINITY };
        Interval { value, low: value - margin, high: value + margin }
    }

    /// Fieller's interval: the ratios r at which `above - r * below` could be 0. `spread` is the
    /// variance of the first, the covariance, and the variance of the second.
    pub fn around_ratio(self, above: f64, below: f64, spread: [f64; 3]) -> Interval {
        let [of_above, of_both, of_below] = spread.map(|term| self.student.powi(2) * term);
        let (a, b) = (below * below - of_below, above * below - of_both);
        let square = of_above * below * below - 2.0 * of_both * above * below
            + of_below * above * above
            + of_both * of_both
            - of_above * of_below;
        let (value, root) = (above / below, square.max(0.0).sqrt());
        let (low, high) = match () {
            () if of_above == 0.0 && of_below == 0.0 => (value, value),
            () if a > 0.0 => (((b - root) / a).min(value), ((b + root) / a).max(value)),
            () if above * above > of_above && value > 0.0 => {
                ((above * above - of_above) / (b + root), f64::INFINITY)
            }
            () => (f64::NEG_INFINITY, f64::INFINITY),
        };
        Interval { value, low, high }
    }

    /// Wilson's interval, in which no event in a million runs reads as a bound.
    pub fn around_chance(self, chance: f64) -> Interval {
        let Some(runs) = self.runs else { return Interval::exactly(chance) };
        let pull = self.normal.powi(2) / runs as f64;
        let centre = (chance + pull / 2.0) / (1.0 + pull);
        let margin = (pull * chance * (1.0 - chance) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        let low = if chance > 0.0 { centre - margin } else { 0.0 };
        let high = if chance < 1.0 { centre + margin } else { 1.0 };
        Interval { value: chance, low, high }
    }

    /// Tango's score interval for the difference of two chances on the same dice, from the shares
    /// of runs in which only the first thing happened, and only the second.
    pub fn around_paired_chances(self, [first, second]: [f64; 2]) -> Interval {
        let value = first - second;
        let Some(runs) = self.runs else { return Interval::exactly(value) };
        let is_plausible = |gap: f64| {
            let b = (2.0 - value) * gap - first - second;
            let likeliest_second =
                ((b * b + 8.0 * second * gap * (1.0 - gap)).max(0.0).sqrt() - b) / 4.0;
            let variance = (2.0 * likeliest_second + gap * (1.0 - gap)) / runs as f64;
            (value - gap).powi(2) <= self.normal.powi(2) * variance
        };
        let [low, high] = [-1.0, 1.0].map(|mut outside| {
            let mut inside = value;
            for _ in 0..80 {
                let middle = f64::midpoint(inside, outside);
                *if is_plausible(middle) { &mut inside } else { &mut outside } = middle;
            }
            inside
        });
        Interval { value, low, high }
    }
}

/// Whether two figures differ by no more than rounding could make them.
pub fn nearly_equal(a: f64, b: f64) -> bool {
    let gap = (a - b).abs();
    // An endless figure would allow itself an endless error.
    gap.is_finite() && gap <= 1e-11 * a.abs().max(b.abs()) + 1e-15
}

/// `a - b`, but exactly 0 where they differ only by rounding.
pub fn gap(a: f64, b: f64) -> f64 {
    if nearly_equal(a, b) { 0.0 } else { a - b }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paired_chances_that_never_differed_get_the_bound_of_one_that_never_came() {
        let confidence = Confidence::new(Some(200), 1);
        let (paired, bound) =
            (confidence.around_paired_chances([0.0; 2]), confidence.around_chance(0.0).high);
        assert!((paired.high - bound).abs() < 1e-9 && (paired.low + bound).abs() < 1e-9);
    }

    #[test]
    fn intervals_match_the_textbook() {
        let chance = Confidence::new(Some(100), 1).around_chance(0.1);
        assert!((chance.low - 0.0552).abs() < 1e-4 && (chance.high - 0.1744).abs() < 1e-4);
        assert!((Confidence::new(Some(10), 1).critical_value() - 2.262).abs() < 1e-3);
        assert!((Confidence::new(Some(1_001), 1).critical_value() - 1.9623).abs() < 1e-4);
        assert_eq!(Confidence::new(Some(1), 1).around(3.0, 0.0).high, f64::INFINITY);
    }
}
