//! The trajectories that are played together, and the random bits that their dice come from.

use fearless_simd::dispatch;

use super::environment::simd_level;
use super::vector::Width;
use crate::engine::dice;

/// A run of consecutive trajectories.
pub struct Batch {
    pub seed: u64,
    pub first: u64,
    /// How many more trajectories are known to follow this batch.
    pub to_come: u64,
    lanes: usize,
    /// Each trajectory's 64 random bits, as four 16-bit columns, padded with copies of the last.
    pub(super) quarters: [Vec<u16>; 4],
}

impl Batch {
    pub fn new(seed: u64, first: u64, lanes: usize) -> Self {
        let room = lanes.next_multiple_of(i16::LANES);
        let (mut quarters, mut block) = ([(); 4].map(|()| Vec::with_capacity(room)), [0; _]);
        while quarters[0].len() < lanes {
            let done = quarters[0].len();
            let bits = dice::block_from(seed, first + done as u64, &mut block);
            let bits = &bits[..bits.len().min(lanes - done)];
            for (quarter, shift) in quarters.iter_mut().zip([0, 16, 32, 48]) {
                dispatch!(simd_level(), _ => quarter.extend(bits.iter().map(|it| (it >> shift) as u16)));
            }
        }
        for quarter in &mut quarters {
            quarter.resize(room, quarter.last().copied().unwrap_or(0));
        }
        Batch { seed, first, to_come: 0, lanes, quarters }
    }

    pub fn lanes(&self) -> usize {
        self.lanes
    }
}
