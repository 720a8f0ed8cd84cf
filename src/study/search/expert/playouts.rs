//! Looks for gains that the expert misses, by playing an option out from situations that really come
//! up, beside the expert's own pick and on the same dice. No network judges the result.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::environment::Environment;
use super::learner::Learner;
use super::pilot::stepper_for;
use super::player::{Player, Replaying};
use super::reward::Reward;
use super::visits::{Visit, Visits};
use crate::compile::key::Key;
use crate::engine::dice::trajectory_bits;
use crate::engine::stepper::Positions;
use crate::model::game::ids::Offer;
use crate::study::search::rng::SearchRng;

/// Each situation is screened on a few sets of dice, and the most promising are tried on many more.
const SCREENING_RUNS: usize = 8;
const TRIAL_RUNS: usize = 48;
const PROMISING_ONE_IN: usize = 8;
/// The standard errors by which a gain must be above 0.
const SIGNIFICANT: f64 = 3.0;

/// What one game would gain if `offer` were taken wherever it surely pays, from a sample of `count`
/// of the `visits` that passed it over. 0 if it is not found to pay anywhere.
pub fn missed_gains(
    environment: &Environment,
    (learner, player): (&Learner, &Player),
    visits: &Visits,
    offer: Offer,
    count: usize,
) -> f64 {
    let is_missed = |visit: &&Visit| {
        visit.pick.choice == offer.choice
            && visit.pick != offer
            && visit.regrets[offer.option.0].is_finite()
    };
    let mut missed: Vec<&Visit> = visits.all.iter().filter(is_missed).collect();
    let per_game = missed.len() as f64 / visits.games as f64;
    let mut rng = SearchRng(Key(visits.seed).with(offer.option.0 as u64));
    rng.shuffle(&mut missed);
    missed.truncate(count);
    // A player cannot tell apart situations that look alike, whatever is hidden in them, so they
    // form a group. Its first half is screened and its second half tried, sharing any middle case.
    let mut groups: IndexMap<_, Vec<&Visit>, FxBuildHasher> = IndexMap::default();
    for &visit in &missed {
        groups.entry((visit.member, &visit.observed)).or_default().push(visit);
    }
    let mut playouts =
        Playouts { environment, reward: learner.reward(), player, visits, offer, rng };
    let screened: Vec<&[&Visit]> =
        groups.values().map(|group| &group[..group.len().div_ceil(2)]).collect();
    let mut gains = playouts.gains(&screened.concat(), SCREENING_RUNS).into_iter();
    let mut lower_bound = |cases: &[&Visit]| {
        let (mean, variance) =
            mean_and_variance(&gains.by_ref().take(cases.len()).flatten().collect::<Vec<_>>());
        mean - variance.sqrt()
    };
    let mut promising: Vec<(f64, &Vec<&Visit>)> =
        screened.iter().map(|it| lower_bound(it)).zip(groups.values()).collect();
    promising.retain(|(lower_bound, _)| *lower_bound > 0.0);
    promising.sort_by(|a, b| b.0.total_cmp(&a.0));
    promising.truncate(count.div_ceil(PROMISING_ONE_IN));
    let tried: Vec<&[&Visit]> =
        promising.iter().map(|(_, group)| &group[group.len() / 2..]).collect();
    let mut gains = playouts.gains(&tried.concat(), TRIAL_RUNS).into_iter();
    let (mut total, mut total_variance) = (0.0, 0.0);
    for (cases, (_, group)) in tried.iter().zip(&promising) {
        let own: Vec<Vec<f64>> = gains.by_ref().take(cases.len()).collect();
        let (mean, variance) = match &own[..] {
            [only] => mean_and_variance(only),
            several => mean_and_variance(
                &several.iter().map(|it| mean_and_variance(it).0).collect::<Vec<_>>(),
            ),
        };
        // The rules failed in some playout here, which must not hide the gains found elsewhere.
        if !mean.is_finite() {
            continue;
        }
        let weight = per_game * group.len() as f64 / missed.len() as f64;
        total += weight * mean;
        total_variance += weight * weight * variance;
    }
    if total > SIGNIFICANT * total_variance.sqrt() { total } else { 0.0 }
}

/// The mean, and the variance of that mean.
fn mean_and_variance(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
    (mean, squares / (count * (count - 1.0)))
}

struct Playouts<'a> {
    environment: &'a Environment,
    reward: &'a Reward,
    player: &'a Player,
    visits: &'a Visits,
    offer: Offer,
    rng: SearchRng,
}

impl Playouts<'_> {
    /// For each case, what taking the offer gains on each of `runs` sets of dice.
    fn gains(&mut self, cases: &[&Visit], runs: usize) -> Vec<Vec<f64>> {
        let Visits { days, mornings, seed, .. } = self.visits;
        let mut stepper = stepper_for(&self.environment.playable, *seed);
        let mut playing = self.player.playing();
        let mut by_day: Vec<usize> = (0..cases.len()).collect();
        by_day.sort_by_key(|&case| days[cases[case].day].0);
        // A playout under which the rules fail keeps this loss.
        let mut losses = vec![f64::INFINITY; cases.len() * runs * 2];
        for same in by_day.chunk_by(|&a, &b| days[cases[a].day].0 == days[cases[b].day].0) {
            let (mut starts, mut scripts, mut later_bits) =
                (Positions::default(), Vec::new(), Vec::new());
            let mut fresh = trajectory_bits(self.rng.seed(), 0);
            for (case, run) in same.iter().flat_map(|&case| (0..runs).map(move |run| (case, run))) {
                let (&Visit { day, order, pick, .. }, bits) =
                    (cases[case], fresh.next().unwrap_or(0));
                for (side, option) in [pick.option, self.offer.option].into_iter().enumerate() {
                    let id = (case * runs + run) * 2 + side;
                    starts.push(id, mornings.bits[day], mornings.state(day));
                    scripts.push((&days[day].1[..order], option.0));
                    later_bits.push(bits);
                }
            }
            let when = days[cases[same[0]].day].0;
            let mut replaying = Replaying::new(&mut playing, scripts, &later_bits);
            let first = stepper.step_singly(when, starts, &mut replaying);
            stepper.play_on(first, &mut playing, |step| {
                for lane in step.ended() {
                    let readings = step.readings(lane);
                    losses[step.after.ids[lane]] = self.reward.at_end(readings);
                }
            });
        }
        let gains = |own: &[f64]| own.chunks(2).map(|pair| pair[0] - pair[1]).collect();
        losses.chunks(2 * runs).map(gains).collect()
    }
}
