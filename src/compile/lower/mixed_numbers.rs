//! Emits arithmetic on fractions whose value is known only at run time, in 32-bit registers.
//!
//! A fraction is `whole + above / below`: `above` is the numerator, and `below` the denominator.
//! The whole part is split off only where the operands' known ranges say that a product might
//! overflow, so small fractions cost no more than a plain ratio.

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
    pub(super) fn checked(&mut self, op: Op, a: Term, b: Term, at: &Origin) -> Term {
        let site = self.site_in_fraction(at);
        self.builder.compute(op, a, b, Some(site))
    }

    /// The largest absolute value that it can have.
    pub(super) fn largest(&self, term: Term) -> i64 {
        let range = self.builder.range(term);
        i64::from(range.high).max(-i64::from(range.low))
    }

    /// The same number, with `above` from 0 to less than `below`.
    pub(super) fn proper(&mut self, Mixed { whole, above, below }: Mixed, at: &Origin) -> Mixed {
        let (carried, above) = match below {
            Term::ONE => (above, Term::ZERO),
            _ => (
                self.builder.safe(Op::Divide, above, below),
                self.builder.safe(Op::Remainder, above, below),
            ),
        };
        Mixed { whole: self.checked(Op::Add, whole, carried, at), above, below }
    }

    /// The numerator and denominator, with no whole part.
    pub(super) fn improper(
        &mut self,
        Mixed { whole, above, below }: Mixed,
        at: &Origin,
    ) -> [Term; 2] {
        let more = self.checked(Op::Multiply, whole, below, at);
        [self.checked(Op::Add, more, above, at), below]
    }

    /// Rounds to a whole number. `rounding` is the division that rounds the way that is wanted.
    pub(super) fn mixed_rounded(&mut self, number: Mixed, rounding: Op, at: &Origin) -> Term {
        let part = match number.below {
            Term::ONE => number.above,
            below => self.builder.safe(rounding, number.above, below),
        };
        self.checked(Op::Add, number.whole, part, at)
    }

    /// `left op right`, for any `op` but a power or a remainder.
    pub(super) fn mixed(&mut self, left: Mixed, op: Op, right: Mixed, at: &Origin) -> Mixed {
        match op {
            Op::Multiply => self.mixed_product(left, right, at),
            _ if op.divides() => {
                let ([above, below], site) = (self.improper(right, at), self.site(at));
                let (is_zero, is_negative) =
                    (self.builder.not(above), self.builder.safe(LESS, above, Term::ZERO));
                self.builder.check(is_zero, Fault::DivisionByZero, above, site);
                // Multiply by the reciprocal, with its sign moved up to keep `below` positive.
                let sign = self.builder.select(is_negative, Term::Const(-1), Term::ONE);
                let [above, below] =
                    [below, above].map(|term| self.builder.safe(Op::Multiply, term, sign));
                let below = self.builder.safe(Op::Max, below, Term::ONE);
                self.mixed_product(left, Mixed::over(above, below), at)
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
        let [for_right, for_left] = if left.below == right.below {
            [Term::ONE; 2]
        } else {
            reduced([left.below, right.below])
        };
        let is_sum = matches!(op, Op::Add | Op::Subtract);
        let [a, c] = [(left, for_left), (right, for_right)]
            .map(|(side, by)| self.largest(side.above) * self.largest(by));
        let fits = if is_sum { a + c } else { a.max(c) } <= LARGEST.into();
        let has_wholes = left.whole != Term::ZERO || right.whole != Term::ZERO;
        let is_split = !fits || has_wholes && !is_sum;
        if is_split {
            (left, right) = (self.proper(left, at), self.proper(right, at));
        }
        let (a, c) = (
            self.checked(Op::Multiply, left.above, for_left, at),
            self.checked(Op::Multiply, right.above, for_right, at),
        );
        let below = if let Op::Compare(_) = op {
            Term::ONE
        } else {
            self.checked(Op::Multiply, left.below, for_left, at)
        };
        let (above, whole) =
            (self.checked(op, a, c, at), self.checked(op, left.whole, right.whole, at));
        if is_sum || !is_split {
            return Mixed { whole: if is_sum { whole } else { Term::ZERO }, above, below };
        }
        // The whole parts decide, unless they are equal.
        let is_tie = self.builder.safe(EQUAL, left.whole, right.whole);
        if let Op::Compare(_) = op {
            return Mixed::over(self.builder.select(is_tie, above, whole), Term::ONE);
        }
        let is_left = self.builder.safe(EQUAL, whole, left.whole);
        let its_own = self.builder.select(is_left, a, c);
        Mixed { whole, above: self.builder.select(is_tie, above, its_own), below }
    }

    /// Multiplies directly if that must fit. Otherwise it adds up the four partial products of the
    /// whole and fractional parts.
    fn mixed_product(&mut self, left: Mixed, right: Mixed, at: &Origin) -> Mixed {
        let ([a, d], [c, b]) =
            (reduced([left.above, right.below]), reduced([right.above, left.below]));
        let has_wholes = left.whole != Term::ZERO || right.whole != Term::ZERO;
        if !has_wholes && self.largest(a) * self.largest(c) <= LARGEST.into() {
            return Mixed::over(
                self.checked(Op::Multiply, a, c, at),
                self.checked(Op::Multiply, b, d, at),
            );
        }
        let (left, right) = (self.proper(left, at), self.proper(right, at));
        let whole = self.checked(Op::Multiply, left.whole, right.whole, at);
        let mut product = Mixed { whole, above: Term::ZERO, below: Term::ONE };
        for (times, part) in [(left.whole, right), (right.whole, left)] {
            if times != Term::ZERO && part.above != Term::ZERO {
                let more = self.multiple(times, part, at);
                product = self.over_common_denominator(product, Op::Add, more, at);
            }
        }
        if left.above == Term::ZERO || right.above == Term::ZERO {
            return product;
        }
        let [above, below] = [(left.above, right.above), (left.below, right.below)]
            .map(|(a, b)| self.checked(Op::Multiply, a, b, at));
        self.over_common_denominator(product, Op::Add, Mixed::over(above, below), at)
    }

    /// A whole number times the fractional part of a proper mixed number.
    fn multiple(&mut self, times: Term, Mixed { above, below, .. }: Mixed, at: &Origin) -> Mixed {
        if self.largest(times) * self.largest(above) <= LARGEST.into() {
            return Mixed::over(self.checked(Op::Multiply, times, above, at), below);
        }
        let split = self.proper(Mixed::over(times, below), at);
        let (whole, rest) = (self.checked(Op::Multiply, split.whole, above, at), split.above);
        if self.largest(rest) * self.largest(above) <= LARGEST.into() {
            return Mixed { whole, above: self.checked(Op::Multiply, rest, above, at), below };
        }
        let divisor = self.builder.safe(Op::Max, above, Term::ONE);
        let most = self.builder.safe(Op::Divide, Term::Const(LARGEST), divisor);
        let fits = self.builder.safe(Op::Compare(Comparison::AtMost), rest, most);
        // A branch has one result, so the quotient and remainder travel as a pool of two totals.
        let parts = self.fork_with_hint(fits, true, &mut |this, fits| {
            let parts = match fits {
                true => [Term::ZERO, this.checked(Op::Multiply, rest, above, at)],
                false => this.long_product([rest, above], below, at),
            };
            Ok(Typed::Pool(parts.into(), Shows::Symbols, at.clone()))
        });
        let parts = parts.expect("both arms give two numbers");
        Mixed {
            whole: self.checked(Op::Add, whole, parts.parts()[0], at),
            above: parts.parts()[1],
            below,
        }
    }

    /// The quotient and remainder of a product divided by `below`, by doubling and adding, since
    /// the product itself may not fit. Both factors are from 0 to less than `below`.
    fn long_product(&mut self, mut factors: [Term; 2], below: Term, at: &Origin) -> [Term; 2] {
        factors.sort_by_key(|&factor| self.largest(factor));
        let ([multiplier, multiplicand], mut sum) = (factors, [Term::ZERO; 2]);
        for bit in (0..i64::BITS - self.largest(multiplier).leading_zeros()).rev() {
            sum = self.long_sum(sum, sum, below, at);
            let shifted = self.builder.safe(Op::Divide, multiplier, Term::Const(1 << bit));
            let is_set = self.builder.safe(Op::Remainder, shifted, Term::Const(2));
            let added = self.builder.select(is_set, multiplicand, Term::ZERO);
            sum = self.long_sum(sum, [Term::ZERO, added], below, at);
        }
        sum
    }

    /// Adds two `[quotient, remainder]` pairs. No intermediate remainder exceeds `below`.
    fn long_sum(&mut self, a: [Term; 2], b: [Term; 2], below: Term, at: &Origin) -> [Term; 2] {
        let room = self.checked(Op::Subtract, below, b[1], at);
        let over = self.checked(Op::Subtract, a[1], room, at);
        let is_short = self.builder.safe(LESS, over, Term::ZERO);
        let (back, carry) =
            (self.builder.select(is_short, below, Term::ZERO), self.builder.not(is_short));
        let quotient = self.checked(Op::Add, a[0], b[0], at);
        [self.checked(Op::Add, quotient, carry, at), self.checked(Op::Add, over, back, at)]
    }
}
