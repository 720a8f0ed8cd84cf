//! The SIMD interpreter: runs a tape's steps over one page, a cache-sized group of trajectories.
//!
//! Where few lanes take a branch or a loop (a *region*), they are *packed*: gathered into a shorter
//! page, so that the body runs over fewer vectors.

use fearless_simd::prelude::*;

use super::any_roll::AnyRoll;
use super::bailout::Bailout;
use super::native::{MachineCode, Workspace};
use super::notes::Notes;
use super::packing::{Direction, PackPlan};
use super::tape::{Chooser, Merge, Operand, Region, TapeStep};
use super::vector::{PAGE, Page, Source, Width, splat, with_sources};
use super::{arithmetic, packing, rolls};
use crate::compile::key::Key;
use crate::engine::dice::SMALL_DIE;
use crate::language::halt;

/// How many packed regions may lie inside one another.
pub const PACKED_PAGES: usize = 2;

/// How the picks that a program leaves open are made.
pub enum Picks<'a, T: Width> {
    /// For each chooser, the steps that make a strategy's pick.
    Steps(&'a [Vec<TapeStep>]),
    /// A callback, which fills the chooser's `to` column.
    Asked(&'a dyn Fn(&Chooser, &Page<T>)),
}

pub struct Interpreter<'a, T: Width> {
    pub notes: Notes,
    /// Scratch space for lanes that are being packed or unpacked.
    pub buffer: &'a mut [T],
    /// The machine code of the current tape.
    pub code: Option<&'a MachineCode>,
    /// How lanes are gathered and scattered, for each depth of packing.
    pub moves: &'a mut [PackPlan; PACKED_PAGES],
    pub workspace: &'a mut Workspace,
    /// Where the page for each depth of packing starts, in the scratch and in the state columns.
    pub packed_starts: [[usize; 2]; PACKED_PAGES],
    /// What moving a chunk (64 bytes of a column) costs on this processor, in additions.
    pub moving_cost: usize,
    pub picks: Picks<'a, T>,
}

impl<T: Width> Interpreter<'_, T> {
    /// Runs `steps`. `day_key` is the day's dice key, with each enclosing loop's pass mixed in.
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        steps: &[TapeStep],
        page: &Page<T>,
        day_key: Key,
    ) -> Result<(), Bailout> {
        simd.vectorize(
            #[inline(always)]
            || {
                // No store can alias this copy, so it can stay in registers.
                let layout = *page;
                for step in steps {
                    match *step {
                        TapeStep::Copy { to, from } => arithmetic::copy(simd, &layout, to, from),
                        TapeStep::Sum { to, ref sum, range_test } => {
                            arithmetic::sum(simd, &layout, to, sum, range_test)
                        }
                        TapeStep::Unchecked { to, op, a, b } => {
                            arithmetic::unchecked(simd, &layout, to, op, a, b)
                        }
                        TapeStep::Divide { to, a, plus, divisor } => {
                            arithmetic::divide(simd, &layout, to, a, plus, divisor)
                        }
                        TapeStep::Select { to, test, then, otherwise } => {
                            arithmetic::select(simd, &layout, to, test, then, otherwise)
                        }
                        TapeStep::Lookup { to, index, ref table } => {
                            arithmetic::look_up(simd, &layout, to, index, table)
                        }
                        TapeStep::Die { to, throw, sides: sides @ ..=SMALL_DIE, plus } => {
                            rolls::die(simd, &layout, to, day_key.with(throw), sides, plus)
                        }
                        TapeStep::Guard { column, low, high } => {
                            let (least, most) = arithmetic::min_max(simd, &layout, column);
                            if least < low || most > high {
                                return Err(Bailout);
                            }
                        }
                        TapeStep::Choose(ref chooser) => match self.picks {
                            Picks::Steps(all) => {
                                self.run(simd, &all[chooser.number], page, day_key)?
                            }
                            Picks::Asked(ask) => ask(chooser, page),
                        },
                        TapeStep::Kernel(kernel) => {
                            let code = self.code.expect("kernels come with their code");
                            code.run(kernel, (&layout, day_key), self.workspace, &mut self.notes)?
                        }
                        TapeStep::Region(ref region) => {
                            self.run_region(simd, region, page, day_key)?
                        }
                        TapeStep::Checked { .. }
                        | TapeStep::Die { .. }
                        | TapeStep::Roll { .. }
                        | TapeStep::Pool { .. }
                        | TapeStep::Check { .. }
                        | TapeStep::Note { .. } => self.run_uncommon(simd, step, page, day_key)?,
                    }
                }
                Ok(())
            },
        )
    }

    /// Runs one of the rarer steps. It is kept out of line, so that the loop in `run` stays small.
    #[inline(never)]
    fn run_uncommon<S: Simd>(
        &mut self,
        simd: S,
        step: &TapeStep,
        page: &Page<T>,
        day_key: Key,
    ) -> Result<(), Bailout> {
        simd.vectorize(
            #[inline(always)]
            || match *step {
                TapeStep::Checked { to, op, a, b } => arithmetic::checked(simd, page, to, op, a, b),
                TapeStep::Pool { ref totals, key, count, .. } => {
                    rolls::pool(simd, page, totals, (day_key, key), count)
                }
                TapeStep::Die { to, throw, sides, plus } => {
                    rolls::large_die(simd, page, to, day_key.with(throw), sides, plus);
                    Ok(())
                }
                TapeStep::Roll { to, key, ref dice, .. }
                    if rolls::simple_roll(simd, page, to, (day_key, key), dice) =>
                {
                    Ok(())
                }
                TapeStep::Roll { to, key, ref dice, site, .. } => {
                    let mut roll = AnyRoll { page, dice, day_key, key, capped: false };
                    roll.fill(simd, to)?;
                    if roll.capped {
                        self.notes.note_capped(site);
                    }
                    Ok(())
                }
                TapeStep::Check { fails } if arithmetic::largest_abs(simd, page, fails) != 0 => {
                    Err(Bailout)
                }
                TapeStep::Note { event, before, after } => {
                    let [rises, falls] = flow(simd, page, before, after);
                    let total = &mut self.notes.flows[event.0 as usize];
                    *total = [total[0] + i128::from(rises), total[1] + i128::from(falls)];
                    Ok(())
                }
                TapeStep::Check { .. } => Ok(()),
                _ => unreachable!("`run` takes the common steps itself"),
            },
        )
    }

    /// Runs a branch, or each pass of a loop: skipped if no lane takes it, packed if that pays,
    /// and otherwise run on every lane.
    #[inline(never)]
    fn run_region<S: Simd>(
        &mut self,
        simd: S,
        region: &Region,
        page: &Page<T>,
        day_key: Key,
    ) -> Result<(), Bailout> {
        simd.vectorize(
            #[inline(always)]
            || {
                // A bitmask for each chunk, of the lanes that take the region.
                let mut marks = [0; PAGE];
                let marks = &mut marks[..page.chunks];
                for pass in 0.. {
                    // A loop can run for long, so it checks now and then whether it was cancelled.
                    if pass % 64 == 63 {
                        halt::if_asked();
                    }
                    let when = page.column(region.when);
                    let is_taken = packing::any_true(simd, when);
                    let active = if is_taken { packing::mark_true(simd, when, marks) } else { 0 };
                    let day_key = if region.loops { day_key.with(pass) } else { day_key };
                    if active == 0 {
                        for &Merge { to, otherwise, .. } in &region.merges {
                            arithmetic::copy(simd, page, to, otherwise);
                        }
                    } else if self.packing_pays(region, page, active) {
                        self.run_packed(simd, region, page, day_key, marks, active)?;
                    } else {
                        self.run(simd, &region.body, page, day_key)?;
                        for merge in &region.merges {
                            // If the two are equal, the body has already done this merge.
                            if merge.then != Operand::Column(merge.to) {
                                merge_in_place(simd, page, merge, marks);
                            }
                        }
                    }
                    if active == 0 || !region.loops {
                        break;
                    }
                }
                Ok(())
            },
        )
    }

    /// Whether the work saved on idle lanes is more than that of moving the columns in and out.
    fn packing_pays(&self, region: &Region, page: &Page<T>, active: usize) -> bool {
        let saved = (page.chunks - active.div_ceil(T::LANES)) * region.cost;
        // A column is moved by whole chunks or lane by lane, whichever is cheaper.
        let moving = (page.chunks * self.moving_cost).min(active + page.chunks / 2);
        page.depth < PACKED_PAGES && saved > (region.inputs.len() + region.merges.len()) * moving
    }

    /// Gathers the active lanes into a shorter page, runs the region, and scatters its results.
    #[inline(always)]
    fn run_packed<S: Simd>(
        &mut self,
        simd: S,
        region: &Region,
        page: &Page<T>,
        day_key: Key,
        marks: &[u32],
        active: usize,
    ) -> Result<(), Bailout> {
        let lanes = packing::marked_among::<T>(marks, page.lanes);
        let (starts, chunks) = (self.packed_starts[page.depth], active.div_ceil(T::LANES));
        let inner = Page { starts, chunks, lanes, depth: page.depth + 1, ..*page };
        let moves = &mut self.moves[page.depth];
        moves.plan::<S, T>(simd, marks, Direction::Gather);
        for &input in &region.inputs {
            moves.pack(simd, page.column(input), self.buffer, inner.column(input));
        }
        self.run(simd, &region.body, &inner, day_key)?;
        self.moves[page.depth].plan::<S, T>(simd, marks, Direction::Spread);
        for merge in &region.merges {
            let Merge { to, then: Operand::Column(then), otherwise } = *merge else {
                merge_in_place(simd, page, merge, marks);
                continue;
            };
            arithmetic::copy(simd, page, to, otherwise);
            packing::flatten(simd, inner.column(then), self.buffer);
            self.moves[page.depth].spread(simd, self.buffer, page.column(to), page.column(to));
        }
        Ok(())
    }
}

/// Sets one of a region's results: `then` in the lanes whose bit is in `marks`, else `otherwise`.
#[inline(always)]
fn merge_in_place<S: Simd, T: Width>(
    simd: S,
    page: &Page<T>,
    &Merge { to, then, otherwise }: &Merge,
    marks: &[u32],
) {
    with_sources!(simd, page, [then, otherwise], {
        for (chunk, (target, &mark)) in page.column(to).iter().zip(marks).enumerate() {
            let is_marked = packing::mask::<S, T>(simd, mark);
            target.store::<S>(is_marked.select(then.at(chunk), otherwise.at(chunk)));
        }
    });
}

/// The total rise and the total fall from `before` to `after`, without the last chunk's padding.
#[inline(always)]
fn flow<S: Simd, T: Width>(simd: S, page: &Page<T>, before: Operand, after: Operand) -> [i64; 2] {
    let zero = splat::<S, T>(simd, 0);
    let (mut rises, mut falls, mut full_chunks) = (zero, zero, page.lanes / T::LANES);
    with_sources!(simd, page, [before, after], {
        for chunk in 0..full_chunks.min(page.chunks) {
            let higher = before.at(chunk).max(after.at(chunk));
            rises = rises.saturating_add(higher.saturating_sub(before.at(chunk)));
            falls = falls.saturating_add(higher.saturating_sub(after.at(chunk)));
        }
    });
    let mut totals = [0, 0];
    let largest: i32 = rises.max(falls).reduce_max().into();
    // Small totals are summed within the vector, where they cannot overflow a lane.
    if largest <= T::LARGEST / T::LANES as i32 {
        totals = [i64::from(rises.reduce_sum().into()), i64::from(falls.reduce_sum().into())];
    } else if largest < T::LARGEST {
        for (&rise, &fall) in rises.as_slice().iter().zip(falls.as_slice()) {
            totals = [totals[0] + i64::from(rise.into()), totals[1] + i64::from(fall.into())];
        }
    } else {
        // A total may have saturated, so every lane is counted again below.
        full_chunks = 0;
    }
    for chunk in full_chunks..page.lanes.div_ceil(T::LANES) {
        let (before, after) = (page.load(simd, before, chunk), page.load(simd, after, chunk));
        for (&before, &after) in
            before.as_slice().iter().zip(after.as_slice()).take(page.lanes - chunk * T::LANES)
        {
            let change = i64::from(after.into()) - i64::from(before.into());
            totals = [totals[0] + change.max(0), totals[1] - change.min(0)];
        }
    }
    totals
}
