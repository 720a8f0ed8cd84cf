//! Charges each change of money to the picked option behind it, for the *ledger* (the report of
//! what changed each value). That option is the *payer*: `gold -= bed.price` is paid by the bed
//! picked. Picks vary at run time, so a payer is a number in the program, coded as in `payers.rs`.

use std::mem::replace;

use super::context::Lowering;
use super::payers::SEVERAL;
use super::variables::Variable;
use crate::compile::builder::{EQUAL, LESS};
use crate::compile::program::{EventKind, Term};
use crate::compile::range::Range;
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Result;
use crate::model::game::ids::{ChoiceId, ValueId};
use crate::model::game::{ChoiceKind, Unit};

impl Lowering<'_> {
    /// A new variable that holds `payer`, if payers are followed.
    pub(super) fn payer_variable(&mut self, payer: Term) -> Option<Variable> {
        self.payers.are_followed().then(|| self.variables.add(payer, Range::ANY))
    }

    pub(super) fn payer_in(&mut self, variable: Option<Variable>) -> Term {
        variable.map_or(Term::ZERO, |variable| self.read(variable))
    }

    pub(super) fn set_payer(&mut self, variable: Option<Variable>, payer: Term) {
        if let Some(variable) = variable {
            self.write(variable, payer);
        }
    }

    /// Lowers an expression, and also gives its payer.
    pub(super) fn with_payer<T>(
        &mut self,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Term)> {
        let collector = self.payer_variable(Term::ZERO);
        let in_condition = replace(&mut self.payers.in_condition, false);
        let lowered = self.collecting_in(collector, lower);
        self.payers.in_condition = in_condition;
        Ok((lowered?, self.payer_in(collector)))
    }

    fn collecting_in<T>(
        &mut self,
        collector: Option<Variable>,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = replace(&mut self.payers.collector, collector);
        let lowered = lower(self);
        self.payers.collector = outer;
        lowered
    }

    /// Lowers an option's field, as in `bed.price`. That option pays, whatever else the field
    /// reads. A trait never pays, so what its field reads counts as usual.
    pub(super) fn in_field_of<T>(
        &mut self,
        choice: ChoiceId,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.collect_choice(choice);
        let is_trait = self.game.choices[choice.0].kind == ChoiceKind::Trait;
        self.collecting_in(self.payers.collector.filter(|_| is_trait), lower)
    }

    /// The payer of what has been lowered of the current expression.
    pub(super) fn collected(&mut self) -> Term {
        self.payer_in(self.payers.collector)
    }

    pub(super) fn reset_collected(&mut self, payer: Term) {
        self.set_payer(self.payers.collector, payer);
    }

    /// Adds the option picked for `choice` to the current expression's payer.
    pub(super) fn collect_choice(&mut self, choice: ChoiceId) {
        if self.payers.collector.is_none() {
            return;
        }
        let payer = match self.game.choices[choice.0].kind {
            ChoiceKind::Trait => return,
            // `sum(…)` and the like read every member's option, so no one option pays. A condition
            // is then ignored, and an amount is listed only under the rule that makes the change.
            ChoiceKind::Member if self.payers.in_aggregate && self.payers.in_condition => return,
            ChoiceKind::Member if self.payers.in_aggregate => Term::Const(SEVERAL),
            _ => {
                let option = self.read(self.choice_variable(choice));
                self.builder.safe(Op::Add, option, Term::Const(self.payers.first_codes[choice.0]))
            }
        };
        self.collect_payer(payer);
    }

    /// Adds `payer` to the current expression's payer, as `joint_payer` does.
    pub(super) fn collect_payer(&mut self, mut payer: Term) {
        let Some(collector) = self.payers.collector else { return };
        if self.payers.in_condition {
            // This is -|payer|, since the sign marks a payer that comes from a condition.
            let negated = self.builder.safe(Op::Subtract, Term::ZERO, payer);
            payer = self.builder.safe(Op::Min, payer, negated);
        }
        let earlier = self.read(collector);
        let both = self.joint_payer(earlier, payer);
        self.write(collector, both);
    }

    /// The payer of something that reads both. An amount outranks a condition, two amounts of
    /// different options give `SEVERAL`, and of two conditions the first counts.
    pub(super) fn joint_payer(&mut self, first: Term, second: Term) -> Term {
        if first == Term::ZERO {
            return second;
        }
        if second == Term::ZERO || second == first {
            return first;
        }
        let [first_is_amount, second_is_amount] =
            [first, second].map(|payer| self.builder.safe(LESS, Term::ZERO, payer));
        let are_same = self.builder.safe(EQUAL, first, second);
        let of_amounts = self.builder.select(are_same, first, Term::Const(SEVERAL));
        let with_amount = self.builder.select(first_is_amount, of_amounts, second);
        let with_condition = self.builder.select(first, first, second);
        self.builder.select(second_is_amount, with_amount, with_condition)
    }

    /// Lowers `body`, whose changes belong to `payer`. Where that is 0, the enclosing payer stays.
    pub(super) fn paid_by<T>(&mut self, payer: Term, body: impl FnOnce(&mut Self) -> T) -> T {
        let inner = match payer {
            Term::ZERO => self.payers.current,
            _ => Some(self.builder.select(payer, payer, self.payers.current())),
        };
        let outer = replace(&mut self.payers.current, inner);
        let lowered = body(self);
        self.payers.current = outer;
        lowered
    }

    /// Notes a change of money under whichever option is its payer.
    pub(super) fn note_payer(&mut self, id: ValueId, before: Term, after: Term) {
        let Some(payer) = self.payers.current else { return };
        if self.game.value(id).unit != Unit::Money || self.payers.are_too_many() {
            return;
        }
        // This is |payer|, since it no longer matters whether it came from a condition.
        let negated = self.builder.safe(Op::Subtract, Term::ZERO, payer);
        let payer = self.builder.safe(Op::Max, payer, negated);
        let range = self.builder.range(payer);
        let mut offers = self.payers.possible.clone();
        offers.retain(|&(code, _)| range.contains(code));
        self.payers.events += offers.len();
        for (code, offer) in offers {
            let pays = self.builder.safe(EQUAL, payer, Term::Const(code));
            let after = self.builder.select(pays, after, before);
            self.note(EventKind::ChangedFor(id, offer), before, after);
        }
    }
}
