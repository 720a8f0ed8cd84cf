//! What a lowered expression gives: a number, a fraction, or a pool of dice.

use std::rc::Rc;

use super::variables::Variable;
use crate::compile::program::Term;
use crate::language::diagnostic::{Error, Result};
use crate::language::fraction::Fraction;
use crate::language::origin::Origin;
use crate::model::game::Shows;

/// `T` is [`Term`] for an expression, and [`Variable`] for a `let`. A fraction or a pool keeps
/// the source text that made it one, for error messages.
#[derive(Clone)]
pub enum Typed<T> {
    Number(T),
    /// A fraction is never reassigned, so it keeps its terms even in a `let`.
    Fraction(Ratio, Origin),
    /// A total for each of the game's symbols or, for plain dice (`Shows::Reach`), how many
    /// show at least 1, 2, 3…
    Pool(Vec<T>, Shows, Origin),
}

/// The value of an expression.
pub type Outcome = Typed<Term>;

/// The variables that hold a `let` or an argument.
pub struct Local {
    pub value: Typed<Variable>,
    /// The picked option that it came from, so that money can be reported by option (`payers.rs`).
    pub payer: Option<Variable>,
}

impl Local {
    pub fn is_fraction(&self) -> bool {
        self.value.is_fraction()
    }
}

impl<T: Copy> Typed<T> {
    /// The number, or the pool's totals. Empty for a fraction.
    pub fn parts(&self) -> &[T] {
        match self {
            Typed::Number(part) => std::slice::from_ref(part),
            Typed::Fraction(..) => &[],
            Typed::Pool(parts, ..) => parts,
        }
    }

    /// The same type, with other parts.
    pub fn holding<U: Copy>(&self, parts: &[U]) -> Typed<U> {
        match self {
            Typed::Number(_) => Typed::Number(parts[0]),
            Typed::Fraction(ratio, at) => Typed::Fraction(ratio.clone(), at.clone()),
            Typed::Pool(_, shows, roll) => Typed::Pool(parts.to_vec(), *shows, roll.clone()),
        }
    }

    pub fn is_fraction(&self) -> bool {
        matches!(self, Typed::Fraction(..))
    }

    /// Fails if it is a pool, which `at` would use as a number.
    pub fn check_not_pool(&self, at: &Origin) -> Result<()> {
        if let Typed::Pool(_, shows, _) = self { Err(not_a_number(*shows, at)) } else { Ok(()) }
    }
}

impl Outcome {
    pub const ZERO: Outcome = Typed::Number(Term::ZERO);

    /// Pairs the parts of two operands, and gives the one whose type the result takes. A literal 0
    /// counts as an empty pool.
    pub fn paired_with<'s>(
        &'s self,
        other: &'s Outcome,
    ) -> Result<(&'s Outcome, Vec<(Term, Term)>)> {
        let shape = match (self, other) {
            (Typed::Pool(_, a, _), Typed::Pool(_, b, roll)) if a != b => {
                let error =
                    roll.error("a pool of plain dice and a pool of symbols cannot be mixed");
                return Err(error.help("keep each with a `let` of its own"));
            }
            (Typed::Pool(..), Typed::Pool(..) | Typed::Number(Term::ZERO)) => self,
            (Typed::Number(Term::ZERO), Typed::Pool(..)) => other,
            (Typed::Pool(_, shows, roll), _) | (_, Typed::Pool(_, shows, roll)) => {
                return Err(not_a_number(*shows, roll));
            }
            _ => self,
        };
        let part = |side: &Outcome, place| side.parts().get(place).copied().unwrap_or(Term::ZERO);
        let places = 0..self.parts().len().max(other.parts().len());
        Ok((shape, places.map(|place| (part(self, place), part(other, place))).collect()))
    }
}

pub fn not_a_number(shows: Shows, at: &Origin) -> Error {
    let (kind, advice) = match shows {
        Shows::Reach => {
            ("dice", "say how to read it, as in `r.sum`, `r.highest` or `r.at_least(5)`")
        }
        _ => (
            "symbols",
            "read one symbol, as in `result.hit`; a pool can only be added to a pool, and `roll(0, die)` is an empty one",
        ),
    };
    at.error(format!("`{}` is a pool of {kind}, and is used as a number", at.text())).help(advice)
}

/// A fraction, by how much of it is known at compile time.
#[derive(Clone)]
pub enum Ratio {
    Known(Fraction),
    Mixed(Mixed),
    /// One of a list of constants, by a run-time index: a param that is set as play begins, or a
    /// constant's powers.
    Listed(Term, Rc<[Fraction]>),
}

impl Ratio {
    /// A number or a fraction as a `Ratio`. The caller has checked that it is not a pool.
    pub fn of(outcome: &Outcome) -> Self {
        match outcome {
            Typed::Fraction(ratio, _) => ratio.clone(),
            Typed::Number(Term::Const(whole)) => Ratio::Known((*whole).into()),
            other => Ratio::whole(other.parts()[0]),
        }
    }

    pub fn whole(number: Term) -> Self {
        Ratio::Mixed(Mixed::over(number, Term::ONE))
    }

    pub fn is_runtime_integer(&self) -> bool {
        matches!(self, Ratio::Mixed(Mixed { whole: Term::ZERO, denom: Term::ONE, .. }))
    }

    /// None for a run-time fraction, or if `change` fails for any of the constants.
    pub fn mapped(&self, change: impl Fn(&Fraction) -> Option<Fraction>) -> Option<Ratio> {
        match self {
            Ratio::Known(only) => change(only).map(Ratio::Known),
            Ratio::Listed(index, all) => {
                Some(Ratio::Listed(*index, all.iter().map(change).collect::<Option<_>>()?))
            }
            Ratio::Mixed(_) => None,
        }
    }
}

/// The mixed number `whole + numer / denom`, computed at run time.
#[derive(Clone, Copy)]
pub struct Mixed {
    pub whole: Term,
    pub numer: Term,
    /// Positive.
    pub denom: Term,
}

impl Mixed {
    pub fn over(numer: Term, denom: Term) -> Self {
        Mixed { whole: Term::ZERO, numer, denom }
    }
}
