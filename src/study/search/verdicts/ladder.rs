//! The ladder: four players, its *rungs*, measured on the same dice.
//!
//! `random` picks at random. `habit` is the best routine, in which each member always does the same
//! (it has nothing to do with `habits.rs`). `best` is the best plan of rows, and `expert` the
//! expert.

use std::sync::Arc;

use super::expertise::Expertise;
use crate::analysis::judging::goal::Goal;
use crate::analysis::results::Results;
use crate::analysis::stats::interval::Interval;
use crate::language::diagnostic::Result;
use crate::language::origin::Origin;
use crate::language::syntax::Word;
use crate::model::game::ids::{Offer, OptionId, PlanId};
use crate::model::game::intent::Rung;
use crate::model::game::plan::Plan;
use crate::model::scenario::{Intent, Scenario};
use crate::study::play::{Progress, Wanted, play_one};
use crate::study::search::explorer::Explorer;
use crate::study::search::rows::routine::{Routine, best_routine};

#[derive(Debug)]
pub struct Ladder {
    pub goal: Goal,
    pub tolerance: f64,
    pub runs: u64,
    /// In the order of [`Rung::ALL`]. `random` is missing if the rules fail under it, and `habit`
    /// if no routine was found.
    pub rungs: Vec<RungResult>,
}

/// How one player did.
#[derive(Clone, Copy, Debug)]
pub struct RungResult {
    pub rung: Rung,
    pub figure: Interval,
    /// How much worse it does than the expert.
    pub regret: Interval,
    /// Whether it keeps to the limits on risk and is not shown to miss a `--want`. `best` and
    /// `expert` are not checked, and always count as doing so.
    pub is_within_limits: bool,
}

impl Ladder {
    pub fn of(&self, rung: Rung) -> Option<&RungResult> {
        self.rungs.iter().find(|it| it.rung == rung)
    }

    /// The share of the expert's gain over random play that a rung also gains. None if a rung is
    /// missing, or unless that gain is surely over the tolerance.
    pub fn share_kept(&self, rung: Rung) -> Option<f64> {
        let stakes =
            self.of(Rung::Random).filter(|it| it.regret.low > self.tolerance)?.regret.value;
        Some(1.0 - self.of(rung)?.regret.value / stakes)
    }

    /// Gives the `best` rung a figure measured elsewhere on more runs, so that a report shows only
    /// one. The other figures shift by as much, which keeps the gaps between them.
    pub fn align(&mut self, best: Interval) {
        let Some(&RungResult { figure, .. }) = self.of(Rung::Best) else { return };
        let shift = best.value - figure.value;
        for RungResult { rung, figure, .. } in &mut self.rungs {
            let [value, low, high] = [figure.value, figure.low, figure.high].map(|it| it + shift);
            *figure = if *rung == Rung::Best { best } else { Interval { value, low, high } };
        }
    }
}

impl Explorer<'_> {
    /// Seeks the best routine, starting from the expert's usual picks. It joins the plans found.
    pub fn routine_plan(&mut self, expertise: &Expertise) -> Result<Option<Plan>> {
        let (evaluator, members) = (&self.evaluator, self.evaluator.scenario.game.members.len());
        let player = &expertise.expert.player;
        let uptake = expertise.environment.uptakes(&[player], evaluator.key.0, 256)?.remove(0);
        let commonest = |(choice, offers): (usize, &Vec<_>)| -> Vec<OptionId> {
            let of_member = |member: usize| {
                // A party's choice has only one entry, which stands for every member.
                let by_member = &uptake.0[choice];
                let share =
                    |offer: &&Offer| by_member[member.min(by_member.len() - 1)][offer.option.0];
                let most_taken = offers.iter().max_by(|a, b| share(a).total_cmp(&share(b)));
                most_taken.map_or(OptionId(0), |offer| offer.option)
            };
            (0..members).map(of_member).collect()
        };
        let hint: Routine = evaluator.menu.0.iter().enumerate().map(commonest).collect();
        let Some(best) = best_routine(evaluator, &self.objective(expertise.goal), hint) else {
            return Ok(None);
        };
        let plan = evaluator.plan(&best.strategy)?;
        self.try_all(vec![best.strategy]);
        Ok(Some(plan))
    }

    /// A plan for each of [`Rung::ALL`], with its name.
    pub(super) fn rungs(&self, expertise: &Expertise, routine: Plan, best: Plan) -> [Plan; 4] {
        let mut plans = [self.random_plan(), routine, best, expertise.plan()];
        for (plan, rung) in plans.iter_mut().zip(Rung::ALL) {
            plan.name = Word::new(Origin::loose("the search", rung.name()));
        }
        plans
    }

    pub fn ladder(
        &self,
        expertise: &Expertise,
        routine: Option<Plan>,
        best: Plan,
    ) -> Result<Ladder> {
        let (scenario, goal, progress) =
            (&self.evaluator.scenario, expertise.goal, self.evaluator.progress);
        let runs = expertise.fresh_runs(scenario.runs);
        let has_routine = routine.is_some();
        let all =
            Rung::ALL.into_iter().zip(self.rungs(expertise, routine.unwrap_or(best.clone()), best));
        let mut all: Vec<(Rung, Plan)> =
            all.filter(|(rung, _)| has_routine || *rung != Rung::Habit).collect();
        let play = |all: &[(Rung, Plan)]| -> Result<Results> {
            let players =
                Arc::new(scenario.with_plans(all.iter().map(|(_, plan)| plan.clone()).collect()));
            let mut wanted = Wanted::judged(players.clone(), &[], &self.evaluator.columns);
            let plans = || players.plans.keys();
            wanted.pairs.extend(plans().flat_map(|own| {
                plans().flat_map(move |other| goal.pairs(&scenario.game, [own, other]))
            }));
            progress.expect(runs * all.len() as u64);
            play_one(wanted, runs, progress)
        };
        // The rules may fail under random play, which is first. The ladder then goes without it.
        let results = play(&all).or_else(|_| {
            all.remove(0);
            play(&all)
        })?;
        let is_within_limits =
            |plan: PlanId| all[plan.0].0 >= Rung::Best || self.keeps_to_limits(&results, plan);
        // The expert rung shows whichever player within the limits did best on these dice, so that
        // none of them is shown beating it. The higher rung wins a tie.
        let eligible = results.plans().rev().filter(|&plan| is_within_limits(plan));
        let expert = eligible
            .min_by(|&a, &b| goal.loss(&results, a).total_cmp(&goal.loss(&results, b)))
            .unwrap_or(PlanId(0));
        let result = |plan: PlanId| {
            let (rung, is_within_limits) = (all[plan.0].0, is_within_limits(plan));
            let plan = if rung == Rung::Expert { expert } else { plan };
            RungResult {
                rung,
                figure: goal.figure(&results, plan),
                regret: goal.regret(&results, plan, expert),
                is_within_limits,
            }
        };
        let rungs = results.plans().map(result).collect();
        Ok(Ladder { goal, tolerance: expertise.tolerance, runs, rungs })
    }
}

/// Plays the scenario's own plans and then the `rungs`, for the intents that name a rung.
pub(super) fn play_rungs(
    scenario: &Scenario,
    intents: &[Intent],
    mut rungs: [Plan; 4],
    runs: u64,
    progress: &dyn Progress,
) -> Result<Results> {
    // The rules may fail under random play, so `best` stands in for it unless an intent names it.
    let mut measures = intents.iter().flat_map(|intent| intent.claim.measures());
    if !measures.any(|it| Rung::of(it.plan) == Some(Rung::Random)) {
        rungs[0] = Plan { name: rungs[0].name.clone(), ..rungs[2].clone() };
    }
    let about_rungs = intents.iter().filter(|intent| intent.claim.names_a_rung());
    let about_rungs: Vec<Intent> = about_rungs
        .map(|it| Intent { claim: it.claim.with_rungs_after(scenario.plans.len()), ..it.clone() })
        .collect();
    let all = Arc::new(scenario.with_plans([&scenario.plans.raw[..], &rungs].concat()));
    progress.expect(runs * all.plans.len() as u64);
    play_one(Wanted::judged(all, &about_rungs, &[]), runs, progress)
}
