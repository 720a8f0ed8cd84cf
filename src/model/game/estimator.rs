//! How a reported figure is computed from the whole numbers that each run gives.

use super::ids::ColumnId;
use super::{Aggregation, Game, Unit};
use crate::language::diagnostic::Result;
use crate::language::origin::Origin;

/// A numerator and a divisor. Both index a program's readings, which are one for each column and
/// then one for each ratio's divisor. With no `divisor`, the figure is divided by `heads`.
#[derive(Clone, Copy, Debug)]
pub struct Estimator {
    pub place: usize,
    pub heads: f64,
    pub divisor: Option<usize>,
}

impl Estimator {
    pub fn is_plain(self) -> bool {
        self.heads == 1.0 && self.divisor.is_none()
    }

    pub fn places(self) -> impl Iterator<Item = usize> + Clone {
        [self.place].into_iter().chain(self.divisor)
    }

    /// From one trajectory's readings, or from their means. NaN if the divisor is 0.
    pub fn figure(self, read: impl Fn(usize) -> f64) -> f64 {
        match self.divisor.map_or(self.heads, &read) {
            0.0 => f64::NAN,
            divisor => read(self.place) / divisor,
        }
    }

    /// The figure's partial derivative by each reading, at their means, for the delta method.
    pub fn slopes(self, mean: impl Fn(usize) -> f64) -> impl Iterator<Item = (usize, f64)> + Clone {
        let (divisor, figure) = (self.divisor.map_or(self.heads, &mean), self.figure(&mean));
        self.places().zip([1.0 / divisor, -figure / divisor])
    }
}

impl Game {
    pub fn estimators(&self, columns: &[ColumnId]) -> Vec<Estimator> {
        let mut divisors = columns.len()..;
        let estimator = |(place, &column): (usize, &ColumnId)| Estimator {
            place,
            heads: self.heads(column),
            divisor: self.metric_of(column).per.as_ref().and_then(|_| divisors.next()),
        };
        columns.iter().enumerate().map(estimator).collect()
    }

    /// The number of members if the column is a mean over the party, and otherwise 1.
    pub fn heads(&self, column: ColumnId) -> f64 {
        let is_shared = self.metric_of(column).party == Aggregation::Mean
            && self.columns[column].member.is_none();
        if is_shared { self.members.len() as f64 } else { 1.0 }
    }

    pub fn is_ratio(&self, column: ColumnId) -> bool {
        self.metric_of(column).per.is_some()
    }

    /// `what` completes "it cannot …".
    pub fn check_not_ratio(&self, column: ColumnId, at: &Origin, what: &str) -> Result<()> {
        if !self.is_ratio(column) {
            return Ok(());
        }
        let name = self.metric_of(column).name.text();
        let error = at.error(format!("`{name}` is a ratio of two means, so it cannot {what}"));
        Err(error.help("use one of the two things that it is made of"))
    }

    /// Whether each trajectory gives a yes or a no.
    pub fn is_chance(&self, column: ColumnId) -> bool {
        self.metric_of(column).unit == Unit::Chance
            && self.heads(column) == 1.0
            && !self.is_ratio(column)
    }
}
