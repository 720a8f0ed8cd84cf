//! Tallies and outcomes in, statistics out: summaries, the frontier, differences, verdicts.

pub mod appraisal;
pub mod books;
pub mod breakdown;
pub mod change;
pub mod distribution;
pub mod fortune;
pub mod frontier;
pub mod goal;
pub mod holdup;
pub mod income;
pub mod interval;
pub mod noise;
#[cfg(feature = "cli")]
pub mod outcomes;
pub mod possible;
pub mod reach;
pub mod results;
pub mod risk;
pub mod standing;
pub mod timeline;
pub mod verdict;
