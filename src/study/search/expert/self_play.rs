//! Plays a round of games to learn from.
//!
//! On each day some close calls are *forked*: the day is played again on the same dice with the
//! other option, and the critic says which evening is better. Some forks go on for a few days as
//! *twins* of their game, still on its dice. What sets a twin apart is then the pick and not luck, so
//! the critic learns small differences from few games.

use rustc_hash::FxHashMap;

use super::actor::{Actor, Trial};
use super::critic::{Critic, Evening};
use super::environment::Environment;
use super::exploring::{Behaviour, Exploring, Fork, Lane};
use super::player::{Playing, Ranker, Replaying};
use super::reward::Reward;
use crate::engine::stepper::{Calendar, Positions, Sequel, Step, Stepper};
use crate::model::game::campaign::When;
use crate::model::game::policy::Picker;
use crate::study::search::menu::{Menu, Restriction};
use crate::study::search::rng::SearchRng;

/// What it costs when the rules fail, in units of the baseline's `sd`.
const FAILURE_PENALTY: f64 = 20.0;
/// How many twins there are for each game, and the share of them that is replaced each day.
pub const TWINS: f32 = 2.0;
const TURNOVER: f32 = 0.7;
/// Twins keep the number of games from falling by more than e to this power over the longest game,
/// so that late days are studied even while the actor never reaches them.
const FADE: f32 = 3.0;
/// The weight of later days in an evening's target: the λ of TD(λ).
const LAMBDA: f64 = 0.6;
/// The share of the critic's error that is measured against twins.
const CONTRAST: f64 = 0.75;

pub struct SelfPlay<'a> {
    pub environment: &'a Environment,
    pub menu: &'a Menu,
    pub restriction: Option<Restriction>,
    pub actor: &'a Actor,
    pub critic: &'a Critic,
    pub reward: &'a Reward,
    pub fork_rate: f32,
    /// The share of days on which the most careless games *stray*: pick other than the actor's
    /// best.
    pub stray_rate: f32,
}

#[derive(Default)]
pub struct Experience {
    /// Each has its advantage in the goal's units, which is exactly 0 if the pick changed nothing.
    pub trials: Vec<Trial>,
    /// The days played, with the state after each.
    steps: Vec<Step>,
    /// For the critic: a step, a lane, and what it should say of that state.
    targets: Vec<(usize, usize, f32)>,
    /// As [`Exploring::closeness`].
    pub closeness: f32,
    pub days: usize,
}

impl Experience {
    pub fn targets(&self) -> Vec<(Evening<'_>, f32)> {
        let target =
            |&(step, lane, value): &(usize, usize, f32)| (evening(&self.steps[step], lane), value);
        self.targets.iter().map(target).collect()
    }
}

fn evening(step: &Step, lane: usize) -> Evening<'_> {
    Evening { when: step.when, state: step.after.state(lane) }
}

/// One day of one game.
#[derive(Clone, Copy)]
struct Day {
    /// The game that this one is a twin of, or itself.
    family: usize,
    /// The same game's day before, among the round's days.
    yesterday: Option<usize>,
    step: usize,
    lane: usize,
    /// The loss that the game is expected to end with, as of that evening.
    forecast: f64,
    /// Whether any pick of this one day was not the actor's best.
    has_strayed: bool,
}

impl SelfPlay<'_> {
    /// Plays `games` to their ends a day at a time, forking picks and replacing twins as it goes.
    pub fn play(&self, stepper: &mut Stepper, games: Positions, rng: &mut SearchRng) -> Experience {
        let ranker = || Ranker::new(self.actor, self.menu, self.restriction.as_slice());
        let (mut experience, mut calendar, mut days) =
            (Experience::default(), Calendar::default(), Vec::<Day>::new());
        // For each game, and then each twin: its latest day.
        let (originals, mut latest) = (games.lanes(), vec![None::<usize>; games.lanes()]);
        let (mut playing, mut due) = (Playing::from(ranker()), Some((When::START, games)));
        let (lanes, forks) = Default::default();
        let mut exploring = Exploring {
            ranker: ranker(),
            rng,
            fork_rate: self.fork_rate,
            lanes,
            forks,
            closeness: 0.0,
        };
        let (mut fewest_games, mut played) = (originals as f32, 0);
        while let Some((when, mornings)) = due {
            exploring.lanes.resize_with(mornings.lanes(), Lane::default);
            for (lane, &game) in exploring.lanes.iter_mut().zip(&mornings.ids) {
                lane.behaviour =
                    self.behaviour(game, (game < originals).then_some(played), exploring.rng);
            }
            exploring.forget(0..mornings.lanes());
            let step = stepper.step(when, mornings.clone(), &mut exploring);
            let last_forecast = |game: usize| latest[game].map_or(0.0, |day| days[day].forecast);
            let forecasts = self.forecasts(&step, (0..mornings.lanes()).collect(), last_forecast);

            let Exploring { forks, lanes, rng, .. } = &mut exploring;
            let (forked_step, differing) =
                play_forks(stepper, &mut playing, (&mornings, &step), lanes, forks);
            let fork_forecasts = self.forecasts(&forked_step, differing.clone(), last_forecast);
            let mut new_twins: Vec<(usize, f64)> =
                differing.into_iter().zip(fork_forecasts).collect();
            for &(fork, forecast) in &new_twins {
                forks[fork].trial.advantage = (forecast - forecasts[forks[fork].lane]) as f32;
            }
            experience.trials.extend(forks.drain(..).map(|fork| fork.trial));
            new_twins.retain(|&(fork, _)| forked_step.sequels[fork] != Sequel::End);
            rng.shuffle(&mut new_twins);

            let (place, mut replacements_left) = (experience.steps.len(), new_twins.len());
            for (lane, (&game, forecast)) in mornings.ids.iter().zip(forecasts).enumerate() {
                let family = latest[game].map_or(game, |day| days[day].family);
                let has_strayed = lanes[lane].strayed_at.is_some();
                let yesterday = latest[game].replace(days.len());
                days.push(Day { family, yesterday, step: place, lane, forecast, has_strayed });
                // An old twin that is not booked for tomorrow ends here, to make room for a new one.
                match game >= originals && replacements_left > 0 && rng.share() < TURNOVER {
                    true => replacements_left -= 1,
                    false => calendar.book(&step, lane, game),
                }
            }
            // New twins top the games up to `1 + TWINS` for each original, or to the fading floor.
            fewest_games *= (1.0 - FADE / self.environment.pace.longest as f32).max(0.0);
            let going_on = calendar.booked().filter(|&game| game < originals).count();
            let wanted = ((1.0 + TWINS) * fewest_games.max(going_on as f32)) as usize;
            for (lane, forecast) in
                new_twins.into_iter().take(wanted.saturating_sub(calendar.booked().count()))
            {
                let family = latest[forked_step.after.ids[lane]].map_or(0, |day| days[day].family);
                calendar.book(&forked_step, lane, latest.len());
                latest.push(Some(days.len()));
                let (step, has_strayed) = (place + 1, true);
                days.push(Day { family, yesterday: None, step, lane, forecast, has_strayed });
            }
            experience.days += mornings.lanes();
            experience.steps.extend([step, forked_step]);
            (due, played) = (calendar.turn(when), played + 1);
        }
        experience.targets = self.targets(&days, &experience.steps);
        Experience { closeness: exploring.closeness, ..experience }
    }

    /// How a game picks today. Games differ in how they stray, since some states take one odd pick
    /// to reach and some many. A twin has no `days_played`, so it never follows the adviser (the
    /// best plan of rows so far).
    fn behaviour(&self, game: usize, days_played: Option<usize>, rng: &mut SearchRng) -> Behaviour {
        let pace = self.environment.pace;
        let seldom = self.stray_rate.min(3.0 * self.stray_rate / pace.days_per_game as f32);
        // Of every eight games, one follows the adviser for some eighths of the longest game, two
        // stray on many picks of a day, two on about one, and three seldom stray at all.
        let advised_days = (game / 8 % 8 + 1) as f64 / 8.0 * pace.longest;
        let (rate, is_wild) = match game % 8 {
            0 if days_played.is_some_and(|days| (days as f64) < advised_days) => {
                return Behaviour::Advised;
            }
            1 | 2 => (self.stray_rate, true),
            3 | 4 => (self.stray_rate, false),
            _ => (seldom, false),
        };
        let once = (1.0 / pace.decisions_per_day as f32).min(1.0);
        let share_of_picks = if is_wild { once.max(0.3) } else { once };
        Behaviour::Straying(if rng.share() >= rate { 0.0 } else { share_of_picks })
    }

    /// For each of `lanes`, the loss that its game is expected to end with.
    fn forecasts(
        &self,
        step: &Step,
        lanes: Vec<usize>,
        last_forecast: impl Fn(usize) -> f64,
    ) -> Vec<f64> {
        let Environment { baseline, slots, .. } = self.environment;
        let going_on = lanes.iter().filter(|&&lane| step.sequels[lane] != Sequel::End);
        let evenings: Vec<Evening> = going_on.map(|&lane| evening(step, lane)).collect();
        let (mut values, usual) =
            (self.critic.values(slots, &evenings).into_iter(), baseline.at(step.when));
        let forecast = |lane: usize| {
            let readings = step.readings(lane);
            match step.sequels[lane] {
                Sequel::End if step.has_failed(lane) => {
                    last_forecast(step.after.ids[lane]) + baseline.sd * FAILURE_PENALTY
                }
                Sequel::End => self.reward.at_end(readings),
                _ => {
                    self.reward.so_far(readings)
                        + usual
                        + baseline.sd * f64::from(values.next().unwrap_or(0.0))
                }
            }
        };
        lanes.into_iter().map(forecast).collect()
    }

    /// The critic's training targets, for each evening whose next day had no stray pick.
    ///
    /// A target is that evening's forecast plus a blend of two estimates of its error. One is
    /// Watkins's λ-return: later changes of forecast, up to the next stray. The other is the next
    /// day's change less the mean change among the game and its twins, which cancels their shared
    /// luck. It is given in the critic's own units: what is still to come, standardised.
    fn targets(&self, days: &[Day], steps: &[Step]) -> Vec<(usize, usize, f32)> {
        let followed = || days.iter().enumerate().rev().filter(|(_, day)| !day.has_strayed);
        let followed = || followed().filter_map(|(place, day)| Some((place, day, day.yesterday?)));
        let mut luck: FxHashMap<(usize, usize), (f64, f64)> = FxHashMap::default();
        for (_, day, yesterday) in followed() {
            let (sum, count) = luck.entry((day.step, day.family)).or_default();
            (*sum, *count) = (*sum + day.forecast - days[yesterday].forecast, *count + 1.0);
        }
        let (baseline, mut errors) = (&self.environment.baseline, vec![0.0; days.len()]);
        let target = |(place, day, yesterday): (usize, &Day, usize)| {
            let (Day { step, lane, forecast, .. }, (sum, count)) =
                (days[yesterday], luck[&(day.step, day.family)]);
            errors[yesterday] = day.forecast - forecast + LAMBDA * errors[place];
            let error = (1.0 - CONTRAST) * errors[yesterday]
                + CONTRAST * (day.forecast - forecast - sum / count);
            let known =
                self.reward.so_far(steps[step].readings(lane)) + baseline.at(steps[step].when);
            (step, lane, ((forecast + error - known) / baseline.sd) as f32)
        };
        followed().map(target).collect()
    }
}

/// Plays the day again for each fork. Also gives the forks whose evening differs from their game's.
fn play_forks(
    stepper: &mut Stepper,
    playing: &mut Playing,
    (mornings, step): (&Positions, &Step),
    lanes: &[Lane],
    forks: &mut Vec<Fork>,
) -> (Step, Vec<usize>) {
    // A fork is of use only if the actor made all the picks after it.
    forks.retain(|fork| lanes[fork.lane].strayed_at.is_none_or(|order| order <= fork.order));
    let mut forked = Positions::default();
    for &Fork { lane, .. } in &*forks {
        forked.push(mornings.ids[lane], mornings.bits[lane], mornings.state(lane));
    }
    let scripts =
        forks.iter().map(|fork| (&lanes[fork.lane].picks[..fork.order], fork.trial.options[1]));
    let forked_step =
        stepper.step(step.when, forked, &mut Replaying::new(playing, scripts.collect(), &[]));
    let differs = |&own: &usize| {
        let lane = forks[own].lane;
        forked_step.after.state(own) != step.after.state(lane)
            || forked_step.has_failed(own) != step.has_failed(lane)
    };
    let differing = (0..forks.len()).filter(differs).collect();
    (forked_step, differing)
}
