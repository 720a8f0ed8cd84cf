//! Finds starting strategies by imitating optimal play, in a game small enough to solve exactly.
//!
//! Hill climbing misses play that pays only once several rows are in place, such as saving up for a
//! cure. Scored against the solution, each of those rows is a gain on its own. Rows are fitted
//! first on the states that optimal play reaches, and then repeatedly on those that the fitted rows
//! reach (Ross and others' DAgger).

use rayon::prelude::*;

use super::evaluator::Evaluator;
use super::multi_start::MultiStart;
use super::mutation::Mutator;
use super::objective::Candidate;
use super::rng::SearchRng;
use super::training_set::{Dataset, TrainingSet};
use crate::compile::program::StateKind;
use crate::compile::{Detail, compile};
use crate::engine::exact::decisions::{Guide, WholeGraph, running_totals};
use crate::language::stack::with_big_stack;
use crate::model::game::ids::{ById, ObservableId, ValueId};
use crate::model::game::plan::Observable;
use crate::model::game::strategy::{Against, Strategy};
use crate::model::game::tree::{Kind, Piece, Stmt, Target};

/// A game is not solved if the party has more ways than this to pick on one morning.
const MOST_WAYS: u64 = 5_000;
/// The size of the largest graph of decisions that is solved, at the usual effort.
const MOST_EDGES: f64 = 1.2e7;
const ANNEALERS: u64 = 4;
const ROUNDS: usize = 8;
/// The mutations that an annealer tries in each round of a whole search.
const CHANGES: f64 = 20_000.0;
/// The weight of the newest round's data, against all earlier rounds'.
const NEWEST_WEIGHT: f64 = 0.4;
/// As shares of the goal's scale: the starting temperature, and the regret of a pick that fails.
const TEMPERATURE: f64 = 0.004;
const FAILURE_REGRET: f64 = 100.0;

pub struct Imitator {
    decisions: WholeGraph,
    /// False for an observable that reads a counter, which would multiply the states to solve.
    is_shown: ById<ObservableId, bool>,
}

impl Imitator {
    /// None if the game is too large, or has `allowed`.
    pub fn new(evaluator: &Evaluator) -> Option<Self> {
        let game = &evaluator.scenario.game;
        if game.has_allowed() || evaluator.menu.ways_for(game) > MOST_WAYS {
            return None;
        }
        let counters = counters(evaluator)?;
        let observables = || evaluator.search.observables.iter();
        let is_shown =
            |it: &Observable| game.values_read([&it.expr]).iter().all(|id| !counters.contains(id));
        let mut plan = evaluator.blind.clone();
        plan.rows.observables = evaluator.search.observables.raw.clone();
        for hidden in plan.rows.observables.iter_mut().filter(|it| !is_shown(it)) {
            hidden.expr.kind = Kind::Number(0);
        }
        let program = compile(&plan, &evaluator.columns, Detail::Results).ok()?;
        let most_edges = (MOST_EDGES * evaluator.question.effort.min(1.0).sqrt()) as usize;
        let decisions =
            with_big_stack(|| WholeGraph::new(&program, evaluator.menu.0.clone(), most_edges));
        Some(Imitator { decisions: decisions?, is_shown: observables().map(is_shown).collect() })
    }

    /// Candidates for `search` to start from. `best` is the best so far, which sets the scale.
    pub fn starts(&self, search: &MultiStart, best: &Candidate) -> Vec<Candidate> {
        let MultiStart { evaluator, objective, menu, share, key } = search;
        let weights = evaluator.weights_of_readings(&objective.weights);
        let guide =
            weights.and_then(|by| self.decisions.guide(&by, |it| menu.of(it.choice).contains(&it)));
        let Some(guide) = guide else { return Vec::new() };
        let annealers = if *share < 0.2 { 1 } else { ANNEALERS };
        let work = share * evaluator.question.effort * (ANNEALERS / annealers) as f64;
        let fit = |place: u64| {
            let mut annealer = Annealer {
                imitator: self,
                search,
                // The name is part of the seed: changing it changes the plans found.
                rng: SearchRng(key.with_name("pupil").with(place)),
                scale: objective.scale(&best.score),
                price: objective.complexity_price(&best.score),
                changes: (CHANGES * work) as usize,
            };
            annealer.fit(&guide)
        };
        let mut strategies: Vec<Strategy> =
            (0..annealers).into_par_iter().flat_map_iter(fit).collect();
        strategies.dedup();
        let tried = evaluator.evaluate(strategies, evaluator.runs / 8);
        let kept = objective.ranked(&tried).into_iter().take(annealers as usize);
        evaluator.evaluate(kept.map(|it| it.strategy.clone()).collect(), evaluator.runs)
    }

    /// False if a test compares against an observable that the solution does not track.
    fn can_judge(&self, strategy: &Strategy) -> bool {
        let mut tests = strategy.rows.iter().flat_map(|row| &row.tests);
        tests.all(
            |test| !matches!(test.against, Against::Observable(other) if !self.is_shown[other]),
        )
    }
}

/// The values that are only added to or taken from, and that no rule depends on.
fn counters(evaluator: &Evaluator) -> Option<Vec<ValueId>> {
    let program = compile(&evaluator.blind, &evaluator.columns, Detail::Results).ok()?;
    let (totals, mut counters) = (running_totals(&program), Vec::new());
    let decides = |id: ValueId| {
        let mut held = program.code.state.iter().map(|state| state.holds);
        held.any(|it| matches!(it, StateKind::Value(own, _) if own == id) && !totals.contains(&it))
    };
    evaluator.scenario.game.walk(&mut |piece| {
        if let Piece::Stmt(&Stmt::Assign { target: Target::Value(id), op: Some(_), .. }) = piece {
            counters.extend((!decides(id)).then_some(id));
        }
    });
    Some(counters)
}

/// Fits a strategy to the solution by threshold accepting, a form of simulated annealing.
struct Annealer<'a> {
    imitator: &'a Imitator,
    search: &'a MultiStart<'a>,
    rng: SearchRng,
    scale: f64,
    /// The penalty for one unit of complexity.
    price: f64,
    changes: usize,
}

impl Annealer<'_> {
    /// Returns the strategy that each round ends with.
    fn fit(&mut self, guide: &Guide) -> Vec<Strategy> {
        let MultiStart { evaluator, menu, .. } = self.search;
        let (mut dataset, mut strategies) = (Dataset::default(), Vec::new());
        for round in (0..ROUNDS).take_while(|_| !evaluator.progress.is_cancelled()) {
            dataset.add(guide, strategies.last(), NEWEST_WEIGHT, FAILURE_REGRET * self.scale);
            let start = strategies.last().cloned().unwrap_or_else(|| menu.adapt(evaluator.plain()));
            let temperature = TEMPERATURE * self.scale / (1.0 + round as f64 / 2.0);
            strategies.push(self.anneal(
                TrainingSet::new(&dataset, &evaluator.menu),
                start,
                temperature,
            ));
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
        let MultiStart { evaluator, menu, .. } = self.search;
        let mutator =
            Mutator::from_situations(evaluator, menu, &current, training.situations(&mut self.rng));
        let (mut picks, mut complexity) =
            (training.picks(&current), evaluator.complexity(&current));
        for left in (0..self.changes).rev() {
            let next = mutator.neighbour(&current, &mut self.rng);
            let Some(next) = next.filter(|it| self.imitator.can_judge(it)) else { continue };
            let (next_picks, next_complexity) =
                (training.picks(&next), evaluator.complexity(&next));
            let penalty = self.price * (next_complexity - complexity);
            let cooled = left as f64 / self.changes as f64;
            let is_taken = match training.worsening(&picks, &next_picks) {
                Some(worsening) => worsening + penalty < temperature * cooled * cooled,
                None => penalty <= 0.0,
            };
            if is_taken {
                (current, picks, complexity) = (next, next_picks, next_complexity);
            }
        }
        current
    }
}
