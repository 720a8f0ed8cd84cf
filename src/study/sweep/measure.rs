//! Plays every point of a grid, and finds where plans change places.

use std::sync::Arc;

use crate::analysis::ranking::frontier::Status;
use crate::analysis::results::{Cell, ReadColumns, Results};
use crate::analysis::stats::interval::Interval;
use crate::answer::cautions::{Caution, cautions};
use crate::answer::finding::best_buy;
use crate::answer::sheet::Sheet;
use crate::answer::summary::summary_of;
use crate::language::diagnostic::Result;
use crate::language::origin::Origin;
use crate::model::game::ids::{ById, ColumnId, PlanId};
use crate::model::scenario::Scenario;
use crate::study::advice::{advise, rank};
use crate::study::grid::Grid;
use crate::study::play::{Progress, Wanted};

/// What is kept of one point.
pub struct PointSummary {
    /// Rows as in `summary.csv`.
    pub summary: Sheet,
    /// For each plan, the mean of each of the sweep's columns.
    pub means: ById<PlanId, Vec<Interval>>,
    /// Empty where the scenario compares nothing.
    pub statuses: ById<PlanId, Status>,
    pub doubtful: Vec<PlanId>,
    /// At the worth given: the best buy, and any that tie with it.
    pub best: Vec<PlanId>,
    pub cautions: Vec<Caution>,
}

impl PointSummary {
    pub fn is_on_frontier(&self, plan: PlanId) -> bool {
        self.statuses.get(plan) == Some(&Status::Frontier)
    }

    pub fn has_no_plan_that_works(&self) -> bool {
        !self.statuses.is_empty() && !self.statuses.contains(&Status::Frontier)
    }
}

pub struct Sweep {
    pub grid: Grid,
    pub columns: ReadColumns,
    pub worth: Option<f64>,
    pub samples: Vec<PointSummary>,
}

/// Two plans that change places in a column between two points of one axis.
pub struct Crossing {
    pub column: ColumnId,
    pub rising: PlanId,
    pub falling: PlanId,
    pub between: [usize; 2],
}

pub fn sweep(
    grid: Grid,
    extra: &[ColumnId],
    worth: Option<f64>,
    progress: &dyn Progress,
) -> Result<Sweep> {
    let extra = [extra, &[grid.scenario.game.main_column()]].concat();
    let columns = Wanted::judged(grid.scenario.clone(), &[], &extra).columns;
    // The size of the party may differ from point to point, and the columns with it.
    let columns_at = |scenario: &Scenario| {
        let path = |&it: &ColumnId| Origin::loose("--metric", &grid.scenario.game.column_path(it));
        let like = |it: &ColumnId| {
            scenario
                .game
                .column_like(&grid.scenario.game, *it)
                .map_or_else(|| scenario.read_column(&path(it)), Ok)
        };
        columns.iter().map(like).collect::<Result<Vec<_>>>()
    };
    let wanted = |scenario: Arc<Scenario>| {
        let own = columns_at(&scenario)?;
        let unjudged = Scenario { intents: Vec::new(), ..Arc::unwrap_or_clone(scenario) };
        Ok(Wanted::advised(unjudged.into(), &[], &own))
    };
    let digest = |point: usize, results: Results| {
        // Full advice costs too much for every point, so only the two ends get it.
        let is_an_end = point == 0 || point + 1 == grid.points().len();
        let standing = if is_an_end { advise(results, progress) } else { rank(results, progress) }?;
        let results = &standing.results;
        let own = columns_at(&results.scenario)?;
        let cells = |plan| own.iter().map(move |&column| Cell { plan, column });
        Ok(PointSummary {
            summary: summary_of(results, results.plans().flat_map(cells)),
            means: results
                .plans()
                .map(|plan| cells(plan).map(|it| results.interval(it)).collect())
                .collect(),
            best: worth.map_or(Vec::new(), |worth| standing.best_at(worth)),
            cautions: cautions(&standing, worth),
            statuses: standing.frontier.map_or(ById::new(), |it| it.ranking.statuses),
            doubtful: standing.doubtful,
        })
    };
    let points: Vec<usize> = grid.points().collect();
    let samples = grid.play(&points, grid.scenario.runs, progress, wanted, digest)?;
    Ok(Sweep { columns, grid, worth, samples })
}

impl Sweep {
    pub fn name(&self, plan: PlanId) -> &str {
        self.grid.scenario.plan_name(plan)
    }

    pub fn mean(&self, point: usize, plan: PlanId, column: ColumnId) -> Interval {
        self.samples[point].means[plan][self.columns.place_of(column)]
    }

    /// The best buy at a point, in words.
    pub fn best_buy(&self, point: usize) -> String {
        best_buy(&self.grid.scenario, &self.samples[point].best)
    }

    /// Points at which the two intervals overlap are passed over, so luck makes no crossing.
    pub fn crossings(&self, column: ColumnId) -> Vec<Crossing> {
        let plans = self.grid.scenario.plans.len();
        let of_pair = |(a, b): (PlanId, PlanId)| {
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
        (0..plans)
            .flat_map(|a| (0..a).map(move |b| (PlanId(a), PlanId(b))))
            .flat_map(of_pair)
            .collect()
    }

    /// Where a plan joins or leaves the frontier, passing over the points where luck could decide.
    pub fn frontier_turns(&self, plan: PlanId) -> Vec<[(usize, bool); 2]> {
        let sure =
            self.samples.iter().enumerate().filter(|(_, sample)| !sample.doubtful.contains(&plan));
        turns(sure.filter_map(|(point, sample)| {
            Some((point, *sample.statuses.get(plan)? == Status::Frontier))
        }))
    }
}

/// Each pair of neighbouring points whose answers differ.
fn turns(answers: impl Iterator<Item = (usize, bool)>) -> Vec<[(usize, bool); 2]> {
    answers.collect::<Vec<_>>().array_windows().filter(|[a, b]| a.1 != b.1).copied().collect()
}
