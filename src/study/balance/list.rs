//! A list of prices in words, for the answer and while the search goes on.

use super::knob::{Knob, List};
use super::problem::Problem;
use super::proposal::Proposal;
use crate::answer::page::{Page, Table, TableCell};
use crate::answer::premises;
use crate::answer::words::counted;

/// Of a longer list, only the changes are shown.
const MOST_LISTED: usize = 24;

/// "price" where all that may change is money, and otherwise "value".
pub fn noun(problem: &Problem) -> &'static str {
    if problem.knobs.iter().all(|knob| knob.is_price) { "price" } else { "value" }
}

/// "8p to 12p", or the one value.
pub fn range(knob: &Knob, [low, high]: [usize; 2]) -> String {
    if low == high {
        format!("only {}", knob.text(low))
    } else {
        format!("{} to {}", knob.text(low), knob.text(high))
    }
}

/// The knobs to show: all of a short list, and only the changes of a long one.
pub fn shown(problem: &Problem, list: &List) -> Vec<usize> {
    let is_shown =
        |&index: &usize| list.len() <= MOST_LISTED || list[index] != problem.knobs[index].today;
    (0..list.len()).filter(is_shown).collect()
}

pub fn price_table(problem: &Problem, list: &List, ranges: &[[usize; 2]]) -> Table {
    let has_changes = problem.changed(list).count() > 0;
    let row = |index: usize| {
        let knob = &problem.knobs[index];
        let cell = |place| TableCell::figure(knob.text(place).into(), knob.positions[place]);
        let new = if list[index] == knob.today { "".into() } else { cell(list[index]) };
        let room = ranges.get(index).map(|&ends| range(knob, ends).into());
        [problem.knob_label(knob).into(), cell(knob.today)]
            .into_iter()
            .chain(has_changes.then_some(new))
            .chain(room)
            .collect()
    };
    let header = ["what", "today"]
        .into_iter()
        .chain(has_changes.then_some("new"))
        .chain((!ranges.is_empty()).then_some("found to work"));
    Table::new(header, shown(problem, list).into_iter().map(row))
}

pub fn progress_line(problem: &Problem, best: &Proposal) -> String {
    match best.miss == 0.0 {
        true => format!(
            "Seeking a nearer list. Best so far: {}",
            counted(best.changes, &format!("new {}", noun(problem)))
        ),
        false => "Seeking a list that works".into(),
    }
}

/// What can be said before the search is done.
pub fn provisional(problem: &Problem, best: &Proposal) -> Page {
    let sentence = match best.miss == 0.0 {
        true => "This list seems to work, but has not been confirmed, and a nearer one may follow.",
        false => "No list has worked yet. This one comes nearest.",
    };
    let mut page = Page { finding: vec![sentence.into()], ..premises::page_of(&problem.scenario) };
    page.add_brief("The best list so far", [price_table(problem, &best.list, &[]).into()]);
    page
}
