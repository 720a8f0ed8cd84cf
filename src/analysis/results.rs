//! Every plan's results, and how they vary together.

use std::sync::Arc;

use super::appraisal::Appraisal;
use super::books::Books;
use super::distribution::{self, Distribution};
use super::interval::{Confidence, Interval, gap};
use crate::engine::sample::{Series, Tally};
use crate::model::game::ids::{ById, ColumnId, PlanId};
use crate::model::game::{DAYS_COLUMN, FINISHED_COLUMN, Unit};
use crate::model::scenario::Scenario;

/// One result column of one plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub plan: PlanId,
    pub column: ColumnId,
}

/// The columns that a program reads, in the order of its readings.
#[derive(Clone, Debug)]
pub struct Readings(Vec<ColumnId>);

impl Readings {
    pub fn new(mut columns: Vec<ColumnId>) -> Self {
        columns.sort_unstable();
        columns.dedup();
        Readings(columns)
    }

    pub fn place_of(&self, column: ColumnId) -> usize {
        self.0.binary_search(&column).expect("a study reads every column that it reports")
    }
}

impl std::ops::Deref for Readings {
    type Target = [ColumnId];

    fn deref(&self) -> &[ColumnId] {
        &self.0
    }
}

#[derive(Clone, Debug)]
pub struct Results {
    pub scenario: Arc<Scenario>,
    pub columns: Readings,
    pub confidence: Confidence,
    /// From the first trajectories. Empty where they were not kept.
    pub books: Arc<ById<PlanId, Books>>,
    /// From a search. Empty unless an intent asks about options.
    pub appraisals: Arc<[Appraisal]>,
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
    pub fn sampled(
        scenario: Arc<Scenario>,
        columns: Readings,
        tally: Arc<Tally>,
        first_program: usize,
    ) -> Self {
        let of_plan = |program| {
            (0..columns.len())
                .map(|reading| Distribution::sampled(tally.histogram(Series { program, reading })))
                .collect()
        };
        let distributions =
            (first_program..first_program + scenario.plans.len()).map(of_plan).collect();
        let runs = tally.histogram(Series { program: first_program, reading: 0 }).count;
        Results {
            confidence: Confidence::new(Some(runs), 1),
            scenario,
            columns,
            distributions,
            books: Arc::default(),
            appraisals: Arc::default(),
            tally: Some((tally, first_program)),
        }
    }

    pub fn solved(
        scenario: Arc<Scenario>,
        columns: Readings,
        distributions: ById<PlanId, Vec<Distribution>>,
    ) -> Self {
        Results {
            scenario,
            columns,
            confidence: Confidence::new(None, 1),
            distributions,
            books: Arc::default(),
            appraisals: Arc::default(),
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

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.plans().flat_map(|plan| self.columns.iter().map(move |&column| Cell { plan, column }))
    }

    pub fn of(&self, cell: Cell) -> &Distribution {
        &self.distributions[cell.plan][self.columns.place_of(cell.column)]
    }

    pub fn mean(&self, plan: PlanId, column: ColumnId) -> f64 {
        self.of(Cell { plan, column }).mean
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
        self.scenario.game.metric_of(column).unit == Unit::Chance
    }

    pub fn interval(&self, cell: Cell) -> Interval {
        self.of(cell).mean_interval(self.confidence, self.is_chance(cell.column))
    }

    fn series(&self, cell: Cell) -> Option<(&Tally, Series)> {
        let (tally, first) = self.tally.as_ref()?;
        Some((
            tally,
            Series { program: first + cell.plan.0, reading: self.columns.place_of(cell.column) },
        ))
    }

    /// Of two means. Pairs that were not tallied count as independent.
    pub fn covariance(&self, a: Cell, b: Cell) -> f64 {
        let (Some((tally, a)), Some((_, b))) = (self.series(a), self.series(b)) else { return 0.0 };
        let (runs, sums) =
            (tally.histogram(a).count, [a, b].map(|series| tally.histogram(series).sum));
        tally
            .product(a, b)
            .map_or(0.0, |products| distribution::covariance(runs, sums, products) / runs as f64)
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
        paired.unwrap_or_else(|| Difference {
            mean: gap(self.of(cell).mean, base.of(base_cell).mean),
            discord: None,
            variance_of_mean: self.covariance(cell, cell) + base.covariance(base_cell, base_cell),
            never_differs: false,
        })
    }
}
