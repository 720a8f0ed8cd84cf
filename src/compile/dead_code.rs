//! Drops the instructions and the state that no reading (a reported number) depends on. Whatever
//! can fail or records an event is kept, with all that it needs.

use super::program::{FINISHED, Instr, Program, Reg, Term};
use super::verify::debug_verify;

pub fn prune(program: &mut Program) {
    let code = &mut program.code;
    let mut live = Liveness { needed: vec![false; program.ranges.len()], grew: false };
    // The engines themselves read `finished`, and any state whose guessed range they must check.
    live.mark(Term::Reg(code.state[FINISHED].reg));
    let guessed = code.state.iter().filter(|state| state.guess.is_some());
    guessed.for_each(|state| live.mark(Term::Reg(state.reg)));
    for reading in &code.readings {
        reading.results.iter().for_each(|&result| live.mark(result));
        live.block(&reading.body);
    }
    // Iterate to a fixed point: each round may find more state that the day before must supply.
    while std::mem::take(&mut live.grew) {
        for stage in code.transitions() {
            for (state, &result) in code.state.iter().zip(&stage.results) {
                live.if_needed(state.reg, &[result]);
            }
            live.block(&stage.body);
        }
    }
    for stage in [&mut code.opening, &mut code.day, &mut code.next_cycle] {
        let mut states = code.state.iter();
        stage.results.retain(|_| states.next().is_some_and(|state| live.has(state.reg)));
    }
    code.state.retain(|state| live.has(state.reg));
    for stage in
        code.readings.iter_mut().chain([&mut code.opening, &mut code.day, &mut code.next_cycle])
    {
        live.sweep(&mut stage.body);
    }
    debug_verify(program, "pruning");
}

/// The slice of a program that computes only the readings with these indices.
pub fn part_for(program: &Program, readings: &[usize]) -> Program {
    let mut part = program.clone();
    part.code.readings =
        readings.iter().map(|&index| program.code.readings[index].clone()).collect();
    prune(&mut part);
    part
}

struct Liveness {
    needed: Vec<bool>,
    /// Whether a register has been newly marked since this was last cleared.
    grew: bool,
}

impl Liveness {
    fn has(&self, reg: Reg) -> bool {
        self.needed[reg.index()]
    }

    fn mark(&mut self, term: Term) {
        if let Term::Reg(reg) = term {
            self.grew |= !std::mem::replace(&mut self.needed[reg.index()], true);
        }
    }

    /// Marks `sources` as needed if `reg` is, and says whether it is.
    fn if_needed(&mut self, reg: Reg, sources: &[Term]) -> bool {
        if self.has(reg) {
            sources.iter().for_each(|&source| self.mark(source));
        }
        self.has(reg)
    }

    /// Whether to keep an instruction that holds no block: it is needed, can fail, or records.
    fn keeps_leaf(&self, instr: &Instr) -> bool {
        match instr {
            Instr::Compute { to, risk, .. } => risk.is_some() || self.has(*to),
            Instr::Select { to, .. } | Instr::Lookup { to, .. } => self.has(*to),
            Instr::Roll(roll) => roll.may_fail || self.has(roll.to),
            Instr::Pool(pool) => pool.may_fail || pool.totals.iter().any(|(_, to)| self.has(*to)),
            Instr::Choose(choose) => self.has(choose.to),
            Instr::Check { .. } | Instr::Note { .. } => true,
            Instr::Branch(_) | Instr::Repeat(_) => unreachable!("a block is kept by what it holds"),
        }
    }

    /// Marks what a block needs, and says whether any of it is kept.
    fn block(&mut self, block: &[Instr]) -> bool {
        block.iter().rev().fold(false, |kept, instr| self.instr(instr) | kept)
    }

    fn instr(&mut self, instr: &Instr) -> bool {
        let mut kept = false;
        match instr {
            Instr::Branch(branch) => {
                for join in &branch.joins {
                    kept |= self.if_needed(join.to, &[join.then, join.otherwise]);
                }
                kept |= self.block(&branch.then) | self.block(&branch.otherwise);
                if kept {
                    self.mark(branch.when);
                }
            }
            Instr::Repeat(repeat) => {
                repeat.carried.iter().for_each(|carried| {
                    kept |= self.if_needed(carried.reg, &[carried.first, carried.next])
                });
                kept |= self.block(&repeat.body);
                if kept {
                    // The first carried register is the loop's condition.
                    self.mark(Term::Reg(repeat.carried[0].reg));
                }
            }
            _ => {
                kept = self.keeps_leaf(instr);
                if kept {
                    instr.each_read(&mut |term| self.mark(term));
                }
            }
        }
        kept
    }

    /// Removes what was not marked.
    fn sweep(&self, block: &mut Vec<Instr>) {
        block.retain_mut(|instr| match instr {
            Instr::Branch(branch) => {
                branch.joins.retain(|join| self.has(join.to));
                self.sweep(&mut branch.then);
                self.sweep(&mut branch.otherwise);
                branch.joins.len() + branch.then.len() + branch.otherwise.len() > 0
            }
            Instr::Repeat(repeat) => {
                repeat.carried.retain(|carried| self.has(carried.reg));
                self.sweep(&mut repeat.body);
                !repeat.carried.is_empty()
            }
            Instr::Pool(pool) if !pool.may_fail => {
                pool.totals.retain(|(_, to)| self.has(*to));
                !pool.totals.is_empty()
            }
            _ => self.keeps_leaf(instr),
        });
    }
}
