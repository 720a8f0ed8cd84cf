//! Plays a batch: lays out its columns in memory, then runs the tapes for each cycle and day.
//! A *chunk* is 64 bytes of a column, and a *page* is [`PAGE`] chunks of every column.

mod dropping;
mod reading;
mod stepping;
mod watching;

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::assemble::Tapes;
use super::bailout::Bailout;
use super::batch::Batch;
use super::environment::jit_is_on;
use super::interpret::{Interpreter, PACKED_PAGES, Picks};
use super::native::{self, Workspace};
use super::notes::Notes;
use super::packing::PackPlan;
use super::tape::{Column, TapeStep};
use super::tiered::{JIT_THRESHOLD, TieredTape};
use super::vector::{Chunk, PAGE, Page, Width};
use super::{arithmetic, packing, picks};
use crate::compile::Profile;
use crate::compile::key::Key;
use crate::compile::range;
use crate::engine::dice;
use crate::engine::readout::Readout;
use crate::language::halt;
use crate::model::game::campaign::When;
use crate::model::game::strategy::Strategy;
pub use watching::Watcher;

/// The buffers that a [`Machine`] borrows, kept from batch to batch.
#[derive(Default)]
pub struct Memory<T: Width> {
    columns: Vec<Chunk<T>>,
    /// Holds lanes while they are packed or unpacked.
    buffer: Vec<T>,
    /// Where `read_wide` collects a reported number, since the reading's steps may use `buffer`.
    reading: Vec<T>,
    /// The state that is still needed, as it stood each time that finished lanes were dropped.
    set_aside: Vec<Chunk<T>>,
    moves: [PackPlan; PACKED_PAGES],
    workspace: Workspace,
    /// A test sets this to override [`JIT_THRESHOLD`].
    pub jit_threshold: Option<usize>,
}

/// Plays one batch on one set of tapes, in lanes of type `T`.
pub struct Machine<'a, T: Width> {
    level: Level,
    tapes: &'a Tapes,
    /// How many chunks a tape is played over before it is made machine code.
    jit_threshold: usize,
    batch: &'a Batch,
    interpreter: Interpreter<'a, T>,
    /// All the chunks still in play, as if they were one long page.
    in_play: Page<'a, T>,
    reading: &'a mut [T],
    set_aside: &'a mut Vec<Chunk<T>>,
    /// For each drop of finished lanes, a bitmask per chunk of the lanes that played on.
    kept_at_drops: Vec<Vec<u32>>,
    profile: Option<&'a mut Profile>,
}

/// The pages that a batch is given: a power of two, since each size needs its own machine code.
fn pages_for<T: Width>(batch: &Batch) -> usize {
    batch.lanes().div_ceil(PAGE * T::LANES).next_power_of_two()
}

impl<'a, T: Width> Machine<'a, T> {
    pub fn new(
        level: Level,
        tapes: &'a Tapes,
        batch: &'a Batch,
        memory: &'a mut Memory<T>,
    ) -> Self {
        let chunks = batch.lanes().div_ceil(T::LANES);
        let pages = pages_for::<T>(batch);
        // `strides` and `starts` are each for the scratch columns, then for the state columns. An
        // odd number of pages between columns spreads them over the cache's sets.
        let strides = [PAGE, ((pages + PACKED_PAGES) | 1) * PAGE];
        let scratch = tapes.scratch_columns.max(1) * PAGE;
        let starts = [0, scratch * (1 + PACKED_PAGES)];
        let size = starts[1] + tapes.state_columns * strides[1];
        memory.columns.resize(size.max(memory.columns.len()), Chunk::default());
        // Packing writes whole vectors past the last lane, so it needs two spare chunks.
        memory.buffer.resize((chunks + 2) * T::LANES, T::default());
        memory.reading.resize(2 * memory.buffer.len(), T::default());
        memory.set_aside.clear();
        let interpreter = Interpreter {
            notes: Notes::new(tapes.events),
            buffer: &mut memory.buffer,
            code: None,
            moves: &mut memory.moves,
            workspace: &mut memory.workspace,
            packed_starts: std::array::from_fn(|depth| {
                [scratch * (1 + depth), starts[1] + (pages + depth) * PAGE]
            }),
            moving_cost: if packing::has_compress(level) { 2 } else { 3 },
            picks: Picks::Steps(&[]),
        };
        let lanes = batch.lanes();
        let in_play = Page { memory: &memory.columns, starts, strides, chunks, lanes, depth: 0 };
        let can_jit = size_of::<T>() == 2 && native::is_available(level) && jit_is_on();
        let jit_threshold = memory.jit_threshold.unwrap_or(JIT_THRESHOLD);
        Machine {
            level,
            tapes,
            jit_threshold: if can_jit { jit_threshold } else { usize::MAX },
            batch,
            interpreter,
            in_play,
            reading: &mut memory.reading,
            set_aside: &mut memory.set_aside,
            kept_at_drops: Vec::new(),
            profile: None,
        }
    }

    /// Makes machine code sooner, since `to_come` more trajectories will help to repay it.
    pub fn expecting(self, to_come: u64) -> Self {
        let chunks = (to_come / T::LANES as u64).min(JIT_THRESHOLD as u64) as usize;
        Machine { jit_threshold: self.jit_threshold.saturating_sub(chunks), ..self }
    }

    /// Plays with `strategy` making the picks that the program leaves open. Any `profile` grows
    /// to cover the state at the end of every day.
    pub fn play_with(
        self,
        strategy: &Strategy,
        profile: Option<&'a mut Profile>,
        results: &mut [Readout],
    ) -> Result<(), Bailout> {
        let picks = picks::picks(&self.tapes.choosers, strategy, T::LARGEST)?;
        let interpreter = Interpreter { picks: Picks::Steps(&picks), ..self.interpreter };
        Machine { interpreter, profile, ..self }.play(results)
    }

    pub fn play(mut self, results: &mut [Readout]) -> Result<(), Bailout> {
        let tapes = self.tapes;
        dispatch!(self.level, _ => self.load_random_bits());
        for cycle in 1..=tapes.cycles {
            // What must be kept of a lane that finishes early: less, if only the results follow.
            let needed =
                if cycle < tapes.cycles { &tapes.varying_columns } else { &tapes.read_state };
            self.play_cycle(cycle, needed)?;
        }
        self.read_all(results)
    }

    #[inline(always)]
    fn load_random_bits(&mut self) {
        let columns = Column::random_bits().into_iter().filter(|_| self.tapes.rolls);
        for (column, quarter) in columns.zip(&self.batch.quarters) {
            for (chunk, bits) in
                self.in_play.column(column).iter().zip(quarter.chunks_exact(T::LANES))
            {
                let mut lanes = T::Array::default();
                for (lane, &bits) in lanes.as_mut().iter_mut().zip(bits) {
                    *lane = T::wrap(bits.into());
                }
                chunk.0.set(lanes);
            }
        }
    }

    fn run(&mut self, steps: &[TapeStep], page: &Page<T>, day_key: Key) -> Result<(), Bailout> {
        dispatch!(self.level, simd => self.interpreter.run(simd, steps, page, day_key))
    }

    /// Plays these days of a cycle. Day 0 is the opening, or later the change of cycle.
    fn play_days(&mut self, part: Page<T>, cycle: u32, days: Range<u32>) -> Result<(), Bailout> {
        let Tapes { opening, day, next_cycle, .. } = self.tapes;
        let first = if cycle == 1 { opening } else { next_cycle };
        for (tape, days) in [(first, days.start..1), (day, days.start.max(1)..days.end)] {
            for page in part.pages().take_while(|_| !days.is_empty()) {
                self.play_page(tape, page, cycle, days.clone())?;
            }
        }
        Ok(())
    }

    fn play_page(
        &mut self,
        tape: &'a TieredTape,
        page: Page<T>,
        cycle: u32,
        days: Range<u32>,
    ) -> Result<(), Bailout> {
        let steps;
        (steps, self.interpreter.code) =
            tape.for_page(&page, days.len(), self.jit_threshold, pages_for::<T>(self.batch));
        for day in days {
            halt::if_asked();
            let day_key = dice::day_key(self.batch.seed, When { cycle, day });
            let Interpreter { code, workspace, notes, .. } = &mut self.interpreter;
            match (steps, code) {
                // A short day would spend a tenth of its time entering the interpreter.
                (&[TapeStep::Kernel(only)], Some(code)) => {
                    code.run(only, (&page, day_key), workspace, notes)?
                }
                _ => self.run(steps, &page, day_key)?,
            }
            self.record_ranges(&page);
        }
        Ok(())
    }

    /// Widens `profile`, if there is one, to cover the page's state.
    #[inline(always)]
    fn record_ranges(&mut self, page: &Page<T>) {
        let Some(profile) = &mut self.profile else { return };
        for (state, &kind) in self.tapes.state_kinds.iter().enumerate() {
            let column = Column::of_state(state);
            let (low, high) =
                dispatch!(self.level, simd => arithmetic::min_max(simd, page, column));
            let now = range::Range::new(low, high);
            profile.entry(kind).and_modify(|range| *range = range.union(now)).or_insert(now);
        }
    }
}
