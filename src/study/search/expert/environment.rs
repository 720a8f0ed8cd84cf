//! The game as a learner meets it: one program that leaves the players' picks open. At each pick it
//! shows what the players can see, and what an *adviser* would pick.
//!
//! The adviser is the best plan known. A learner may ignore its advice, but by following it can
//! start from all that the designer and the search for rows have found.

use std::sync::Arc;

use super::encoding::{ActorEncoding, CriticEncoding, Input, StateSlots, without_owner};
use super::pilot::{Episode, MOSTLY_ADVISED_SETS, Pilot};
use super::player::Player;
use super::reward::Reward;
use crate::compile::program::{Instr, Program, StateKind};
use crate::compile::{Detail, compile, cost};
use crate::engine::exact::decisions::running_totals;
use crate::engine::lanes::Playable;
use crate::engine::stepper::play_batch;
use crate::language::diagnostic::Result;
use crate::model::game::campaign::When;
use crate::model::game::ids::ObservableId;
use crate::model::game::intent::Statistic;
use crate::model::game::plan::{Overview, Plan, Rows};
use crate::model::game::policy::Policy;
use crate::model::game::tree::Kind;
use crate::study::search::evaluator::{Evaluator, Played};
use crate::study::search::objective::Objective;
use crate::study::search::rng::SearchRng;

pub struct Environment {
    /// Its picks are open, and it has no policy.
    pub(super) plan: Plan,
    pub(super) playable: Playable,
    pub(super) actor: Arc<ActorEncoding>,
    pub(super) critic: Arc<CriticEncoding>,
    pub(super) slots: StateSlots,
    /// What a learner starts from.
    pub(super) reward: Reward,
    pub(super) baseline: Baseline,
    pub pace: Pace,
}

/// How long the game is, and how much work.
#[derive(Clone, Copy)]
pub struct Pace {
    /// An adventure counts as a day.
    pub days_per_game: f64,
    /// The days of the longest trial game.
    pub longest: f64,
    pub decisions_per_day: f64,
    /// The work of playing one day by the actor, in about a processor's cycles.
    pub day_cost: f64,
}

/// How much more a party usually loses after each day. The critic learns only the departures from
/// it, in units of `sd`, which is about their standard deviation.
#[derive(Clone)]
pub struct Baseline {
    /// In the order of their days.
    means: Vec<(When, f64)>,
    pub sd: f64,
}

impl Baseline {
    fn of(episodes: &[Episode], reward: &Reward) -> Self {
        let mut to_come: Vec<(When, f64)> = Vec::new();
        for (last, earlier) in episodes.iter().filter_map(|episode| episode.split_last()) {
            let end = reward.so_far(&last.1);
            to_come.extend(
                earlier.iter().map(|(when, readings)| (*when, end - reward.so_far(readings))),
            );
        }
        to_come.sort_by_key(|(when, _)| *when);
        let (mut means, mut squares) = (Vec::new(), 0.0);
        for same in to_come.chunk_by(|a, b| a.0 == b.0) {
            let mean = same.iter().map(|(_, loss)| loss).sum::<f64>() / same.len() as f64;
            squares += same.iter().map(|(_, loss)| (loss - mean) * (loss - mean)).sum::<f64>();
            means.push((same[0].0, mean));
        }
        Baseline { means, sd: (squares / to_come.len().max(1) as f64).sqrt() }
    }

    pub fn at(&self, when: When) -> f64 {
        let later = self.means.partition_point(|(own, _)| *own <= when);
        self.means[..later].last().map_or(0.0, |(_, mean)| *mean)
    }
}

impl Environment {
    /// Compiles the game with `adviser`, and plays trial games of it. Those settle what the
    /// networks read, the reward's scale and first prices, and how much work a day is.
    pub fn new(evaluator: &Evaluator, objective: &Objective, adviser: &Plan) -> Result<Self> {
        let game = &evaluator.scenario.game;
        let blind = compile(&evaluator.blind, &evaluator.columns, Detail::Results)?;
        let deciding = deciding_state(evaluator, &blind);
        let is_relevant = |id: ObservableId| match evaluator.search.observables[id].expr.kind {
            Kind::Value(value) => deciding.contains(&StateKind::Value(value, None)),
            _ => true,
        };
        let observables = &evaluator.search.observables;
        let of_members =
            observables.keys().filter(|&id| observables[id].needs_member && is_relevant(id));
        let mornings = blind.code.day.body.iter().filter_map(|instr| match instr {
            Instr::Choose(choose) if choose.is_morning => Some(choose.choice),
            _ => None,
        });
        let mut plan = evaluator.blind.clone();
        plan.rows.observables = observables.raw.clone();
        plan.rows.overview = Some(Overview {
            of_members: of_members.collect(),
            mornings: mornings.collect(),
            advisers: vec![adviser.rows.clone()],
        });
        let program = compile(&plan, &evaluator.columns, Detail::Results).or_else(|_| {
            // The rules are too large to be read once more for every other member.
            plan.rows.overview.iter_mut().for_each(|overview| overview.of_members.clear());
            compile(&plan, &evaluator.columns, Detail::Results)
        })?;
        let playable = Playable::new(program);
        let rng = SearchRng(evaluator.key.with_name("pilot"));
        let mut pilot = Pilot::run(&plan, &playable, &evaluator.menu, rng);
        pilot.observed.0.retain(|input, _| !matches!(*input, Input::Own(id) if !is_relevant(id)));
        pilot.states.0.retain(|kind, _| deciding.contains(kind));
        let endings = pilot.episodes.iter().find(|set| !set.is_empty()).into_iter().flatten();
        let endings: Vec<&[i32]> =
            endings.filter_map(|episode| Some(&episode.last()?.1[..])).collect();
        let reward = Reward::new(evaluator, objective, &endings);
        // The mostly advised games give the scale. They may hardly vary, so all games set a floor.
        let [mut baseline, with_random_play] = [MOSTLY_ADVISED_SETS, pilot.episodes.len()]
            .map(|sets| Baseline::of(&pilot.episodes[..sets].concat(), &reward));
        baseline.sd =
            Some(baseline.sd.max(with_random_play.sd / 8.0)).filter(|&it| it > 0.0).unwrap_or(1.0);
        let usual =
            endings.iter().map(|it| reward.so_far(it)).sum::<f64>() / endings.len().max(1) as f64;
        // Giving up stops the bills, so it can save as much as a game has yet to lose.
        let evenings = pilot.episodes.iter().flatten().flatten();
        let least = evenings.map(|(_, readings)| reward.so_far(readings)).fold(usual, f64::min);
        let reward = reward.with_risks_priced(evaluator, baseline.sd, usual - least);
        let actor = Arc::new(ActorEncoding::new(game, &plan.rows, pilot.observed));
        let critic = Arc::new(CriticEncoding::new(game, pilot.states));
        let decisions_per_day = pilot.decisions as f64 / pilot.days as f64;
        let (inputs, code) = (actor.slots[0].len() as f64, &playable.program.code);
        // The actor's first layer is summed afresh about once a day for each member and the party.
        let deciders_per_day = decisions_per_day.min(game.members.len() as f64 + 1.0);
        let options =
            evaluator.menu.contested().len() as f64 / evaluator.search.choices.len() as f64;
        // Rough cycle counts: an overhead, the rules, the actor's first layer, and then each pick.
        let day_cost = 100.0
            + (cost(&code.day.body) / 3 + 6 * code.state.len()) as f64
            + 6.0 * inputs * deciders_per_day
            + decisions_per_day * (70.0 + inputs + 12.0 * options);
        Ok(Environment {
            pace: Pace {
                days_per_game: pilot.days as f64 / pilot.games as f64,
                decisions_per_day,
                longest: pilot.episodes.iter().flatten().map(Vec::len).max().unwrap_or(1) as f64,
                day_cost,
            },
            slots: critic.slots_in(game, code),
            plan,
            playable,
            actor,
            critic,
            reward,
            baseline,
        })
    }

    pub fn advisers(&self) -> &[Rows] {
        self.plan.rows.advisers()
    }

    /// The same game with other advisers, in which all that has been learned still applies. The
    /// actor listens to the first.
    pub fn advised_by(&self, evaluator: &Evaluator, advisers: Vec<Rows>) -> Result<Self> {
        let mut plan = self.plan.clone();
        plan.rows.overview.iter_mut().for_each(|overview| overview.advisers = advisers.clone());
        self.with_plan(evaluator, plan)
    }

    /// The same game with the values of another evaluator's scenario, such as other prices.
    pub fn moved_to(&self, evaluator: &Evaluator) -> Result<Self> {
        let game = evaluator.scenario.game.clone();
        self.with_plan(evaluator, Plan { game, ..self.plan.clone() })
    }

    fn with_plan(&self, evaluator: &Evaluator, plan: Plan) -> Result<Self> {
        let playable = Playable::new(compile(&plan, &evaluator.columns, Detail::Results)?);
        Ok(Environment {
            slots: self.critic.slots_in(&plan.game, &playable.program.code),
            plan,
            playable,
            actor: self.actor.clone(),
            critic: self.critic.clone(),
            reward: self.reward.clone(),
            baseline: self.baseline.clone(),
            pace: self.pace,
        })
    }

    /// About how many vectors of weights the two networks have to learn.
    pub fn weight_vectors(&self) -> usize {
        self.actor.features.weights()
            + self.critic.features.weights()
            + self.actor.first_options.last().unwrap_or(&0)
    }

    /// Plays on the search's dice. None if the rules fail.
    pub fn play(
        &self,
        evaluator: &Evaluator,
        player: &Player,
        runs: u64,
        weights: &[f64],
    ) -> Option<Played> {
        evaluator.play_by(runs, weights, &|batch, scratch, readouts| {
            play_batch(&self.playable, &mut *player.picker(), batch, scratch, readouts)
        })
    }

    /// A plan that `player` plays, which any study can measure.
    pub fn plan_for(&self, player: &Player) -> Plan {
        let mut plan = self.plan.clone();
        plan.rows.policy = Some(Arc::new(player.clone()));
        plan
    }
}

/// The parts of the state, without their owners, that can change what is best to do. A running
/// total, such as money spent, cannot, unless a `--want` asks about any statistic but a mean.
fn deciding_state(evaluator: &Evaluator, blind: &Program) -> Vec<StateKind> {
    let mut measures = evaluator.question.wants.iter().flat_map(|want| want.claim.measures());
    let wants_only_means = measures.all(|measure| measure.statistic == Statistic::Mean);
    let totals = if wants_only_means { running_totals(blind) } else { Vec::new() };
    let held = blind.code.state.iter().map(|state| state.holds).filter(|it| !totals.contains(it));
    held.map(|kind| without_owner(kind).0).chain([StateKind::Cycle, StateKind::Day]).collect()
}
