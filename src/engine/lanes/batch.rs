//! The trajectories that are played together, and the bits that their dice come from.

use crate::engine::dice;

/// A run of consecutive trajectories.
pub struct Batch {
    pub seed: u64,
    pub first: u64,
    /// Each trajectory's bits, in four columns.
    pub(super) quarters: [Vec<u16>; 4],
}

impl Batch {
    pub fn new(seed: u64, first: u64, count: usize) -> Self {
        let mut bits = Vec::with_capacity(count);
        dice::trajectory_bits(seed, first).take(count).for_each(|own| bits.push(own));
        let quarters =
            [0, 16, 32, 48].map(|shift| bits.iter().map(|bits| (bits >> shift) as u16).collect());
        Batch { seed, first, quarters }
    }

    pub fn lanes(&self) -> usize {
        self.quarters[0].len()
    }
}
