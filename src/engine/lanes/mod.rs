//! The fast engine: each value is a column of trajectories, and each step runs down a column.
//!
//! A batch is played in 16-bit columns. If a value outgrows them it is played again in 32-bit
//! ones, and if that fails too, `single` finds the trajectory at fault. The results are the same
//! whichever width gave them. A long run first tries a tape that is tailored to it.

mod allocate;
mod any_roll;
mod arithmetic;
mod assemble;
mod batch;
mod entries;
mod environment;
mod fuse;
mod interpret;
mod listing;
mod machine;
#[cfg_attr(not(target_arch = "x86_64"), path = "no_native.rs")]
mod native;
mod notes;
mod packing;
mod picks;
mod product;
mod rolls;
mod tailor;
mod tape;
mod trouble;
mod vector;
mod warming;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

pub use fearless_simd::Level;
use rustc_hash::FxHashMap;

use super::failure::Failure;
use super::readout::Readout;
use super::single;
use crate::compile::limbs::in_limbs;
use crate::compile::program::Program;
use crate::compile::{Seen, predicated};
use crate::model::game::strategy::Strategy;
use assemble::{Tapes, assemble};
pub use batch::Batch;
use environment::jit_is_on;
#[cfg(test)]
pub use environment::levels;
pub use environment::simd_level;
pub use listing::TapeListing;
pub use machine::Watcher;
use machine::{Machine, Memory};
pub use notes::Notes;
use tailor::Tailor;
use trouble::Trouble;
use vector::Width;

/// A run that has come this far, or has twice as far to go, is likely to repay a tailored tape.
pub const FIRST_TAILORED: u64 = 40_000;

/// A program, made ready for columns.
pub struct Playable {
    pub program: Arc<Program>,
    /// For each reading, the first that is the same, as a party's total and its one member's are.
    pub first_alike: Vec<usize>,
    narrow: OnceLock<Option<Tapes>>,
    wide: OnceLock<Option<Tapes>>,
    outgrew_narrow: AtomicBool,
    tailor: Tailor,
}

/// The memory that one thread plays in.
pub struct Scratch {
    pub level: Level,
    narrow: Memory<i16>,
    wide: Memory<i32>,
}

impl Scratch {
    pub fn new(level: Level) -> Self {
        Scratch { level, narrow: Memory::default(), wide: Memory::default() }
    }

    /// Makes machine code at once where the processor allows, or else never.
    #[cfg(test)]
    pub fn translating(level: Level, does: bool) -> Self {
        let mut scratch = Scratch::new(level);
        scratch.narrow.warm = Some(if does { 0 } else { usize::MAX });
        scratch
    }
}

impl Playable {
    pub fn new(program: Program) -> Self {
        let (readings, mut firsts) =
            (program.code.readings.iter().enumerate(), FxHashMap::default());
        let first_alike = readings.map(|(place, it)| *firsts.entry(it).or_insert(place)).collect();
        drop(firsts);
        Playable {
            program: Arc::new(program),
            first_alike,
            narrow: OnceLock::new(),
            wide: OnceLock::new(),
            outgrew_narrow: AtomicBool::new(false),
            tailor: Tailor::default(),
        }
    }

    /// A machine on the general tapes of one width, which are assembled when they are first needed.
    fn machine<'a, T: Width>(
        &'a self,
        level: Level,
        batch: &'a Batch,
        memory: &'a mut Memory<T>,
    ) -> Result<Machine<'a, T>, Trouble> {
        let cell = if T::LARGEST < i32::MAX { &self.narrow } else { &self.wide };
        let tapes = cell.get_or_init(|| assemble(&predicated(&self.program), T::LARGEST));
        Ok(Machine::new(level, tapes.as_ref().ok_or(Trouble)?, batch, memory))
    }

    /// Fills one column of `results` for each reading, or gives the batch's first failure.
    pub fn play(
        &self,
        batch: &Batch,
        scratch: &mut Scratch,
        results: &mut [Readout],
    ) -> Result<(), Failure> {
        // The alternative to a tailored tape may be twice as wide, and then it pays sooner.
        let is_wide = self.outgrew_narrow.load(Ordering::Relaxed);
        let is_long = jit_is_on()
            && batch.first.max(batch.to_come / 2) >= FIRST_TAILORED / if is_wide { 10 } else { 1 };
        let play = |tapes: &Tapes| {
            let machine = Machine::new(scratch.level, tapes, batch, &mut scratch.narrow);
            machine.expecting(batch.to_come).play(results).is_ok()
        };
        if is_long && self.tailor.tries(play) {
            return Ok(());
        }
        let mut seen = (is_long && self.tailor.wants_a_look()).then(Seen::default);
        self.play_as_compiled(&Strategy::default(), batch, scratch, results, &mut seen)?;
        seen.into_iter().for_each(|seen| self.tailor.fit(&self.program, seen));
        Ok(())
    }

    /// As [`Playable::play`], for a program that leaves picks open.
    pub fn follow(
        &self,
        strategy: &Strategy,
        batch: &Batch,
        scratch: &mut Scratch,
        results: &mut [Readout],
    ) -> Result<(), Failure> {
        self.play_as_compiled(strategy, batch, scratch, results, &mut None)
    }

    /// Fills `seen`, if it is there and columns could play, with the range of each part of the state.
    fn play_as_compiled(
        &self,
        mut strategy: &Strategy,
        batch: &Batch,
        scratch: &mut Scratch,
        results: &mut [Readout],
        seen: &mut Option<Seen>,
    ) -> Result<(), Failure> {
        let level = scratch.level;
        if !self.outgrew_narrow.load(Ordering::Relaxed) {
            let machine = self.machine(level, batch, &mut scratch.narrow);
            if machine.and_then(|it| it.play_with(strategy, seen.as_mut(), results)).is_ok() {
                return Ok(());
            }
            self.outgrew_narrow.store(true, Ordering::Relaxed);
        }
        let machine = self.machine(level, batch, &mut scratch.wide);
        if machine.and_then(|it| it.play_with(strategy, seen.as_mut(), results)).is_ok() {
            return Ok(());
        }
        *seen = None;
        let mut columns = vec![Vec::new(); results.len()];
        for trajectory in batch.first..batch.first + batch.lanes() as u64 {
            let readings = single::play(&self.program, batch.seed, trajectory, &mut strategy)?;
            columns.iter_mut().zip(readings).for_each(|(column, reading)| column.push(reading));
        }
        results.iter_mut().zip(columns).for_each(|(results, column)| results.set(level, &column));
        Ok(())
    }

    /// Whether the tailored tape has what it takes to play a batch.
    #[cfg(test)]
    pub fn is_tailored_for(&self, batch: &Batch) -> bool {
        let mut results = vec![Readout::default(); self.program.code.readings.len()];
        self.tailor.tries(|tapes| {
            Machine::<i16>::new(Level::new(), tapes, batch, &mut Memory::default())
                .play(&mut results)
                .is_ok()
        })
    }

    /// As [`Playable::play`], in columns of one width and with no engine to fall back on.
    #[cfg(test)]
    pub fn play_at_width(
        &self,
        batch: &Batch,
        Scratch { level, narrow, wide }: &mut Scratch,
        is_wide: bool,
    ) -> Option<Vec<Vec<i32>>> {
        let mut results = vec![Readout::default(); self.program.code.readings.len()];
        let played = match is_wide {
            true => self.machine(*level, batch, wide).ok()?.play(&mut results),
            false => self.machine(*level, batch, narrow).ok()?.play(&mut results),
        };
        played.ok().map(|()| results.iter().map(Readout::to_vec).collect())
    }

    /// Plays a batch a day at a time. A look may be shown twice, and then the second counts.
    /// Gives nothing if a trajectory fails. Any `endings` are filled with the readings, or taken away.
    pub fn watch(
        &self,
        batch: &Batch,
        scratch: &mut Scratch,
        watcher: Watcher,
        endings: &mut Vec<Readout>,
    ) -> Option<Notes> {
        let level = scratch.level;
        let tapes = assemble(&in_limbs(&predicated(&self.program)), i16::LARGEST);
        let narrow = tapes.ok_or(Trouble).and_then(|tapes| {
            Machine::new(level, &tapes, batch, &mut scratch.narrow).watch(watcher, endings)
        });
        let watched = narrow
            .or_else(|_| self.machine(level, batch, &mut scratch.wide)?.watch(watcher, endings));
        watched.ok().or_else(|| {
            endings.clear();
            self.watch_singly(batch, level, watcher)
        })
    }

    fn watch_singly(&self, batch: &Batch, level: Level, watcher: Watcher) -> Option<Notes> {
        let mut notes = Notes::new(self.program.events.len());
        let (trajectories, mut readout) =
            (batch.first..batch.first + batch.lanes() as u64, Readout::default());
        single::watch(
            &self.program,
            batch.seed,
            trajectories,
            &mut notes,
            &mut |look, reading, column| {
                let read = column.map(|column| readout.set(level, &column));
                watcher(look, reading, read.map(|()| &readout));
            },
        )?;
        Some(notes)
    }
}
