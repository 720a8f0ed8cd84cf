//! For a ledger, the codes that say which picked option a change of money belongs to.
//!
//! Each amount, `let` and condition has a *payer*, a number computed as the program runs. It is 0
//! for no option, an option's code if the amount reads that option, and minus the code if only a
//! condition does. `docs/outputs.md` gives the rules as a designer sees them.

use std::collections::BTreeSet;

use super::variables::Variable;
use crate::compile::program::Term;
use crate::model::game::ids::{ChoiceId, Offer, OptionId};
use crate::model::game::plan::Rows;
use crate::model::game::tree::{Piece, Stmt};
use crate::model::game::{Game, Unit};

/// The payer of an amount that reads several options. Such money stays with its rule.
pub const SEVERAL: i32 = 1;
/// A program that needs more events than this for its options is lowered without them.
const MOST_EVENTS: usize = 1 << 15;

/// What is known of payers at the point being lowered. With the default, money is not split.
#[derive(Default)]
pub struct Payers {
    /// For each choice, the code of its first option. Empty if money is not split.
    pub first_codes: Vec<i32>,
    /// The options that the plan or a rule can pick, in the order of their codes.
    pub possible: Vec<(i32, Offer)>,
    /// Collects the payer of the expression being lowered.
    pub collector: Option<Variable>,
    pub in_condition: bool,
    /// Whether this is inside `sum(…)`, `any(…)` or the like, which read every member's choice.
    pub in_aggregate: bool,
    /// The payer of a change made here.
    pub current: Option<Term>,
    pub events: usize,
}

impl Payers {
    /// Gives each option a code, and finds those that can be picked: a choice's first always can.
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
