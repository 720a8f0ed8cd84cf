//! Dice for the reference interpreter: the engines' seeded ones, or every possible sequence in
//! turn.

use crate::compile::key::Key;
use crate::engine::dice::{self, Roller, Throw};
use crate::model::game::campaign::When;

/// Which roll it is: its key, the day, and the pass of each loop around it from the outermost.
#[derive(Clone, Copy)]
pub struct Occasion<'a> {
    pub roll: Key,
    pub when: When,
    pub passes: &'a [u64],
}

pub trait Throws {
    fn throw(&mut self, occasion: Occasion, die: i32, throw: Throw, sides: i32) -> i32;
}

/// The faces that the engines see in one trajectory.
pub struct Seeded {
    seed: u64,
    bits: u64,
}

impl Seeded {
    /// Each trajectory from `first` on.
    pub fn from(seed: u64, first: u64) -> impl Iterator<Item = Self> {
        dice::trajectory_bits(seed, first).map(move |bits| Seeded { seed, bits })
    }
}

impl Throws for Seeded {
    fn throw(&mut self, occasion: Occasion, die: i32, throw: Throw, sides: i32) -> i32 {
        let today = dice::day_key(self.seed, occasion.when);
        let day_key = occasion.passes.iter().fold(today, |day_key, &pass| day_key.with(pass));
        Roller { bits: self.bits, day_key, roll: occasion.roll }.throw(die, throw, sides)
    }
}

/// Counts through every sequence of faces like an odometer, one for each trajectory played.
#[derive(Default)]
pub struct EveryWay {
    /// Each throw's face and sides.
    wheels: Vec<(i32, i32)>,
    thrown: usize,
}

impl EveryWay {
    /// The chance of the sequence just played.
    pub fn chance(&self) -> f64 {
        self.wheels.iter().map(|&(_, sides)| 1.0 / f64::from(sides)).product()
    }

    /// Moves to the next sequence. False if there is none.
    pub fn advance(&mut self) -> bool {
        self.thrown = 0;
        while self.wheels.pop_if(|(face, sides)| face == sides).is_some() {}
        self.wheels.last_mut().map(|(face, _)| *face += 1).is_some()
    }
}

impl Throws for EveryWay {
    fn throw(&mut self, _: Occasion, _: i32, _: Throw, sides: i32) -> i32 {
        if self.thrown == self.wheels.len() {
            self.wheels.push((1, sides));
        }
        self.thrown += 1;
        self.wheels[self.thrown - 1].0
    }
}
