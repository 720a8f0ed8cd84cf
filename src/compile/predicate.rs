//! Turns branches into selections, for an engine that runs many trajectories in step.
//!
//! A cheap arm runs for everyone, with whatever can fail or be counted made harmless where it
//! does not apply. Dice can run for everyone because they depend on their key alone. A costly arm
//! stays a branch with no `otherwise`, which the engine may skip, or run on just its own lanes.

use rustc_hash::FxHashSet;

use super::builder::{Builder, Closed, Recipe};
use super::cost::{CHEAP, cost};
use super::program::{Branch, Code, FINISHED, Instr, Program, Repeat, Stage, Term};
use super::prune::prune;
use super::replay::Replay;
use crate::language::arithmetic::Op;

/// The same program, but that a day changes nothing that will be read of a finished trajectory.
pub fn predicated(program: &Program) -> Program {
    let mut predicated = Replay::new(&program.ranges, true).program(program);
    prune(&mut predicated);
    predicated
}

fn read_after_finishing(code: &Code) -> FxHashSet<Term> {
    let mut read = FxHashSet::from_iter([Term::Reg(code.state[FINISHED].reg)]);
    for stage in code.readings.iter().chain((code.cycles > 1).then_some(&code.next_cycle)) {
        stage.body.iter().for_each(|instr| instr.each_read(&mut |term| _ = read.insert(term)));
        read.extend(&stage.results);
    }
    read
}

/// What an arm gives, and its guard and code if it is too costly to run for everyone.
type Arm = (Vec<Term>, Option<(Term, Closed)>);

impl Replay<'_> {
    pub(super) fn day_for_the_unfinished(&mut self, code: &Code) -> Stage {
        let (Code { day, state, .. }, lasting) = (code, read_after_finishing(code));
        let olds: Vec<Term> = state.iter().map(|state| self.get(Term::Reg(state.reg))).collect();
        self.builder.open();
        let playing = self.builder.not(olds[FINISHED]);
        self.guard = playing;
        let news = self.block(&day.body, day.results.iter().copied());
        self.guard = Term::ONE;
        // The others read `finished`, so it can be written in place only if it comes last.
        let mut results = news;
        for ((new, old), state) in results.iter_mut().zip(olds).zip(state).rev() {
            let may_drift = !lasting.contains(&Term::Reg(state.reg))
                && self.builder.range(old).holds(self.builder.range(*new));
            if !may_drift {
                *new = self.changed_while(playing, *new, old);
            }
        }
        Stage { body: self.builder.close().instrs, results }
    }

    fn changed_while(&mut self, playing: Term, new: Term, old: Term) -> Term {
        match self.builder.recipe(new) {
            // Most values already choose between new and old, so one selection serves for both.
            Recipe::Select(when, then, otherwise)
                if playing != Term::ONE && (then == old || otherwise == old) =>
            {
                let (changes, new) = if otherwise == old {
                    (when, then)
                } else {
                    (self.builder.not(when), otherwise)
                };
                let changes = self.builder.both(playing, changes);
                self.factored(changes, new, old)
            }
            _ => self.factored(playing, new, old),
        }
    }

    pub(super) fn predicate(&mut self, branch: &Branch, when: Term) -> Vec<Term> {
        let (then, then_region) = self.guarded_arm(branch, when, true);
        let (otherwise, otherwise_region) = self.guarded_arm(branch, when, false);
        let pairs = |a: Vec<Term>, b: Vec<Term>| a.into_iter().zip(b).collect::<Vec<_>>();
        match (then_region, otherwise_region) {
            (Some(region), None) => self.region(region, &pairs(then, otherwise)),
            (None, Some(region)) => self.region(region, &pairs(otherwise, then)),
            (Some(first), Some(second)) => {
                let unused = then
                    .iter()
                    .map(|&term| {
                        Term::Const(
                            self.builder.range(term).low.max(0).min(self.builder.range(term).high),
                        )
                    })
                    .collect();
                let then = self.region(first, &pairs(then, unused));
                self.region(second, &pairs(otherwise, then))
            }
            // Left unfactored, a likely arm's results are seen through by the next rule's arm.
            (None, None) if branch.likely => pairs(then, otherwise)
                .into_iter()
                .map(|(a, b)| self.builder.select(when, a, b))
                .collect(),
            (None, None) => {
                pairs(then, otherwise).into_iter().map(|(a, b)| self.factored(when, a, b)).collect()
            }
        }
    }

    fn guarded_arm(&mut self, branch: &Branch, when: Term, truth: bool) -> Arm {
        let outer = self.guard;
        let guard = if truth {
            self.builder.select(when, outer, Term::ZERO)
        } else {
            self.builder.select(when, Term::ZERO, outer)
        };
        let (test, opposite) = self.builder.condition(when);
        self.assumed.push((test, truth != opposite));
        self.guard = guard;
        self.builder.open();
        let results = self.arm(branch, truth);
        let block = self.builder.close();
        self.guard = outer;
        self.assumed.pop();
        if !branch.likely && cost(&block.instrs) > CHEAP && guard.reg().is_some() {
            return (results, Some((guard, block)));
        }
        self.builder.splice(block);
        (results, None)
    }

    fn region(&mut self, (guard, block): (Term, Closed), pairs: &[(Term, Term)]) -> Vec<Term> {
        self.builder.branch(guard, false, [block, Builder::empty_block()], pairs)
    }

    /// Whether a loop's first pass will do anything, if that can be asked beforehand. Most `while`s
    /// are false from the start on most days.
    pub(super) fn starts(&mut self, repeat: &Repeat, firsts: &[Term]) -> Option<Term> {
        let (test, stops_if) = repeat.body.iter().find_map(|instr| match *instr {
            Instr::Select { to, when, then, otherwise }
                if Term::Reg(to) == repeat.carried[0].next =>
            {
                [then, otherwise]
                    .contains(&Term::ZERO)
                    .then_some((when.reg()?, otherwise != Term::ZERO))
            }
            _ => None,
        })?;
        let (asking, rest) =
            repeat.body.split_at(1 + repeat.body.iter().position(|it| it.sets().contains(&test))?);
        repeat
            .carried
            .iter()
            .zip(firsts)
            .for_each(|(carried, &first)| self.set(carried.reg, first));
        self.builder.open();
        let answer = self.calculate(asking).then(|| self.get(Term::Reg(test)));
        // The rest of the pass is tried as if it stops, and must then leave everything as it was.
        self.set(test, Term::Const(stops_if.into()));
        let answer = answer.filter(|&answer| {
            (!stops_if || self.builder.range(answer).lies_within(0, 1))
                && self.calculate(rest)
                && repeat
                    .carried
                    .iter()
                    .zip(firsts)
                    .skip(1)
                    .all(|(it, &first)| self.get(it.next) == first)
        });
        let tried = self.builder.close();
        let answer = answer?;
        self.builder.splice(tried);
        Some(if stops_if { self.builder.not(answer) } else { answer })
    }

    /// Replays a block, but gives up at anything that would run and does more than calculate.
    fn calculate(&mut self, block: &[Instr]) -> bool {
        block.iter().all(|instr| {
            let is_harmless = match instr {
                Instr::Branch(it)
                    if let Some(truth) = self.builder.range(self.get(it.when)).truth() =>
                {
                    if truth { &it.then } else { &it.otherwise }.iter().all(Instr::only_calculates)
                }
                _ => instr.only_calculates(),
            };
            is_harmless.then(|| self.instr(instr)).is_some()
        })
    }

    /// A selection, moved inside what its two sides share: `x + 1` or `x + 2` is `x + (1 or 2)`.
    fn factored(&mut self, when: Term, then: Term, otherwise: Term) -> Term {
        let sides = [then, otherwise];
        if then == otherwise || self.builder.range(when).truth().is_some() {
            return self.builder.select(when, then, otherwise);
        }
        for side in sides {
            let Recipe::Compute(op, a, b) = self.builder.recipe(side) else { continue };
            for (shared, is_left) in [(a, true), (b, false)] {
                let [Some(x), Some(y)] = sides.map(|side| self.cofactor(side, op, shared, is_left))
                else {
                    continue;
                };
                let inner = if op == Op::Add || op == Op::Subtract {
                    self.builder.select(when, x, y)
                } else {
                    self.factored(when, x, y)
                };
                let (a, b) = if is_left { (shared, inner) } else { (inner, shared) };
                if !self.builder.range(a).apply(op, self.builder.range(b)).may_fail {
                    return self.builder.safe(op, a, b);
                }
            }
        }
        self.builder.select(when, then, otherwise)
    }

    /// What `op` must join with `shared` to give `side`, if that is plain to see.
    fn cofactor(&self, side: Term, op: Op, shared: Term, is_left: bool) -> Option<Term> {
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

    /// Rounding up, rounding to nearest and the remainder, by the one division that is fast.
    pub(super) fn by_plain_division(&mut self, op: Op, a: Term, b: Term) -> Option<Term> {
        let Term::Const(divisor @ 2..=1024) = b else { return None };
        if !op.divides() || !self.builder.range(a).lies_within(-(1 << 30), 1 << 30) {
            return None;
        }
        if op == Op::Remainder && divisor.count_ones() == 1 {
            return None;
        }
        let nudge = match op {
            Op::DivideUp => divisor - 1,
            Op::DivideNearest => divisor / 2,
            _ => 0,
        };
        let nudged = self.builder.safe(Op::Add, a, Term::Const(nudge));
        let quotient = self.builder.safe(Op::Divide, nudged, b);
        if op != Op::Remainder {
            return Some(quotient);
        }
        let whole = self.builder.safe(Op::Multiply, quotient, b);
        let remainder = self.builder.safe(Op::Subtract, a, whole);
        // These change nothing, but keep the range as narrow as it really is.
        let remainder = self.builder.safe(Op::Max, remainder, Term::ZERO);
        Some(self.builder.safe(Op::Min, remainder, Term::Const(divisor - 1)))
    }
}
