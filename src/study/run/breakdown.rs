//! Shows runs grouped by their results: a sheet, a table, a chart and sentences.

use crate::analysis::breakdown::{Breakdown, Group};
use crate::answer::chart::{Axis, Chart, HighlightedPlans, Ink, Mark, Panel};
use crate::answer::names::plan_named;
use crate::answer::page::{Item, Table, TableCell};
use crate::answer::sheet::{Sheet, row, yes_or_no};
use crate::answer::summary::names_in;
use crate::answer::words::{amount, capitalised, column_name, counted, estimate, percent};
use crate::model::game::ids::{ById, ColumnId, PlanId};
use crate::model::game::{DAYS_COLUMN, Game};
use crate::model::scenario::Scenario;

type Breakdowns = ById<PlanId, Breakdown>;

fn span(group: &Group, show: impl Fn(i32) -> String) -> String {
    match group.span {
        [low, high] if low == high => show(low),
        [low, high] => format!("{} to {}", show(low), show(high)),
    }
}

/// "17 to 28".
fn values(game: &Game, by: ColumnId, group: &Group) -> String {
    span(group, |value| match game.is_chance(by) {
        true => yes_or_no(value != 0).to_owned(),
        false => amount(game, by, f64::from(value) / game.heads(by)),
    })
}

/// "days 17 to 28".
fn group_name(game: &Game, by: ColumnId, group: &Group) -> String {
    format!("{} {}", column_name(game, by), values(game, by, group))
}

/// Each of the finest groups, with the column and the group at each level down to it.
fn finest(breakdown: &Breakdown) -> Vec<(&Group, Vec<(ColumnId, &Group)>)> {
    let all = breakdown.groups.iter().flat_map(|group| {
        let first = (breakdown.by, group);
        match breakdown.then {
            None => vec![(group, vec![first])],
            Some(then) => {
                Vec::from_iter(group.parts.iter().map(|part| (part, vec![first, (then, part)])))
            }
        }
    });
    all.collect()
}

pub fn sheet(scenario: &Scenario, breakdowns: &Breakdowns) -> Sheet {
    let (game, mut rows) = (&scenario.game, Vec::new());
    for (plan, breakdown) in breakdowns.iter_enumerated() {
        for (group, levels) in finest(breakdown) {
            let level = |&(by, group): &(ColumnId, &Group)| {
                row![
                    game.column_path(by),
                    span(group, |value| (f64::from(value) / game.heads(by)).to_string())
                ]
            };
            let (first, second) = (level(&levels[0]), levels.get(1).map_or(Vec::new(), level));
            for (column, mean) in group.means.iter_enumerated() {
                let [plan, metric, member] = names_in(scenario, plan, column);
                let figures = row![
                    breakdown.share(group),
                    metric,
                    member,
                    mean.value,
                    mean.low,
                    mean.high,
                    group.runs
                ];
                rows.push([row![plan], first.clone(), figures, second.clone()].concat());
            }
        }
    }
    let second =
        if breakdowns.iter().any(|it| it.then.is_some()) { ",then_by,then_group" } else { "" };
    let header = format!("plan,by,group,share,metric,member,mean,ci_low,ci_high,runs{second}");
    Sheet::new("breakdown.csv", header.split(','), rows)
}

pub fn mean_cell(game: &Game, group: &Group, column: ColumnId) -> TableCell {
    let mean = group.means[column];
    let is_decided = game.is_chance(column) && group.sds[column] == 0.0 && group.runs > 1;
    let text = if is_decided {
        if mean.value == 0.0 { "none" } else { "all" }.into()
    } else {
        estimate(game, column, mean)
    };
    TableCell::figure(text, mean.value)
}

/// Every plan's groups or, if those are too many to read, the `leading` plan's.
pub fn table(
    scenario: &Scenario,
    breakdowns: &Breakdowns,
    columns: &[ColumnId],
    leading: PlanId,
) -> Option<Table> {
    const MOST_ROWS: usize = 64;
    let (game, first) = (&scenario.game, breakdowns.first()?);
    let keys = Vec::from_iter([first.by].into_iter().chain(first.then));
    let columns = || columns.iter().copied().filter(|column| !keys.contains(column));
    let is_short = breakdowns.iter().map(|it| finest(it).len()).sum::<usize>() <= MOST_ROWS;
    let mut rows = Vec::new();
    for (plan, breakdown) in
        breakdowns.iter_enumerated().filter(|(plan, _)| is_short || *plan == leading)
    {
        for (group, levels) in finest(breakdown) {
            let mut row = vec![scenario.plan_name(plan).into()];
            row.extend(
                levels
                    .iter()
                    .map(|&(by, it)| TableCell::figure(values(game, by, it), it.span[0].into())),
            );
            row.push(TableCell::figure(percent(breakdown.share(group)), breakdown.share(group)));
            row.extend(columns().map(|column| mean_cell(game, group, column)));
            rows.push(row);
        }
    }
    let name = |column| column_name(game, column);
    let header = ["plan".into()].into_iter().chain(keys.iter().copied().map(name));
    Some(Table::new(header.chain(["share".into()]).chain(columns().map(name)), rows))
}

/// None if the plan has no runs to speak of.
pub fn sentence(scenario: &Scenario, plan: PlanId, breakdown: &Breakdown) -> Option<String> {
    const MOST_NAMED: usize = 2;
    let (game, name) = (&scenario.game, plan_named(scenario, plan));
    let Some(group) = breakdown.unluckiest(game) else {
        let only = group_name(game, breakdown.by, breakdown.groups.first()?);
        return Some(format!("With {name}, every run has {only}."));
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
    Some(format!(
        "With {name}, the {worst} {part} ({}) {traits}.",
        group_name(game, breakdown.by, group)
    ))
}

/// One line of the chart, through the means of its groups.
struct Line<'a> {
    name: String,
    ink: Ink,
    plan: Option<PlanId>,
    /// Each with the group of the first column that it lies in.
    groups: Vec<(&'a Group, &'a Group)>,
}

/// One for each plan or, with a second column, for each of its groups in the `leading` plan.
fn lines<'a>(
    scenario: &Scenario,
    highlighted: &HighlightedPlans,
    breakdowns: &'a Breakdowns,
    leading: PlanId,
) -> Vec<Line<'a>> {
    let Breakdown { then: Some(then), groups, .. } = &breakdowns[leading] else {
        let of_plan = |&plan: &PlanId| Line {
            name: scenario.plan_name(plan).into(),
            ink: highlighted.ink(plan),
            plan: Some(plan),
            groups: breakdowns[plan].groups.iter().map(|group| (group, group)).collect(),
        };
        return highlighted
            .plans
            .iter()
            .map(of_plan)
            .filter(|line| !line.groups.is_empty())
            .collect();
    };
    let mut parts = Vec::from_iter(
        groups.iter().flat_map(|group| group.parts.iter().map(move |it| (it, group))),
    );
    parts.sort_by_key(|(part, _)| part.span);
    let line = |(nth, groups): (usize, &[(&'a Group, &'a Group)])| Line {
        name: group_name(&scenario.game, *then, groups[0].0),
        ink: Ink::nth(nth),
        plan: None,
        groups: groups.into(),
    };
    parts.chunk_by(|a, b| a.0.span == b.0.span).enumerate().map(line).collect()
}

/// The chart, headed by the `leading` plan's sentence, and a sentence for every plan.
pub fn items(
    scenario: &Scenario,
    highlighted: &HighlightedPlans,
    breakdowns: &Breakdowns,
    leading: PlanId,
) -> Vec<Item> {
    let Some(first) = breakdowns.get(leading) else { return Vec::new() };
    let sentences =
        breakdowns.iter_enumerated().filter_map(|(plan, it)| sentence(scenario, plan, it));
    let (game, lines) = (&scenario.game, lines(scenario, highlighted, breakdowns, leading));
    let whose = match first.then {
        Some(then) => format!(
            " Each line is a group of {}, with {}.",
            column_name(game, then),
            scenario.plan_name(leading)
        ),
        None => highlighted.omission(),
    };
    let subtitle = format!(
        "Runs are grouped by {}, and each dot is a group's average. From {}.{whose}",
        column_name(game, first.by),
        counted(first.runs(), "run"),
    );
    let panels = panels(game, highlighted, &lines, first.by);
    let (title, across) =
        (sentence(scenario, leading, first).unwrap_or_default(), panels.len().min(3));
    let chart = Chart::new("breakdown", "breakdown.csv", title, subtitle, panels)
        .with_legend(lines.into_iter().map(|line| (line.name, line.ink)).collect());
    vec![Item::List(sentences.collect()), Chart { across, height: 340, ..chart }.into()]
}

/// One for each of the party's metrics that differs between groups, or for `by` if none does.
fn panels(game: &Game, highlighted: &HighlightedPlans, lines: &[Line], by: ColumnId) -> Vec<Panel> {
    const MOST_PANELS: usize = 30;
    let means = |column: ColumnId| {
        lines.iter().flat_map(|it| &it.groups).map(move |(it, _)| it.means[column].value)
    };
    let varies = |&column: &ColumnId| {
        let differ = |[a, b]: &[(&Group, _); 2]| a.0.means[column].value != b.0.means[column].value;
        column != by
            && means(column).all(f64::is_finite)
            && lines.iter().any(|it| it.groups.array_windows().any(differ))
    };
    let panel = |column: ColumnId| {
        let (spot, mut marks) =
            (|group: &Group| (group.means[by].value, group.means[column].value), Vec::new());
        for Line { name, ink, plan, groups } in lines {
            let spots = groups.iter().map(|(group, _)| spot(group)).collect();
            marks.push(match plan {
                Some(plan) => highlighted.line(spots, *plan),
                None => Mark::line(spots, *ink),
            });
            for (group, outer) in groups {
                let mean = amount(game, column, spot(group).1);
                let tip = format!("{name}, {}: {mean}", group_name(game, by, outer));
                marks.extend([Mark::dot(spot(group), *ink), Mark::tip(spot(group), tip)]);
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
