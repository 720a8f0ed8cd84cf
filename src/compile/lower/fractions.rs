//! Lowers fractions and `chance(…)` to integer arithmetic, so that no engine knows of them.

use std::rc::Rc;
use std::sync::Arc;

use super::context::Lowering;
use super::typed::{Mixed, Outcome, Ratio, Typed};
use crate::compile::builder::EQUAL;
use crate::compile::key::Key;
use crate::compile::program::Term;
use crate::language::arithmetic::{Comparison, Fault, LARGEST, Op};
use crate::language::diagnostic::Result;
use crate::language::fraction::Fraction;
use crate::language::origin::Origin;
use crate::language::syntax::Dice;

/// The highest exponent of a constant fraction, where the exponent is known only at run time.
const MOST_LISTED: i32 = 200;
/// The most d100s that one chance rolls. Their 16 digits are about the precision of a double.
const CHANCE_DICE: u64 = 8;

impl Lowering<'_> {
    /// Looks up `whole(all[index])`. Play fails with `fault` where that is None.
    fn look_up_listed(
        &mut self,
        index: Term,
        all: &[Fraction],
        fault: Fault,
        at: &Origin,
        whole: impl Fn(&Fraction) -> Option<i32>,
    ) -> Term {
        let wholes: Vec<Option<i32>> = all.iter().map(whole).collect();
        let missing: Arc<[i32]> = wholes.iter().map(|whole| whole.is_none().into()).collect();
        let (fails, site) = (self.builder.look_up(index, &missing), self.site(at));
        self.builder.check(fails, fault, Term::ZERO, site);
        self.builder.look_up(index, &wholes.iter().map(|whole| whole.unwrap_or(1)).collect())
    }

    /// The fraction as a mixed number. A constant too long for registers is approximated.
    pub(super) fn mixed_of(&mut self, ratio: &Ratio, at: &Origin) -> Mixed {
        let (index, all) = match ratio {
            Ratio::Mixed(terms) => return *terms,
            Ratio::Known(only) => (Term::ZERO, std::slice::from_ref(only)),
            Ratio::Listed(index, all) => (*index, &all[..]),
        };
        let split = |fraction: &Fraction| match fraction.parts() {
            Some([numer, denom]) => Some([0, numer, denom]),
            None => {
                let [numer, denom] = fraction.rest().shortened();
                Some([fraction.rounded(Op::Divide).ok()?, numer, denom])
            }
        };
        let [whole, numer, denom] = [0, 1, 2].map(|part| {
            self.look_up_listed(index, all, Fault::Inexact, at, |fraction| {
                Some(split(fraction)?[part])
            })
        });
        Mixed { whole, numer, denom }
    }

    /// Rounds to a whole number. `rounding` is the division that rounds the way that is wanted.
    pub(super) fn rounded(&mut self, ratio: &Ratio, rounding: Op, at: &Origin) -> Term {
        let (index, all) = match ratio {
            Ratio::Mixed(number) => return self.mixed_rounded(*number, rounding, at),
            Ratio::Known(only) => (Term::ZERO, std::slice::from_ref(only)),
            Ratio::Listed(index, all) => (*index, &all[..]),
        };
        self.look_up_listed(index, all, Fault::Overflow, at, |fraction| {
            fraction.rounded(rounding).ok()
        })
    }

    /// `left op right`, with any division exact. A remainder is that of the whole parts.
    pub(super) fn exactly(&mut self, left: &Ratio, op: Op, right: &Ratio, at: &Origin) -> Outcome {
        let worked_out = match (left, right) {
            (_, Ratio::Known(right)) => left.mapped(|fraction| fraction.apply(op, right).ok()),
            (Ratio::Known(left), _) => right.mapped(|fraction| left.apply(op, fraction).ok()),
            _ => None,
        };
        let ratio = worked_out.unwrap_or_else(|| match op {
            Op::Power => self.power(left, right, at),
            Op::Compare(how)
                if let Some(holds) = self.compare_with_integer(left, how, right, at) =>
            {
                Ratio::whole(holds)
            }
            Op::Remainder => {
                let [a, b] = [left, right].map(|side| self.rounded(side, Op::Divide, at));
                let site = self.site(at);
                Ratio::whole(self.builder.compute(op, a, b, Some(site)))
            }
            _ => {
                let [left, right] = [left, right].map(|side| self.mixed_of(side, at));
                Ratio::Mixed(self.mixed_op(left, op, right, at))
            }
        });
        match op {
            Op::Compare(_) => Typed::Number(self.rounded(&ratio, Op::Divide, at)),
            _ => Typed::Fraction(ratio, at.clone()),
        }
    }

    /// Compares a constant or listed fraction with an integer by rounding, to avoid overflow.
    fn compare_with_integer(
        &mut self,
        left: &Ratio,
        how: Comparison,
        right: &Ratio,
        at: &Origin,
    ) -> Option<Term> {
        use Comparison::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
        let is_known = |ratio: &Ratio| !matches!(ratio, Ratio::Mixed(_));
        if !(is_known(left) && right.is_runtime_integer()
            || left.is_runtime_integer() && is_known(right))
        {
            return None;
        }
        let mut compared = |how| {
            let (down, up) = (Op::Divide, Op::DivideUp);
            let (own, other) = if matches!(how, Less | AtLeast) { (down, up) } else { (up, down) };
            let (a, b) = (self.rounded(left, own, at), self.rounded(right, other, at));
            self.builder.safe(Op::Compare(how), a, b)
        };
        let (parts, join) = match how {
            Equal => ([AtLeast, AtMost].map(compared), Op::Min),
            Unequal => ([Less, Greater].map(compared), Op::Max),
            _ => return Some(compared(how)),
        };
        Some(self.builder.safe(join, parts[0], parts[1]))
    }

    /// `base` to a power. Play fails if the exponent is negative, not whole, or too large.
    fn power(&mut self, base: &Ratio, power: &Ratio, at: &Origin) -> Ratio {
        let (power, site) = (self.mixed_of(power, at), self.site(at));
        let Mixed { whole: power, numer: part, .. } = self.proper(power, at);
        self.builder.check(part, Fault::Inexact, Term::ZERO, site);
        let Ratio::Known(base) = base else {
            let base = self.mixed_of(base, at);
            let [numer, denom] =
                self.improper(base, at).map(|term| self.fraction_op(Op::Power, term, power, at));
            return Ratio::Mixed(Mixed::over(numer, denom));
        };
        let powers = 0..=self.builder.range(power).high.clamp(0, MOST_LISTED);
        let all: Rc<[Fraction]> =
            powers.map_while(|exponent| base.apply(Op::Power, &exponent.into()).ok()).collect();
        let last = all.len() as i32 - 1;
        self.check_within(power, [0, LARGEST], Fault::NegativePower, at);
        self.check_within(power, [-LARGEST, last], Fault::Inexact, at);
        let index = self.builder.safe(Op::Min, power, Term::Const(last));
        Ratio::Listed(self.builder.safe(Op::Max, index, Term::ZERO), all)
    }

    /// Rolls the digits of a number from 0 to 1, and says whether it is under `chance`. On the same
    /// dice, a higher chance thus succeeds whenever a lower one does.
    pub(super) fn chance(&mut self, chance: &Ratio, key: Key, at: &Origin) -> Result<Term> {
        let clamped =
            [(Op::Min, 1), (Op::Max, 0)].into_iter().fold(chance.clone(), |so_far, (op, end)| {
                Ratio::of(&self.exactly(&so_far, op, &Ratio::Known(end.into()), at))
            });
        self.roll_digits(&clamped, key, 0, &at.reworded(&format!("the d100 of {}", at.text())))
    }

    /// Rolls the next two digits, after `thrown` dice. Only a tie with `chance` needs more.
    fn roll_digits(&mut self, chance: &Ratio, key: Key, thrown: u64, at: &Origin) -> Result<Term> {
        let percent = Ratio::of(&self.exactly(chance, Op::Multiply, &Ratio::Known(100.into()), at));
        let (whole, site) = (self.rounded(&percent, Op::Divide, at), self.site(at));
        let face =
            self.builder.roll(key.with(thrown), Dice::bare(Term::ONE, Term::Const(100)), site);
        let is_under = self.builder.safe(Op::Compare(Comparison::AtMost), face, whole);
        let is_whole = |fraction: &Fraction| fraction.whole().is_some();
        let rest = match &percent {
            Ratio::Mixed(Mixed { denom: Term::ONE, .. }) => return Ok(is_under),
            Ratio::Known(only) if is_whole(only) => return Ok(is_under),
            Ratio::Listed(_, all) if all.iter().all(is_whole) => return Ok(is_under),
            _ if thrown + 1 == CHANCE_DICE => return Ok(is_under),
            &Ratio::Mixed(Mixed { numer, denom, .. }) => {
                Ratio::Mixed(Mixed::over(self.builder.safe(Op::Remainder, numer, denom), denom))
            }
            other => other
                .mapped(|fraction| Some(fraction.rest()))
                .unwrap_or(Ratio::Known(Fraction::default())),
        };
        let next = self.builder.safe(Op::Add, whole, Term::ONE);
        let is_tie = self.builder.safe(EQUAL, face, next);
        self.fork_number(is_tie, &mut |this, is_tie| {
            if is_tie { this.roll_digits(&rest, key, thrown + 1, at) } else { Ok(is_under) }
        })
    }
}
