//! The exact engine: computes the probability of every state that the party can be in, day by day.
//!
//! Each *reading* (a number that the program reports) is solved with only the state that it needs,
//! so that unrelated counters do not multiply the number of states. Within a day, equal states are
//! merged after nearly every roll.

pub mod decisions;
mod limits;
mod odds;
mod propagate;
mod route;
mod size_check;
mod states;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicUsize;

use super::failure::Failure;
use super::history::TimePoint;
use super::single::{self, read};
use crate::compile::part_for;
use crate::compile::program::{Code, Program, Stage, Term};
use crate::model::game::campaign::When;
use limits::most_varied;
pub use limits::{MOST_STATES, MOST_STEPS, TooLarge};
use propagate::{Abort, Propagator, check_size};
use route::{Live, Routes};
use states::{Interner, Layout, SparseSums, States};

/// Each value of a reading with its chance, sorted by value.
pub type Chances = Vec<(i32, f64)>;

#[derive(Debug)]
pub enum Refusal {
    Fails(Failure),
    TooLarge(TooLarge),
}

/// A slice of a program, for readings that can be solved together at no extra cost.
pub struct Subproblem {
    program: Program,
    /// The indices of those readings in the whole program.
    pub readings: Vec<usize>,
}

/// Groups the readings. A reading joins a group that already holds all the state that it needs.
pub fn subproblems(program: &Program) -> Vec<Subproblem> {
    let only = |readings: &[usize]| part_for(program, readings);
    let state_of = |reading| -> Live { only(&[reading]).code.state_regs().collect() };
    let mut needs: Vec<(Live, usize)> =
        (0..program.code.readings.len()).map(|reading| (state_of(reading), reading)).collect();
    needs.sort_by_key(|(state, _)| std::cmp::Reverse(state.len()));
    let mut groups: Vec<(Live, Vec<usize>)> = Vec::new();
    for (state, reading) in needs {
        match groups.iter_mut().rfind(|(held, _)| held.is_superset(&state)) {
            Some((_, readings)) => readings.push(reading),
            None => groups.push((state, vec![reading])),
        }
    }
    let sliced = |readings: Vec<usize>| Subproblem { program: only(&readings), readings };
    groups.into_iter().map(|(_, readings)| sliced(readings)).collect()
}

impl Subproblem {
    /// The final distribution of each reading. `watcher` also gets them after each day of the first
    /// cycle, and after each cycle if there are several, with None for a reading that fails.
    /// `steps` counts the work, and raising it past `MOST_STEPS` cancels.
    pub fn solve(
        &self,
        steps: &AtomicUsize,
        watcher: &mut dyn FnMut(TimePoint, &[Option<Chances>]),
    ) -> Result<Vec<Chances>, Refusal> {
        let mut when = When::START;
        self.propagate(steps, &mut when, watcher).map_err(|abort| match abort {
            Abort::Fault(stop) => Refusal::Fails(stop.into_failure(&self.program, when, None)),
            Abort::RollTooLarge(site) => {
                Refusal::TooLarge(TooLarge::Roll(self.program.site(site).clone()))
            }
            Abort::TooManyStates => self.too_many_states(when),
        })
    }

    /// A refusal that `solve` would also come to, if one can be proved before `steps` run out.
    pub fn foreseen_refusal(&self, steps: &AtomicUsize) -> Option<Refusal> {
        let when = size_check::day_of_too_many_states(&self.program, steps)?;
        Some(self.too_many_states(when))
    }

    /// Plays the distribution through every day of every cycle. It keeps `when` up to date, so that
    /// the caller can say where it stopped.
    fn propagate(
        &self,
        steps: &AtomicUsize,
        when: &mut When,
        watcher: &mut dyn FnMut(TimePoint, &[Option<Chances>]),
    ) -> Result<Vec<Chances>, Abort> {
        let (program, code) = (&self.program, &self.program.code);
        let routes = Routes::of(program);
        let mut propagator = Propagator::new(program.ranges.len(), steps);
        let mut playing = States::initial();
        let fresh = || vec![Some(BTreeMap::new()); code.readings.len()];
        // A finished state is read once, into `settled`, and waits in `resting` for any next cycle.
        let (mut settled, mut resting) = (fresh(), routes.no_states());
        loop {
            let (mut next, mut over) = (routes.no_states(), routes.no_states());
            propagator.follow(routes.route(*when), playing, &mut next)?;
            check_size(&next)?;
            playing = propagator.split(next, &routes.finished, false, &mut over);
            let (ends_cycle, is_last_cycle) =
                (when.day == code.horizon || playing.len() == 0, when.cycle == code.cycles);
            // A reading that fails is an error only at the end of play. Earlier it is unknown.
            let mut add =
                |to: &mut [Option<BTreeMap<i32, f64>>], states: &States, is_final: bool| {
                    for (reading, known) in code.readings.iter().zip(to) {
                        let Some(chances) = known else { continue };
                        match read_into(&mut propagator, reading, &routes.layout, states, chances) {
                            Err(abort) if is_final => return Err(abort),
                            Err(_) => *known = None,
                            Ok(()) => {}
                        }
                    }
                    Ok(())
                };
            add(&mut settled, &over, is_last_cycle)?;
            if when.cycle == 1 || ends_cycle {
                let mut all = settled.clone();
                add(&mut all, &playing, is_last_cycle && ends_cycle)?;
                let all: Vec<_> =
                    all.into_iter().map(|chances| chances.map(Chances::from_iter)).collect();
                if when.cycle == 1 {
                    watcher(TimePoint::AfterDay(when.day), &all);
                }
                if ends_cycle && code.cycles > 1 {
                    watcher(TimePoint::AfterCycle(when.cycle), &all);
                }
                if ends_cycle && is_last_cycle {
                    return Ok(all.into_iter().flatten().collect());
                }
            }
            if !is_last_cycle {
                let done = over.iter().chain(playing.iter().filter(|_| ends_cycle));
                done.for_each(|(state, chance)| resting.push(state.iter().copied(), chance));
                check_size(&resting)?;
            }
            when.day += 1;
            if ends_cycle {
                (playing, settled) = (std::mem::replace(&mut resting, routes.no_states()), fresh());
                *when = When { cycle: when.cycle + 1, day: 0 };
            }
        }
    }

    /// The refusal for too many states. It samples play, to say which parts take many values.
    fn too_many_states(&self, when: When) -> Refusal {
        const PLAYED: u64 = 200;
        let code = &self.program.code;
        let reading = |reg| Stage { body: Vec::new(), results: vec![Term::Reg(reg)] };
        let readings: Vec<Stage> = code.state_regs().map(reading).collect();
        let mut most = vec![0; code.state.len()];
        for horizon in [1, 2, 4, 8, 16, 32].map(|days| code.horizon.min(days)) {
            let shortened = Code { readings: readings.clone(), horizon, ..code.clone() };
            let program = Program { code: shortened, ..self.program.clone() };
            let played: Vec<Vec<i32>> = (0..PLAYED)
                .flat_map(|trajectory| single::play(&program, 1, trajectory, &mut ()))
                .collect();
            for (index, most) in most.iter_mut().enumerate() {
                let values: BTreeSet<i32> = played.iter().map(|state| state[index]).collect();
                *most = values.len().max(*most);
            }
        }
        Refusal::TooLarge(TooLarge::States { when, varying: most_varied(&self.program, most) })
    }
}

/// Adds the distribution of one reading over `states` to `chances`.
fn read_into(
    propagator: &mut Propagator,
    reading: &Stage,
    layout: &Layout,
    states: &States,
    chances: &mut BTreeMap<i32, f64>,
) -> Result<(), Abort> {
    let mut needed: Live = reading.results.iter().filter_map(|result| result.reg()).collect();
    reading.body.iter().for_each(|instr| instr.each_read(&mut |term| needed.extend(term.reg())));
    let part = layout.part(|reg| needed.contains(&reg));
    let (mut inputs, mut sums) = (Interner::of(&part), SparseSums::default());
    states.iter().for_each(|(state, weight)| sums.add(inputs.id(state), weight));
    sums.drain().try_for_each(|(input, weight)| {
        part.unpack(inputs.value(input), &mut propagator.registers);
        propagator.explore(&reading.body, weight, &mut |propagator, weight| {
            *chances.entry(read(&propagator.registers, reading.results[0])).or_default() += weight;
            Ok(())
        })
    })
}
