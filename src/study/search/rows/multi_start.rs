//! One search for one objective, by successive halving. Several hill climbers start from different
//! strategies, scoring each on a few runs (trajectories). After each round the better half go on,
//! with up to four times as many runs.

use super::hill_climb::HillClimber;
use crate::compile::key::Key;
use crate::model::game::strategy::Strategy;
use crate::study::play::spread_surely;
use crate::study::search::evaluator::Evaluator;
use crate::study::search::objective::{Candidate, Objective};
use crate::study::search::rng::SearchRng;

const FEWEST_RUNS: u64 = 512;

pub struct MultiStart<'a> {
    pub evaluator: &'a Evaluator<'a>,
    pub objective: Objective,
    /// This search's share of the evaluator's budget, where 1 is the whole.
    pub share: f64,
    /// Seeds the random starts and the climbers' moves.
    pub key: Key,
}

/// How many runs score a strategy in the last round, given the search's share of the budget.
pub fn last_runs(evaluator: &Evaluator, share: f64) -> u64 {
    ((evaluator.runs as f64 * share.sqrt()) as u64)
        .next_power_of_two()
        .clamp(4 * FEWEST_RUNS, evaluator.runs)
}

impl MultiStart<'_> {
    /// Returns the last round's results, scored on all of the evaluator's runs. The starts are the
    /// `given` candidates, then the best `known` ones (for at most half), and then random ones.
    pub fn run(&self, known: &[Candidate], given: &[Candidate]) -> Vec<Candidate> {
        let (evaluator, mut rng) = (self.evaluator, SearchRng(self.key));
        let climbers = match self.share {
            ..0.2 => 2,
            ..0.9 => 4,
            _ => 8,
        };
        let best = self.objective.ranked(known).into_iter().take(climbers / 2);
        let mut starts: Vec<Strategy> =
            given.iter().chain(best).map(|candidate| candidate.strategy.clone()).collect();
        starts.resize_with(climbers, || self.random_start(&mut rng));
        for (round, divisor) in [16, 4, 1].into_iter().enumerate() {
            let runs = (last_runs(evaluator, self.share) / divisor).max(FEWEST_RUNS);
            if round > 0 {
                let candidates = evaluator.evaluate(starts, runs);
                let ranked =
                    self.objective.ranked(&candidates).into_iter().map(|it| it.strategy.clone());
                starts = ranked.collect();
                starts.dedup();
                starts.truncate((climbers >> round).max(1));
            }
            // Each of the three rounds gets a third, split evenly among its climbers.
            let budget =
                (self.share * evaluator.budget as f64 / 3.0) as u64 / starts.len().max(1) as u64;
            let climb = |(place, start): (usize, Strategy)| {
                let rng = SearchRng(self.key.with(round as u64).with(place as u64));
                let objective = &self.objective;
                let climber = HillClimber { evaluator, objective, rng, runs, budget, work: 0 };
                climber.run(start).map(|candidate| candidate.strategy)
            };
            let climbed = spread_surely(starts.into_iter().enumerate(), climb);
            starts = climbed.into_iter().flatten().collect();
        }
        evaluator.evaluate(starts, evaluator.runs)
    }

    /// A strategy with no rows, in which about 60% of the default options are drawn at random.
    fn random_start(&self, rng: &mut SearchRng) -> Strategy {
        let mut strategy = self.evaluator.plain();
        for offers in &self.evaluator.menu.0 {
            if let Some(offer) = rng.choose(offers).filter(|_| rng.percent(60)) {
                strategy.usual[offer.choice.0] = offer.option;
            }
        }
        strategy
    }
}
