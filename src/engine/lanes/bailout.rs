//! How a step abandons its batch, so that a more general engine plays it again.

/// In some lane (trajectory) the rules failed, a value overflowed its column, or the state left the
/// range that the tape was compiled for. It does not say which: the replay finds that out.
#[derive(Debug)]
pub struct Bailout;
