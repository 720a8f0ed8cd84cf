//! Ranks the plans of a finished run, and does the extra simulation that advice about them needs.

use super::play::{Progress, each, looked_at, over, unmet_conditions, with_ledgers};
use super::search::findings_for;
use crate::analysis::advice::risk::UNFINISHED;
use crate::analysis::advice::standing::Standing;
use crate::analysis::results::Results;
use crate::language::diagnostic::Result;
use crate::model::game::ids::PlanId;

/// Enough runs to see any effect that is large enough to mention.
const RUNS: u64 = 8_192;
const MOST_STUCK: usize = 4;

/// The ranking, with what the plans really did, and a search if an intent takes one.
pub fn rank(results: Results, progress: &dyn Progress) -> Result<Standing> {
    let findings = findings_for(&results.scenario, progress)?;
    Ok(Standing::of(with_ledgers(results)?, &findings))
}

/// As [`rank`], and also why parties do not finish, and what another horizon would change.
pub fn advise(results: Results, progress: &dyn Progress) -> Result<Standing> {
    let mut standing = rank(results, progress)?;
    let (results, scenario) = (&standing.results, standing.results.scenario.clone());
    let (game, runs) =
        (&scenario.game, looked_at(&scenario, results.runs().unwrap_or(RUNS).min(RUNS)));
    // Only a single downtime can be cut short, to see what it lacked.
    let is_plain = !game.is_campaign() && game.lost.is_none();
    let is_stuck = |plan: &PlanId| is_plain && results.cut_off(*plan) >= UNFINISHED;
    let (mut stuck, recommended) =
        (results.plans().filter(is_stuck).collect::<Vec<_>>(), standing.recommended());
    stuck.sort_by_key(|plan| !recommended.contains(plan));
    stuck.truncate(MOST_STUCK);
    let stuck = each(stuck, |plan| {
        Ok(unmet_conditions(&scenario.plans[plan], scenario.seed, runs).map(|all| (plan, all)))
    })?;
    standing.unmet = stuck.into_iter().flatten().collect();
    if game.compare.is_some() && scenario.plans.len() > 1 && game.days > 1 {
        standing.horizons = over_other_horizons(&standing.results, runs);
    }
    Ok(standing)
}

fn over_other_horizons(usual: &Results, runs: u64) -> Vec<(u32, Results)> {
    let horizons = [usual.scenario.game.days / 2, usual.scenario.game.days * 2];
    // The rules may fail at one of these lengths. That is no error, so keep whichever works.
    over(usual, &horizons, runs).unwrap_or_else(|_| {
        horizons.into_iter().flat_map(|days| over(usual, &[days], runs)).flatten().collect()
    })
}
