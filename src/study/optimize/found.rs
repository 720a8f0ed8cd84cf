//! Measures the plans found beside those typed, on the scenario's dice, and settles which to show.

use std::sync::Arc;

use super::rivals::{Rivals, least_loss};
use super::rows::{FoundRow, Weighed, weigh};
use crate::analysis::judging::goal::Goal;
use crate::analysis::judging::judge::Judgement;
use crate::analysis::ranking::frontier::Ranking;
use crate::analysis::results::Results;
use crate::language::diagnostic::{Result, map_all};
use crate::language::text::fold;
use crate::model::game::ids::{Offer, OptionId, PlanId};
use crate::model::game::written::{self, WrittenRow};
use crate::model::scenario::Scenario;
use crate::study::play::{Progress, Wanted, play_one};
use crate::study::search::{Explorer, Question, Solved};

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

impl Found {
    pub fn picks(&self, offer: Offer) -> bool {
        let named = || self.rows.iter().flat_map(|row| &row.written.picks);
        // A choice that no row names always gets its first option.
        named().any(|&pick| pick == offer)
            || (offer.option == OptionId(0) && named().all(|pick| pick.choice != offer.choice))
    }
}

/// Gives the results of the plans typed and then of those found, which come from the cheapest.
pub fn measure_found(
    explorer: &mut Explorer,
    scenario: &Scenario,
    question: &Question,
    goals: &[Goal],
    progress: &dyn Progress,
) -> Result<(Results, Vec<Found>, Rivals)> {
    let mut plans = match question.goal {
        Some(goal) => vec![explorer.best(goal)?],
        None => explorer.frontier(goals)?,
    };
    let mut results = beside_typed(scenario, question, &plans, progress)?;
    let rivals = Rivals::of(explorer, question, &results, scenario.plans.len());
    // A typed plan may beat those found on these dice, and then it takes their place.
    let fits = |plan: &PlanId| {
        question.rows.is_none_or(|most| scenario.plans[*plan].rows.labels.len() <= most)
    };
    let mut challengers: Vec<PlanId> = rivals.sound().filter(fits).collect();
    loop {
        let kept = best_of(&results, question, &std::mem::take(&mut challengers), &plans);
        if kept != plans {
            results = beside_typed(scenario, question, &kept, progress)?;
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
        let weighed = map_all(plans.iter().enumerate(), |(place, rows)| {
            weigh(explorer, scenario, question, (goal_of(place), &rows[..]), progress)
        })?;
        let shortened: Vec<_> = weighed.iter().map(Weighed::written).collect();
        if shortened != plans {
            results = beside_typed(scenario, question, &shortened, progress)?;
            plans = shortened;
            continue;
        }
        explorer.solve_ahead(&Vec::from_iter((0..ids.len()).map(goal_of)), &[]);
        let found =
            weighed.into_iter().zip(&ids).enumerate().map(|(place, (Weighed(rows), &plan))| {
                let goal = goal_of(place);
                let versus = least_loss(&results, goal, &rivals.counted);
                let (solved, wants) = (explorer.solved(goal, None), question.judge(&results, plan));
                Found { plan, rows, edges: edges(place), goal, versus, solved, wants }
            });
        let found = found.collect();
        return Ok((results, found, rivals));
    }
}

/// The frontier of `plans`: the convex hull of their costs and benefits.
pub fn hull(results: &Results, plans: &[PlanId]) -> Ranking {
    let point = |&plan: &PlanId| {
        let [cost, both] = [0.0, 1.0].map(|worth| Goal::Worth(worth).loss(results, plan));
        [cost, cost - both]
    };
    Ranking::of_safe(plans.iter().map(point))
}

/// The plans to report, of those `found` and the typed `challengers`.
fn best_of(
    results: &Results,
    question: &Question,
    challengers: &[PlanId],
    found: &[Vec<WrittenRow>],
) -> Vec<Vec<WrittenRow>> {
    let plans = &results.scenario.plans;
    let typed = plans.len() - found.len();
    let all: Vec<PlanId> = results.plans().skip(typed).chain(challengers.iter().copied()).collect();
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

/// `best`, or `best 1`, `best 2` and so on, less any that a typed plan has.
fn names(scenario: &Scenario, question: &Question, count: usize) -> Vec<String> {
    let is_taken = |name: &String| {
        scenario
            .plans
            .iter()
            .any(|plan| fold(plan.name.written()).replace(['_', '-'], " ") == *name)
    };
    let numbered = (1..).map(|number| format!("best {number}"));
    let plain = question.goal.map(|_| "best".to_owned());
    let skipped = usize::from(plain.is_some());
    plain
        .into_iter()
        .chain(numbered.skip(skipped))
        .filter(|name| !is_taken(name))
        .take(count)
        .collect()
}
