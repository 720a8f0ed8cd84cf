//! Keeps values within their `min` and `max`.

use std::collections::BTreeSet;

use super::{Lowering, owners};
use crate::compile::program::{Happening, Term};
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Result;
use crate::model::game::Game;
use crate::model::tree::{Expr, Kind, Piece, ValueId};

/// Whose bounds read what, so that only those that may have moved are read again.
pub struct Dependents {
    of_value: Vec<Vec<ValueId>>,
    of_day_or_choice: Vec<ValueId>,
    moved: BTreeSet<ValueId>,
}

impl Dependents {
    pub fn new(game: &Game) -> Self {
        let mut dependents = Dependents {
            of_value: vec![Vec::new(); game.values.len()],
            of_day_or_choice: Vec::new(),
            moved: BTreeSet::new(),
        };
        for (id, value) in game.values.iter().enumerate() {
            let bounds = value.min.iter().chain(&value.max).map(Piece::Expr).collect();
            game.walk_through_calls(bounds, &mut |piece| match piece {
                Piece::Expr(Expr { kind: Kind::Value(read), .. }) => {
                    dependents.of_value[read.0].push(ValueId(id))
                }
                Piece::Expr(Expr {
                    kind: Kind::Day | Kind::Picked(_) | Kind::Field { .. },
                    ..
                }) => {
                    dependents.of_day_or_choice.push(ValueId(id));
                }
                _ => {}
            });
        }
        dependents
    }

    pub fn day_or_choice_changed(&mut self) {
        self.moved.extend(&self.of_day_or_choice);
    }

    pub fn forget_changes(&mut self) {
        self.moved.clear();
    }
}

impl Lowering<'_> {
    /// Sets a value of the party, or of the member at hand. Where the bounds cross, `min` wins.
    pub(super) fn store(&mut self, id: ValueId, mut term: Term) -> Result<()> {
        let value = self.game.value(id);
        for (op, bound) in [(Op::Min, &value.max), (Op::Max, &value.min)] {
            if let Some(bound) = bound {
                let bound = self.called(self.key, Vec::new(), |this| this.number(bound))?;
                term = self.builder.safe(op, term, bound);
            }
        }
        let variable = self.value_variable(id);
        let before = self.read(variable);
        self.note(Happening::Changed(id), before, term);
        self.write(variable, term);
        self.dependents.moved.extend(&self.dependents.of_value[id.0]);
        Ok(())
    }

    /// Bounds read only earlier values, so one pass in order settles them all.
    pub(super) fn clamp_to_moved_bounds(&mut self) -> Result<()> {
        while let Some(id) = self.dependents.moved.pop_first() {
            for owner in owners(self.game, self.game.value(id).per_member) {
                self.as_owner(owner, |this| {
                    let now = this.read(this.value_variable(id));
                    this.store(id, now)
                })?;
            }
        }
        Ok(())
    }
}
