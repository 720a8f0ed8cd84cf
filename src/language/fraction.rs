//! Exact fractions, and what each operator does to them.

use std::fmt;

use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

use super::arithmetic::{Fault, Op, checked};

/// The most bits in the numerator and the denominator together.
const MOST_BITS: u64 = 4_096;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fraction(BigRational);

impl From<i32> for Fraction {
    fn from(whole: i32) -> Self {
        Fraction::new(whole.into(), 1)
    }
}

impl Fraction {
    /// `denom` is not 0.
    pub fn new(numer: i128, denom: i128) -> Self {
        Fraction(BigRational::new(numer.into(), denom.into()))
    }

    /// The numerator and the denominator, in lowest terms, if both are within the limit on values.
    pub fn parts(&self) -> Option<[i32; 2]> {
        Some([self.0.numer().to_i32().filter(|&it| it > i32::MIN)?, self.0.denom().to_i32()?])
    }

    pub fn whole(&self) -> Option<i32> {
        self.parts().filter(|[_, denom]| *denom == 1).map(|[numer, _]| numer)
    }

    pub fn real(&self) -> f64 {
        self.0.to_f64().unwrap_or(f64::NAN)
    }

    pub fn abs(&self) -> Self {
        Fraction(self.0.abs())
    }

    /// What is left over once it is rounded down.
    pub fn rest(&self) -> Self {
        Fraction(&self.0 - self.0.floor())
    }

    /// `rounding` is one of the three kinds of division.
    pub fn rounded(&self, rounding: Op) -> Result<i32, Fault> {
        let whole = match rounding {
            Op::DivideUp => self.0.ceil(),
            Op::DivideNearest => (&self.0 + Fraction::new(1, 2).0).floor(),
            _ => self.0.floor(),
        };
        checked(whole.to_i32().ok_or(Fault::Overflow)?.into())
    }

    /// Every kind of division is exact here, and a remainder is that of the whole parts.
    pub fn apply(&self, op: Op, other: &Fraction) -> Result<Fraction, Fault> {
        let (a, b) = (&self.0, &other.0);
        let result = Fraction(match op {
            Op::Remainder => {
                return op
                    .apply(self.rounded(Op::Divide)?, other.rounded(Op::Divide)?)
                    .map(Into::into);
            }
            Op::Compare(comparison) => return Ok(i32::from(comparison.holds(a, b)).into()),
            Op::Add => a + b,
            Op::Subtract => a - b,
            Op::Multiply => a * b,
            Op::Divide | Op::DivideUp | Op::DivideNearest if b.is_zero() => {
                return Err(Fault::DivisionByZero);
            }
            Op::Divide | Op::DivideUp | Op::DivideNearest => a / b,
            Op::Power => match other.whole() {
                Some(..0) => return Err(Fault::NegativePower),
                Some(power) if (self.bits() - 2) * power as u64 <= MOST_BITS => a.pow(power),
                _ => return Err(Fault::Inexact),
            },
            Op::Min => a.min(b).clone(),
            Op::Max => a.max(b).clone(),
            Op::SaturatingSub => a - a.min(b),
        });
        if result.bits() > MOST_BITS { Err(Fault::Inexact) } else { Ok(result) }
    }

    /// Approximates a fraction from 0 to 1 by one whose terms fit in an `i32`. No fraction with a
    /// denominator of up to 2^30 lies between the two, so both round alike when they are
    /// multiplied by a whole number of up to 2^29.
    pub fn shortened(&self) -> [i32; 2] {
        const MOST_DENOM: i64 = 1 << 30;
        if let Some(parts) = self.parts() {
            return parts;
        }
        // The convergents of its continued fraction, and then the first semiconvergent past the limit.
        let (mut before, mut last, mut rest) = ([1, 0], [0, 1], self.0.clone());
        loop {
            rest = rest.recip();
            let past_the_limit = (MOST_DENOM - before[1]) / last[1] + 1;
            let term = rest.to_integer().to_i64().unwrap_or(i64::MAX).min(past_the_limit);
            (before, last) = (last, [0, 1].map(|side| before[side] + term * last[side]));
            if last[1] > MOST_DENOM {
                return last.map(|it| it.min(i32::MAX.into()) as i32);
            }
            rest = rest.fract();
        }
    }

    fn bits(&self) -> u64 {
        self.0.numer().bits().max(1) + self.0.denom().bits()
    }

    /// The fewest decimal places that hold it, up to the nine that can be typed.
    pub fn places(&self) -> Option<u32> {
        (0..=9).find(|&places| (&self.0 * Fraction::new(10_i128.pow(places), 1).0).is_integer())
    }
}

/// As it would be typed.
impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(places @ 1..) = self.places() else {
            let (numer, denom) = (self.0.numer(), self.0.denom());
            return if self.0.is_integer() {
                write!(f, "{numer}")
            } else {
                write!(f, "100% * {numer} / {denom}")
            };
        };
        let (size, sign) = (self.0.abs(), if self.0.is_negative() { "-" } else { "" });
        let digits = (size.fract() * Fraction::new(10_i128.pow(places), 1).0).to_integer();
        write!(f, "{sign}{}.{digits:0>1$}", size.to_integer(), places as usize)
    }
}

pub fn common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_rounds_and_prints_on_both_sides_of_zero() {
        let roundings = [Op::Divide, Op::DivideNearest, Op::DivideUp];
        assert_eq!(roundings.map(|it| Fraction::new(-7, 2).rounded(it)), [Ok(-4), Ok(-3), Ok(-3)]);
        let shown =
            [(-1, 40), (3, 2), (4, 2), (1, 3)].map(|(a, b)| Fraction::new(a, b).to_string());
        assert_eq!(shown, ["-0.025", "1.5", "2", "100% * 1 / 3"]);
    }
}
