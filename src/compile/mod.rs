//! A game and one plan in, an immutable program out: calls inlined, members unrolled, constants
//! and unused options folded away, and the range of every value worked out.

mod builder;
mod cost;
mod facts;
#[cfg(test)]
pub mod fixtures;
mod guess;
pub mod key;
pub mod limbs;
pub mod listing;
mod lower;
mod predicate;
pub mod program;
mod prune;
pub mod range;
mod replay;
mod verify;

use crate::language::diagnostic::Result;
use crate::model::game::Game;
use crate::model::game::ids::ColumnId;
use crate::model::game::plan::Plan;
use crate::model::game::tree::Expr;
use program::Program;

pub use cost::{cost, is_plain};
pub use guess::{Seen, guessing};
pub use lower::{Detail, Probe};
pub use predicate::predicated;
pub use prune::part_for;
use prune::prune;

/// The program that plays `plan` and reads the given result columns, as [`Game::estimators`] lays them out.
pub fn compile(plan: &Plan, columns: &[ColumnId], detail: Detail) -> Result<Program> {
    let divisors = columns.iter().copied().filter(|&it| plan.game.is_ratio(it)).map(Probe::Divisor);
    let probes = columns.iter().copied().map(Probe::Column).chain(divisors);
    compile_probes(plan, &probes.collect::<Vec<_>>(), detail)
}

/// The program that plays `plan`, with a reading for each probe.
pub fn compile_probes(plan: &Plan, probes: &[Probe], detail: Detail) -> Result<Program> {
    if detail == Detail::Trace {
        // A trace knows less about ranges, so it does not decide what is refused.
        lower::plan(plan, probes, Detail::Results)?;
        return lower::plan(plan, probes, detail);
    }
    let mut program = lower::plan(plan, probes, detail)?;
    prune(&mut program);
    // The first round finds what is constant, and the second the ranges of what is left. A ledger
    // is kept for too few trajectories to repay the second.
    for _ in 0..if detail == Detail::Results { 2 } else { 1 } {
        program = tightened(&program);
    }
    Ok(program)
}

/// The same program, with whatever the ranges of its state settle folded away.
pub fn tightened(program: &Program) -> Program {
    let mut program = replay::simplified(program, &facts::ranges(program));
    prune(&mut program);
    program
}

/// The program whose one reading is `expr`, rolled once at the start.
pub fn compile_roll(game: &Game, expr: &Expr) -> Result<Program> {
    let mut program = lower::roll(game, expr)?;
    prune(&mut program);
    Ok(program)
}
