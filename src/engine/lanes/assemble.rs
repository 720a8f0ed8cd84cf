//! Turns a program into tapes: selects steps, then allocates columns. The program must have been
//! through `predicated`, which leaves each branch with one arm.

use super::allocate::ColumnAllocator;
use super::fuse::Fuser;
use super::tape::{BITS_COLUMNS, Chooser, Column, StageSteps, TapeStep};
use super::tiered::TieredTape;
use crate::compile::program::{FINISHED, Program, StateKind, Term};

/// A whole program for columns of one width.
#[derive(Debug)]
pub struct Tapes {
    pub opening: TieredTape,
    pub day: TieredTape,
    pub next_cycle: TieredTape,
    /// Each reported number's steps, and its result: one operand, or a split value's low and high.
    pub readings: Vec<StageSteps>,
    /// The last day of a cycle.
    pub horizon: u32,
    pub cycles: u32,
    /// Whether a trajectory can be marked as finished, which ends its cycle early.
    pub may_finish: bool,
    /// Whether any step rolls dice. If none does, the trajectories' random bits are never loaded.
    pub rolls: bool,
    /// What each column of the state holds.
    pub state_kinds: Vec<StateKind>,
    pub state_columns: usize,
    pub scratch_columns: usize,
    /// The state columns that can differ between lanes, and so must move when lanes are dropped.
    pub varying_columns: Vec<Column>,
    /// The state that the readings need from a finished trajectory.
    pub read_state: Vec<Column>,
    pub events: usize,
    pub choosers: Vec<Chooser>,
}

/// `largest` is the most that a lane holds. None if a constant, a table or a plain roll exceeds it.
pub fn assemble(program: &Program, largest: i32) -> Option<Tapes> {
    let code = &program.code;
    let mut fuser = Fuser::new(program, largest);
    let transitions =
        [fuser.stage(&code.opening)?, fuser.stage(&code.day)?, fuser.stage(&code.next_cycle)?];
    let readings: Vec<_> =
        code.readings.iter().map(|reading| fuser.stage(reading)).collect::<Option<_>>()?;
    let mut allocator = ColumnAllocator::new(fuser.registers(), code.state_regs().collect());
    let guards = code.state.iter().enumerate().filter_map(|(place, state)| {
        let [low, high] =
            [state.guess?.low, state.guess?.high].map(|end| end.clamp(-largest, largest));
        Some(TapeStep::Guard { column: Column::of_state(place), low, high })
    });
    let [opening, day, next_cycle]: [Vec<TapeStep>; 3] = transitions
        .map(|stage| allocator.allocate_stage(stage).into_iter().chain(guards.clone()).collect());
    let (readings, read_state) = allocator.allocate_readings(readings);
    let varies = |&place: &usize| program.ranges[code.state[place].reg.index()].only().is_none();
    let varying = (0..code.state.len()).filter(varies).map(Column::of_state);
    let rolls = [&opening, &day, &next_cycle].into_iter().flatten().any(TapeStep::rolls);
    Some(Tapes {
        rolls,
        opening: TieredTape::new(opening),
        day: TieredTape::new(day),
        next_cycle: TieredTape::new(next_cycle),
        readings,
        varying_columns: Column::random_bits()
            .into_iter()
            .filter(|_| rolls)
            .chain(varying)
            .collect(),
        horizon: code.horizon,
        cycles: code.cycles,
        may_finish: program.range(Term::Reg(code.state[FINISHED].reg)).high > 0,
        state_kinds: code.state.iter().map(|state| state.holds).collect(),
        state_columns: BITS_COLUMNS as usize + code.state.len(),
        scratch_columns: allocator.scratch_columns as usize,
        read_state,
        events: program.events.len(),
        choosers: allocator.choosers,
    })
}
