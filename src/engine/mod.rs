//! Programs in, tallies out.
//!
//! [`single`] plays one trajectory plainly and is the definition. [`lanes`] plays columns of them
//! and must match it exactly. [`exact`] carries every outcome with its chance.
//! [`sample`] spreads batches over threads and tallies them. [`dump()`] shows what they run.

#[cfg(test)]
mod agreement;
pub mod audit;
pub mod dice;
mod dump;
pub mod exact;
mod failure;
pub mod histogram;
#[cfg(test)]
mod independence;
pub mod lanes;
pub mod look;
pub mod readout;
pub mod sample;
pub mod single;

pub use dump::dump;
pub use failure::Failure;
