//! Plays a batch from its opening to its readings, setting finished trajectories aside.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::batch::Batch;
use super::interpret::{Interpreter, Notes, PACKED_PAGES};
use super::tape::{Column, Operand, Step, Tapes};
use super::trouble::Trouble;
use super::vector::{Chunk, FromColumn, PAGE, Page, Width};
use super::{arithmetic, packing};
use crate::compile::Seen;
use crate::compile::key::Key;
use crate::compile::limbs::BASE;
use crate::compile::program::{FINISHED, due};
use crate::compile::range::Range;
use crate::engine::dice;
use crate::engine::look::Look;
use crate::engine::readout::Readout;
use crate::language::halt;
use crate::model::game::campaign::When;

/// Is shown a reading's column at each look, or nothing if it cannot be read then.
pub type Watcher<'a> = &'a mut dyn FnMut(Look, usize, Option<&Readout>);

#[derive(Default)]
pub struct Memory<T: Width> {
    columns: Vec<Chunk<T>>,
    buffer: Vec<T>,
    /// A reading, page after page, for each limb. Its own steps may pack lanes, so it cannot lie in `buffer`.
    reading: Vec<T>,
    /// The state that is still needed, as it stood before each packing.
    set_aside: Vec<Chunk<T>>,
}

pub struct Machine<'a, T: Width> {
    level: Level,
    tapes: &'a Tapes,
    batch: &'a Batch,
    interpreter: Interpreter<'a, T>,
    /// All the chunks still in play, as if they were one long page.
    whole: Page<'a, T>,
    reading: &'a mut [T],
    set_aside: &'a mut Vec<Chunk<T>>,
    /// For each packing so far, the lanes that it kept.
    packings: Vec<Vec<u32>>,
    seen: Option<&'a mut Seen>,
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
        memory.reading.resize(2 * memory.buffer.len(), T::default());
        memory.set_aside.clear();
        let interpreter = Interpreter {
            notes: Notes::new(tapes.events),
            buffer: &mut memory.buffer,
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
            batch,
            interpreter,
            whole,
            reading: &mut memory.reading,
            set_aside: &mut memory.set_aside,
            packings: Vec::new(),
            seen: None,
        }
    }

    pub fn picking(mut self, picks: &'a [Vec<Step>]) -> Self {
        self.interpreter.picks = picks;
        self
    }

    /// Has it note the range of each part of the state.
    pub fn seeing(self, seen: Option<&'a mut Seen>) -> Self {
        Machine { seen, ..self }
    }

    pub fn play(mut self, results: &mut [Readout]) -> Result<(), Trouble> {
        let tapes = self.tapes;
        self.deal_bits();
        if tapes.may_finish {
            let lasting =
                (0..tapes.lasting_columns as u32).map(|index| Column { index, lasting: true });
            let everything: Vec<Column> = lasting.collect();
            for cycle in 1..=tapes.cycles {
                // A lane that is done with a cycle is set aside, and costs nothing until the next.
                let needed = if cycle < tapes.cycles { &everything } else { &tapes.read_state };
                self.play_over(self.whole, When { cycle, day: 0 })?;
                for day in 1..=tapes.horizon {
                    if !dispatch!(self.level, simd => self.drop_finished(simd, needed)) {
                        break;
                    }
                    self.play_over(self.whole, When { cycle, day })?;
                }
                dispatch!(self.level, simd => self.bring_back_finished(simd, needed));
            }
        } else {
            // With no lanes to drop, a page can stay in the cache from its first day to its last.
            for page in self.whole.pages() {
                for cycle in 1..=tapes.cycles {
                    (0..=tapes.horizon)
                        .try_for_each(|day| self.play_over(page, When { cycle, day }))?;
                }
            }
        }
        tapes
            .readings
            .iter()
            .zip(results)
            .try_for_each(|(reading, column)| self.read(reading, column))
    }

    /// Lanes change places as they finish, so the readings come in no fixed order.
    pub fn watch(mut self, watcher: Watcher, endings: &mut [Readout]) -> Result<Notes, Trouble> {
        let tapes = self.tapes;
        self.deal_bits();
        for cycle in 1..=tapes.cycles {
            let mut playing = Some(self.whole);
            for day in 0..=tapes.horizon {
                let Some(part) = playing else { break };
                self.play_over(part, When { cycle, day })?;
                if cycle == 1 {
                    self.show(Look::AfterDay(day), watcher)?;
                }
                playing = dispatch!(self.level, simd => self.leave_finished_behind(simd, part));
            }
            if tapes.cycles > 1 {
                self.show(Look::AfterCycle(cycle), watcher)?;
            }
            self.interpreter.notes.close_cycle();
        }
        tapes
            .readings
            .iter()
            .zip(endings)
            .try_for_each(|(reading, column)| self.read(reading, column))?;
        Ok(self.interpreter.notes)
    }

    fn show(&mut self, look: Look, watcher: Watcher) -> Result<(), Trouble> {
        let mut readout = Readout::default();
        for (index, reading) in self.tapes.readings.iter().enumerate() {
            match self.read(reading, &mut readout) {
                Err(trouble) if T::LARGEST < i32::MAX => return Err(trouble),
                read => watcher(look, index, read.ok().map(|()| &readout)),
            }
        }
        Ok(())
    }

    /// Moves finished lanes to the front when that pays, and gives what is left to play.
    #[inline(always)]
    fn leave_finished_behind<S: Simd>(
        &mut self,
        simd: S,
        part: Page<'a, T>,
    ) -> Option<Page<'a, T>> {
        let mut marks = vec![0; part.chunks];
        let finished =
            packing::mark_true(simd, part.column(Column::of_state(FINISHED)), &mut marks);
        // The last chunk stays where it is, for it may end in lanes that are only copies.
        let passed = (finished - marks.pop()?.count_ones() as usize) / T::LANES;
        if finished == part.chunks * T::LANES {
            return None;
        } else if passed * 8 < part.chunks {
            return Some(part);
        }
        for index in 0..self.tapes.lasting_columns as u32 {
            let column = &part.column(Column { index, lasting: true })[..marks.len()];
            packing::partition(simd, column, &marks, self.interpreter.buffer);
        }
        Some(part.part(passed, part.chunks - passed))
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

    fn run(&mut self, steps: &[Step], page: &Page<T>, moment: Key) -> Result<(), Trouble> {
        dispatch!(self.level, simd => self.interpreter.run(simd, steps, page, moment))
    }

    fn play_over(&mut self, part: Page<T>, when: When) -> Result<(), Trouble> {
        halt::if_asked();
        let Tapes { opening, day, next_cycle, .. } = self.tapes;
        let (steps, moment) =
            (due(when, [opening, day, next_cycle]), dice::moment(self.batch.seed, when));
        part.pages().try_for_each(|page| self.run(steps, &page, moment))?;
        let Some(seen) = &mut self.seen else { return Ok(()) };
        for (state, &holding) in self.tapes.holdings.iter().enumerate() {
            let column = Column::of_state(state);
            let (low, high) = dispatch!(self.level, simd => arithmetic::ends(simd, &part, column));
            let now = Range::new(low, high);
            seen.entry(holding).and_modify(|range| *range = range.union(now)).or_insert(now);
        }
        Ok(())
    }

    fn read(
        &mut self,
        (steps, limbs): &(Vec<Step>, Vec<Operand>),
        results: &mut Readout,
    ) -> Result<(), Trouble> {
        let (lanes, room) = (self.batch.lanes(), self.reading.len() / 2);
        if let ([], &[Operand::Number(number)]) = (&steps[..], &limbs[..]) {
            results.set_same(number, lanes);
            return Ok(());
        }
        for (index, page) in self.whole.pages().enumerate() {
            if !steps.is_empty() {
                self.run(steps, &page, Key::ROOT)?;
            }
            for (limb, buffer) in limbs.iter().zip(self.reading.chunks_mut(room)) {
                let part = &mut buffer[index * PAGE * T::LANES..];
                match *limb {
                    Operand::Column(column) => {
                        dispatch!(self.level, simd => packing::flatten(simd, page.column(column), part))
                    }
                    Operand::Number(number) => part[..page.chunks * T::LANES].fill(T::wrap(number)),
                }
            }
        }
        let (lows, highs) = (&self.reading[..lanes], &self.reading[room..][..lanes]);
        if limbs.len() == 1 {
            results.set(self.level, lows);
        } else {
            let joined =
                lows.iter().zip(highs).map(|(&low, &high)| high.into() * BASE + low.into());
            results.set(self.level, &dispatch!(self.level, _ => joined.collect::<Vec<i32>>()));
        }
        Ok(())
    }

    /// Packs the lanes still playing, when that frees enough chunks. False if there are none.
    #[inline(always)]
    fn drop_finished<S: Simd>(&mut self, simd: S, needed: &[Column]) -> bool {
        let before = self.whole;
        let mut marks = vec![0; before.chunks];
        let playing = before.chunks * T::LANES
            - packing::mark_true(simd, before.column(Column::of_state(FINISHED)), &mut marks);
        let chunks = playing.div_ceil(T::LANES);
        // What is needed is also copied aside, and back, from far off in memory.
        let moved = (self.tapes.lasting_columns + 3 * needed.len())
            * before.chunks
            * self.interpreter.moving_cost;
        // A finished lane would go on costing for days to come, and not only tomorrow.
        if playing > 0
            && (before.chunks - chunks) * self.tapes.day.len() * 3
                > moved.min(before.chunks * self.tapes.day.len() * 3 / 2)
        {
            marks.iter_mut().for_each(|mark| *mark = packing::flipped::<T>(*mark));
            for &column in needed {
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
    fn bring_back_finished<S: Simd>(&mut self, simd: S, needed: &[Column]) {
        while let Some(marks) = self.packings.pop() {
            let packed = self.whole;
            self.whole.chunks = marks.len();
            let start = self.set_aside.len() - marks.len() * needed.len();
            for (&column, old) in needed.iter().zip(self.set_aside[start..].chunks(marks.len())) {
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
