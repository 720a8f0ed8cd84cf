//! Plans: which option each member picks each morning.

use std::sync::Arc;

use super::ids::{ChoiceId, MemberId, ObservableId, OptionId, ParamId};
use super::policy::Policy;
use super::tree::{Expr, Label, Piece};
use super::{ChoiceKind, Game, Unit};
use crate::language::fraction::Fraction;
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
    /// For each label, which row of the plan as written it is from. A `like` stands for several.
    pub places: Vec<usize>,
    /// The `if` of each `like` that stands for several rows of one choice, and is read for each.
    pub repeated: Vec<Expr>,
    /// Each row in words, for reports.
    pub described: Vec<String>,
    /// The choices that a strategy makes at play time, in place of the rows.
    pub open: Vec<ChoiceId>,
    /// What that strategy is shown.
    pub observables: Vec<Observable>,
    pub overview: Option<Overview>,
    /// Makes the open picks, when the plan is sampled as a typed one is.
    pub policy: Option<Arc<dyn Policy>>,
    /// The params whose values the strategy picks too, as if each were one more choice after the game's.
    pub open_params: Vec<OpenParam>,
}

/// A param that is given one of its `values` as play begins, so that one program serves for them all.
#[derive(Clone, Debug)]
pub struct OpenParam {
    pub param: ParamId,
    pub values: Vec<Fraction>,
}

/// A policy sees at most this many members: the one who picks, and those nearest in the order.
const MOST_IN_SIGHT: usize = 8;

/// What a policy is shown besides the member's own observables.
#[derive(Clone, Debug)]
pub struct Overview {
    /// The observables that it sees for the other members too.
    pub of_members: Vec<ObservableId>,
    /// The open choices whose morning pick can matter. A `decide` always replaces that of the rest.
    pub mornings: Vec<ChoiceId>,
    /// Plans whose picks it is told. The last makes those that cannot matter.
    pub advisers: Vec<Rows>,
}

/// One of the numbers that an open pick is shown.
#[derive(Clone, Copy)]
pub enum Sight {
    Own(ObservableId),
    Of(MemberId, ObservableId),
    /// What a member, or the party, last picked today. -1 if nothing yet.
    Pick(Option<MemberId>, ChoiceId),
    /// What the adviser with this index would pick.
    Advice(usize),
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
    pub selection: Selection,
    /// Shared by the picks of one row.
    pub label: Arc<Label>,
}

/// The word that a row gives in place of an option, to draw one.
pub const RANDOM: &str = "random";

/// Which option a row picks. If it has none that is allowed, the row is passed over.
#[derive(Clone, Debug, PartialEq)]
pub enum Selection {
    Named(OptionId),
    /// Evenly, one of those of these that are allowed.
    Random(Vec<OptionId>),
}

impl Selection {
    /// All that it can pick.
    pub fn options(&self) -> &[OptionId] {
        match self {
            Selection::Named(option) => std::slice::from_ref(option),
            Selection::Random(options) => options,
        }
    }
}

impl Rows {
    pub fn advisers(&self) -> &[Rows] {
        self.overview.as_ref().map_or(&[], |overview| &overview.advisers)
    }

    /// All that is shown for a member's open pick, or with None for the party's, in order.
    pub fn sights(&self, game: &Game, decider: Option<MemberId>) -> Vec<Sight> {
        let mut sights: Vec<Sight> =
            (0..self.observables.len()).map(|id| Sight::Own(ObservableId(id))).collect();
        let Some(overview) = &self.overview else { return sights };
        let centred = decider.map_or(0, |member| member.0.saturating_sub(MOST_IN_SIGHT / 2));
        let first = centred.min(game.members.len().saturating_sub(MOST_IN_SIGHT));
        let picks = |owner: Option<MemberId>| {
            let is_own = move |it: &&ChoiceId| {
                (game.choices[it.0].kind == ChoiceKind::Party) == owner.is_none()
            };
            self.open.iter().filter(is_own).map(move |&choice| Sight::Pick(owner, choice))
        };
        sights.extend(picks(None));
        for member in game.member_ids().skip(first).take(MOST_IN_SIGHT) {
            let of_others = overview.of_members.iter().filter(|_| decider != Some(member));
            sights.extend(of_others.map(|&id| Sight::Of(member, id)).chain(picks(Some(member))));
        }
        sights.extend((0..overview.advisers.len()).map(Sight::Advice));
        sights
    }

    /// Each row that picks something: one pick, for its `who` and `if`, and all that it selects.
    pub fn one_by_one(&self) -> impl Iterator<Item = (&Pick, Vec<(ChoiceId, &Selection)>)> {
        self.labels.iter().filter_map(|label| {
            let picks = self.by_choice.iter().enumerate().filter_map(|(choice, picks)| {
                let pick = picks.iter().find(|pick| Arc::ptr_eq(&pick.label, label))?;
                Some((pick, (ChoiceId(choice), &pick.selection)))
            });
            let (picks, selections): (Vec<_>, _) = picks.unzip();
            Some((*picks.first()?, selections))
        })
    }

    pub fn names(&self, choice: ChoiceId, option: OptionId) -> bool {
        self.by_choice[choice.0].iter().any(|pick| pick.selection.options().contains(&option))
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
