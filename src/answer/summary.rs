//! The rows of figures that several sheets share.

use super::sheet::{Field, Sheet, row, yes_or_no};
use crate::analysis::results::{Cell, Results};
use crate::analysis::stats::interval::Interval;
use crate::model::game::ids::{ColumnId, PlanId};
use crate::model::scenario::Scenario;

/// `plan`, `metric` and `member`.
pub fn names(results: &Results, cell: Cell) -> [&str; 3] {
    names_in(&results.scenario, cell.plan, cell.column)
}

pub fn names_in(scenario: &Scenario, plan: PlanId, column: ColumnId) -> [&str; 3] {
    let game = &scenario.game;
    let member = game.member_name(game.columns[column].member);
    [scenario.plan_name(plan), game.metric_of(column).name.text(), member]
}

pub fn named(results: &Results, cell: Cell) -> Vec<Field<'_>> {
    names(results, cell).map(Field::from).into()
}

pub fn ends<'a>(interval: Interval) -> Vec<Field<'a>> {
    row![interval.value, interval.low, interval.high]
}

/// `best` and `tied`, from the best buy and those that tie with it. Blank if no worth was given.
pub fn best_and_tied<'a>(contenders: Option<&[PlanId]>, plan: PlanId) -> Vec<Field<'a>> {
    let best = contenders.map(|all| yes_or_no(all.first() == Some(&plan)));
    row![best, contenders.map(|all| yes_or_no(all.len() > 1 && all.contains(&plan)))]
}

pub const SUMMARY: [&str; 17] = [
    "plan",
    "metric",
    "member",
    "unit",
    "runs",
    "mean",
    "sd",
    "ci_low",
    "ci_high",
    "min",
    "p5",
    "p25",
    "p50",
    "p75",
    "p95",
    "max",
    "bin_width",
];

fn summary_row(results: &Results, cell: Cell) -> Vec<Field<'_>> {
    let (spread, interval) = (results.of(cell), results.interval(cell));
    let unit = results.scenario.game.metric_of(cell.column).unit.name();
    let mut fields = named(results, cell);
    let is_ratio = results.scenario.game.is_ratio(cell.column);
    let sd = (!is_ratio).then_some(spread.sd);
    fields.extend(row![unit, results.runs(), spread.mean, sd, interval.low, interval.high]);
    let percentiles = [0.05, 0.25, 0.5, 0.75, 0.95].map(|share| spread.percentile(share));
    fields
        .extend([spread.min].into_iter().chain(percentiles).chain([spread.max]).map(Field::exact));
    fields.push((!is_ratio).then_some(u64::from(spread.bin_width)).into());
    fields
}

pub fn summary_of(results: &Results, cells: impl Iterator<Item = Cell>) -> Sheet {
    let rows = cells.map(|cell| summary_row(results, cell));
    Sheet::new("summary.csv", SUMMARY, rows).printed_as("summary")
}
