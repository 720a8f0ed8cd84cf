//! Design intents: claims about results, such as `inn.days < barn.days and frontier(inn)`.

use super::ids::{ColumnId, Offer, PlanId};
use crate::language::arithmetic::Comparison;
use crate::language::limits;
use crate::language::origin::Origin;

#[derive(Clone, Debug)]
pub struct Intent {
    pub claim: Claim,
    pub at: Origin,
    /// Whether it is wrapped in `some_party(…)`.
    pub needs_one_party: bool,
}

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
    /// At some worth it is needed, and no member does as well by always or never taking it.
    RealChoice(Offer),
}

/// A player that a search supplies, from the one who thinks least. An intent names one as a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rung {
    Random,
    Habit,
    Best,
    Expert,
}

impl Rung {
    pub const ALL: [Rung; 4] = [Rung::Random, Rung::Habit, Rung::Best, Rung::Expert];
    /// Their ids come after those of any plan, typed or found.
    const FIRST_ID: usize = 2 * limits::PLANS;

    pub fn name(self) -> &'static str {
        ["random", "habit", "best", "expert"][self as usize]
    }

    pub fn id(self) -> PlanId {
        PlanId(Self::FIRST_ID + self as usize)
    }

    pub fn of(plan: PlanId) -> Option<Rung> {
        Self::ALL.get(plan.0.checked_sub(Self::FIRST_ID)?).copied()
    }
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
            Claim::Needed(offer) | Claim::Dominant(offer) | Claim::RealChoice(offer) => Some(offer),
            _ => None,
        };
        self.leaves().into_iter().filter_map(of_leaf).collect()
    }

    pub fn names_a_rung(&self) -> bool {
        self.measures().iter().any(|measure| Rung::of(measure.plan).is_some())
    }

    pub fn takes_a_search(&self) -> bool {
        self.names_a_rung() || !self.offers().is_empty()
    }

    /// The same comparisons, for results in which the rungs follow so many plans.
    pub fn with_rungs_after(&self, plans: usize) -> Claim {
        self.with_plans(&|plan| Rung::of(plan).map_or(plan, |rung| PlanId(plans + rung as usize)))
    }

    /// The same comparisons, with each measure taken of another plan.
    pub fn with_plans(&self, other: &dyn Fn(PlanId) -> PlanId) -> Claim {
        let of = |part: &Claim| Box::new(part.with_plans(other));
        match self {
            Claim::Both(a, b) => Claim::Both(of(a), of(b)),
            Claim::Either(a, b) => Claim::Either(of(a), of(b)),
            Claim::Not(inner) => Claim::Not(of(inner)),
            Claim::Compare(a, how, b) => {
                Claim::Compare(a.with_plans(other), *how, b.with_plans(other))
            }
            rest => rest.clone(),
        }
    }
}

impl Arithmetic {
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Arithmetic::Add => a + b,
            Arithmetic::Subtract => a - b,
            Arithmetic::Multiply => a * b,
            Arithmetic::Divide => a / b,
        }
    }
}

impl Figure {
    fn with_plans(&self, other: &dyn Fn(PlanId) -> PlanId) -> Figure {
        match self {
            Figure::Number(number) => Figure::Number(*number),
            Figure::Measure(measure) => {
                Figure::Measure(Measure { plan: other(measure.plan), ..*measure })
            }
            Figure::Combine(a, op, b) => {
                Figure::Combine(a.with_plans(other).into(), *op, b.with_plans(other).into())
            }
        }
    }

    pub fn value(&self, read: &dyn Fn(Measure) -> f64) -> f64 {
        match self {
            Figure::Number(number) => *number,
            Figure::Measure(measure) => read(*measure),
            Figure::Combine(a, op, b) => op.apply(a.value(read), b.value(read)),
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
