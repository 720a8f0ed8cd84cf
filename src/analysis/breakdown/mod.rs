//! Groups runs by one result or two and averages every metric in each group, to show what the
//! unluckiest runs have in common. Only `frame` and `totals` know polars.

#[cfg(feature = "cli")]
pub mod frame;
#[cfg(feature = "cli")]
pub mod totals;

use crate::analysis::stats::interval::Interval;
use crate::model::game::ids::{ById, ColumnId};
use crate::model::game::{DAYS_COLUMN, FINISHED_COLUMN, Game};

/// Up to this many values, each is a group of its own.
const FEW: usize = 8;

/// The columns that runs are grouped by.
#[derive(Clone, Copy, Debug)]
pub struct Grouping {
    pub by: ColumnId,
    pub then: Option<ColumnId>,
}

/// Those of one plan's trajectories that meet a condition, grouped by their results.
#[derive(Clone, Debug)]
pub struct Breakdown {
    pub by: ColumnId,
    pub then: Option<ColumnId>,
    /// All of them together. None if there are none.
    pub whole: Option<Group>,
    /// Rising.
    pub groups: Vec<Group>,
    /// The least and the most of each column, among them all.
    pub extremes: ById<ColumnId, [f64; 2]>,
}

#[derive(Clone, Debug)]
pub struct Group {
    /// The least and the most of the grouping column in it.
    pub span: [i32; 2],
    pub runs: u64,
    pub means: ById<ColumnId, Interval>,
    /// NaN for a ratio.
    pub sds: ById<ColumnId, f64>,
    /// Its runs, grouped again by any second column.
    pub parts: Vec<Group>,
}

/// A metric in which the unluckiest group stands out, with its mean there and in the other runs.
pub struct Contrast {
    pub column: ColumnId,
    pub within: f64,
    pub elsewhere: f64,
}

/// The range of each group, given rising values with their counts. Many values are cut into
/// fifths, as nearly as can be without parting equal results.
pub fn spans(counts: &[(i32, u64)]) -> Vec<[i32; 2]> {
    let total: u64 = counts.iter().map(|(_, count)| count).sum();
    let mut before = 0;
    let placed = counts.iter().enumerate().map(|(place, &(value, count))| {
        let fifth = 5 * (2 * before + count) / (2 * total);
        before += count;
        (if counts.len() <= FEW { place as u64 } else { fifth }, value)
    });
    let placed: Vec<(u64, i32)> = placed.collect();
    placed.chunk_by(|a, b| a.0 == b.0).map(|group| [group[0].1, group[group.len() - 1].1]).collect()
}

impl Breakdown {
    pub fn runs(&self) -> u64 {
        self.whole.as_ref().map_or(0, |whole| whole.runs)
    }

    pub fn share(&self, group: &Group) -> f64 {
        group.runs as f64 / self.runs() as f64
    }

    /// The group at the bad end. None if all runs are in one.
    pub fn unluckiest(&self, game: &Game) -> Option<&Group> {
        let [first, .., last] = &self.groups[..] else { return None };
        Some(if game.metric_of(self.by).lower_is_better { last } else { first })
    }

    /// The party's metrics that set `group` apart beyond luck, the most striking first. Days and
    /// cost only follow from a long stay, so they explain nothing.
    pub fn contrasts(&self, game: &Game, group: &Group) -> Vec<Contrast> {
        const STRIKING: f64 = 0.25;
        let others = || self.groups.iter().filter(|other| other.span != group.span);
        let weight = |other: &Group| other.runs as f64 / (self.runs() - group.runs) as f64;
        let follows = |column| {
            [self.by, DAYS_COLUMN, FINISHED_COLUMN].contains(&column)
                || game.compare.is_some_and(|compare| compare.cost == column)
        };
        let contrast = |column: ColumnId| {
            let own = group.means[column];
            let over_others = |part: fn(Interval) -> f64| {
                others().map(|other| weight(other) * part(other.means[column])).sum::<f64>()
            };
            let (elsewhere, margin) = (over_others(|it| it.value), over_others(Interval::margin));
            let gap = (own.value - elsewhere).abs();
            let size = gap / own.value.abs().max(elsewhere.abs());
            // A trait of one run in a hundred is nothing that the group has in common.
            let spread = own.margin() / 2.0 * (group.runs as f64).sqrt();
            (gap > 2.0 * (own.margin() + margin) && size > STRIKING && gap > STRIKING * spread)
                .then_some((size, Contrast { column, within: own.value, elsewhere }))
        };
        let mut found: Vec<_> =
            game.party_columns().filter(|&column| !follows(column)).filter_map(contrast).collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.into_iter().map(|(_, contrast)| contrast).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_values_are_groups_and_many_are_cut_into_fifths() {
        let even = |count| (1..=count).map(|value| (value, 10)).collect::<Vec<_>>();
        assert_eq!(spans(&even(3)), [[1, 1], [2, 2], [3, 3]]);
        assert_eq!(spans(&even(20)), [[1, 4], [5, 8], [9, 12], [13, 16], [17, 20]]);
        assert_eq!(spans(&[even(10), vec![(28, 900)]].concat()), [[1, 10], [28, 28]]);
    }
}
