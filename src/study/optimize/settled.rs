//! What `respite optimize` can say before it is done.

use super::rows::{ALL_DEFAULTS, in_words};
use crate::analysis::judging::appraisal::Appraisal;
use crate::analysis::judging::goal::Goal;
use crate::answer::options::{self, goal_name};
use crate::answer::page::{Item, Page};
use crate::answer::premises;
use crate::model::game::written::WrittenRow;
use crate::model::scenario::Scenario;

/// The best plan so far for each goal, and the verdicts for the goals that have them.
pub fn page(
    scenario: &Scenario,
    plans: &[(Goal, Vec<WrittenRow>)],
    appraisals: &[Appraisal],
) -> Page {
    let game = &scenario.game;
    let known = if appraisals.is_empty() {
        "No option has been judged yet."
    } else {
        "The verdicts below are final."
    };
    let finding = vec![
        "A plan has been found, but not yet measured, and a better one may follow.".to_owned(),
        known.to_owned(),
    ];
    let mut page = Page { finding, ..premises::page_of(scenario) };
    for (goal, rows) in plans {
        let heading = format!("The best plan so far, for {}", goal_name(game, *goal));
        match rows.is_empty() {
            true => page.add_brief(&heading, [Item::Text(ALL_DEFAULTS.into())]),
            false => page.add_table(
                &heading,
                ["when", "pick"],
                in_words(game, &rows.iter().collect::<Vec<_>>()),
            ),
        }
    }
    page.add_brief("The options", options::verdicts(game, appraisals));
    page
}
