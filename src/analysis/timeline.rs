//! How each result moves from day to day.

use super::distribution::Distribution;
use crate::model::game::ids::{ById, ColumnId};

/// One day of one result.
#[derive(Clone, Copy, Debug)]
pub struct Snapshot {
    pub mean: f64,
    /// The 5th, the 50th and the 95th.
    pub percentiles: [i32; 3],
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
    pub fn at(&self, day: u32, column: ColumnId) -> Option<Snapshot> {
        self.0.get(day as usize).or(self.0.last())?[column]
    }
}
