//! Emits arithmetic on fractions whose value is known only at run time, in 32-bit registers.
//!
//! A fraction is `whole + numer / denom`, a mixed number. The whole part is mostly left at 0, and
//! split off where the operands' known ranges say that a product might overflow, so small
//! fractions cost no more than a plain ratio.

use super::context::Lowering;
use super::typed::{Mixed, Typed};
use crate::compile::builder::{EQUAL, LESS};
use crate::compile::program::Term;
use crate::language::arithmetic::{Comparison, Fault, LARGEST, Op};
use crate::language::fraction::common_divisor;
use crate::language::origin::Origin;
use crate::model::game::Shows;

/// Divides two constants by their common factor. Any other pair is returned as it is.
pub fn reduced([a, b]: [Term; 2]) -> [Term; 2] {
    let (Term::Const(a), Term::Const(b)) = (a, b) else { return [a, b] };
    let factor = common_divisor(a.unsigned_abs(), b.unsigned_abs()).max(1) as i32;
    [a / factor, b / factor].map(Term::Const)
}

impl Lowering<'_> {
    /// An operation that may overflow. The error then says that a fraction was the cause.
    pub(super) fn fraction_op(&mut self, op: Op, a: Term, b: Term, at: &Origin) -> Term {
        let site = self.site_in_fraction(at);
        self.builder.compute(op, a, b, Some(site))
    }

    /// The largest absolute value that it can have.
    pub(super) fn largest_abs(&self, term: Term) -> i64 {
        let range = self.builder.range(term);
        i64::from(range.high).max(-i64::from(range.low))
    }

    /// The same number, with `numer` from 0 to less than `denom`.
    pub(super) fn proper(&mut self, Mixed { whole, numer, denom }: Mixed, at: &Origin) -> Mixed {
        let [carried, numer] = match denom {
            Term::ONE => [numer, Term::ZERO],
            _ => [Op::Divide, Op::Remainder].map(|op| self.builder.safe(op, numer, denom)),
        };
        Mixed { whole: self.fraction_op(Op::Add, whole, carried, at), numer, denom }
    }

    /// The numerator and denominator, with no whole part.
    pub(super) fn improper(&mut self, number: Mixed, at: &Origin) -> [Term; 2] {
        let Mixed { whole, numer, denom } = number;
        let more = self.fraction_op(Op::Multiply, whole, denom, at);
        [self.fraction_op(Op::Add, more, numer, at), denom]
    }

    /// Rounds to a whole number. `rounding` is the division that rounds the way that is wanted.
    pub(super) fn mixed_rounded(&mut self, number: Mixed, rounding: Op, at: &Origin) -> Term {
        let part = match number.denom {
            Term::ONE => number.numer,
            denom => self.builder.safe(rounding, number.numer, denom),
        };
        self.fraction_op(Op::Add, number.whole, part, at)
    }

    /// `left op right`, for any `op` but a power or a remainder.
    pub(super) fn mixed_op(&mut self, left: Mixed, op: Op, right: Mixed, at: &Origin) -> Mixed {
        match op {
            Op::Multiply => self.mixed_product(left, right, at),
            _ if op.divides() => {
                let ([numer, denom], site) = (self.improper(right, at), self.site(at));
                let (is_zero, is_negative) =
                    (self.builder.not(numer), self.builder.safe(LESS, numer, Term::ZERO));
                self.builder.check(is_zero, Fault::DivisionByZero, numer, site);
                // Multiply by the reciprocal, with its sign moved up to keep `denom` positive.
                let sign = self.builder.select(is_negative, Term::Const(-1), Term::ONE);
                let [numer, denom] =
                    [denom, numer].map(|term| self.builder.safe(Op::Multiply, term, sign));
                let denom = self.builder.safe(Op::Max, denom, Term::ONE);
                self.mixed_product(left, Mixed::over(numer, denom), at)
            }
            _ => self.over_common_denominator(left, op, right, at),
        }
    }

    /// Adds, subtracts, compares, or takes the min or max, over a common denominator.
    fn over_common_denominator(
        &mut self,
        mut left: Mixed,
        op: Op,
        mut right: Mixed,
        at: &Origin,
    ) -> Mixed {
        let denoms = [left.denom, right.denom];
        let [for_right, for_left] =
            if denoms[0] == denoms[1] { [Term::ONE; 2] } else { reduced(denoms) };
        let is_sum = matches!(op, Op::Add | Op::Subtract);
        let [a, c] = [(left, for_left), (right, for_right)]
            .map(|(side, by)| self.largest_abs(side.numer) * self.largest_abs(by));
        let fits = if is_sum { a + c } else { a.max(c) } <= LARGEST.into();
        let has_wholes = left.whole != Term::ZERO || right.whole != Term::ZERO;
        let is_split = !fits || has_wholes && !is_sum;
        if is_split {
            (left, right) = (self.proper(left, at), self.proper(right, at));
        }
        let a = self.fraction_op(Op::Multiply, left.numer, for_left, at);
        let c = self.fraction_op(Op::Multiply, right.numer, for_right, at);
        let denom = if let Op::Compare(_) = op {
            Term::ONE
        } else {
            self.fraction_op(Op::Multiply, left.denom, for_left, at)
        };
        let (numer, whole) =
            (self.fraction_op(op, a, c, at), self.fraction_op(op, left.whole, right.whole, at));
        if is_sum || !is_split {
            return Mixed { whole: if is_sum { whole } else { Term::ZERO }, numer, denom };
        }
        // The whole parts decide, unless they are equal.
        let is_tie = self.builder.safe(EQUAL, left.whole, right.whole);
        if let Op::Compare(_) = op {
            return Mixed::over(self.builder.select(is_tie, numer, whole), Term::ONE);
        }
        let is_left = self.builder.safe(EQUAL, whole, left.whole);
        let its_own = self.builder.select(is_left, a, c);
        Mixed { whole, numer: self.builder.select(is_tie, numer, its_own), denom }
    }

    /// Multiplies directly if that must fit. Otherwise it adds up the four partial products of the
    /// whole and fractional parts.
    fn mixed_product(&mut self, left: Mixed, right: Mixed, at: &Origin) -> Mixed {
        let ([a, d], [c, b]) =
            (reduced([left.numer, right.denom]), reduced([right.numer, left.denom]));
        let has_wholes = left.whole != Term::ZERO || right.whole != Term::ZERO;
        if !has_wholes && self.largest_abs(a) * self.largest_abs(c) <= LARGEST.into() {
            let numer = self.fraction_op(Op::Multiply, a, c, at);
            return Mixed::over(numer, self.fraction_op(Op::Multiply, b, d, at));
        }
        let (left, right) = (self.proper(left, at), self.proper(right, at));
        let whole = self.fraction_op(Op::Multiply, left.whole, right.whole, at);
        let mut product = Mixed { whole, numer: Term::ZERO, denom: Term::ONE };
        for (times, part) in [(left.whole, right), (right.whole, left)] {
            if times != Term::ZERO && part.numer != Term::ZERO {
                let more = self.multiple(times, part, at);
                product = self.over_common_denominator(product, Op::Add, more, at);
            }
        }
        if left.numer == Term::ZERO || right.numer == Term::ZERO {
            return product;
        }
        let [numer, denom] = [(left.numer, right.numer), (left.denom, right.denom)]
            .map(|(a, b)| self.fraction_op(Op::Multiply, a, b, at));
        self.over_common_denominator(product, Op::Add, Mixed::over(numer, denom), at)
    }

    /// A whole number times the fractional part of a proper mixed number.
    fn multiple(&mut self, times: Term, Mixed { numer, denom, .. }: Mixed, at: &Origin) -> Mixed {
        if self.largest_abs(times) * self.largest_abs(numer) <= LARGEST.into() {
            return Mixed::over(self.fraction_op(Op::Multiply, times, numer, at), denom);
        }
        let split = self.proper(Mixed::over(times, denom), at);
        let (whole, rest) = (self.fraction_op(Op::Multiply, split.whole, numer, at), split.numer);
        if self.largest_abs(rest) * self.largest_abs(numer) <= LARGEST.into() {
            return Mixed { whole, numer: self.fraction_op(Op::Multiply, rest, numer, at), denom };
        }
        let divisor = self.builder.safe(Op::Max, numer, Term::ONE);
        let most = self.builder.safe(Op::Divide, Term::Const(LARGEST), divisor);
        let fits = self.builder.safe(Op::Compare(Comparison::AtMost), rest, most);
        // `fork` gives one outcome, so the quotient and remainder travel as a pool of two totals.
        let parts = self.fork_with_hint(fits, true, &mut |this, fits| {
            let parts = match fits {
                true => [Term::ZERO, this.fraction_op(Op::Multiply, rest, numer, at)],
                false => this.long_product([rest, numer], denom, at),
            };
            Ok(Typed::Pool(parts.into(), Shows::Symbols, at.clone()))
        });
        let outcome = parts.expect("both arms give two numbers");
        let [quotient, numer] = [0, 1].map(|part| outcome.parts()[part]);
        Mixed { whole: self.fraction_op(Op::Add, whole, quotient, at), numer, denom }
    }

    /// The quotient and remainder of a product divided by `denom`, by doubling and adding, since
    /// the product itself may not fit. Both factors are from 0 to less than `denom`.
    fn long_product(&mut self, mut factors: [Term; 2], denom: Term, at: &Origin) -> [Term; 2] {
        factors.sort_by_key(|&factor| self.largest_abs(factor));
        let ([multiplier, multiplicand], mut sum) = (factors, [Term::ZERO; 2]);
        for bit in (0..i64::BITS - self.largest_abs(multiplier).leading_zeros()).rev() {
            sum = self.long_sum(sum, sum, denom, at);
            let shifted = self.builder.safe(Op::Divide, multiplier, Term::Const(1 << bit));
            let is_set = self.builder.safe(Op::Remainder, shifted, Term::Const(2));
            let added = self.builder.select(is_set, multiplicand, Term::ZERO);
            sum = self.long_sum(sum, [Term::ZERO, added], denom, at);
        }
        sum
    }

    /// Adds two `[quotient, remainder]` pairs. No intermediate remainder exceeds `denom`.
    fn long_sum(&mut self, a: [Term; 2], b: [Term; 2], denom: Term, at: &Origin) -> [Term; 2] {
        let room = self.fraction_op(Op::Subtract, denom, b[1], at);
        let over = self.fraction_op(Op::Subtract, a[1], room, at);
        let is_short = self.builder.safe(LESS, over, Term::ZERO);
        let (back, carry) =
            (self.builder.select(is_short, denom, Term::ZERO), self.builder.not(is_short));
        let quotient = self.fraction_op(Op::Add, a[0], b[0], at);
        [self.fraction_op(Op::Add, quotient, carry, at), self.fraction_op(Op::Add, over, back, at)]
    }
}
