//! Measures plans on the scenario's own dice, which the search has never seen.

use std::sync::Arc;

use crate::analysis::judging::goal::Goal;
use crate::analysis::results::ReadColumns;
use crate::analysis::stats::interval::Interval;
use crate::language::diagnostic::Result;
use crate::model::game::ids::PlanId;
use crate::model::game::plan::Plan;
use crate::model::scenario::Scenario;
use crate::study::play::{Progress, Wanted, play_one};

/// For each goal and pair of places among `plans`: how much worse the first does than the second.
pub fn regrets(
    scenario: &Scenario,
    plans: Vec<Plan>,
    pairs: &[(Goal, [usize; 2])],
    progress: &dyn Progress,
) -> Result<Vec<Interval>> {
    let Some((any, _)) = pairs.first() else { return Ok(Vec::new()) };
    let game = &scenario.game;
    progress.expect(scenario.runs.saturating_mul(plans.len() as u64));
    let wanted = Wanted {
        scenario: Arc::new(scenario.with_plans(plans)),
        columns: ReadColumns::new(
            game,
            any.terms(game).into_iter().map(|(column, _)| column).collect(),
        ),
        pairs: pairs.iter().flat_map(|(goal, plans)| goal.pairs(game, plans.map(PlanId))).collect(),
        context: Some("this plan was made by the search".into()),
    };
    let results = play_one(wanted, scenario.runs, progress)?;
    Ok(pairs
        .iter()
        .map(|&(goal, [plan, other])| goal.regret(&results, PlanId(plan), PlanId(other)))
        .collect())
}
