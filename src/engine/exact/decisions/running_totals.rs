//! Finds the running totals: state, such as money spent, that is added to and decides nothing.
//!
//! They affect the reported numbers (*readings*) linearly, so each day's change can be credited to
//! those at once and the total reset to 0. States that differ only in a total then become one.

use crate::compile::program::{FINISHED, Instr, Program, StateKind, Term};
use crate::language::arithmetic::Op;

/// For each part of the state that is a running total, its coefficient in each reported number.
pub fn coefficients_by_state(program: &Program) -> Vec<Option<Vec<f64>>> {
    let code = &program.code;
    let in_readings = |own: usize| {
        let mut coefficients = Coefficients(vec![0; program.ranges.len()]);
        coefficients.0[code.state[own].reg.index()] = 1;
        for stage in [&code.day, &code.next_cycle] {
            coefficients.block(&stage.body)?;
            // The total must carry over with coefficient 1, and enter no other state.
            let is_as_expected = |(state, &next)| coefficients.of(next) == i64::from(state == own);
            stage.results.iter().enumerate().all(is_as_expected).then_some(())?;
        }
        let of_reading = code.readings.iter().map(|reading| {
            coefficients.block(&reading.body).map(|()| coefficients.of(reading.results[0]) as f64)
        });
        of_reading.collect::<Option<Vec<f64>>>()
    };
    // The engine itself reads `FINISHED` to end a cycle, so it is never a running total.
    (0..code.state.len()).map(|own| in_readings(own).filter(|_| own != FINISHED)).collect()
}

/// The coefficient of one part of the state in each register.
struct Coefficients(Vec<i64>);

impl Coefficients {
    fn of(&self, term: Term) -> i64 {
        term.reg().map_or(0, |reg| self.0[reg.index()])
    }

    /// The coefficient of a selection. None if the test has one, or the two sides' differ.
    fn either(&self, when: Term, then: Term, otherwise: Term) -> Option<i64> {
        (self.of(when) == 0 && self.of(then) == self.of(otherwise)).then(|| self.of(then))
    }

    /// Carries the coefficients through `block`. None if it uses that state other than linearly.
    fn block(&mut self, block: &[Instr]) -> Option<()> {
        for instr in block {
            match *instr {
                Instr::Compute { to, op, a, b, .. } => {
                    self.0[to.index()] = match (op, a, b) {
                        (Op::Add, ..) => self.of(a).checked_add(self.of(b))?,
                        (Op::Subtract, ..) => self.of(a).checked_sub(self.of(b))?,
                        (Op::Multiply, term, Term::Const(by))
                        | (Op::Multiply, Term::Const(by), term) => {
                            self.of(term).checked_mul(by.into())?
                        }
                        _ => (self.of(a) == 0 && self.of(b) == 0).then_some(0)?,
                    }
                }
                Instr::Select { to, when, then, otherwise } => {
                    self.0[to.index()] = self.either(when, then, otherwise)?
                }
                Instr::Branch(ref branch) => {
                    (self.of(branch.when) == 0).then_some(())?;
                    self.block(&branch.then)?;
                    self.block(&branch.otherwise)?;
                    for join in &branch.joins {
                        self.0[join.to.index()] =
                            self.either(branch.when, join.then, join.otherwise)?;
                    }
                }
                Instr::Repeat(ref repeat) => {
                    for (reg, first) in repeat.first_moves() {
                        self.0[reg.index()] = self.of(first);
                    }
                    self.block(&repeat.body)?;
                    // `carried[0]` is the loop's test. No pass may alter a coefficient.
                    for carried in &repeat.carried {
                        self.either(repeat.carried[0].first, carried.first, carried.next)?;
                    }
                }
                _ => {
                    let mut reads_it = false;
                    instr.each_read(&mut |term| reads_it |= self.of(term) != 0);
                    (!reads_it).then_some(())?;
                }
            }
        }
        Some(())
    }
}

/// Which parts of the state are running totals.
pub fn running_totals(program: &Program) -> Vec<StateKind> {
    let all = program.code.state.iter().zip(coefficients_by_state(program));
    all.filter_map(|(state, coefficients)| coefficients.map(|_| state.holds)).collect()
}
