//! The fast engine, which plays many trajectories at once with SIMD.
//!
//! Each trajectory is a *lane*, and each value a *column* with a number for every lane. A program
//! becomes *tapes*: lists of steps, each of which runs down a column.
//!
//! A batch is played in 16-bit columns. If a value outgrows them it is played again with that value
//! split in two, then in 32-bit ones, and if that fails too, `single` finds the trajectory at fault.
//! The results are the same whichever gave them. A long run first tries *tailored* tapes, which
//! assume that the state stays near the ranges seen so far.

mod allocate;
mod any_roll;
mod arithmetic;
mod assemble;
mod bailout;
mod batch;
mod environment;
mod fuse;
mod interpret;
mod listing;
mod lookup;
mod machine;
mod mul_high;
#[cfg_attr(not(target_arch = "x86_64"), path = "no_native.rs")]
mod native;
mod notes;
mod packing;
mod picks;
mod rolls;
mod tailor;
mod tape;
mod tiered;
mod vector;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

pub use fearless_simd::Level;
use rustc_hash::FxHashMap;

use super::failure::Failure;
use super::readout::Readout;
use super::single;
use crate::compile::limbs::in_limbs;
use crate::compile::program::Program;
use crate::compile::{Profile, by_width, closely, predicated};
use crate::model::game::campaign::When;
use crate::model::game::policy::{Picker, Policy};
use crate::model::game::strategy::Strategy;
use assemble::{Tapes, assemble};
use bailout::Bailout;
pub use batch::Batch;
use environment::jit_is_on;
#[cfg(test)]
pub use environment::levels;
pub use environment::simd_level;
pub use listing::TapeListing;
pub use machine::Watcher;
use machine::{Machine, Memory};
pub use notes::Notes;
use tailor::{Tailor, tailored};
use vector::Width;

/// A run that has come this far, or has twice as far to go, is likely to repay a tailored tape.
pub const FIRST_TAILORED: u64 = 40_000;

/// Over more cycles, totals that nothing bounds are likely to outgrow 16 bits late in play. A pilot
/// then finds which do, since that costs less than a whole batch that fails near its end.
const MANY_CYCLES: u32 = 150;

/// The most trajectories that [`Playable::play_stage`] takes at once.
pub const PAGE_LANES: usize = vector::PAGE * i32::LANES;

/// A program, with the tapes that have been made for it so far.
pub struct Playable {
    pub program: Arc<Program>,
    /// For each reading, the first that is identical to it, so that only one need be tallied.
    pub first_alike: Vec<usize>,
    /// If there is one, `sample` has it make the open picks.
    pub policy: Option<Arc<dyn Policy>>,
    narrow: OnceLock<Option<Tapes>>,
    wide: OnceLock<Option<Tapes>>,
    outgrew_narrow: AtomicBool,
    /// Makes 16-bit tapes in which the values that outgrew 16 bits are split into two limbs.
    split: Tailor,
    outgrew_split: AtomicBool,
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

    /// Makes machine code at once where the processor allows, or never if `translates` is false.
    #[cfg(test)]
    pub fn translating(level: Level, translates: bool) -> Self {
        let mut scratch = Scratch::new(level);
        scratch.narrow.jit_threshold = Some(if translates { 0 } else { usize::MAX });
        scratch
    }
}

impl Playable {
    pub fn new(program: Program) -> Self {
        let (readings, mut firsts) =
            (program.code.readings.iter().enumerate(), FxHashMap::default());
        let first_alike =
            readings.map(|(index, stage)| *firsts.entry(stage).or_insert(index)).collect();
        drop(firsts);
        Playable {
            program: Arc::new(program),
            first_alike,
            policy: None,
            narrow: OnceLock::new(),
            wide: OnceLock::new(),
            outgrew_narrow: AtomicBool::new(false),
            split: Tailor::default(),
            outgrew_split: AtomicBool::new(false),
            tailor: Tailor::default(),
        }
    }

    pub fn with_policy(self, policy: Option<Arc<dyn Policy>>) -> Self {
        Playable { policy, ..self }
    }

    /// A machine on the general tapes of one width, which are assembled when they are first needed.
    fn machine<'a, T: Width>(
        &'a self,
        level: Level,
        batch: &'a Batch,
        memory: &'a mut Memory<T>,
    ) -> Result<Machine<'a, T>, Bailout> {
        let cell = if T::LARGEST < i32::MAX { &self.narrow } else { &self.wide };
        let tapes = cell.get_or_init(|| assemble(&predicated(&self.program), T::LARGEST));
        Ok(Machine::new(level, tapes.as_ref().ok_or(Bailout)?, batch, memory))
    }

    /// Fills one column of `results` for each reading, or gives the batch's first failure.
    pub fn play(
        &self,
        batch: &Batch,
        scratch: &mut Scratch,
        results: &mut [Readout],
    ) -> Result<(), Failure> {
        // Tailored tapes are 16-bit, so they pay sooner if the general ones need 32 bits.
        let is_wide = self.outgrew_split.load(Ordering::Relaxed);
        let is_long = jit_is_on()
            && batch.first.max(batch.to_come / 2) >= FIRST_TAILORED / if is_wide { 10 } else { 1 };
        let play = |tapes: &Tapes| {
            let machine = Machine::new(scratch.level, tapes, batch, &mut scratch.narrow);
            machine.expecting(batch.to_come).play(results).is_ok()
        };
        if is_long && self.tailor.try_play(play) {
            return Ok(());
        }
        let mut profile = (is_long && self.tailor.wants_profile()).then(Profile::default);
        self.play_as_compiled(&Strategy::default(), batch, scratch, results, &mut profile)?;
        profile.into_iter().for_each(|profile| self.tailor.fit(&self.program, profile, closely));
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

    /// Plays one stage from `states`, which it updates, and gives the readings as they then stand.
    /// False, with the states unchanged, if the rules or a reading fail in any lane.
    pub fn play_stage(
        &self,
        when: When,
        batch: &Batch,
        states: &mut [i32],
        picker: &mut dyn Picker,
        scratch: &mut Scratch,
        results: &mut [Readout],
    ) -> bool {
        let Ok(machine) = self.machine(scratch.level, batch, &mut scratch.wide) else {
            return false;
        };
        machine.play_stage(when, (&self.program.code.state, states), picker, results).is_ok()
    }

    /// Plays on the general tapes, and records the ranges of the state in any `profile`.
    /// Clears `profile` if it has to fall back on `single`.
    fn play_as_compiled(
        &self,
        mut strategy: &Strategy,
        batch: &Batch,
        scratch: &mut Scratch,
        results: &mut [Readout],
        profile: &mut Option<Profile>,
    ) -> Result<(), Failure> {
        let (level, is_long) = (scratch.level, self.program.code.cycles > MANY_CYCLES);
        if is_long && profile.is_none() && self.play_split(strategy, batch, scratch, results) {
            return Ok(());
        }
        if !self.outgrew_narrow.load(Ordering::Relaxed) {
            let machine = self.machine(level, batch, &mut scratch.narrow);
            if machine.and_then(|it| it.play_with(strategy, profile.as_mut(), results)).is_ok() {
                return Ok(());
            }
            self.outgrew_narrow.store(true, Ordering::Relaxed);
        }
        if !is_long && profile.is_none() && self.play_split(strategy, batch, scratch, results) {
            return Ok(());
        }
        let machine = self.machine(level, batch, &mut scratch.wide);
        if machine.and_then(|it| it.play_with(strategy, profile.as_mut(), results)).is_ok() {
            return Ok(());
        }
        *profile = None;
        let mut columns = vec![Vec::new(); results.len()];
        for trajectory in batch.trajectories() {
            let readings = single::play(&self.program, batch.seed, trajectory, &mut strategy)?;
            columns.iter_mut().zip(readings).for_each(|(column, reading)| column.push(reading));
        }
        results.iter_mut().zip(columns).for_each(|(results, column)| results.set(level, &column));
        Ok(())
    }

    /// Whether the batch could be played in 16 bits, with its wide values in two limbs.
    fn play_split(
        &self,
        strategy: &Strategy,
        batch: &Batch,
        scratch: &mut Scratch,
        results: &mut [Readout],
    ) -> bool {
        if self.split.wants_profile() {
            let Some(profile) = self.pilot(strategy, batch, scratch) else { return false };
            self.split.fit(&self.program, profile, by_width);
        }
        let succeeded = self.split.try_play(|tapes| {
            let machine = Machine::new(scratch.level, tapes, batch, &mut scratch.narrow);
            machine.expecting(batch.to_come).play_with(strategy, None, results).is_ok()
        });
        self.outgrew_split.store(!succeeded, Ordering::Relaxed);
        succeeded
    }

    /// Plays a batch's first few trajectories to find the ranges of the state. None if the batch is
    /// too small to repay that.
    fn pilot(&self, strategy: &Strategy, batch: &Batch, scratch: &mut Scratch) -> Option<Profile> {
        const LANES: usize = 32;
        if batch.lanes() < 16 * LANES || !jit_is_on() {
            return None;
        }
        let (few, mut profile) = (Batch::new(batch.seed, batch.first, LANES), Profile::default());
        let mut results = vec![Readout::default(); self.program.code.readings.len()];
        let machine = self.machine(scratch.level, &few, &mut scratch.wide).ok()?;
        machine.play_with(strategy, Some(&mut profile), &mut results).ok()?;
        Some(profile)
    }

    #[cfg(test)]
    pub fn has_been_split(&self) -> bool {
        self.split.try_play(|_| true) && !self.outgrew_split.load(Ordering::Relaxed)
    }

    /// Whether there are tailored tapes that play the batch without bailing out.
    #[cfg(test)]
    pub fn is_tailored_for(&self, batch: &Batch) -> bool {
        let mut results = vec![Readout::default(); self.program.code.readings.len()];
        self.tailor.try_play(|tapes| {
            let mut memory = Memory::<i16>::default();
            Machine::new(Level::new(), tapes, batch, &mut memory).play(&mut results).is_ok()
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

    /// Plays a batch a day at a time, and shows `watcher` the readings after each. After a bailout
    /// it shows them again, and the later ones count. None if a trajectory fails.
    /// `endings` gets the final readings, or is cleared if `single` had to play.
    pub fn watch(
        &self,
        batch: &Batch,
        scratch: &mut Scratch,
        watcher: Watcher,
        endings: &mut Vec<Readout>,
    ) -> Option<Notes> {
        let (level, is_long) = (scratch.level, self.program.code.cycles > MANY_CYCLES);
        let tapes =
            match is_long.then(|| self.pilot(&Strategy::default(), batch, scratch)).flatten() {
                Some(profile) => tailored(&self.program, &profile, by_width),
                None => assemble(&in_limbs(&predicated(&self.program)), i16::LARGEST),
            };
        let narrow = tapes.ok_or(Bailout).and_then(|tapes| {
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
        let mut readout = Readout::default();
        let mut show = |point, reading, column: Option<Vec<i32>>| {
            let read = column.map(|column| readout.set(level, &column));
            watcher(point, reading, read.map(|()| &readout));
        };
        single::watch(&self.program, batch.seed, batch.trajectories(), &mut notes, &mut show)?;
        Some(notes)
    }
}
