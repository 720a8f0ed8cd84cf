//! Finds starting strategies by imitating the expert.
//!
//! Hill climbing misses play that pays only once several rows are in place, such as saving up for a
//! cure. Scored against the expert, each of those rows can gain on its own. Rows are fitted first
//! on the decisions that the expert meets, and then repeatedly on those that the fitted rows meet
//! (Ross and others' DAgger).

use super::multi_start::MultiStart;
use super::mutation::Mutator;
use super::training_set::{Dataset, TrainingSet};
use crate::model::game::strategy::Strategy;
use crate::study::play::spread_surely;
use crate::study::search::expert::{Environment, Lead, Player};
use crate::study::search::objective::Candidate;
use crate::study::search::rng::SearchRng;

const ANNEALERS: u64 = 2;
const ROUNDS: usize = 6;
/// The mutations that an annealer tries in each round of a whole search.
const CHANGES: f64 = 48_000.0;
/// About how many decisions are watched in each round, at the usual effort or more.
const VISITS: usize = 12_000;

/// The starting temperature, as a share of the goal's scale.
const TEMPERATURE: f64 = 0.004;

/// Candidates for `search` to start from. `best` is the best so far, which sets the scale.
pub fn imitations(
    search: &MultiStart,
    environment: &Environment,
    expert: &Player,
    best: &Candidate,
) -> Vec<Candidate> {
    let MultiStart { evaluator, objective, share, key } = search;
    let fit = |place: u64| {
        let mut annealer = Annealer {
            search,
            rng: SearchRng(key.with_name("imitation").with(place)),
            scale: objective.scale(&best.score),
            price: objective.complexity_price(&best.score),
            changes: (CHANGES * share * evaluator.question.effort) as usize,
        };
        annealer.fit(environment, expert)
    };
    let mut strategies: Vec<Strategy> =
        spread_surely(0..ANNEALERS, fit).into_iter().flatten().collect();
    strategies.dedup();
    let tried = evaluator.evaluate(strategies, evaluator.runs / 8);
    let kept = objective.ranked(&tried).into_iter().take(ANNEALERS as usize);
    evaluator.evaluate(kept.map(|it| it.strategy.clone()).collect(), evaluator.runs)
}

/// Fits a strategy to the expert by threshold accepting, a form of simulated annealing.
struct Annealer<'a> {
    search: &'a MultiStart<'a>,
    rng: SearchRng,
    scale: f64,
    /// The penalty for one unit of complexity.
    price: f64,
    changes: usize,
}

impl Annealer<'_> {
    /// Returns the strategy that each round ends with.
    fn fit(&mut self, environment: &Environment, expert: &Player) -> Vec<Strategy> {
        let evaluator = self.search.evaluator;
        let count = (VISITS as f64 * evaluator.question.effort.min(1.0).sqrt()) as usize;
        let (mut dataset, mut strategies) = (Dataset::default(), Vec::<Strategy>::new());
        for round in (0..ROUNDS).take_while(|_| !evaluator.progress.is_cancelled()) {
            let player = expert.led_by(strategies.last().cloned().map_or(Lead::Own, Lead::Rows));
            dataset.add(evaluator, environment.visits(&player, self.rng.seed(), count));
            let start = strategies.last().cloned().unwrap_or_else(|| evaluator.plain());
            let temperature = TEMPERATURE * self.scale / (1.0 + round as f64 / 2.0);
            strategies.push(self.anneal(TrainingSet::new(&dataset), start, temperature));
        }
        strategies
    }

    /// Accepts any change that loses less than a threshold, which falls from `temperature` to 0.
    fn anneal(
        &mut self,
        mut training: TrainingSet,
        mut current: Strategy,
        temperature: f64,
    ) -> Strategy {
        let evaluator = self.search.evaluator;
        let mutator = Mutator::from_situations(evaluator, &current, training.situations());
        let (mut picks, mut complexity) =
            (training.picks(&current), evaluator.complexity(&current));
        for left in (0..self.changes).rev() {
            let Some(next) = mutator.neighbour(&current, &mut self.rng) else { continue };
            let (next_picks, next_complexity) =
                (training.picks(&next), evaluator.complexity(&next));
            let penalty = self.price * (next_complexity - complexity);
            let warmth = left as f64 / self.changes as f64;
            let is_taken = match training.worsening(&picks, &next_picks) {
                Some(worsening) => worsening + penalty < temperature * warmth * warmth,
                None => penalty <= 0.0,
            };
            if is_taken {
                (current, picks, complexity) = (next, next_picks, next_complexity);
            }
        }
        current
    }
}
