//! The reference's chances, cards and custom dice.

use super::amounts::{Amount, whole};
use super::numbers::{dice_count, within_limit};
use super::{Here, Played, Player};
use crate::compile::key::Key;
use crate::engine::agreement::throws::Occasion;
use crate::engine::dice::Throw;
use crate::model::game::ids::DeckId;
use crate::model::game::tree::{Expr, Occurrence};
use crate::model::game::{CustomDie, Shows};

impl Player<'_> {
    /// Whether a number from 0 to 1, thrown two digits at a time, is under `chance`.
    pub(super) fn is_under(&mut self, chance: &Amount, key: Key) -> bool {
        let mut left = chance.exact();
        for thrown in 0..8 {
            if left <= whole(0) || left >= whole(1) {
                break;
            }
            left = left * whole(100)
                - whole(i64::from(self.throw(key.with(thrown), 0, Throw::First, 100)) - 1);
        }
        left >= whole(1)
    }

    pub(super) fn draw(
        &mut self,
        count: Option<&Expr>,
        deck: DeckId,
        here: Here,
        occurrence: &Occurrence,
        lets: &[Amount],
    ) -> Played<Amount> {
        let (whole, key) = (&self.game.decks[deck.0], here.through(occurrence).key);
        let mut totals = vec![0; whole.kinds.faces[0].len()];
        for pass in 0..count.map_or(Ok(1), |it| self.number(it, here, lets).and_then(dice_count))? {
            if self.cards(deck, here).iter().all(|&left| left == 0) {
                *self.cards(deck, here) = whole.counts.clone();
            }
            let kinds = self.cards(deck, here).iter().enumerate();
            let pile: Vec<usize> =
                kinds.flat_map(|(kind, &left)| vec![kind; left as usize]).collect();
            let depth = self.passes.len();
            self.passes.extend(count.map(|_| pass as u64));
            let kind = pile[self.throw(key, 0, Throw::First, pile.len() as i32) as usize - 1];
            self.passes.truncate(depth);
            self.cards(deck, here)[kind] -= 1;
            totals
                .iter_mut()
                .zip(&whole.kinds.faces[kind])
                .for_each(|(total, &more)| *total += i64::from(more));
        }
        Ok(if whole.kinds.shows == Shows::Symbols {
            Amount::Symbols(totals)
        } else {
            Amount::Number(totals[0])
        })
    }

    pub(super) fn throw(&mut self, roll: Key, die: i32, throw: Throw, sides: i32) -> i32 {
        self.throws.throw(
            Occasion { roll, when: self.when, passes: &self.passes },
            die,
            throw,
            sides,
        )
    }

    pub(super) fn custom_dice(&mut self, count: i32, die: &CustomDie, key: Key) -> Played<Amount> {
        let mut totals = vec![0; die.faces[0].len()];
        for place in 0..count {
            let face = self.throw(key, place, Throw::First, die.faces.len() as i32);
            let amounts = &die.faces[face as usize - 1];
            totals.iter_mut().zip(amounts).for_each(|(total, &more)| *total += i64::from(more));
        }
        totals.iter().try_for_each(|&total| within_limit(total).map(drop))?;
        Ok(if die.shows == Shows::Symbols {
            Amount::Symbols(totals)
        } else {
            Amount::Number(totals[0])
        })
    }
}
