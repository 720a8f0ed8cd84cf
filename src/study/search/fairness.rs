//! Says why one of the scenario's own plans cannot fairly be compared with those of the search.

use super::evaluator::Evaluator;
use super::rows::fixed_rows::FixedRows;
use crate::model::game::ChoiceKind;
use crate::model::game::ids::{ChoiceId, Offer, OptionId};
use crate::model::game::plan::{Observable, Plan};
use crate::model::game::tree::{Expr, Kind, Piece};
use crate::study::play::ledger_of;

#[derive(Clone, Debug)]
pub enum Unfairness {
    /// It overrides a rule with `set`, so it plays another game. Holds the first path set.
    ChangesRule(String),
    /// It differs from the first plan in a choice that is not the players'.
    MakesOtherChoices,
    /// It takes this option, which the search forbids.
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

    /// A forbidden option of `choice` that the plan can end up with: one that a row names, the
    /// default when no row applies, or a fallback.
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

    /// A forbidden option that the plan falls back on when the choice's `allowed` condition refuses
    /// its own pick. That depends on play, so a short run looks for it, and may miss a rare one.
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
        let conditions = plan.rows.by_choice[choice.0].iter().flat_map(|pick| &pick.condition);
        let mut to_visit: Vec<Piece> = conditions.rev().map(Piece::Expr).collect();
        while let Some(piece) = to_visit.pop() {
            match piece {
                // Players may know `lowest(hp)` without knowing each `hp`.
                Piece::Expr(expr) if self.search.observable_of(expr).is_some() => {}
                Piece::Expr(expr) if self.is_secret(expr) => {
                    return Some(expr.at.text().trim().to_owned());
                }
                _ => to_visit.extend(piece.inside().into_iter().rev()),
            }
        }
        None
    }

    /// Whether `expr`, which the search does not observe, is kept from the players. Private names
    /// always are, and the rest of the state is once the scenario has `sees` or `hides`.
    fn is_secret(&self, expr: &Expr) -> bool {
        let (game, search) = (&self.scenario.game, &self.search);
        match expr.kind {
            Kind::Value(id) => search.is_narrowed || game.value(id).name.is_private(),
            Kind::Call { formula, .. } => {
                search.is_narrowed || game.formulas[formula.0].name.is_private()
            }
            // A trait's fields give it away too.
            Kind::Picked(id) | Kind::Field { choice: id, .. } => {
                let choice = &game.choices[id.0];
                let is_trait =
                    |it: &Observable| matches!(it.expr.kind, Kind::Picked(own) if own == id);
                choice.kind == ChoiceKind::Trait
                    && !search.observables.iter().any(is_trait)
                    && (search.is_narrowed || choice.name.is_private())
            }
            Kind::Day | Kind::CampaignStat(_) | Kind::Shown(_) | Kind::Left(_) => {
                search.is_narrowed
            }
            _ => false,
        }
    }
}
