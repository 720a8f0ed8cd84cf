//! Watches a player: the decisions that it meets, and the options that each member ends up with.

use std::ops::Range;

use super::environment::Environment;
use super::pilot::stepper_for;
use super::player::{Player, Playing};
use crate::compile::{Detail, Probe, compile_probes};
use crate::engine::lanes::Playable;
use crate::engine::stepper::{Calendar, Positions};
use crate::language::diagnostic::Result;
use crate::model::game::ChoiceKind;
use crate::model::game::campaign::When;
use crate::model::game::ids::{ChoiceId, MemberId, Offer, OptionId};
use crate::model::game::policy::{Decision, Picker};
use crate::model::game::tree::{Expr, Kind};

/// One decision that came up.
pub struct Visit {
    pub member: MemberId,
    pub pick: Offer,
    /// The member's own observables come first.
    pub observed: Vec<i32>,
    /// Empty if the choice has no condition.
    pub allowed: Vec<i32>,
    /// For each option, how much worse than the best the actor thinks it, in the goal's units.
    /// Infinite for one that may not be picked.
    pub regrets: Vec<f32>,
    /// Its day among [`Visits::days`], and how many picks came before it on that day.
    pub(super) day: usize,
    pub(super) order: usize,
}

impl Visit {
    /// The option that the actor thinks best.
    pub fn best(&self) -> OptionId {
        OptionId(self.regrets.iter().position(|&regret| regret == 0.0).unwrap_or(0))
    }
}

#[derive(Default)]
pub struct Visits {
    pub all: Vec<Visit>,
    pub games: usize,
    pub(super) seed: u64,
    /// Each day of each game, with its picks. `mornings` has how each began, in the same order.
    pub(super) days: Vec<(When, Vec<i32>)>,
    pub(super) mornings: Positions,
}

/// For each choice and member, the share of days with each option. A party's choice has one member.
#[derive(Debug)]
pub struct Uptake(pub Vec<Vec<Vec<f64>>>);

impl Uptake {
    pub fn by_member(&self, offer: Offer) -> impl ExactSizeIterator<Item = f64> {
        self.0[offer.choice.0].iter().map(move |shares| shares[offer.option.0])
    }

    pub fn share(&self, offer: Offer) -> f64 {
        self.by_member(offer).sum::<f64>() / self.by_member(offer).len().max(1) as f64
    }
}

impl Environment {
    /// Plays enough games to meet about `count` decisions.
    pub fn visits(&self, player: &Player, seed: u64, count: usize) -> Visits {
        let per_game = (self.pace.days_per_game * self.pace.decisions_per_day).max(1.0);
        let games = ((count as f64 / per_game) as usize).max(8);
        let mut stepper = stepper_for(&self.playable, seed);
        let visits = Visits { games, seed, ..Visits::default() };
        let (playing, unit) = (player.playing(), player.actor.unit as f32);
        let mut recording = Recording { playing, unit, visits, first_day: 0 };
        let unplayed = Positions::unplayed(&self.playable.program.code, seed, 0, games);
        let (mut calendar, mut due) = (Calendar::default(), Some((When::START, unplayed)));
        while let Some((when, mornings)) = due {
            recording.first_day = recording.visits.days.len();
            for lane in 0..mornings.lanes() {
                recording.visits.days.push((when, Vec::new()));
                recording.visits.mornings.push(0, mornings.bits[lane], mornings.state(lane));
            }
            due = calendar.after(&stepper.step(when, mornings, &mut recording));
        }
        recording.visits
    }

    /// For each of `players`, how often members end a day with each option, on days they are not
    /// out.
    pub fn uptakes(&self, players: &[&Player], seed: u64, games: usize) -> Result<Vec<Uptake>> {
        let (game, mut probes, mut counted) = (&self.plan.game, Vec::new(), Vec::new());
        let probe =
            |kind, member| Probe::Formula(Expr { kind, at: self.plan.name.at.clone() }, member);
        let out = if game.out.is_some() { Kind::Out } else { Kind::Number(0) };
        probes.extend(game.member_ids().map(|member| probe(out.clone(), Some(member))));
        let mut blank = vec![Vec::new(); game.choices.len()];
        for &choice @ ChoiceId(index) in &self.plan.rows.open {
            let is_shared = game.choices[index].kind == ChoiceKind::Party;
            for member in game.member_ids().take(if is_shared { 1 } else { usize::MAX }) {
                probes.push(probe(Kind::Picked(choice), (!is_shared).then_some(member)));
                counted.push((index, member.0, is_shared));
                blank[index].push(vec![0.0; game.choices[index].options.len()]);
            }
        }
        let playable = Playable::new(compile_probes(&self.plan, &probes, Detail::Results)?);
        let of_player = |player: &&Player| {
            let (mut days, mut stepper) = (blank.clone(), stepper_for(&playable, seed));
            stepper.play((0, games), &mut player.playing(), |step| {
                for lane in (0..step.after.lanes())
                    .filter(|&lane| step.when.day > 0 && !step.has_failed(lane))
                {
                    let (are_out, options) = step.readings(lane).split_at(game.members.len());
                    for (&(choice, member, is_shared), &option) in counted.iter().zip(options) {
                        days[choice][member][option as usize] +=
                            f64::from(is_shared || are_out[member] == 0);
                    }
                }
            });
            for own in days.iter_mut().flatten() {
                let total = own.iter().sum::<f64>().max(1.0);
                own.iter_mut().for_each(|days| *days /= total);
            }
            Uptake(days)
        };
        Ok(players.iter().map(of_player).collect())
    }
}

struct Recording<'a> {
    playing: Playing<'a>,
    unit: f32,
    visits: Visits,
    /// The day of the step's first lane.
    first_day: usize,
}

impl Picker for Recording<'_> {
    fn pick(&mut self, decision: &Decision, picks: &mut [i32]) {
        let lanes: Vec<usize> = decision.active_lanes().collect();
        self.playing.each_pick(decision, &lanes, |lane, pick, scores| {
            let day = self.first_day + decision.first_lane + lane;
            let most = scores.iter().copied().fold(f32::MIN, f32::max);
            let regret = |&score: &f32| {
                if score.is_finite() { self.unit * (most - score) } else { f32::INFINITY }
            };
            self.visits.all.push(Visit {
                member: decision.member,
                pick: Offer { choice: decision.choice, option: OptionId(pick) },
                observed: decision.observed_in(lane).collect(),
                allowed: decision.allowed_in(lane).collect(),
                regrets: scores.iter().map(regret).collect(),
                day,
                order: self.visits.days[day].1.len(),
            });
            self.visits.days[day].1.push(pick as i32);
            picks[lane] = pick as i32;
        });
    }

    fn forget(&mut self, lanes: Range<usize>) {
        let days = self.first_day + lanes.start..self.first_day + lanes.end;
        self.visits.all.retain(|visit| !days.contains(&visit.day));
        self.visits.days[days].iter_mut().for_each(|(_, picks)| picks.clear());
    }
}
