//! Campaigns: adventures and downtime in turn, and results as they stood when a cycle ended.

use std::ops::{Deref, Index};

use serde::Serialize;

use super::ids::{ById, ColumnId};
use super::tree::{Aggregate, Kind};
use super::{Column, Game, Unit};

/// A point in a trajectory. Day 0 is a cycle's adventure and, in the first, all before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct When {
    /// Counted from 1.
    pub cycle: u32,
    pub day: u32,
}

impl Default for When {
    fn default() -> Self {
        When::START
    }
}

impl When {
    pub const START: When = When::on(0);

    /// A day of the first cycle.
    pub const fn on(day: u32) -> When {
        When { cycle: 1, day }
    }
}

/// A bad ending, by which a plan could look cheap or quick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loss {
    /// `lost`.
    Party,
    /// `out`.
    Member,
}

impl Loss {
    /// The graver first.
    pub const ALL: [Loss; 2] = [Loss::Party, Loss::Member];

    /// Completes "it loses …".
    pub fn of_whom(self) -> &'static str {
        match self {
            Loss::Party => "the party",
            Loss::Member => "a member",
        }
    }
}

/// The results at the end. The ids past them stand for the same results at the end of cycle 1,
/// then of cycle 2, and so on.
#[derive(Debug, Default)]
pub struct Columns(pub ById<ColumnId, Column>);

impl Deref for Columns {
    type Target = ById<ColumnId, Column>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Index<ColumnId> for Columns {
    type Output = Column;

    fn index(&self, id: ColumnId) -> &Column {
        &self.0.raw[id.0 % self.0.len()]
    }
}

impl Game {
    pub fn is_campaign(&self) -> bool {
        self.cycles > 1
    }

    /// A result as it stood at the end of a cycle.
    pub fn at_cycle(&self, column: ColumnId, cycle: u32) -> ColumnId {
        let rounds = if cycle == self.cycles { 0 } else { cycle as usize };
        ColumnId(column.0 + rounds * self.columns.len())
    }

    /// None for a result at the very end.
    pub fn cycle_of(&self, column: ColumnId) -> Option<u32> {
        Some((column.0 / self.columns.len()) as u32).filter(|&cycle| cycle > 0)
    }

    pub fn lost_column(&self) -> Option<ColumnId> {
        self.lost.as_ref().and_then(|_| self.column("lost", None))
    }

    pub fn loss_column(&self, loss: Loss) -> Option<ColumnId> {
        match loss {
            Loss::Party => self.lost_column(),
            Loss::Member => self.out_column(),
        }
    }

    /// The metric for the money in hand: a sum of money of which more is better.
    pub fn purse_column(&self) -> Option<ColumnId> {
        let money = self.party_columns().filter(|&column| {
            let metric = self.metric_of(column);
            metric.unit == Unit::Money && !metric.lower_is_better && metric.per.is_none()
        });
        let at_stake = self.values_read(&self.lost);
        money.min_by_key(|&column| {
            let value = &self.metric_of(column).value;
            let is_a_value = value.as_ref().is_some_and(|it| {
                matches!(it.kind, Kind::Value(_) | Kind::Over(Aggregate::Sum, _))
            });
            (!self.values_read(value).iter().any(|it| at_stake.contains(it)), !is_a_value)
        })
    }

    /// "day 3", or "day 3 of cycle 2".
    pub fn name_of(&self, When { cycle, day }: When) -> String {
        match self.is_campaign() {
            true => format!("{} {day} of cycle {cycle}", self.day_name),
            false => format!("{} {day}", self.day_name),
        }
    }
}
