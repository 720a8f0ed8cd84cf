//! Compiles scenarios once, and plays more and more of their trajectories on the same dice.

use std::ops::Range;
use std::sync::Arc;

use super::crew::{self, spread};
use super::failure::failed;
use super::wanted::Wanted;
use super::work::{Progress, cancelled, each};
use crate::analysis::results::{Cell, Results};
use crate::compile::{Detail, compile};
use crate::engine::lanes::Playable;
use crate::engine::sample::{Request, Series, Tally, sample};
use crate::language::diagnostic::Result;
use crate::language::stack::with_big_stack;
use crate::model::game::plan::Plan;
use crate::model::game::strategy::Strategy;

/// Two results to be compared: one of the first scenario, and one of the scenario at the index.
pub type Across = (Cell, usize, Cell);

pub struct Sampler {
    wanted: Vec<Wanted>,
    /// One for each plan of each scenario.
    programs: Vec<Playable>,
    /// Where each scenario's programs start.
    first_programs: Vec<usize>,
    pairs: Vec<(Series, Series)>,
    tally: Option<Tally>,
}

fn plans(wanted: &[Wanted]) -> impl Iterator<Item = (&Wanted, &Plan)> {
    wanted.iter().flat_map(|wanted| wanted.scenario.plans.iter().map(move |plan| (wanted, plan)))
}

impl Sampler {
    /// All are played with the last one's seed.
    pub fn new(wanted: Vec<Wanted>, across: &[Across]) -> Result<Self> {
        let programs = each(plans(&wanted), |(wanted, plan)| {
            let program = compile(plan, &wanted.columns, Detail::Results);
            let program = program.map_err(|error| wanted.explained(error))?;
            Ok(Playable::new(program).with_policy(plan.rows.policy.clone()))
        })?;
        Ok(Self::of(wanted, programs, across))
    }

    /// For `programs` that are already made: one for each plan of each scenario.
    pub fn of(wanted: Vec<Wanted>, programs: Vec<Playable>, across: &[Across]) -> Self {
        let counts = wanted.iter().map(|wanted| wanted.scenario.plans.len());
        let first_programs: Vec<usize> =
            counts.scan(0, |next, count| Some(std::mem::replace(next, *next + count))).collect();
        let series = |place: usize, cell: Cell| {
            let program = first_programs[place] + cell.plan.0;
            wanted[place]
                .columns
                .estimator(cell.column)
                .places()
                .map(move |reading| Series { program, reading })
        };
        let within = wanted.iter().enumerate().flat_map(|(place, wanted)| {
            let ratios = wanted.columns.iter().filter(|&&it| wanted.scenario.game.is_ratio(it));
            let ratios = ratios.flat_map(|&column| {
                wanted.scenario.plans.keys().map(move |plan| Cell { plan, column })
            });
            let pairs = wanted.pairs.iter().copied().chain(ratios.map(|cell| (cell, cell)));
            pairs.map(move |(a, b)| (series(place, a), series(place, b)))
        });
        let across = across.iter().map(|&(a, place, b)| (series(0, a), series(place, b)));
        let pairs = within
            .chain(across)
            .flat_map(|(all, others)| all.flat_map(move |a| others.clone().map(move |b| (a, b))));
        let pairs = pairs.collect();
        Sampler { wanted, programs, first_programs, pairs, tally: None }
    }

    pub fn played(&self) -> u64 {
        self.tally.as_ref().map_or(0, |tally| tally.runs())
    }

    /// Plays on until each plan has `runs` trajectories in all, or until it is cancelled. Either
    /// way, the results are those of one unbroken run of as many as have been played.
    pub fn play_to(&mut self, runs: u64, progress: &dyn Progress) -> Result<()> {
        /// Fewer are played sooner than they could be sent.
        const LEAST_SHARE: u64 = 2_048;
        let (from, hands) = (self.played(), crew::hands() as u64);
        let share = runs.saturating_sub(from).div_ceil(hands).max(LEAST_SHARE);
        let shares =
            (0..hands).map(|hand| from + hand * share).filter(|&it| it == from || it < runs);
        let tallies =
            spread(shares, |first| self.tally_of(first..runs.min(first + share), progress))?;
        tallies.into_iter().for_each(|more| self.add(more));
        Ok(())
    }

    /// Plays some trajectories, without adding them to the results.
    pub fn tally_of(&self, trajectories: Range<u64>, progress: &dyn Progress) -> Result<Tally> {
        self.tally_following(&[], trajectories, progress)
    }

    /// The results of programs that leave params open, with a strategy for each. Nothing is kept.
    pub fn follow(&self, strategies: &[Strategy], runs: u64) -> Result<Vec<Results>> {
        Ok(self.results_of(&self.tally_following(strategies, 0..runs, &())?))
    }

    fn tally_following(
        &self,
        strategies: &[Strategy],
        trajectories: Range<u64>,
        progress: &dyn Progress,
    ) -> Result<Tally> {
        let request = Request {
            programs: &self.programs,
            strategies,
            pairs: &self.pairs,
            trajectories,
            seed: self.wanted.last().map_or(1, |wanted| wanted.scenario.seed),
            progress: &|played| progress.advance(played),
            is_cancelled: &|| progress.is_cancelled(),
        };
        with_big_stack(|| sample(&request)).map_err(|(program, failure)| {
            let (wanted, plan) = plans(&self.wanted).nth(program).expect("each program is a plan");
            wanted.explained(failed(plan, &failure))
        })
    }

    /// `more` must be the next trajectories, from a sampler made with the same arguments.
    pub fn add(&mut self, more: Tally) {
        match &mut self.tally {
            Some(tally) => tally.merge(more),
            None => self.tally = Some(more),
        }
    }

    /// One for each scenario. None until a trajectory has been played.
    pub fn results(&self) -> Option<Vec<Results>> {
        self.tally.as_ref().filter(|tally| tally.runs() > 0).map(|tally| self.results_of(tally))
    }

    fn results_of(&self, tally: &Tally) -> Vec<Results> {
        let sums = Arc::new(tally.sums_alone());
        let of = |(wanted, &first): (&Wanted, &usize)| {
            let programs = &self.programs[first..][..wanted.scenario.plans.len()];
            Results::sampled(
                wanted.scenario.clone(),
                wanted.columns.clone(),
                programs.iter().map(|it| it.program.clone()).collect(),
                tally,
                sums.clone(),
                first,
            )
        };
        self.wanted.iter().zip(&self.first_programs).map(of).collect()
    }

    /// Plays all the runs, or fails.
    pub(super) fn finish(mut self, runs: u64, progress: &dyn Progress) -> Result<Vec<Results>> {
        self.play_to(runs, progress)?;
        self.results().filter(|_| self.played() == runs).ok_or_else(cancelled)
    }
}

/// Compiled rules are freed by recursion, which may need a large stack.
impl Drop for Sampler {
    fn drop(&mut self) {
        with_big_stack(|| self.programs.clear());
    }
}

/// Plays all the runs, or fails.
pub fn play(
    wanted: Vec<Wanted>,
    across: &[Across],
    runs: u64,
    progress: &dyn Progress,
) -> Result<Vec<Results>> {
    Sampler::new(wanted, across)?.finish(runs, progress)
}

pub fn play_one(wanted: Wanted, runs: u64, progress: &dyn Progress) -> Result<Results> {
    play(vec![wanted], &[], runs, progress).map(|mut results| results.remove(0))
}
