//! An expert that is sent on to other prices, to say roughly what each option is worth there.
//!
//! It keeps one learner for free play and one under each restriction, and gives each a short course
//! at the new prices. That costs a small part of a whole verdict, and is good enough to steer by.

use std::sync::Arc;

use super::expertise::{CLEAR_VIOLATION, Contender, Expertise};
use super::findings::play_rungs;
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

/// As shares of a whole course: the free learner's at each visit, and a restricted one's at its first
/// visit and at each later one.
const FREE_COURSE: f64 = 0.1;
const FIRST_COURSE: f64 = 0.15;
const LATER_COURSE: f64 = 0.05;
/// The free learner takes another course while it is still changing its mind.
const MOST_FREE_COURSES: usize = 4;
const FREE_BOLDNESS: f32 = 0.6;
const BOLDNESS: f32 = 0.4;
/// An option that is picked less often than this is also asked what it would cost to pick it so often.
const USUAL_USE: f64 = 0.08;
const DECISIONS_WATCHED: usize = 8_000;
/// In tolerances: a loss too small to train for, and the most that a loss is taken to be.
const NEGLIGIBLE: f64 = 0.8;
const LARGEST_LOSS: f64 = 16.0;

#[derive(Clone)]
pub struct Scout {
    /// In tolerances, the loss at which a verdict can be expected to be sure of it.
    pub sure_loss: f64,
    home: Arc<Expertise>,
    free: Learner,
    errands: Vec<Errand>,
    /// A plan for each rung, if an intent names one.
    rungs: Option<[Plan; 4]>,
}

/// An option to ban or to force.
#[derive(Clone)]
struct Errand {
    offer: Offer,
    is_forced: bool,
    restriction: Restriction,
    /// None until the restriction is seen to cost something.
    learner: Option<Learner>,
}

pub struct Sighting {
    /// As it is after this visit.
    pub scout: Scout,
    /// The typed plans and then the rungs, if an intent names one.
    pub players: Option<Results>,
    losses: Vec<f64>,
}

impl Sighting {
    /// In tolerances. For an option that is hardly used it is under 0, by how far it is from being worth using.
    pub fn loss(&self, offer: Offer, is_forced: bool) -> f64 {
        let place =
            self.scout.errands.iter().position(|it| (it.offer, it.is_forced) == (offer, is_forced));
        place.map_or(0.0, |place| self.losses[place])
    }
}

impl Scout {
    pub(super) fn new(
        evaluator: &Evaluator,
        home: Expertise,
        intents: &[Intent],
        appraisals: &[Appraisal],
        rungs: Option<[Plan; 4]>,
    ) -> Self {
        let mut errands: Vec<Errand> = Vec::new();
        for leaf in intents.iter().flat_map(|intent| intent.claim.leaves()) {
            for (offer, is_forced) in
                leaf.offers().into_iter().flat_map(|it| [(it, false), (it, true)])
            {
                let is_known =
                    errands.iter().any(|it| (it.offer, it.is_forced) == (offer, is_forced));
                let restriction =
                    if is_forced { evaluator.menu.forcing(offer) } else { Restriction::Ban(offer) };
                if !(is_known || is_forced && matches!(leaf, Claim::Needed(_))) {
                    errands.push(Errand { offer, is_forced, restriction, learner: None });
                }
            }
        }
        let best = Contender::best(home.frees.iter().map(|free| &free.on_all));
        let place = home
            .frees
            .iter()
            .position(|it| best.is_some_and(|best| std::ptr::eq(best, &it.on_all)));
        let free = home.learners[place.unwrap_or(0)].clone();
        let sure = appraisals.iter().map(|it| it.banned.amount).filter(|it| it.low > 0.0);
        let margin = sure.map(|it| (it.value - it.low) / home.tolerance).fold(1.0, f64::min);
        Scout { sure_loss: 1.3 + margin, home: home.into(), free, errands, rungs }
    }

    /// `scenario` is the one that it was trained on, with other values.
    pub fn visit(
        &self,
        scenario: &Arc<Scenario>,
        question: &Question,
        progress: &dyn Progress,
    ) -> Result<Sighting> {
        let (home, evaluator) =
            (&self.home, &Evaluator::new(scenario.clone(), question.clone(), progress)?);
        let environment = &home.environment.moved_to(evaluator)?;
        let score = |player| {
            home.score_in(evaluator, environment, player, (home.runs / 2).next_multiple_of(128))
        };
        let train = |learner: &mut Learner, share: f64, boldness: f32| {
            evaluator
                .expect_work(share * home.days * Learner::day_cost(environment) * WORK_PER_CYCLE);
            learner.train(environment, evaluator, &home.objective, share * home.days, boldness);
            score(learner.player())
        };
        let costs_of_using = |player: &Player| -> Vec<f64> {
            let visits = environment.visits(player, evaluator.key.0, DECISIONS_WATCHED);
            self.errands.iter().map(|errand| cost_of_using(&visits, errand.offer)).collect()
        };
        let (mut next, mut free) = (self.clone(), score(self.free.player()));
        let tolerance_at =
            |loss| Goal::tolerance(scenario, loss, home.stakes()).max(f64::MIN_POSITIVE);
        let mut costs = costs_of_using(&free.player);
        for _ in 0..MOST_FREE_COURSES {
            let after = train(&mut next.free, FREE_COURSE, FREE_BOLDNESS);
            let (tolerance, now) = (tolerance_at(after.loss), costs_of_using(&after.player));
            // It warms to an option that it used to shun before it gains anything by it.
            let is_warming =
                costs.iter().zip(&now).any(|(old, new)| *new > 0.0 && new + tolerance < 0.7 * old);
            let is_gaining = free.loss - after.loss > 2.0 * tolerance;
            (free, costs) = (after, now);
            if !is_warming && !is_gaining {
                break;
            }
        }
        let (learner, tolerance) = (&next.free, tolerance_at(free.loss));
        let run = |errand: &Errand| {
            let look = score(free.player.under(errand.restriction));
            if look.violation <= free.violation && look.loss - free.loss < NEGLIGIBLE * tolerance {
                return (look, errand.learner.clone());
            }
            let share = if errand.learner.is_some() { LATER_COURSE } else { FIRST_COURSE };
            let mut own =
                errand.learner.clone().unwrap_or_else(|| learner.under(errand.restriction));
            let trained = train(&mut own, share, BOLDNESS);
            let best = Contender::best([&trained, &look]).unwrap_or(&trained).clone();
            (best, (!look.surely_beats(&trained)).then_some(own))
        };
        let (restricted, learners): (Vec<_>, Vec<_>) =
            spread_surely(&self.errands, run).into_iter().unzip();
        next.errands.iter_mut().zip(learners).for_each(|(errand, own)| errand.learner = own);
        let expert = Contender::best([&free].into_iter().chain(&restricted)).unwrap_or(&free);
        if expert.surely_beats(&free) {
            costs = costs_of_using(&Player { restrictions: Vec::new(), ..expert.player.clone() });
        }
        let loss = |((errand, own), cost): ((&Errand, &Contender), f64)| {
            let loss = match (own.loss - expert.loss) / tolerance {
                _ if own.violation > expert.violation + CLEAR_VIOLATION => f64::INFINITY,
                loss if errand.is_forced || loss > 1.0 => loss,
                loss => loss - cost / tolerance,
            };
            loss.clamp(-LARGEST_LOSS, LARGEST_LOSS)
        };
        let losses = self.errands.iter().zip(&restricted).zip(costs).map(loss).collect();
        let moved = |[random, habit, best, old]: &[Plan; 4]| {
            let [random, habit, best] =
                [random, habit, best].map(|it| Plan { game: scenario.game.clone(), ..it.clone() });
            let expert = Plan { name: old.name.clone(), ..environment.plan_for(&expert.player) };
            play_rungs(scenario, &scenario.intents, [random, habit, best, expert], home.runs, &())
        };
        Ok(Sighting { players: self.rungs.as_ref().map(moved).transpose()?, scout: next, losses })
    }
}

/// What one game would lose, by the actor's own scores, if an option were picked on [`USUAL_USE`] of
/// the occasions where that costs least. A ban's loss stops at 0, and this shows how far past 0 it is.
fn cost_of_using(visits: &Visits, offer: Offer) -> f64 {
    let of_choice = visits.all.iter().filter(|visit| visit.pick.choice == offer.choice);
    let mut regrets: Vec<f64> =
        of_choice.map(|visit| f64::from(visit.regrets[offer.option.0])).collect();
    regrets.sort_by(f64::total_cmp);
    regrets.truncate((USUAL_USE * regrets.len() as f64) as usize);
    regrets.iter().filter(|it| it.is_finite()).sum::<f64>() / visits.games as f64
}
