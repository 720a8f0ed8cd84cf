//! Searches, and measures what was found beside the plans that were typed.

use std::sync::Arc;

use super::found::{Found, measure_found};
use super::rivals::Rivals;
use super::settled;
use crate::analysis::advice::standing::Standing;
use crate::analysis::judging::appraisal::{Appraisal, Role};
use crate::analysis::judging::goal::Goal;
use crate::analysis::results::Results;
use crate::language::diagnostic::{Error, Result, map_all};
use crate::model::game::ids::{ChoiceId, PlanId};
use crate::model::game::intent::Rung;
use crate::model::scenario::Scenario;
use crate::study::advice::rank;
use crate::study::play::{Progress, each};
use crate::study::search::{CostlyHabit, Expertise, Explorer, Ladder, Portrait, Question};

#[derive(Debug)]
pub struct BestPlay {
    /// As it was given.
    pub scenario: Arc<Scenario>,
    pub question: Question,
    /// The plans typed, and then those found.
    pub standing: Standing,
    /// From the cheapest.
    pub found: Vec<Found>,
    pub rivals: Rivals,
    pub appraisals: Vec<Appraisal>,
    /// These two have one for each goal at which options are judged.
    pub ladders: Vec<Ladder>,
    pub portraits: Vec<Portrait>,
    pub habits: Vec<CostlyHabit>,
    /// How the rules failed under some plan that was passed over.
    pub failure: Option<Error>,
}

pub fn optimize(
    scenario: Arc<Scenario>,
    question: Question,
    progress: &dyn Progress,
) -> Result<BestPlay> {
    let mut explorer = Explorer::new(scenario.clone(), question.clone(), progress)?;
    let goals = explorer.survey(true)?;
    let report = |explorer: &mut Explorer, appraisals: &[Appraisal]| -> Result<()> {
        let plans = map_all(&goals, |&goal| Ok((goal, explorer.best(goal)?)))?;
        progress.settled(&settled::page(&scenario, &plans, appraisals));
        Ok(())
    };
    report(&mut explorer, &[])?;
    let mut experts = explorer.train(&goals)?;
    let routines = map_all(&experts, |expertise| explorer.routine_plan(expertise))?;
    goals.iter().try_for_each(|&goal| explorer.check_wants(goal))?;
    let (offers, mut appraisals) =
        (if question.has_verdicts { explorer.offers() } else { Vec::new() }, Vec::new());
    for expertise in &mut experts {
        report(&mut explorer, &appraisals)?;
        appraisals.extend(explorer.appraise(expertise, &offers, &offers)?);
    }
    report(&mut explorer, &appraisals)?;

    progress.stage("Measuring the plans found");
    let (results, found, rivals) =
        measure_found(&mut explorer, &scenario, &question, &goals, progress)?;
    let best_at = |goal: Goal| {
        found
            .iter()
            .min_by(|a, b| goal.loss(&results, a.plan).total_cmp(&goal.loss(&results, b.plan)))
    };
    for appraisal in &mut appraisals {
        // What the plan shown picks is of use to good play, even if the expert does without it.
        appraisal.is_usable |=
            best_at(appraisal.goal).is_some_and(|best| best.picks(appraisal.offer));
    }
    progress.stage("Comparing weaker players with the expert");
    let mut ladders = Vec::new();
    for (expertise, routine) in experts.iter().zip(routines) {
        let Some(best) = best_at(expertise.goal) else { continue };
        let mut ladder =
            explorer.ladder(expertise, routine, results.scenario.plans[best.plan].clone())?;
        ladder.align(expertise.goal.figure(&results, best.plan));
        ladders.push(ladder);
    }
    let portraits =
        each(&experts, |it| explorer.portrait(it, &choices_that_matter(&appraisals, it.goal)))?;
    progress.stage("Looking for your plans' costliest habits");
    let is_studied = |&plan: &PlanId| {
        question.has_verdicts && scenario.has_typed_plans() && explorer.unfairness(plan).is_none()
    };
    let habits = each(scenario.plans.keys().filter(is_studied), |plan| {
        explorer.costliest_habits(suited_to(&experts, &ladders, &results, plan), plan)
    })?;
    let mut standing = rank(results, progress)?;
    standing.found = found.iter().map(|found| found.plan).collect();
    let cost = scenario.game.compare.map(|compare| compare.cost);
    standing.ignores_cost = found.iter().all(|it| Some(it.goal.column(&scenario.game)) != cost);
    let (habits, failure) = (habits.into_iter().flatten().collect(), explorer.failure());
    Ok(BestPlay {
        scenario,
        question,
        standing,
        found,
        rivals,
        appraisals,
        ladders,
        portraits,
        habits,
        failure,
    })
}

/// The choices in which the expert has something to decide, or a role to give out.
fn choices_that_matter(appraisals: &[Appraisal], goal: Goal) -> Vec<ChoiceId> {
    let matters =
        |it: &&Appraisal| it.goal == goal && matches!(it.role(), Role::Situational | Role::Fixed);
    let mut choices: Vec<ChoiceId> =
        appraisals.iter().filter(matters).map(|it| it.offer.choice).collect();
    choices.dedup();
    choices
}

/// A plan is criticised at the worth that suits it best, where it is nearest to the expert.
fn suited_to<'a>(
    experts: &'a [Expertise],
    ladders: &[Ladder],
    results: &Results,
    plan: PlanId,
) -> &'a Expertise {
    let distance = |ladder: &Ladder| {
        let (goal, own) = (ladder.goal, ladder.goal.loss(results, plan));
        let expert =
            ladder.of(Rung::Expert).map_or(own, |expert| goal.sign() * expert.figure.value);
        (own - expert) / own.abs().max(expert.abs())
    };
    let nearest =
        ladders.iter().zip(experts).min_by(|a, b| distance(a.0).total_cmp(&distance(b.0)));
    nearest.map_or(&experts[0], |(_, expertise)| expertise)
}
