//! Trains an actor and a critic together: rounds of self-play, each followed by steps of learning.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::actor::Actor;
use super::critic::Critic;
use super::environment::Environment;
use super::pilot::stepper_for;
use super::player::{Lead, Player};
use super::reward::Reward;
use super::self_play::{Experience, SelfPlay, TWINS};
use crate::compile::key::Key;
use crate::engine::stepper::Positions;
use crate::study::search::evaluator::{Evaluator, WORK_PER_CYCLE};
use crate::study::search::menu::{Menu, Restriction};
use crate::study::search::objective::Objective;
use crate::study::search::rng::SearchRng;

/// About the most days of play between two spells of learning.
const ROUND: f64 = 1_500.0;
/// The share of days on which careless games stray: at the end of a course, and more at its start.
const LEAST_STRAYING: f32 = 0.05;
const EARLY_STRAYING: f32 = 0.25;
/// The learning rate at the start of a course, and the examples in each step.
const RATE: f32 = 0.01;
const ACTOR_BATCH: usize = 256;
const CRITIC_BATCH: usize = 128;
/// A score of 1 is this share of the median advantage in a trial.
const UNIT_SHARE: f32 = 0.3;
/// A course has this many stages. The limits are repriced between them, from the end of the second.
const STAGES: usize = 10;
/// The most extra courses that mend a broken limit, and the length of each against the main course.
const MOST_REPAIRS: usize = 2;
const REPAIR_SHARE: f64 = 0.2;
/// An option that changes nothing is scored this far behind an earlier one, so that the expert keeps
/// to the defaults where it makes no difference.
const TIE_BREAK: f32 = 0.5;

#[derive(Clone, Deserialize, Serialize)]
pub struct Learner {
    actor: Actor,
    critic: Critic,
    reward: Reward,
    menu: Arc<Menu>,
    restriction: Option<Restriction>,
    /// Seeds its dice and its random picks.
    key: Key,
    fork_rate: f32,
}

impl Learner {
    /// If `is_trusting`, it starts out by following the adviser. Otherwise it starts from nothing.
    pub fn new(environment: &Environment, menu: &Menu, key: Key, is_trusting: bool) -> Self {
        let mut rng = SearchRng(key);
        Learner {
            actor: Actor::new(environment.actor.clone(), f32::from(is_trusting), &mut rng),
            critic: Critic::new(environment.critic.features.clone(), &mut rng),
            reward: environment.reward.clone(),
            menu: menu.clone().into(),
            restriction: None,
            key,
            fork_rate: 0.1,
        }
    }

    /// A copy that goes on from all that this one has learned.
    pub fn under(&self, restriction: Restriction) -> Self {
        Learner { restriction: Some(restriction), ..self.clone() }
    }

    /// A copy that goes on with the dice and random picks of `other`.
    pub fn on_dice_of(&self, other: &Learner) -> Self {
        Learner { key: other.key, ..self.clone() }
    }

    pub fn player(&self) -> Player {
        let (actor, menu) = (self.actor.clone().into(), self.menu.clone());
        Player { actor, menu, restrictions: Vec::from_iter(self.restriction), lead: Lead::Own }
    }

    pub(super) fn reward(&self) -> &Reward {
        &self.reward
    }

    /// A rough count of the cycles that it takes to play one day, fork it and learn from it.
    pub fn day_cost(environment: &Environment) -> f64 {
        let critic = 250.0 + 8.0 * environment.playable.program.code.state.len() as f64;
        let (actor, forks) =
            (200.0 + 10.0 * environment.actor.slots[0].len() as f64, forks_per_day(environment));
        1.3 * environment.pace.day_cost
            + 3.5 * critic
            + forks * (0.7 * environment.pace.day_cost + critic + actor)
    }

    /// As [`Learner::course`], with further short ones at higher prices while it breaks a limit.
    pub fn train(
        &mut self,
        environment: &Environment,
        evaluator: &Evaluator,
        objective: &Objective,
        days: f64,
        rate_scale: f32,
    ) {
        self.course(environment, evaluator, objective, days, rate_scale);
        for _ in (0..MOST_REPAIRS).filter(|_| Reward::is_adaptive(evaluator)) {
            let runs = check_runs(environment, 4.0 * days);
            // A restricted learner is repriced only if luck cannot explain its breach, since other
            // prices would blur what the restriction costs.
            let most = objective.limits.loosened(self.restriction.map(|_| runs));
            let played = environment.play(evaluator, &self.player(), runs, &[]);
            let Some(played) =
                played.filter(|it| it.score.unmet > 0.0 || it.score.risks.violation(most) > 0.0)
            else {
                break;
            };
            self.reward.adapt(evaluator, objective, &played, [2.0, 1.0]);
            self.course(environment, evaluator, objective, REPAIR_SHARE * days, rate_scale / 2.0);
        }
    }

    /// Trains on about so many `days` of play. The learning rate starts at `rate_scale` times
    /// `RATE`, and falls linearly to 0.
    fn course(
        &mut self,
        environment: &Environment,
        evaluator: &Evaluator,
        objective: &Objective,
        days: f64,
        rate_scale: f32,
    ) {
        self.key = self.key.with(1);
        let (mut rng, code) = (SearchRng(self.key), &environment.playable.program.code);
        let mut stepper = stepper_for(&environment.playable, self.key.0);
        let round = (days / 100.0).min(ROUND);
        let games = ((round / environment.pace.days_per_game / f64::from(1.0 + TWINS)) as usize)
            .next_multiple_of(8)
            .clamp(16, 256);
        let (mut days_done, mut first, mut last_stage) = (0.0, 0, 1);
        let is_repriced = Reward::is_adaptive(evaluator) && self.restriction.is_none();
        while days_done < days && !evaluator.progress.is_cancelled() {
            let left = (1.0 - days_done / days) as f32;
            let self_play = SelfPlay {
                environment,
                menu: &self.menu,
                restriction: self.restriction,
                actor: &self.actor,
                critic: &self.critic,
                reward: &self.reward,
                fork_rate: self.fork_rate,
                stray_rate: LEAST_STRAYING + EARLY_STRAYING * rate_scale * left,
            };
            let starts = Positions::unplayed(code, self.key.0, first, games);
            let experience = self_play.play(&mut stepper, starts, &mut rng);
            let cycles = experience.days as f64 * Self::day_cost(environment);
            evaluator.advance((cycles * WORK_PER_CYCLE) as u64);
            (days_done, first) = (days_done + experience.days as f64, first + games as u64);
            self.learn(environment, experience, rate_scale * left, &mut rng);
            let stage = (days_done / days * STAGES as f64) as usize;
            if stage > last_stage && stage < STAGES && is_repriced {
                last_stage = stage;
                let runs = check_runs(environment, days);
                // Near the end, prices only rise, so that it ends within the limits.
                let rise = 1.0 + 1.5 * f64::from(left);
                let fall = if left > 0.35 { 1.0 + 0.5 * f64::from(left) } else { 1.0 };
                if let Some(played) = environment.play(evaluator, &self.player(), runs, &[]) {
                    self.reward.adapt(evaluator, objective, &played, [rise, fall]);
                }
            }
        }
    }

    /// Trains both networks on a round of self-play, at `rate_scale` times the learning rate.
    fn learn(
        &mut self,
        environment: &Environment,
        mut experience: Experience,
        rate_scale: f32,
        rng: &mut SearchRng,
    ) {
        let wanted = forks_per_day(environment) as f32 * experience.days as f32;
        self.fork_rate = (wanted / experience.closeness).min(30.0);
        let mut trials = std::mem::take(&mut experience.trials);
        let mut advantages: Vec<f32> =
            trials.iter().map(|it| it.advantage.abs()).filter(|&it| it > 0.0).collect();
        if !advantages.is_empty() {
            // Scores are scaled to the usual stake of a close call, which shrinks as play improves.
            let middle = advantages.len() / 2;
            let unit = f64::from(
                UNIT_SHARE * *advantages.select_nth_unstable_by(middle, f32::total_cmp).1,
            );
            self.actor.unit +=
                (unit - self.actor.unit) * if self.actor.unit > 0.0 { 0.1 } else { 1.0 };
        }
        for trial in &mut trials {
            trial.advantage = match trial.advantage {
                0.0 if trial.options[0] < trial.options[1] => TIE_BREAK,
                0.0 => -TIE_BREAK,
                advantage => (advantage / self.actor.unit as f32).clamp(-1e4, 1e4),
            };
        }

        rng.shuffle(&mut trials);
        for batch in trials.chunks(even_size(trials.len(), ACTOR_BATCH)) {
            self.actor.learn(batch, rate_scale * RATE);
        }
        let mut targets = experience.targets();
        rng.shuffle(&mut targets);
        for batch in targets.chunks(even_size(targets.len(), CRITIC_BATCH)) {
            self.critic.learn(&environment.slots, batch, rate_scale * RATE);
        }
    }
}

/// How many games the limits are checked on, during a course of so many days.
fn check_runs(environment: &Environment, days: f64) -> u64 {
    (days / environment.pace.days_per_game / 48.0).clamp(256.0, 8_192.0) as u64
}

fn forks_per_day(environment: &Environment) -> f64 {
    (environment.pace.decisions_per_day.sqrt() * 1.5).min(8.0)
}

/// A size of at most `most` that cuts `count` items into nearly equal batches.
fn even_size(count: usize, most: usize) -> usize {
    count.div_ceil(count.div_ceil(most).max(1)).max(1)
}
