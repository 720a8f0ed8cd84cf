//! A policy: code that makes the picks that a plan leaves open, for many trajectories at once.

use std::fmt::Debug;
use std::ops::Range;

use super::ids::{ChoiceId, MemberId};

/// One open pick, in several trajectories. Each is a *lane*, and a column has a number for each.
#[derive(Clone, Copy)]
pub struct Decision<'a> {
    pub choice: ChoiceId,
    /// For a choice of the whole party, the first member.
    pub member: MemberId,
    /// Where its lanes start, among all that are being played.
    pub first_lane: usize,
    /// 0 in the lanes whose rules never reach this pick.
    pub active: &'a [i32],
    /// The columns that the player is shown, end to end.
    pub observed: &'a [i32],
    /// A column for each option, true where it is allowed. Empty if the choice has no condition.
    pub allowed: &'a [i32],
}

impl Decision<'_> {
    pub fn lanes(&self) -> usize {
        self.active.len()
    }

    pub fn active_lanes(&self) -> impl Iterator<Item = usize> {
        (0..self.lanes()).filter(|&lane| self.active[lane] != 0)
    }

    pub fn column(&self, index: usize) -> &[i32] {
        &self.observed[index * self.lanes()..][..self.lanes()]
    }

    pub fn observed_in(&self, lane: usize) -> impl Iterator<Item = i32> {
        self.observed.iter().copied().skip(lane).step_by(self.lanes())
    }

    pub fn allowed_in(&self, lane: usize) -> impl Iterator<Item = i32> {
        self.allowed.iter().copied().skip(lane).step_by(self.lanes())
    }
}

/// Makes picks on one thread.
pub trait Picker {
    /// Sets each active lane of `picks` to an option's index.
    fn pick(&mut self, decision: &Decision, picks: &mut [i32]);

    /// The day is about to be played again in these lanes, so what it has noted of them is void.
    fn forget(&mut self, _lanes: Range<usize>) {}

    /// New random bits for all that follows a lane's latest pick. It is asked only where lanes are
    /// played one at a time.
    fn new_bits(&mut self, _lane: usize) -> Option<u64> {
        None
    }
}

pub trait Policy: Debug + Send + Sync {
    fn picker(&self) -> Box<dyn Picker + '_>;
}
