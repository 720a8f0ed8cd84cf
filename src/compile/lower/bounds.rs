//! Emits the code that keeps values within their `min` and `max`. A bound is an expression, so it
//! can move during play, and the value must then be clamped again.

use super::context::{Lowering, owners};
use crate::compile::key::Key;
use crate::compile::program::{EventKind, Phase, Term};
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Result;
use crate::model::game::Routine;
use crate::model::game::ids::{RuleId, ValueId};
use crate::model::game::tree::Block;

impl Lowering<'_> {
    /// Sets a value, clamped to its bounds. Where the bounds cross, `min` wins.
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
        self.note(EventKind::Changed(id), before, term);
        self.note_payer(id, before, term);
        self.write(variable, term);
        self.moved_bounds.value_changed(id);
        Ok(())
    }

    /// Before `rules` run, clamps the values whose bounds may have moved with the new day or the
    /// plan's picks.
    pub(super) fn clamp_before(
        &mut self,
        rules: &[Routine<Block>],
        phase: fn(RuleId) -> Phase,
    ) -> Result<()> {
        // The ledger lists changes by rule, so a change made here is charged to the first rule.
        let phase = if rules.is_empty() { Phase::Plan } else { phase(RuleId(0)) };
        self.begin(phase, Key::ROOT);
        self.moved_bounds.day_or_choice_changed();
        self.clamp_to_moved_bounds()
    }

    /// Clamps again each value whose bounds may have moved, in the order declared. Once each is
    /// enough, since a bound reads only values declared before its own.
    pub(super) fn clamp_to_moved_bounds(&mut self) -> Result<()> {
        while let Some(id) = self.moved_bounds.next_moved() {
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
