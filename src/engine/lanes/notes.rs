//! What is counted while trajectories play: changes for the ledger, and capped dice for a warning.

use crate::compile::program::{EventId, Roll, SiteId};
use crate::engine::dice::DieResult;
use crate::engine::single;
use crate::language::limits;

/// Totals over a batch. An *event* is something that the program records, such as a payment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notes {
    /// For each event, the sum of the rises and the sum of the falls that it recorded.
    pub flows: Vec<[i128; 2]>,
    /// The rolls in which a die exploded as often as it may.
    pub capped: Vec<SiteId>,
    /// `flows` as they stood at the end of each cycle.
    pub by_cycle: Vec<Vec<[i128; 2]>>,
}

impl Notes {
    pub fn new(events: usize) -> Self {
        Notes { flows: vec![[0; 2]; events], ..Notes::default() }
    }

    /// The flows of one cycle alone, counted from 0.
    pub fn in_cycle(&self, cycle: usize) -> impl Iterator<Item = [i128; 2]> {
        self.by_cycle[cycle].iter().enumerate().map(move |(event, [rises, falls])| {
            let before = cycle.checked_sub(1).map_or([0; 2], |it| self.by_cycle[it][event]);
            [rises - before[0], falls - before[1]]
        })
    }

    pub fn note_capped(&mut self, site: SiteId) {
        if !self.capped.contains(&site) {
            self.capped.push(site);
        }
    }
}

impl single::Observer for Notes {
    fn cycle_ended(&mut self) {
        self.by_cycle.push(self.flows.clone());
    }

    fn rolled(&mut self, roll: &Roll, dice: &[DieResult], _: i32) {
        if dice.iter().any(|die| die.explosions == limits::EXPLOSIONS) {
            self.note_capped(roll.site);
        }
    }

    fn noted(&mut self, event: EventId, before: i32, after: i32) {
        let change = i128::from(after.abs_diff(before));
        self.flows[event.0 as usize][usize::from(after < before)] += change;
    }
}
