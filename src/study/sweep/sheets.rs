//! The sheets of `respite sweep`.

use super::measure::Sweep;
use crate::answer::Products;
use crate::answer::sheet::{Field, Sheet, apart, row, yes_or_no};
use crate::answer::summary::{SUMMARY, best_and_tied};
use crate::study::grid::show::{fields, sheet_by_point};

pub const PRODUCTS: Products = Products {
    command: "sweep",
    tables: &["sweep.csv", "frontier.csv", "pivot.csv"],
    charts: &["sweep", "sweep-cost", "frontier"],
};

pub fn all(sweep: &Sweep) -> Vec<Sheet> {
    let (grid, samples) = (&sweep.grid, || sweep.samples.iter().enumerate());
    let summaries = samples()
        .flat_map(|(point, sample)| sample.summary.rows().map(move |fields| (point, fields)));
    let statuses = samples().flat_map(|(point, sample)| {
        sample.statuses.iter_enumerated().map(move |(plan, status)| {
            let settled = yes_or_no(!sample.doubtful.contains(&plan));
            let best = best_and_tied(sweep.worth.map(|_| &sample.best[..]), plan);
            (point, [row![sweep.name(plan), status.name(), settled], best].concat())
        })
    });
    let frontier = ["plan", "status", "settled", "best", "tied"];
    let long = [
        sheet_by_point(grid, PRODUCTS.tables[0], &SUMMARY, summaries).printed_as("sweep"),
        sheet_by_point(grid, PRODUCTS.tables[1], &frontier, statuses).printed_as("frontier"),
    ];
    long.into_iter().chain(pivot(sweep)).collect()
}

/// For each plan and metric, a block of means with the first axis down and the second across.
fn pivot(sweep: &Sweep) -> Option<Sheet> {
    const OWN: [&str; 3] = ["plan", "metric", "member"];
    let [down, across] = &sweep.grid.axes[..] else { return None };
    let (scenario, width) = (&sweep.grid.scenario, across.settings.len());
    let headings = across.settings.iter();
    let headings = headings.map(|it| format!("{} = {}", across.path.written(), it.text.text()));
    let header = OWN.map(String::from).into_iter();
    let header = header.chain([apart(down.path.written().into(), &OWN, " (varied)")]);
    let (game, settings, mut rows) = (&scenario.game, fields(down), Vec::new());
    for plan in scenario.plans.keys() {
        for &column in sweep.columns.iter() {
            let (metric, member) = (game.metric_of(column), game.columns[column].member);
            for (place, setting) in settings.iter().enumerate() {
                let mut row = row![
                    sweep.name(plan),
                    metric.name.text(),
                    game.member_name(member),
                    setting.clone()
                ];
                let points = place * width..(place + 1) * width;
                row.extend(points.map(|point| Field::from(sweep.mean(point, plan, column).value)));
                rows.push(row);
            }
        }
    }
    Some(Sheet::new(PRODUCTS.tables[2], header.chain(headings), rows))
}
