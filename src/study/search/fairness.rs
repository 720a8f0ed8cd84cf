//! Says why one of the scenario's own plans cannot fairly be compared with those of the search.

use super::evaluator::Evaluator;
use super::rows::fixed_rows::FixedRows;
use crate::model::game::ids::{ChoiceId, Offer, OptionId};
use crate::model::game::plan::Plan;
use crate::model::game::tree::{Kind, Piece};
use crate::study::play::ledger_of;

#[derive(Clone, Debug)]
pub enum Unfairness {
    /// It has a `set`, of this path.
    ChangesRule(String),
    /// It differs from the first plan in a choice that is not the players'.
    MakesOtherChoices,
    TakesBanned(Offer),
    /// It tests this, which players may not know.
    SeesHidden(String),
}

impl Evaluator<'_> {
    /// None if the plan plays the same game, and picks and sees only what the players may.
    pub fn unfairness(&self, plan: &Plan) -> Option<Unfairness> {
        if let Some(set) = plan.rows.set.first() {
            return Some(Unfairness::ChangesRule(set.path.written().into()));
        }
        if FixedRows::of(plan, &self.search) != self.fixed {
            return Some(Unfairness::MakesOtherChoices);
        }
        let of_choice = |&choice: &ChoiceId| {
            let banned = self.banned_pick(plan, choice).map(Unfairness::TakesBanned);
            banned.or_else(|| self.hidden_test(plan, choice).map(Unfairness::SeesHidden))
        };
        self.search.choices.iter().find_map(of_choice)
    }

    /// A forbidden option of `choice` that the plan names, or takes when no row applies.
    fn banned_pick(&self, plan: &Plan, choice: ChoiceId) -> Option<Offer> {
        let picks = &plan.rows.by_choice[choice.0];
        let is_covered = |member| {
            picks.iter().any(|pick| {
                pick.condition.is_none()
                    && !pick.selection.options().is_empty()
                    && pick.who.as_ref().is_none_or(|who| who.contains(&member))
            })
        };
        // A member for whom no row always applies can fall back on the first option.
        let default = (!self.scenario.game.member_ids().all(is_covered)).then_some(OptionId(0));
        let options =
            picks.iter().flat_map(|pick| pick.selection.options()).copied().chain(default);
        let mut offers = options.map(|option| Offer { choice, option });
        let named = offers.find(|offer| self.search.forbidden.contains(offer));
        named.or_else(|| self.banned_fallback(plan, choice))
    }

    /// A forbidden option that the plan is seen to fall back on, when its own pick is not allowed.
    fn banned_fallback(&self, plan: &Plan, choice: ChoiceId) -> Option<Offer> {
        const RUNS: u64 = 2_048;
        self.scenario.game.choices[choice.0].allowed.as_ref()?;
        let mut banned = self.search.forbidden.iter().filter(|it| it.choice == choice).peekable();
        banned.peek()?;
        let picks = &ledger_of(&self.scenario, plan, RUNS).ok()?.picks[choice.0];
        banned.find(|offer| picks[offer.option.0].picked > 0.0).copied()
    }

    /// The text of the first thing that the plan tests for `choice` and that players may not know.
    fn hidden_test(&self, plan: &Plan, choice: ChoiceId) -> Option<String> {
        let (game, search, mut hidden) = (&self.scenario.game, &self.search, None);
        for condition in
            plan.rows.by_choice[choice.0].iter().filter_map(|pick| pick.condition.as_ref())
        {
            Piece::Expr(condition).walk(&mut |piece| {
                let Piece::Expr(expr) = piece else { return };
                let must_be_listed = match expr.kind {
                    Kind::Value(id) => search.is_narrowed || game.value(id).name.is_private(),
                    Kind::Call { formula, .. } => {
                        search.is_narrowed || game.formulas[formula.0].name.is_private()
                    }
                    Kind::Day | Kind::CampaignStat(_) => search.is_narrowed,
                    _ => false,
                };
                if must_be_listed && search.observable_of(expr).is_none() {
                    hidden.get_or_insert_with(|| expr.at.text().trim().to_owned());
                }
            });
        }
        hidden
    }
}
