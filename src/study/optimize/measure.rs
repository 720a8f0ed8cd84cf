//! Searches, and measures what was found beside the plans that were typed.

use std::sync::Arc;

use super::rows::{FoundRow, weigh};
use crate::analysis::advice::standing::Standing;
use crate::analysis::judging::appraisal::Appraisal;
use crate::analysis::judging::goal::Goal;
use crate::analysis::judging::judge::{Judge, Judgement};
use crate::analysis::judging::verdict::Verdict;
use crate::analysis::ranking::frontier::Ranking;
use crate::analysis::results::Results;
use crate::answer::page::Page;
use crate::answer::{options, premises};
use crate::language::diagnostic::{Error, Result};
use crate::language::text::fold;
use crate::model::game::ids::PlanId;
use crate::model::game::written::{self, WrittenRow};
use crate::model::scenario::{Intent, Scenario};
use crate::study::advice::rank;
use crate::study::play::{Progress, Wanted, play_one};
use crate::study::search::{Explorer, Question, Solved};

#[derive(Debug)]
pub struct BestPlay {
    /// As it was given.
    pub scenario: Arc<Scenario>,
    pub question: Question,
    /// The plans typed, and then those found.
    pub standing: Standing,
    /// From the cheapest.
    pub found: Vec<Found>,
    /// The typed plans that keep to the same bans, limits and conditions.
    pub rivals: Vec<PlanId>,
    pub appraisals: Vec<Appraisal>,
    /// How the rules failed under some plan that was passed over.
    pub failure: Option<Error>,
}

#[derive(Debug)]
pub struct Found {
    pub plan: PlanId,
    pub rows: Vec<FoundRow>,
    /// The worths between which it is the best, where it has a neighbour on that side.
    pub edges: [Option<f64>; 2],
    /// On a frontier, the worth midway between its `edges`.
    pub goal: Goal,
    /// The best of the rivals.
    pub versus: Option<PlanId>,
    pub solved: Option<Solved>,
    pub wants: Vec<Judgement>,
}

pub fn optimize(
    scenario: Arc<Scenario>,
    question: Question,
    progress: &dyn Progress,
) -> Result<BestPlay> {
    let mut explorer = Explorer::new(scenario.clone(), question.clone(), progress)?;
    let goals = explorer.survey(true)?;
    let offers = if question.has_verdicts { explorer.offers() } else { Vec::new() };
    let appraisals = explorer.appraise(&goals, &offers)?;
    let mut plans = match question.goal {
        Some(goal) => vec![explorer.best(goal)?],
        None => explorer.frontier(&goals)?,
    };
    let mut finding = vec!["The plans found are yet to be measured.".to_owned()];
    finding.extend(options::sentences(&scenario.game, &appraisals));
    progress.settled(&Page { finding, ..premises::page_of(&scenario) });
    progress.stage("Measuring the plans found");
    let mut results = beside_typed(&scenario, &question, &plans, progress)?;
    let is_rival = |&plan: &PlanId| {
        explorer.is_fair(&results, plan)
            && judge(&results, &question, plan).iter().all(|it| it.verdict != Verdict::Fails)
    };
    let rivals: Vec<PlanId> = scenario.plans.keys().filter(is_rival).collect();
    let kept = best_of(&results, &question, &rivals, &plans);
    if kept != plans {
        results = beside_typed(&scenario, &question, &kept, progress)?;
        plans = kept;
    }
    let ids: Vec<PlanId> = results.plans().skip(scenario.plans.len()).collect();
    let prices = if ids.len() > 1 { hull(&results, &ids).prices() } else { Vec::new() };
    let edges =
        |place: usize| [place.checked_sub(1), Some(place)].map(|it| prices.get(it?).copied());
    let goal_of = |place| match (question.goal, edges(place)) {
        (Some(goal), _) => goal,
        (None, [low, Some(high)]) => Goal::Worth(f64::midpoint(low.unwrap_or(0.0), high)),
        (None, [Some(low), None]) => Goal::Worth(2.0 * low),
        (None, [None, None]) => goals[goals.len() / 2],
    };
    let aimed: Vec<_> =
        plans.into_iter().enumerate().map(|(place, rows)| (goal_of(place), rows)).collect();
    let weighed = weigh(&scenario, &aimed, |offer| explorer.is_forbidden(offer), progress)?;
    explorer.solve_ahead(&Vec::from_iter((0..ids.len()).map(goal_of)), &[]);
    let found = weighed.into_iter().zip(&ids).enumerate().map(|(place, (rows, &plan))| {
        let goal = goal_of(place);
        let versus = least_loss(&results, goal, &rivals);
        let (solved, wants) = (explorer.solved(goal, None), judge(&results, &question, plan));
        Found { plan, rows, edges: edges(place), goal, versus, solved, wants }
    });
    let found = found.collect();
    let mut standing = rank(results, progress)?;
    standing.found = ids;
    let failure = explorer.failure();
    Ok(BestPlay { scenario, question, standing, found, rivals, appraisals, failure })
}

fn least_loss(results: &Results, goal: Goal, plans: &[PlanId]) -> Option<PlanId> {
    plans.iter().copied().min_by(|&a, &b| goal.loss(results, a).total_cmp(&goal.loss(results, b)))
}

fn judge(results: &Results, question: &Question, plan: PlanId) -> Vec<Judgement> {
    let about = |want: &Intent| Intent { claim: want.claim.about(plan), at: want.at.clone() };
    question.wants.iter().map(|want| Judge::new(results, 1).judge(&about(want))).collect()
}

/// The frontier of `plans`: the convex hull of their costs and benefits.
pub fn hull(results: &Results, plans: &[PlanId]) -> Ranking {
    let point = |&plan: &PlanId| {
        let [cost, both] = [0.0, 1.0].map(|worth| Goal::Worth(worth).loss(results, plan));
        [cost, cost - both]
    };
    Ranking::of_safe(plans.iter().map(point))
}

/// The plans to report. A typed plan may beat those found on the scenario's dice, and then it takes
/// their place.
fn best_of(
    results: &Results,
    question: &Question,
    rivals: &[PlanId],
    found: &[Vec<WrittenRow>],
) -> Vec<Vec<WrittenRow>> {
    let plans = &results.scenario.plans;
    let typed = plans.len() - found.len();
    let fits =
        |plan: &&PlanId| question.rows.is_none_or(|most| plans[**plan].rows.labels.len() <= most);
    let all: Vec<PlanId> =
        results.plans().skip(typed).chain(rivals.iter().filter(fits).copied()).collect();
    let kept: Vec<PlanId> = match question.goal {
        None => hull(results, &all).frontier.iter().map(|place| all[place.0]).collect(),
        Some(goal) => Vec::from_iter(least_loss(results, goal, &all)),
    };
    let rows = |plan: PlanId| match plan.0.checked_sub(typed) {
        Some(place) => found[place].clone(),
        None => WrittenRow::all_of(&plans[plan].rows),
    };
    kept.into_iter().map(rows).collect()
}

fn beside_typed(
    scenario: &Scenario,
    question: &Question,
    found: &[Vec<WrittenRow>],
    progress: &dyn Progress,
) -> Result<Results> {
    let (game, goal) = (&scenario.game, question.any_goal());
    let mut plans = scenario.plans.raw.clone();
    for (name, rows) in names(scenario, question, found.len()).iter().zip(found) {
        plans.push(scenario.read_plan(name, &written::to_json(game, rows))?);
    }
    progress.expect(scenario.runs.saturating_mul(plans.len() as u64));
    let all = Arc::new(scenario.with_plans(plans));
    let mut wanted = Wanted::advised(all.clone(), &question.wants, &[goal.column(game)]);
    for own in all.plans.keys().skip(scenario.plans.len()) {
        wanted.pairs.extend(scenario.plans.keys().flat_map(|typed| goal.pairs(game, [own, typed])));
    }
    play_one(wanted, scenario.runs, progress)
}

/// `best`, or `best 1`, `best 2` and so on, unless a typed plan has such a name.
fn names(scenario: &Scenario, question: &Question, count: usize) -> Vec<String> {
    let is_taken = |name: &String| {
        scenario
            .plans
            .iter()
            .any(|plan| fold(plan.name.written()).replace(['_', '-'], " ") == *name)
    };
    let mut stem = "best".to_owned();
    loop {
        let name = |number| {
            if question.goal.is_some() { stem.clone() } else { format!("{stem} {number}") }
        };
        let names: Vec<String> = (1..=count).map(name).collect();
        if !names.iter().any(is_taken) {
            return names;
        }
        stem.insert_str(0, "new ");
    }
}
