//! Tracks which values' `min` or `max` may have moved, so that only those are clamped again.

use std::collections::BTreeSet;

use crate::model::game::Game;
use crate::model::game::ids::ValueId;
use crate::model::game::tree::{Expr, Kind, Piece};

/// For each thing that can change, the values whose bounds read it.
pub struct MovedBounds {
    of_value: Vec<Vec<ValueId>>,
    /// Also those whose bounds read a campaign's counts, or the cards left in a deck.
    of_day_or_choice: Vec<ValueId>,
    moved: BTreeSet<ValueId>,
}

impl MovedBounds {
    pub fn new(game: &Game) -> Self {
        let mut moved_bounds = MovedBounds {
            of_value: vec![Vec::new(); game.values.len()],
            of_day_or_choice: Vec::new(),
            moved: BTreeSet::new(),
        };
        for (id, value) in game.values.iter().enumerate() {
            let bounds = value.min.iter().chain(&value.max).map(Piece::Expr).collect();
            game.walk_through_calls(bounds, &mut |piece| {
                if let Piece::Expr(expr) = piece {
                    moved_bounds.add(ValueId(id), expr);
                }
            });
        }
        moved_bounds
    }

    /// Notes what one node of a value's bounds reads, apart from the nodes inside it.
    fn add(&mut self, bounded: ValueId, expr: &Expr) {
        match expr.kind {
            Kind::Value(read) => self.of_value[read.0].push(bounded),
            Kind::Day
            | Kind::CampaignStat(_)
            | Kind::Picked(_)
            | Kind::Taken(_)
            | Kind::Field { .. }
            | Kind::Left(_) => self.of_day_or_choice.push(bounded),
            Kind::Number(_)
            | Kind::Fraction(_)
            | Kind::Shown(_)
            | Kind::Pool(..)
            | Kind::PoolQuery(..)
            | Kind::Chance(..)
            | Kind::Draw { .. }
            | Kind::Rounded { .. }
            | Kind::Param(_)
            | Kind::Local(_)
            | Kind::Horizon
            | Kind::Members
            | Kind::Index
            | Kind::Out
            | Kind::Symbol(..)
            | Kind::Call { .. }
            | Kind::Dice(..)
            | Kind::CustomDice { .. }
            | Kind::Abs(_)
            | Kind::Chain(..)
            | Kind::And(_)
            | Kind::Or(_)
            | Kind::If(_)
            | Kind::Over(..)
            | Kind::Table(_) => {}
        }
    }

    pub fn value_changed(&mut self, id: ValueId) {
        self.moved.extend(&self.of_value[id.0]);
    }

    pub fn day_or_choice_changed(&mut self) {
        self.moved.extend(&self.of_day_or_choice);
    }

    /// Takes the earliest value whose bounds may have moved.
    pub fn next_moved(&mut self) -> Option<ValueId> {
        self.moved.pop_first()
    }

    pub fn forget_changes(&mut self) {
        self.moved.clear();
    }
}
