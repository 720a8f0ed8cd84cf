//! Works out a *reading* (a reported number, such as a metric) in every lane, and copies it out.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, i16x32};

use super::Machine;
use crate::compile::key::Key;
use crate::compile::limbs::BASE;
use crate::engine::lanes::bailout::Bailout;
use crate::engine::lanes::packing;
use crate::engine::lanes::tape::{Column, Operand, StageSteps, TapeStep};
use crate::engine::lanes::vector::{Chunk, PAGE, Width};
use crate::engine::readout::Readout;

impl<T: Width> Machine<'_, T> {
    pub(super) fn read_all(&mut self, results: &mut [Readout]) -> Result<(), Bailout> {
        self.tapes.readings.iter().zip(results).try_for_each(|(reading, to)| self.read(reading, to))
    }

    /// The steps leave one operand, or two *limbs*, `[low, high]`, that stand for `high * BASE + low`.
    /// A reading rolls no dice, so its steps run under any key.
    pub(super) fn read(
        &mut self,
        (steps, limbs): &StageSteps,
        results: &mut Readout,
    ) -> Result<(), Bailout> {
        let (lanes, padded_lanes) = (self.batch.lanes(), self.in_play.chunks * T::LANES);
        match limbs[..] {
            [Operand::Number(number)] if steps.is_empty() => results.set_same(number, lanes),
            [Operand::Column(column)] if size_of::<T>() == 2 => {
                results.set_narrow(lanes, padded_lanes, |values| {
                    self.read_narrow(steps, column, values)
                })?
            }
            _ => self.read_buffered(steps, limbs, results)?,
        }
        Ok(())
    }

    /// Runs the steps, copies their 16-bit `column` to `values`, and gives the least and the most.
    fn read_narrow(
        &mut self,
        steps: &[TapeStep],
        column: Column,
        values: &mut [i16],
    ) -> Result<(i32, i32), Bailout> {
        let mut extremes = (i32::MAX, i32::MIN);
        // A state column is contiguous, but steps need scratch columns, which hold only one page.
        let at_once = if steps.is_empty() { self.in_play.chunks } else { PAGE };
        for (first, values) in (0..).step_by(at_once).zip(values.chunks_mut(at_once * T::LANES)) {
            let part = self.in_play.part(first, values.len() / T::LANES);
            if !steps.is_empty() {
                self.run(steps, &part, Key::ROOT)?;
            }
            let (low, high) =
                dispatch!(self.level, simd => copy_out(simd, part.column(column), values));
            extremes = (extremes.0.min(low), extremes.1.max(high));
        }
        Ok(extremes)
    }

    /// Reads any other result, by way of a buffer that has a half for each limb.
    fn read_buffered(
        &mut self,
        steps: &[TapeStep],
        limbs: &[Operand],
        results: &mut Readout,
    ) -> Result<(), Bailout> {
        let (lanes, half) = (self.batch.lanes(), self.reading.len() / 2);
        for (index, page) in self.in_play.pages().enumerate() {
            if !steps.is_empty() {
                self.run(steps, &page, Key::ROOT)?;
            }
            for (limb, buffer) in limbs.iter().zip(self.reading.chunks_mut(half)) {
                let part = &mut buffer[index * PAGE * T::LANES..];
                match *limb {
                    Operand::Column(column) => {
                        dispatch!(self.level, simd => packing::flatten(simd, page.column(column), part))
                    }
                    Operand::Number(number) => part[..page.chunks * T::LANES].fill(T::wrap(number)),
                }
            }
        }
        let (lows, highs) = (&self.reading[..lanes], &self.reading[half..][..lanes]);
        if limbs.len() == 1 {
            results.set(self.level, lows);
        } else {
            let joined =
                lows.iter().zip(highs).map(|(&low, &high)| high.into() * BASE + low.into());
            results.set(self.level, &dispatch!(self.level, _ => joined.collect::<Vec<i32>>()));
        }
        Ok(())
    }
}

/// Lays a 16-bit column's lanes end to end, and gives the least and the most. Padding copies a
/// real lane, so it changes neither.
#[inline(always)]
fn copy_out<S: Simd, T: Width>(simd: S, column: &[Chunk<T>], values: &mut [i16]) -> (i32, i32) {
    let (mut low, mut high) = (i16x32::splat(simd, i16::MAX), i16x32::splat(simd, i16::MIN));
    for (chunk, values) in column.iter().zip(values.chunks_exact_mut(32)) {
        let lanes: i16x32<S> = chunk.load(simd).bitcast();
        (low, high) = (low.min(lanes), high.max(lanes));
        lanes.store_slice(values);
    }
    (low.reduce_min().into(), high.reduce_max().into())
}
