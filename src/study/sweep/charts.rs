//! The charts of `respite sweep`.

use indexmap::{IndexMap, IndexSet};

use super::measure::Sweep;
use super::sheets::PRODUCTS;
use crate::analysis::stats::interval::Interval;
use crate::answer::chart::{Axis, Chart, HighlightedPlans, Ink, Mark, Panel, Spot};
use crate::answer::setbacks::status_name;
use crate::answer::words::{amount, capitalised, column_name, estimate};
use crate::model::game::Unit;
use crate::model::game::ids::{ColumnId, PlanId};
use crate::study::grid::show::{cell, cells, figure_on};

pub fn charts(sweep: &Sweep, finding: &str) -> Vec<Chart> {
    let game = &sweep.grid.scenario.game;
    match (sweep.grid.axes.len(), game.compare) {
        (1, _) => vec![curves(sweep, finding)],
        (2, Some(compare)) => vec![
            map(sweep, finding),
            heat_map(sweep, compare.effect, PRODUCTS.charts[0]),
            heat_map(sweep, compare.cost, PRODUCTS.charts[1]),
        ],
        (2, None) => vec![heat_map(sweep, game.main_column(), PRODUCTS.charts[0])],
        _ => Vec::new(),
    }
}

fn highlighted(sweep: &Sweep) -> HighlightedPlans {
    let is_ever_best =
        |&plan: &PlanId| sweep.samples.iter().any(|sample| sample.is_on_frontier(plan));
    let best: Vec<PlanId> = sweep.grid.scenario.plans.keys().filter(is_ever_best).collect();
    HighlightedPlans::new(&sweep.grid.scenario, &best)
}

fn curves(sweep: &Sweep, finding: &str) -> Chart {
    let (scenario, axis) = (&sweep.grid.scenario, &sweep.grid.axes[0]);
    let highlighted = highlighted(sweep);
    let numbers: Vec<f64> = axis.settings.iter().filter_map(|setting| setting.number).collect();
    let is_scale = axis.is_numeric() && numbers.len() > 2 && numbers.is_sorted();
    let across = |point: usize| if is_scale { numbers[point] } else { point as f64 };
    let unit = if axis.is_money { Unit::Money } else { Unit::Plain };
    let x = if is_scale {
        let scale =
            Axis::new(sweep.grid.label_of(axis), &scenario.game, &unit, numbers.iter().copied());
        if axis.is_whole() { scale.whole() } else { scale }
    } else {
        cells(&sweep.grid, axis)
    };
    let panel = |column: ColumnId| {
        let (mut marks, mut lines, mut heights) = (Vec::new(), Vec::new(), Vec::new());
        for plan in highlighted.drawn() {
            let along = |end: fn(Interval) -> f64| -> Vec<Spot> {
                let spot = |point| (across(point), end(sweep.mean(point, plan, column)));
                sweep.grid.points().map(spot).collect()
            };
            let (spots, lows, highs) =
                (along(|mean| mean.value), along(|mean| mean.low), along(|mean| mean.high));
            heights.extend(lows.iter().chain(&highs).chain(&spots).map(|(_, height)| *height));
            marks.extend(highlighted.contains(plan).then(|| Mark::Band {
                lows,
                highs,
                ink: highlighted.ink(plan),
            }));
            let on_frontier = spots
                .iter()
                .zip(&sweep.samples)
                .step_by(spots.len().div_ceil(24))
                .filter(|(_, sample)| sample.is_on_frontier(plan));
            let dots: Vec<Mark> =
                on_frontier.map(|(&at, _)| Mark::dot(at, highlighted.ink(plan))).collect();
            lines.extend([highlighted.line(spots, plan)].into_iter().chain(dots));
        }
        marks.extend(lines);
        marks.extend(Mark::strips(&sweep.grid.points().map(across).collect::<Vec<_>>(), |point| {
            let figure = |plan| estimate(&scenario.game, column, sweep.mean(point, plan, column));
            let plans = highlighted
                .plans
                .iter()
                .map(|&plan| format!("{}: {}", sweep.name(plan), figure(plan)));
            [format!("Where {}", sweep.grid.describe(point))].into_iter().chain(plans).collect()
        }));
        Panel::untitled(x.clone(), Axis::of_column(&scenario.game, column, heights), marks)
    };
    let compared = scenario.game.compared_columns();
    let others = sweep.columns.iter().filter(|column| {
        !compared.contains(column) && !scenario.game.headline_columns().contains(column)
    });
    let panels = compared.iter().chain(others).take(8).map(|&column| panel(column)).collect();
    let subtitle =
        "A line is a plan's average and its band the 95% margin. Dots mark where it is a best buy.";
    PRODUCTS.chart(finding, subtitle, panels).with_legend(highlighted.legend(scenario))
}

fn grid_panel(sweep: &Sweep, title: &str, look: impl Fn(usize) -> (Ink, String)) -> Panel {
    let grid = &sweep.grid;
    Panel {
        title: title.into(),
        x: cells(grid, &grid.axes[0]),
        y: cells(grid, &grid.axes[1]),
        marks: grid.points().flat_map(|point| cell(grid, point, look(point))).collect(),
    }
}

/// A grid panel for each highlighted plan.
fn plan_panels(sweep: &Sweep, look: impl Fn(PlanId, usize) -> (Ink, String)) -> Vec<Panel> {
    let panel = |plan| grid_panel(sweep, sweep.name(plan), |point| look(plan, point));
    highlighted(sweep).plans.into_iter().map(panel).collect()
}

fn heat_map(sweep: &Sweep, column: ColumnId, name: &'static str) -> Chart {
    // Eight steps of van der Walt and Smith's viridis, from light to dark.
    const SHADES: [u32; 8] =
        [0xfde725, 0xa0da39, 0x4ac16d, 0x1fa187, 0x277f8e, 0x365c8d, 0x46327e, 0x440154];
    let (scenario, highlighted) = (&sweep.grid.scenario, highlighted(sweep));
    let plans = highlighted.plans.iter().copied();
    let means = || {
        plans.clone().flat_map(|plan| {
            sweep.grid.points().map(move |point| sweep.mean(point, plan, column).value)
        })
    };
    let (low, high) =
        (means().fold(f64::INFINITY, f64::min), means().fold(f64::NEG_INFINITY, f64::max));
    let (step, show) =
        ((high - low) / SHADES.len() as f64, |value| amount(&scenario.game, column, value));
    let shade =
        |mean: f64| Ink::from_hex(SHADES[(((mean - low) / step) as usize).min(SHADES.len() - 1)]);
    let look = |plan, point| {
        let mean = sweep.mean(point, plan, column).value;
        (shade(mean), show(mean))
    };
    let mut panels = plan_panels(sweep, look);
    for (panel, plan) in panels.iter_mut().zip(plans.clone()) {
        panel
            .marks
            .extend(sweep.grid.points().map(|it| figure_on(&sweep.grid, it, look(plan, it))));
    }
    let legend =
        SHADES.iter().zip(0..if step > 0.0 { SHADES.len() } else { 1 }).map(|(&shade, index)| {
            (format!("from {}", show(low + step * index as f64)), Ink::from_hex(shade))
        });
    let title = format!(
        "{}: from {} to {} on average",
        capitalised(&column_name(&scenario.game, column)),
        show(low),
        show(high)
    );
    let subtitle = "Each cell is a plan's average, and the key gives the range of each colour."
        .to_owned()
        + &highlighted.omission();
    let chart = Chart::new(name, PRODUCTS.tables[0], title, subtitle, panels);
    Chart { legend: legend.collect(), height: 440, ..chart }
}

/// The best buy at each point or, if no worth was given, where each plan is on the frontier.
fn map(sweep: &Sweep, finding: &str) -> Chart {
    let chart = |subtitle, panels| {
        Chart::new(PRODUCTS.charts[2], PRODUCTS.tables[1], finding.into(), subtitle, panels)
    };
    if sweep.worth.is_some() {
        let sole =
            sweep.samples.iter().filter_map(|it| it.best.first().filter(|_| it.best.len() == 1));
        let winners: Vec<PlanId> = sole.copied().collect::<IndexSet<_>>().into_iter().collect();
        let is_crowded = highlighted(sweep).plans.len() < sweep.grid.scenario.plans.len();
        let look = |point: usize| match sweep.samples[point].best[..] {
            [] => ("no plan works", Ink::GRID),
            [best] if is_crowded => {
                (sweep.name(best), Ink::nth(winners.iter().take_while(|it| **it != best).count()))
            }
            [best] => (sweep.name(best), Ink::of_plan(best)),
            _ => ("a tie", Ink::QUIET),
        };
        let panel = grid_panel(sweep, "", |point| (look(point).1, sweep.best_buy(point)));
        let legend: IndexMap<&str, Ink> = sweep.grid.points().map(look).collect();
        let legend = legend.into_iter().map(|(name, ink)| (name.to_owned(), ink)).collect();
        let subtitle = "Each point has the colour of its best buy.".to_owned();
        return Chart { legend, height: 720, ..chart(subtitle, vec![panel]) };
    }
    let highlighted = highlighted(sweep);
    let ink = |plan: PlanId, point: usize| match &sweep.samples[point] {
        sample if sample.doubtful.contains(&plan) => highlighted.ink(plan).faded(0.6),
        sample if sample.is_on_frontier(plan) => highlighted.ink(plan),
        _ => Ink::GRID,
    };
    let panels = plan_panels(sweep, |plan, point| {
        (ink(plan, point), status_name(&sweep.grid.scenario, sweep.samples[point].statuses[plan]))
    });
    let subtitle = "A plan is a best buy where its map is coloured, and not where it is grey. Where the colour is weak, luck could decide.";
    Chart { height: 440, ..chart(subtitle.to_owned() + &highlighted.omission(), panels) }
}
