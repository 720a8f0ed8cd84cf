//! Finds the risks that must be told with a recommendation, whichever command makes it.

use super::standing::Standing;
use crate::analysis::audit::income;
use crate::analysis::audit::ledger::Uptake;
use crate::analysis::audit::unmet::UnmetCondition;
use crate::analysis::judging::judge::Findings;
use crate::analysis::ranking::frontier::{Frontier, Ranking};
use crate::analysis::results::{Cell, Results};
use crate::model::game::campaign::Loss;
use crate::model::game::ids::{ChoiceId, ColumnId, OptionId, PlanId};

/// From these chances on, a loss and not finishing are worth a warning.
const LOSS: f64 = 0.01;
pub const UNFINISHED: f64 = 0.05;
/// The share of days beyond which a plan was not played as it was written.
const SWAPPED: f64 = 0.1;

#[derive(Clone, Debug)]
pub enum Risk {
    Loss(Loss, Vec<PlanId>),
    Unfinished(Vec<PlanId>),
    /// Recommended plans that are much worse than `safest` in a chance that is better lower.
    Unranked {
        column: ColumnId,
        plans: Vec<PlanId>,
        safest: PlanId,
    },
    Swap {
        plan: PlanId,
        choice: ChoiceId,
        option: OptionId,
        uptake: Uptake,
        instead: OptionId,
    },
    Stuck(PlanId, Vec<UnmetCondition>),
    Income(Vec<(PlanId, f64)>),
    /// The plans that become a best buy over another horizon, and those that cease to be.
    Horizon {
        days: u32,
        joining: Vec<PlanId>,
        leaving: Vec<PlanId>,
    },
}

/// The gravest first. With a `worth`, another horizon matters only if it changes that best buy.
pub fn risks(standing: &Standing, worth: Option<f64>) -> Vec<Risk> {
    let (results, recommended) = (&standing.results, standing.recommended());
    let game = &results.scenario.game;
    let among = |is_risky: &dyn Fn(PlanId) -> bool| {
        let plans: Vec<PlanId> =
            recommended.iter().copied().filter(|&plan| is_risky(plan)).collect();
        (!plans.is_empty()).then_some(plans)
    };
    let losses = Loss::ALL.into_iter().filter_map(|loss| {
        let column = game.loss_column(loss)?;
        Some(Risk::Loss(loss, among(&|plan| results.mean(plan, column) >= LOSS)?))
    });
    let unfinished = among(&|plan| results.cut_off(plan) >= UNFINISHED);
    let is_weighed = |column: &ColumnId| {
        game.headline_columns().contains(column) || !results.columns.contains(column)
    };
    let unranked = game.risk_columns().filter(|it| !is_weighed(it)).filter_map(|column| {
        let rank = |plan: PlanId| (!standing.is_comparable(plan), results.mean(plan, column));
        let by_rank = |a: &PlanId, b: &PlanId| rank(*a).partial_cmp(&rank(*b)).unwrap_or(a.cmp(b));
        let safest = results.plans().min_by(by_rank).filter(|_| standing.frontier.is_some())?;
        let plans = among(&|plan| is_much_worse(results, column, plan, safest))?;
        Some(Risk::Unranked { column, plans, safest })
    });
    let stuck = standing.unmet.iter().map(|(plan, all)| Risk::Stuck(*plan, all.clone()));
    losses
        .chain(unfinished.map(Risk::Unfinished))
        .chain(unranked)
        .chain(swaps_worth_telling(standing))
        .chain(stuck)
        .chain(uncounted_income(standing).filter(|_| !standing.ignores_cost))
        .chain(standing.horizons.iter().filter_map(|other| horizon(standing, other, worth)))
        .collect()
}

/// Ten points worse, or a point worse and twice as likely, and in either case beyond luck.
fn is_much_worse(results: &Results, column: ColumnId, plan: PlanId, other: PlanId) -> bool {
    let [own, other] = [plan, other].map(|plan| results.interval(Cell { plan, column }));
    let gap = own.value - other.value;
    own.low > other.high && (gap >= 0.1 || gap >= other.value.max(0.01))
}

/// A default that the designer never picked is no news.
fn swaps_worth_telling(standing: &Standing) -> impl Iterator<Item = Risk> {
    let results = &standing.results;
    standing.subjects().flat_map(|plan| swaps(results, plan)).filter(|swap| {
        matches!(*swap, Risk::Swap { plan, choice, option, .. } if results.scenario.plans[plan].rows.names(choice, option))
    })
}

fn swaps(results: &Results, plan: PlanId) -> Vec<Risk> {
    let of_choice = |(choice, options): (usize, &Vec<Uptake>)| {
        let overturned = |&option: &usize| options[option].overturned;
        let option = (0..options.len()).max_by(|a, b| overturned(a).total_cmp(&overturned(b)))?;
        let instead = Uptake::stand_in(options)?;
        (options.iter().map(|it| it.overturned).sum::<f64>() > SWAPPED).then(|| Risk::Swap {
            plan,
            choice: ChoiceId(choice),
            option: OptionId(option),
            uptake: options[option],
            instead,
        })
    };
    let picks =
        results.ledgers.get(plan).into_iter().flat_map(|ledger| ledger.picks.iter().enumerate());
    picks.filter_map(of_choice).collect()
}

/// What every plan earns alike cannot change their order.
fn uncounted_income(standing: &Standing) -> Option<Risk> {
    const NOTICEABLE: f64 = 0.05;
    let results = &standing.results;
    let game = &results.scenario.game;
    let (cost, purses) = (game.compare?.cost, income::purses(game));
    let earned = results.ledgers.iter_enumerated();
    let mut earned: Vec<_> =
        earned.map(|(plan, it)| (plan, income::earned(game, &purses, it))).collect();
    let amounts = || earned.iter().map(|(_, amount)| *amount);
    let (least, most) = (amounts().fold(f64::INFINITY, f64::min), amounts().fold(0.0, f64::max));
    earned.retain(|&(plan, amount)| amount > NOTICEABLE * results.mean(plan, cost).abs());
    earned.retain(|(plan, _)| standing.subjects().any(|subject| subject == *plan));
    let is_alike = results.plan_count() > 1 && most - least <= NOTICEABLE * most;
    (!earned.is_empty() && !is_alike).then_some(Risk::Income(earned))
}

fn horizon(
    standing: &Standing,
    (days, other): &(u32, Results),
    worth: Option<f64>,
) -> Option<Risk> {
    // The bootstrap is costly, so it is skipped when the same plans lead.
    let leaders = |ranking: &Ranking| {
        worth.map_or(ranking.frontier.clone(), |worth| Vec::from_iter(ranking.best(worth)))
    };
    if leaders(&standing.frontier.as_ref()?.ranking) == leaders(&Frontier::of(other)?.ranking) {
        return None;
    }
    let other = &Standing::of(other.clone(), &Findings::default());
    let best =
        |side: &Standing| worth.map_or_else(|| side.recommended(), |worth| side.best_at(worth));
    let is_sure = |plan: &PlanId| {
        worth.is_some() || !(standing.doubtful.contains(plan) || other.doubtful.contains(plan))
    };
    let (usual, then) = (best(standing), best(other));
    let only_in = |these: &[PlanId], those: &[PlanId]| -> Vec<PlanId> {
        these.iter().copied().filter(|plan| !those.contains(plan) && is_sure(plan)).collect()
    };
    let (joining, leaving) = (only_in(&then, &usual), only_in(&usual, &then));
    let moved = joining.len() + leaving.len();
    // At one worth, the best buy has changed only if no contender is left in common.
    let is_changed = moved > 0 && (worth.is_none() || moved == then.len() + usual.len());
    is_changed.then_some(Risk::Horizon { days: *days, joining, leaving })
}
