//! The part of a plan that the search leaves alone: its picks for choices that are not the players'.
//! They are put in a normal form, so that two plans can be compared.

use crate::model::game::ids::{ChoiceId, Offer, OptionId};
use crate::model::game::plan::Plan;
use crate::model::game::written::WrittenRow;
use crate::model::search::Search;

#[derive(PartialEq)]
pub struct FixedRows {
    /// The rows whose pick can vary: by `who`, by `if`, at random, or by the choice's `allowed`.
    pub rows: Vec<WrittenRow>,
    /// The picks that always apply. A choice's first option is its default, so it is left out.
    pub picks: Vec<Offer>,
}

impl FixedRows {
    pub fn of(plan: &Plan, search: &Search) -> Self {
        let mut fixed = FixedRows { rows: Vec::new(), picks: Vec::new() };
        for mut row in WrittenRow::all_of(&plan.rows) {
            let is_wanted = |choice: ChoiceId| {
                !search.choices.contains(&choice)
                    && fixed.picks.iter().all(|it| it.choice != choice)
            };
            row.picks.retain(|pick| is_wanted(pick.choice));
            row.random.retain(|&choice| is_wanted(choice));
            if row.is_unconditional() {
                let is_certain =
                    |pick: &mut Offer| plan.game.choices[pick.choice.0].allowed.is_none();
                fixed.picks.extend(row.picks.extract_if(.., is_certain));
            }
            if !row.is_empty() {
                fixed.rows.push(row);
            }
        }
        fixed.picks.retain(|pick| pick.option != OptionId(0));
        fixed.picks.sort();
        fixed
    }
}
