//! Expressions and statements as they were written, before names are looked up.

use super::arithmetic::{Comparison, Op};
use super::diagnostic::Error;
use super::fraction::Fraction;
use super::limits;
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

    pub fn error(&self, message: impl Into<String>) -> Error {
        self.at.error(message)
    }

    pub fn complaint(&self, fault: impl AsRef<str>) -> Error {
        self.at.complaint(fault)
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
    /// A decimal that is not whole, or any percentage.
    Fraction(Fraction),
    Name(Word),
    /// With the arguments of a pool's query, as in `r.highest(2)`.
    Field(Box<Syntax>, Word, Option<Vec<Syntax>>),
    Call(Word, Vec<Syntax>),
    Negative(Box<Syntax>),
    Not(Box<Syntax>),
    /// Operators of one level, left to right. A list, so that a long sum is not a deep tree.
    Chain(Box<Syntax>, Vec<(Op, Syntax)>),
    And(Vec<Syntax>),
    Or(Vec<Syntax>),
    Dice(Box<Dice<Syntax>>),
}

impl Syntax {
    /// What lies directly inside it.
    pub fn inside(&self) -> Vec<&Syntax> {
        match &self.form {
            Form::Number(_) | Form::Fraction(_) | Form::Name(_) => Vec::new(),
            Form::Field(owner, _, arguments) => {
                [&**owner].into_iter().chain(arguments.iter().flatten()).collect()
            }
            Form::Call(_, parts) | Form::And(parts) | Form::Or(parts) => parts.iter().collect(),
            Form::Negative(inner) | Form::Not(inner) => vec![inner],
            Form::Chain(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|(_, part)| part)).collect()
            }
            Form::Dice(dice) => dice.numbers().collect(),
        }
    }

    /// Its value, if it is a whole number or an amount of money.
    pub fn whole(&self) -> Option<i32> {
        if let Form::Number(number) = self.form { Some(number) } else { None }
    }

    pub fn is_number(&self) -> bool {
        matches!(self.form, Form::Number(_) | Form::Fraction(_))
    }

    pub fn has_dice(&self) -> bool {
        self.holds(&|part| matches!(part.form, Form::Dice(_)))
    }

    /// Whether it, or anything inside it, passes the test.
    pub fn holds(&self, test: &dyn Fn(&Syntax) -> bool) -> bool {
        test(self) || self.inside().into_iter().any(|part| part.holds(test))
    }
}

/// A dice term whose numbers are `N`: text at first, then expressions, registers and values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dice<N> {
    pub count: N,
    /// How many faces a die has, whatever they show.
    pub sides: N,
    pub faces: Faces,
    pub reroll: Option<(Comparison, N)>,
    /// The least and the most that a die counts for. Dice that explode have neither.
    pub min: Option<N>,
    pub max: Option<N>,
    pub explode: Option<Explode<N>>,
    pub reading: Option<(DiceScoring, N)>,
}

/// What is written on a die. A later face always shows more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Faces {
    Numbered,
    /// -1, 0 and 1.
    Fudge,
    /// So many d6, each read as a digit.
    Digits(u32),
}

impl Faces {
    /// The number on a face, given its position counted from 1.
    pub fn show(self, place: i32) -> i32 {
        match self {
            Faces::Numbered => place,
            Faces::Fudge => place - 2,
            Faces::Digits(digits) => (0..digits)
                .map(|digit| ((place - 1) / 6_i32.pow(digit) % 6 + 1) * 10_i32.pow(digit))
                .sum(),
        }
    }
}

/// Which throws earn another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Explode<N> {
    /// `!`
    Top,
    /// `!!`, whose throws add up even where they are counted.
    Compounding,
    /// `x>=9`
    On(Comparison, N),
}

/// How the dice become a number, when it is not their sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DiceScoring {
    KeepHighest,
    KeepLowest,
    DropHighest,
    DropLowest,
    Count(Comparison),
}

impl<N> Dice<N> {
    pub fn bare(count: N, sides: N) -> Self {
        Dice {
            count,
            sides,
            faces: Faces::Numbered,
            reroll: None,
            min: None,
            max: None,
            explode: None,
            reading: None,
        }
    }

    pub fn try_map<M, E>(&self, mut f: impl FnMut(&N) -> Result<M, E>) -> Result<Dice<M>, E> {
        Ok(Dice {
            count: f(&self.count)?,
            sides: f(&self.sides)?,
            faces: self.faces,
            reroll: self.reroll.as_ref().map(|(test, n)| Ok((*test, f(n)?))).transpose()?,
            min: self.min.as_ref().map(&mut f).transpose()?,
            max: self.max.as_ref().map(&mut f).transpose()?,
            explode: match &self.explode {
                None => None,
                Some(Explode::Top) => Some(Explode::Top),
                Some(Explode::Compounding) => Some(Explode::Compounding),
                Some(Explode::On(test, n)) => Some(Explode::On(*test, f(n)?)),
            },
            reading: self.reading.as_ref().map(|(how, n)| Ok((*how, f(n)?))).transpose()?,
        })
    }

    pub fn map<M>(&self, mut f: impl FnMut(&N) -> M) -> Dice<M> {
        let Ok(dice) = self.try_map(|n| Ok::<_, std::convert::Infallible>(f(n)));
        dice
    }

    /// In the order that [`Self::map`] visits them.
    pub fn numbers(&self) -> impl Iterator<Item = &N> {
        let trigger = if let Some(Explode::On(_, n)) = &self.explode { Some(n) } else { None };
        ([&self.count, &self.sides].into_iter())
            .chain(self.reroll.iter().map(|(_, n)| n))
            .chain(self.min.iter().chain(&self.max).chain(trigger))
            .chain(self.reading.iter().map(|(_, n)| n))
    }

    /// Whether it is just a sum of numbered dice.
    pub fn is_bare(&self) -> bool {
        self.faces == Faces::Numbered && self.explode.is_none() && self.numbers().count() == 2
    }

    /// The most throws that one die adds up.
    pub fn most_throws(&self) -> i32 {
        if self.explode.is_some() { limits::EXPLOSIONS as i32 + 1 } else { 1 }
    }

    /// Whether an extra throw is a die of its own to `cs`, given a target that one throw can reach.
    pub fn may_score_each_throw(&self) -> bool {
        matches!(self.reading, Some((DiceScoring::Count(_), _)))
            && matches!(self.explode, Some(Explode::Top | Explode::On(..)))
    }
}

impl Dice<i32> {
    pub fn top(&self) -> i32 {
        self.faces.show(self.sides)
    }

    /// What each face shows, rising.
    pub fn face_values(&self) -> impl Iterator<Item = i32> {
        (1..=self.sides).map(|place| self.faces.show(place))
    }

    pub fn explodes_on(&self, face: i32) -> bool {
        match self.explode {
            None => false,
            Some(Explode::Top | Explode::Compounding) => face == self.top(),
            Some(Explode::On(test, n)) => test.holds(face, n),
        }
    }

    /// A face held to `min` and `max`. Where they cross, `min` wins.
    pub fn held(&self, face: i32) -> i32 {
        face.min(self.max.unwrap_or(i32::MAX)).max(self.min.unwrap_or(i32::MIN))
    }

    pub fn scores_each_throw(&self) -> bool {
        self.may_score_each_throw()
            && match self.reading {
                Some((DiceScoring::Count(Comparison::Greater), n)) => n < self.top(),
                reading => reading.is_some_and(|(_, n)| n <= self.top()),
            }
    }

    /// What one throw adds to its die: its face or, where each is counted, its score.
    pub fn gain(&self, face: i32) -> i32 {
        if self.scores_each_throw() { self.score(face) } else { face }
    }

    /// Which dice count, by their place from the lowest up.
    pub fn kept(&self) -> std::ops::Range<i32> {
        match self.reading.map(|(how, n)| (how, n.clamp(0, self.count.max(0)))) {
            Some((DiceScoring::KeepHighest, n)) => self.count - n..self.count,
            Some((DiceScoring::KeepLowest, n)) => 0..n,
            Some((DiceScoring::DropHighest, n)) => 0..self.count - n,
            Some((DiceScoring::DropLowest, n)) => n..self.count,
            Some((DiceScoring::Count(_), _)) | None => 0..self.count,
        }
    }

    /// What a kept die adds to the result, from the gains of its throws.
    pub fn worth(&self, gained: i32) -> i32 {
        if self.scores_each_throw() { gained } else { self.score(gained) }
    }

    fn score(&self, face: i32) -> i32 {
        match self.reading {
            Some((DiceScoring::Count(test), n)) => test.holds(face, n).into(),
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
    /// With the results that the plan is shown.
    Decide(Word, Vec<(Word, Syntax)>),
}
