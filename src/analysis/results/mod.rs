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
use crate::language::order::Arrange;
use crate::model::game::gauge::Gauge;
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
    pub gauges: Vec<Gauge>,
}

impl ReadColumns {
    pub fn new(game: &Game, mut columns: Vec<ColumnId>) -> Self {
        columns.arrange();
        columns.dedup();
        ReadColumns { gauges: game.gauges(&columns), columns }
    }

    pub fn place_of(&self, column: ColumnId) -> usize {
        self.binary_search(&column).expect("a study reads every column that it reports")
    }

    pub fn gauge(&self, column: ColumnId) -> Gauge {
        self.gauges[self.place_of(column)]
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
    /// From the first trajectories. Empty where they were not kept.
    pub ledgers: Arc<ById<PlanId, Ledger>>,
    /// What each plan was played or solved as.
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
    discord: Option<[f64; 2]>,
}

impl Difference {
    pub fn interval(self, confidence: Confidence) -> Interval {
        match self.discord {
            Some(shares) => {
                Interval { value: self.mean, ..confidence.around_paired_chances(shares) }
            }
            None => confidence.around(self.mean, self.variance_of_mean),
        }
    }
}

impl Results {
    /// It keeps only the tally's `sums`.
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
            let gauged = |&gauge: &Gauge| {
                let together = gauge
                    .divisor
                    .map_or(0.0, |it| covariance(tally, series(gauge.place), series(it)));
                Distribution::gauged(
                    gauge,
                    |it| Distribution::sampled(tally.histogram(series(it))),
                    together,
                )
            };
            columns.gauges.iter().map(gauged).collect()
        };
        let distributions =
            (first_program..first_program + scenario.plans.len()).map(of_plan).collect();
        let runs = tally.histogram(Series { program: first_program, reading: 0 }).count;
        Results {
            confidence: Confidence::new(Some(runs), 1),
            scenario,
            columns,
            programs,
            distributions,
            ledgers: Arc::default(),
            tally: Some((sums, first_program)),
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
        let gauges = columns.iter().map(|&column| self.columns.gauge(column));
        let places = gauges.clone().map(|it| it.place).chain(gauges.filter_map(|it| it.divisor));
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
                let [a, b] =
                    [above, below].map(|it| distribution::mean(tally.histogram(it).sum, runs));
                let pairs = [(above, above), (above, below), (below, below)];
                self.confidence.around_ratio(
                    a,
                    b,
                    pairs.map(|(a, b)| covariance(tally, a, b) / runs as f64),
                )
            }
            _ => spread.mean_interval(self.confidence, self.is_chance(cell.column)),
        }
    }

    /// Where a figure is one series, as it stands.
    fn series(&self, cell: Cell) -> Option<(&Tally, Series)> {
        let ((tally, first), gauge) = (self.tally.as_ref()?, self.columns.gauge(cell.column));
        gauge
            .is_plain()
            .then_some((tally, Series { program: first + cell.plan.0, reading: gauge.place }))
    }

    /// The series that a figure is made of, and how fast it follows the mean of each.
    fn slopes(&self, cell: Cell) -> Vec<(Series, f64)> {
        let Some((tally, first)) = &self.tally else { return Vec::new() };
        let series = |reading| Series { program: first + cell.plan.0, reading };
        let mean = |reading| distribution::mean(tally.histogram(series(reading)).sum, tally.runs());
        self.columns
            .gauge(cell.column)
            .slopes(mean)
            .map(|(reading, slope)| (series(reading), slope))
            .collect()
    }

    /// Of two means. Pairs that were not tallied count as independent.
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

    /// Of two weighted sums of means.
    pub fn covariance_of_sums(&self, left: &[(Cell, f64)], right: &[(Cell, f64)]) -> f64 {
        left.iter()
            .flat_map(|&(a, x)| right.iter().map(move |&(b, y)| x * y * self.covariance(a, b)))
            .sum()
    }

    /// This cell less a cell of `base`, which was played on the same dice.
    pub fn difference(&self, cell: Cell, base: &Results, base_cell: Cell) -> Difference {
        let paired =
            self.series(cell).zip(base.series(base_cell)).and_then(|((tally, a), (_, b))| {
                let (new, old) = (tally.histogram(a), tally.histogram(b));
                let (sum, squares) =
                    (new.sum - old.sum, new.squares + old.squares - 2 * tally.product(a, b)?);
                let variance_of_mean =
                    distribution::covariance(new.count, [sum; 2], squares) / new.count as f64;
                let are_chances = self.is_chance(cell.column) && base.is_chance(base_cell.column);
                Some(Difference {
                    discord: (are_chances && !tally.are_one(a, b)).then(|| {
                        [squares + sum, squares - sum]
                            .map(|twice| distribution::mean(twice / 2, new.count))
                    }),
                    mean: distribution::mean(sum, new.count),
                    variance_of_mean,
                    never_differs: squares == 0,
                })
            });
        paired.unwrap_or_else(|| {
            let (new, old) = (self.of(cell).mean, base.of(base_cell).mean);
            let apart = self.covariance(cell, cell) + base.covariance(base_cell, base_cell);
            let are_paired = self
                .tally
                .as_ref()
                .zip(base.tally.as_ref())
                .is_some_and(|(a, b)| Arc::ptr_eq(&a.0, &b.0));
            let shared =
                if are_paired { 2.0 * self.covariance_with(cell, base, base_cell) } else { 0.0 };
            let is_alike = gap(new, old) == 0.0 && gap(apart, shared) == 0.0;
            Difference {
                mean: gap(new, old),
                discord: None,
                variance_of_mean: gap(apart, shared),
                never_differs: are_paired && (is_alike || (new.is_nan() && old.is_nan())),
            }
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
