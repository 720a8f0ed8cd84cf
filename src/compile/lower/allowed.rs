//! Lowers `allowed`, which says which options may be picked, and `taken`, which counts who has one.

use std::mem::{replace, take};

use super::context::Lowering;
use crate::compile::builder::EQUAL;
use crate::compile::program::Term;
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Result;
use crate::language::origin::Origin;
use crate::model::game::ids::{ChoiceId, MemberId};

impl Lowering<'_> {
    /// For each option, 1 if the current member may pick it now, and 0 if not. Empty if the choice
    /// has no condition.
    pub(super) fn allowed_options(&mut self, id: ChoiceId) -> Result<Vec<Term>> {
        let choice = &self.game.choices[id.0];
        let Some(condition) = &choice.allowed else { return Ok(Vec::new()) };
        let was_hypothetical = replace(&mut self.is_hypothetical, true);
        let allowed = self.with_pending_picks(|this| {
            let try_option = |option: usize| {
                this.write(this.choice_variable(id), Term::Const(option as i32));
                let holds = this.condition(condition)?;
                Ok(this.builder.truth(holds))
            };
            (0..choice.options.len()).map(try_option).collect()
        });
        self.is_hypothetical = was_hypothetical;
        allowed
    }

    /// How many members before the current one, and not out, have the same option as that member.
    pub(super) fn taken(&mut self, choice: ChoiceId, at: &Origin) -> Result<Term> {
        self.count_nodes(self.member_index(), at)?;
        self.with_pending_picks(|this| {
            let own = this.read(this.choice_variable(choice));
            (0..this.member_index()).try_fold(Term::ZERO, |count, earlier| {
                this.as_member(MemberId(earlier), |this| {
                    let present = this.is_present()?;
                    let theirs = this.read(this.choice_variable(choice));
                    let is_same = this.builder.safe(EQUAL, theirs, own);
                    let counts = this.builder.and(is_same, present);
                    Ok(this.builder.safe(Op::Add, count, counts))
                })
            })
        })
    }

    /// Lowers `body` as if this morning's picks so far had taken effect, and undoes all it writes.
    fn with_pending_picks<T>(&mut self, body: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (start, pending) = (self.variables.savepoint(), take(&mut self.pending_picks));
        pending.iter().for_each(|&(variable, option)| self.write(variable, option));
        let result = body(self);
        self.variables.undo(start);
        self.pending_picks = pending;
        result
    }
}
