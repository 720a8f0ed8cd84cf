//! What every engine says of a trajectory that cannot go on.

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
