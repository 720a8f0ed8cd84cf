//! Compiles a game and one plan into an immutable [`Program`].
//!
//! `lower` inlines every call and unrolls the members, emitting through `builder`, which folds
//! constants. `range_analysis` then bounds each value, `rewrite` folds what those bounds decide,
//! and `dead_code` drops what no reading needs. A *reading* is one number that the program
//! reports, and a [`Probe`] asks for one. The SIMD engine runs three more passes: [`guessing`],
//! [`predicated`] and [`limbs`].

mod builder;
mod cost;
mod dead_code;
#[cfg(test)]
pub mod fixtures;
pub mod key;
pub mod limbs;
pub mod listing;
mod lower;
pub mod program;
pub mod range;
mod range_analysis;
mod rewrite;
mod speculation;
mod verify;

use crate::language::diagnostic::Result;
use crate::model::game::Game;
use crate::model::game::ids::ColumnId;
use crate::model::game::plan::Plan;
use crate::model::game::tree::Expr;
use program::Program;

pub use cost::{cost, is_plain};
pub use dead_code::part_for;
use dead_code::prune;
pub use lower::{Detail, Probe};
pub use rewrite::predicated;
pub use speculation::{Guess, Profile, by_width, closely, guessing};

/// The program that plays `plan`. Its readings are these columns, and then the divisor of each that
/// is a ratio. [`Game::estimators`] relies on that order.
pub fn compile(plan: &Plan, columns: &[ColumnId], detail: Detail) -> Result<Program> {
    let divisors =
        columns.iter().copied().filter(|&column| plan.game.is_ratio(column)).map(Probe::Divisor);
    let probes = columns.iter().copied().map(Probe::Column).chain(divisors);
    compile_probes(plan, &probes.collect::<Vec<_>>(), detail)
}

/// The program that plays `plan`, with a reading for each probe.
pub fn compile_probes(plan: &Plan, probes: &[Probe], detail: Detail) -> Result<Program> {
    if detail == Detail::Trace {
        // Lower it untraced first, only for the errors: a trace's looser ranges skip some checks.
        lower::plan(plan, probes, Detail::Results)?;
        return lower::plan(plan, probes, detail);
    }
    let mut program = lower::plan(plan, probes, detail)?;
    prune(&mut program);
    // The first round finds the constants, and the second tightens the ranges of what is left. A
    // ledger runs too few trajectories to repay the second.
    for _ in 0..if detail == Detail::Results { 2 } else { 1 } {
        program = tightened(&program);
    }
    Ok(program)
}

/// The same program, with everything that range analysis decides folded away.
pub fn tightened(program: &Program) -> Program {
    let mut program = rewrite::simplified(program, &range_analysis::ranges(program));
    prune(&mut program);
    program
}

/// The program whose one reading is `expr`, rolled once at the start.
pub fn compile_roll(game: &Game, expr: &Expr) -> Result<Program> {
    let mut program = lower::roll(game, expr)?;
    prune(&mut program);
    Ok(program)
}
