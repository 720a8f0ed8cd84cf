//! Turns what the engines counted into statistics, rankings and verdicts.
//!
//! Each folder uses only those before it: `stats`, `breakdown`, `audit`, `results`, `ranking`,
//! `judging`, `advice`. `guesses` uses only `stats`.

pub mod advice;
pub mod audit;
pub mod breakdown;
pub mod guesses;
pub mod judging;
pub mod ranking;
pub mod results;
pub mod stats;
