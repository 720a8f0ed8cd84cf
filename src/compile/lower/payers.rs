//! For a ledger, works out which picked option each change of money belongs to.
//!
//! Each amount, `let` and condition has a *payer*, a number computed as the program runs. It is 0
//! for no option, an option's code if the amount reads that option, and minus the code if only a
//! condition does. `docs/outputs.md` gives the rules as a designer sees them.

use std::collections::BTreeSet;
use std::mem::replace;

use super::context::Lowering;
use super::variables::Variable;
use crate::compile::builder::{EQUAL, LESS};
use crate::compile::program::{EventKind, Term};
use crate::compile::range::Range;
use crate::language::arithmetic::Op;
use crate::language::diagnostic::Result;
use crate::model::game::ids::{ChoiceId, Offer, OptionId, ValueId};
use crate::model::game::plan::Rows;
use crate::model::game::tree::{Piece, Stmt};
use crate::model::game::{ChoiceKind, Game, Unit};

/// The payer of an amount that reads several options. Such money stays with its rule.
const SEVERAL: i32 = 1;
/// A program that needs more events than this for its options is lowered without them.
const MOST_EVENTS: usize = 1 << 15;

/// What is known of payers at the point being lowered. The default follows nothing.
#[derive(Default)]
pub struct Payers {
    /// For each choice, the code of its first option. Empty if money is not split.
    first_codes: Vec<i32>,
    /// The options that the plan or a rule can pick, in the order of their codes.
    possible: Vec<(i32, Offer)>,
    /// Collects the payer of the expression being lowered.
    collector: Option<Variable>,
    pub in_condition: bool,
    /// Whether this is inside `sum(…)`, `any(…)` or the like, which read every member's choice.
    pub in_aggregate: bool,
    /// The payer of a change made here.
    current: Option<Term>,
    events: usize,
}

impl Payers {
    pub fn new(game: &Game, rows: &Rows) -> Self {
        if !game.values.iter().any(|value| value.unit == Unit::Money) {
            return Payers::default();
        }
        let (mut first_codes, mut next, mut offers) = (Vec::new(), SEVERAL + 1, BTreeSet::new());
        for (index, picks) in rows.by_choice.iter().enumerate() {
            let choice = ChoiceId(index);
            first_codes.push(next);
            next += game.choices[index].options.len() as i32;
            let options =
                picks.iter().flat_map(|pick| pick.selection.options()).chain([&OptionId(0)]);
            offers.extend(options.map(|&option| Offer { choice, option }));
            // If no row's option is allowed, the pick falls back on the first that is: any of them.
            if game.choices[index].allowed.is_some() {
                offers.extend(game.offers(choice));
            }
        }
        offers.extend(rows.open.iter().flat_map(|&choice| game.offers(choice)));
        game.walk(&mut |piece| {
            if let Piece::Stmt(&Stmt::Pick { choice, option, .. }) = piece {
                offers.insert(Offer { choice, option });
            }
        });
        let coded =
            |offer: Offer| Some((first_codes.get(offer.choice.0)? + offer.option.0 as i32, offer));
        let possible = offers.into_iter().filter_map(coded).collect();
        Payers { first_codes, possible, ..Payers::default() }
    }

    pub fn are_followed(&self) -> bool {
        !self.first_codes.is_empty()
    }

    pub fn are_too_many(&self) -> bool {
        self.events > MOST_EVENTS
    }

    pub fn current(&self) -> Term {
        self.current.unwrap_or(Term::ZERO)
    }
}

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

    /// Lowers a field. It belongs to its own option, whatever else it reads.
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

    /// The current expression reads `choice`.
    pub(super) fn collect_choice(&mut self, choice: ChoiceId) {
        if self.payers.collector.is_none() {
            return;
        }
        let payer = match self.game.choices[choice.0].kind {
            ChoiceKind::Trait => return,
            // An aggregate reads every member's option, so no one option pays. As a condition it is
            // ignored, and as an amount it keeps the money with its rule.
            ChoiceKind::Member if self.payers.in_aggregate && self.payers.in_condition => return,
            ChoiceKind::Member if self.payers.in_aggregate => Term::Const(SEVERAL),
            _ => {
                let option = self.read(self.choice_variable(choice));
                self.builder.safe(Op::Add, option, Term::Const(self.payers.first_codes[choice.0]))
            }
        };
        self.collect(payer);
    }

    /// The current expression reads something that has this payer.
    pub(super) fn collect(&mut self, mut payer: Term) {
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

    /// Lowers `body`, whose changes belong to `payer`, unless that is 0.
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
