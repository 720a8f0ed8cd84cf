//! What an option is worth: what best play loses when it is banned, and when it is forced.

use super::goal::Goal;
use super::verdict::Verdict;
use crate::analysis::stats::interval::{Interval, gap};
use crate::model::game::ids::Offer;

/// The part that an option has in good play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Banning it costs and forcing it does not, so it is no choice.
    Dominant,
    /// Both cost: it is a real choice.
    Situational,
    /// Good play can use it, but another does as well.
    Replaceable,
    /// Good play has no use for it.
    Unneeded,
    /// The runs played cannot tell.
    Unclear,
}

impl Role {
    /// The word that reports use.
    pub fn name(self) -> &'static str {
        match self {
            Role::Dominant => "dominant",
            Role::Situational => "situational",
            Role::Replaceable => "replaceable",
            Role::Unneeded => "unneeded",
            Role::Unclear => "unclear",
        }
    }
}

/// What best play loses under a restriction.
#[derive(Clone, Copy, Debug)]
pub struct Regret {
    /// Positive when worse.
    pub amount: Interval,
    /// No plan was found that keeps the party safe and meets what is wanted, whatever it costs.
    pub is_out_of_bounds: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Appraisal {
    pub goal: Goal,
    pub offer: Offer,
    /// The size of best play's own figure.
    pub scale: f64,
    pub tolerance: f64,
    /// The share of members' days on which best play has the option.
    pub share: f64,
    pub banned: Regret,
    pub forced: Regret,
    /// Best play picks it, or does as well with it in place of something that it picks.
    pub is_usable: bool,
}

impl Appraisal {
    fn exceeds_tolerance(&self, loss: Regret) -> Verdict {
        // Exact losses that should be 0 differ from it by rounding.
        let is_over = |end: f64| gap(self.scale + end, self.scale + self.tolerance) > 0.0;
        match (is_over(loss.amount.low) || loss.is_out_of_bounds, is_over(loss.amount.high)) {
            (true, _) => Verdict::Holds,
            (false, true) => Verdict::Unclear,
            (false, false) => Verdict::Fails,
        }
    }

    /// None where the plan measured saves only by breaking the limits, which is no loss to show.
    pub fn shown(&self, loss: Regret) -> Option<Interval> {
        (!loss.is_out_of_bounds || loss.amount.low > self.tolerance).then_some(loss.amount)
    }

    pub fn is_needed(&self) -> Verdict {
        self.exceeds_tolerance(self.banned)
    }

    pub fn is_dominant(&self) -> Verdict {
        self.is_needed().min(self.exceeds_tolerance(self.forced).opposite())
    }

    pub fn role(&self) -> Role {
        match (self.is_needed(), self.exceeds_tolerance(self.forced)) {
            (Verdict::Holds, Verdict::Fails) => Role::Dominant,
            (Verdict::Holds, Verdict::Holds) => Role::Situational,
            (Verdict::Fails, _) if self.is_usable => Role::Replaceable,
            (Verdict::Fails, _) => Role::Unneeded,
            _ => Role::Unclear,
        }
    }

    /// A loss as a share of the goal.
    pub fn relative(&self, loss: Regret) -> f64 {
        match self.shown(loss) {
            None => 1.0,
            Some(Interval { value: 0.0, .. }) => 0.0,
            Some(amount) => {
                amount.value / if self.scale > 0.0 { self.scale } else { amount.value.abs() }
            }
        }
    }
}
