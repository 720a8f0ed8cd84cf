//! Estimates what instructions cost the SIMD engine, to decide which branches are worth keeping.

use super::program::{Instr, Term};
use crate::language::arithmetic::Op;
use crate::language::syntax::Dice;

/// The most that an arm may cost and still be run for every trajectory, in place of a branch.
pub const CHEAP: usize = 24;

/// Whether a number of dice is a small constant.
pub fn is_few(count: Term) -> bool {
    matches!(count, Term::Const(1..=8))
}

/// Whether it is the sum of a few dice of a fixed size.
pub fn is_plain(dice: &Dice<Term>) -> bool {
    is_few(dice.count) && matches!(dice.sides, Term::Const(1..=1_000_000)) && dice.is_bare()
}

/// The rough work in a block, in additions. `otherwise` arms are ignored: `predicated` leaves none.
pub fn cost(block: &[Instr]) -> usize {
    const DIE: usize = 4;
    // A count that is known only at run time is guessed to be 3.
    let dice = |count: Term| count.constant().map_or(3, |count| count.clamp(1, 100) as usize);
    let of_instr = |instr: &Instr| match instr {
        Instr::Roll(roll) => {
            dice(roll.dice.count) * if is_plain(&roll.dice) { DIE } else { 3 * DIE }
        }
        Instr::Pool(pool) => dice(pool.count) * (DIE + pool.totals.len()),
        // A comparison is usually fused into the step that reads it.
        Instr::Compute { op: Op::Compare(_), .. } => 0,
        Instr::Compute { op, b: Term::Reg(_), .. } if op.divides() => CHEAP / 2,
        Instr::Compute { op: Op::Power, .. } => CHEAP,
        Instr::Branch(branch) => cost(&branch.then) + branch.joins.len(),
        Instr::Repeat(repeat) => cost(&repeat.body) + CHEAP,
        _ => 1,
    };
    block.iter().map(of_instr).sum()
}
