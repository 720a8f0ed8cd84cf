//! Distributions and confidence intervals, for one result at a time.

pub mod distribution;
pub mod interval;
