//! A predicated program in, its tapes out: steps are chosen, and then given columns.

use super::allocate::Allocator;
use super::fuse::Fuser;
use super::picks::choosers;
use super::tape::{Chooser, Column, KEY_COLUMNS, Operand, Step};
use super::warming::Warming;
use crate::compile::program::{FINISHED, Program, StateKind, Term};

/// A whole program for columns of one width.
#[derive(Debug)]
pub struct Tapes {
    pub opening: Warming,
    pub day: Warming,
    pub next_cycle: Warming,
    /// Each with its result, or its result's two limbs.
    pub readings: Vec<(Vec<Step>, Vec<Operand>)>,
    pub horizon: u32,
    pub cycles: u32,
    pub may_finish: bool,
    /// If not, the trajectories' bits are neither dealt nor moved.
    pub rolls: bool,
    /// What each column of the state holds.
    pub holdings: Vec<StateKind>,
    pub lasting_columns: usize,
    pub scratch_columns: usize,
    /// The lasting columns in which lanes can differ, and which must move with them.
    pub own: Vec<Column>,
    /// The state that the readings need from a finished trajectory.
    pub read_state: Vec<Column>,
    pub events: usize,
    pub choosers: Vec<Chooser>,
}

/// None if the program holds a constant past `largest`.
pub fn assemble(program: &Program, largest: i32) -> Option<Tapes> {
    let code = &program.code;
    let mut fuser = Fuser::new(program, largest);
    let changes =
        [fuser.stage(&code.opening)?, fuser.stage(&code.day)?, fuser.stage(&code.next_cycle)?];
    let readings: Vec<_> =
        code.readings.iter().map(|reading| fuser.stage(reading)).collect::<Option<_>>()?;
    let mut allocator =
        Allocator::new(fuser.registers(), code.state.iter().map(|state| state.reg).collect());
    let guards = code.state.iter().enumerate().filter_map(|(place, state)| {
        let [low, high] =
            [state.guess?.low, state.guess?.high].map(|it| it.clamp(-largest, largest));
        Some(Step::Guard { column: Column::of_state(place), low, high })
    });
    let [opening, day, next_cycle] = changes
        .map(|stage| allocator.changing_state(stage).into_iter().chain(guards.clone()).collect());
    let (readings, read_state) = allocator.reading_state(readings);
    let varying = code
        .state
        .iter()
        .enumerate()
        .filter(|(_, it)| program.ranges[it.reg.index()].only().is_none());
    let all: [&Vec<Step>; 3] = [&opening, &day, &next_cycle];
    let rolls = all.into_iter().flatten().any(Step::rolls);
    Some(Tapes {
        rolls,
        choosers: choosers(&all),
        opening: Warming::new(opening),
        day: Warming::new(day),
        next_cycle: Warming::new(next_cycle),
        readings,
        own: Column::keys()
            .into_iter()
            .filter(|_| rolls)
            .chain(varying.map(|(place, _)| Column::of_state(place)))
            .collect(),
        horizon: code.horizon,
        cycles: code.cycles,
        may_finish: program.range(Term::Reg(code.state[FINISHED].reg)).high > 0,
        holdings: code.state.iter().map(|state| state.holds).collect(),
        lasting_columns: KEY_COLUMNS as usize + code.state.len(),
        scratch_columns: allocator.scratch_columns(),
        read_state,
        events: program.events.len(),
    })
}
