//! Finds the best of all strategies, by solving the game as a Markov decision process.
//!
//! Every position that picks and dice can reach is laid out once, as a graph for each day.
//! Solving it for another goal, or with other options, is then a single pass from the last day back.

mod build;
mod graph;
mod linear;
mod regret;
mod running_totals;

pub use build::{MOST_EDGES, TooLarge};
pub use graph::Decisions;
pub use regret::{DecisionPoint, Guide};
pub use running_totals::running_totals;
