//! How each result moves from day to day.

use super::distribution::Distribution;
use crate::model::game::gauge::Gauge;
use crate::model::game::ids::{ById, ColumnId};

/// One day of one result.
#[derive(Clone, Copy, Debug)]
pub struct Snapshot {
    pub mean: f64,
    /// The 5th, the 50th and the 95th.
    pub percentiles: [f64; 3],
}

impl From<&Distribution> for Snapshot {
    fn from(distribution: &Distribution) -> Self {
        Snapshot {
            mean: distribution.mean,
            percentiles: [0.05, 0.5, 0.95].map(|share| distribution.percentile(share)),
        }
    }
}

/// For one plan, each day's snapshots. It stops once every trajectory has ended.
#[derive(Clone, Debug, Default)]
pub struct Timeline(pub Vec<ById<ColumnId, Option<Snapshot>>>);

impl Timeline {
    /// From each day's snapshots of a program's readings.
    pub fn new(gauges: &[Gauge], days: Vec<Vec<Option<Snapshot>>>) -> Self {
        let of_day = |read: Vec<Option<Snapshot>>| {
            let gauged = |gauge: &Gauge| {
                let mean = gauge.figure(|place| read[place].map_or(f64::NAN, |it| it.mean));
                let heads = if gauge.divisor.is_some() { f64::NAN } else { gauge.heads };
                let percentiles = read[gauge.place]?.percentiles.map(|it| it / heads);
                (!mean.is_nan()).then_some(Snapshot { mean, percentiles })
            };
            gauges.iter().map(gauged).collect()
        };
        Timeline(days.into_iter().map(of_day).collect())
    }

    pub fn at(&self, day: u32, column: ColumnId) -> Option<Snapshot> {
        self.0.get(day as usize).or(self.0.last())?[column]
    }
}
