//! Plays a batch from its opening to its readings.

mod dropping;
mod reading;
mod watching;

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::assemble::Tapes;
use super::batch::Batch;
use super::environment::jit_is_on;
use super::interpret::{Interpreter, PACKED_PAGES};
use super::native::{self, Workspace};
use super::notes::Notes;
use super::packing::Moves;
use super::tape::{Column, Step};
use super::trouble::Trouble;
use super::vector::{Chunk, PAGE, Page, Width};
use super::warming::{WARM, Warming};
use super::{arithmetic, packing, picks};
use crate::compile::Seen;
use crate::compile::key::Key;
use crate::compile::range;
use crate::engine::dice;
use crate::engine::readout::Readout;
use crate::language::halt;
use crate::model::game::campaign::When;
use crate::model::game::strategy::Strategy;
pub use watching::Watcher;

#[derive(Default)]
pub struct Memory<T: Width> {
    columns: Vec<Chunk<T>>,
    buffer: Vec<T>,
    /// A reading, page after page, for each limb. Its own steps may pack lanes, so it cannot lie in `buffer`.
    reading: Vec<T>,
    /// The state that is still needed, as it stood before each packing.
    set_aside: Vec<Chunk<T>>,
    /// The lanes that each packing kept.
    marks: Vec<u32>,
    moves: [Moves; PACKED_PAGES],
    workspace: Workspace,
    /// In place of [`WARM`], for a test.
    pub warm: Option<usize>,
}

pub struct Machine<'a, T: Width> {
    level: Level,
    tapes: &'a Tapes,
    /// How many chunks a tape is played over before it is made machine code.
    warm: usize,
    batch: &'a Batch,
    interpreter: Interpreter<'a, T>,
    /// All the chunks still in play, as if they were one long page.
    whole: Page<'a, T>,
    reading: &'a mut [T],
    set_aside: &'a mut Vec<Chunk<T>>,
    marks: &'a mut Vec<u32>,
    /// For each packing so far, where its marks start.
    packings: Vec<usize>,
    seen: Option<&'a mut Seen>,
}

/// The room that a batch is given. There are few sizes, since each has its own machine code.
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
        // An odd number of pages between columns spreads them over the cache's sets.
        let strides = [PAGE, ((pages + PACKED_PAGES) | 1) * PAGE];
        let scratch = tapes.scratch_columns.max(1) * PAGE;
        let starts = [0, scratch * (1 + PACKED_PAGES)];
        let size = starts[1] + tapes.lasting_columns * strides[1];
        memory.columns.resize(size.max(memory.columns.len()), Chunk::default());
        memory.buffer.resize((chunks + 2) * T::LANES, T::default());
        memory.reading.resize(2 * memory.buffer.len(), T::default());
        memory.set_aside.clear();
        memory.marks.clear();
        let interpreter = Interpreter {
            notes: Notes::new(tapes.events),
            buffer: &mut memory.buffer,
            code: None,
            moves: &mut memory.moves,
            workspace: &mut memory.workspace,
            packed_starts: std::array::from_fn(|depth| {
                [scratch * (1 + depth), starts[1] + (pages + depth) * PAGE]
            }),
            moving_cost: if packing::packs_in_one(level) { 2 } else { 3 },
            picks: &[],
        };
        let whole = Page {
            memory: &memory.columns,
            starts,
            strides,
            chunks,
            lanes: batch.lanes(),
            depth: 0,
        };
        Machine {
            level,
            tapes,
            warm: if size_of::<T>() == 2 && native::suits(level) && jit_is_on() {
                memory.warm.unwrap_or(WARM)
            } else {
                usize::MAX
            },
            batch,
            interpreter,
            whole,
            reading: &mut memory.reading,
            set_aside: &mut memory.set_aside,
            marks: &mut memory.marks,
            packings: Vec::new(),
            seen: None,
        }
    }

    /// Counts the trajectories that are still to come towards the worth of machine code.
    pub fn expecting(self, to_come: u64) -> Self {
        let chunks = (to_come / T::LANES as u64).min(WARM as u64) as usize;
        Machine { warm: self.warm.saturating_sub(chunks), ..self }
    }

    /// Plays with a strategy for the open picks, and widens any `seen` to the state's ranges.
    pub fn play_with(
        self,
        strategy: &Strategy,
        seen: Option<&'a mut Seen>,
        results: &mut [Readout],
    ) -> Result<(), Trouble> {
        let picks = picks::picks(&self.tapes.choosers, strategy, T::LARGEST);
        let interpreter = Interpreter { picks: &picks, ..self.interpreter };
        Machine { interpreter, seen, ..self }.play(results)
    }

    pub fn play(mut self, results: &mut [Readout]) -> Result<(), Trouble> {
        let tapes = self.tapes;
        dispatch!(self.level, _ => self.deal_bits());
        for cycle in 1..=tapes.cycles {
            // A lane that is done with a cycle is set aside, and costs nothing until the next.
            let needed = if cycle < tapes.cycles { &tapes.own } else { &tapes.read_state };
            self.play_cycle(cycle, needed)?;
        }
        tapes
            .readings
            .iter()
            .zip(results)
            .try_for_each(|(reading, column)| self.read(reading, column))
    }

    #[inline(always)]
    fn deal_bits(&mut self) {
        let keys = Column::keys().into_iter().filter(|_| self.tapes.rolls);
        for (column, quarter) in keys.zip(&self.batch.quarters) {
            for (chunk, bits) in
                self.whole.column(column).iter().zip(quarter.chunks_exact(T::LANES))
            {
                let mut lanes = T::Array::default();
                for (lane, &bits) in lanes.as_mut().iter_mut().zip(bits) {
                    *lane = T::wrap(bits.into());
                }
                chunk.0.set(lanes);
            }
        }
    }

    fn run(&mut self, steps: &[Step], page: &Page<T>, moment: Key) -> Result<(), Trouble> {
        dispatch!(self.level, simd => self.interpreter.run(simd, steps, page, moment))
    }

    /// Day 0 is the opening, or in a later cycle the step between cycles.
    fn play_over(&mut self, part: Page<T>, cycle: u32, days: Range<u32>) -> Result<(), Trouble> {
        let Tapes { opening, day, next_cycle, .. } = self.tapes;
        if days.start == 0 {
            self.play_tape(if cycle == 1 { opening } else { next_cycle }, part, cycle, 0..1)?;
        }
        self.play_tape(day, part, cycle, days.start.max(1)..days.end)
    }

    fn play_tape(
        &mut self,
        tape: &'a Warming,
        part: Page<T>,
        cycle: u32,
        days: Range<u32>,
    ) -> Result<(), Trouble> {
        for page in part.pages().take_while(|_| !days.is_empty()) {
            let steps;
            (steps, self.interpreter.code) =
                tape.for_page(&page, days.len(), self.warm, pages_for::<T>(self.batch));
            for day in days.clone() {
                halt::if_asked();
                let moment = dice::moment(self.batch.seed, When { cycle, day });
                let Interpreter { code, workspace, notes, .. } = &mut self.interpreter;
                match (steps, code) {
                    // A short day would spend a tenth of its time entering the interpreter.
                    (&[Step::Kernel(only)], Some(code)) => {
                        code.run(only, (&page, moment), workspace, notes)?
                    }
                    _ => self.run(steps, &page, moment)?,
                }
                self.see(&page);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn see(&mut self, page: &Page<T>) {
        let Some(seen) = &mut self.seen else { return };
        for (state, &holding) in self.tapes.holdings.iter().enumerate() {
            let column = Column::of_state(state);
            let (low, high) = dispatch!(self.level, simd => arithmetic::ends(simd, page, column));
            let now = range::Range::new(low, high);
            seen.entry(holding).and_modify(|range| *range = range.union(now)).or_insert(now);
        }
    }
}
