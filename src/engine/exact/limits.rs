//! The sizes past which an exact solution is refused.

pub const MOST_STATES: usize = 3_000_000;
/// The work that one plan may take. A step is about what it costs to add one chance to another.
pub const MOST_STEPS: usize = 2_000_000_000;
