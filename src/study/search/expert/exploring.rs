//! The picker of self-play. It mostly follows the actor and now and then strays, and it marks close
//! calls to be tried the other way.

use std::ops::Range;

use super::actor::{Trial, closeness};
use super::player::{Ranker, best};
use crate::model::game::policy::{Decision, Picker};
use crate::study::search::rng::SearchRng;

/// Even an option that seems far worse is tried now and then.
const LEAST_WEIGHT: f32 = 0.015;

/// The behaviour policy that a game follows today.
#[derive(Clone, Copy, Default)]
pub enum Behaviour {
    #[default]
    Advised,
    /// It follows the actor, but explores on this share of its picks.
    Straying(f32),
}

#[derive(Default)]
pub struct Lane {
    pub behaviour: Behaviour,
    /// The picks made so far today.
    pub picks: Vec<i32>,
    /// The last of them that was not the actor's.
    pub strayed_at: Option<usize>,
}

/// A pick that is to be played again with another option.
pub struct Fork {
    pub lane: usize,
    /// Which of the lane's picks is changed.
    pub order: usize,
    pub trial: Trial,
}

pub struct Exploring<'a> {
    pub ranker: Ranker<'a>,
    pub rng: &'a mut SearchRng,
    /// An option's chance of being forked is this times its weight, which is about 1 for a tie.
    pub fork_rate: f32,
    pub lanes: Vec<Lane>,
    pub forks: Vec<Fork>,
    /// The sum of the weights of every option that could have been forked.
    pub closeness: f32,
}

impl Picker for Exploring<'_> {
    fn pick(&mut self, decision: &Decision, picks: &mut [i32]) {
        let (actor, active) = (self.ranker.actor, decision.active_lanes().collect::<Vec<_>>());
        let advice = Ranker::advice(actor, decision, 0);
        self.ranker.rank(decision, &active, |place, scores| {
            let (lane, advice, greedy) =
                (decision.first_lane + place, advice[place] as usize, best(scores));
            let own = &mut self.lanes[lane];
            let pick = match own.behaviour {
                Behaviour::Advised if scores[advice].is_finite() => advice,
                Behaviour::Straying(rate) if rate > 0.0 && self.rng.share() < rate => {
                    let drawn = self.rng.share()
                        * rivals(scores, greedy).map(|(_, weight)| weight).sum::<f32>();
                    systematic_sample(rivals(scores, greedy), drawn, f32::INFINITY)
                        .next()
                        .unwrap_or(greedy)
                }
                _ => greedy,
            };
            let order = own.picks.len();
            own.strayed_at = (pick != greedy).then_some(order).or(own.strayed_at);
            own.picks.push(pick as i32);
            picks[place] = pick as i32;
            let weights = rivals(scores, pick).inspect(|(_, weight)| self.closeness += weight);
            let chances =
                weights.map(|(option, weight)| (option, (weight * self.fork_rate).min(1.0)));
            for option in systematic_sample(chances, self.rng.share(), 1.0) {
                let (rows, choice) = (actor.rows_in(decision, place), decision.choice.0);
                let trial = Trial { rows, choice, options: [pick, option], advice, advantage: 0.0 };
                self.forks.push(Fork { lane, order, trial });
            }
        });
    }

    fn forget(&mut self, lanes: Range<usize>) {
        self.forks.retain(|fork| !lanes.contains(&fork.lane));
        for lane in &mut self.lanes[lanes] {
            lane.picks.clear();
            lane.strayed_at = None;
        }
    }
}

/// The other options that may be picked, each with how much it is worth trying.
fn rivals(scores: &[f32], pick: usize) -> impl Iterator<Item = (usize, f32)> {
    let is_rival = move |&(option, score): &(usize, &f32)| option != pick && score.is_finite();
    let others = scores.iter().enumerate().filter(is_rival);
    others.map(move |(option, score)| (option, LEAST_WEIGHT + closeness(scores[pick] - score)))
}

/// Systematic sampling: lays the weights end to end, and gives the options that lie at `first` and
/// at each `stride` after it.
fn systematic_sample(
    weights: impl Iterator<Item = (usize, f32)>,
    first: f32,
    stride: f32,
) -> impl Iterator<Item = usize> {
    let mut left = first;
    weights.filter_map(move |(option, weight)| {
        left -= weight;
        (left < 0.0).then(|| {
            left += stride;
            option
        })
    })
}
