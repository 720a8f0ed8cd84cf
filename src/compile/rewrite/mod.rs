//! Copies a program through the builder, which simplifies it again with tighter ranges. The same
//! walk can also turn branches into selections: see `predication`.

mod predication;

use super::builder::Builder;
use super::cost::{is_few, is_plain};
use super::program::{
    Branch, Carried, Choose, Code, Instr, Program, Reg, Repeat, Stage, State, Term,
};
use super::range::Range;
use super::verify::debug_verify;
use crate::language::arithmetic::Op;
pub use predication::predicated;

/// The same program, simplified with these ranges for its state and for what its loops carry.
pub fn simplified(program: &Program, ranges: &[Range]) -> Program {
    Rewriter::new(ranges, false).program(program)
}

struct Rewriter<'a> {
    builder: Builder,
    /// The range to assume for each old register.
    ranges: &'a [Range],
    /// What each old register has become.
    terms: Vec<Term>,
    /// Whether branches become selections.
    predicates: bool,
    /// True where the code being emitted really runs. Elsewhere it must not fail or record.
    mask: Term,
    /// When predicating: the condition of each enclosing arm, and its truth there.
    assumed: Vec<(Term, bool)>,
}

impl<'a> Rewriter<'a> {
    fn new(ranges: &'a [Range], predicates: bool) -> Self {
        let mut builder = Builder::with_capacity(ranges.len());
        builder.for_lanes = predicates;
        Rewriter {
            builder,
            ranges,
            terms: vec![Term::ZERO; ranges.len()],
            predicates,
            mask: Term::ONE,
            assumed: Vec::new(),
        }
    }

    fn program(mut self, program: &Program) -> Program {
        let old = &program.code;
        let opening = self.stage(&old.opening);
        let state: Vec<State> =
            old.state.iter().map(|state| State { reg: self.rename(state.reg), ..*state }).collect();
        let day = if self.predicates { self.predicated_day(old) } else { self.stage(&old.day) };
        let next_cycle = self.stage(&old.next_cycle);
        let readings = old.readings.iter().map(|reading| self.stage(reading)).collect();
        let code = Code { state, opening, day, next_cycle, readings, ..*old };
        let rewritten = program.with_code(code, self.builder.ranges);
        debug_verify(&rewritten, if self.predicates { "predication" } else { "simplifying" });
        rewritten
    }

    /// Gives an old register a new one. If its range is one value, its uses get that constant.
    fn rename(&mut self, old: Reg) -> Reg {
        let range = self.ranges[old.index()];
        let new = self.builder.fresh(range);
        self.set(old, range.only().map_or(Term::Reg(new), Term::Const));
        new
    }

    /// What an old term has become, simplified by the conditions of the enclosing arms.
    fn get(&self, old: Term) -> Term {
        let term = old.reg().map_or(old, |reg| self.terms[reg.index()]);
        self.assumed.iter().fold(term, |term, &(when, truth)| self.builder.given(term, when, truth))
    }

    fn set(&mut self, old: Reg, new: Term) {
        self.terms[old.index()] = new;
    }

    fn stage(&mut self, stage: &Stage) -> Stage {
        self.builder.open();
        let results = self.block(&stage.body, stage.results.iter().copied());
        Stage { body: self.builder.close().instrs, results }
    }

    fn block(&mut self, block: &[Instr], results: impl Iterator<Item = Term>) -> Vec<Term> {
        block.iter().for_each(|instr| self.instr(instr));
        results.map(|result| self.get(result)).collect()
    }

    /// `term` where the mask holds, and elsewhere something that does no harm.
    fn masked(&mut self, term: Term, harmless: Term) -> Term {
        self.builder.select(self.mask, term, harmless)
    }

    fn instr(&mut self, instr: &Instr) {
        let (to, result) = match instr {
            Instr::Compute { to, op, a, b, risk } => {
                let (a, mut b) = (self.get(*a), self.get(*b));
                // Outside the mask, make `b` harmless if the operation could fail. Ranges decide
                // that and not `risk`, since a masked roll is 0 there, and may be a divisor.
                if self.builder.range(a).apply(*op, self.builder.range(b)).may_fail {
                    let is_sum = matches!(op, Op::Add | Op::Subtract | Op::SaturatingSub);
                    b = self.masked(b, if is_sum { Term::ZERO } else { Term::ONE });
                }
                let faster = self.predicates.then(|| self.by_floor_division(*op, a, b)).flatten();
                (*to, faster.unwrap_or_else(|| self.builder.compute(*op, a, b, *risk)))
            }
            Instr::Select { to, when, then, otherwise } => {
                (*to, self.builder.select(self.get(*when), self.get(*then), self.get(*otherwise)))
            }
            Instr::Lookup { to, index, table } => {
                (*to, self.builder.look_up(self.get(*index), table))
            }
            Instr::Roll(roll) => {
                let mut dice = roll.dice.map(|&number| self.get(number));
                // Outside the mask, a roll that is costly or can fail throws no dice.
                if roll.may_fail || !is_plain(&dice) {
                    dice.count = self.masked(dice.count, Term::ZERO);
                }
                (roll.to, self.builder.roll(roll.key, dice, roll.site))
            }
            Instr::Pool(pool) => {
                let mut count = self.get(pool.count);
                if pool.may_fail || !is_few(count) {
                    count = self.masked(count, Term::ZERO);
                }
                let symbols = pool.totals.iter().map(|(symbol, _)| *symbol);
                let totals = self.builder.pool(pool.key, count, &pool.die, symbols, pool.site);
                pool.totals.iter().zip(totals).for_each(|((_, to), total)| self.set(*to, total));
                return;
            }
            Instr::Choose(choose) => {
                let [observed, allowed] = [&choose.observed, &choose.allowed]
                    .map(|terms| terms.iter().map(|&term| self.get(term)).collect());
                let (to, active) = (self.rename(choose.to), self.mask);
                let choose = Choose { to, active, observed, allowed, ..**choose };
                return self.builder.push(Instr::Choose(Box::new(choose)));
            }
            Instr::Check { fails, fault, quoted, site } => {
                let fails = self.masked(self.get(*fails), Term::ZERO);
                return self.builder.check(fails, *fault, self.get(*quoted), *site);
            }
            Instr::Note { event, before, after } => {
                let before = self.get(*before);
                let after = self.masked(self.get(*after), before);
                return self.builder.note(*event, before, after);
            }
            Instr::Branch(branch) => return self.branch(branch),
            Instr::Repeat(repeat) => return self.repeat(repeat),
        };
        self.set(to, result);
    }

    fn arm(&mut self, branch: &Branch, truth: bool) -> Vec<Term> {
        self.block(branch.arm(truth), branch.moves(truth).map(|(_, result)| result))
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

    /// Rewrites a loop, dropping it if it never starts, and any carried register that is fixed.
    /// Index 0 of the carried registers is the loop's condition.
    fn repeat(&mut self, repeat: &Repeat) {
        let mut firsts: Vec<Term> =
            repeat.carried.iter().map(|carried| self.get(carried.first)).collect();
        if let Some(entry_test) =
            self.predicates.then(|| self.entry_test(repeat, &firsts)).flatten()
        {
            firsts[0] = self.builder.select(entry_test, firsts[0], Term::ZERO);
        }
        firsts[0] = self.masked(firsts[0], Term::ZERO);
        let mut kept = Vec::new();
        for (index, (carried, &first)) in repeat.carried.iter().zip(&firsts).enumerate() {
            let range = self.ranges[carried.reg.index()].union(self.builder.range(first));
            let is_fixed = carried.next == Term::Reg(carried.reg) || range.only().is_some();
            if firsts[0] == Term::ZERO || (index > 0 && is_fixed) {
                self.set(carried.reg, first);
            } else {
                let reg = self.builder.fresh(range);
                self.set(carried.reg, Term::Reg(reg));
                kept.push(Carried { reg, first, next: carried.next });
            }
        }
        let Some(test) = kept.first().map(|carried| Term::Reg(carried.reg)) else { return };
        let outer = self.mask;
        if self.predicates {
            self.mask = test;
        }
        self.builder.open();
        let nexts = self.block(&repeat.body, kept.iter().map(|carried| carried.next));
        kept.iter_mut().zip(nexts).for_each(|(carried, next)| carried.next = next);
        let body = self.builder.close().instrs;
        self.mask = outer;
        self.builder.push(Instr::Repeat(Box::new(Repeat { carried: kept, body })));
    }
}
