//! Finds the costliest habits of one of the scenario's own plans: picks that it should not make.
//!
//! The scores of the actor (the expert's network) only nominate them. Each cost is measured by
//! playing the plan with that one habit cured: by one other option, or by the actor's own picks.

use indexmap::IndexMap;

use super::expertise::{Contender, Expertise};
use crate::analysis::judging::goal::Goal;
use crate::analysis::stats::interval::Interval;
use crate::language::arithmetic::Comparison;
use crate::language::diagnostic::Result;

use crate::model::game::ids::{MemberId, ObservableId, Offer, PlanId};
use crate::model::game::strategy::{Against, Test};
use crate::model::game::tree::Kind;
use crate::study::search::expert::{Habit, Lead, Player, Visit};
use crate::study::search::explorer::Explorer;
use crate::study::search::regret::regrets;

const MOST_SHOWN: usize = 3;
const MOST_TRIED: usize = 6;
const VISITS: usize = 20_000;
/// The studied plan's index among the advisers. The first stays the one that the actor listens to.
const STUDIED_PLAN: usize = 1;
/// A habit is narrowed to one member, or by a test, if that keeps this share of its regret, and if
/// a test also makes the regret of each pick so many times as large.
const LEAST_KEPT: f64 = 0.8;
const LEAST_SHARPENING: f64 = 1.3;

#[derive(Debug)]
pub struct CostlyHabit {
    pub plan: PlanId,
    pub goal: Goal,
    pub who: Option<MemberId>,
    pub offer: Offer,
    /// As a row's `if` would have it.
    pub condition: Option<String>,
    /// The option that the actor would gain most by taking instead, summed over the habit's picks.
    pub instead: Offer,
    /// Whether `cost` is what always taking `instead` gains, as opposed to choosing each time.
    pub is_swap: bool,
    pub cost: Interval,
}

/// How much worse than its best option the actor thinks the pick. 0 if the pick was ruled out.
fn regret(visit: &Visit) -> f64 {
    Some(f64::from(visit.regrets[visit.pick.option.0])).filter(|it| it.is_finite()).unwrap_or(0.0)
}

impl Explorer<'_> {
    /// The costliest first.
    pub fn costliest_habits(
        &self,
        expertise: &Expertise,
        plan: PlanId,
    ) -> Result<Vec<CostlyHabit>> {
        let (evaluator, scenario) = (&self.evaluator, &self.evaluator.scenario);
        let advisers =
            vec![expertise.environment.advisers()[0].clone(), scenario.plans[plan].rows.clone()];
        let environment = expertise.environment.advised_by(evaluator, advisers)?;
        let player = |cured| Player {
            restrictions: Vec::new(),
            ..expertise.expert.player.led_by(Lead::Adviser(STUDIED_PLAN, cured))
        };
        let visits = environment.visits(&player(None), evaluator.key.0, VISITS);
        let mut by_offer: IndexMap<Offer, Vec<&Visit>> = IndexMap::new();
        visits.all.iter().for_each(|visit| by_offer.entry(visit.pick).or_default().push(visit));
        let total = |visits: &[&Visit]| visits.iter().copied().map(regret).sum::<f64>();
        by_offer.sort_by(|_, a, _, b| total(b).total_cmp(&total(a)));
        let suspects = by_offer.into_iter().take(MOST_TRIED).filter(|(_, own)| total(own) > 0.0);
        let score = |cured| {
            expertise.score_in(evaluator, &environment, player(cured), 2 * expertise.few_runs())
        };
        let uncured = score(None);
        let mut tried: Vec<(Contender, Habit, Offer)> = suspects
            .map(|(offer, own)| {
                let (habit, covered) = self.narrowed(offer, own);
                let instead = better_option(offer, &covered);
                let swap = Habit { swap: Some(instead.option), ..habit };
                // A plain swap is easier to act on, and often beats an actor that has learned badly.
                let [by_actor, by_swap] = [habit, swap].map(|it| score(Some(it)));
                match by_actor.surely_beats(&by_swap) {
                    true => (by_actor, habit, instead),
                    false => (by_swap, swap, instead),
                }
            })
            .filter(|(cured, ..)| cured.violation <= uncured.violation && cured.loss < uncured.loss)
            .collect();
        tried.sort_by(|a, b| a.0.loss.total_cmp(&b.0.loss));
        tried.truncate(MOST_SHOWN);
        let cured = tried.iter().map(|(cured, ..)| environment.plan_for(&cured.player));
        let plans = [scenario.plans[plan].clone()].into_iter().chain(cured).collect();
        let pairs: Vec<_> = (1..=tried.len()).map(|cured| (expertise.goal, [0, cured])).collect();
        let runs = scenario.runs.min(expertise.runs);
        let costs = regrets(scenario, plans, &pairs, runs, evaluator.progress)?;
        let (goal, mut all) = (expertise.goal, Vec::new());
        for ((_, Habit { who, offer, test, swap }, instead), cost) in tried.into_iter().zip(costs) {
            if cost.low > 0.0 && cost.value > expertise.tolerance / 2.0 {
                let condition = test.map(|test| evaluator.text(test));
                let is_swap = swap.is_some();
                all.push(CostlyHabit { plan, goal, who, offer, condition, instead, is_swap, cost });
            }
        }
        all.sort_by(|a, b| b.cost.value.total_cmp(&a.cost.value));
        Ok(all)
    }

    /// The narrowest description of where picking `offer` does its harm, and the visits that it fits.
    fn narrowed<'v>(&self, offer: Offer, mut visits: Vec<&'v Visit>) -> (Habit, Vec<&'v Visit>) {
        let mut habit = Habit { who: None, offer, test: None, swap: None };
        let members = self.evaluator.members_apart(offer.choice);
        let by_member = members.map(|member| Habit { who: Some(member), ..habit }).collect();
        habit = narrowest(by_member, &mut visits, 0.0).unwrap_or(habit);
        let matters = &self.evaluator.matters;
        let by_test =
            matters.keys().filter(|&id| matters[id]).flat_map(|id| self.tests(id, &visits));
        let by_test = by_test.map(|test| Habit { test: Some(test), ..habit }).collect();
        (narrowest(by_test, &mut visits, LEAST_SHARPENING).unwrap_or(habit), visits)
    }

    /// Tests that split the visits at some of the values that an observable took.
    fn tests(&self, observable: ObservableId, visits: &[&Visit]) -> Vec<Test> {
        const MOST_CUTS: usize = 16;
        let mut values: Vec<i32> =
            visits.iter().map(|visit| visit.observed[observable.0]).collect();
        values.sort_unstable();
        let mut cuts: Vec<i32> =
            values.iter().copied().step_by(values.len().div_ceil(MOST_CUTS).max(1)).collect();
        cuts.dedup();
        let comparisons: &[Comparison] =
            match self.evaluator.search.observables[observable].expr.kind {
                Kind::Picked(_) => &[Comparison::Equal],
                _ => &[Comparison::Equal, Comparison::Greater, Comparison::AtMost],
            };
        let test =
            move |comparison, cut| Test { observable, comparison, against: Against::Number(cut) };
        let at = |cut| comparisons.iter().map(move |&comparison| test(comparison, cut));
        cuts.into_iter().flat_map(at).collect()
    }
}

/// Of the habits that keep most of the regret, and multiply its mean by at least `sharpening`, the
/// one that fits fewest visits. `visits` is cut down to those.
fn narrowest(habits: Vec<Habit>, visits: &mut Vec<&Visit>, sharpening: f64) -> Option<Habit> {
    let fits =
        |habit: &Habit, visit: &Visit| habit.covers(visit.member, visit.pick, &visit.observed);
    let total: f64 = visits.iter().copied().map(regret).sum();
    let size = |habit: Habit| {
        let own = visits.iter().filter(|visit| fits(&habit, visit));
        let (count, kept) =
            own.fold((0, 0.0), |(count, kept), visit| (count + 1, kept + regret(visit)));
        (kept >= LEAST_KEPT * total
            && kept / count as f64 >= sharpening * total / visits.len() as f64)
            .then_some((count, habit))
    };
    let (_, habit) = habits.into_iter().filter_map(size).min_by_key(|(count, _)| *count)?;
    visits.retain(|visit| fits(&habit, visit));
    Some(habit)
}

fn better_option(offer: Offer, visits: &[&Visit]) -> Offer {
    let mut gains: IndexMap<_, f64> = IndexMap::new();
    visits.iter().for_each(|visit| *gains.entry(visit.best()).or_default() += regret(visit));
    let best = gains.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
    best.map_or(offer, |(option, _)| Offer { option, ..offer })
}
