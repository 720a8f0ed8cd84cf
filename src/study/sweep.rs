//! How does the outcome follow this number?

use super::grid::Grid;
use super::play::{Entry, Progress};
use crate::analysis::frames::{Field, summary_row};
use crate::analysis::frontier::{Frontier, Status};
use crate::analysis::interval::Interval;
use crate::analysis::results::{Cell, Results};
use crate::analysis::verdict::Judge;
use crate::language::diagnostic::Result;

/// What is kept of one point.
pub struct Sample {
    /// Rows as in `summary.csv`.
    pub rows: Vec<Vec<Field<'static>>>,
    /// For each plan, the mean of each of the sweep's columns.
    pub means: Vec<Vec<Interval>>,
    /// Empty where the scenario compares nothing.
    pub statuses: Vec<Status>,
    pub doubtful: Vec<usize>,
    pub best: Option<usize>,
}

pub struct Sweep {
    pub grid: Grid,
    pub columns: Vec<usize>,
    pub worth: Option<f64>,
    pub samples: Vec<Sample>,
}

/// Two plans that change places in a column between two points of one axis.
pub struct Crossing {
    pub column: usize,
    pub rising: usize,
    pub falling: usize,
    pub between: [usize; 2],
}

pub fn sweep(
    grid: Grid,
    extra: &[usize],
    worth: Option<f64>,
    progress: &dyn Progress,
) -> Result<Sweep> {
    let extra = [extra, &[grid.scenario.game.main_column()]].concat();
    let entry = |scenario| Entry::judged(scenario, &[], &extra);
    let digest = |results: &Results| {
        let ranking = Frontier::of(results).map(|frontier| frontier.ranking);
        Sample {
            rows: results
                .cells()
                .map(|cell| summary_row(results, cell).into_iter().map(Field::into_owned).collect())
                .collect(),
            means: results
                .plans()
                .map(|plan| {
                    results
                        .columns
                        .iter()
                        .map(|&column| results.interval(Cell { plan, column }))
                        .collect()
                })
                .collect(),
            best: ranking.as_ref().zip(worth).and_then(|(ranking, worth)| ranking.best(worth)),
            statuses: ranking.map_or(Vec::new(), |ranking| ranking.statuses),
            doubtful: Judge::new(results, 1).doubtful_plans(),
        }
    };
    let samples =
        grid.play(&grid.points().collect::<Vec<_>>(), grid.scenario.runs, progress, entry, digest)?;
    Ok(Sweep { columns: entry(grid.scenario.clone()).columns, grid, worth, samples })
}

impl Sweep {
    pub fn mean(&self, point: usize, plan: usize, column: usize) -> Interval {
        self.samples[point].means[plan][self.columns.partition_point(|&known| known < column)]
    }

    /// Points at which the two intervals overlap are passed over, so luck makes no crossing.
    pub fn crossings(&self, column: usize) -> Vec<Crossing> {
        let plans = self.grid.scenario.plans.len();
        let of_pair = |(a, b): (usize, usize)| {
            let is_above = |point| {
                let (x, y) = (self.mean(point, a, column), self.mean(point, b, column));
                (x.low > y.high || x.high < y.low).then_some((point, x.value > y.value))
            };
            let crossing = move |[(from, _), (to, is_above)]: [(usize, bool); 2]| {
                let (rising, falling) = if is_above { (a, b) } else { (b, a) };
                Crossing { column, rising, falling, between: [from, to] }
            };
            turns(self.grid.points().filter_map(is_above)).into_iter().map(crossing)
        };
        (0..plans).flat_map(|a| (0..a).map(move |b| (a, b))).flat_map(of_pair).collect()
    }

    /// Where a plan joins or leaves the frontier, passing over the points where luck could decide.
    pub fn frontier_turns(&self, plan: usize) -> Vec<[(usize, bool); 2]> {
        let sure =
            self.samples.iter().enumerate().filter(|(_, sample)| !sample.doubtful.contains(&plan));
        turns(sure.filter_map(|(point, sample)| {
            Some((point, *sample.statuses.get(plan)? == Status::Frontier))
        }))
    }
}

fn turns(answers: impl Iterator<Item = (usize, bool)>) -> Vec<[(usize, bool); 2]> {
    answers.collect::<Vec<_>>().array_windows().filter(|[a, b]| a.1 != b.1).copied().collect()
}
