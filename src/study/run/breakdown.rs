//! Groups runs by one result, to show what the unluckiest have in common: a sheet, a chart and
//! sentences.

use super::charts::highlighted;
use crate::analysis::advice::standing::Standing;
use crate::analysis::breakdown::{Breakdown, Group};
use crate::analysis::results::{Cell, Results};
use crate::answer::chart::{Axis, Chart, HighlightedPlans, Mark, Panel};
use crate::answer::page::Item;
use crate::answer::sheet::{Sheet, row, yes_or_no};
use crate::answer::summary::names;
use crate::answer::words::{amount, capitalised, column_name, counted, percent};
use crate::model::game::ids::{ById, ColumnId, PlanId};
use crate::model::game::{DAYS_COLUMN, Game};

type Breakdowns = ById<PlanId, Breakdown>;

fn span(group: &Group, show: impl Fn(i32) -> String) -> String {
    match group.span {
        [low, high] if low == high => show(low),
        [low, high] => format!("{} to {}", show(low), show(high)),
    }
}

/// "days 17 to 28".
fn group_name(game: &Game, by: ColumnId, group: &Group) -> String {
    let show = |value: i32| match game.is_chance(by) {
        true => yes_or_no(value != 0).to_owned(),
        false => amount(game, by, f64::from(value) / game.heads(by)),
    };
    format!("{} {}", column_name(game, by), span(group, show))
}

pub fn sheet(results: &Results, breakdowns: &Breakdowns) -> Sheet {
    let mut rows = Vec::new();
    for (plan, breakdown) in breakdowns.iter_enumerated() {
        let by = results.scenario.game.column_path(breakdown.by);
        let heads = results.scenario.game.heads(breakdown.by);
        for group in &breakdown.groups {
            let values = span(group, |value| (f64::from(value) / heads).to_string());
            let share = breakdown.share(group);
            for (column, mean) in group.means.iter_enumerated() {
                let [plan, metric, member] = names(results, Cell { plan, column });
                let mut row = row![plan, by.clone(), values.clone(), share, metric, member];
                row.extend(row![mean.value, mean.low, mean.high, group.runs]);
                rows.push(row);
            }
        }
    }
    let header =
        ["plan", "by", "group", "share", "metric", "member", "mean", "ci_low", "ci_high", "runs"];
    Sheet::new("breakdown.csv", header, rows)
}

pub fn sentence(results: &Results, plan: PlanId, breakdown: &Breakdown) -> String {
    const MOST_NAMED: usize = 2;
    let (game, name) = (&results.scenario.game, results.plan_name(plan));
    let Some(group) = breakdown.unluckiest(game) else {
        return format!(
            "With {name}, every run has {}.",
            group_name(game, breakdown.by, &breakdown.groups[0])
        );
    };
    let worst = if breakdown.by == DAYS_COLUMN { "slowest" } else { "unluckiest" };
    let part = match breakdown.share(group) {
        0.17..0.23 => "fifth".to_owned(),
        share => percent(share),
    };
    let contrasts = breakdown.contrasts(game, group).into_iter().take(MOST_NAMED).map(|it| {
        let [within, elsewhere] =
            [it.within, it.elsewhere].map(|mean| amount(game, it.column, mean));
        format!("{within} {}, against {elsewhere}", column_name(game, it.column))
    });
    let traits = match &contrasts.collect::<Vec<_>>()[..] {
        [] => "stands out in no other metric".to_owned(),
        [only] => format!("averages {only} for the rest"),
        [first, second, ..] => format!("averages {first} for the rest, and {second}"),
    };
    format!("With {name}, the {worst} {part} ({}) {traits}.", group_name(game, breakdown.by, group))
}

/// The chart, headed by the `leading` plan's sentence, and a sentence for every plan.
pub fn items(standing: &Standing, breakdowns: &Breakdowns, leading: PlanId) -> Vec<Item> {
    let (results, highlighted) = (&standing.results, highlighted(standing));
    let Some(first) = breakdowns.get(leading) else { return Vec::new() };
    let sentences = breakdowns.iter_enumerated().map(|(plan, it)| sentence(results, plan, it));
    let subtitle = format!(
        "Runs are grouped by {}, and each dot is a group's average. From the first {}.{}",
        column_name(&results.scenario.game, first.by),
        counted(first.runs(), "trajectory"),
        highlighted.omission()
    );
    let panels = panels(results, &highlighted, breakdowns, first.by);
    let (title, across) = (sentence(results, leading, first), panels.len().min(3));
    let chart = Chart::new("breakdown", "breakdown.csv", title, subtitle, panels)
        .with_legend(highlighted.own_legend(&results.scenario));
    vec![Item::List(sentences.collect()), Chart { across, height: 340, ..chart }.into()]
}

/// One for each of the party's metrics that differs between groups, or for `by` if none does.
fn panels(
    results: &Results,
    highlighted: &HighlightedPlans,
    breakdowns: &Breakdowns,
    by: ColumnId,
) -> Vec<Panel> {
    const MOST_PANELS: usize = 30;
    let game = &results.scenario.game;
    let means = |column: ColumnId| {
        highlighted
            .plans
            .iter()
            .flat_map(|&it| &breakdowns[it].groups)
            .map(move |group| group.means[column].value)
    };
    let varies = |&column: &ColumnId| {
        let differ = |[a, b]: &[Group; 2]| a.means[column].value != b.means[column].value;
        let is_defined = means(column).all(f64::is_finite);
        column != by
            && is_defined
            && breakdowns.iter().any(|it| it.groups.array_windows().any(differ))
    };
    let panel = |column: ColumnId| {
        let mut marks = Vec::new();
        for &plan in &highlighted.plans {
            let breakdown = &breakdowns[plan];
            let spot = |group: &Group| (group.means[by].value, group.means[column].value);
            marks.push(highlighted.line(breakdown.groups.iter().map(spot).collect(), plan));
            for group in &breakdown.groups {
                let (name, mean) =
                    (group_name(game, by, group), amount(game, column, spot(group).1));
                let tip = format!("{}, {name}: {mean}", results.plan_name(plan));
                marks.extend([
                    Mark::dot(spot(group), highlighted.ink(plan)),
                    Mark::tip(spot(group), tip),
                ]);
            }
        }
        let y = Axis { title: String::new(), ..Axis::of_column(game, column, means(column)) };
        Panel {
            title: capitalised(&column_name(game, column)),
            x: Axis::of_column(game, by, means(by)),
            y,
            marks,
        }
    };
    let shown: Vec<ColumnId> = game.party_columns().filter(varies).take(MOST_PANELS).collect();
    if shown.is_empty() { vec![panel(by)] } else { shown.into_iter().map(panel).collect() }
}
