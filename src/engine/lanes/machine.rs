//! Plays a batch from its opening to its readings, setting finished trajectories aside.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::interpret::{Interpreter, Notes, PACKED_PAGES, Trouble};
use super::tape::{Column, Operand, Step, Tapes};
use super::vector::{Chunk, FromColumn, PAGE, Page, Width};
use super::{Batch, Watcher, packing};
use crate::compile::key::Key;
use crate::compile::program::FINISHED;
use crate::engine::dice;

#[derive(Default)]
pub struct Memory<T: Width> {
    columns: Vec<Chunk<T>>,
    buffer: Vec<T>,
    /// The state that readings need, as it stood before each packing.
    set_aside: Vec<Chunk<T>>,
}

pub struct Machine<'a, T: Width> {
    level: Level,
    tapes: &'a Tapes,
    batch: &'a Batch,
    interpreter: Interpreter<'a, T>,
    /// All the chunks still in play, as if they were one long page.
    whole: Page<'a, T>,
    set_aside: &'a mut Vec<Chunk<T>>,
    /// For each packing so far, the lanes that it kept.
    packings: Vec<Vec<u32>>,
}

impl<'a, T: Width> Machine<'a, T> {
    pub fn new(
        level: Level,
        tapes: &'a Tapes,
        batch: &'a Batch,
        memory: &'a mut Memory<T>,
    ) -> Self {
        let chunks = batch.lanes().div_ceil(T::LANES);
        let pages = chunks.div_ceil(PAGE);
        // An odd number of pages between columns spreads them over the cache's sets.
        let strides = [PAGE, ((pages + PACKED_PAGES) | 1) * PAGE];
        let scratch = tapes.scratch_columns * PAGE;
        let starts = [0, scratch * (1 + PACKED_PAGES)];
        let size = starts[1] + tapes.lasting_columns * strides[1];
        memory.columns.resize(size.max(memory.columns.len()), Chunk::default());
        memory.buffer.resize((chunks + 1) * T::LANES, T::default());
        memory.set_aside.clear();
        let interpreter = Interpreter {
            notes: Notes { flows: vec![[0; 2]; tapes.events], capped: Vec::new() },
            buffer: &mut memory.buffer,
            packed_starts: std::array::from_fn(|depth| {
                [scratch * (1 + depth), starts[1] + (pages + depth) * PAGE]
            }),
            moving_cost: moving_cost(level),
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
            batch,
            interpreter,
            whole,
            set_aside: &mut memory.set_aside,
            packings: Vec::new(),
        }
    }

    pub fn play(mut self, results: &mut [Vec<i32>]) -> Result<(), Trouble> {
        let tapes = self.tapes;
        self.deal_bits();
        if tapes.may_finish {
            self.run_everywhere(&tapes.opening, 0)?;
            for day in 1..=tapes.horizon {
                if !dispatch!(self.level, simd => self.drop_finished(simd)) {
                    break;
                }
                self.run_everywhere(&tapes.day, day)?;
            }
            dispatch!(self.level, simd => self.bring_back_finished(simd));
        } else {
            // With no lanes to drop, a page can stay in the cache from its first day to its last.
            for page in self.pages() {
                (0..=tapes.horizon).try_for_each(|day| {
                    self.run(if day == 0 { &tapes.opening } else { &tapes.day }, &page, day)
                })?;
            }
        }
        tapes
            .readings
            .iter()
            .zip(results)
            .try_for_each(|(reading, column)| self.read(reading, column))
    }

    pub fn watch(mut self, watcher: Watcher) -> Result<Notes, Trouble> {
        let tapes = self.tapes;
        let (mut column, mut marks) = (Vec::new(), vec![0; self.whole.chunks]);
        self.deal_bits();
        for day in 0..=tapes.horizon {
            self.run_everywhere(if day == 0 { &tapes.opening } else { &tapes.day }, day)?;
            for (index, reading) in tapes.readings.iter().enumerate() {
                match self.read(reading, &mut column) {
                    Err(trouble) if T::LARGEST < i32::MAX => return Err(trouble),
                    read => watcher(day, index, read.ok().map(|()| &column[..])),
                }
            }
            let finished = self.whole.column(Column::of_state(FINISHED));
            if dispatch!(self.level, simd => packing::mark_true(simd, finished, &mut marks))
                == marks.len() * T::LANES
            {
                break;
            }
        }
        Ok(self.interpreter.notes)
    }

    fn deal_bits(&mut self) {
        for (column, quarter) in Column::keys().into_iter().zip(&self.batch.quarters) {
            for (chunk, bits) in self.whole.column(column).iter().zip(quarter.chunks(T::LANES)) {
                let mut lanes = T::Array::default();
                lanes.as_mut().fill(T::wrap(bits[bits.len() - 1].into()));
                lanes
                    .as_mut()
                    .iter_mut()
                    .zip(bits)
                    .for_each(|(lane, &bits)| *lane = T::wrap(bits.into()));
                chunk.0.set(lanes);
            }
        }
    }

    fn pages(&self) -> impl Iterator<Item = Page<'a, T>> + use<'a, T> {
        let whole = self.whole;
        (0..whole.chunks).step_by(PAGE).map(move |first| Page {
            starts: [whole.starts[0], whole.starts[1] + first],
            chunks: PAGE.min(whole.chunks - first),
            lanes: (PAGE.min(whole.chunks - first) * T::LANES)
                .min(whole.lanes.saturating_sub(first * T::LANES)),
            ..whole
        })
    }

    fn run(&mut self, steps: &[Step], page: &Page<T>, day: u32) -> Result<(), Trouble> {
        let moment: Key = dice::moment(self.batch.seed, day);
        dispatch!(self.level, simd => self.interpreter.run(simd, steps, page, moment))
    }

    fn run_everywhere(&mut self, steps: &[Step], day: u32) -> Result<(), Trouble> {
        self.pages().try_for_each(|page| self.run(steps, &page, day))
    }

    fn read(
        &mut self,
        (steps, result): &(Vec<Step>, Operand),
        column: &mut Vec<i32>,
    ) -> Result<(), Trouble> {
        column.resize(self.whole.chunks * T::LANES, 0);
        for (page, part) in self.pages().zip(column.chunks_mut(PAGE * T::LANES)) {
            self.run(steps, &page, 0)?;
            dispatch!(self.level, simd => widen(simd, &page, *result, part));
        }
        column.truncate(self.batch.lanes());
        Ok(())
    }

    /// Packs the lanes still playing, when that frees enough chunks. False if there are none.
    #[inline(always)]
    fn drop_finished<S: Simd>(&mut self, simd: S) -> bool {
        let before = self.whole;
        let mut marks = vec![0; before.chunks];
        let playing = before.chunks * T::LANES
            - packing::mark_true(simd, before.column(Column::of_state(FINISHED)), &mut marks);
        let chunks = playing.div_ceil(T::LANES);
        let moved = (self.tapes.lasting_columns + self.tapes.read_state.len())
            * before.chunks
            * self.interpreter.moving_cost;
        // A finished lane would go on costing for days to come, and not only tomorrow.
        if playing > 0
            && (before.chunks - chunks) * self.tapes.day.len() * 3
                > moved.min(before.chunks * self.tapes.day.len() * 3 / 2)
        {
            marks.iter_mut().for_each(|mark| *mark ^= u32::MAX >> (32 - T::LANES));
            for &column in &self.tapes.read_state {
                self.set_aside.extend_from_slice(before.column(column));
            }
            self.whole.chunks = chunks;
            for index in 0..self.tapes.lasting_columns as u32 {
                let column = Column { index, lasting: true };
                packing::pack(
                    simd,
                    before.column(column),
                    &marks,
                    self.interpreter.buffer,
                    self.whole.column(column),
                );
            }
            self.packings.push(marks);
        }
        playing > 0
    }

    #[inline(always)]
    fn bring_back_finished<S: Simd>(&mut self, simd: S) {
        while let Some(marks) = self.packings.pop() {
            let packed = self.whole;
            self.whole.chunks = marks.len();
            let start = self.set_aside.len() - marks.len() * self.tapes.read_state.len();
            for (&column, old) in
                self.tapes.read_state.iter().zip(self.set_aside[start..].chunks(marks.len()))
            {
                packing::unpack(
                    simd,
                    packed.column(column),
                    &marks,
                    self.interpreter.buffer,
                    FromColumn(simd, old),
                    self.whole.column(column),
                );
            }
            self.set_aside.truncate(start);
        }
    }
}

#[inline(always)]
fn widen<S: Simd, T: Width>(simd: S, page: &Page<T>, from: Operand, to: &mut [i32]) {
    for (chunk, lanes) in to.chunks_exact_mut(T::LANES).enumerate() {
        for (lane, &value) in lanes.iter_mut().zip(page.load(simd, from, chunk).as_slice()) {
            *lane = value.into();
        }
    }
}

/// AVX-512 packs a chunk in one instruction, and the others by several shuffles.
fn moving_cost(level: Level) -> usize {
    #[cfg(target_arch = "x86_64")]
    if level.as_avx512().is_some() {
        return 2;
    }
    let _ = level;
    5
}
