//! Lowers decks. Their state is a cumulative count of the cards left, kind by kind, so a draw is
//! one die and a comparison for each kind.

use std::sync::Arc;

use super::context::{Lowering, owners};
use super::typed::{Outcome, Typed};
use crate::compile::builder::LESS;
use crate::compile::key::Key;
use crate::compile::program::{EventKind, Term};
use crate::compile::range::Range;
use crate::language::arithmetic::{Fault, Op};
use crate::language::diagnostic::Result;
use crate::language::limits;
use crate::language::origin::Origin;
use crate::language::syntax::Dice;
use crate::model::game::Shows;
use crate::model::game::ids::DeckId;
use crate::model::game::tree::Expr;

impl Lowering<'_> {
    pub(super) fn start_decks(&mut self) {
        for (id, deck) in self.game.decks.iter().enumerate() {
            for owner in owners(self.game, deck.per_member) {
                self.member = owner;
                self.refill(DeckId(id), Term::ONE);
            }
        }
    }

    /// Puts every card back where `when` is true. A deck keeps no order, so that is all it takes.
    pub(super) fn shuffle(&mut self, deck: DeckId, when: Term) {
        self.note(EventKind::Shuffled(deck), Term::ZERO, when);
        self.refill(deck, when);
    }

    fn refill(&mut self, deck: DeckId, when: Term) {
        let full = self.game.decks[deck.0].running_counts();
        for (variable, full) in self.deck_variables(deck).into_iter().zip(full) {
            let now = self.read(variable);
            let new = self.builder.select(when, Term::Const(full), now);
            self.write(variable, new);
        }
        // A `min` or `max` may read the cards left. Such bounds are listed with the day's.
        self.moved_bounds.day_or_choice_changed();
    }

    pub(super) fn cards_left(&mut self, deck: DeckId) -> Term {
        self.deck_variables(deck).pop().map_or(Term::ZERO, |all| self.read(all))
    }

    pub(super) fn draw(
        &mut self,
        count: Option<&Expr>,
        deck: DeckId,
        key: Key,
        at: &Origin,
    ) -> Result<Outcome> {
        let kinds = &self.game.decks[deck.0].kinds;
        let totals = match count {
            None => self.draw_one(deck, key, at)?,
            Some(count) => {
                let times = self.number(count)?;
                self.check_within(times, [0, limits::DICE], Fault::DiceCount, at);
                let new_total = |_| self.variables.add(Term::ZERO, Range::ANY);
                let totals: Vec<_> = kinds.faces[0].iter().map(new_total).collect();
                self.repeat_up_to(times, None, at, &mut |this| {
                    let site = this.site(at);
                    for (&total, more) in totals.iter().zip(this.draw_one(deck, key, at)?) {
                        let so_far = this.read(total);
                        let sum = this.builder.compute(Op::Add, so_far, more, Some(site));
                        this.write(total, sum);
                    }
                    Ok(())
                })?;
                totals.into_iter().map(|total| self.read(total)).collect()
            }
        };
        Ok(match kinds.shows {
            Shows::Number => Typed::Number(totals[0]),
            shows => Typed::Pool(totals, shows, at.clone()),
        })
    }

    /// Draws a card, shuffling first if none is left. Gives its number, or its symbols' amounts.
    fn draw_one(&mut self, deck: DeckId, key: Key, at: &Origin) -> Result<Vec<Term>> {
        let faces = &self.game.decks[deck.0].kinds.faces;
        // The loop below emits four instructions for each kind of card.
        self.count_nodes(4 * faces.len(), at)?;
        let left = self.cards_left(deck);
        let is_empty = self.builder.not(left);
        self.shuffle(deck, is_empty);
        let left = self.cards_left(deck);
        let sides = self.builder.safe(Op::Max, left, Term::ONE);
        // An empty source span keeps this die out of the trace, which shows the card instead.
        let site = self.site(&at.slice(0..0));
        let position = self.builder.roll(key, Dice::bare(Term::ONE, sides), site);
        // The card's kind is the number of counts below `position`. The other counts lose one.
        let mut kind = Term::ZERO;
        for (index, variable) in self.deck_variables(deck).into_iter().enumerate() {
            let cumulative = self.read(variable);
            let is_last = index + 1 == faces.len();
            let is_later =
                if is_last { Term::ZERO } else { self.builder.safe(LESS, cumulative, position) };
            let taken = self.builder.not(is_later);
            let fewer = self.builder.safe(Op::SaturatingSub, cumulative, taken);
            self.write(variable, fewer);
            kind = self.builder.safe(Op::Add, kind, is_later);
        }
        // No kind is -1, so the builder never drops this event as a value that did not change.
        self.note(EventKind::Drew(deck), Term::Const(-1), kind);
        let amounts = |symbol: usize| faces.iter().map(|face| face[symbol]).collect::<Arc<[i32]>>();
        Ok((0..faces[0].len()).map(|symbol| self.builder.look_up(kind, &amounts(symbol))).collect())
    }
}
