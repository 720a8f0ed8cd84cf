//! Searches for as much as some intents need: verdicts on their options, and the players they name.

use std::sync::Arc;

use crate::analysis::judging::goal::Goal;
use crate::analysis::judging::judge::Findings;
use crate::language::diagnostic::Result;
use crate::model::game::ids::Offer;
use crate::model::scenario::{Intent, Scenario};
use crate::study::play::{Progress, Wanted, play_one};
use crate::study::search::explorer::Explorer;
use crate::study::search::question::Question;

/// What the scenario's own search finds. Empty if no intent takes a search.
pub fn findings_for(scenario: &Arc<Scenario>, progress: &dyn Progress) -> Result<Findings> {
    if !scenario.intents.iter().any(|intent| intent.claim.takes_a_search()) {
        return Ok(Findings::default());
    }
    let mut explorer = Explorer::new(scenario.clone(), Question::for_intents(scenario), progress)?;
    let goals = explorer.survey(false)?;
    explorer.findings(&goals, &scenario.intents)
}

impl Explorer<'_> {
    pub fn findings(&mut self, goals: &[Goal], intents: &[Intent]) -> Result<Findings> {
        let mut offers: Vec<Offer> =
            intents.iter().flat_map(|intent| intent.claim.offers()).collect();
        offers.sort();
        offers.dedup();
        let (scenario, mut findings) = (self.evaluator.scenario.clone(), Findings::default());
        let of_players = intents.iter().filter(|intent| intent.claim.names_a_rung());
        let of_players: Vec<Intent> = of_players
            .map(|it| Intent {
                claim: it.claim.with_rungs_after(scenario.plans.len()),
                ..it.clone()
            })
            .collect();
        for mut expertise in self.train(goals)? {
            findings.appraisals.extend(self.appraise(&mut expertise, &offers)?);
            if of_players.is_empty() {
                continue;
            }
            let habit = self.habit(&expertise)?;
            let best = self.best_plan(expertise.goal)?.0;
            let rungs = self.rungs(&expertise, habit.unwrap_or(best.clone()), best);
            let all = Arc::new(scenario.with_plans([&scenario.plans.raw[..], &rungs].concat()));
            let (runs, progress) = (expertise.fresh_runs(scenario.runs), self.evaluator.progress);
            progress.expect(runs * all.plans.len() as u64);
            findings.ladders.push(play_one(Wanted::judged(all, &of_players, &[]), runs, progress)?);
        }
        Ok(findings)
    }
}
