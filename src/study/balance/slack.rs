//! Takes an intent apart into *tests*, each with a slack: a number that is 0 or more where it passes,
//! and that moves smoothly with prices where a verdict would only flip.

use crate::language::arithmetic::Comparison;
use crate::model::game::ids::{Offer, PlanId};
use crate::model::game::intent::{Claim, Figure};

#[derive(Clone, Debug)]
pub struct Test {
    pub party: usize,
    pub kind: TestKind,
    /// False if it passes where what `kind` says is untrue.
    pub truth: bool,
}

#[derive(Clone, Debug)]
pub enum TestKind {
    /// The rules play without an error.
    Plays,
    /// With the goal whose players it names, if it names any.
    Compare {
        left: Figure,
        how: Comparison,
        right: Figure,
        goal: Option<usize>,
    },
    Comparable(PlanId),
    /// The plan is a better buy than its rival at this worth.
    Beats {
        plan: PlanId,
        rival: PlanId,
        worth: f64,
    },
    /// Neither the rival, nor a mix of it and another, does as much for less.
    Undercuts {
        plan: PlanId,
        rival: PlanId,
    },
    /// Best play loses by having the option banned, or forced.
    Costs {
        offer: Offer,
        is_forced: bool,
        goal: usize,
    },
    /// These tests pass in enough of the worlds.
    InWorlds(Logic),
}

impl Test {
    /// Whether its slack has the noise of learning in it.
    pub fn is_learned(&self) -> bool {
        matches!(self.kind, TestKind::Costs { .. } | TestKind::Compare { goal: Some(_), .. })
    }
}

/// How tests, by their indices, make up an intent.
#[derive(Clone, Debug)]
pub enum Logic {
    Test(usize),
    All(Vec<Logic>),
    Any(Vec<Logic>),
}

impl Logic {
    /// `All` for a claim that must be true. For one that must be false, De Morgan's law makes it `Any`.
    fn all(truth: bool, parts: Vec<Logic>) -> Self {
        if truth { Logic::All(parts) } else { Logic::Any(parts) }
    }

    pub fn slack(&self, slacks: &[f64]) -> f64 {
        match self {
            Logic::Test(test) => slacks[*test],
            Logic::All(all) => all.iter().map(|it| it.slack(slacks)).fold(f64::MAX, f64::min),
            Logic::Any(any) => any.iter().map(|it| it.slack(slacks)).fold(f64::MIN, f64::max),
        }
    }

    /// Calls `visit` with each test that it rests on at these slacks: of `Any`, only the likeliest.
    pub fn deciding(&self, slacks: &[f64], visit: &mut dyn FnMut(usize)) {
        match self {
            Logic::Test(test) => visit(*test),
            Logic::All(all) => all.iter().for_each(|it| it.deciding(slacks, visit)),
            Logic::Any(any) => {
                let best = any.iter().max_by(|a, b| a.slack(slacks).total_cmp(&b.slack(slacks)));
                best.iter().for_each(|it| it.deciding(slacks, visit));
            }
        }
    }
}

/// Adds one party's tests to a list of them.
pub struct Splitter<'a> {
    pub tests: &'a mut Vec<Test>,
    pub party: usize,
    pub plans: usize,
    pub goals: usize,
}

impl Splitter<'_> {
    pub fn test(&mut self, kind: TestKind, truth: bool) -> Logic {
        self.tests.push(Test { party: self.party, kind, truth });
        Logic::Test(self.tests.len() - 1)
    }

    pub fn split(&mut self, claim: &Claim, truth: bool) -> Logic {
        match *claim {
            Claim::Both(ref a, ref b) => {
                Logic::all(truth, vec![self.split(a, truth), self.split(b, truth)])
            }
            Claim::Either(ref a, ref b) => {
                Logic::all(!truth, vec![self.split(a, truth), self.split(b, truth)])
            }
            Claim::Not(ref inner) => self.split(inner, !truth),
            Claim::Compare(ref left, how, ref right) => {
                let goals: Vec<_> = if claim.names_a_rung() {
                    (0..self.goals).map(Some).collect()
                } else {
                    vec![None]
                };
                let kind = |goal| TestKind::Compare {
                    left: left.clone(),
                    how,
                    right: right.clone(),
                    goal,
                };
                Logic::all(truth, goals.into_iter().map(|it| self.test(kind(it), truth)).collect())
            }
            Claim::Frontier { plan } => {
                self.against_rivals(plan, truth, &|rival| TestKind::Undercuts { plan, rival })
            }
            Claim::Best { plan, worth } => {
                self.against_rivals(plan, truth, &|rival| TestKind::Beats { plan, rival, worth })
            }
            Claim::Needed(offer) => Logic::all(!truth, self.at_each_goal(offer, None, truth)),
            Claim::Dominant(offer) => {
                Logic::all(truth, self.at_each_goal(offer, Some(false), truth))
            }
            Claim::RealChoice(offer) => {
                Logic::all(!truth, self.at_each_goal(offer, Some(true), truth))
            }
        }
    }

    fn against_rivals(
        &mut self,
        plan: PlanId,
        truth: bool,
        kind: &dyn Fn(PlanId) -> TestKind,
    ) -> Logic {
        let rivals = (0..self.plans).map(PlanId).filter(|&rival| rival != plan);
        let kinds = rivals.map(kind).chain([TestKind::Comparable(plan)]);
        Logic::all(truth, kinds.map(|kind| self.test(kind, truth)).collect())
    }

    /// That a ban costs and, if `forcing_costs` is given, that forcing the option does or does not.
    fn at_each_goal(
        &mut self,
        offer: Offer,
        forcing_costs: Option<bool>,
        truth: bool,
    ) -> Vec<Logic> {
        let goals = 0..self.goals;
        let of_goal = |goal| {
            let kind = |is_forced| TestKind::Costs { offer, is_forced, goal };
            let mut parts = vec![self.test(kind(false), truth)];
            parts.extend(forcing_costs.map(|costs| self.test(kind(true), costs == truth)));
            Logic::all(truth, parts)
        };
        goals.map(of_goal).collect()
    }
}
