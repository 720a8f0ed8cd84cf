//! Expressions and statements as they were written, before names are looked up.

use super::arithmetic::{Comparison, Op};
use super::origin::Origin;
use super::text::fold;

/// A name or key, with the spelling in which it is compared.
#[derive(Clone, Debug)]
pub struct Word {
    pub folded: String,
    pub at: Origin,
}

impl Word {
    pub fn new(at: Origin) -> Self {
        Word { folded: fold(at.text()), at }
    }

    pub fn written(&self) -> &str {
        self.at.text()
    }
}

#[derive(Debug)]
pub struct Syntax {
    pub form: Form,
    pub at: Origin,
}

#[derive(Debug)]
pub enum Form {
    Number(i32),
    Name(Word),
    Field(Box<Syntax>, Word),
    Call(Word, Vec<Syntax>),
    Negative(Box<Syntax>),
    Not(Box<Syntax>),
    /// Operators of one level, left to right. A list, so that a long sum is not a deep tree.
    Chain(Box<Syntax>, Vec<(Op, Syntax)>),
    And(Vec<Syntax>),
    Or(Vec<Syntax>),
    Dice(Box<Dice<Syntax>>),
}

/// A dice term whose numbers are `N`: text at first, then expressions, registers and values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dice<N> {
    pub count: N,
    pub sides: N,
    pub reroll: Option<(Comparison, N)>,
    pub explode: bool,
    pub reading: Option<(Reading, N)>,
}

/// How the dice become a number, when it is not their sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reading {
    KeepHighest,
    KeepLowest,
    DropHighest,
    DropLowest,
    Count(Comparison),
}

impl<N> Dice<N> {
    pub fn try_map<M, E>(&self, mut f: impl FnMut(&N) -> Result<M, E>) -> Result<Dice<M>, E> {
        Ok(Dice {
            count: f(&self.count)?,
            sides: f(&self.sides)?,
            reroll: self.reroll.as_ref().map(|(test, n)| Ok((*test, f(n)?))).transpose()?,
            explode: self.explode,
            reading: self.reading.as_ref().map(|(how, n)| Ok((*how, f(n)?))).transpose()?,
        })
    }

    pub fn map<M>(&self, mut f: impl FnMut(&N) -> M) -> Dice<M> {
        let Ok(dice) = self.try_map(|n| Ok::<_, std::convert::Infallible>(f(n)));
        dice
    }

    pub fn numbers(&self) -> impl Iterator<Item = &N> {
        let reroll = self.reroll.iter().map(|(_, n)| n);
        let reading = self.reading.iter().map(|(_, n)| n);
        [&self.count, &self.sides].into_iter().chain(reroll).chain(reading)
    }

    pub fn has_suffix(&self) -> bool {
        self.reroll.is_some() || self.explode || self.reading.is_some()
    }
}

impl Dice<i32> {
    /// Which dice count, by their place from the lowest up.
    pub fn kept(&self) -> std::ops::Range<i32> {
        match self.reading.map(|(how, n)| (how, n.clamp(0, self.count.max(0)))) {
            Some((Reading::KeepHighest, n)) => self.count - n..self.count,
            Some((Reading::KeepLowest, n)) => 0..n,
            Some((Reading::DropHighest, n)) => 0..self.count - n,
            Some((Reading::DropLowest, n)) => n..self.count,
            Some((Reading::Count(_), _)) | None => 0..self.count,
        }
    }

    /// What a kept die adds to the result.
    pub fn worth(&self, face: i32) -> i32 {
        match self.reading {
            Some((Reading::Count(test), n)) => test.holds(face, n).into(),
            _ => face,
        }
    }
}

#[derive(Debug)]
pub struct Statement {
    pub action: Action,
    pub condition: Option<Syntax>,
    pub at: Origin,
}

#[derive(Debug)]
pub enum Action {
    Assign(Word, Option<Op>, Syntax),
    Let(Word, Syntax),
    Call(Word, Vec<Syntax>),
    Decide(Word),
}
