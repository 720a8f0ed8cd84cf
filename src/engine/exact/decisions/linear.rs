//! Rewrites a stage with jumps in place of nesting, so that a position in it is a program counter
//! and the values of the live registers.

use std::collections::BTreeSet;

use crate::compile::program::{Instr, Reg, Stage, Term};

pub enum Action<'a> {
    /// Anything but a branch or a loop.
    Do(&'a Instr),
    /// Parallel moves.
    Move(Vec<(Reg, Term)>),
    /// Jumps to that index if the term is 0, so always for `Term::ZERO`.
    JumpIfZero(Term, usize),
    End(&'a [Term]),
}

pub struct LinearStage<'a> {
    pub actions: Vec<Action<'a>>,
    /// The registers that are live before each action.
    pub live: Vec<Vec<Reg>>,
}

impl<'a> LinearStage<'a> {
    pub fn of(stage: &'a Stage) -> Self {
        let mut actions = Vec::new();
        flatten(&stage.body, &mut actions);
        actions.push(Action::End(&stage.results));
        LinearStage { live: liveness(&actions), actions }
    }
}

fn flatten<'a>(block: &'a [Instr], actions: &mut Vec<Action<'a>>) {
    let leave_gap = |actions: &mut Vec<Action>| {
        actions.push(Action::Move(Vec::new()));
        actions.len() - 1
    };
    for instr in block {
        match instr {
            Instr::Branch(branch) => {
                let test = leave_gap(actions);
                flatten(&branch.then, actions);
                actions.push(Action::Move(branch.moves(true).collect()));
                let skip = leave_gap(actions);
                actions[test] = Action::JumpIfZero(branch.when, actions.len());
                flatten(&branch.otherwise, actions);
                actions.push(Action::Move(branch.moves(false).collect()));
                actions[skip] = Action::JumpIfZero(Term::ZERO, actions.len());
            }
            Instr::Repeat(repeat) => {
                actions.push(Action::Move(repeat.first_moves().collect()));
                let test = leave_gap(actions);
                flatten(&repeat.body, actions);
                actions.push(Action::Move(repeat.next_moves().collect()));
                actions.push(Action::JumpIfZero(Term::ZERO, test));
                actions[test] = Action::JumpIfZero(Term::Reg(repeat.carried[0].reg), actions.len());
            }
            plain => actions.push(Action::Do(plain)),
        }
    }
}

fn liveness(actions: &[Action]) -> Vec<Vec<Reg>> {
    let mut live: Vec<Vec<Reg>> = vec![Vec::new(); actions.len() + 1];
    let mut grew = true;
    while std::mem::take(&mut grew) {
        for (index, action) in actions.iter().enumerate().rev() {
            let mut regs: BTreeSet<Reg> = live[index + 1].iter().copied().collect();
            match action {
                Action::Do(instr) => {
                    instr.sets().iter().for_each(|reg| _ = regs.remove(reg));
                    instr.each_read(&mut |term| regs.extend(term.reg()));
                }
                Action::Move(moves) => {
                    let used: Vec<_> = moves.iter().filter(|(to, _)| regs.remove(to)).collect();
                    regs.extend(used.iter().filter_map(|(_, from)| from.reg()));
                }
                Action::JumpIfZero(Term::ZERO, target) => {
                    regs = live[*target].iter().copied().collect()
                }
                Action::JumpIfZero(term, target) => {
                    regs.extend(live[*target].iter().copied().chain(term.reg()))
                }
                Action::End(results) => regs.extend(results.iter().filter_map(|term| term.reg())),
            }
            grew |= regs.len() > live[index].len();
            live[index] = regs.into_iter().collect();
        }
    }
    live
}
