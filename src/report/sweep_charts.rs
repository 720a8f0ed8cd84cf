//! The charts of `respite sweep`.

use indexmap::IndexSet;

use super::chart::{Axis, Chart, Ink, Mark, Panel, Spot};
use super::sweep::{PICTURES, TABLES, name};
use super::words::{amount, capitalised, column_name};
use crate::analysis::frontier::Status;
use crate::analysis::interval::Interval;
use crate::model::game::Unit;
use crate::study::grid::{self, Grid};
use crate::study::sweep::Sweep;

pub fn charts(sweep: &Sweep, finding: &str) -> Vec<Chart> {
    let game = &sweep.grid.scenario.game;
    match (sweep.grid.axes.len(), game.compare) {
        (1, _) => vec![curves(sweep, finding)],
        (2, Some(compare)) => vec![
            map(sweep, finding),
            heat(sweep, compare.effect, PICTURES[0]),
            heat(sweep, compare.cost, PICTURES[1]),
        ],
        (2, None) => vec![heat(sweep, game.main_column(), PICTURES[0])],
        _ => Vec::new(),
    }
}

/// An axis with an equal cell for each setting.
pub fn cells(axis: &grid::Axis) -> Axis {
    Axis::of_names(
        axis.path.written(),
        axis.settings.iter().map(|setting| setting.text.text().to_owned()),
    )
}

/// A point's cell, with the first axis across and the second up.
pub fn cell(grid: &Grid, point: usize, ink: Ink) -> Mark {
    let places = grid.places(point);
    let (x, y) = (places[0] as f64, places[1] as f64);
    Mark::Block { from: (x - 0.5, y - 0.5), to: (x + 0.5, y + 0.5), ink }
}

fn curves(sweep: &Sweep, finding: &str) -> Chart {
    let (scenario, axis) = (&sweep.grid.scenario, &sweep.grid.axes[0]);
    let numbers: Vec<f64> =
        axis.settings.iter().filter_map(|setting| setting.number.map(f64::from)).collect();
    let is_scale = axis.is_numeric() && numbers.len() > 2 && numbers.is_sorted();
    let across = |point: usize| if is_scale { numbers[point] } else { point as f64 };
    let unit = if axis.is_money { Unit::Money } else { Unit::Plain };
    let x = if is_scale {
        Axis::new(axis.path.written().into(), &scenario.game, &unit, numbers.iter().copied())
            .whole()
    } else {
        cells(axis)
    };
    let panel = |column: usize| {
        let (mut marks, mut lines, mut heights) = (Vec::new(), Vec::new(), Vec::new());
        for plan in 0..scenario.plans.len() {
            let along = |end: fn(Interval) -> f64| -> Vec<Spot> {
                sweep
                    .grid
                    .points()
                    .map(|point| (across(point), end(sweep.mean(point, plan, column))))
                    .collect()
            };
            let (spots, lows, highs) =
                (along(|mean| mean.value), along(|mean| mean.low), along(|mean| mean.high));
            heights.extend(lows.iter().chain(&highs).chain(&spots).map(|(_, height)| *height));
            marks.push(Mark::Band { lows, highs, ink: Ink::of_plan(plan) });
            let on_frontier = spots
                .iter()
                .zip(&sweep.samples)
                .step_by(spots.len().div_ceil(24))
                .filter(|(_, sample)| sample.statuses.get(plan) == Some(&Status::Frontier));
            let dots: Vec<Mark> =
                on_frontier.map(|(&at, _)| Mark::dot(at, Ink::of_plan(plan))).collect();
            lines.extend([Mark::plan_line(spots, plan)].into_iter().chain(dots));
        }
        marks.extend(lines);
        Panel {
            title: String::new(),
            x: x.clone(),
            y: Axis::of_column(&scenario.game, column, heights),
            marks,
        }
    };
    let compared = scenario.game.compared_columns();
    let others = sweep.columns.iter().filter(|column| {
        !compared.contains(column) && !scenario.game.headline_columns().contains(column)
    });
    let panels = compared.iter().chain(others).take(8).map(|&column| panel(column)).collect();
    let subtitle = "A line is a plan's average and its band the 95% margin. Dots mark where it is on the frontier.";
    Chart::new(PICTURES[0], TABLES[0], finding.into(), subtitle.into(), panels)
        .with_plans(scenario.plans.iter().map(|plan| plan.name.written()))
}

fn grid_panel(sweep: &Sweep, title: &str, ink: impl Fn(usize) -> Ink) -> Panel {
    let grid = &sweep.grid;
    Panel {
        title: title.into(),
        x: cells(&grid.axes[0]),
        y: cells(&grid.axes[1]),
        marks: grid.points().map(|point| cell(grid, point, ink(point))).collect(),
    }
}

fn heat(sweep: &Sweep, column: usize, file: &str) -> Chart {
    // Eight steps of van der Walt and Smith's viridis, from light to dark.
    const SHADES: [u32; 8] =
        [0xfde725, 0xa0da39, 0x4ac16d, 0x1fa187, 0x277f8e, 0x365c8d, 0x46327e, 0x440154];
    const MOST_PANELS: usize = 24;
    let scenario = &sweep.grid.scenario;
    let plans = 0..scenario.plans.len().min(MOST_PANELS);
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
    let panels = plans
        .clone()
        .map(|plan| {
            grid_panel(sweep, name(sweep, plan), |point| {
                shade(sweep.mean(point, plan, column).value)
            })
        })
        .collect();
    let legend =
        SHADES.iter().zip(0..if step > 0.0 { SHADES.len() } else { 1 }).map(|(&shade, index)| {
            (format!("from {}", show(low + step * index as f64)), Ink::from_hex(shade))
        });
    let title = format!(
        "{} runs from {} to {} over the grid",
        capitalised(&column_name(&scenario.game, column)),
        show(low),
        show(high)
    );
    Chart {
        legend: legend.collect(),
        height: 440,
        ..Chart::new(
            file,
            TABLES[0],
            title,
            "Each plan's average at each point. Darker is more.".into(),
            panels,
        )
    }
}

fn map(sweep: &Sweep, finding: &str) -> Chart {
    const MOST_PANELS: usize = 24;
    let plans = &sweep.grid.scenario.plans;
    if sweep.worth.is_some() {
        let winners: IndexSet<usize> =
            sweep.samples.iter().filter_map(|sample| sample.best).collect();
        let panel = grid_panel(sweep, "", |point| {
            sweep.samples[point].best.map_or(Ink::GRID, Ink::of_plan)
        });
        let legend = winners
            .into_iter()
            .map(|plan| (name(sweep, plan).to_owned(), Ink::of_plan(plan)))
            .collect();
        return Chart {
            legend,
            height: 720,
            ..Chart::new(
                PICTURES[2],
                TABLES[1],
                finding.into(),
                "Each point has the colour of its best buy.".into(),
                vec![panel],
            )
        };
    }
    let ink = |plan: usize, point: usize| match &sweep.samples[point] {
        sample if sample.doubtful.contains(&plan) => Ink::of_plan(plan).faded(0.6),
        sample if sample.statuses[plan] == Status::Frontier => Ink::of_plan(plan),
        _ => Ink::GRID,
    };
    let panels = (0..plans.len().min(MOST_PANELS))
        .map(|plan| grid_panel(sweep, name(sweep, plan), |point| ink(plan, point)))
        .collect();
    let subtitle = "A plan is on the frontier where its map is coloured, and off it where grey. Where pale, luck could decide.";
    Chart {
        height: 440,
        ..Chart::new(PICTURES[2], TABLES[1], finding.into(), subtitle.into(), panels)
    }
}
