//! Estimates what each option is worth at other prices, by fine-tuning a trained expert there.
//!
//! It keeps an unrestricted learner and one for each costly restriction. Each takes a short course
//! at the new prices. That costs a small part of a whole verdict, and is good enough to steer by.

use std::sync::Arc;

use super::expertise::{CLEAR_VIOLATION, Contender, Expertise};
use super::ladder::play_rungs;
use crate::analysis::judging::appraisal::Appraisal;
use crate::analysis::judging::goal::Goal;
use crate::analysis::results::Results;
use crate::language::diagnostic::Result;
use crate::model::game::ids::Offer;
use crate::model::game::intent::Claim;
use crate::model::game::plan::Plan;
use crate::model::scenario::{Intent, Scenario};
use crate::study::play::{Progress, spread_surely};
use crate::study::search::evaluator::{Evaluator, WORK_PER_CYCLE};
use crate::study::search::expert::{Learner, Player, Visits};
use crate::study::search::menu::Restriction;
use crate::study::search::question::Question;

/// The lengths of the short courses, as shares of a whole one: for the unrestricted (*base*)
/// learner, for a restricted learner's first, and for its later ones.
const BASE_COURSE: f64 = 0.1;
const FIRST_COURSE: f64 = 0.15;
const LATER_COURSE: f64 = 0.05;
/// In one estimate, the base learner takes up to this many courses, while each makes progress.
const MOST_BASE_COURSES: usize = 4;
const BASE_RATE_SCALE: f32 = 0.6;
const RESTRICTED_RATE_SCALE: f32 = 0.4;
/// The share of a choice's decisions at which `cost_of_using` supposes that an option is picked.
const SUPPOSED_USE: f64 = 0.08;
const DECISIONS_WATCHED: usize = 8_000;
/// In tolerances: a loss too small to train for, and the most that a loss is taken to be.
const NEGLIGIBLE: f64 = 0.8;
const LARGEST_LOSS: f64 = 16.0;

#[derive(Clone)]
pub struct Scout {
    /// In tolerances: how large an estimated loss must be for a full verdict to be sure of it.
    pub sure_loss: f64,
    expertise: Arc<Expertise>,
    base: Learner,
    variants: Vec<Variant>,
    /// A plan for each rung, if an intent names one.
    rungs: Option<[Plan; 4]>,
}

/// The game with one option banned or forced.
#[derive(Clone)]
struct Variant {
    offer: Offer,
    is_forced: bool,
    restriction: Restriction,
    /// None until the restriction is seen to cost something, and again if training made it worse.
    learner: Option<Learner>,
}

pub struct ScoutEstimate {
    /// The scout with what it learned at these prices.
    pub scout: Scout,
    /// The results of the scenario's own plans and then the ladder's rungs, if an intent names a
    /// rung.
    pub players: Option<Results>,
    losses: Vec<f64>,
}

impl ScoutEstimate {
    /// What banning or forcing `offer` loses, in tolerances. 0 if no intent asks. A ban that loses
    /// at most 1 has `cost_of_using` taken off, so it is negative for an option that is far from
    /// paying.
    pub fn loss(&self, offer: Offer, is_forced: bool) -> f64 {
        let is_asked = |it: &Variant| (it.offer, it.is_forced) == (offer, is_forced);
        let place = self.scout.variants.iter().position(is_asked);
        place.map_or(0.0, |place| self.losses[place])
    }
}

impl Scout {
    pub(super) fn new(
        evaluator: &Evaluator,
        expertise: Expertise,
        intents: &[Intent],
        appraisals: &[Appraisal],
        rungs: Option<[Plan; 4]>,
    ) -> Self {
        let mut variants: Vec<Variant> = Vec::new();
        for leaf in intents.iter().flat_map(|intent| intent.claim.leaves()) {
            for (offer, is_forced) in
                leaf.offers().into_iter().flat_map(|it| [(it, false), (it, true)])
            {
                let is_known =
                    variants.iter().any(|it| (it.offer, it.is_forced) == (offer, is_forced));
                let restriction = if is_forced {
                    evaluator.menu.forcing(&evaluator.scenario.game, offer)
                } else {
                    Restriction::Ban(offer)
                };
                if !(is_known || is_forced && matches!(leaf, Claim::Needed(_))) {
                    variants.push(Variant { offer, is_forced, restriction, learner: None });
                }
            }
        }
        let players = || expertise.unrestricted.iter().map(|it| &it.on_all);
        let best = Contender::best(players());
        let place = players().position(|own| best.is_some_and(|best| std::ptr::eq(best, own)));
        let base = expertise.learners[place.unwrap_or(0)].clone();
        let sure = appraisals.iter().map(|it| it.banned.amount).filter(|it| it.low > 0.0);
        let margin = sure.map(|it| (it.value - it.low) / expertise.tolerance).fold(1.0, f64::min);
        // A loss must pass the tolerance, 1, by the narrowest margin seen (at most 1), plus 0.3.
        Scout { sure_loss: 1.3 + margin, expertise: expertise.into(), base, variants, rungs }
    }

    /// Fine-tunes a copy of the scout on `scenario`, which is the one that it was trained on with
    /// other values, and estimates each loss there.
    pub fn estimate_at(
        &self,
        scenario: &Arc<Scenario>,
        question: &Question,
        progress: &dyn Progress,
    ) -> Result<ScoutEstimate> {
        let (expertise, evaluator) =
            (&self.expertise, &Evaluator::new(scenario.clone(), question.clone(), progress)?);
        let environment = &expertise.environment.moved_to(evaluator)?;
        let runs = (expertise.runs / 2).next_multiple_of(128);
        let score = |player| expertise.score_in(evaluator, environment, player, runs);
        let train = |learner: &mut Learner, share: f64, rate_scale: f32| {
            let days = share * expertise.days;
            evaluator.expect_work(days * Learner::day_cost(environment) * WORK_PER_CYCLE);
            learner.train(environment, evaluator, &expertise.objective, days, rate_scale);
            score(learner.player())
        };
        let costs_of_using = |player: &Player| -> Vec<f64> {
            let visits = environment.visits(player, evaluator.key.0, DECISIONS_WATCHED);
            self.variants.iter().map(|variant| cost_of_using(&visits, variant.offer)).collect()
        };
        let (mut next, mut base) = (self.clone(), score(self.base.player()));
        let tolerance_at =
            |loss| Goal::tolerance(scenario, loss, expertise.stakes()).max(f64::MIN_POSITIVE);
        let mut costs = costs_of_using(&base.player);
        for _ in 0..MOST_BASE_COURSES {
            let after = train(&mut next.base, BASE_COURSE, BASE_RATE_SCALE);
            let (tolerance, now) = (tolerance_at(after.loss), costs_of_using(&after.player));
            // A shunned option's scores improve before the loss does, so that counts as progress.
            let is_nearer_use =
                costs.iter().zip(&now).any(|(old, new)| *new > 0.0 && new + tolerance < 0.7 * old);
            let is_gaining = base.loss - after.loss > 2.0 * tolerance;
            (base, costs) = (after, now);
            if !is_nearer_use && !is_gaining {
                break;
            }
        }
        let (learner, tolerance) = (&next.base, tolerance_at(base.loss));
        let run = |variant: &Variant| {
            let untrained = score(base.player.under(variant.restriction));
            if untrained.violation <= base.violation
                && untrained.loss - base.loss < NEGLIGIBLE * tolerance
            {
                return (untrained, variant.learner.clone());
            }
            let share = if variant.learner.is_some() { LATER_COURSE } else { FIRST_COURSE };
            let mut own =
                variant.learner.clone().unwrap_or_else(|| learner.under(variant.restriction));
            let trained = train(&mut own, share, RESTRICTED_RATE_SCALE);
            let best = Contender::best([&trained, &untrained]).unwrap_or(&trained).clone();
            (best, (!untrained.surely_beats(&trained)).then_some(own))
        };
        let (restricted, learners): (Vec<_>, Vec<_>) =
            spread_surely(&self.variants, run).into_iter().unzip();
        next.variants.iter_mut().zip(learners).for_each(|(variant, own)| variant.learner = own);
        let expert = Contender::best([&base].into_iter().chain(&restricted)).unwrap_or(&base);
        if expert.surely_beats(&base) {
            costs = costs_of_using(&Player { restrictions: Vec::new(), ..expert.player.clone() });
        }
        let loss = |((variant, own), cost): ((&Variant, &Contender), f64)| {
            let loss = match (own.loss - expert.loss) / tolerance {
                _ if own.violation > expert.violation + CLEAR_VIOLATION => f64::INFINITY,
                loss if variant.is_forced || loss > 1.0 => loss,
                loss => loss - cost / tolerance,
            };
            loss.clamp(-LARGEST_LOSS, LARGEST_LOSS)
        };
        let losses = self.variants.iter().zip(&restricted).zip(costs).map(loss).collect();
        let play_at_new_prices = |[random, routine, best, old]: &[Plan; 4]| {
            let [random, routine, best] = [random, routine, best]
                .map(|it| Plan { game: scenario.game.clone(), ..it.clone() });
            let expert = Plan { name: old.name.clone(), ..environment.plan_for(&expert.player) };
            let rungs = [random, routine, best, expert];
            play_rungs(scenario, &scenario.intents, rungs, expertise.runs, &())
        };
        Ok(ScoutEstimate {
            players: self.rungs.as_ref().map(play_at_new_prices).transpose()?,
            scout: next,
            losses,
        })
    }
}

/// What one game would lose, by the actor's own scores, if an option were picked on
/// [`SUPPOSED_USE`] of the occasions, those where that costs least. Banning any unused option loses
/// nothing, so this is what tells one that nearly pays from one that is far from it.
fn cost_of_using(visits: &Visits, offer: Offer) -> f64 {
    let of_choice = visits.all.iter().filter(|visit| visit.pick.choice == offer.choice);
    let mut regrets: Vec<f64> =
        of_choice.map(|visit| f64::from(visit.regrets[offer.option.0])).collect();
    regrets.sort_by(f64::total_cmp);
    regrets.truncate((SUPPOSED_USE * regrets.len() as f64) as usize);
    regrets.iter().filter(|it| it.is_finite()).sum::<f64>() / visits.games as f64
}
