//! The sizes past which an exact solution is refused, and what to blame for them.

use crate::compile::program::{Program, Site, StateKind};
use crate::model::game::campaign::When;

/// The most states that may be held in one set. It also caps the results of one roll.
pub const MOST_STATES: usize = 3_000_000;
/// The work that one plan may take. A step is about what it costs to add one chance to another.
pub const MOST_STEPS: usize = 2_000_000_000;

#[derive(Debug)]
pub enum TooLarge {
    Roll(Site),
    States { when: When, varying: Varying },
}

/// The parts of the state that take several values, each with how many, the most first.
type Varying = Vec<(StateKind, usize)>;

/// Ranks the parts of the state by `counts`, which says how many values each takes.
pub fn most_varied(program: &Program, counts: Vec<usize>) -> Varying {
    let kinds = program.code.state.iter().map(|state| state.holds);
    let mut varying: Vec<_> = kinds.zip(counts).filter(|(_, count)| *count > 1).collect();
    varying.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    varying
}
