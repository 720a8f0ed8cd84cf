//! The search's own random choices.

use crate::compile::key::Key;

pub struct Luck(pub Key);

impl Luck {
    pub fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.with(1);
        ((u128::from(self.0.0) * count as u128) >> 64) as usize
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    /// None of none.
    pub fn place_in<T>(&mut self, all: &[T]) -> Option<usize> {
        (!all.is_empty()).then(|| self.below(all.len()))
    }

    pub fn one_of<'a, T>(&mut self, all: &'a [T]) -> Option<&'a T> {
        self.place_in(all).map(|place| &all[place])
    }

    /// One that is `wanted`, unless they are too few to come upon.
    pub fn some<'a, T>(&mut self, all: &'a [T], wanted: impl Fn(&T) -> bool) -> Option<&'a T> {
        (0..64).filter_map(|_| self.one_of(all)).find(|it| wanted(it))
    }
}
