//! A polars frame with a row for each trajectory, and the only file that knows polars.
//!
//! polars is built unoptimised, to keep the build short. Its typed columns are generic, so they
//! are compiled here with the rest of Respite, and they do the work that grows with the frame.

use polars::prelude::*;

use super::{Breakdown, Group, spans};
use crate::analysis::stats::distribution;
use crate::analysis::stats::interval::Confidence;
use crate::language::diagnostic::{Error, Result};
use crate::model::game::Game;
use crate::model::game::estimator::Estimator;
use crate::model::game::ids::ColumnId;

pub struct Outcomes(DataFrame);

fn failed(cause: PolarsError) -> Error {
    Error::new(format!("cannot group the trajectories: {cause}"))
}

/// Summed in whole numbers, so that the order of the rows makes no difference.
fn covariance(a: &Int32Chunked, b: &Int32Chunked) -> PolarsResult<f64> {
    let (a, b) = (a.cont_slice()?, b.cont_slice()?);
    let sums = [a, b].map(|all| all.iter().map(|&result| i64::from(result)).sum::<i64>().into());
    let products = a.iter().zip(b).map(|(&a, &b)| i128::from(i64::from(a) * i64::from(b))).sum();
    Ok(distribution::covariance(a.len() as u64, sums, products))
}

impl Outcomes {
    /// From the readings of every column.
    pub fn new(readings: Vec<Vec<i32>>) -> Result<Self> {
        let height = readings.first().map_or(0, Vec::len);
        let columns = readings.into_iter().enumerate().map(|(place, results)| {
            Int32Chunked::from_vec(place.to_string().into(), results).into_column()
        });
        DataFrame::new(height, columns.collect()).map(Outcomes).map_err(failed)
    }

    pub fn breakdown(&self, game: &Game, by: ColumnId) -> Result<Breakdown> {
        let groups = self.rows_by_span(by).and_then(|all| {
            all.into_iter().map(|(span, rows)| self.group(game, span, &rows)).collect()
        });
        Ok(Breakdown { by, groups: groups.map_err(failed)? })
    }

    fn results(&self, reading: usize) -> PolarsResult<&Int32Chunked> {
        self.0[reading].i32()
    }

    /// polars' own `take` checks the rows in code that is not generic, and so is slow.
    fn taken(&self, reading: usize, rows: &[IdxSize]) -> PolarsResult<Int32Chunked> {
        let all = self.results(reading)?.cont_slice()?;
        let taken = rows.iter().map(|&row| all[row as usize]).collect();
        Ok(Int32Chunked::from_vec(PlSmallStr::EMPTY, taken))
    }

    fn rows_by_span(&self, by: ColumnId) -> PolarsResult<Vec<([i32; 2], Vec<IdxSize>)>> {
        let results = self.results(by.0)?;
        let mut by_value: Vec<(i32, Vec<IdxSize>)> = (results.group_tuples(false, false)?)
            .into_idx()
            .iter()
            .filter_map(|(first, rows)| Some((results.get(first as usize)?, rows.to_vec())))
            .collect();
        by_value.sort_unstable_by_key(|(value, _)| *value);
        let counts: Vec<_> =
            by_value.iter().map(|(value, rows)| (*value, rows.len() as u64)).collect();
        let rows_within = |span: [i32; 2]| {
            let within = by_value.iter().filter(|(value, _)| (span[0]..=span[1]).contains(value));
            let rows = within.flat_map(|(_, rows)| rows.iter().copied());
            (span, rows.collect())
        };
        Ok(spans(&counts).into_iter().map(rows_within).collect())
    }

    fn group(&self, game: &Game, span: [i32; 2], rows: &[IdxSize]) -> PolarsResult<Group> {
        let runs = rows.len() as u64;
        let confidence = Confidence::new(Some(runs), 1);
        let mean_of = |(column, estimator): (ColumnId, Estimator)| {
            let results = self.taken(estimator.place, rows)?;
            let (mean, variance) = (results.mean().unwrap_or(0.0), covariance(&results, &results)?);
            let Some(divisor) = estimator.divisor else {
                return Ok(match game.is_chance(column) {
                    true => confidence.around_chance(mean),
                    false => confidence.around(
                        mean / estimator.heads,
                        variance / estimator.heads.powi(2) / runs as f64,
                    ),
                });
            };
            let divisor = self.taken(divisor, rows)?;
            let below = divisor.mean().unwrap_or(0.0);
            let spread =
                [variance, covariance(&results, &divisor)?, covariance(&divisor, &divisor)?];
            Ok(confidence.around_ratio(mean, below, spread.map(|term| term / runs as f64)))
        };
        let estimators = game.columns.keys().zip(game.estimators(&game.all_columns()));
        let means = estimators.map(mean_of).collect::<PolarsResult<_>>()?;
        Ok(Group { span, runs, means })
    }
}
