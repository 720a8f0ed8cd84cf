//! What the reference's expressions give: numbers, fractions and pools.

use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use super::numbers::{operate, within_limit};
use crate::language::arithmetic::{Fault, Op};
use crate::language::fraction::Fraction;
use crate::model::game::tree::PoolQuery;

#[derive(Clone)]
pub enum Amount {
    Number(i64),
    Fraction(BigRational),
    /// By symbol.
    Symbols(Vec<i64>),
    Dice(Vec<i64>),
}

pub fn whole(number: i64) -> BigRational {
    BigRational::from_integer(number.into())
}

impl Amount {
    pub fn of(written: &Fraction) -> Self {
        let [above, below] = written.parts().expect("no test writes a longer one");
        Amount::Fraction(whole(above.into()) / whole(below.into()))
    }

    pub fn exact(&self) -> BigRational {
        match self {
            Amount::Number(number) => whole(*number),
            Amount::Fraction(fraction) => fraction.clone(),
            Amount::Symbols(_) | Amount::Dice(_) => {
                unreachable!("a pool used as a number is refused")
            }
        }
    }

    pub fn rounded(&self, rounding: Op) -> Result<i64, Fault> {
        let rounded = match (self, rounding) {
            (Amount::Number(number), _) => return Ok(*number),
            (_, Op::DivideUp) => self.exact().ceil(),
            (_, Op::DivideNearest) => (self.exact() + whole(1) / whole(2)).floor(),
            _ => self.exact().floor(),
        };
        within_limit(rounded.to_i64().ok_or(Fault::Overflow)?)
    }

    pub fn stored(self) -> Result<Self, Fault> {
        if let Amount::Fraction(_) = self {
            self.rounded(Op::Divide).map(Amount::Number)
        } else {
            Ok(self)
        }
    }

    /// 0 serves as the empty pool.
    pub fn symbol(&self, symbol: usize) -> i64 {
        if let Amount::Symbols(totals) = self { totals[symbol] } else { 0 }
    }

    fn dice(&self) -> Vec<i64> {
        if let Amount::Dice(faces) = self { faces.clone() } else { Vec::new() }
    }

    pub fn combined(&self, op: Op, other: &Amount, is_exact: bool) -> Result<Amount, Fault> {
        let outgrows = op == Op::Multiply || op.divides() && op != Op::Remainder;
        match (self, other) {
            (Amount::Number(a), Amount::Number(b)) if !(is_exact && outgrows) => {
                operate(*a, op, *b).map(Amount::Number)
            }
            (Amount::Symbols(totals), _) | (_, Amount::Symbols(totals)) => (0..totals.len())
                .map(|symbol| operate(self.symbol(symbol), op, other.symbol(symbol)))
                .collect::<Result<_, _>>()
                .map(Amount::Symbols),
            (Amount::Dice(_), _) | (_, Amount::Dice(_)) => {
                Ok(Amount::Dice([self.dice(), other.dice()].concat()))
            }
            _ => {
                let (a, b) = (self.exact(), other.exact());
                Ok(Amount::Fraction(match op {
                    Op::Compare(how) => return Ok(Amount::Number(how.holds(a, b).into())),
                    Op::Add => a + b,
                    Op::Subtract => a - b,
                    Op::Multiply => a * b,
                    Op::Min => a.min(b),
                    Op::Max => a.max(b),
                    Op::Power => a.pow(other.rounded(Op::Divide)? as i32),
                    Op::Remainder => {
                        whole(operate(self.rounded(Op::Divide)?, op, other.rounded(Op::Divide)?)?)
                    }
                    _ if b.is_zero() => return Err(Fault::DivisionByZero),
                    _ => a / b,
                }))
            }
        }
    }

    pub fn tally(&self, tally: PoolQuery, asked: i64) -> Result<i64, Fault> {
        let mut faces = self.dice();
        faces.sort_unstable();
        let count = |wanted: &dyn Fn(i64) -> bool| {
            faces.iter().filter(|&&face| wanted(face)).count() as i64
        };
        let kept = || usize::try_from(asked).map_err(|_| Fault::KeptCount);
        Ok(match tally {
            PoolQuery::Sum => faces.iter().sum(),
            PoolQuery::Highest => faces.iter().rev().take(kept()?).sum(),
            PoolQuery::Lowest => faces.iter().take(kept()?).sum(),
            PoolQuery::AtLeast => count(&|face| face >= asked),
            PoolQuery::AtMost => count(&|face| face <= asked),
            PoolQuery::Exactly => count(&|face| face == asked),
            PoolQuery::MostAlike => {
                faces.iter().map(|&own| count(&|face| face == own)).max().unwrap_or(0)
            }
        })
    }
}
