//! Runs compiled programs, and gives the distribution of their results.
//!
//! A *trajectory* is one party's play, from first day to last. [`single`] plays one at a time and
//! defines the right answer. [`lanes`] plays many at once with SIMD, and must match it exactly.
//! [`exact`] computes the probability of every outcome. [`sample`] spreads batches over threads and
//! adds them up. [`stepper`] plays a day at a time, for a learner. [`dump()`] shows what they run.

#[cfg(test)]
mod agreement;
pub mod bins;
pub mod dice;
mod dump;
pub mod exact;
mod failure;
pub mod histogram;
pub mod history;
#[cfg(test)]
mod independence;
pub mod lanes;
pub mod readout;
pub mod replay;
pub mod sample;
pub mod single;
pub mod stepper;

pub use dump::dump;
pub use failure::Failure;
