//! The options that a strategy may pick, once bans are taken out.

use crate::model::game::Game;
use crate::model::game::ids::{ChoiceId, Offer};
use crate::model::game::strategy::Strategy;
use crate::model::search::Search;

/// For each choice, its allowed options. Empty for a choice that the players do not make.
#[derive(Clone)]
pub struct Menu(pub Vec<Vec<Offer>>);

#[derive(Clone, Copy, PartialEq)]
pub enum Restriction {
    Ban(Offer),
    Force(Offer),
}

impl Restriction {
    pub fn allows(self, offer: Offer) -> bool {
        match self {
            Restriction::Ban(banned) => offer != banned,
            Restriction::Force(forced) => offer == forced || offer.choice != forced.choice,
        }
    }
}

impl Menu {
    pub fn new(game: &Game, search: &Search) -> Self {
        Menu((0..game.choices.len()).map(|choice| search.allowed(game, ChoiceId(choice))).collect())
    }

    pub fn under(&self, restriction: Restriction) -> Self {
        let mut menu = self.clone();
        menu.0.iter_mut().for_each(|offers| offers.retain(|&offer| restriction.allows(offer)));
        menu
    }

    pub fn of(&self, choice: ChoiceId) -> &[Offer] {
        &self.0[choice.0]
    }

    /// How many combinations of options one member can pick.
    pub fn ways(&self) -> u64 {
        self.0.iter().fold(1, |ways, offers| ways.saturating_mul(offers.len().max(1) as u64))
    }

    /// How many combinations the whole party can pick, on one morning.
    pub fn ways_for(&self, game: &Game) -> u64 {
        self.ways().saturating_pow(game.members.len() as u32)
    }

    /// The options of every choice that has more than one.
    pub fn contested(&self) -> Vec<Offer> {
        self.0.iter().filter(|offers| offers.len() > 1).flatten().copied().collect()
    }

    pub fn allows(&self, strategy: &Strategy) -> bool {
        strategy
            .offers()
            .all(|it| self.of(it.choice).is_empty() || self.of(it.choice).contains(&it))
    }

    /// The same strategy, without the picks that it may not make.
    pub fn adapt(&self, mut strategy: Strategy) -> Strategy {
        for row in &mut strategy.rows {
            row.picks.retain(|pick| self.of(pick.choice).contains(pick));
        }
        for (usual, offers) in strategy.usual.iter_mut().zip(&self.0) {
            let kept = offers.iter().find(|offer| offer.option == *usual).or(offers.first());
            *usual = kept.map_or(0.into(), |offer| offer.option);
        }
        strategy.canonical()
    }
}
