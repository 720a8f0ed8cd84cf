//! Every plan's results, and how they vary together.

pub mod bounds;
pub mod margin;

use std::sync::Arc;

use crate::analysis::audit::ledger::Ledger;
use crate::analysis::stats::distribution::{self, Distribution};
use crate::analysis::stats::interval::{Confidence, Interval, gap};
use crate::compile::part_for;
use crate::compile::program::Program;
use crate::engine::sample::{Series, Tally};
use crate::model::game::estimator::Estimator;
use crate::model::game::ids::{ById, ColumnId, PlanId};
use crate::model::game::{DAYS_COLUMN, FINISHED_COLUMN, Game};
use crate::model::scenario::Scenario;

/// One result column of one plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub plan: PlanId,
    pub column: ColumnId,
}

/// The columns that a program reads, in the order of its readings.
#[derive(Clone, Debug)]
pub struct ReadColumns {
    columns: Vec<ColumnId>,
    pub estimators: Vec<Estimator>,
}

impl ReadColumns {
    pub fn new(game: &Game, mut columns: Vec<ColumnId>) -> Self {
        columns.sort();
        columns.dedup();
        ReadColumns { estimators: game.estimators(&columns), columns }
    }

    pub fn place_of(&self, column: ColumnId) -> usize {
        self.binary_search(&column).expect("a study reads every column that it reports")
    }

    pub fn estimator(&self, column: ColumnId) -> Estimator {
        self.estimators[self.place_of(column)]
    }
}

impl std::ops::Deref for ReadColumns {
    type Target = [ColumnId];

    fn deref(&self) -> &[ColumnId] {
        &self.columns
    }
}

#[derive(Clone, Debug)]
pub struct Results {
    pub scenario: Arc<Scenario>,
    pub columns: ReadColumns,
    pub confidence: Confidence,
    /// Measured on the first trajectories. Empty if the study did not ask for them.
    pub ledgers: Arc<ById<PlanId, Ledger>>,
    /// The program that was run for each plan.
    pub programs: ById<PlanId, Arc<Program>>,
    /// By plan, and then as `columns`.
    distributions: ById<PlanId, Vec<Distribution>>,
    /// A tally may hold several scenarios' plans: this one's start at the given program.
    tally: Option<(Arc<Tally>, usize)>,
}

/// How one series differs from another, trajectory by trajectory.
#[derive(Clone, Copy, Debug)]
pub struct Difference {
    pub mean: f64,
    variance_of_mean: f64,
    pub never_differs: bool,
    /// For two chances that could differ: the shares of runs with only the one, and only the other.
    discordant: Option<[f64; 2]>,
}

impl Difference {
    pub fn interval(self, confidence: Confidence) -> Interval {
        match self.discordant {
            Some(shares) => {
                Interval { value: self.mean, ..confidence.around_paired_chances(shares) }
            }
            None => confidence.around(self.mean, self.variance_of_mean),
        }
    }
}

impl Results {
    /// The distributions come from `tally`. Only `sums` is kept, for covariances.
    pub fn sampled(
        scenario: Arc<Scenario>,
        columns: ReadColumns,
        programs: ById<PlanId, Arc<Program>>,
        tally: &Tally,
        sums: Arc<Tally>,
        first_program: usize,
    ) -> Self {
        let of_plan = |program| {
            let series = |reading| Series { program, reading };
            let estimated = |&estimator: &Estimator| {
                let with_divisor =
                    |divisor| covariance(tally, series(estimator.place), series(divisor));
                let read = |reading| Distribution::sampled(tally.histogram(series(reading)));
                Distribution::estimated(
                    estimator,
                    read,
                    estimator.divisor.map_or(0.0, with_divisor),
                )
            };
            columns.estimators.iter().map(estimated).collect()
        };
        let distributions =
            (first_program..first_program + scenario.plans.len()).map(of_plan).collect();
        let runs = tally.histogram(Series { program: first_program, reading: 0 }).count;
        Results {
            confidence: Confidence::new(Some(runs), 1),
            tally: Some((sums, first_program)),
            ..Results::solved(scenario, columns, programs, distributions)
        }
    }

    pub fn solved(
        scenario: Arc<Scenario>,
        columns: ReadColumns,
        programs: ById<PlanId, Arc<Program>>,
        distributions: ById<PlanId, Vec<Distribution>>,
    ) -> Self {
        Results {
            scenario,
            columns,
            confidence: Confidence::new(None, 1),
            programs,
            distributions,
            ledgers: Arc::default(),
            tally: None,
        }
    }

    pub fn with_ledgers(self, ledgers: Arc<ById<PlanId, Ledger>>) -> Self {
        Results { ledgers, ..self }
    }

    pub fn runs(&self) -> Option<u64> {
        self.confidence.runs
    }

    pub fn plans(&self) -> impl DoubleEndedIterator<Item = PlanId> + Clone + use<> {
        (0..self.plan_count()).map(PlanId)
    }

    pub fn plan_count(&self) -> usize {
        self.distributions.len()
    }

    pub fn plan_name(&self, plan: PlanId) -> &str {
        self.scenario.plan_name(plan)
    }

    /// Those at the end. Earlier cycles are read only for the intents that name them.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let columns =
            || self.columns.iter().filter(|&&it| self.scenario.game.cycle_of(it).is_none());
        self.plans().flat_map(move |plan| columns().map(move |&column| Cell { plan, column }))
    }

    pub fn of(&self, cell: Cell) -> &Distribution {
        &self.distributions[cell.plan][self.columns.place_of(cell.column)]
    }

    /// The part of a plan's program that reads these columns, laid out as if compiled for them.
    pub fn program_for(&self, plan: PlanId, columns: &[ColumnId]) -> Program {
        let estimators = columns.iter().map(|&column| self.columns.estimator(column));
        let places =
            estimators.clone().map(|it| it.place).chain(estimators.filter_map(|it| it.divisor));
        part_for(&self.programs[plan], &places.collect::<Vec<_>>())
    }

    pub fn mean(&self, plan: PlanId, column: ColumnId) -> f64 {
        self.of(Cell { plan, column }).mean
    }

    /// The share of parties that run out of days: neither finished nor lost.
    pub fn cut_off(&self, plan: PlanId) -> f64 {
        let game = &self.scenario.game;
        let lost = game.lost_column().map_or(0.0, |column| self.mean(plan, column));
        game.until.as_ref().map_or(0.0, |_| 1.0 - self.mean(plan, FINISHED_COLUMN) - lost)
    }

    /// The share of parties whose downtime is over by the end of a day.
    pub fn finished_by(&self, plan: PlanId, day: u32) -> f64 {
        // Those who stop early have finished; of those who play the last day, only some have.
        if day == self.scenario.game.days {
            self.mean(plan, FINISHED_COLUMN)
        } else {
            self.of(Cell { plan, column: DAYS_COLUMN }).share_up_to(day as i32)
        }
    }

    /// A plan's mean less the first plan's, on the same dice.
    pub fn against_first(&self, cell: Cell) -> Interval {
        self.difference(cell, self, Cell { plan: PlanId(0), ..cell }).interval(self.confidence)
    }

    pub fn is_chance(&self, column: ColumnId) -> bool {
        self.scenario.game.is_chance(column)
    }

    pub fn interval(&self, cell: Cell) -> Interval {
        let spread = self.of(cell);
        match (&self.tally, &self.slopes(cell)[..]) {
            (Some((tally, _)), &[(above, _), (below, _)]) if !spread.mean.is_nan() => {
                let runs = tally.runs();
                let [a, b] = [above, below]
                    .map(|series| distribution::mean(tally.histogram(series).sum, runs));
                let pairs = [(above, above), (above, below), (below, below)];
                let spread = pairs.map(|(a, b)| covariance(tally, a, b) / runs as f64);
                self.confidence.around_ratio(a, b, spread)
            }
            _ => spread.mean_interval(self.confidence, self.is_chance(cell.column)),
        }
    }

    /// The single series that holds a cell. None for a ratio, a scaled figure or an exact result.
    fn series(&self, cell: Cell) -> Option<(&Tally, Series)> {
        let ((tally, first), estimator) =
            (self.tally.as_ref()?, self.columns.estimator(cell.column));
        estimator
            .is_plain()
            .then_some((tally, Series { program: first + cell.plan.0, reading: estimator.place }))
    }

    /// The series that a figure is made of, with its derivative by each one's mean.
    fn slopes(&self, cell: Cell) -> Vec<(Series, f64)> {
        let Some((tally, first)) = &self.tally else { return Vec::new() };
        let series = |reading| Series { program: first + cell.plan.0, reading };
        let mean = |reading| distribution::mean(tally.histogram(series(reading)).sum, tally.runs());
        let slopes = self.columns.estimator(cell.column).slopes(mean);
        slopes.map(|(reading, slope)| (series(reading), slope)).collect()
    }

    /// The covariance of two means. Pairs that were not tallied count as independent.
    pub fn covariance(&self, a: Cell, b: Cell) -> f64 {
        self.covariance_with(a, self, b)
    }

    /// `other` was played on the same dice.
    fn covariance_with(&self, own: Cell, other: &Results, theirs: Cell) -> f64 {
        let Some((tally, _)) = &self.tally else { return 0.0 };
        let (own, theirs) = (self.slopes(own), other.slopes(theirs));
        let pairs = own.iter().flat_map(|a| theirs.iter().map(move |b| (a, b)));
        pairs.map(|(&(a, x), &(b, y))| x * y * covariance(tally, a, b)).sum::<f64>()
            / tally.runs() as f64
    }

    /// The covariance of two weighted sums of means.
    pub fn covariance_of_sums(&self, left: &[(Cell, f64)], right: &[(Cell, f64)]) -> f64 {
        left.iter()
            .flat_map(|&(a, x)| right.iter().map(move |&(b, y)| x * y * self.covariance(a, b)))
            .sum()
    }

    /// This cell less a cell of `base`, which was played on the same dice.
    pub fn difference(&self, cell: Cell, base: &Results, base_cell: Cell) -> Difference {
        if let Some(difference) = self.difference_of_sums(cell, base, base_cell) {
            return difference;
        }
        let (new, old) = (self.of(cell).mean, base.of(base_cell).mean);
        let apart = self.covariance(cell, cell) + base.covariance(base_cell, base_cell);
        let are_paired =
            matches!((&self.tally, &base.tally), (Some(a), Some(b)) if Arc::ptr_eq(&a.0, &b.0));
        let shared =
            if are_paired { 2.0 * self.covariance_with(cell, base, base_cell) } else { 0.0 };
        let is_alike = gap(new, old) == 0.0 && gap(apart, shared) == 0.0;
        Difference {
            mean: gap(new, old),
            discordant: None,
            variance_of_mean: gap(apart, shared),
            never_differs: are_paired && (is_alike || (new.is_nan() && old.is_nan())),
        }
    }

    /// Works in whole numbers, which needs two single series whose product was tallied.
    fn difference_of_sums(
        &self,
        cell: Cell,
        base: &Results,
        base_cell: Cell,
    ) -> Option<Difference> {
        let ((tally, a), (_, b)) = (self.series(cell)?, base.series(base_cell)?);
        let (new, old) = (tally.histogram(a), tally.histogram(b));
        let (sum, runs) = (new.sum - old.sum, new.count);
        let squares = new.squares + old.squares - 2 * tally.product(a, b)?;
        let are_chances = self.is_chance(cell.column) && base.is_chance(base_cell.column);
        let share = |twice: i128| distribution::mean(twice / 2, runs);
        Some(Difference {
            discordant: (are_chances && !tally.are_one(a, b))
                .then(|| [squares + sum, squares - sum].map(share)),
            mean: distribution::mean(sum, runs),
            variance_of_mean: distribution::covariance(runs, [sum; 2], squares) / runs as f64,
            never_differs: squares == 0,
        })
    }
}

/// Between trajectories. 0 if the pair was not tallied.
fn covariance(tally: &Tally, a: Series, b: Series) -> f64 {
    let sums = [a, b].map(|series| tally.histogram(series).sum);
    tally
        .product(a, b)
        .map_or(0.0, |products| distribution::covariance(tally.histogram(a).count, sums, products))
}
