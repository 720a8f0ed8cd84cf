//! What an option is worth: what the expert loses when it is banned, and when it is forced.

use super::goal::Goal;
use super::verdict::Verdict;
use crate::analysis::stats::interval::{Interval, gap};
use crate::model::game::ids::{ColumnId, Offer};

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
    /// Luck, or the error of learning, leaves it open whether it is needed.
    Unclear,
    /// It is needed, but each member does as well by always or never taking it: a role, and no
    /// decision.
    Fixed,
    /// The goal does not count what it gains, or what another option of its choice does.
    NotJudged,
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
            Role::Fixed => "fixed",
            Role::NotJudged => "not_judged",
        }
    }
}

/// What the expert loses under a restriction.
#[derive(Clone, Copy, Debug)]
pub struct Regret {
    /// Its interval covers the errors of both the dice and the learning.
    pub amount: Interval,
    /// The margin that the dice alone would give.
    pub luck: f64,
    /// No play was found that keeps the party safe and meets what is wanted, whatever it costs.
    pub is_out_of_bounds: bool,
    /// For a ban: playouts found situations in which the option pays and the expert misses it.
    pub pays_somewhere: bool,
}

impl Regret {
    /// For a restriction that was not played.
    pub const UNTRIED: Regret = Regret {
        amount: Interval { value: 0.0, low: 0.0, high: f64::INFINITY },
        luck: f64::INFINITY,
        is_out_of_bounds: false,
        pays_somewhere: false,
    };

    pub fn is_tried(&self) -> bool {
        self.luck.is_finite()
    }

    pub fn exactly(amount: f64) -> Self {
        Regret {
            amount: Interval::exactly(amount),
            luck: 0.0,
            is_out_of_bounds: false,
            pays_somewhere: false,
        }
    }

    /// Whether it could be on either side of `tolerance`, and mostly because of the dice.
    pub fn is_open_by_luck(&self, tolerance: f64) -> bool {
        let Interval { value, low, high } = self.amount;
        let margin = if value > tolerance { value - low } else { high - value };
        !self.is_out_of_bounds
            && low <= tolerance
            && tolerance < high
            && 2.0 * self.luck.powi(2) >= margin.powi(2)
    }
}

/// What keeps a verdict from being sure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    /// More runs would help.
    Luck,
    /// More effort would help.
    Learning,
}

/// An option's gain that the goal leaves out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Uncounted {
    pub offer: Offer,
    pub gain: Gain,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gain {
    Income,
    Metric(ColumnId),
}

#[derive(Clone, Copy, Debug)]
pub struct Appraisal {
    pub goal: Goal,
    pub offer: Offer,
    /// The size of the expert's own figure.
    pub scale: f64,
    pub tolerance: f64,
    /// The share of members' days on which the expert has the option.
    pub share: f64,
    pub banned: Regret,
    pub forced: Regret,
    /// With some members always taking it, and the rest never. None where that was not tried.
    pub as_role: Option<Regret>,
    /// Good play picks it, or does as well with it in place of something that it picks.
    pub is_usable: bool,
    /// Its own, or that of a rival which could take its place.
    pub uncounted: Option<Uncounted>,
}

impl Appraisal {
    fn is_over_tolerance(&self, amount: f64) -> bool {
        // Exact losses that should be 0 differ from it by rounding.
        gap(self.scale + amount, self.scale + self.tolerance) > 0.0
    }

    fn costs(&self, loss: Regret) -> Verdict {
        match [loss.amount.low, loss.amount.high].map(|end| self.is_over_tolerance(end)) {
            _ if loss.is_out_of_bounds => Verdict::Holds,
            [true, _] => Verdict::Holds,
            [false, true] => Verdict::Unclear,
            [false, false] => Verdict::Fails,
        }
    }

    /// None where the play measured saves only by breaking the limits, which is no loss to show.
    pub fn shown(&self, loss: Regret) -> Option<Interval> {
        (!loss.is_out_of_bounds || loss.amount.low > self.tolerance).then_some(loss.amount)
    }

    pub fn is_needed(&self) -> Verdict {
        self.costs(self.banned)
    }

    pub fn is_dominant(&self) -> Verdict {
        self.is_needed().min(self.costs(self.forced).opposite())
    }

    pub fn is_real_choice(&self) -> Verdict {
        self.losses().map(|loss| self.costs(loss)).fold(Verdict::Holds, Verdict::min)
    }

    /// Nothing is sure of an option that is not judged.
    pub fn if_judged(&self, verdict: Verdict) -> Verdict {
        if self.uncounted.is_some() { Verdict::Unclear } else { verdict }
    }

    fn losses(&self) -> impl Iterator<Item = Regret> {
        [self.banned, self.forced].into_iter().chain(self.as_role)
    }

    /// An option that is surely needed gets the likeliest of the three roles that say so.
    pub fn role(&self) -> Role {
        let is_free = |loss: Regret| {
            !loss.is_out_of_bounds
                && loss.amount.high.is_finite()
                && !self.is_over_tolerance(loss.amount.value)
        };
        match self.is_needed() {
            _ if self.uncounted.is_some() => Role::NotJudged,
            Verdict::Holds if is_free(self.forced) => Role::Dominant,
            Verdict::Holds if self.as_role.is_some_and(is_free) => Role::Fixed,
            Verdict::Holds => Role::Situational,
            Verdict::Fails if self.is_usable => Role::Replaceable,
            Verdict::Fails => Role::Unneeded,
            Verdict::Unclear => Role::Unclear,
        }
    }

    /// None if the role is sure, or is not judged.
    pub fn doubt(&self) -> Option<Doubt> {
        let deciding = match self.role() {
            Role::NotJudged => 0,
            Role::Unclear | Role::Unneeded | Role::Replaceable => 1,
            Role::Dominant => 2,
            Role::Fixed | Role::Situational => 3,
        };
        let open =
            self.losses().take(deciding).find(|&loss| self.costs(loss) == Verdict::Unclear)?;
        Some(if open.is_open_by_luck(self.tolerance) { Doubt::Luck } else { Doubt::Learning })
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::game::ids::{ChoiceId, OptionId};

    #[test]
    fn a_loss_with_no_upper_bound_is_not_taken_for_none() {
        let amount = Interval { value: 50.0, low: 0.0, high: f64::INFINITY };
        let unbounded = Regret { amount, ..Regret::exactly(0.0) };
        let banned = Appraisal {
            goal: Goal::Worth(1.0),
            offer: Offer { choice: ChoiceId(0), option: OptionId(0) },
            scale: 100.0,
            tolerance: 1.0,
            share: 1.0,
            banned: unbounded,
            forced: Regret::exactly(0.0),
            as_role: None,
            is_usable: true,
            uncounted: None,
        };
        assert_eq!((banned.is_needed(), banned.role()), (Verdict::Unclear, Role::Unclear));
        let forced = Appraisal { banned: Regret::exactly(9.0), forced: unbounded, ..banned };
        assert_eq!(forced.is_dominant(), Verdict::Unclear);
    }
}
