//! Feeds a program through the builder again, so that what is now known gets folded in.

use super::builder::Builder;
use super::cost::{is_few, is_plain};
use super::program::Choose;
use super::program::{Branch, Carried, Code, Instr, Program, Reg, Repeat, Stage, State, Term};
use super::range::Range;
use super::verify::debug_verify;
use crate::language::arithmetic::Op;

/// The same program, given `facts` about its state and what its loops carry.
pub fn simplified(program: &Program, facts: &[Range]) -> Program {
    Replay::new(facts, false).program(program)
}

pub(super) struct Replay<'a> {
    pub builder: Builder,
    facts: &'a [Range],
    /// What each old register has become.
    terms: Vec<Term>,
    /// Whether branches turn into guards, as in [`super::predicate`].
    predicates: bool,
    /// True where the code being written really runs. Nothing else may fail or be counted.
    pub guard: Term,
    /// The conditions of the arms that it lies in.
    pub assumed: Vec<(Term, bool)>,
}

impl<'a> Replay<'a> {
    pub fn new(facts: &'a [Range], predicates: bool) -> Self {
        let mut builder = Builder::with_capacity(facts.len());
        builder.for_lanes = predicates;
        Replay {
            builder,
            facts,
            terms: vec![Term::ZERO; facts.len()],
            predicates,
            guard: Term::ONE,
            assumed: Vec::new(),
        }
    }

    pub fn program(mut self, program: &Program) -> Program {
        let old = &program.code;
        let opening = self.stage(&old.opening);
        let state: Vec<State> =
            old.state.iter().map(|state| State { reg: self.rename(state.reg), ..*state }).collect();
        let day =
            if self.predicates { self.day_for_the_unfinished(old) } else { self.stage(&old.day) };
        let next_cycle = self.stage(&old.next_cycle);
        let readings = old.readings.iter().map(|reading| self.stage(reading)).collect();
        let code = Code { state, opening, day, next_cycle, readings, ..*old };
        let replayed = Program {
            code,
            ranges: self.builder.ranges,
            sites: program.sites.clone(),
            events: program.events.clone(),
        };
        debug_verify(&replayed, if self.predicates { "predication" } else { "simplifying" });
        replayed
    }

    fn rename(&mut self, old: Reg) -> Reg {
        let range = self.facts[old.index()];
        let new = self.builder.fresh(range);
        self.set(old, range.only().map_or(Term::Reg(new), Term::Const));
        new
    }

    pub fn get(&self, old: Term) -> Term {
        let term = old.reg().map_or(old, |reg| self.terms[reg.index()]);
        self.assumed.iter().fold(term, |term, &(when, truth)| self.builder.given(term, when, truth))
    }

    pub fn set(&mut self, old: Reg, new: Term) {
        self.terms[old.index()] = new;
    }

    fn stage(&mut self, stage: &Stage) -> Stage {
        self.builder.open();
        let results = self.block(&stage.body, stage.results.iter().copied());
        Stage { body: self.builder.close().instrs, results }
    }

    pub fn block(&mut self, block: &[Instr], results: impl Iterator<Item = Term>) -> Vec<Term> {
        block.iter().for_each(|instr| self.instr(instr));
        results.map(|result| self.get(result)).collect()
    }

    /// `term` where the guard holds, and elsewhere something that does no harm.
    fn guarded(&mut self, term: Term, harmless: Term) -> Term {
        self.builder.select(self.guard, term, harmless)
    }

    pub fn instr(&mut self, instr: &Instr) {
        match instr {
            Instr::Compute { to, op, a, b, risk } => {
                let (a, mut b) = (self.get(*a), self.get(*b));
                // Even with no risk where it runs: elsewhere a roll is 0, and could be a divisor.
                if self.builder.range(a).apply(*op, self.builder.range(b)).may_fail {
                    b = self.guarded(
                        b,
                        if matches!(op, Op::Add | Op::Subtract | Op::Excess) {
                            Term::ZERO
                        } else {
                            Term::ONE
                        },
                    );
                }
                let result =
                    match self.predicates.then(|| self.by_plain_division(*op, a, b)).flatten() {
                        Some(result) => result,
                        None => self.builder.compute(*op, a, b, *risk),
                    };
                self.set(*to, result);
            }
            Instr::Select { to, when, then, otherwise } => {
                let result =
                    self.builder.select(self.get(*when), self.get(*then), self.get(*otherwise));
                self.set(*to, result);
            }
            Instr::Lookup { to, index, table } => {
                let result = self.builder.look_up(self.get(*index), table);
                self.set(*to, result);
            }
            Instr::Roll(roll) => {
                let mut dice = roll.dice.map(|&number| self.get(number));
                if roll.may_fail || !is_plain(&dice) {
                    dice.count = self.guarded(dice.count, Term::ZERO);
                }
                let result = self.builder.roll(roll.key, dice, roll.site);
                self.set(roll.to, result);
            }
            Instr::Pool(pool) => {
                let mut count = self.get(pool.count);
                if pool.may_fail || !is_few(count) {
                    count = self.guarded(count, Term::ZERO);
                }
                let totals = self.builder.pool(
                    pool.key,
                    count,
                    &pool.die,
                    pool.totals.iter().map(|(symbol, _)| *symbol),
                    pool.site,
                );
                pool.totals.iter().zip(totals).for_each(|((_, to), total)| self.set(*to, total));
            }
            Instr::Choose(choose) => {
                let seen = choose.seen.iter().map(|&observable| self.get(observable)).collect();
                let to = self.rename(choose.to);
                self.builder.push(Instr::Choose(Box::new(Choose { to, seen, ..**choose })));
            }
            Instr::Check { fails, fault, shown, site } => {
                let fails = self.guarded(self.get(*fails), Term::ZERO);
                self.builder.check(fails, *fault, self.get(*shown), *site);
            }
            Instr::Note { event, before, after } => {
                let before = self.get(*before);
                let after = self.guarded(self.get(*after), before);
                self.builder.note(*event, before, after);
            }
            Instr::Branch(branch) => self.branch(branch),
            Instr::Repeat(repeat) => self.repeat(repeat),
        }
    }

    pub fn arm(&mut self, branch: &Branch, truth: bool) -> Vec<Term> {
        let results =
            branch.joins.iter().map(|join| if truth { join.then } else { join.otherwise });
        self.block(if truth { &branch.then } else { &branch.otherwise }, results)
    }

    fn branch(&mut self, branch: &Branch) {
        let when = self.get(branch.when);
        let results = match self.builder.range(when).truth() {
            Some(truth) => self.arm(branch, truth),
            None if self.predicates => self.predicate(branch, when),
            None => {
                let [(then, then_block), (otherwise, otherwise_block)] =
                    [true, false].map(|truth| {
                        self.builder.open();
                        (self.arm(branch, truth), self.builder.close())
                    });
                let pairs: Vec<_> = then.into_iter().zip(otherwise).collect();
                self.builder.branch(when, branch.likely, [then_block, otherwise_block], &pairs)
            }
        };
        branch.joins.iter().zip(results).for_each(|(join, result)| self.set(join.to, result));
    }

    fn repeat(&mut self, repeat: &Repeat) {
        let mut firsts: Vec<Term> =
            repeat.carried.iter().map(|carried| self.get(carried.first)).collect();
        if let Some(starts) = self.predicates.then(|| self.starts(repeat, &firsts)).flatten() {
            firsts[0] = self.builder.select(starts, firsts[0], Term::ZERO);
        }
        firsts[0] = self.guarded(firsts[0], Term::ZERO);
        let mut kept = Vec::new();
        for (index, (carried, &first)) in repeat.carried.iter().zip(&firsts).enumerate() {
            let range = self.facts[carried.reg.index()].union(self.builder.range(first));
            let is_fixed = carried.next == Term::Reg(carried.reg) || range.only().is_some();
            if firsts[0] == Term::ZERO || (index > 0 && is_fixed) {
                self.set(carried.reg, first);
            } else {
                let reg = self.builder.fresh(range);
                self.set(carried.reg, Term::Reg(reg));
                kept.push(Carried { reg, first, next: carried.next });
            }
        }
        let Some(going) = kept.first().map(|carried| Term::Reg(carried.reg)) else { return };
        let outer = self.guard;
        if self.predicates {
            self.guard = going;
        }
        self.builder.open();
        let nexts = self.block(&repeat.body, kept.iter().map(|carried| carried.next));
        kept.iter_mut().zip(nexts).for_each(|(carried, next)| carried.next = next);
        let body = self.builder.close().instrs;
        self.guard = outer;
        self.builder.push(Instr::Repeat(Box::new(Repeat { carried: kept, body })));
    }
}
