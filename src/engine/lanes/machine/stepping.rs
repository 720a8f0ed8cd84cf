//! Plays one day from given states, and asks a `Picker` for the picks that are left open.

use std::cell::RefCell;

use fearless_simd::dispatch;

use super::Machine;
use crate::compile::program::State;
use crate::engine::lanes::bailout::Bailout;
use crate::engine::lanes::interpret::{Interpreter, PACKED_PAGES, Picks};
use crate::engine::lanes::tape::{Chooser, Column, Operand};
use crate::engine::lanes::vector::{Page, Width};
use crate::engine::readout::Readout;
use crate::model::game::campaign::When;
use crate::model::game::policy::{Decision, Picker};

impl Machine<'_, i32> {
    /// The batch must fit one page. `states` has each lane's state in turn, as `layout` lists it,
    /// and after a bailout it is as it was.
    pub fn play_one_day(
        mut self,
        when: When,
        (layout, states): (&[State], &mut [i32]),
        picker: &mut dyn Picker,
        results: &mut [Readout],
    ) -> Result<(), Bailout> {
        // At this depth no region is packed, so that every lane keeps its place for the picker.
        let page = Page { depth: PACKED_PAGES, ..self.in_play };
        // The tapes may keep less of the state than the program, but in the same order.
        let (state_len, mut kinds) =
            (layout.len(), self.tapes.state_kinds.iter().enumerate().peekable());
        let column_of = |(index, state): (usize, &State)| {
            let (own, _) = kinds.next_if(|(_, kind)| **kind == state.holds)?;
            Some((index, Column::of_state(own)))
        };
        let kept: Vec<(usize, Column)> = layout.iter().enumerate().filter_map(column_of).collect();
        dispatch!(self.level, _ => self.load_random_bits());
        for &(index, column) in &kept {
            fill(&page, column, |lane| states[lane * state_len + index]);
        }
        let (first_lane, asker) = (self.batch.first as usize, RefCell::new((picker, Vec::new())));
        let on_choose = |chooser: &Chooser, page: &Page<i32>| {
            let (picker, buffer) = &mut *asker.borrow_mut();
            ask(*picker, chooser, (page, first_lane), buffer)
        };
        let interpreter = Interpreter { picks: Picks::Asked(&on_choose), ..self.interpreter };
        let mut machine = Machine { interpreter, ..self };
        machine.play_days(page, when.cycle, when.day..when.day + 1)?;
        machine.read_all(results)?;
        for (index, column) in kept {
            let chunks = page.column(column);
            for (chunk, states) in chunks.iter().zip(states.chunks_mut(state_len * i32::LANES)) {
                let own = states.chunks_exact_mut(state_len).zip(chunk.0.get());
                own.for_each(|(state, value)| state[index] = value);
            }
        }
        Ok(())
    }
}

/// Sets every lane of a column. Padding copies the last real lane.
fn fill(page: &Page<i32>, column: Column, value: impl Fn(usize) -> i32) {
    for (chunk, first) in page.column(column).iter().zip((0..).step_by(i32::LANES)) {
        chunk.0.set(std::array::from_fn(|lane| value((first + lane).min(page.lanes - 1))));
    }
}

/// Copies a chooser's inputs end to end into `buffer`, has `picker` pick, and stores its picks.
fn ask(
    picker: &mut dyn Picker,
    chooser: &Chooser,
    (page, first_lane): (&Page<i32>, usize),
    buffer: &mut Vec<i32>,
) {
    let (lanes, zeros) = (page.lanes, Operand::Number(0));
    let operands =
        [&zeros, &chooser.active].into_iter().chain(&chooser.allowed).chain(&chooser.observed);
    let size = lanes * operands.clone().count();
    buffer.resize(buffer.len().max(size + i32::LANES), 0);
    // Each column's padding is overwritten by the next.
    for (&operand, start) in operands.zip((0..).step_by(lanes)) {
        match operand {
            Operand::Number(number) => buffer[start..][..lanes].fill(number),
            Operand::Column(column) => {
                let room = buffer[start..].as_chunks_mut().0.iter_mut();
                room.zip(page.column(column)).for_each(|(to, chunk)| *to = chunk.0.get());
            }
        }
    }
    let (picks, rest) = buffer[..size].split_at_mut(lanes);
    let (active, rest) = rest.split_at(lanes);
    let (allowed, observed) = rest.split_at(lanes * chooser.allowed.len());
    let Chooser { choice, member, .. } = *chooser;
    picker.pick(&Decision { choice, member, first_lane, active, observed, allowed }, picks);
    fill(page, chooser.to, |lane| picks[lane]);
}
