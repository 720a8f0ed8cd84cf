//! Finds the best of all strategies, by solving the game as a Markov decision process.
//!
//! Every position that picks and dice can reach is laid out as a graph for each day. One pass from
//! the last day back then solves any number of problems: other goals, or other options to pick.

mod build;
mod checkpoints;
mod graph;
mod induction;
mod linear;
mod running_totals;

pub use checkpoints::{DecisionGraph, Limits};
pub use induction::Problem;
pub use running_totals::running_totals;
