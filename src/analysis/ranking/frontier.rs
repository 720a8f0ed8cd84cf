//! Cost-effectiveness analysis: sets aside plans that are unsafe or dominated, and finds the
//! efficient frontier of the rest.

use crate::analysis::audit::ledger::Ledger;
use crate::analysis::results::{Cell, Results};
use crate::analysis::stats::interval::{Interval, nearly_equal};
use crate::model::game::campaign::Loss;
use crate::model::game::ids::{ById, ColumnId, PlanId};
use crate::model::game::{Compare, DAYS_COLUMN, FINISHED_COLUMN};

/// Where a plan stands, with the plans that put it there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Frontier,
    Dominated {
        by: PlanId,
    },
    /// Another costs and does just the same.
    Same {
        twin: PlanId,
    },
    /// Beaten by a mix of the frontier plans on each side.
    Extended {
        cheaper: PlanId,
        dearer: PlanId,
    },
    TooRisky {
        loss: Loss,
        safest: PlanId,
    },
    TooSeldomFinished {
        surest: PlanId,
    },
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Status::Frontier => "frontier",
            Status::Dominated { .. } | Status::Same { .. } => "dominated",
            Status::Extended { .. } => "extended",
            Status::TooRisky { .. } | Status::TooSeldomFinished { .. } => "not_comparable",
        }
    }

    pub fn is_comparable(self) -> bool {
        !matches!(self, Status::TooRisky { .. } | Status::TooSeldomFinished { .. })
    }
}

/// A plan's means. `benefit` is the effect, signed so that more is better.
#[derive(Clone, Copy, Debug)]
pub struct PlanMeans {
    pub cost: f64,
    pub benefit: f64,
    /// By [`Loss`].
    pub losses: [f64; 2],
    pub finished: f64,
    /// How many picks the rules overturn in ten days. Of equal plans, the one with fewest stays.
    pub overturned: u8,
}

/// What the plans are ranked by.
#[derive(Clone, Copy, Debug)]
pub struct Criteria {
    pub compare: Compare,
    /// -1 where less effect is better.
    pub sign: f64,
    /// By [`Loss`].
    pub loss_columns: [Option<ColumnId>; 2],
    pub has_until: bool,
}

impl Criteria {
    pub fn of(results: &Results) -> Option<Self> {
        let game = &results.scenario.game;
        let compare = game.compare?;
        Some(Criteria {
            compare,
            sign: if game.metric_of(compare.effect).lower_is_better { -1.0 } else { 1.0 },
            loss_columns: Loss::ALL.map(|loss| game.loss_column(loss)),
            has_until: game.until.is_some(),
        })
    }

    pub fn points(&self, results: &Results) -> ById<PlanId, PlanMeans> {
        let overturned = |ledger: &Ledger| (10.0 * ledger.overturned()).round() as u8;
        let point = |plan| PlanMeans {
            cost: results.mean(plan, self.compare.cost),
            benefit: self.sign * results.mean(plan, self.compare.effect),
            losses: self
                .loss_columns
                .map(|read| read.map_or(0.0, |column| results.mean(plan, column))),
            finished: results.mean(plan, FINISHED_COLUMN),
            overturned: results.ledgers.get(plan).map_or(0, overturned),
        };
        results.plans().map(point).collect()
    }
}

/// A plan that goes wrong more often than this is never recommended.
pub const MOSTLY: f64 = 0.5;

fn exceeds(a: f64, b: f64) -> bool {
    a > b && !nearly_equal(a, b)
}

/// Each plan's status, and the frontier from its cheapest plan up.
#[derive(Clone, Debug)]
pub struct Ranking {
    pub points: ById<PlanId, PlanMeans>,
    pub statuses: ById<PlanId, Status>,
    pub frontier: Vec<PlanId>,
}

impl Ranking {
    /// By cost and benefit alone, for plans that are known to be safe.
    pub fn of_safe(plans: impl IntoIterator<Item = [f64; 2]>) -> Self {
        let point = |[cost, benefit]: [f64; 2]| PlanMeans {
            cost,
            benefit,
            losses: [0.0; 2],
            finished: 1.0,
            overturned: 0,
        };
        let mut ranking = Ranking::unranked(plans.into_iter().map(point).collect());
        ranking.drop_dominated();
        ranking.drop_extended();
        ranking
    }

    fn unranked(points: ById<PlanId, PlanMeans>) -> Self {
        let statuses = vec![Status::Frontier; points.len()].into();
        Ranking { frontier: points.keys().collect(), points, statuses }
    }

    /// Each plan that is off the frontier only because one just like it is on, and that one.
    pub fn twins_of_best_buys(&self) -> impl Iterator<Item = (PlanId, PlanId)> {
        self.statuses.iter_enumerated().filter_map(|(plan, status)| match *status {
            Status::Same { twin } if self.frontier.contains(&twin) => Some((plan, twin)),
            _ => None,
        })
    }

    /// The worths at which each plan of the frontier gives way to the next.
    pub fn prices(&self) -> Vec<f64> {
        let neighbours = self.frontier.array_windows();
        neighbours.map(|&[cheaper, dearer]| self.price(cheaper, dearer)).collect()
    }

    pub fn new(criteria: &Criteria, points: ById<PlanId, PlanMeans>) -> Self {
        let mut ranking = Ranking::unranked(points);
        let compare = criteria.compare;
        let counted = Loss::ALL
            .into_iter()
            .filter(|&loss| criteria.loss_columns[loss as usize] != Some(compare.effect));
        counted.clone().for_each(|loss| ranking.set_aside(Some(loss), |_| MOSTLY));
        if criteria.has_until && compare.effect == DAYS_COLUMN {
            ranking.set_aside(None, |_| MOSTLY);
        }
        counted.for_each(|loss| ranking.set_aside(Some(loss), |least| least + compare.out_margin));
        if compare.effect != FINISHED_COLUMN {
            ranking.set_aside(None, |least| least + compare.finished_margin);
        }
        ranking.drop_dominated();
        ranking.drop_extended();
        ranking
    }

    /// Drops the plans that too often suffer `loss` or, given None, too often fail to finish.
    /// Otherwise the frontier would recommend a plan that is cheap because the party dies.
    /// `limit` gives the most risk allowed, from the least that any plan runs.
    fn set_aside(&mut self, loss: Option<Loss>, limit: impl Fn(f64) -> f64) {
        let Ranking { points, statuses, frontier } = self;
        let risk = |plan: PlanId| match loss {
            Some(loss) => points[plan].losses[loss as usize],
            None => 1.0 - points[plan].finished,
        };
        let safest = frontier.iter().copied().min_by(|&a, &b| risk(a).total_cmp(&risk(b)));
        let Some(safest) = safest else { return };
        for plan in frontier.extract_if(.., |plan| exceeds(risk(*plan), limit(risk(safest)))) {
            statuses[plan] = match loss {
                Some(loss) => Status::TooRisky { loss, safest },
                None => Status::TooSeldomFinished { surest: safest },
            };
        }
    }

    fn drop_dominated(&mut self) {
        let Ranking { points, statuses, frontier } = self;
        let are_equal = |p: PlanMeans, q: PlanMeans| {
            nearly_equal(p.cost, q.cost) && nearly_equal(p.benefit, q.benefit)
        };
        let dominates = |a: PlanId, b: PlanId| {
            let (p, q) = (points[a], points[b]);
            let is_no_worse = !exceeds(p.cost, q.cost) && !exceeds(q.benefit, p.benefit);
            is_no_worse && ((p.overturned, a) < (q.overturned, b) || !are_equal(p, q))
        };
        let all = frontier.clone();
        let beaten: Vec<PlanId> = frontier
            .extract_if(.., |plan| all.iter().any(|&other| dominates(other, *plan)))
            .collect();
        frontier.sort_by(|&a, &b| points[a].cost.total_cmp(&points[b].cost));
        for plan in beaten {
            let by =
                frontier.iter().rev().chain(&all).copied().find(|&other| dominates(other, plan));
            let by = by.unwrap_or(plan);
            statuses[plan] = if are_equal(points[plan], points[by]) {
                Status::Same { twin: by }
            } else {
                Status::Dominated { by }
            };
        }
    }

    /// Keeps only the convex hull: a mix of its neighbours beats any other plan.
    fn drop_extended(&mut self) {
        let mut hull: Vec<PlanId> = Vec::new();
        for &plan in &self.frontier {
            while let [.., before, last] = hull[..]
                && self.loses_to(last, plan, self.price(before, plan))
            {
                hull.pop();
            }
            hull.push(plan);
        }
        for &plan in self.frontier.iter().filter(|plan| !hull.contains(plan)) {
            let place = hull
                .partition_point(|&kept| self.points[kept].cost < self.points[plan].cost)
                .clamp(1, hull.len() - 1);
            self.statuses[plan] =
                Status::Extended { cheaper: hull[place - 1], dearer: hull[place] };
        }
        self.frontier = hull;
    }

    fn price(&self, cheaper: PlanId, dearer: PlanId) -> f64 {
        let (a, b) = (self.points[cheaper], self.points[dearer]);
        (b.cost - a.cost) / (b.benefit - a.benefit)
    }

    /// Whole totals are compared, since a price is a ratio of small gaps and so magnifies rounding.
    fn loses_to(&self, plan: PlanId, other: PlanId, worth: f64) -> bool {
        let [p, q] = [plan, other].map(|plan| self.points[plan]);
        let size = p.cost.abs() + (worth * p.benefit).abs();
        exceeds(size + (p.cost - q.cost), size + worth * (p.benefit - q.benefit))
    }

    /// Whether it is the best buy when a unit of effect is worth so much. At a tie, both are.
    pub fn is_best(&self, plan: PlanId, worth: f64) -> bool {
        let Some(place) = self.frontier.iter().position(|&other| other == plan) else {
            return false;
        };
        let mut neighbours = self.frontier[place.saturating_sub(1)..].iter().take(3);
        !neighbours.any(|&other| self.loses_to(plan, other, worth))
    }

    pub fn best(&self, worth: f64) -> Option<PlanId> {
        self.frontier.iter().copied().find(|&plan| self.is_best(plan, worth))
    }

    /// Whether every plan that can be compared has the same effect.
    pub fn is_flat(&self) -> bool {
        let mut comparable =
            self.points.iter().zip(&self.statuses).filter(|(_, status)| status.is_comparable());
        comparable.next().is_none_or(|(first, _)| {
            comparable.all(|(point, _)| nearly_equal(point.benefit, first.benefit))
        })
    }
}

/// The move from one frontier plan to the next.
#[derive(Clone, Copy, Debug)]
pub struct Upgrade {
    pub from: PlanId,
    pub to: PlanId,
    pub extra_cost: f64,
    /// Positive when better.
    pub extra_effect: f64,
    pub price: Interval,
}

#[derive(Clone, Debug)]
pub struct Frontier {
    pub criteria: Criteria,
    pub ranking: Ranking,
    pub upgrades: Vec<Upgrade>,
}

impl Frontier {
    pub fn of(results: &Results) -> Option<Self> {
        let criteria = Criteria::of(results)?;
        let ranking = Ranking::new(&criteria, criteria.points(results));
        let neighbours = ranking.frontier.array_windows();
        let upgrades =
            neighbours.map(|&[from, to]| upgrade(results, &criteria, from, to)).collect();
        Some(Frontier { criteria, ranking, upgrades })
    }

    pub fn upgrade_to(&self, plan: PlanId) -> Option<&Upgrade> {
        self.upgrades.iter().find(|upgrade| upgrade.to == plan)
    }
}

fn upgrade(results: &Results, criteria: &Criteria, from: PlanId, to: PlanId) -> Upgrade {
    let extra = |column, sign: f64| {
        let (new, old) = (Cell { plan: to, column }, Cell { plan: from, column });
        (sign * results.difference(new, results, old).mean, [(new, sign), (old, -sign)])
    };
    let ((cost, costs), (effect, effects)) =
        (extra(criteria.compare.cost, 1.0), extra(criteria.compare.effect, criteria.sign));
    let covariance = |left, right| results.covariance_of_sums(left, right);
    let spread =
        [covariance(&costs, &costs), covariance(&costs, &effects), covariance(&effects, &effects)];
    let price = results.confidence.around_ratio(cost, effect, spread);
    Upgrade { from, to, extra_cost: cost, extra_effect: effect, price }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rank(points: &[(f64, f64, f64, f64)]) -> Ranking {
        let compare = Compare {
            cost: ColumnId(9),
            effect: ColumnId(0),
            out_margin: 0.01,
            finished_margin: 0.1,
        };
        let points = points.iter().map(|&(cost, benefit, out, finished)| PlanMeans {
            cost,
            benefit,
            losses: [0.0, out],
            finished,
            overturned: 0,
        });
        Ranking::new(
            &Criteria {
                compare,
                sign: 1.0,
                loss_columns: [None, Some(ColumnId(2))],
                has_until: true,
            },
            points.collect(),
        )
    }

    #[test]
    fn each_plan_gets_its_status_and_the_first_of_a_tie_stays() {
        let ranking = rank(&[
            (10.0, 1.0, 0.0, 1.0),
            (10.0, 1.0, 0.0, 1.0),
            (20.0, 1.5, 0.0, 1.0),
            (30.0, 5.0, 0.0, 1.0),
            (40.0, 4.0, 0.0, 1.0),
            (0.0, 9.0, 0.02, 1.0),
            (0.0, 9.0, 0.0, 0.8),
        ]);
        let names: Vec<_> = ranking.statuses.iter().map(|status| status.name()).collect();
        assert_eq!(
            names,
            [
                "frontier",
                "dominated",
                "extended",
                "frontier",
                "dominated",
                "not_comparable",
                "not_comparable"
            ]
        );
        assert_eq!(
            [4.0, 6.0].map(|worth| ranking.best(worth)),
            [0, 3].map(|plan| Some(PlanId(plan)))
        );
    }

    #[test]
    fn the_least_bad_of_plans_that_mostly_fail_is_not_recommended() {
        assert!(rank(&[(1.0, 1.0, 0.6, 1.0), (2.0, 2.0, 0.0, 0.4)]).frontier.is_empty());
        assert_eq!(rank(&[(1.0, 1.0, 0.2, 0.8), (2.0, 2.0, 0.0, 0.4)]).frontier, [PlanId(0)]);
    }

    #[test]
    fn a_plan_exactly_on_a_margin_or_a_line_is_kept() {
        let ranking = rank(&[(1.0, 1.0, 0.01, 0.9), (2.0, 2.0, 0.0, 1.0), (3.0, 3.0, 0.0, 1.0)]);
        assert_eq!(ranking.frontier, [0, 1, 2].map(PlanId));
    }
}
