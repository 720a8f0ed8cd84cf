//! Compares plans on the scenario's own dice. The search trains on other rolls, so its overfitting
//! does not flatter the result.

use std::sync::Arc;

use crate::analysis::judging::goal::Goal;
use crate::analysis::stats::interval::Interval;
use crate::language::diagnostic::Result;
use crate::model::game::ids::PlanId;
use crate::model::game::plan::Plan;
use crate::model::scenario::Scenario;
use crate::study::play::{Progress, Wanted, play_one};

/// For each goal and pair of indices into `plans`: how much worse the first does than the second.
/// Only the first goal's columns are asked for, so the other goals must need no more.
pub fn regrets(
    scenario: &Scenario,
    plans: Vec<Plan>,
    pairs: &[(Goal, [usize; 2])],
    runs: u64,
    progress: &dyn Progress,
) -> Result<Vec<Interval>> {
    let Some((any, _)) = pairs.first() else { return Ok(Vec::new()) };
    let game = &scenario.game;
    progress.expect(runs.saturating_mul(plans.len() as u64));
    let pairs_of = |(goal, plans): &(Goal, [usize; 2])| goal.pairs(game, plans.map(PlanId));
    let wanted = Wanted {
        pairs: pairs.iter().flat_map(pairs_of).collect(),
        ..Wanted::searched(Arc::new(scenario.with_plans(plans)), *any)
    };
    let results = play_one(wanted, runs, progress)?;
    let regret = |&(goal, [a, b]): &(Goal, [usize; 2])| goal.regret(&results, PlanId(a), PlanId(b));
    Ok(pairs.iter().map(regret).collect())
}
