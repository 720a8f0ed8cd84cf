//! Design intents: claims about results, such as `inn.days < barn.days and frontier(inn)`.

use super::ids::{ColumnId, Offer, PlanId};
use crate::language::arithmetic::Comparison;

#[derive(Clone, Debug)]
pub enum Claim {
    Both(Box<Claim>, Box<Claim>),
    Either(Box<Claim>, Box<Claim>),
    Not(Box<Claim>),
    Compare(Figure, Comparison, Figure),
    Frontier {
        plan: PlanId,
    },
    Best {
        plan: PlanId,
        worth: f64,
    },
    /// Best play loses by its ban, at some worth.
    Needed(Offer),
    /// At every worth, best play loses by its ban and not by having it forced.
    Dominant(Offer),
}

#[derive(Clone, Debug)]
pub enum Figure {
    Number(f64),
    Measure(Measure),
    Combine(Box<Figure>, Arithmetic, Box<Figure>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// One statistic of one result column of one plan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measure {
    pub plan: PlanId,
    pub column: ColumnId,
    pub statistic: Statistic,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statistic {
    Mean,
    Sd,
    Min,
    Max,
    /// The share, from 0 to 1.
    Percentile(f64),
}

impl Claim {
    /// Each part of it that `and`, `or` and `not` join.
    pub fn leaves(&self) -> Vec<&Claim> {
        match self {
            Claim::Both(a, b) | Claim::Either(a, b) => [a.leaves(), b.leaves()].concat(),
            Claim::Not(inner) => inner.leaves(),
            leaf => vec![leaf],
        }
    }

    pub fn measures(&self) -> Vec<Measure> {
        let of_leaf = |leaf: &Claim| match leaf {
            Claim::Compare(a, _, b) => [a.measures(), b.measures()].concat(),
            _ => Vec::new(),
        };
        self.leaves().into_iter().flat_map(of_leaf).collect()
    }

    /// The leaves that must be true for it to hold, with `true`, and those that must be false.
    pub fn demands(&self, truth: bool) -> Vec<(&Claim, bool)> {
        match (self, truth) {
            (Claim::Both(a, b), true) | (Claim::Either(a, b), false) => {
                [a.demands(truth), b.demands(truth)].concat()
            }
            (Claim::Both(..) | Claim::Either(..), _) => Vec::new(),
            (Claim::Not(inner), _) => inner.demands(!truth),
            (leaf, _) => vec![(leaf, truth)],
        }
    }

    /// Whether it depends on every plan, and not only on those that it names.
    pub fn ranks_plans(&self) -> bool {
        self.leaves().iter().any(|leaf| matches!(leaf, Claim::Frontier { .. } | Claim::Best { .. }))
    }

    /// The options that it takes a search to judge.
    pub fn offers(&self) -> Vec<Offer> {
        let of_leaf = |leaf: &Claim| match *leaf {
            Claim::Needed(offer) | Claim::Dominant(offer) => Some(offer),
            _ => None,
        };
        self.leaves().into_iter().filter_map(of_leaf).collect()
    }

    /// The same comparisons, with every measure taken of `plan`.
    pub fn about(&self, plan: PlanId) -> Claim {
        let about = |part: &Claim| Box::new(part.about(plan));
        match self {
            Claim::Both(a, b) => Claim::Both(about(a), about(b)),
            Claim::Either(a, b) => Claim::Either(about(a), about(b)),
            Claim::Not(inner) => Claim::Not(about(inner)),
            Claim::Compare(a, how, b) => Claim::Compare(a.about(plan), *how, b.about(plan)),
            other => other.clone(),
        }
    }
}

impl Figure {
    fn about(&self, plan: PlanId) -> Figure {
        match self {
            Figure::Number(number) => Figure::Number(*number),
            Figure::Measure(measure) => Figure::Measure(Measure { plan, ..*measure }),
            Figure::Combine(a, op, b) => {
                Figure::Combine(a.about(plan).into(), *op, b.about(plan).into())
            }
        }
    }

    pub fn measures(&self) -> Vec<Measure> {
        match self {
            Figure::Number(_) => Vec::new(),
            Figure::Measure(measure) => vec![*measure],
            Figure::Combine(a, _, b) => [a.measures(), b.measures()].concat(),
        }
    }
}
