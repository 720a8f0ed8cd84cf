//! Splits each value that is too wide for 16 bits into two registers, its *limbs*, so that one
//! large purse does not force the SIMD engine to use 32 bits for everything.
//!
//! Selections and lookups work on the two limbs. So do sums, comparisons, `min`, `max` and division
//! by a small number, if they cannot fail. For anything else the limbs are combined into one
//! register, and the engine then notices if the value does not fit.

use super::builder::{Builder, Closed, EQUAL, LESS};
use super::dead_code::prune;
use super::program::{
    Branch, Carried, Choose, Code, Instr, Program, Reg, Repeat, Stage, State, Term,
};
use super::range::Range;
use crate::language::arithmetic::Op;

/// A value is *narrow* if it stays within plus or minus this, and otherwise *wide*.
pub const NARROW: i32 = i16::MAX as i32;
/// The weight of the high limb. The low one has room for a few sums before it must carry.
pub const BASE: i32 = 1 << 13;

/// `high * BASE + low`. A narrow value has a `high` of 0.
#[derive(Clone, Copy, PartialEq)]
struct Limbs {
    high: Term,
    low: Term,
}

impl From<Term> for Limbs {
    fn from(low: Term) -> Self {
        Limbs { high: Term::ZERO, low }
    }
}

fn is_narrow(range: Range) -> bool {
    range.lies_within(-NARROW, NARROW)
}

fn high_part(range: Range) -> Range {
    Range::new(range.low.div_euclid(BASE), range.high.div_euclid(BASE))
}

/// The program with its wide values split. A wide part of the state, or a wide reading, becomes
/// two: its low limb and then its high. `program` must be predicated, so have no `otherwise` arms.
pub fn in_limbs(program: &Program) -> Program {
    let (old, mut builder) = (&program.code, Builder::with_capacity(program.ranges.len()));
    builder.for_lanes = true;
    let limbs_of_reg = vec![Term::ZERO.into(); program.ranges.len()];
    let mut split = Splitter { program, builder, limbs_of_reg, is_in_a_loop: false };
    // An unbounded value that starts narrow usually stays so, and the engine checks for overflow.
    let is_wide = |(state, &start): (&State, &Term)| {
        let known = program.ranges[state.reg.index()];
        let is_bounded = known.lies_within(-NARROW * BASE, NARROW * BASE);
        !is_narrow(state.guess.unwrap_or(if is_bounded { known } else { program.range(start) }))
    };
    let are_wide: Vec<bool> = old.state.iter().zip(&old.opening.results).map(is_wide).collect();
    let mut state = Vec::new();
    for (own, &is_wide) in old.state.iter().zip(&are_wide) {
        let regs = split.declare(own.reg, is_wide);
        let guesses = if is_wide { [None, own.guess.map(high_part)] } else { [own.guess, None] };
        let limb = |(reg, guess)| State { reg, guess, ..*own };
        state.extend(regs.into_iter().zip(guesses).map(limb));
    }
    let [opening, day, next_cycle] =
        old.transitions().map(|stage| split.stage(stage, |index, _| are_wide[index]));
    let reading = |stage| split.stage(stage, |_, limbs| limbs.high != Term::ZERO);
    let readings = old.readings.iter().map(reading).collect();
    let code = Code { state, opening, day, next_cycle, readings, ..*old };
    let mut split = program.with_code(code, split.builder.ranges);
    prune(&mut split);
    split
}

struct Splitter<'a> {
    program: &'a Program,
    builder: Builder,
    /// What each old register has become.
    limbs_of_reg: Vec<Limbs>,
    is_in_a_loop: bool,
}

impl Splitter<'_> {
    /// New registers for one that the state or a loop carries.
    fn declare(&mut self, old: Reg, is_wide: bool) -> Vec<Reg> {
        let range = self.program.ranges[old.index()];
        let ranges =
            if is_wide { vec![Range::new(0, BASE - 1), high_part(range)] } else { vec![range] };
        let regs: Vec<Reg> = ranges.into_iter().map(|range| self.builder.fresh(range)).collect();
        let high = regs.get(1).map_or(Term::ZERO, |&reg| Term::Reg(reg));
        self.limbs_of_reg[old.index()] = Limbs { high, low: Term::Reg(regs[0]) };
        regs
    }

    /// The values for the registers that `declare` made: one, or the low limb and the high.
    fn parts(&mut self, old: Term, is_wide: bool) -> Vec<Term> {
        if !is_wide {
            return vec![self.get_combined(old)];
        }
        let limbs = self.get(old);
        let Limbs { high, low } = self.normalised(limbs);
        vec![low, high]
    }

    fn stage(&mut self, stage: &Stage, is_wide: impl Fn(usize, Limbs) -> bool) -> Stage {
        self.builder.open();
        stage.body.iter().for_each(|instr| self.instr(instr));
        let mut results = Vec::new();
        for (index, &result) in stage.results.iter().enumerate() {
            let is_wide = is_wide(index, self.get(result));
            results.extend(self.parts(result, is_wide));
        }
        Stage { body: self.builder.close().instrs, results }
    }

    fn get(&mut self, old: Term) -> Limbs {
        match old {
            Term::Reg(reg) => self.limbs_of_reg[reg.index()],
            Term::Const(number) if number.abs() <= NARROW => old.into(),
            Term::Const(_) => self.normalised(old.into()),
        }
    }

    /// Propagates the carry, so that the low limb is in `0..BASE`.
    fn normalised(&mut self, Limbs { high, low }: Limbs) -> Limbs {
        if self.builder.range(low).lies_within(0, BASE - 1) {
            return Limbs { high, low };
        }
        let [carry, low] =
            [Op::Divide, Op::Remainder].map(|op| self.builder.safe(op, low, Term::Const(BASE)));
        Limbs { high: self.builder.safe(Op::Add, high, carry), low }
    }

    fn get_combined(&mut self, old: Term) -> Term {
        let limbs = self.get(old);
        self.combined(limbs)
    }

    fn combined(&mut self, limbs: Limbs) -> Term {
        if limbs.high == Term::ZERO {
            return limbs.low;
        }
        let Limbs { high, low } = self.normalised(limbs);
        let scaled = self.builder.safe(Op::Multiply, high, Term::Const(BASE));
        self.builder.safe(Op::Add, scaled, low)
    }

    /// A term that is 0 just where the old one is.
    fn truth(&mut self, old: Term) -> Term {
        let limbs = self.get(old);
        if limbs.high == Term::ZERO { limbs.low } else { self.is_nonzero(limbs) }
    }

    fn is_nonzero(&mut self, limbs: Limbs) -> Term {
        let Limbs { high, low } = self.normalised(limbs);
        self.builder.select(high, Term::ONE, low)
    }

    /// Adds or subtracts limb by limb, carrying first only if the low limbs might not fit.
    fn sum(&mut self, op: Op, mut a: Limbs, mut b: Limbs) -> Limbs {
        let fits = |this: &Self, a: Limbs, b: Limbs| {
            is_narrow(this.builder.range(a.low).apply(op, this.builder.range(b.low)).range)
        };
        if !fits(self, a, b) {
            a = self.normalised(a);
        }
        if !fits(self, a, b) {
            b = self.normalised(b);
        }
        Limbs {
            high: self.builder.safe(op, a.high, b.high),
            low: self.builder.safe(op, a.low, b.low),
        }
    }

    fn select(&mut self, when: Term, a: Limbs, b: Limbs) -> Limbs {
        Limbs {
            high: self.builder.select(when, a.high, b.high),
            low: self.builder.select(when, a.low, b.low),
        }
    }

    /// Long division, rounded down. None unless the divisor is small and positive.
    fn quotient(&mut self, dividend: Limbs, divisor: Limbs) -> Option<Limbs> {
        /// Its square and a low limb together fit in 16 bits.
        const MOST: i32 = 156;
        let by = divisor.low;
        if divisor.high != Term::ZERO || !self.builder.range(by).lies_within(1, MOST) {
            return None;
        }
        let (Limbs { high, low }, most) = (self.normalised(dividend), self.builder.range(by).high);
        let builder = &mut self.builder;
        let [(high, rest), (per_base, spare)] = [high, Term::Const(BASE)].map(|number| {
            let quotient = builder.safe(Op::Divide, number, by);
            let whole = builder.safe(Op::Multiply, quotient, by);
            let remainder = builder.safe(Op::Subtract, number, whole);
            (quotient, builder.clamp(remainder, 0, most - 1))
        });
        // `rest * BASE + low` would not fit, so its multiples of the divisor are taken out first.
        let [taken_out, left] = [per_base, spare].map(|it| builder.safe(Op::Multiply, rest, it));
        let left = builder.safe(Op::Add, left, low);
        let more = builder.safe(Op::Divide, left, by);
        let low = builder.safe(Op::Add, taken_out, more);
        Some(Limbs { high, low: builder.clamp(low, 0, BASE - 1) })
    }

    /// `a op b` without combining the limbs. None if it cannot be done that way.
    fn on_limbs(&mut self, op: Op, a: Limbs, b: Limbs) -> Option<Limbs> {
        match op {
            Op::Add => return Some(self.sum(op, a, b)),
            Op::Divide => return self.quotient(a, b),
            _ => {}
        }
        let difference = self.sum(Op::Subtract, a, b);
        let sign = self.normalised(difference).high;
        let is_less = self.builder.safe(LESS, sign, Term::ZERO);
        Some(match op {
            Op::Subtract => difference,
            Op::SaturatingSub => self.select(is_less, Term::ZERO.into(), difference),
            Op::Min => self.select(is_less, a, b),
            Op::Max => self.select(is_less, b, a),
            LESS => is_less.into(),
            EQUAL => {
                let differs = self.is_nonzero(difference);
                self.builder.not(differs).into()
            }
            _ => return None,
        })
    }

    fn set(&mut self, old: Reg, new: Limbs) {
        self.limbs_of_reg[old.index()] = new;
        // What is known to be small goes back into one register.
        let range = self.program.ranges[old.index()];
        if new.high != Term::ZERO && range.lies_within(-2 * BASE, 2 * BASE) {
            let whole = self.get_combined(Term::Reg(old));
            self.limbs_of_reg[old.index()] =
                self.builder.clamp(whole, range.low, range.high).into();
        }
    }

    fn instr(&mut self, instr: &Instr) {
        match *instr {
            Instr::Compute { to, op, a, b, risk } => {
                let (left, right) = (self.get(a), self.get(b));
                let is_wide = risk.is_none() && [left.high, right.high] != [Term::ZERO; 2];
                let result = is_wide.then(|| self.on_limbs(op, left, right)).flatten();
                let result = result.unwrap_or_else(|| {
                    let (a, b) = (self.get_combined(a), self.get_combined(b));
                    self.builder.compute(op, a, b, risk).into()
                });
                self.set(to, result);
            }
            Instr::Select { to, when, then, otherwise } => {
                let (when, then, otherwise) =
                    (self.truth(when), self.get(then), self.get(otherwise));
                let result = self.select(when, then, otherwise);
                self.set(to, result);
            }
            Instr::Lookup { to, index, ref table } => {
                let (index, is_wide) =
                    (self.get_combined(index), table.iter().any(|entry| entry.abs() > NARROW));
                let mut limb = |part: &dyn Fn(i32) -> i32| {
                    self.builder.look_up(index, &table.iter().map(|&entry| part(entry)).collect())
                };
                let result = match is_wide {
                    true => Limbs {
                        high: limb(&|entry| entry.div_euclid(BASE)),
                        low: limb(&|entry| entry.rem_euclid(BASE)),
                    },
                    false => limb(&|entry| entry).into(),
                };
                self.set(to, result);
            }
            Instr::Roll(ref roll) => {
                let dice = roll.dice.map(|&number| self.get_combined(number));
                self.limbs_of_reg[roll.to.index()] =
                    self.builder.roll(roll.key, dice, roll.site).into();
            }
            Instr::Pool(ref pool) => {
                let (count, symbols) =
                    (self.get_combined(pool.count), pool.totals.iter().map(|&(symbol, _)| symbol));
                let totals = self.builder.pool(pool.key, count, &pool.die, symbols, pool.site);
                for ((_, to), total) in pool.totals.iter().zip(totals) {
                    self.limbs_of_reg[to.index()] = total.into();
                }
            }
            Instr::Check { fails, fault, site, .. } => {
                // The quoted number is dropped, as the SIMD engine does not word failures.
                let fails = self.truth(fails);
                self.builder.check(fails, fault, Term::ZERO, site);
            }
            Instr::Branch(ref branch) => self.branch(branch),
            Instr::Repeat(ref repeat) => self.repeat(repeat),
            Instr::Note { event, before, after } => {
                let (before, after) = (self.get(before), self.get(after));
                if [before.high, after.high] == [Term::ZERO; 2] {
                    return self.builder.note(event, before.low, after.low);
                }
                let change = self.sum(Op::Subtract, after, before);
                let change = self.combined(change);
                self.builder.note(event, Term::ZERO, change);
            }
            Instr::Choose(ref choose) => self.choose(choose),
        }
    }

    fn choose(&mut self, choose: &Choose) {
        let limbs_of = |&term: &Term| {
            let limbs = self.get(term);
            let limbs = if limbs.high == Term::ZERO { limbs } else { self.normalised(limbs) };
            (limbs.low, limbs.high)
        };
        let (lows, highs): (Vec<Term>, Vec<Term>) = choose.observed.iter().map(limbs_of).unzip();
        let allowed = choose.allowed.iter().map(|&may| self.truth(may)).collect();
        let (active, to) = (self.truth(choose.active), self.declare(choose.to, false)[0]);
        let observed = [lows, highs].concat();
        let split = Choose { to, observed, is_in_limbs: true, allowed, active, ..*choose };
        self.builder.push(Instr::Choose(Box::new(split)));
    }

    fn branch(&mut self, branch: &Branch) {
        let when = self.truth(branch.when);
        self.builder.open();
        branch.then.iter().for_each(|instr| self.instr(instr));
        let mut thens = Vec::new();
        for join in &branch.joins {
            let then = self.get(join.then);
            // A loop normalises after each pass. Doing it in the arm spares those who skip it.
            let must_carry = self.is_in_a_loop && then.high != Term::ZERO;
            thens.push(if must_carry { self.normalised(then) } else { then });
        }
        let body = self.builder.close();
        let mut pairs = Vec::new();
        for (join, then) in branch.joins.iter().zip(thens) {
            let otherwise = self.get(join.otherwise);
            pairs.extend([(then.high, otherwise.high), (then.low, otherwise.low)]);
        }
        let results = self.builder.branch(when, false, [body, Closed::default()], &pairs);
        for (join, &[high, low]) in branch.joins.iter().zip(results.as_chunks().0) {
            self.set(join.to, Limbs { high, low });
        }
    }

    fn repeat(&mut self, repeat: &Repeat) {
        // The condition is never split, as it counts passes and `limits::PASSES` is narrow.
        let starts_wide = |(_, first)| self.get(first).high != Term::ZERO;
        let are_wide: Vec<bool> = repeat.first_moves().map(starts_wide).collect();
        let all = || repeat.carried.iter().zip(are_wide.iter().copied());
        let firsts: Vec<Term> =
            all().flat_map(|(carried, is_wide)| self.parts(carried.first, is_wide)).collect();
        let regs: Vec<Reg> =
            all().flat_map(|(carried, is_wide)| self.declare(carried.reg, is_wide)).collect();
        self.builder.open();
        let was_in_a_loop = std::mem::replace(&mut self.is_in_a_loop, true);
        repeat.body.iter().for_each(|instr| self.instr(instr));
        self.is_in_a_loop = was_in_a_loop;
        let nexts: Vec<Term> =
            all().flat_map(|(carried, is_wide)| self.parts(carried.next, is_wide)).collect();
        let carried = regs.into_iter().zip(firsts).zip(nexts);
        let carried = carried.map(|((reg, first), next)| Carried { reg, first, next }).collect();
        let body = self.builder.close().instrs;
        self.builder.push(Instr::Repeat(Box::new(Repeat { carried, body })));
    }
}
