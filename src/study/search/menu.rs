//! The options that a player may pick, and the restrictions that verdicts put on them.

use serde::{Deserialize, Serialize};

use crate::model::game::ids::{ChoiceId, MemberId, Offer, OptionId};
use crate::model::game::policy::Decision;
use crate::model::game::strategy::{Members, Strategy};
use crate::model::game::{Choice, ChoiceKind, Game};
use crate::model::search::Search;

/// For each choice, the options that the search may use: all but the forbidden. Empty for a choice
/// that the players do not make. *Allowed* is different: an option's own condition holds just now.
#[derive(Clone, Deserialize, Serialize)]
pub struct Menu(pub Vec<Vec<Offer>>);

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub enum Restriction {
    Ban(Offer),
    /// Everyone takes it whenever it is allowed.
    Force(Offer),
    /// It is forced on these members, and banned for the rest.
    Assign(Offer, Members),
}

impl Restriction {
    /// Narrows the options that a member could otherwise pick.
    pub fn narrow(self, member: MemberId, choice: ChoiceId, options: &mut Vec<OptionId>) {
        let (offer, is_forced) = match self {
            Restriction::Ban(offer) => (offer, false),
            Restriction::Force(offer) => (offer, true),
            Restriction::Assign(offer, takers) => (offer, takers.has(member)),
        };
        if offer.choice == choice && options.contains(&offer.option) {
            options.retain(|&option| (option == offer.option) == is_forced);
        }
    }
}

impl Menu {
    pub fn new(game: &Game, search: &Search) -> Self {
        Menu((0..game.choices.len()).map(|choice| search.allowed(game, ChoiceId(choice))).collect())
    }

    /// The restriction that forces `offer`. With two options on the menu it is a ban on the other,
    /// so that one experiment serves for both. But not if the choice also has a condition and a
    /// forbidden option: where `offer` is not allowed, the ban could leave only the forbidden one.
    pub fn forcing(&self, game: &Game, offer: Offer) -> Restriction {
        let choice = &game.choices[offer.choice.0];
        let may_fall_on_forbidden = choice.allowed.is_some() && choice.options.len() > 2;
        match *self.of(offer.choice) {
            [first, second] if !may_fall_on_forbidden => {
                Restriction::Ban(if first == offer { second } else { first })
            }
            _ => Restriction::Force(offer),
        }
    }

    /// Sets `options` to those that one lane of a decision may pick, in order. With none left, the
    /// rules fall back on the first that is allowed, or else the first.
    pub fn permitted(
        &self,
        restrictions: &[Restriction],
        decision: &Decision,
        lane: usize,
        options: &mut Vec<OptionId>,
    ) {
        let is_allowed = |option: &OptionId| {
            decision.allowed.get(option.0 * decision.lanes() + lane) != Some(&0)
        };
        options.clear();
        options
            .extend(self.of(decision.choice).iter().map(|offer| offer.option).filter(is_allowed));
        // The first is the one being tested. The rest came with the player, and give way to it.
        for (place, restriction) in restrictions.iter().enumerate() {
            if place == 0 || options.len() > 1 {
                restriction.narrow(decision.member, decision.choice, options);
            }
        }
        if options.is_empty() {
            options.push(OptionId(decision.allowed_in(lane).position(|may| may != 0).unwrap_or(0)));
        }
    }

    /// Whether any member may still have something to decide under `restriction`.
    pub fn leaves_decisions(&self, restriction: Restriction, game: &Game) -> bool {
        let is_open = |member, offers: &Vec<Offer>| {
            let Some(first) = offers.first() else { return false };
            let mut options = offers.iter().map(|it| it.option).collect();
            restriction.narrow(member, first.choice, &mut options);
            // If a forced option is not always allowed, two or more others may be left to pick
            // from.
            options.len() > 1
                || (offers.len() > 2 && game.choices[first.choice.0].allowed.is_some())
        };
        game.member_ids().any(|member| self.0.iter().any(|offers| is_open(member, offers)))
    }

    pub fn of(&self, choice: ChoiceId) -> &[Offer] {
        &self.0[choice.0]
    }

    /// How many combinations of options the whole party can pick, on one morning.
    pub fn combinations(&self, game: &Game) -> u64 {
        let of_choice = |(offers, choice): (&Vec<Offer>, &Choice)| {
            let pickers = if choice.kind == ChoiceKind::Party { 1 } else { game.members.len() };
            (offers.len().max(1) as u64).saturating_pow(pickers as u32)
        };
        self.0.iter().zip(&game.choices).map(of_choice).fold(1, u64::saturating_mul)
    }

    /// The options of every choice that has more than one.
    pub fn contested(&self) -> Vec<Offer> {
        self.0.iter().filter(|offers| offers.len() > 1).flatten().copied().collect()
    }

    /// Whether a strategy picks nothing that is forbidden.
    pub fn covers(&self, strategy: &Strategy) -> bool {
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
