//! Writes out fractions as arithmetic on whole numbers, so that no engine needs to know of them.

use std::rc::Rc;
use std::sync::Arc;

use super::lowering::Lowering;
use super::mixed::Mixed;
use super::typed::{Outcome, Typed};
use crate::compile::builder::EQUAL;
use crate::compile::key::Key;
use crate::compile::program::Term;
use crate::language::arithmetic::{Comparison, Fault, LARGEST, Op};
use crate::language::diagnostic::Result;
use crate::language::fraction::Fraction;
use crate::language::origin::Origin;
use crate::language::syntax::Dice;

/// The highest power of a fraction that can be known only in play.
const MOST_LISTED: i32 = 200;
/// A chance is settled two digits at a time, up to all that a double could tell apart.
const CHANCE_DICE: u64 = 8;

#[derive(Clone)]
pub enum Ratio {
    Known(Fraction),
    Mixed(Mixed),
    /// The one at a place. Powers outgrow a register long before their products do.
    Listed(Term, Rc<[Fraction]>),
}

impl Ratio {
    /// A pool has been refused by now.
    pub fn of(outcome: &Outcome) -> Self {
        match outcome {
            Typed::Fraction(ratio, _) => ratio.clone(),
            Typed::Number(Term::Const(whole)) => Ratio::Known((*whole).into()),
            other => Ratio::whole(other.parts()[0]),
        }
    }

    fn whole(number: Term) -> Self {
        Ratio::Mixed(Mixed::over(number, Term::ONE))
    }

    fn is_whole_in_play(&self) -> bool {
        matches!(self, Ratio::Mixed(it) if it.as_whole().is_some())
    }

    /// None unless it is known, or listed, and `change` works on all of it.
    fn mapped(&self, change: impl Fn(&Fraction) -> Option<Fraction>) -> Option<Ratio> {
        match self {
            Ratio::Known(only) => change(only).map(Ratio::Known),
            Ratio::Listed(place, all) => {
                Some(Ratio::Listed(*place, all.iter().map(change).collect::<Option<_>>()?))
            }
            Ratio::Mixed(_) => None,
        }
    }
}

impl Lowering<'_> {
    /// A whole number for each fraction that it may be. Play fails where there is none.
    fn listed(
        &mut self,
        place: Term,
        all: &[Fraction],
        fault: Fault,
        at: &Origin,
        whole: impl Fn(&Fraction) -> Option<i32>,
    ) -> Term {
        let wholes: Vec<Option<i32>> = all.iter().map(whole).collect();
        let missing: Arc<[i32]> = wholes.iter().map(|it| it.is_none().into()).collect();
        let (fails, site) = (self.builder.look_up(place, &missing), self.site(at));
        self.builder.check(fails, fault, Term::ZERO, site);
        self.builder.look_up(place, &wholes.iter().map(|it| it.unwrap_or(1)).collect())
    }

    pub(super) fn terms(&mut self, ratio: &Ratio, at: &Origin) -> Mixed {
        let (place, all) = match ratio {
            Ratio::Mixed(terms) => return *terms,
            Ratio::Known(only) => (Term::ZERO, std::slice::from_ref(only)),
            Ratio::Listed(place, all) => (*place, &all[..]),
        };
        let split = |it: &Fraction| match it.parts() {
            Some([above, below]) => Some([0, above, below]),
            None => {
                let [above, below] = it.rest().shortened();
                Some([it.rounded(Op::Divide).ok()?, above, below])
            }
        };
        let [whole, above, below] = [0, 1, 2]
            .map(|part| self.listed(place, all, Fault::Inexact, at, |it| Some(split(it)?[part])));
        Mixed { whole, above, below }
    }

    pub(super) fn rounded(&mut self, ratio: &Ratio, rounding: Op, at: &Origin) -> Term {
        let (place, all) = match ratio {
            Ratio::Mixed(number) => return self.mixed_rounded(*number, rounding, at),
            Ratio::Known(only) => (Term::ZERO, std::slice::from_ref(only)),
            Ratio::Listed(place, all) => (*place, &all[..]),
        };
        self.listed(place, all, Fault::Overflow, at, |it| it.rounded(rounding).ok())
    }

    /// Every kind of division is exact here.
    pub(super) fn exactly(&mut self, left: &Ratio, op: Op, right: &Ratio, at: &Origin) -> Outcome {
        let worked_out = match (left, right) {
            (_, Ratio::Known(right)) => left.mapped(|it| it.apply(op, right).ok()),
            (Ratio::Known(left), _) => right.mapped(|it| left.apply(op, it).ok()),
            _ => None,
        };
        let ratio = worked_out.unwrap_or_else(|| match op {
            Op::Power => self.power(left, right, at),
            Op::Compare(how) if let Some(holds) = self.against_whole(left, how, right, at) => {
                Ratio::whole(holds)
            }
            Op::Remainder => {
                let [a, b] = [left, right].map(|it| self.rounded(it, Op::Divide, at));
                let site = self.site(at);
                Ratio::whole(self.builder.compute(op, a, b, Some(site)))
            }
            _ => {
                let [left, right] = [left, right].map(|it| self.terms(it, at));
                Ratio::Mixed(self.mixed(left, op, right, at))
            }
        });
        match op {
            Op::Compare(_) => Typed::Number(self.rounded(&ratio, Op::Divide, at)),
            _ => Typed::Fraction(ratio, at.clone()),
        }
    }

    /// Compares a known or listed fraction with a whole number by its roundings, which always fit.
    fn against_whole(
        &mut self,
        left: &Ratio,
        how: Comparison,
        right: &Ratio,
        at: &Origin,
    ) -> Option<Term> {
        use Comparison::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
        let is_known = |it: &Ratio| !matches!(it, Ratio::Mixed(_));
        if !(is_known(left) && right.is_whole_in_play()
            || left.is_whole_in_play() && is_known(right))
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

    fn power(&mut self, base: &Ratio, power: &Ratio, at: &Origin) -> Ratio {
        let (power, site) = (self.terms(power, at), self.site(at));
        let Mixed { whole: power, above: part, .. } = self.proper(power, at);
        self.builder.check(part, Fault::Inexact, Term::ZERO, site);
        let Ratio::Known(base) = base else {
            let base = self.terms(base, at);
            let [above, below] =
                self.improper(base, at).map(|it| self.checked(Op::Power, it, power, at));
            return Ratio::Mixed(Mixed::over(above, below));
        };
        let powers = 0..=self.builder.range(power).high.clamp(0, MOST_LISTED);
        let all: Rc<[Fraction]> =
            powers.map_while(|it| base.apply(Op::Power, &it.into()).ok()).collect();
        let last = all.len() as i32 - 1;
        self.check_within(power, [0, LARGEST], Fault::NegativePower, at);
        self.check_within(power, [-LARGEST, last], Fault::Inexact, at);
        let place = self.builder.safe(Op::Min, power, Term::Const(last));
        Ratio::Listed(self.builder.safe(Op::Max, place, Term::ZERO), all)
    }

    /// Throws the digits of a number from 0 to 1, and says whether it is under `chance`. So a
    /// higher chance is true whenever a lower one is.
    pub(super) fn chance(&mut self, chance: &Ratio, key: Key, at: &Origin) -> Result<Term> {
        let held =
            [(Op::Min, 1), (Op::Max, 0)].into_iter().fold(chance.clone(), |so_far, (op, end)| {
                Ratio::of(&self.exactly(&so_far, op, &Ratio::Known(end.into()), at))
            });
        self.digits(&held, key, 0, &at.reworded(&format!("the d100 of {}", at.text())))
    }

    fn digits(&mut self, chance: &Ratio, key: Key, thrown: u64, at: &Origin) -> Result<Term> {
        let percent = Ratio::of(&self.exactly(chance, Op::Multiply, &Ratio::Known(100.into()), at));
        let (whole, site) = (self.rounded(&percent, Op::Divide, at), self.site(at));
        let face =
            self.builder.roll(key.with(thrown), Dice::bare(Term::ONE, Term::Const(100)), site);
        let is_under = self.builder.safe(Op::Compare(Comparison::AtMost), face, whole);
        let rest = match &percent {
            Ratio::Mixed(Mixed { below: Term::ONE, .. }) => return Ok(is_under),
            Ratio::Known(only) if only.whole().is_some() => return Ok(is_under),
            _ if thrown + 1 == CHANCE_DICE => return Ok(is_under),
            &Ratio::Mixed(Mixed { above, below, .. }) => {
                Ratio::Mixed(Mixed::over(self.builder.safe(Op::Remainder, above, below), below))
            }
            other => {
                other.mapped(|it| Some(it.rest())).unwrap_or(Ratio::Known(Fraction::default()))
            }
        };
        let next = self.builder.safe(Op::Add, whole, Term::ONE);
        let is_close = self.builder.safe(EQUAL, face, next);
        let settled = self.fork(is_close, &mut |this, is_close| {
            if is_close { this.digits(&rest, key, thrown + 1, at) } else { Ok(is_under) }
                .map(Typed::Number)
        })?;
        Ok(settled.parts()[0])
    }
}
