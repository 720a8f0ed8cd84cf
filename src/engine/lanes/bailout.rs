//! How a step abandons its batch, so that a more general engine plays it again.

/// Some lane failed, outgrew its column or broke a guard. It does not say which.
#[derive(Debug)]
pub struct Bailout;
