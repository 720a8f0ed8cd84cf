//! The distribution of one result, whether it was sampled or solved exactly.

use std::sync::Arc;

use rayon::iter::Either;

use super::interval::{Confidence, Interval, gap};
use crate::engine::bins::Bins;
use crate::engine::exact::Chances;
use crate::engine::histogram::Histogram;
use crate::model::game::estimator::Estimator;

#[derive(Clone, Debug)]
pub struct Distribution {
    pub mean: f64,
    pub sd: f64,
    /// These and the percentiles are NaN for a ratio, which no single run has.
    pub min: f64,
    pub max: f64,
    weights: Weights,
    total: f64,
    pub bin_width: u32,
    /// What each raw reading was divided by, as when a total is averaged over the members.
    heads: f64,
}

/// How often each raw reading comes up.
#[derive(Clone, Debug)]
enum Weights {
    Chances(Arc<[(i32, f64)]>),
    /// The bins, and the least reading, at which the first of them starts.
    Counts(Bins, i32),
}

/// A mean that is right to the last place even when the sum is past 2^53.
pub fn mean(sum: i128, count: u64) -> f64 {
    let count = i128::from(count);
    if sum.abs() < 1 << 53 {
        sum as f64 / count as f64
    } else {
        (sum / count) as f64 + (sum % count) as f64 / count as f64
    }
}

/// The cumulative weight at which a percentile lies, less one part in 10^12 for rounding.
pub fn weight_under(share: f64, total: f64) -> f64 {
    share * total * (1.0 - 5e-13)
}

/// The sample covariance, from the sums of two series and of their products.
///
/// The sums are centred in whole numbers first, so nothing cancels in floating point.
pub fn covariance(count: u64, [a, b]: [i128; 2], products: i128) -> f64 {
    let runs = i128::from(count);
    let (centre_a, centre_b) = (a.div_euclid(runs), b.div_euclid(runs));
    let centred = products - centre_a * b - centre_b * a + runs * centre_a * centre_b;
    let remainders = a.rem_euclid(runs) * b.rem_euclid(runs);
    if count < 2 {
        0.0
    } else {
        ((centred - remainders / runs) as f64 - mean(remainders % runs, count)) / (count - 1) as f64
    }
}

impl Distribution {
    /// The mean and the standard deviation.
    pub fn moments(histogram: &Histogram) -> (f64, f64) {
        let variance = covariance(histogram.count, [histogram.sum; 2], histogram.squares);
        (mean(histogram.sum, histogram.count), variance.max(0.0).sqrt())
    }

    pub fn sampled(histogram: &Histogram) -> Self {
        let (mean, sd) = Self::moments(histogram);
        Distribution {
            mean,
            sd,
            min: histogram.min.into(),
            max: histogram.max.into(),
            heads: 1.0,
            weights: Weights::Counts(histogram.bins(), histogram.min),
            total: histogram.count as f64,
            bin_width: histogram.bin_width(),
        }
    }

    pub fn solved(weights: Chances) -> Self {
        let [min, max] = [weights.first(), weights.last()]
            .map(|end| end.map_or(0.0, |&(value, _)| f64::from(value)));
        let total = weights.iter().map(|(_, chance)| chance).sum();
        let weights = Weights::Chances(weights.into());
        let mut distribution =
            Distribution { mean: min, sd: 0.0, min, max, weights, total, bin_width: 1, heads: 1.0 };
        // Rounding error is zeroed only where the sum can cancel. Elsewhere a tiny mean is real.
        let rise = distribution.moment(1);
        distribution.mean =
            if min < 0.0 { gap(rise, -distribution.mean) } else { distribution.mean + rise };
        distribution.sd = distribution.moment(2).sqrt();
        distribution
    }

    /// A figure, from the readings that it is made of. A ratio's `sd` is the one that would give
    /// its margin, by the delta method, and needs the `covariance` of its two parts.
    pub fn estimated(estimator: Estimator, read: impl Fn(usize) -> Self, covariance: f64) -> Self {
        let mut own = read(estimator.place);
        if let Some(divisor) = estimator.divisor.map(&read) {
            let mean = estimator
                .figure(|place| if place == estimator.place { own.mean } else { divisor.mean });
            let variance = own.sd.powi(2) - 2.0 * mean * covariance + (mean * divisor.sd).powi(2);
            let sd = variance.max(0.0).sqrt() / divisor.mean.abs();
            let (min, max) = (f64::NAN, f64::NAN);
            return Distribution {
                mean,
                sd,
                min,
                max,
                weights: Weights::Chances(Arc::default()),
                bin_width: 1,
                ..own
            };
        }
        for figure in [&mut own.mean, &mut own.sd, &mut own.min, &mut own.max] {
            *figure /= estimator.heads;
        }
        Distribution { heads: estimator.heads, ..own }
    }

    /// The raw whole number that the engine gave for `result`.
    pub fn reading(&self, result: f64) -> i32 {
        (result * self.heads).round() as i32
    }

    fn moment(&self, power: i32) -> f64 {
        self.shares().map(|(value, share)| share * (value - self.mean).powi(power)).sum()
    }

    /// Rising outcomes, each with its share.
    pub fn shares(&self) -> impl Iterator<Item = (f64, f64)> {
        self.weighed().map(|(value, weight)| (value, weight / self.total))
    }

    /// Each outcome, or each bin's lowest, with its count or its chance.
    fn weighed(&self) -> impl Iterator<Item = (f64, f64)> {
        let readings =
            match &self.weights {
                Weights::Chances(all) => Either::Left(all.iter().copied()),
                Weights::Counts(bins, least) => Either::Right(bins.iter().map(|(bin, count)| {
                    ((bin << self.bin_width.ilog2()).max(*least), count as f64)
                })),
            };
        readings.map(|(reading, weight)| (f64::from(reading) / self.heads, weight))
    }

    pub fn is_mostly_one_value(&self) -> bool {
        self.shares().any(|(_, share)| share > 0.9)
    }

    pub fn share_up_to(&self, outcome: i32) -> f64 {
        let shares = self.shares().take_while(|(value, _)| *value <= outcome.into());
        shares.map(|(_, share)| share).sum()
    }

    /// Each outcome with the chances of exactly it, at least it and at most it.
    pub fn odds(&self) -> Vec<(i32, [f64; 3])> {
        let running = |total: &mut f64, (_, share): (f64, f64)| {
            *total = (*total + share).min(1.0);
            Some(*total)
        };
        let at_least: Vec<f64> =
            Vec::from_iter(self.shares()).into_iter().rev().scan(0.0, running).collect();
        let sums = at_least.into_iter().rev().zip(self.shares().scan(0.0, running));
        self.shares()
            .zip(sums)
            .map(|((value, share), (at_least, at_most))| {
                (self.reading(value), [share, at_least, at_most])
            })
            .collect()
    }

    /// The shares of the outcomes in a span, summed in bins of a width. Each comes with its number,
    /// counted from the bin that starts at 0.
    pub fn binned(&self, span: std::ops::RangeInclusive<f64>, width: f64) -> Vec<(f64, f64)> {
        let mut bins: Vec<(f64, f64)> = Vec::new();
        for (value, share) in self.shares().filter(|(value, _)| span.contains(value)) {
            match (bins.last_mut(), (value / width).floor()) {
                (Some((last, total)), bin) if *last == bin => *total += share,
                (_, bin) => bins.push((bin, share)),
            }
        }
        bins
    }

    /// The smallest outcome whose cumulative share reaches `share`.
    pub fn percentile(&self, share: f64) -> f64 {
        let mut wanted = weight_under(share, self.total);
        let reached = self.weighed().find(|(_, weight)| {
            wanted -= weight;
            wanted <= 0.0
        });
        reached.map_or(self.max, |(value, _)| value)
    }

    pub fn mean_interval(&self, confidence: Confidence, is_chance: bool) -> Interval {
        if is_chance {
            confidence.around_chance(self.mean)
        } else {
            confidence.around(self.mean, self.sd.powi(2) / self.total)
        }
    }

    /// From the order statistics that bracket the percentile.
    pub fn percentile_interval(&self, confidence: Confidence, share: f64) -> Interval {
        let value = self.percentile(share);
        if confidence.runs.is_none() {
            return Interval::exactly(value);
        }
        let spread = confidence.normal * (self.total * share * (1.0 - share)).sqrt();
        let (first, last) =
            ((self.total * share - spread).floor(), (self.total * share + spread).ceil() + 1.0);
        let at_rank = |rank: f64| self.percentile(rank / self.total);
        let bin_span = f64::from(self.bin_width - 1) / self.heads;
        let low = if first < 1.0 { f64::NEG_INFINITY } else { at_rank(first) };
        let high = if last > self.total { f64::INFINITY } else { at_rank(last) + bin_span };
        Interval { value, low, high }
    }

    pub fn sd_interval(&self, confidence: Confidence) -> Interval {
        let variance = confidence.around(
            self.sd.powi(2),
            (self.moment(4) - self.moment(2).powi(2)) / self.total
                + 2.0 * self.sd.powi(4) / self.total.powi(2),
        );
        Interval {
            value: self.sd,
            low: variance.low.max(0.0).sqrt().min(self.sd),
            high: variance.high.sqrt().max(self.sd),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentile_is_the_smallest_outcome_that_reaches_its_share() {
        let d20 = Distribution::solved((1..=20).map(|face| (face, 0.05)).collect());
        assert_eq!(
            [0.05, 0.25, 0.5, 0.51, 0.95].map(|share| d20.percentile(share)),
            [1.0, 5.0, 10.0, 11.0, 19.0]
        );
    }

    #[test]
    fn a_small_spread_around_a_huge_mean_is_not_lost() {
        let (runs, base) = (1_000_000_000_000_i128, 2_000_000_000_i128);
        let (sum, squares) = (runs * base + runs / 2, runs / 2 * (base.pow(2) + (base + 1).pow(2)));
        assert!((covariance(runs as u64, [sum; 2], squares) - 0.25).abs() < 1e-9);
    }
}
