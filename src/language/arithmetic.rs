//! What each operator means. Constant folding and every engine take their answers from here.

use serde::{Deserialize, Serialize};

/// The largest value; the smallest is its negative.
pub const LARGEST: i32 = i32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    pub fn sign(self) -> &'static str {
        match self {
            Comparison::Equal => "==",
            Comparison::Unequal => "!=",
            Comparison::Less => "<",
            Comparison::AtMost => "<=",
            Comparison::Greater => ">",
            Comparison::AtLeast => ">=",
        }
    }

    pub fn opposite(self) -> Self {
        match self {
            Comparison::Equal => Comparison::Unequal,
            Comparison::Unequal => Comparison::Equal,
            Comparison::Less => Comparison::AtLeast,
            Comparison::AtMost => Comparison::Greater,
            Comparison::Greater => Comparison::AtMost,
            Comparison::AtLeast => Comparison::Less,
        }
    }

    /// The comparison that means the same when its operands are swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Comparison::Equal | Comparison::Unequal => self,
            Comparison::Less => Comparison::Greater,
            Comparison::AtMost => Comparison::AtLeast,
            Comparison::Greater => Comparison::Less,
            Comparison::AtLeast => Comparison::AtMost,
        }
    }

    pub fn holds<T: PartialOrd>(self, a: T, b: T) -> bool {
        match self {
            Comparison::Equal => a == b,
            Comparison::Unequal => a != b,
            Comparison::Less => a < b,
            Comparison::AtMost => a <= b,
            Comparison::Greater => a > b,
            Comparison::AtLeast => a >= b,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    DivideUp,
    /// Halves round up.
    DivideNearest,
    Remainder,
    Power,
    Min,
    Max,
    /// `a - min(a, b)`. It has no syntax: the compiler uses it to see that this is never negative.
    SaturatingSub,
    Compare(Comparison),
}

/// Why a trajectory cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    Overflow,
    DivisionByZero,
    NegativePower,
    DiceCount,
    DieSize,
    DieBound,
    KeptCount,
    OffTable,
    Passes,
    Statements,
    Inexact,
}

impl Fault {
    /// What went wrong and what to try, given the number at fault.
    pub fn explain(self, number: i32) -> (String, &'static str) {
        let number = super::text::grouped(number);
        match self {
            Fault::Overflow => (
                "a number grows past the limit of ±2,147,483,647".into(),
                "use smaller units, or hold the number down with `min(…)`",
            ),
            Fault::DivisionByZero => {
                ("a number is divided by zero".into(), "guard it: `if(n == 0, 0, x / n)`")
            }
            Fault::NegativePower => (
                format!("`pow` is given the negative power {number}"),
                "divide by the positive power instead",
            ),
            Fault::DiceCount => (
                format!("{number} dice are rolled, and a roll takes 0 to 1,000"),
                "keep the count in range, as in `(clamp(n, 0, 1000))d6`",
            ),
            Fault::DieSize => (
                format!("a die has {number} sides, and a die takes 1 to 1,000,000"),
                "keep the size in range, as in `d(max(size, 1))`",
            ),
            Fault::DieBound => (
                format!("a die's `min` or `max` is {number}, and they take 0 to 1,000,000"),
                "keep it in range, as in `2d6min(max(n, 0))`",
            ),
            Fault::KeptCount => (
                format!("{number} dice are kept or dropped"),
                "keep the number from going below 0, as in `kh(max(n, 0))`",
            ),
            Fault::OffTable => (
                format!("a roll of {number} lands on no row of its table"),
                "add a row for it; `..0` and `7+` are open at one end, and a row may be empty",
            ),
            Fault::Passes => (
                format!("`repeat` asks for {number} passes, and the limit is 1,000"),
                "cap it with `min(…, 1000)`",
            ),
            Fault::Inexact => (
                "a fraction has too many digits to be held exactly".into(),
                "round a part of it with `round(…)`, or use fewer decimals; a power must be whole",
            ),
            Fault::Statements => (
                "one day runs more than the limit of 1,000,000 statements".into(),
                "use fewer passes in the `repeat` blocks that lie inside one another",
            ),
        }
    }
}

pub fn checked(wide: i64) -> Result<i32, Fault> {
    if wide.abs() <= i64::from(LARGEST) { Ok(wide as i32) } else { Err(Fault::Overflow) }
}

fn divide_down(a: i64, b: i64) -> i64 {
    if b < 0 { (-a).div_euclid(-b) } else { a.div_euclid(b) }
}

impl Op {
    pub fn divides(self) -> bool {
        matches!(self, Op::Divide | Op::DivideUp | Op::DivideNearest | Op::Remainder)
    }

    #[inline]
    pub fn apply(self, a: i32, b: i32) -> Result<i32, Fault> {
        checked(self.apply_wide(a.into(), b.into())?)
    }

    /// The result before it is held to the limit on values.
    #[inline]
    pub fn apply_wide(self, a: i64, b: i64) -> Result<i64, Fault> {
        Ok(match self {
            _ if b == 0 && self.divides() => return Err(Fault::DivisionByZero),
            Op::Add => a + b,
            Op::Subtract => a - b,
            Op::Multiply => a * b,
            Op::Divide => divide_down(a, b),
            Op::DivideUp => -divide_down(-a, b),
            Op::DivideNearest => divide_down(2 * a + b, 2 * b),
            Op::Remainder => a - b * divide_down(a, b),
            Op::Power => {
                let power = u32::try_from(b).map_err(|_| Fault::NegativePower)?;
                a.saturating_pow(power).max(-i64::MAX)
            }
            Op::Min => a.min(b),
            Op::Max => a.max(b),
            Op::SaturatingSub => (a - b).max(0),
            Op::Compare(comparison) => comparison.holds(a, b).into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotients_round_as_the_true_quotient_does() {
        for a in -20..=20 {
            for b in (-7..=7).filter(|&b| b != 0) {
                let quotient = f64::from(a) / f64::from(b);
                assert_eq!(Op::Divide.apply(a, b), Ok(quotient.floor() as i32));
                assert_eq!(Op::DivideUp.apply(a, b), Ok(quotient.ceil() as i32));
                assert_eq!(Op::DivideNearest.apply(a, b), Ok((quotient + 0.5).floor() as i32));
                assert_eq!(Op::Remainder.apply(a, b), Ok(a - b * quotient.floor() as i32));
            }
        }
    }

    #[test]
    fn nothing_wraps() {
        assert_eq!(Op::Add.apply(LARGEST, 1), Err(Fault::Overflow));
        assert_eq!(Op::Subtract.apply(-LARGEST, 1), Err(Fault::Overflow));
        assert_eq!(Op::Power.apply(-2, 1001), Err(Fault::Overflow));
        assert_eq!(Op::Power.apply(-1, LARGEST), Ok(-1));
    }
}
