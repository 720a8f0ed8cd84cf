//! Lowers an *open pick*: one that the plan leaves to a strategy, which is supplied at run time. A
//! *policy* is a strategy that is also shown an overview: other members, picks so far, and advice.

use super::context::{Lowering, owners};
use crate::compile::program::{Choose, Instr, StateKind, Term};
use crate::compile::range::Range;
use crate::language::diagnostic::Result;
use crate::model::game::ChoiceKind;
use crate::model::game::ids::{ChoiceId, MemberId};
use crate::model::game::plan::Sight;

impl Lowering<'_> {
    /// Adds a variable for each pick that a policy is told of. It holds -1 until the pick is made.
    pub(super) fn declare_open_picks(&mut self) {
        let rows = self.plan_rows;
        for &choice in rows.open.iter().filter(|_| rows.overview.is_some()) {
            for owner in owners(self.game, self.game.choices[choice.0].kind != ChoiceKind::Party) {
                let range = self.state[&StateKind::Choice(choice, owner)].union(Range::exactly(-1));
                self.open_picks.insert((owner, choice), self.variables.add(Term::Const(-1), range));
            }
        }
    }

    /// Emits a `Choose` with the numbers that the strategy is shown, and gives the option picked.
    pub(super) fn open_pick(
        &mut self,
        choice: ChoiceId,
        allowed: Vec<Term>,
        is_morning: bool,
    ) -> Result<Term> {
        let rows = self.plan_rows;
        // A morning pick that is not in `mornings` cannot matter, so an adviser's rows make it.
        if let Some(overview) =
            rows.overview.as_ref().filter(|it| is_morning && !it.mornings.contains(&choice))
            && let Some(adviser) = overview.advisers.last()
        {
            return self.by_rows(adviser, choice, &allowed);
        }
        let is_shared = self.game.choices[choice.0].kind == ChoiceKind::Party;
        let decider = (!is_shared).then_some(MemberId(self.member_index()));
        let observed = rows.sights(self.game, decider).into_iter().map(|sight| match sight {
            Sight::Own(id) if is_shared && rows.observables[id.0].needs_member => Ok(Term::ZERO),
            Sight::Own(id) => self.number(&rows.observables[id.0].expr),
            Sight::Of(member, id) => {
                self.as_member(member, |this| this.number(&rows.observables[id.0].expr))
            }
            Sight::Pick(owner, choice) => Ok(self.read(self.open_picks[&(owner, choice)])),
            Sight::Advice(adviser) => self.by_rows(&rows.advisers()[adviser], choice, &allowed),
        });
        let observed = observed.collect::<Result<_>>()?;
        let to = self.builder.fresh(self.state[self.choice_variable(choice).0]);
        let member = decider.unwrap_or(MemberId(0));
        let (active, is_in_limbs) = (Term::ONE, false);
        let choose =
            Choose { to, choice, member, observed, is_in_limbs, allowed, active, is_morning };
        self.builder.push(Instr::Choose(Box::new(choose)));
        if let Some(&latest) = self.open_picks.get(&(decider, choice)) {
            self.write(latest, Term::Reg(to));
        }
        Ok(Term::Reg(to))
    }
}
