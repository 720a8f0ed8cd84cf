//! If-conversion: turns branches into selections, for the SIMD engine.
//!
//! A cheap arm runs for every trajectory, and whatever in it can fail or record is made harmless
//! where the arm does not apply. Dice can be rolled regardless, as they depend only on their key. A
//! costly arm stays a branch with no `otherwise`, which the engine may skip or run on a subset.
//! Such a branch is called a *region*.

use rustc_hash::FxHashSet;

use super::Rewriter;
use crate::compile::builder::{Closed, Recipe};
use crate::compile::cost::{CHEAP, cost};
use crate::compile::dead_code::prune;
use crate::compile::program::{Branch, Code, FINISHED, Instr, Program, Repeat, Stage, Term};
use crate::compile::range::Range;
use crate::language::arithmetic::Op;

/// The program with its branches if-converted. Its day is also safe to run on a finished
/// trajectory: it changes nothing that is read later.
pub fn predicated(program: &Program) -> Program {
    let mut predicated = Rewriter::new(&program.ranges, true).program(program);
    prune(&mut predicated);
    predicated
}

/// What the readings and the next cycle read, so what a finished trajectory must not change.
fn read_after_finishing(code: &Code) -> FxHashSet<Term> {
    let mut read = FxHashSet::from_iter([Term::Reg(code.state[FINISHED].reg)]);
    for stage in code.readings.iter().chain((code.cycles > 1).then_some(&code.next_cycle)) {
        stage.body.iter().for_each(|instr| instr.each_read(&mut |term| _ = read.insert(term)));
        read.extend(&stage.results);
    }
    read
}

/// An arm's results. If it is too costly to run for every trajectory, also its mask (the condition
/// under which it runs) and its code.
type Arm = (Vec<Term>, Option<(Term, Closed)>);

impl Rewriter<'_> {
    /// Rewrites the day so that a finished trajectory keeps all the state that is read later.
    pub(super) fn predicated_day(&mut self, code: &Code) -> Stage {
        let (Code { day, state, .. }, read_later) = (code, read_after_finishing(code));
        let olds: Vec<Term> = state.iter().map(|state| self.get(Term::Reg(state.reg))).collect();
        self.builder.open();
        let playing = self.builder.not(olds[FINISHED]);
        self.mask = playing;
        let news = self.block(&day.body, day.results.iter().copied());
        self.mask = Term::ONE;
        // In reverse, so that `finished` comes last and can be updated in place: the rest read it.
        let mut results = news;
        for ((new, old), state) in results.iter_mut().zip(olds).zip(state).rev() {
            // State that is never read again may go on changing, as long as it stays in range.
            let may_drift = !read_later.contains(&Term::Reg(state.reg))
                && self.builder.range(old).holds(self.builder.range(*new));
            if !may_drift {
                *new = self.changed_while(playing, *new, old);
            }
        }
        Stage { body: self.builder.close().instrs, results }
    }

    /// `new` while the trajectory is playing, and `old` once it has finished.
    fn changed_while(&mut self, playing: Term, new: Term, old: Term) -> Term {
        match self.builder.recipe(new) {
            // Most values already choose between new and old, so one selection serves for both.
            Recipe::Select(when, then, otherwise)
                if playing != Term::ONE && (then == old || otherwise == old) =>
            {
                let changes = if otherwise == old { when } else { self.builder.not(when) };
                let new = if otherwise == old { then } else { otherwise };
                let changes = self.builder.and(playing, changes);
                self.factored_select(changes, new, old)
            }
            _ => self.factored_select(playing, new, old),
        }
    }

    /// Rewrites one branch, and returns its results.
    pub(super) fn predicate(&mut self, branch: &Branch, when: Term) -> Vec<Term> {
        let (then, then_region) = self.masked_arm(branch, when, true);
        let (otherwise, otherwise_region) = self.masked_arm(branch, when, false);
        let pairs = |a: Vec<Term>, b: Vec<Term>| a.into_iter().zip(b).collect::<Vec<_>>();
        match (then_region, otherwise_region) {
            (Some(region), None) => self.region(region, &pairs(then, otherwise)),
            (None, Some(region)) => self.region(region, &pairs(otherwise, then)),
            (Some(first), Some(second)) => {
                // Any constant serves where the arm is skipped. This one keeps the range as it is.
                let filler = |range: Range| Term::Const(range.low.max(0).min(range.high));
                let unused = then.iter().map(|&term| filler(self.builder.range(term))).collect();
                let then = self.region(first, &pairs(then, unused));
                self.region(second, &pairs(otherwise, then))
            }
            (None, None) => {
                let select = |(a, b)| match branch.likely {
                    // Not factored, so that a later arm under the same condition can simplify it to
                    // one side.
                    true => self.builder.select(when, a, b),
                    false => self.factored_select(when, a, b),
                };
                then.into_iter().zip(otherwise).map(select).collect()
            }
        }
    }

    /// Rewrites one arm. A cheap or likely one is emitted here, and a costly one handed back.
    fn masked_arm(&mut self, branch: &Branch, when: Term, truth: bool) -> Arm {
        let outer = self.mask;
        let mask = if truth {
            self.builder.select(when, outer, Term::ZERO)
        } else {
            self.builder.select(when, Term::ZERO, outer)
        };
        let (test, opposite) = self.builder.condition(when);
        self.assumed.push((test, truth != opposite));
        self.mask = mask;
        self.builder.open();
        let results = self.arm(branch, truth);
        let block = self.builder.close();
        self.mask = outer;
        self.assumed.pop();
        // A branch that was left inside is itself costly, so it need not be priced again.
        let has_branch = block.instrs.iter().any(|instr| matches!(instr, Instr::Branch(_)));
        if !branch.likely && (has_branch || cost(&block.instrs) > CHEAP) && mask.reg().is_some() {
            return (results, Some((mask, block)));
        }
        self.builder.splice(block);
        (results, None)
    }

    /// Emits a costly arm as a branch with no `otherwise`. Each pair is one result: its value where
    /// the arm runs, and its value elsewhere.
    fn region(&mut self, (mask, block): (Term, Closed), pairs: &[(Term, Term)]) -> Vec<Term> {
        self.builder.branch(mask, false, [block, Closed::default()], pairs)
    }

    /// The condition under which a loop's first pass does anything, if it can be hoisted out to
    /// skip the loop. Most `while`s are false from the start on most days.
    pub(super) fn entry_test(&mut self, repeat: &Repeat, firsts: &[Term]) -> Option<Term> {
        // Find the selection that can zero the loop's condition, and whether a true test does so.
        let (test, stops_when_true) = repeat.body.iter().find_map(|instr| match *instr {
            Instr::Select { to, when, then, otherwise }
                if Term::Reg(to) == repeat.carried[0].next =>
            {
                let can_stop = [then, otherwise].contains(&Term::ZERO);
                can_stop.then_some((when.reg()?, otherwise != Term::ZERO))
            }
            _ => None,
        })?;
        let test_at = repeat.body.iter().position(|instr| instr.sets().contains(&test))?;
        let (up_to_test, rest) = repeat.body.split_at(test_at + 1);
        for (carried, &first) in repeat.carried.iter().zip(firsts) {
            self.set(carried.reg, first);
        }
        self.builder.open();
        let first_test = self.rewrite_if_pure(up_to_test).then(|| self.get(Term::Reg(test)));
        // Assume that the test stops the loop. The rest of the pass must then change nothing.
        self.set(test, Term::Const(stops_when_true.into()));
        let mut others = repeat.carried.iter().zip(firsts).skip(1);
        let first_test = first_test.filter(|&first_test| {
            // "True" was assumed to be 1, which proves nothing for a test that can be more.
            (!stops_when_true || self.builder.range(first_test).lies_within(0, 1))
                && self.rewrite_if_pure(rest)
                && others.all(|(carried, &first)| self.get(carried.next) == first)
        });
        let hoisted = self.builder.close();
        let first_test = first_test?;
        self.builder.splice(hoisted);
        Some(if stops_when_true { self.builder.not(first_test) } else { first_test })
    }

    /// Rewrites a block, but returns false at the first reachable instruction that is not pure.
    fn rewrite_if_pure(&mut self, block: &[Instr]) -> bool {
        block.iter().all(|instr| {
            let is_harmless = match instr {
                Instr::Branch(branch)
                    if let Some(truth) = self.builder.range(self.get(branch.when)).truth() =>
                {
                    branch.arm(truth).iter().all(Instr::only_calculates)
                }
                _ => instr.only_calculates(),
            };
            is_harmless.then(|| self.instr(instr)).is_some()
        })
    }

    /// A selection, moved inside what its two sides share: `x + 1` or `x + 2` is `x + (1 or 2)`.
    fn factored_select(&mut self, when: Term, then: Term, otherwise: Term) -> Term {
        let sides = [then, otherwise];
        if then == otherwise || self.builder.range(when).truth().is_some() {
            return self.builder.select(when, then, otherwise);
        }
        for side in sides {
            let Recipe::Compute(op, a, b) = self.builder.recipe(side) else { continue };
            for (shared, is_left) in [(a, true), (b, false)] {
                let [Some(x), Some(y)] =
                    sides.map(|side| self.other_operand(side, op, shared, is_left))
                else {
                    continue;
                };
                // A `min` or `max` is usually a value's bound around a sum, so it is worth looking
                // inside. What a sum adds seldom has more to share.
                let inner = if op == Op::Add || op == Op::Subtract {
                    self.builder.select(when, x, y)
                } else {
                    self.factored_select(when, x, y)
                };
                let (a, b) = if is_left { (shared, inner) } else { (inner, shared) };
                if !self.builder.range(a).apply(op, self.builder.range(b)).may_fail {
                    return self.builder.safe(op, a, b);
                }
            }
        }
        self.builder.select(when, then, otherwise)
    }

    /// Finds `x` in `side = shared op x` if `is_left`, else in `side = x op shared`, if simple.
    fn other_operand(&self, side: Term, op: Op, shared: Term, is_left: bool) -> Option<Term> {
        let range = self.builder.range(side);
        match (op, self.builder.recipe(side), shared) {
            (Op::Add, Recipe::Compute(Op::Add, a, b), _) if a == shared || b == shared => {
                Some(if a == shared { b } else { a })
            }
            (Op::Subtract, Recipe::Compute(Op::Subtract, a, b), _) if is_left && a == shared => {
                Some(b)
            }
            (Op::Add, ..) if side == shared => Some(Term::ZERO),
            (Op::Subtract, ..) if is_left && side == shared => Some(Term::ZERO),
            (Op::Min | Op::Max, Recipe::Compute(inner, a, b), Term::Const(_))
                if inner == op && b == shared =>
            {
                Some(a)
            }
            (Op::Max, _, Term::Const(floor)) if range.low >= floor && side.reg().is_some() => {
                Some(side)
            }
            (Op::Min, _, Term::Const(ceiling)) if range.high <= ceiling && side.reg().is_some() => {
                Some(side)
            }
            _ => None,
        }
    }

    /// Expresses any division or remainder by a small constant with floor division, which is fast.
    pub(super) fn by_floor_division(&mut self, op: Op, a: Term, b: Term) -> Option<Term> {
        // The limit of 1024, with 2^30 on the dividend, keeps `a + bias` far from overflowing.
        let Term::Const(divisor @ 2..=1024) = b else { return None };
        if !op.divides() || !self.builder.range(a).lies_within(-(1 << 30), 1 << 30) {
            return None;
        }
        // The engine does this with a bit mask, which is faster still.
        if op == Op::Remainder && divisor.count_ones() == 1 {
            return None;
        }
        let bias = match op {
            Op::DivideUp => divisor - 1,
            Op::DivideNearest => divisor / 2,
            _ => 0,
        };
        let biased = self.builder.safe(Op::Add, a, Term::Const(bias));
        let quotient = self.builder.safe(Op::Divide, biased, b);
        if op != Op::Remainder {
            return Some(quotient);
        }
        let whole = self.builder.safe(Op::Multiply, quotient, b);
        let remainder = self.builder.safe(Op::Subtract, a, whole);
        // The clamp changes no value, but tells the builder the true range.
        Some(self.builder.clamp(remainder, 0, divisor - 1))
    }
}
