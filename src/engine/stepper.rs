//! Plays trajectories a day at a time from any states, with a `Picker` making the open picks. A
//! learner uses this to play one day several ways on the same dice. A *lane* is a trajectory's
//! place in a list of them, and a *reading* is a reported number, such as a metric.

use super::dice;
use super::failure::Failure;
use super::lanes::{Batch, PAGE_LANES, Playable, Scratch};
use super::readout::Readout;
use super::single;
use crate::compile::program::Code;
use crate::model::game::campaign::When;
use crate::model::game::policy::Picker;

/// Trajectories between two days, one in each lane.
#[derive(Clone, Default)]
pub struct Positions {
    /// The caller's number for each.
    pub ids: Vec<usize>,
    /// The random bits that decide its dice.
    pub bits: Vec<u64>,
    /// Their states, end to end.
    states: Vec<i32>,
    state_len: usize,
}

impl Positions {
    /// Trajectories that are yet to begin, numbered from 0.
    pub fn unplayed(code: &Code, seed: u64, first: u64, count: usize) -> Self {
        Positions {
            ids: (0..count).collect(),
            bits: dice::trajectory_bits(seed, first).take(count).collect(),
            states: vec![0; count * code.state.len()],
            state_len: code.state.len(),
        }
    }

    pub fn lanes(&self) -> usize {
        self.ids.len()
    }

    pub fn state(&self, lane: usize) -> &[i32] {
        &self.states[lane * self.state_len..][..self.state_len]
    }

    pub fn push(&mut self, id: usize, bits: u64, state: &[i32]) {
        self.ids.push(id);
        self.bits.push(bits);
        self.states.extend_from_slice(state);
        self.state_len = state.len();
    }
}

/// What follows a day for one trajectory.
#[derive(Clone, Copy, PartialEq)]
pub enum Sequel {
    NextDay,
    NextCycle,
    End,
}

impl Sequel {
    pub fn of(code: &Code, played: When, state: &[i32]) -> Self {
        match code.after(played, state) {
            Some(When { day: 0, .. }) => Sequel::NextCycle,
            Some(_) => Sequel::NextDay,
            None => Sequel::End,
        }
    }
}

/// A day that has been played.
#[derive(Default)]
pub struct Step {
    pub when: When,
    pub after: Positions,
    /// One for each lane. It is `End` where the rules failed.
    pub sequels: Vec<Sequel>,
    /// In the order of their lanes.
    pub failures: Vec<(usize, Failure)>,
    readings: Vec<i32>,
    readings_per_lane: usize,
}

impl Step {
    /// Each reading of a lane as things stand. One that cannot be read yet is 0.
    pub fn readings(&self, lane: usize) -> &[i32] {
        &self.readings[lane * self.readings_per_lane..][..self.readings_per_lane]
    }

    pub fn has_failed(&self, lane: usize) -> bool {
        self.failures.binary_search_by_key(&lane, |(lane, _)| *lane).is_ok()
    }

    /// The lanes whose trajectories came to their end.
    pub fn ended(&self) -> impl Iterator<Item = usize> {
        (0..self.after.lanes())
            .filter(|&it| self.sequels[it] == Sequel::End && !self.has_failed(it))
    }
}

pub struct Stepper<'a> {
    playable: &'a Playable,
    seed: u64,
    scratch: Scratch,
    readouts: Vec<Readout>,
}

impl<'a> Stepper<'a> {
    pub fn new(playable: &'a Playable, seed: u64, scratch: Scratch) -> Self {
        let readouts = vec![Readout::default(); playable.program.code.readings.len()];
        Stepper { playable, seed, scratch, readouts }
    }

    /// Plays the day `when` in every lane. Day 0 is the opening, or later the change of cycle.
    pub fn step(&mut self, when: When, before: Positions, picker: &mut dyn Picker) -> Step {
        let mut step = self.unplayed_step(when, before);
        let (state_len, count) = (self.playable.program.code.state.len(), self.readouts.len());
        for first in (0..step.after.lanes()).step_by(PAGE_LANES) {
            let lanes = first..step.after.lanes().min(first + PAGE_LANES);
            let batch = Batch::of_bits(self.seed, first as u64, &step.after.bits[lanes.clone()]);
            let states = &mut step.after.states[state_len * lanes.start..state_len * lanes.end];
            let (scratch, readouts) = (&mut self.scratch, &mut self.readouts);
            if self.playable.play_one_day(when, &batch, states, picker, scratch, readouts) {
                for (index, readout) in readouts.iter().enumerate() {
                    let own = step.readings[count * first + index..].iter_mut().step_by(count);
                    own.zip(readout.to_vec()).for_each(|(to, reading)| *to = reading);
                }
            } else {
                picker.forget(lanes.clone());
                lanes.for_each(|lane| self.play_lane(&mut step, lane, picker));
            }
        }
        self.with_sequels(step)
    }

    /// As [`Stepper::step`], but lane by lane, so that the picker can change the dice in mid-day.
    pub fn step_singly(&self, when: When, before: Positions, picker: &mut dyn Picker) -> Step {
        let mut step = self.unplayed_step(when, before);
        (0..step.after.lanes()).for_each(|lane| self.play_lane(&mut step, lane, picker));
        self.with_sequels(step)
    }

    fn unplayed_step(&self, when: When, before: Positions) -> Step {
        let readings_per_lane = self.readouts.len();
        let readings = vec![0; before.lanes() * readings_per_lane];
        Step { when, after: before, readings, readings_per_lane, ..Step::default() }
    }

    fn play_lane(&self, step: &mut Step, lane: usize, picker: &mut dyn Picker) {
        let (program, count) = (&self.playable.program, self.readouts.len());
        let state_len = program.code.state.len();
        let Positions { bits, states, .. } = &mut step.after;
        let trajectory = (lane, &mut bits[lane], &mut states[lane * state_len..][..state_len]);
        match single::play_one_day(program, self.seed, step.when, trajectory, picker) {
            Ok(readings) => step.readings[lane * count..][..count].copy_from_slice(&readings),
            Err(failure) => step.failures.push((lane, failure)),
        }
    }

    fn with_sequels(&self, mut step: Step) -> Step {
        let sequel =
            |lane| Sequel::of(&self.playable.program.code, step.when, step.after.state(lane));
        step.sequels = (0..step.after.lanes()).map(sequel).collect();
        step.failures.iter().for_each(|&(lane, _)| step.sequels[lane] = Sequel::End);
        step
    }

    /// Plays `step`'s trajectories to their ends, and shows `watch` each step, from that one on.
    pub fn play_on(
        &mut self,
        mut step: Step,
        picker: &mut dyn Picker,
        mut watch: impl FnMut(&Step),
    ) {
        let mut calendar = Calendar::default();
        watch(&step);
        while let Some((when, due)) = calendar.after(&step) {
            step = self.step(when, due, picker);
            watch(&step);
        }
    }

    /// Plays whole trajectories, numbered from 0, and shows `watch` each step.
    pub fn play(
        &mut self,
        (first, count): (u64, usize),
        picker: &mut dyn Picker,
        watch: impl FnMut(&Step),
    ) {
        let unplayed = Positions::unplayed(&self.playable.program.code, self.seed, first, count);
        let opening = self.step(When::START, unplayed, picker);
        self.play_on(opening, picker, watch);
    }
}

/// Says which day comes next, and keeps the trajectories that wait for it.
#[derive(Default)]
pub struct Calendar {
    tomorrow: Positions,
    next_cycle: Positions,
}

impl Calendar {
    /// Queues the trajectory in a step's lane for its next day, as `id`, unless it has ended.
    pub fn book(&mut self, step: &Step, lane: usize, id: usize) {
        let to = match step.sequels[lane] {
            Sequel::NextDay => &mut self.tomorrow,
            Sequel::NextCycle => &mut self.next_cycle,
            Sequel::End => return,
        };
        to.push(id, step.after.bits[lane], step.after.state(lane));
    }

    pub fn booked(&self) -> impl Iterator<Item = usize> {
        self.tomorrow.ids.iter().chain(&self.next_cycle.ids).copied()
    }

    /// The day after `played`, and who plays it. None once every trajectory has ended.
    pub fn turn(&mut self, When { cycle, day }: When) -> Option<(When, Positions)> {
        let (when, due) = match self.tomorrow.lanes() {
            0 => (When { cycle: cycle + 1, day: 0 }, &mut self.next_cycle),
            _ => (When { cycle, day: day + 1 }, &mut self.tomorrow),
        };
        (due.lanes() > 0).then(|| (when, std::mem::take(due)))
    }

    /// Books all of a step's trajectories, and turns to the next day.
    pub fn after(&mut self, step: &Step) -> Option<(When, Positions)> {
        step.after.ids.iter().enumerate().for_each(|(lane, &id)| self.book(step, lane, id));
        self.turn(step.when)
    }
}

/// As [`Playable::play`], with `picker` making the open picks.
pub fn play_batch(
    playable: &Playable,
    picker: &mut dyn Picker,
    batch: &Batch,
    scratch: &Scratch,
    results: &mut [Readout],
) -> Result<(), Failure> {
    let (mut columns, mut failures) = (vec![vec![0; batch.lanes()]; results.len()], Vec::new());
    let mut stepper = Stepper::new(playable, batch.seed, Scratch::new(scratch.level));
    stepper.play((batch.first, batch.lanes()), picker, |step| {
        for lane in step.ended() {
            let own = columns.iter_mut().zip(step.readings(lane));
            own.for_each(|(column, &reading)| column[step.after.ids[lane]] = reading);
        }
        failures.extend(step.failures.iter().map(|(lane, failure)| Failure {
            trajectory: Some(batch.first + step.after.ids[*lane] as u64),
            ..failure.clone()
        }));
    });
    results.iter_mut().zip(columns).for_each(|(to, column)| to.set(scratch.level, &column));
    failures.into_iter().min_by_key(|failure| failure.trajectory).map_or(Ok(()), Err)
}
