//! What an expression gives: a number, or a pool of symbols.

use super::variables::Variable;
use crate::compile::program::Term;
use crate::language::diagnostic::{Error, Result};
use crate::language::origin::Origin;

/// A number, or a pool with a part for each of the game's symbols and the roll that made it one.
#[derive(Clone)]
pub enum Typed<T> {
    Number(T),
    Pool(Vec<T>, Origin),
}

pub type Outcome = Typed<Term>;
pub type Local = Typed<Variable>;

impl<T: Copy> Typed<T> {
    pub fn parts(&self) -> &[T] {
        match self {
            Typed::Number(part) => std::slice::from_ref(part),
            Typed::Pool(parts, _) => parts,
        }
    }

    /// The same type, with other parts.
    pub fn holding<U: Copy>(&self, parts: &[U]) -> Typed<U> {
        match self {
            Typed::Number(_) => Typed::Number(parts[0]),
            Typed::Pool(_, roll) => Typed::Pool(parts.to_vec(), roll.clone()),
        }
    }
}

impl Outcome {
    pub const NOTHING: Outcome = Typed::Number(Term::ZERO);

    /// Lines up the parts of two outcomes of one type. 0 serves as the empty pool.
    pub fn paired_with<'s>(
        &'s self,
        other: &'s Outcome,
    ) -> Result<(&'s Outcome, Vec<(Term, Term)>)> {
        Ok(match (self, other) {
            (Typed::Number(a), Typed::Number(b)) => (self, vec![(*a, *b)]),
            (Typed::Pool(a, _), Typed::Pool(b, _)) => {
                (self, a.iter().copied().zip(b.iter().copied()).collect())
            }
            (Typed::Pool(a, _), Typed::Number(Term::ZERO)) => {
                (self, a.iter().map(|&a| (a, Term::ZERO)).collect())
            }
            (Typed::Number(Term::ZERO), Typed::Pool(b, _)) => {
                (other, b.iter().map(|&b| (Term::ZERO, b)).collect())
            }
            (Typed::Pool(_, roll), _) | (_, Typed::Pool(_, roll)) => {
                return Err(not_a_number(roll));
            }
        })
    }
}

pub fn not_a_number(at: &Origin) -> Error {
    at.error(format!("`{}` is a pool of symbols, and is used as a number", at.text()))
        .help("read one symbol, as in `result.hit`; a pool can only be added to a pool, and `roll(0, die)` is an empty one")
}
