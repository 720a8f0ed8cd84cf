//! Says what stands in the way when no list works, and what can be had even so. It claims only what
//! was tried.

use super::knob::List;
use super::optimizer::{Budget, Optimizer};
use crate::language::diagnostic::Result;
use crate::model::game::ids::Offer;
use crate::model::game::intent::Claim;

/// Pairs are searched for only among this many demands.
const MOST_PAIRED: usize = 24;

/// Each names demands by their indices.
#[derive(Debug)]
pub enum Obstacle {
    /// No list met it, even with every other demand left out.
    Unmet(usize),
    /// As that, but the best came so close that it may hold.
    Doubtful(usize),
    /// It wants an option to be needed, and that was not so even at no price.
    UnneededWhenFree(usize, Offer),
    /// No list met all of these, though the rest look possible whichever is left out.
    Conflict(Vec<usize>),
}

impl Obstacle {
    pub fn demands(&self) -> &[usize] {
        match self {
            Obstacle::Unmet(own) | Obstacle::Doubtful(own) | Obstacle::UnneededWhenFree(own, _) => {
                std::slice::from_ref(own)
            }
            Obstacle::Conflict(all) => all,
        }
    }
}

impl Optimizer<'_> {
    /// Those of `demands` that cannot be met even alone, and then a set of the rest that cannot be
    /// met together.
    pub fn obstacles(&mut self, demands: &[usize], budget: Budget) -> Result<Vec<Obstacle>> {
        let (mut obstacles, mut rest) = (Vec::new(), Vec::new());
        for &demand in demands {
            match self.alone(demand, budget)? {
                Some(obstacle) => obstacles.push(obstacle),
                None => rest.push(demand),
            }
        }
        if self.is_blamed(&rest) {
            let blamed = self.smallest_blamed(&rest);
            if blamed.len() > 1 && !self.can_meet(&blamed, budget)? {
                obstacles.push(Obstacle::Conflict(blamed));
            }
        }
        Ok(obstacles)
    }

    fn alone(&mut self, demand: usize, budget: Budget) -> Result<Option<Obstacle>> {
        let (problem, mut free) = (self.problem, None);
        let claim = &problem.intent(problem.demands[demand].asked_of[0]).claim;
        if let Claim::Needed(offer) = *claim
            && self.best(&[demand]).miss > 0.0
        {
            let mut list = problem.today();
            for (place, knob) in list.iter_mut().zip(&problem.knobs) {
                if knob.is_price
                    && knob.offer == Some(offer)
                    && knob.settings[0].number == Some(0.0)
                {
                    (*place, free) = (0, Some(offer));
                }
            }
            self.try_list(list, &[demand])?;
        }
        Ok(match (self.can_meet(&[demand], budget)?, free) {
            (true, _) => None,
            _ if self.best(&[demand]).miss <= self.leeway(demand) => {
                Some(Obstacle::Doubtful(demand))
            }
            (_, Some(offer)) => Some(Obstacle::UnneededWhenFree(demand, offer)),
            (_, None) => Some(Obstacle::Unmet(demand)),
        })
    }

    /// Whether no list that was tried meets them all, and the surrogate expects none to.
    fn is_blamed(&self, demands: &[usize]) -> bool {
        self.best(demands).miss > 0.0
            && self.forecast(demands).proposals().iter().all(|it| it.miss > 0.0)
    }

    /// A pair if there is one. Otherwise each demand is left out without which the rest are still
    /// to blame: a deletion filter.
    fn smallest_blamed(&self, demands: &[usize]) -> Vec<usize> {
        let met = self.met_at(&self.best(demands).list, demands);
        let missed = || demands.iter().filter(|it| !met.contains(it));
        let others = || missed().chain(&met).take(MOST_PAIRED);
        let mut pairs = missed().flat_map(|&a| others().map(move |&b| vec![a.min(b), a.max(b)]));
        pairs.find(|pair| pair[0] != pair[1] && self.is_blamed(pair)).unwrap_or_else(|| {
            met.iter().chain(missed()).fold(demands.to_vec(), |set, left_out| {
                let rest: Vec<usize> = set.iter().copied().filter(|it| it != left_out).collect();
                if self.is_blamed(&rest) { rest } else { set }
            })
        })
    }

    /// As many of `demands` as can be met together: those of the list that meets most, and then each
    /// other that can be added.
    pub fn most_that_fit(&mut self, demands: &[usize], budget: Budget) -> Result<Vec<usize>> {
        let each = self.tried.iter().rev().map(|list| self.met_at(list, demands));
        let mut kept = each.max_by_key(Vec::len).unwrap_or_default();
        for &demand in demands {
            let more = [&kept[..], &[demand]].concat();
            if !kept.contains(&demand) && !self.is_blamed(&more) && self.can_meet(&more, budget)? {
                kept = more;
            }
        }
        Ok(kept)
    }

    fn met_at(&self, list: &List, demands: &[usize]) -> Vec<usize> {
        demands.iter().copied().filter(|&demand| self.forecast(&[demand]).works(list)).collect()
    }

    fn can_meet(&mut self, demands: &[usize], budget: Budget) -> Result<bool> {
        for _ in 0..budget.lists {
            if self.best(demands).miss == 0.0 {
                break;
            }
            self.seek(demands, Budget { lists: 1, ..budget }, &|_| ())?;
        }
        Ok(self.best(demands).miss == 0.0)
    }
}
