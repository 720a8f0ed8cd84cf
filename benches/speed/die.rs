//! Dice for the hard-coded games: one xoshiro draw and one multiplication each.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Dice(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    #[inline]
    pub fn d(&mut self, sides: u64) -> i32 {
        1 + (((self.0.next_u64() >> 32) * sides) >> 32) as i32
    }

    /// Up to four small dice from one draw.
    #[inline]
    pub fn sum(&mut self, count: u32, sides: u64) -> i32 {
        let bits = self.0.next_u64();
        (0..count).map(|die| 1 + (((bits >> (16 * die) & 0xffff) * sides) >> 16) as i32).sum()
    }
}
