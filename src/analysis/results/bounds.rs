//! What the rules allow a result to be, found by range analysis. It is for results that varied
//! too little in the runs played to estimate their error.

use super::{Cell, Results};
use crate::compile::key::fingerprint;
use crate::compile::program::Instr;
use crate::compile::tightened;
use crate::language::stack::with_big_stack;

#[derive(Clone, Copy)]
pub struct ResultBounds {
    /// No die can change it.
    pub is_fixed: bool,
    /// Its least and its most, where the rules bound it.
    pub ends: Option<[f64; 2]>,
    /// A hash of all that decides it.
    fingerprint: u64,
}

impl ResultBounds {
    pub fn of(results: &Results, cell: Cell) -> Self {
        with_big_stack(|| {
            let plan = &results.scenario.plans[cell.plan];
            // The second round numbers the registers with no trace of what the first left out.
            let program = tightened(&tightened(&results.program_for(cell.plan, &[cell.column])));
            let (code, limit) = (&program.code, 1 << 30);
            let range = program.range(code.readings[0].results[0]);
            let rolls =
                code.transitions().into_iter().flat_map(|stage| &stage.body).any(Instr::rolls);
            ResultBounds {
                is_fixed: !rolls
                    || code
                        .readings
                        .iter()
                        .all(|stage| program.range(stage.results[0]).only().is_some()),
                ends: range.lies_within(-limit, limit).then(|| {
                    [range.low, range.high].map(|end| f64::from(end) / plan.game.heads(cell.column))
                }),
                fingerprint: fingerprint((
                    code.transitions(),
                    &code.readings,
                    code.horizon,
                    code.cycles,
                )),
            }
        })
    }

    /// Whether the difference between the two is the same whatever the dice.
    pub fn moves_with(self, other: ResultBounds) -> bool {
        (self.is_fixed && other.is_fixed) || self.fingerprint == other.fingerprint
    }
}
