//! Plays one cycle's days. Finished lanes are dropped from the columns, and restored at its end.
//! The `needed` columns are those that are read after the cycle.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::Machine;
use crate::compile::program::FINISHED;
use crate::engine::lanes::assemble::Tapes;
use crate::engine::lanes::bailout::Bailout;
use crate::engine::lanes::interpret::Interpreter;
use crate::engine::lanes::packing::{self, Direction};
use crate::engine::lanes::tape::Column;
use crate::engine::lanes::vector::{PAGE, Width};
use crate::model::game::campaign::When;

impl<T: Width> Machine<'_, T> {
    /// Plays a cycle. Afterwards only the `needed` columns are sure to be valid.
    pub(super) fn play_cycle(&mut self, cycle: u32, needed: &[Column]) -> Result<(), Bailout> {
        let mut day = 0;
        loop {
            day = self.play_stretch(When { cycle, day }, needed)? + 1;
            if day > self.tapes.horizon
                || !dispatch!(self.level, simd => self.drop_finished(simd, needed, day))
            {
                break;
            }
        }
        dispatch!(self.level, simd => self.bring_back_finished(simd, needed));
        Ok(())
    }

    /// Plays each page for several days while it is in the cache, and returns the last day played.
    /// The first page decides that day: it goes on until it has finished lanes worth dropping.
    fn play_stretch(
        &mut self,
        When { cycle, day: first }: When,
        needed: &[Column],
    ) -> Result<u32, Bailout> {
        let (mut pages, mut marks) = (self.in_play.pages(), [0; PAGE]);
        let (page, mut last) = (pages.next().expect("some lane is playing"), first);
        loop {
            self.play_days(page, cycle, last..last + 1)?;
            if last == self.tapes.horizon {
                break;
            } else if self.tapes.may_finish {
                let column = page.column(Column::of_state(FINISHED));
                let finished =
                    dispatch!(self.level, simd => packing::mark_true(simd, column, &mut marks));
                let freed = finished / T::LANES;
                if freed == page.chunks || self.dropping_pays(freed, page.chunks, needed, last + 1)
                {
                    break;
                }
            }
            last += 1;
        }
        pages.try_for_each(|page| self.play_days(page, cycle, first..last + 1)).map(|()| last)
    }

    /// Whether dropping finished lanes before `day` pays, if `freed` of `chunks` chunks would go.
    fn dropping_pays(&self, freed: usize, chunks: usize, needed: &[Column], day: u32) -> bool {
        let (Tapes { varying_columns, horizon, .. }, day_steps) =
            (self.tapes, self.tapes.day.steps.len());
        // Costs are in steps over one chunk. The `+ 1` is for the cache miss, since a batch does not
        // fit the first-level cache. A `needed` column is also set aside, flattened and spread back.
        let drop_cost = (varying_columns.len() + 3 * needed.len())
            * chunks
            * (self.interpreter.moving_cost + 1);
        // The saving is counted over the days that remain, up to three.
        let days = (horizon + 1 - day).min(3) as usize;
        // The cost is capped at a day and a half of work, or a large state would prevent any drop.
        freed * day_steps * days > drop_cost.min(chunks * day_steps * 3 / 2)
    }

    /// Drops the finished lanes, if that frees enough chunks. False if no lane is still playing.
    #[inline(always)]
    fn drop_finished<S: Simd>(&mut self, simd: S, needed: &[Column], day: u32) -> bool {
        let before = self.in_play;
        let (finished, mut marks) =
            (before.column(Column::of_state(FINISHED)), vec![0; before.chunks]);
        let playing = before.chunks * T::LANES - packing::mark_true(simd, finished, &mut marks);
        let chunks = playing.div_ceil(T::LANES);
        if playing > 0 && self.dropping_pays(before.chunks - chunks, before.chunks, needed, day) {
            // From here on, the marks are of the lanes that play on.
            marks.iter_mut().for_each(|mark| *mark = packing::flipped::<T>(*mark));
            for &column in needed {
                self.set_aside.extend_from_slice(before.column(column));
            }
            self.in_play.chunks = chunks;
            let Interpreter { moves: [moves, _], buffer, .. } = &mut self.interpreter;
            moves.plan::<S, T>(simd, &marks, Direction::Gather);
            for &column in &self.tapes.varying_columns {
                let (from, to) = (before.column(column), self.in_play.column(column));
                match moves.shared(simd, from) {
                    Some(shared) => to.iter().for_each(|chunk| chunk.store::<S>(shared)),
                    None => moves.pack(simd, from, buffer, to),
                }
            }
            self.kept_at_drops.push(marks);
        }
        playing > 0
    }

    /// Undoes each drop, latest first, so that the `needed` columns are in the batch's order again.
    #[inline(always)]
    fn bring_back_finished<S: Simd>(&mut self, simd: S, needed: &[Column]) {
        let Interpreter { moves: [moves, _], buffer, .. } = &mut self.interpreter;
        while let Some(marks) = self.kept_at_drops.pop() {
            let survivors = self.in_play;
            self.in_play.chunks = marks.len();
            moves.plan::<S, T>(simd, &marks, Direction::Spread);
            let start = self.set_aside.len() - marks.len() * needed.len();
            for (&column, old) in needed.iter().zip(self.set_aside[start..].chunks(marks.len())) {
                packing::flatten(simd, survivors.column(column), buffer);
                moves.spread(simd, buffer, old, self.in_play.column(column));
            }
            self.set_aside.truncate(start);
        }
    }
}
