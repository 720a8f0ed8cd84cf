//! How a step abandons its batch, so that a more general engine plays it again.

/// The batch cannot be played on these tapes: in some lane (trajectory) the rules failed, a value
/// overflowed its column or the state left its assumed range, or the tapes could not be made.
#[derive(Debug)]
pub struct Bailout;
