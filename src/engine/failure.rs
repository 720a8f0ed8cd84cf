//! The error that every engine gives when the rules fail in play, as by dividing by zero.

use crate::compile::program::Site;
use crate::language::arithmetic::Fault;
use crate::model::game::campaign::When;

/// Why a trajectory stopped short, and where.
#[derive(Clone, Debug)]
pub struct Failure {
    pub fault: Fault,
    /// The number at fault, such as the roll that is off its table.
    pub number: i32,
    /// Where the failing rule was written.
    pub site: Option<Site>,
    pub when: When,
    /// Counted from 0. None from `exact`, and from a day that was played by itself.
    pub trajectory: Option<u64>,
}

impl Failure {
    /// What went wrong, and what to do about it.
    pub fn explain(&self) -> (String, &'static str) {
        match (self.fault, &self.site) {
            (Fault::Overflow, Some(Site { is_in_fraction: true, .. })) => (
                "a fraction, or the number below its line, grows past the limit of ±2,147,483,647"
                    .into(),
                "use smaller units or fewer decimals, or round a part of it with `round(…)`",
            ),
            (fault, _) => fault.explain(self.number),
        }
    }
}
