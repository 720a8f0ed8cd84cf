//! The trajectories that are played together, and the random bits that their dice come from.

use fearless_simd::dispatch;

use super::environment::simd_level;
use super::vector::Width;
use crate::engine::dice;

/// Trajectories that are played together. Unless it is made by `of_bits`, they are consecutive
/// from number `first`.
pub struct Batch {
    pub seed: u64,
    pub first: u64,
    /// How many more trajectories are known to follow this batch.
    pub to_come: u64,
    lanes: usize,
    /// Each trajectory's 64 random bits, as four 16-bit columns, padded with the last lane.
    pub(super) quarters: [Vec<u16>; 4],
}

impl Batch {
    pub fn new(seed: u64, first: u64, lanes: usize) -> Self {
        let (mut batch, mut block) = (Batch::empty(seed, first, lanes), [0; _]);
        while batch.lanes < lanes {
            let bits = dice::block_from(seed, first + batch.lanes as u64, &mut block);
            batch.extend(&bits[..bits.len().min(lanes - batch.lanes)]);
        }
        batch.padded()
    }

    /// A batch of trajectories that need not be consecutive, given the random bits of each.
    pub fn of_bits(seed: u64, first: u64, bits: &[u64]) -> Self {
        let mut batch = Batch::empty(seed, first, bits.len());
        batch.extend(bits);
        batch.padded()
    }

    fn empty(seed: u64, first: u64, capacity: usize) -> Self {
        let quarters = [(); 4].map(|()| Vec::with_capacity(capacity.next_multiple_of(i16::LANES)));
        Batch { seed, first, to_come: 0, lanes: 0, quarters }
    }

    fn extend(&mut self, bits: &[u64]) {
        for (quarter, shift) in self.quarters.iter_mut().zip([0, 16, 32, 48]) {
            dispatch!(simd_level(), _ => quarter.extend(bits.iter().map(|it| (it >> shift) as u16)));
        }
        self.lanes += bits.len();
    }

    fn padded(mut self) -> Self {
        for quarter in &mut self.quarters {
            let last = quarter.last().copied().unwrap_or(0);
            quarter.resize(self.lanes.next_multiple_of(i16::LANES), last);
        }
        self
    }

    pub fn trajectories(&self) -> std::ops::Range<u64> {
        self.first..self.first + self.lanes as u64
    }

    pub fn lanes(&self) -> usize {
        self.lanes
    }
}
