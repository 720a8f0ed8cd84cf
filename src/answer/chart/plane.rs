//! The panel on which each plan lies at its cost and its effect.

use super::{Axis, Mark, Panel};
use crate::analysis::results::Results;
use crate::answer::words::{amount, column_name};
use crate::model::game::Compare;
use crate::model::game::ids::PlanId;

#[derive(Clone, Copy)]
pub struct Plane<'a> {
    pub results: &'a Results,
    pub compare: Compare,
}

impl Plane<'_> {
    pub fn spot(self, plan: PlanId) -> (f64, f64) {
        (self.results.mean(plan, self.compare.cost), self.results.mean(plan, self.compare.effect))
    }

    pub fn tip(self, plan: PlanId) -> Mark {
        let (results, game) = (self.results, &self.results.scenario.game);
        let [cost, effect] = [self.compare.cost, self.compare.effect].map(|column| {
            format!(
                "{} {}",
                column_name(game, column),
                amount(game, column, results.mean(plan, column))
            )
        });
        Mark::tip(self.spot(plan), format!("{}: {cost}, {effect}", results.plan_name(plan)))
    }

    pub fn panel(self, marks: Vec<Mark>) -> Panel {
        let (results, game) = (self.results, &self.results.scenario.game);
        let [x, y] = [self.compare.cost, self.compare.effect].map(|column| {
            Axis::of_column(game, column, results.plans().map(|plan| results.mean(plan, column)))
        });
        Panel::untitled(x, y.with_better(game, self.compare.effect), marks)
    }
}
