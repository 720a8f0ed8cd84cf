//! The part of a plan that the search leaves alone: its picks for choices that are not the players'.

use crate::model::game::ids::{Offer, OptionId};
use crate::model::game::plan::Plan;
use crate::model::game::written::WrittenRow;
use crate::model::search::Search;

#[derive(PartialEq)]
pub struct FixedRows {
    /// The rows with a `who` or an `if`.
    pub rows: Vec<WrittenRow>,
    /// The unconditional picks, other than first options.
    pub picks: Vec<Offer>,
}

impl FixedRows {
    pub fn of(plan: &Plan, search: &Search) -> Self {
        let mut fixed = FixedRows { rows: Vec::new(), picks: Vec::new() };
        for mut row in WrittenRow::all_of(&plan.rows) {
            let is_settled = |pick: &Offer| fixed.picks.iter().any(|it| it.choice == pick.choice);
            row.picks.retain(|pick| !search.choices.contains(&pick.choice) && !is_settled(pick));
            if row.is_unconditional() {
                fixed.picks.extend(row.picks);
            } else if !row.picks.is_empty() {
                fixed.rows.push(row);
            }
        }
        fixed.picks.retain(|pick| pick.option != OptionId(0));
        fixed.picks.sort();
        fixed
    }
}
