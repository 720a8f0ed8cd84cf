//! What a search is after, and how plans measure against it.

use crate::analysis::results::margin;
use crate::analysis::results::{Cell, Results};
use crate::analysis::stats::interval::{Interval, gap};
use crate::language::count::Quantity;
use crate::model::game::Game;
use crate::model::game::ids::{ColumnId, PlanId};
use crate::model::scenario::{GOAL, Scenario};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// The least cost, with each unit of effect worth this much.
    Worth(f64),
    Most(ColumnId),
    Least(ColumnId),
}

impl Goal {
    /// The main metric, in the direction that it calls better.
    pub fn usual(game: &Game) -> Self {
        let column = game.main_column();
        let is_a_burden = game.metric_of(column).lower_is_better;
        if is_a_burden { Goal::Least(column) } else { Goal::Most(column) }
    }

    /// The weighted columns whose sum, the *loss*, is to be least.
    pub fn terms(self, game: &Game) -> Vec<(ColumnId, f64)> {
        match self {
            Goal::Most(column) => vec![(column, -1.0)],
            Goal::Least(column) => vec![(column, 1.0)],
            Goal::Worth(worth) => {
                let Some(compare) = game.compare else { return Vec::new() };
                let is_a_burden = game.metric_of(compare.effect).lower_is_better;
                vec![
                    (compare.cost, 1.0),
                    (compare.effect, if is_a_burden { worth } else { -worth }),
                ]
            }
        }
    }

    /// What turns a loss into the figure that is shown.
    pub fn sign(self) -> f64 {
        if matches!(self, Goal::Most(_)) { -1.0 } else { 1.0 }
    }

    /// The column whose unit it is in.
    pub fn column(self, game: &Game) -> ColumnId {
        self.terms(game)[0].0
    }

    pub fn worth(self) -> Option<f64> {
        if let Goal::Worth(worth) = self { Some(worth) } else { None }
    }

    /// The smallest difference that matters, from a plan whose loss is `loss`. `stakes` is what that
    /// plan gains over random play, so that a large sum which no pick can move hides nothing.
    pub fn tolerance(scenario: &Scenario, loss: f64, stakes: Option<f64>) -> f64 {
        match scenario.tolerances.iter().find(|(key, _)| key == GOAL) {
            Some((_, Quantity::Amount(amount))) => *amount,
            Some((_, Quantity::Percentage(share))) => share * loss.abs(),
            None => {
                stakes.into_iter().fold(0.01 * loss.abs(), |most, stakes| most.min(0.05 * stakes))
            }
        }
    }

    pub fn loss(self, results: &Results, plan: PlanId) -> f64 {
        self.cells(results, plan, 1.0)
            .into_iter()
            .map(|(cell, by)| by * results.of(cell).mean)
            .sum()
    }

    pub fn figure(self, results: &Results, plan: PlanId) -> Interval {
        let value = self.sign() * self.loss(results, plan);
        around(results, value, self.cells(results, plan, self.sign()))
    }

    /// How much worse `plan` does than `other`, on the same dice.
    pub fn regret(self, results: &Results, plan: PlanId, other: PlanId) -> Interval {
        if plan == other {
            return Interval::exactly(0.0);
        }
        let cells = [self.cells(results, plan, 1.0), self.cells(results, other, -1.0)];
        around(results, gap(self.loss(results, plan), self.loss(results, other)), cells.concat())
    }

    fn cells(self, results: &Results, plan: PlanId, sign: f64) -> Vec<(Cell, f64)> {
        let terms = self.terms(&results.scenario.game).into_iter().filter(|(_, by)| *by != 0.0);
        terms.map(|(column, by)| (Cell { plan, column }, sign * by)).collect()
    }

    /// The cells whose covariance a regret between the two needs.
    pub fn pairs(self, game: &Game, plans: [PlanId; 2]) -> Vec<(Cell, Cell)> {
        let terms = self.terms(game);
        let of_plan = |plan| terms.iter().map(move |&(column, _)| Cell { plan, column });
        let cells: Vec<Cell> = plans.into_iter().flat_map(of_plan).collect();
        let earlier = |(place, &a): (usize, &Cell)| cells[..place].iter().map(move |&b| (a, b));
        cells.iter().enumerate().flat_map(earlier).collect()
    }
}

fn around(results: &Results, value: f64, cells: Vec<(Cell, f64)>) -> Interval {
    let margin = margin::of_means(results, results.confidence, &cells, false);
    Interval { value, low: value - margin.below, high: value + margin.above }
}
