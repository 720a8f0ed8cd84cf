//! A stage with jumps in place of nesting, so that a position is a place and the registers in use.

use std::collections::BTreeSet;

use crate::compile::program::{Instr, Join, Reg, Stage, Term};

pub enum Action<'a> {
    /// Anything but a branch or a loop.
    Do(&'a Instr),
    /// All at once.
    Move(Vec<(Reg, Term)>),
    /// To a place, where the term is 0.
    Unless(Term, usize),
    End(&'a [Term]),
}

pub struct Flat<'a> {
    pub actions: Vec<Action<'a>>,
    /// For each place, the registers that are still to be read.
    pub live: Vec<Vec<Reg>>,
}

impl<'a> Flat<'a> {
    pub fn of(stage: &'a Stage) -> Self {
        let mut actions = Vec::new();
        flatten(&stage.body, &mut actions);
        actions.push(Action::End(&stage.results));
        Flat { live: liveness(&actions), actions }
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
                let joined = |side: fn(&Join) -> Term| {
                    Action::Move(branch.joins.iter().map(|join| (join.to, side(join))).collect())
                };
                let test = leave_gap(actions);
                flatten(&branch.then, actions);
                actions.push(joined(|join| join.then));
                let skip = leave_gap(actions);
                actions[test] = Action::Unless(branch.when, actions.len());
                flatten(&branch.otherwise, actions);
                actions.push(joined(|join| join.otherwise));
                actions[skip] = Action::Unless(Term::ZERO, actions.len());
            }
            Instr::Repeat(repeat) => {
                let carried = || repeat.carried.iter();
                actions.push(Action::Move(carried().map(|it| (it.reg, it.first)).collect()));
                let test = leave_gap(actions);
                flatten(&repeat.body, actions);
                actions.push(Action::Move(carried().map(|it| (it.reg, it.next)).collect()));
                actions.push(Action::Unless(Term::ZERO, test));
                actions[test] = Action::Unless(Term::Reg(repeat.carried[0].reg), actions.len());
            }
            plain => actions.push(Action::Do(plain)),
        }
    }
}

fn liveness(actions: &[Action]) -> Vec<Vec<Reg>> {
    let mut live: Vec<Vec<Reg>> = vec![Vec::new(); actions.len() + 1];
    let mut grew = true;
    while std::mem::take(&mut grew) {
        for (place, action) in actions.iter().enumerate().rev() {
            let mut regs: BTreeSet<Reg> = live[place + 1].iter().copied().collect();
            match action {
                Action::Do(instr) => {
                    instr.sets().iter().for_each(|reg| _ = regs.remove(reg));
                    instr.each_read(&mut |term| regs.extend(term.reg()));
                }
                Action::Move(moves) => {
                    let used: Vec<_> = moves.iter().filter(|(to, _)| regs.remove(to)).collect();
                    regs.extend(used.iter().filter_map(|(_, from)| from.reg()));
                }
                Action::Unless(Term::ZERO, target) => {
                    regs = live[*target].iter().copied().collect()
                }
                Action::Unless(term, target) => {
                    regs.extend(live[*target].iter().copied().chain(term.reg()))
                }
                Action::End(results) => regs.extend(results.iter().filter_map(|it| it.reg())),
            }
            grew |= regs.len() > live[place].len();
            live[place] = regs.into_iter().collect();
        }
    }
    live
}
