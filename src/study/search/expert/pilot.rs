//! Trial games, played before any learning, to see what values come up and how long a game is.

use super::encoding::{Input, decider, inputs, without_owner};
use super::feature::Samples;
use crate::compile::program::StateKind;
use crate::engine::lanes::{Playable, Scratch, simd_level};
use crate::engine::stepper::Stepper;
use crate::model::game::campaign::When;
use crate::model::game::plan::Plan;
use crate::model::game::policy::{Decision, Picker};
use crate::study::search::menu::Menu;
use crate::study::search::rng::SearchRng;

/// In each set of games, the share of picks that are random. The rest are the adviser's.
const RANDOM_SHARES: [f32; 3] = [0.0, 0.15, 1.0];
/// How many of those sets, from the first, mostly follow the adviser.
pub const MOSTLY_ADVISED_SETS: usize = 2;
const MOST_GAMES: usize = 256;
/// About the most days in a set, over all its games and members. It has at least 8 games even so.
const MOST_DAYS: usize = 40_000;

/// The program's readings (its raw outputs) after each day of one game.
pub type Episode = Vec<(When, Vec<i32>)>;

/// A stepper at the processor's best SIMD level.
pub fn stepper_for(playable: &Playable, seed: u64) -> Stepper<'_> {
    Stepper::new(playable, seed, Scratch::new(simd_level()))
}

pub struct Pilot {
    /// The values that came up: of the actor's inputs, and of the state, which the critic reads.
    pub observed: Samples<Input>,
    pub states: Samples<StateKind>,
    /// For each set, the games in which the rules did not fail.
    pub episodes: Vec<Vec<Episode>>,
    /// The days played in all games, with each cycle's day 0.
    pub days: usize,
    pub games: usize,
    pub decisions: usize,
}

impl Pilot {
    /// `plan` leaves its picks to a `Picker` and shows it the advice. `playable` is its program.
    pub fn run(plan: &Plan, playable: &Playable, menu: &Menu, rng: SearchRng) -> Self {
        let (game, code) = (&plan.game, &playable.program.code);
        let longest = (1 + game.days as usize) * game.cycles as usize * game.members.len().max(1);
        let count = (MOST_DAYS / longest).clamp(8, MOST_GAMES);
        let mut stepper = stepper_for(playable, rng.0.0);
        let mut picker =
            Sampling { plan, menu, rng, random_share: 0.0, observed: Samples::new(), decisions: 0 };
        let (mut states, mut episodes, mut days) = (Samples::new(), Vec::new(), 0);
        for (set, random_share) in RANDOM_SHARES.into_iter().enumerate() {
            let mut own: Vec<Episode> = vec![Vec::new(); count];
            picker.random_share = random_share;
            stepper.play(((set * count) as u64, count), &mut picker, |step| {
                let lanes = 0..step.after.lanes();
                days += lanes.len();
                for (index, state) in code.state.iter().enumerate() {
                    let values = lanes.clone().map(|lane| step.after.state(lane)[index]);
                    states.extend(without_owner(state.holds).0, values);
                }
                states.extend(StateKind::Cycle, lanes.clone().map(|_| step.when.cycle as i32));
                states.extend(StateKind::Day, lanes.clone().map(|_| step.when.day as i32));
                for lane in lanes {
                    let episode = &mut own[step.after.ids[lane]];
                    match step.has_failed(lane) {
                        true => episode.clear(),
                        false => episode.push((step.when, step.readings(lane).into())),
                    }
                }
            });
            own.retain(|episode| !episode.is_empty());
            episodes.push(own);
        }
        let Sampling { observed, decisions, .. } = picker;
        Pilot { observed, states, episodes, days, games: RANDOM_SHARES.len() * count, decisions }
    }
}

struct Sampling<'a> {
    plan: &'a Plan,
    menu: &'a Menu,
    rng: SearchRng,
    random_share: f32,
    observed: Samples<Input>,
    decisions: usize,
}

impl Picker for Sampling<'_> {
    fn pick(&mut self, decision: &Decision, picks: &mut [i32]) {
        /// One lane in this many is sampled.
        const STRIDE: usize = 8;
        let Plan { game, rows, .. } = self.plan;
        let sampled: Vec<usize> =
            decision.active_lanes().skip(self.rng.below(STRIDE)).step_by(STRIDE).collect();
        for (column, input) in inputs(game, rows, decider(game, decision.choice, decision.member)) {
            self.observed.extend(input, sampled.iter().map(|&lane| decision.column(column)[lane]));
        }
        // The adviser's pick is the last column.
        let advice = decision.column(decision.observed.len() / decision.lanes() - 1);
        let mut permitted = Vec::new();
        for lane in decision.active_lanes() {
            self.menu.permitted(&[], decision, lane, &mut permitted);
            let random =
                self.rng.choose(&permitted).filter(|_| self.rng.share() < self.random_share);
            picks[lane] = random.map_or(advice[lane], |option| option.0 as i32);
            self.decisions += 1;
        }
    }
}
