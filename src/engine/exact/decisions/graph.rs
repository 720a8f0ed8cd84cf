//! The game graph, with a node for each roll, pick and end of day.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::model::game::ids::{ChoiceId, MemberId, OptionId};

/// Consecutive days, with the tables that their nodes refer to.
#[derive(Default)]
pub struct Subgraph {
    pub days: Vec<Day>,
    /// The chances of each distinct roll's results.
    pub chances: Vec<Vec<f64>>,
    pub forks: IndexSet<Fork, FxBuildHasher>,
}

/// Nodes are in reverse topological order: each comes after all that it leads to.
#[derive(Default)]
pub struct Day {
    pub nodes: Vec<Node>,
    /// The node that each edge leads to. A node's edges lie together, from its `first_edge`.
    pub edges: Vec<u32>,
    /// The node of each state that the day can start in.
    pub starts: Vec<u32>,
    /// What each `DayEnd` node adds to each reported number, from its `first_gain`.
    pub gains: Vec<f64>,
    /// How many days in a row have this graph.
    pub times: u32,
}

#[derive(Clone, Copy)]
pub enum Node {
    /// Has an edge for each chance in `Subgraph::chances[chances]`.
    Roll { chances: u32, first_edge: u32 },
    /// Has the edges of `Subgraph::forks[fork]`.
    Pick { fork: u32, first_edge: u32 },
    /// Leads to one of the next day's `starts`, unless play is over.
    DayEnd { first_gain: u32, start_state: Option<u32> },
    /// The rules cannot go on, so no strategy may risk coming here.
    Failure,
}

/// Who picks at a node, and among what.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Fork {
    pub member: MemberId,
    pub choice: ChoiceId,
    /// Of the options that a strategy is offered, those that the rules allow just then.
    pub allowed: Vec<OptionId>,
    /// What the rules pick if nothing is left to pick. Only a choice with a condition has one.
    pub fallback: Option<OptionId>,
}

impl Fork {
    /// The option that each edge stands for.
    pub fn edges(&self) -> impl Iterator<Item = OptionId> {
        self.allowed
            .iter()
            .copied()
            .chain(self.fallback.filter(|option| !self.allowed.contains(option)))
    }
}
