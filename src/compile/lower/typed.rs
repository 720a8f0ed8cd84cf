//! What an expression gives: a number, a fraction, or a pool.

use super::fractions::Ratio;
use super::variables::Variable;
use crate::compile::program::Term;
use crate::language::diagnostic::{Error, Result};
use crate::language::origin::Origin;
use crate::model::game::Shows;

/// Each but a number comes with the place that made it one.
#[derive(Clone)]
pub enum Typed<T> {
    Number(T),
    /// It is never changed, so it needs no variables.
    Fraction(Ratio, Origin),
    /// A part for each of the game's symbols or, for plain dice, how many reach each number.
    Pool(Vec<T>, Shows, Origin),
}

pub type Outcome = Typed<Term>;
pub type Local = Typed<Variable>;

impl<T: Copy> Typed<T> {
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
    pub const NOTHING: Outcome = Typed::Number(Term::ZERO);

    /// Lines up the parts of two numbers or two pools. 0 serves as the empty pool.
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
