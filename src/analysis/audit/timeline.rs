//! How each result moves from day to day, and from cycle to cycle.

use crate::analysis::stats::distribution::{self, Distribution};
use crate::engine::history::History;
use crate::engine::lanes::simd_level;
use crate::engine::readout::Readout;
use crate::model::game::estimator::Estimator;
use crate::model::game::ids::{ById, ColumnId};

/// One day of one result.
#[derive(Clone, Copy, Debug)]
pub struct Snapshot {
    pub mean: f64,
    /// The 5th, the 50th and the 95th.
    pub percentiles: [f64; 3],
}

const SHARES: [f64; 3] = [0.05, 0.5, 0.95];

impl From<&Distribution> for Snapshot {
    fn from(distribution: &Distribution) -> Self {
        let percentiles = SHARES.map(|share| distribution.percentile(share));
        Snapshot { mean: distribution.mean, percentiles }
    }
}

impl Snapshot {
    /// The search for each percentile starts from where it was in the `last` snapshot.
    pub fn sampled(results: &Readout, last: Option<&Snapshot>) -> Self {
        let (level, count) = (simd_level(), results.count());
        let mean = distribution::mean(results.sum(level), count as u64);
        let percentile = |place: usize| {
            let near = last.map_or(mean, |last| last.percentiles[place] + mean - last.mean);
            let rank = distribution::weight_under(SHARES[place], count as f64).ceil();
            results.ranked(level, rank as usize, near.round() as i32).into()
        };
        Snapshot { mean, percentiles: std::array::from_fn(percentile) }
    }
}

type Snapshots = ById<ColumnId, Option<Snapshot>>;

/// One plan's snapshots.
#[derive(Clone, Debug, Default)]
pub struct Timeline {
    /// The days of the first cycle, until every trajectory has ended it.
    days: Vec<Snapshots>,
    cycles: Vec<Snapshots>,
    /// How each trajectory ended, where that was kept because it is slow to play again.
    pub endings: Vec<Readout>,
}

impl Timeline {
    /// From snapshots of a program's readings.
    pub fn new(estimators: &[Estimator], history: History<Snapshot>) -> Self {
        let of_point = |read: Vec<Option<Snapshot>>| {
            let estimated = |estimator: &Estimator| {
                let mean = estimator.figure(|place| read[place].map_or(f64::NAN, |it| it.mean));
                let heads = if estimator.divisor.is_some() { f64::NAN } else { estimator.heads };
                let percentiles = read[estimator.place]?.percentiles.map(|total| total / heads);
                (!mean.is_nan()).then_some(Snapshot { mean, percentiles })
            };
            estimators.iter().map(estimated).collect()
        };
        let [days, cycles] =
            [history.days, history.cycles].map(|all| all.into_iter().map(of_point).collect());
        Timeline { days, cycles, endings: Vec::new() }
    }

    pub fn at(&self, day: u32, column: ColumnId) -> Option<Snapshot> {
        self.days.get(day as usize).or(self.days.last())?[column]
    }

    /// Counted from 1. None outside a campaign.
    pub fn after_cycle(&self, cycle: u32, column: ColumnId) -> Option<Snapshot> {
        self.cycles.get(cycle as usize - 1)?[column]
    }
}
