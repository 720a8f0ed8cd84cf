//! What every engine says of a trajectory that cannot go on.

use crate::compile::program::Site;
use crate::language::arithmetic::Fault;
use crate::model::game::campaign::When;

/// Why a trajectory stopped short, and where.
#[derive(Clone, Debug)]
pub struct Failure {
    pub fault: Fault,
    /// The number at fault, such as the roll that is off its table.
    pub number: i32,
    pub site: Option<Site>,
    pub when: When,
    /// Counted from 0. An exact solution has none.
    pub trajectory: Option<u64>,
}
