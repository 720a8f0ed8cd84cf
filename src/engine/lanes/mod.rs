//! The fast engine, which plays many trajectories at once with SIMD.
//!
//! Each trajectory is a *lane*, and each value a *column* with a number for every lane. A program
//! becomes *tapes*: lists of steps, each of which runs down a column. A *reading* is one number
//! that the program reports, such as a metric.
//!
//! A batch *bails out* when a value overflows, an assumption proves wrong or a rule fails. It is then
//! played again on the next kind of tapes, with the same results:
//! 1. *Tailored*, in a long run: 16-bit, and assuming that the state stays near the ranges seen.
//! 2. *Narrow*: 16-bit.
//! 3. *Split*: 16-bit, with each large value in two columns. A *pilot*, a trial of a few
//!    trajectories, finds those values. Above [`MANY_CYCLES`], these come before the narrow ones.
//! 4. *Wide*: 32-bit.
//!
//! Narrow and wide tapes are *general*: they assume nothing. After them the scalar engine, `single`,
//! plays, and finds any trajectory at fault.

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

/// In trajectories: a run that has played this many, or has twice as many to go, is *long*, and so
/// likely to repay tailored tapes.
pub const FIRST_TAILORED: u64 = 40_000;

/// Above this many cycles, split tapes are tried before narrow ones. Totals are then likely to
/// outgrow 16 bits late in play, and a pilot costs less than a batch that bails out near its end.
const MANY_CYCLES: u32 = 150;

/// The most trajectories that [`Playable::play_one_day`] takes at once.
pub const PAGE_LANES: usize = vector::PAGE * i32::LANES;

/// A program, with the tapes that have been made for it so far.
pub struct Playable {
    pub program: Arc<Program>,
    /// For each reading, the first that is identical to it, so that only one need be tallied.
    pub first_alike: Vec<usize>,
    /// Code that makes the *open picks*: players' choices left to run time. Only `sample` calls on it.
    pub policy: Option<Arc<dyn Policy>>,
    narrow: OnceLock<Option<Tapes>>,
    wide: OnceLock<Option<Tapes>>,
    /// Set once any batch bails out of the narrow tapes, which later batches then skip.
    outgrew_narrow: AtomicBool,
    /// Makes and keeps the split tapes, from a pilot's ranges.
    split_tailor: Tailor,
    /// Whether the last batch that tried the split tapes could not be played on them.
    outgrew_split: AtomicBool,
    /// Makes and keeps the tailored tapes, from the ranges of whole batches.
    range_tailor: Tailor,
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
            split_tailor: Tailor::default(),
            outgrew_split: AtomicBool::new(false),
            range_tailor: Tailor::default(),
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

    /// Fills `results` with one readout for each reading, or gives the batch's first failure.
    pub fn play(
        &self,
        batch: &Batch,
        scratch: &mut Scratch,
        results: &mut [Readout],
    ) -> Result<(), Failure> {
        // Tailored tapes are 16-bit, so they pay sooner if batches are falling back on 32 bits.
        let falls_back_to_wide = self.outgrew_split.load(Ordering::Relaxed);
        let is_long_run = jit_is_on()
            && batch.first.max(batch.to_come / 2)
                >= FIRST_TAILORED / if falls_back_to_wide { 10 } else { 1 };
        let play = |tapes: &Tapes| {
            let machine = Machine::new(scratch.level, tapes, batch, &mut scratch.narrow);
            machine.expecting(batch.to_come).play(results).is_ok()
        };
        if is_long_run && self.range_tailor.try_play(play) {
            return Ok(());
        }
        let mut profile = (is_long_run && self.range_tailor.wants_profile()).then(Profile::default);
        self.play_with_fallbacks(&Strategy::default(), batch, scratch, results, &mut profile)?;
        profile.into_iter().for_each(|seen| self.range_tailor.fit(&self.program, seen, closely));
        Ok(())
    }

    /// As [`Playable::play`], with no tailored tapes. The open picks are made by `strategy`: a list
    /// of if-then rows, given as data.
    pub fn follow(
        &self,
        strategy: &Strategy,
        batch: &Batch,
        scratch: &mut Scratch,
        results: &mut [Readout],
    ) -> Result<(), Failure> {
        self.play_with_fallbacks(strategy, batch, scratch, results, &mut None)
    }

    /// Plays the day `when` from `states`, which it updates, and puts the readings in `results`.
    /// False, with the states unchanged, if any lane bails out of the wide tapes.
    pub fn play_one_day(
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
        machine.play_one_day(when, (&self.program.code.state, states), picker, results).is_ok()
    }

    /// Tries the narrow, split and wide tapes, and then `single`. A `profile` collects the state's
    /// ranges, which split tapes cannot supply, so they are skipped. It is cleared if `single` plays.
    fn play_with_fallbacks(
        &self,
        mut strategy: &Strategy,
        batch: &Batch,
        scratch: &mut Scratch,
        results: &mut [Readout],
        profile: &mut Option<Profile>,
    ) -> Result<(), Failure> {
        let (level, split_first) = (scratch.level, self.program.code.cycles > MANY_CYCLES);
        if split_first && profile.is_none() && self.play_split(strategy, batch, scratch, results) {
            return Ok(());
        }
        if !self.outgrew_narrow.load(Ordering::Relaxed) {
            let machine = self.machine(level, batch, &mut scratch.narrow);
            if machine.and_then(|it| it.play_with(strategy, profile.as_mut(), results)).is_ok() {
                return Ok(());
            }
            self.outgrew_narrow.store(true, Ordering::Relaxed);
        }
        if !split_first && profile.is_none() && self.play_split(strategy, batch, scratch, results) {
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

    /// Plays the batch on the split tapes, after making them if need be. False if it could not.
    fn play_split(
        &self,
        strategy: &Strategy,
        batch: &Batch,
        scratch: &mut Scratch,
        results: &mut [Readout],
    ) -> bool {
        if self.split_tailor.wants_profile() {
            let Some(profile) = self.pilot(strategy, batch, scratch) else { return false };
            self.split_tailor.fit(&self.program, profile, by_width);
        }
        let succeeded = self.split_tailor.try_play(|tapes| {
            let machine = Machine::new(scratch.level, tapes, batch, &mut scratch.narrow);
            machine.expecting(batch.to_come).play_with(strategy, None, results).is_ok()
        });
        self.outgrew_split.store(!succeeded, Ordering::Relaxed);
        succeeded
    }

    /// Plays a batch's first few trajectories to find the ranges of the state. None if the batch is
    /// too small to repay that, if the JIT is off, or if those trajectories bail out.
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
        self.split_tailor.try_play(|_| true) && !self.outgrew_split.load(Ordering::Relaxed)
    }

    /// Whether there are tailored tapes that play the batch without bailing out.
    #[cfg(test)]
    pub fn is_tailored_for(&self, batch: &Batch) -> bool {
        let mut results = vec![Readout::default(); self.program.code.readings.len()];
        self.range_tailor.try_play(|tapes| {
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
        falls_back_to_wide: bool,
    ) -> Option<Vec<Vec<i32>>> {
        let mut results = vec![Readout::default(); self.program.code.readings.len()];
        let played = match falls_back_to_wide {
            true => self.machine(*level, batch, wide).ok()?.play(&mut results),
            false => self.machine(*level, batch, narrow).ok()?.play(&mut results),
        };
        played.ok().map(|()| results.iter().map(Readout::to_vec).collect())
    }

    /// Plays a batch, and shows `watcher` the readings after each day of the first cycle, and after
    /// each cycle if there are several. A bailout starts it over, so a point may be shown again.
    /// `endings` gets the final readings, or is cleared if `single` plays. None if a lane fails.
    pub fn watch(
        &self,
        batch: &Batch,
        scratch: &mut Scratch,
        watcher: Watcher,
        endings: &mut Vec<Readout>,
    ) -> Option<Notes> {
        let (level, pilot_pays) = (scratch.level, self.program.code.cycles > MANY_CYCLES);
        let tapes =
            match pilot_pays.then(|| self.pilot(&Strategy::default(), batch, scratch)).flatten() {
                Some(profile) => tailored(&self.program, &profile, by_width),
                // With no pilot, values are split by their proven ranges.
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
