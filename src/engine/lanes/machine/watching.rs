//! Plays a whole batch a day at a time, and shows a watcher its *readings* (reported numbers).

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::Machine;
use crate::compile::program::FINISHED;
use crate::engine::history::TimePoint;
use crate::engine::lanes::bailout::Bailout;
use crate::engine::lanes::interpret::Interpreter;
use crate::engine::lanes::notes::Notes;
use crate::engine::lanes::packing::{self, Direction};
use crate::engine::lanes::tape::Column;
use crate::engine::lanes::vector::{Page, Width};
use crate::engine::readout::Readout;
use crate::engine::single::Observer;
use crate::model::game::campaign::When;

/// Called with a point in play, a reading's index, and its values, or None if it fails there.
pub type Watcher<'a> = &'a mut dyn FnMut(TimePoint, usize, Option<&Readout>);

impl<'a, T: Width> Machine<'a, T> {
    /// Shows the readings after each day of the first cycle, and after each cycle if there are
    /// several. `endings` gets the final readings. Lanes move, so readouts lose the batch's order.
    pub fn watch(mut self, watcher: Watcher, endings: &mut [Readout]) -> Result<Notes, Bailout> {
        let (tapes, lanes) = (self.tapes, self.batch.lanes() as u64);
        dispatch!(self.level, _ => self.load_random_bits());
        for cycle in 1..=tapes.cycles {
            let mut playing = Some(self.in_play);
            for day in 0..=tapes.horizon {
                let Some(part) = playing else { break };
                self.play_days(part, cycle, day..day + 1)?;
                if (When { cycle, day }) == When::START {
                    // Most lanes play at least two more days, which helps repay machine code.
                    self = self.expecting(2 * lanes);
                }
                if cycle == 1 {
                    self.show(TimePoint::AfterDay(day), watcher)?;
                }
                playing = dispatch!(self.level, simd => self.leave_finished_behind(simd, part));
            }
            if tapes.cycles > 1 {
                self.show(TimePoint::AfterCycle(cycle), watcher)?;
            }
            self.interpreter.notes.cycle_ended();
        }
        self.read_all(endings)?;
        Ok(self.interpreter.notes)
    }

    fn show(&mut self, point: TimePoint, watcher: Watcher) -> Result<(), Bailout> {
        let mut readout = Readout::default();
        for (index, reading) in self.tapes.readings.iter().enumerate() {
            match self.read(reading, &mut readout) {
                // In 16 bits this may be only an overflow, so the batch is replayed in 32.
                Err(bailout) if T::LARGEST < i32::MAX => return Err(bailout),
                read => watcher(point, index, read.ok().map(|()| &readout)),
            }
        }
        Ok(())
    }

    /// Gives the part to play tomorrow, or None if all have finished. Once finished lanes fill
    /// an eighth of the chunks, they are moved to the front, and the part starts after them.
    #[inline(always)]
    fn leave_finished_behind<S: Simd>(
        &mut self,
        simd: S,
        part: Page<'a, T>,
    ) -> Option<Page<'a, T>> {
        let mut marks = vec![0; part.chunks];
        let finished =
            packing::mark_true(simd, part.column(Column::of_state(FINISHED)), &mut marks);
        // The last chunk stays where it is, because it may end in padding.
        let finished_chunks = (finished - marks.pop()?.count_ones() as usize) / T::LANES;
        if finished == part.chunks * T::LANES {
            return None;
        } else if finished_chunks * 8 < part.chunks {
            return Some(part);
        }
        let Interpreter { moves: [front, back], buffer, .. } = &mut self.interpreter;
        front.plan::<S, T>(simd, &marks, Direction::Gather);
        marks.iter_mut().for_each(|mark| *mark = packing::flipped::<T>(*mark));
        back.plan::<S, T>(simd, &marks, Direction::Gather);
        for &column in &self.tapes.varying_columns {
            let column = &part.column(column)[..marks.len()];
            let filled = front.gather(simd, column, buffer);
            back.gather(simd, column, &mut buffer[filled..]);
            packing::refill(simd, buffer, column);
        }
        Some(part.part(finished_chunks, part.chunks - finished_chunks))
    }
}
