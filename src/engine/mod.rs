//! Programs in, tallies out.
//!
//! [`single`] plays one trajectory plainly and is the definition. [`lanes`] plays columns of them
//! and must match it exactly. [`exact`] carries every outcome with its chance.
//! [`sample`] spreads batches over threads and tallies them.

#[cfg(test)]
mod agreement;
pub mod audit;
pub mod dice;
pub mod exact;
#[cfg(test)]
mod generated;
pub mod histogram;
pub mod lanes;
pub mod readout;
pub mod sample;
pub mod single;

use crate::compile::program::Site;
use crate::language::arithmetic::Fault;

/// Why a trajectory stopped short, and where.
#[derive(Clone, Debug)]
pub struct Failure {
    pub fault: Fault,
    /// The number at fault, such as the roll that is off its table.
    pub number: i32,
    pub site: Option<Site>,
    pub day: u32,
    /// Counted from 0. An exact solution has none.
    pub trajectory: Option<u64>,
}
