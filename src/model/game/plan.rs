//! Plans: which option each member picks each morning.

use std::sync::Arc;

use super::ids::{ChoiceId, MemberId, Offer, OptionId};
use super::tree::{Expr, Label, Piece};
use super::{Game, Unit};
use crate::language::syntax::Word;
use crate::model::merge::overrides::Override;

#[derive(Clone, Debug)]
pub struct Plan {
    pub name: Word,
    /// The scenario's game, unless the plan has a `set`.
    pub game: Arc<Game>,
    pub rows: Rows,
}

#[derive(Clone, Debug, Default)]
pub struct Rows {
    /// For each choice, the rows that name it.
    pub by_choice: Vec<Vec<Pick>>,
    pub set: Vec<Override>,
    /// One for each row that picks something.
    pub labels: Vec<Arc<Label>>,
    /// Each row in words, for reports.
    pub described: Vec<String>,
    /// The choices that a strategy makes at play time, in place of the rows.
    pub open: Vec<ChoiceId>,
    /// What that strategy is shown.
    pub observables: Vec<Observable>,
}

/// Something that a searched row may test. Its name is the text of `expr`.
#[derive(Clone, Debug)]
pub struct Observable {
    pub expr: Expr,
    pub unit: Unit,
    /// A party's choice cannot turn on it.
    pub needs_member: bool,
}

/// What one row says about one choice.
#[derive(Clone, Debug)]
pub struct Pick {
    pub who: Option<Vec<MemberId>>,
    pub condition: Option<Expr>,
    pub option: OptionId,
    /// Shared by the picks of one row.
    pub label: Arc<Label>,
}

impl Rows {
    /// Each row that picks something: one pick, for its `who` and `if`, and all that it names.
    pub fn one_by_one(&self) -> impl Iterator<Item = (&Pick, Vec<Offer>)> {
        self.labels.iter().filter_map(|label| {
            let picks = self.by_choice.iter().enumerate().filter_map(|(choice, picks)| {
                let pick = picks.iter().find(|pick| Arc::ptr_eq(&pick.label, label))?;
                Some((pick, Offer { choice: ChoiceId(choice), option: pick.option }))
            });
            let (picks, offers): (Vec<_>, _) = picks.unzip();
            Some((*picks.first()?, offers))
        })
    }

    pub fn names(&self, choice: ChoiceId, option: OptionId) -> bool {
        self.by_choice[choice.0].iter().any(|pick| pick.option == option)
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Expr> {
        self.by_choice.iter().flatten().filter_map(|pick| pick.condition.as_ref())
    }
}

/// Visits the game, the plans' conditions, and the game of each plan that has its own.
pub fn walk_all<'a>(game: &'a Game, plans: &'a [Plan], visit: &mut dyn FnMut(Piece<'a>)) {
    game.walk(visit);
    for plan in plans {
        plan.rows.conditions().for_each(|condition| Piece::Expr(condition).walk(visit));
        if !plan.rows.set.is_empty() {
            plan.game.walk(visit);
        }
    }
}
