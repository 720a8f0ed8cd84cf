//! The exact engine: every state that a trajectory can be in, each with its chance.
//!
//! Each reading is solved with only the state that it needs, so counters do not multiply one
//! another. Within a day, equal states are merged after every roll.

mod carry;
pub mod decisions;
mod limits;
mod odds;
mod route;
mod scout;
mod states;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicUsize;

use super::failure::Failure;
use super::look::Look;
use super::single::{self, read};
use crate::compile::part_for;
use crate::compile::program::{Code, FINISHED, Program, Site, Stage, StateKind, Term, due};
use crate::model::game::campaign::When;
use carry::{Carrier, Halt, check_size};
pub use limits::{MOST_STATES, MOST_STEPS};
use route::{Live, Route};
use states::{Layout, Numbering, States, Sums};

/// Each value of a reading with its chance, rising.
pub type Chances = Vec<(i32, f64)>;

#[derive(Debug)]
pub enum Refusal {
    Fails(Failure),
    RollTooLarge(Site),
    /// What varies in play, and among how many values, the most first.
    TooLarge {
        when: When,
        varying: Vec<(StateKind, usize)>,
    },
}

/// Readings that can be solved together at no extra cost.
pub struct Subproblem {
    program: Program,
    /// Their places among the whole program's readings.
    pub readings: Vec<usize>,
}

pub fn subproblems(program: &Program) -> Vec<Subproblem> {
    let only = |readings: &[usize]| part_for(program, readings);
    let state_of =
        |reading| -> Live { only(&[reading]).code.state.iter().map(|state| state.reg).collect() };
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
    groups
        .into_iter()
        .map(|(_, readings)| Subproblem { program: only(&readings), readings })
        .collect()
}

/// How a program's states are packed, and carried from day to day.
struct Course<'a> {
    layout: Layout,
    finished: Layout,
    /// As [`Code::changes`].
    routes: [Route<'a>; 3],
}

impl<'a> Course<'a> {
    fn of(program: &'a Program) -> Self {
        let code = &program.code;
        let regs = || code.state.iter().map(|state| state.reg);
        let state: Live = regs().collect();
        let layout = Layout::new(program, state.iter().copied());
        let route = |stage: &'a Stage, before: &Live| {
            let moves = regs().zip(stage.results.clone()).collect();
            Route::new(program, &stage.body, moves, before, &state)
        };
        Course {
            finished: layout.part(|reg| reg == code.state[FINISHED].reg),
            layout,
            routes: [
                route(&code.opening, &Live::new()),
                route(&code.day, &state),
                route(&code.next_cycle, &state),
            ],
        }
    }

    fn route(&self, when: When) -> &Route<'a> {
        due(when, self.routes.each_ref())
    }

    fn no_states(&self) -> States {
        States::new(self.layout.words)
    }
}

impl Subproblem {
    /// `watcher` is shown each reading at each look, or nothing if it cannot be read then.
    /// `steps` counts the work. Raising it past the limit stops the solution.
    pub fn solve(
        &self,
        steps: &AtomicUsize,
        watcher: &mut dyn FnMut(Look, &[Option<Chances>]),
    ) -> Result<Vec<Chances>, Refusal> {
        let mut when = When::START;
        self.carry(steps, &mut when, watcher).map_err(|halt| match halt {
            Halt::Fault(stop) => {
                let site = stop.site.map(|site| self.program.site(site).clone());
                Refusal::Fails(Failure {
                    fault: stop.fault,
                    number: stop.number,
                    site,
                    when,
                    trajectory: None,
                })
            }
            Halt::RollTooLarge(site) => Refusal::RollTooLarge(self.program.site(site).clone()),
            Halt::TooManyStates | Halt::TooManySteps => {
                Refusal::TooLarge { when, varying: self.varying() }
            }
        })
    }

    fn carry(
        &self,
        steps: &AtomicUsize,
        when: &mut When,
        watcher: &mut dyn FnMut(Look, &[Option<Chances>]),
    ) -> Result<Vec<Chances>, Halt> {
        let (program, code) = (&self.program, &self.program.code);
        let course = Course::of(program);
        let mut carrier = Carrier::new(program.ranges.len(), steps);
        let mut playing = States::new(1);
        playing.push([0].into_iter(), 1.0);
        let fresh = || vec![Some(BTreeMap::new()); code.readings.len()];
        // Finished states are read once, and kept only if there is another cycle.
        let (mut settled, mut resting) = (fresh(), course.no_states());
        loop {
            let (mut next, mut over) = (course.no_states(), course.no_states());
            carrier.follow(course.route(*when), playing, &mut next)?;
            check_size(&next)?;
            playing = carrier.split(next, &course.finished, false, &mut over);
            let (ends_cycle, is_last_cycle) =
                (when.day == code.horizon || playing.len() == 0, when.cycle == code.cycles);
            let mut add =
                |to: &mut [Option<BTreeMap<i32, f64>>], states: &States, is_final: bool| {
                    for (reading, known) in code.readings.iter().zip(to) {
                        let Some(chances) = known else { continue };
                        match read_into(&mut carrier, reading, &course.layout, states, chances) {
                            Err(halt) if is_final => return Err(halt),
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
                let all: Vec<_> = all.into_iter().map(|it| it.map(Chances::from_iter)).collect();
                if when.cycle == 1 {
                    watcher(Look::AfterDay(when.day), &all);
                }
                if ends_cycle && code.cycles > 1 {
                    watcher(Look::AfterCycle(when.cycle), &all);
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
                (playing, settled) = (std::mem::replace(&mut resting, course.no_states()), fresh());
                *when = When { cycle: when.cycle + 1, day: 0 };
            }
        }
    }

    /// Plays a few trajectories, to see which of the state takes many values.
    fn varying(&self) -> Vec<(StateKind, usize)> {
        const PLAYED: u64 = 200;
        let code = &self.program.code;
        let readings: Vec<Stage> = code
            .state
            .iter()
            .map(|state| Stage { body: Vec::new(), results: vec![Term::Reg(state.reg)] })
            .collect();
        let mut most = vec![0; code.state.len()];
        for horizon in [1, 2, 4, 8, 16, 32].map(|days| code.horizon.min(days)) {
            let program = Program {
                code: Code { readings: readings.clone(), horizon, ..code.clone() },
                ..self.program.clone()
            };
            let played: Vec<Vec<i32>> = (0..PLAYED)
                .flat_map(|trajectory| single::play(&program, 1, trajectory, &mut ()))
                .collect();
            for (index, most) in most.iter_mut().enumerate() {
                *most = played
                    .iter()
                    .map(|state| state[index])
                    .collect::<BTreeSet<_>>()
                    .len()
                    .max(*most);
            }
        }
        let mut varying: Vec<_> = code
            .state
            .iter()
            .map(|state| state.holds)
            .zip(most)
            .filter(|(_, values)| *values > 1)
            .collect();
        varying.sort_by_key(|(_, values)| std::cmp::Reverse(*values));
        varying
    }
}

fn read_into(
    carrier: &mut Carrier,
    reading: &Stage,
    layout: &Layout,
    states: &States,
    chances: &mut BTreeMap<i32, f64>,
) -> Result<(), Halt> {
    let mut needed: Live = reading.results.iter().filter_map(|result| result.reg()).collect();
    reading.body.iter().for_each(|instr| instr.each_read(&mut |term| needed.extend(term.reg())));
    let part = layout.part(|reg| needed.contains(&reg));
    let (mut inputs, mut sums) = (Numbering::of(&part), Sums::default());
    states.iter().for_each(|(state, weight)| sums.add(inputs.number(state), weight));
    sums.drain().try_for_each(|(input, weight)| {
        part.unpack(inputs.part(input), &mut carrier.registers);
        carrier.explore(&reading.body, weight, &mut |carrier, weight| {
            *chances.entry(read(&carrier.registers, reading.results[0])).or_default() += weight;
            Ok(())
        })
    })
}
