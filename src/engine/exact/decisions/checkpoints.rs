//! Solves a game of any length in bounded memory, by checkpointing: the graph is cut into subgraphs
//! of consecutive days. Only the states that each starts in are kept, to rebuild it on the way back.

use std::sync::Arc;

use super::build::{DayStarts, GraphBuilder};
use super::graph::Subgraph;
use super::induction::{Induction, Problem};
use crate::compile::program::Program;
use crate::engine::exact::limits::TooLarge;
use crate::language::stack::with_big_stack;
use crate::model::game::campaign::When;
use crate::model::game::ids::Offer;

/// A day's fixed overhead in memory, counted in edges.
const DAY_OVERHEAD_EDGES: usize = 32;

/// An edge, with its share of the nodes, takes about ten bytes.
#[derive(Clone, Copy)]
pub struct Limits {
    /// Until the whole graph has this many edges, `day_edges` does not apply.
    pub free_edges: usize,
    /// The most edges in one day, so that a game that keeps growing is refused early.
    pub day_edges: usize,
    /// Once a subgraph has more edges than this, the next day starts a new subgraph.
    pub subgraph_edges: usize,
    /// Caps each list of checkpoints, and also the results of the problems solved in one pass.
    pub bytes: usize,
}

impl Limits {
    pub const USUAL: Limits = Limits {
        free_edges: 20_000_000,
        day_edges: 4_000_000,
        subgraph_edges: 8_000_000,
        bytes: 32 << 20,
    };
}

/// A game's graph of picks and rolls, or the checkpoints to build it again from.
pub struct DecisionGraph {
    blueprint: Blueprint,
    checkpoints: Vec<Checkpoint>,
    /// The graph, if it fits in one subgraph.
    whole: Option<Subgraph>,
    /// The most states that any day can start in.
    most_starts: usize,
}

/// All that it takes to build any part of the graph.
struct Blueprint {
    program: Program,
    menu: Vec<Vec<Offer>>,
    limits: Limits,
}

/// The states that a day can start in, in order.
#[derive(Clone)]
struct Checkpoint {
    /// Counts from 0 through all cycles, each of which starts with a day 0.
    day: u64,
    states: usize,
    values: Arc<[i32]>,
}

/// The result of building some days: the last subgraph, and checkpoints to rebuild the others from.
struct BuiltDays {
    earlier: Vec<Checkpoint>,
    last_start: Checkpoint,
    last: Subgraph,
    most_starts: usize,
}

impl DecisionGraph {
    /// `menu` has, for each choice that the program leaves to a strategy, the options on offer.
    /// `progress` is told of each share of the work as it is done.
    pub fn new(
        program: Program,
        menu: Vec<Vec<Offer>>,
        limits: Limits,
        progress: &dyn Fn(f64),
    ) -> Result<Self, TooLarge> {
        let mut blueprint = Blueprint { program, menu, limits };
        let opening = Checkpoint::of(0, &DayStarts::from_iter([Box::default()]));
        let BuiltDays { earlier: mut checkpoints, last_start, last, most_starts } =
            blueprint.build(opening, blueprint.days(), progress)?;
        let whole = checkpoints.is_empty().then_some(last);
        checkpoints.push(last_start);
        // Every day has passed the limits, and must not be refused when it is built again.
        blueprint.limits.day_edges = usize::MAX;
        Ok(DecisionGraph { blueprint, checkpoints, whole, most_starts })
    }

    /// For each problem, the mean of each reported number under optimal play, or None if every
    /// strategy can fail. It may have to build the graph again, so ask for many problems at once.
    pub fn solve(&self, problems: &[Problem], progress: &dyn Fn(f64)) -> Vec<Option<Vec<f64>>> {
        let Blueprint { program, limits, .. } = &self.blueprint;
        let bytes_each = self.most_starts * program.code.readings.len() * size_of::<f64>();
        let share = 1.0 / (problems.len() as f64 * self.blueprint.days() as f64);
        let solve_together = |problems: &[Problem]| -> Vec<_> {
            let mut inductions: Vec<_> = problems.iter().map(Induction::new).collect();
            let mut visit = |subgraph: &Subgraph| {
                inductions.iter_mut().for_each(|it| it.work_back(subgraph, |_| progress(share)))
            };
            match &self.whole {
                Some(whole) => visit(whole),
                None => {
                    self.blueprint.rebuild(&self.checkpoints, self.blueprint.days(), &mut visit)
                }
            }
            inductions.into_iter().map(Induction::means).collect()
        };
        let at_once = (limits.bytes / bytes_each.max(1)).max(1);
        problems.chunks(at_once).flat_map(solve_together).collect()
    }
}

impl Blueprint {
    fn days_in_a_cycle(&self) -> u64 {
        u64::from(self.program.code.horizon) + 1
    }

    fn days(&self) -> u64 {
        u64::from(self.program.code.cycles) * self.days_in_a_cycle()
    }

    /// Builds the days from `start` up to `end`, a subgraph at a time.
    fn build(
        &self,
        start: Checkpoint,
        end: u64,
        progress: &dyn Fn(f64),
    ) -> Result<BuiltDays, TooLarge> {
        let (limits, cycle) = (self.limits, self.days_in_a_cycle());
        let mut builder = GraphBuilder::new(&self.program, &self.menu);
        let (mut day, mut starts, mut last_start) = (start.day, start.starts(), start);
        let (mut earlier, mut most_starts) = (ThinnedCheckpoints::default(), 0);
        let mut free_edges = limits.free_edges;
        while day < end {
            let size = builder.edges + DAY_OVERHEAD_EDGES * builder.subgraph.days.len();
            if size > limits.subgraph_edges {
                free_edges = free_edges.saturating_sub(builder.edges);
                builder.start_subgraph();
                let next = Checkpoint::of(day, &starts);
                earlier.push(std::mem::replace(&mut last_start, next), limits.bytes);
            }
            most_starts = most_starts.max(starts.len());
            let when = When { cycle: (day / cycle) as u32 + 1, day: (day % cycle) as u32 };
            let most_edges = free_edges.max(builder.edges.saturating_add(limits.day_edges));
            let tomorrow = with_big_stack(|| builder.add_day(when, &starts, most_edges))?;
            let times = builder.repeat_if_steady(&starts, &tomorrow);
            if times == 1 {
                starts = tomorrow;
            }
            day += u64::from(times);
            progress(f64::from(times) / self.days() as f64);
        }
        Ok(BuiltDays { earlier: earlier.kept, last_start, last: builder.subgraph, most_starts })
    }

    /// Visits the subgraphs from `end` back to the first checkpoint. Where checkpoints were thinned
    /// out, the stretch between two gets checkpoints of its own.
    fn rebuild(&self, checkpoints: &[Checkpoint], mut end: u64, visit: &mut dyn FnMut(&Subgraph)) {
        for checkpoint in checkpoints.iter().rev() {
            let built = self.build(checkpoint.clone(), end, &|_| {});
            let BuiltDays { earlier, last_start, last, .. } =
                built.expect("these days were built before");
            visit(&last);
            drop(last);
            self.rebuild(&earlier, last_start.day, visit);
            end = checkpoint.day;
        }
    }
}

impl Checkpoint {
    fn of(day: u64, starts: &DayStarts) -> Self {
        let values = starts.iter().flat_map(|state| state.iter().copied()).collect();
        Checkpoint { day, states: starts.len(), values }
    }

    fn starts(&self) -> DayStarts {
        let width = self.values.len() / self.states.max(1);
        (0..self.states).map(|state| self.values[state * width..][..width].into()).collect()
    }
}

/// Evenly spaced checkpoints, from the first. Every other one is dropped when they outgrow their room.
#[derive(Default)]
struct ThinnedCheckpoints {
    kept: Vec<Checkpoint>,
    offered: u64,
    halvings: u32,
}

impl ThinnedCheckpoints {
    fn push(&mut self, checkpoint: Checkpoint, most_bytes: usize) {
        // After `n` halvings, only one checkpoint in `2^n` is kept.
        if self.offered.trailing_zeros() >= self.halvings {
            self.kept.push(checkpoint);
        }
        self.offered += 1;
        let bytes: usize = self.kept.iter().map(|kept| size_of_val(&*kept.values)).sum();
        // Keep at least two, so that each level of `rebuild` recurses on a shorter stretch.
        if bytes > most_bytes && self.kept.len() > 2 {
            self.kept = std::mem::take(&mut self.kept).into_iter().step_by(2).collect();
            self.halvings += 1;
        }
    }
}
