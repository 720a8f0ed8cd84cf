//! Runs just the search that some intents need: verdicts on their options, and rungs that they
//! name.

use std::sync::Arc;

use super::ladder::play_rungs;
use super::scout::Scout;
use crate::analysis::judging::goal::Goal;
use crate::analysis::judging::judge::Findings;
use crate::language::diagnostic::Result;
use crate::model::game::ids::Offer;
use crate::model::game::intent::{Claim, Rung};
use crate::model::scenario::{Intent, Scenario};
use crate::study::play::Progress;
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
        self.findings_and_scouts(goals, intents).map(|(findings, _)| findings)
    }

    /// Also gives a [`Scout`] for each goal, which estimates the same verdicts at other prices.
    pub fn findings_and_scouts(
        &mut self,
        goals: &[Goal],
        intents: &[Intent],
    ) -> Result<(Findings, Vec<Scout>)> {
        let offers_of = |is_wanted: &dyn Fn(&Claim) -> bool| {
            let leaves = intents.iter().flat_map(|intent| intent.claim.leaves());
            let mut offers: Vec<Offer> =
                leaves.filter(|it| is_wanted(it)).flat_map(Claim::offers).collect();
            offers.sort();
            offers.dedup();
            offers
        };
        let always_forces = self.evaluator.question.always_forces;
        let (to_ban, to_force) = (
            offers_of(&|_| true),
            offers_of(&|it| always_forces || !matches!(it, Claim::Needed(_))),
        );
        let (scenario, mut findings, mut scouts) =
            (self.evaluator.scenario.clone(), Findings::default(), Vec::new());
        for mut expertise in self.train(goals)? {
            let (appraisals, mut rungs) =
                (self.appraise(&mut expertise, &to_ban, &to_force)?, None);
            if intents.iter().any(|intent| intent.claim.names_a_rung()) {
                let routine = self.routine_plan(&expertise)?;
                if routine.is_none() {
                    refuse_habit(intents)?;
                }
                let best = self.best_plan(expertise.goal)?.0;
                let plans = self.rungs(&expertise, routine.unwrap_or(best.clone()), best);
                rungs = Some(plans.clone());
                let (runs, progress) =
                    (expertise.fresh_runs(scenario.runs), self.evaluator.progress);
                findings.ladders.push(play_rungs(&scenario, intents, plans, runs, progress)?);
            }
            scouts.push(Scout::new(&self.evaluator, expertise, intents, &appraisals, rungs));
            findings.appraisals.extend(appraisals);
        }
        Ok((findings, scouts))
    }
}

/// Fails if an intent names `habit`, for a game that has no such player.
fn refuse_habit(intents: &[Intent]) -> Result<()> {
    let names_habit = |intent: &&Intent| {
        intent.claim.measures().into_iter().any(|it| Rung::of(it.plan) == Some(Rung::Habit))
    };
    intents.iter().find(names_habit).map_or(Ok(()), |intent| {
        Err(intent
            .at
            .error("`habit` cannot be measured: the rules fail under every fixed routine tried")
            .help("run a plan with no conditions to see where they fail, or remove this intent"))
    })
}
