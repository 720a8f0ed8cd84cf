//! The seeded generator behind the search's random moves. It throws none of the game's dice.

use crate::compile::key::Key;

pub struct SearchRng(pub Key);

impl SearchRng {
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.seed()) * count as u128) >> 64) as usize
    }

    /// 64 random bits.
    pub fn seed(&mut self) -> u64 {
        self.0 = self.0.with(1);
        self.0.0
    }

    /// A uniform number from 0 up to 1, made of the 24 bits that an `f32` can hold.
    pub fn share(&mut self) -> f32 {
        (self.seed() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn shuffle<T>(&mut self, all: &mut [T]) {
        (1..all.len()).for_each(|place| all.swap(place, self.below(place + 1)));
    }

    /// True `chance` times in 100.
    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    /// None if the slice is empty.
    pub fn index_in<T>(&mut self, all: &[T]) -> Option<usize> {
        (!all.is_empty()).then(|| self.below(all.len()))
    }

    pub fn choose<'a, T>(&mut self, all: &'a [T]) -> Option<&'a T> {
        self.index_in(all).map(|place| &all[place])
    }

    /// An item that is `wanted`, by rejection sampling. None if 64 draws find none.
    pub fn choose_where<'a, T>(
        &mut self,
        all: &'a [T],
        wanted: impl Fn(&T) -> bool,
    ) -> Option<&'a T> {
        (0..64).filter_map(|_| self.choose(all)).find(|it| wanted(it))
    }
}
