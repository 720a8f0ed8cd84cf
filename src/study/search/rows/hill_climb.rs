//! Improves one strategy by iterated hill climbing.
//!
//! At each step, neighbours of the best strategy so far (the incumbent) race by successive halving:
//! all are played on a few runs, and only those ahead go on to a heat with more.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::mutation::{Mutator, graft};
use crate::compile::key::fingerprint;
use crate::model::game::strategy::Strategy;
use crate::study::search::evaluator::{Evaluator, Played};
use crate::study::search::objective::{Candidate, Objective};
use crate::study::search::rng::SearchRng;

/// Each heat has this many times the runs of the last, and this many times fewer entrants.
const GROWTH: u64 = 4;
const FEWEST_RUNS: u64 = 128;
/// The standard errors by which a change must gain, unless it makes the plan simpler.
const SIGNIFICANT: f64 = 1.5;
/// A climb ends after this many races in a row without a winner.
const PATIENCE: usize = 4;
/// At the usual effort, the climber stops after this many restarts in a row that gain nothing.
const MOST_FRUITLESS_RESTARTS: f64 = 4.0;

/// How a challenger compares with the incumbent, on the same dice.
#[derive(Clone, Copy)]
pub struct Advantage {
    /// The fall in loss, less the penalties for broken constraints and added complexity.
    pub gain: f64,
    /// The standard error of the fall in loss.
    pub error: f64,
    pub is_simpler: bool,
    /// It breaks the constraints no more than the incumbent does.
    pub is_as_safe: bool,
}

impl Advantage {
    /// `own` is the challenger and `baseline` the incumbent, played on the same runs.
    pub fn of(
        objective: &Objective,
        own: &Played,
        baseline: &Played,
        incumbent: &Candidate,
    ) -> Self {
        let [violation, baseline_violation] =
            [own, baseline].map(|it| objective.violation(&it.score));
        // While the incumbent breaks the constraints, mending that outweighs any gain.
        let weight = if objective.violation(&incumbent.score) > 0.0 { 1e4 } else { 1.0 }
            * objective.scale(&incumbent.score);
        let shortening = baseline.score.complexity - own.score.complexity;
        Advantage {
            gain: objective.loss(&baseline.score) - objective.loss(&own.score)
                + weight * (baseline_violation - violation)
                + objective.complexity_price(&incumbent.score) * shortening,
            error: paired_error(&own.losses, &baseline.losses),
            is_simpler: shortening >= 1.0,
            is_as_safe: violation <= baseline_violation,
        }
    }
}

/// The standard error of the mean of `a - b`, whose length must be a multiple of 16. It sums in a
/// fixed order, for the same result on any processor.
pub fn paired_error(a: &[f32], b: &[f32]) -> f64 {
    let (mut sums, mut squares) = ([0_f32; 16], [0_f32; 16]);
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        for lane in 0..16 {
            sums[lane] += a[lane] - b[lane];
            squares[lane] += (a[lane] - b[lane]) * (a[lane] - b[lane]);
        }
    }
    let [mean, square] =
        [sums, squares].map(|it| f64::from(it.iter().sum::<f32>()) / a.len() as f64);
    ((square - mean * mean).max(0.0) / a.len() as f64).sqrt()
}

pub struct HillClimber<'a> {
    pub evaluator: &'a Evaluator<'a>,
    pub objective: &'a Objective,
    pub rng: SearchRng,
    /// The runs of a race's last heat: a power of two.
    pub runs: u64,
    pub budget: u64,
    /// How much of `budget` is spent.
    pub work: u64,
}

impl HillClimber<'_> {
    /// Climbs, and then restarts from a perturbation of the best so far until that stops paying.
    pub fn run(mut self, start: Strategy) -> Option<Candidate> {
        let mut best = self.climb(start);
        let mut fruitless = 0.0;
        while let Some(known) = best.as_ref().filter(|_| self.may_go_on())
            && fruitless < MOST_FRUITLESS_RESTARTS * self.evaluator.question.effort
        {
            let mutator = Mutator::new(self.evaluator, &known.strategy, &mut self.rng);
            let start = mutator.perturbed(&known.strategy, &mut self.rng);
            let other = self.climb(start);
            let better = self.objective.ranked([known].into_iter().chain(&other))[0];
            fruitless = if better.strategy == known.strategy { fruitless + 1.0 } else { 0.0 };
            best = Some(better.clone());
        }
        self.evaluator.advance(self.budget.saturating_sub(self.work));
        best
    }

    fn may_go_on(&self) -> bool {
        self.work < self.budget && !self.evaluator.progress.is_cancelled()
    }

    /// The runs of a race's first heat.
    fn first_heat(&self) -> u64 {
        (self.evaluator.runs / 256).min(self.runs / 4).max(FEWEST_RUNS).min(self.runs / GROWTH)
    }

    fn play(&mut self, strategies: &[&Strategy], first: u64, runs: u64) -> Vec<Option<Played>> {
        let before = self.work.min(self.budget);
        let weights = &self.objective.weights;
        let played = self.evaluator.play(strategies, first..first + runs, weights, &mut self.work);
        self.evaluator.advance(self.work.min(self.budget) - before);
        played
    }

    /// Climbs to a local optimum. None if the rules fail under `start`.
    fn climb(&mut self, start: Strategy) -> Option<Candidate> {
        let mut baseline = self.play(&[&start], 0, self.runs).pop()??;
        let mut incumbent =
            Candidate { strategy: start, score: baseline.score.clone(), is_simplified: false };
        let field_size = (self.runs / self.first_heat()).clamp(64, 192) as usize;
        let (mut beaten, mut promising, mut failed_races) = (FxHashSet::default(), Vec::new(), 0);
        while failed_races < PATIENCE && self.may_go_on() {
            let mutator = Mutator::new(self.evaluator, &incumbent.strategy, &mut self.rng);
            let mut entrants: IndexSet<Strategy, FxBuildHasher> = IndexSet::default();
            for _ in 0..4 * field_size {
                let next = match promising.pop() {
                    Some(grafted) => Some(mutator.repaired(grafted, &mut self.rng)),
                    None => mutator.neighbour(&incumbent.strategy, &mut self.rng),
                };
                let is_new =
                    |it: &Strategy| *it != incumbent.strategy && !beaten.contains(&fingerprint(it));
                entrants.extend(next.filter(is_new));
                if entrants.len() == field_size {
                    break;
                }
            }
            let (entrants, mut runners_up) = (entrants.into_iter().collect(), Vec::new());
            let winner = self.race(entrants, &incumbent, &baseline, &mut beaten, &mut runners_up);
            let Some((strategy, played)) = winner else {
                failed_races += 1;
                continue;
            };
            // The runners-up's changes are tried on top of the winner, singly and combined.
            let mut together = strategy.clone();
            for other in runners_up.iter().filter(|other| **other != strategy).take(field_size / 8)
            {
                together = graft(&incumbent.strategy, other, &together);
                promising.extend([graft(&incumbent.strategy, other, &strategy), together.clone()]);
            }
            incumbent = Candidate { strategy, score: played.score.clone(), is_simplified: false };
            (baseline, failed_races) = (played, 0);
        }
        Some(incumbent)
    }

    /// Returns the entrant that gains most on the incumbent. A gain must be significant, unless the
    /// entrant is simpler. Clear losers and finalists go into `beaten`, and early leaders into
    /// `runners_up`.
    fn race(
        &mut self,
        mut entrants: Vec<Strategy>,
        incumbent: &Candidate,
        baseline: &Played,
        beaten: &mut FxHashSet<u64>,
        runners_up: &mut Vec<Strategy>,
    ) -> Option<(Strategy, Played)> {
        // The early heats move around the sample, so that no candidate is unlucky every time.
        let (start, mut runs) = (self.rng.below(self.runs as usize) as u64, self.first_heat());
        // `error_floor` is added to each standard error, so that a tiny sure gain is not a vast lead.
        let (error_floor, mut survivors) =
            (10.0 * self.objective.complexity_price(&incumbent.score), entrants.len());
        while runs < self.runs && !entrants.is_empty() {
            let all: Vec<&Strategy> = entrants.iter().chain([&incumbent.strategy]).collect();
            let mut played = self.play(&all, start / runs * runs, runs);
            let (baseline, is_first) = (played.pop()??, runs == self.first_heat());
            let mut ahead = Vec::new();
            for (strategy, played) in entrants.into_iter().zip(played) {
                let advantage =
                    played.map(|own| Advantage::of(self.objective, &own, &baseline, incumbent));
                // The lead is in standard errors. The noisy first heat forgives a small lag.
                let lead = advantage.map_or(f64::NEG_INFINITY, |advantage| {
                    advantage.gain / (advantage.error + error_floor)
                });
                let is_noisy = is_first && advantage.is_some_and(|advantage| advantage.error > 0.0);
                if lead > if is_noisy { -0.5 } else { 0.0 } {
                    ahead.push((lead, strategy));
                // A loser is out for this climb, unless it only lost the first heat narrowly.
                } else if lead < -2.5 || !is_first {
                    beaten.insert(fingerprint(&strategy));
                }
            }
            ahead.sort_by(|a, b| b.0.total_cmp(&a.0));
            let early_leaders =
                ahead.iter().filter(|(lead, _)| *lead > 1.0 && runs <= GROWTH * self.first_heat());
            runners_up.splice(0..0, early_leaders.map(|(_, it)| it.clone()));
            survivors = (survivors / GROWTH as usize).max(2);
            entrants = ahead.into_iter().take(survivors).map(|(_, strategy)| strategy).collect();
            runs *= GROWTH;
        }
        beaten.extend(entrants.iter().map(fingerprint));
        let played = self.play(&entrants.iter().collect::<Vec<_>>(), 0, self.runs);
        let finishers = entrants.into_iter().zip(played).filter_map(|(strategy, played)| {
            let advantage = Advantage::of(self.objective, played.as_ref()?, baseline, incumbent);
            let needed = if advantage.is_simpler { 0.0 } else { SIGNIFICANT * advantage.error };
            let wins = advantage.is_as_safe && advantage.gain > needed;
            wins.then_some((advantage.gain, strategy, played?))
        });
        finishers.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, strategy, played)| (strategy, played))
    }
}
