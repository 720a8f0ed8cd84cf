//! Plays with a trained *actor*, the network that scores options. A player takes the best-scored
//! option that it may, or follows a plan: a strategy, or an *adviser* compiled into the game.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::actor::{Actor, Scorer};
use crate::model::game::ids::{MemberId, Offer, OptionId};
use crate::model::game::policy::{Decision, Picker, Policy};
use crate::model::game::strategy::{Strategy, Test};
use crate::study::search::menu::{Menu, Restriction};

#[derive(Clone, Deserialize, Serialize)]
pub struct Player {
    pub actor: Arc<Actor>,
    pub menu: Arc<Menu>,
    pub restrictions: Vec<Restriction>,
    pub lead: Lead,
}

/// Whose pick is taken. Where that one is ruled out, the actor picks.
#[derive(Clone, Deserialize, Serialize)]
pub enum Lead {
    Own,
    /// The adviser with this index. A habit given here is *cured*: where it applies, another
    /// pick is made. Comparing play with and without the cure shows what the habit costs.
    Adviser(usize, Option<Habit>),
    Rows(Strategy),
}

/// A plan's suspected mistake: picking `offer` for `who` (None is anyone) where `test` holds.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct Habit {
    pub who: Option<MemberId>,
    pub offer: Offer,
    pub test: Option<Test>,
    /// The option that its cure takes instead. None to let the actor choose each time.
    pub swap: Option<OptionId>,
}

impl Habit {
    pub fn covers(&self, member: MemberId, pick: Offer, observed: &[i32]) -> bool {
        pick == self.offer
            && self.who.is_none_or(|who| who == member)
            && self.test.is_none_or(|test| test.holds(observed))
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player").finish_non_exhaustive()
    }
}

impl Player {
    /// The same player with one more restriction. It comes first, so it wins any conflict.
    pub fn under(&self, restriction: Restriction) -> Self {
        let restrictions = [&[restriction], &self.restrictions[..]].concat();
        Player { restrictions, ..self.clone() }
    }

    pub fn led_by(&self, lead: Lead) -> Self {
        Player { lead, ..self.clone() }
    }

    pub(super) fn playing(&self) -> Playing<'_> {
        let ranker = Ranker::new(&self.actor, &self.menu, &self.restrictions);
        Playing { ranker, lead: &self.lead }
    }
}

impl Policy for Player {
    fn picker(&self) -> Box<dyn Picker + '_> {
        Box::new(self.playing())
    }
}

/// Scores the options that may be picked. The others score minus infinity.
pub(super) struct Ranker<'a> {
    pub actor: &'a Actor,
    scorer: Scorer<'a>,
    menu: &'a Menu,
    restrictions: &'a [Restriction],
    permitted: Vec<OptionId>,
    scores: Vec<f32>,
}

impl<'a> Ranker<'a> {
    pub fn new(actor: &'a Actor, menu: &'a Menu, restrictions: &'a [Restriction]) -> Self {
        let (permitted, scores) = Default::default();
        Ranker { actor, scorer: Scorer::new(actor), menu, restrictions, permitted, scores }
    }

    /// Calls `on_lane` with each of `lanes` and its scores.
    pub fn rank(
        &mut self,
        decision: &Decision,
        lanes: &[usize],
        mut on_lane: impl FnMut(usize, &[f32]),
    ) {
        let Some(&first) = lanes.first() else { return };
        let (count, is_unconditional) =
            (self.actor.encoding.options(decision.choice).len(), decision.allowed.is_empty());
        self.menu.permitted(self.restrictions, decision, first, &mut self.permitted);
        // If every lane has the same single option, the network need not be run.
        if is_unconditional && self.permitted.len() == 1 {
            self.scores.clear();
            self.scores.resize(count * lanes.len(), 0.0);
        } else {
            self.scorer.score(decision, lanes, &mut self.scores);
        }
        for (scores, &lane) in self.scores.chunks_exact_mut(count).zip(lanes) {
            if !is_unconditional {
                self.menu.permitted(self.restrictions, decision, lane, &mut self.permitted);
            }
            if self.permitted.len() < count {
                let mut next = 0;
                for &OptionId(option) in &self.permitted {
                    scores[next..option].fill(f32::NEG_INFINITY);
                    next = option + 1;
                }
                scores[next..].fill(f32::NEG_INFINITY);
            }
            on_lane(lane, scores);
        }
    }

    /// An adviser's pick in each lane. The program computes it, as one of the observed columns.
    pub fn advice<'d>(actor: &Actor, decision: &'d Decision, adviser: usize) -> &'d [i32] {
        let decider = actor.encoding.decider(decision.choice, decision.member);
        decision.column(actor.encoding.advice_column(decider, adviser))
    }
}

/// The option with the highest score. The first wins a tie.
pub(super) fn best(scores: &[f32]) -> usize {
    let better = |(best, most): (usize, f32), (own, &score): (usize, &f32)| {
        if score > most { (own, score) } else { (best, most) }
    };
    scores.iter().enumerate().fold((0, f32::NEG_INFINITY), better).0
}

/// A [`Player`] in play, with the scratch space that it picks in.
pub(super) struct Playing<'a> {
    ranker: Ranker<'a>,
    lead: &'a Lead,
}

impl Playing<'_> {
    /// Calls `on_lane` with each of `lanes`, its pick and its scores.
    pub fn each_pick(
        &mut self,
        decision: &Decision,
        lanes: &[usize],
        mut on_lane: impl FnMut(usize, usize, &[f32]),
    ) {
        let (actor, lead, Decision { choice, member, .. }) =
            (self.ranker.actor, self.lead, *decision);
        let observed = |lane| decision.observed_in(lane).collect::<Vec<_>>();
        self.ranker.rank(decision, lanes, |lane, scores| {
            let led = match lead {
                Lead::Own => None,
                Lead::Adviser(adviser, cured) => {
                    let advised = Ranker::advice(actor, decision, *adviser)[lane];
                    let pick = Offer { choice, option: OptionId(advised as usize) };
                    cured
                        .filter(|it| it.offer == pick && it.covers(member, pick, &observed(lane)))
                        .map_or(Some(pick.option), |habit| habit.swap)
                }
                Lead::Rows(strategy) => {
                    let allowed: Vec<i32> = decision.allowed_in(lane).collect();
                    Some(strategy.pick(choice, member, &observed(lane), &allowed))
                }
            };
            let led = led.map(|option| option.0).filter(|&option| scores[option].is_finite());
            on_lane(lane, led.unwrap_or_else(|| best(scores)), scores)
        });
    }
}

impl Picker for Playing<'_> {
    fn pick(&mut self, decision: &Decision, picks: &mut [i32]) {
        let lanes: Vec<usize> = decision.active_lanes().collect();
        self.each_pick(decision, &lanes, |lane, pick, _| picks[lane] = pick as i32);
    }
}

/// Plays a day again: each lane repeats its picks, changes one, and leaves the rest to the player.
pub(super) struct Replaying<'a, 'p> {
    pub playing: &'a mut Playing<'p>,
    /// For each lane, the picks before the one that is changed, and the option for that one.
    scripts: Vec<(&'a [i32], usize)>,
    /// How many picks each lane has made.
    made: Vec<usize>,
    /// Each lane's random bits from the changed pick on, so that one situation can be tried on many
    /// futures. Empty to keep the original dice.
    later_bits: &'a [u64],
}

impl<'a, 'p> Replaying<'a, 'p> {
    pub fn new(
        playing: &'a mut Playing<'p>,
        scripts: Vec<(&'a [i32], usize)>,
        later_bits: &'a [u64],
    ) -> Self {
        Replaying { playing, made: vec![0; scripts.len()], scripts, later_bits }
    }
}

impl Picker for Replaying<'_, '_> {
    fn pick(&mut self, decision: &Decision, picks: &mut [i32]) {
        let mut unscripted = Vec::with_capacity(decision.lanes());
        for lane in decision.active_lanes() {
            let (script, changed) = self.scripts[decision.first_lane + lane];
            let made = &mut self.made[decision.first_lane + lane];
            match script.get(*made) {
                Some(&pick) => picks[lane] = pick,
                None if *made == script.len() => picks[lane] = changed as i32,
                None => unscripted.push(lane),
            }
            *made += 1;
        }
        self.playing.each_pick(decision, &unscripted, |lane, pick, _| picks[lane] = pick as i32);
    }

    fn forget(&mut self, lanes: std::ops::Range<usize>) {
        self.made[lanes].fill(0);
    }

    fn new_bits(&mut self, lane: usize) -> Option<u64> {
        let bits = *self.later_bits.get(lane)?;
        (self.made[lane] == self.scripts[lane].0.len() + 1).then_some(bits)
    }
}

impl<'a> From<Ranker<'a>> for Playing<'a> {
    fn from(ranker: Ranker<'a>) -> Self {
        Playing { ranker, lead: &Lead::Own }
    }
}
