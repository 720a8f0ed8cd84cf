//! Tallies in, statistics and polars frames out: summaries, the frontier, differences, verdicts.

pub mod books;
pub mod change;
pub mod distribution;
pub mod frames;
pub mod frontier;
pub mod interval;
pub mod noise;
pub mod results;
pub mod verdict;
