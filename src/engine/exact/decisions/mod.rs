//! Finds the best of all strategies, by solving the game as a Markov decision process.
//!
//! A *position* is a point in a day's code, with the values that are still needed there. All that
//! picks and dice can reach are laid out as a graph for each day. Working back from the last day
//! then solves any number of problems on that graph: other goals, or other options to pick.

mod build;
mod checkpoints;
mod graph;
mod induction;
mod linear;
mod running_totals;

pub use checkpoints::{DecisionGraph, Limits};
pub use induction::Problem;
pub use running_totals::running_totals;
