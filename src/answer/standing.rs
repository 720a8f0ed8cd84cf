//! Tables that set the plans side by side.

use super::key::keyed;
use super::metrics::{self, unit_of_effect};
use super::page::{Item, Table, TableCell};
use super::setbacks::status_name;
use super::words::{between, column_name, keyed_estimate, rounded_up};
use crate::analysis::advice::standing::Standing;
use crate::analysis::results::{Cell, Results};
use crate::model::game::ids::{ColumnId, PlanId};

pub fn mean_cell(results: &Results, cell: Cell) -> TableCell {
    let text = keyed_estimate(&results.scenario.game, cell.column, results.interval(cell));
    TableCell::figure(text, results.of(cell).mean)
}

/// Cost, effect, the risks and the status of each plan, with any `more` columns.
pub fn plans(standing: &Standing, more: &[ColumnId]) -> Vec<Item> {
    let (results, game) = (&standing.results, &standing.results.scenario.game);
    let mut items = keyed(game, plans_table(standing, more), results.runs());
    if let (Some(frontier), Some(Item::Text(key))) = (&standing.frontier, items.last_mut())
        && !frontier.upgrades.is_empty()
    {
        let unit = unit_of_effect(game, frontier.criteria.compare);
        *key += &format!(
            " The last column is the extra that is paid for {unit}, by taking this plan over the next cheaper best buy."
        );
    }
    items
}

fn plans_table(standing: &Standing, more: &[ColumnId]) -> Table {
    let (results, game) = (&standing.results, &standing.results.scenario.game);
    let with_more = |usual: Vec<ColumnId>| -> Vec<ColumnId> {
        usual.iter().chain(more).copied().collect::<indexmap::IndexSet<_>>().into_iter().collect()
    };
    let Some(frontier) = &standing.frontier else {
        let read = game.party_columns().filter(|column| results.columns.contains(column));
        return metrics(results, &with_more(read.collect()));
    };
    let mut columns = game.headline_columns();
    columns.retain(|column| game.party_columns().any(|shown| shown == *column));
    let (columns, compare) = (with_more(columns), frontier.criteria.compare);
    let has_prices = !frontier.upgrades.is_empty();
    let of_plan = |plan: PlanId| {
        let doubt = if standing.doubtful.contains(&plan) { "?" } else { "" };
        let price = frontier.upgrade_to(plan).map_or("".into(), |upgrade| {
            let show = |price| metrics::price(game, compare, price);
            let (value, margin) = (upgrade.price.value, upgrade.price.margin());
            let text = match margin / value {
                _ if margin == 0.0 => show(value),
                ..0.01 => show(value),
                ..0.25 => format!("{} ± {}", show(value), show(rounded_up(margin))),
                _ => format!("uncertain: {}", between(upgrade.price, show)),
            };
            TableCell::figure(text, value)
        });
        let means = columns.iter().map(|&column| mean_cell(results, Cell { plan, column }));
        let status = status_name(&results.scenario, frontier.ranking.statuses[plan]) + doubt;
        let name = results.plan_name(plan).into();
        [name]
            .into_iter()
            .chain(means)
            .chain([status.into()])
            .chain(has_prices.then_some(price))
            .collect()
    };
    let mut order: Vec<PlanId> = results.plans().collect();
    order.sort_by(|&a, &b| results.mean(a, compare.cost).total_cmp(&results.mean(b, compare.cost)));
    let names = columns.iter().map(|&column| column_name(game, column));
    let last = has_prices.then(|| format!("{} costs", unit_of_effect(game, compare)));
    let header = ["plan".to_owned()].into_iter().chain(names).chain(["status".into()]).chain(last);
    Table::new(header, order.into_iter().map(of_plan))
}

/// Means of `columns` for every plan, with whichever are fewer across the top.
pub fn metrics(results: &Results, columns: &[ColumnId]) -> Table {
    let game = &results.scenario.game;
    let plans = || results.plans().map(|plan| results.plan_name(plan).to_owned());
    let names = || columns.iter().map(|&column| column_name(game, column));
    let labelled = |label: String, cells: Vec<Cell>| {
        let means = cells.into_iter().map(|cell| mean_cell(results, cell));
        [label.into()].into_iter().chain(means).collect()
    };
    if results.plan_count() > columns.len() {
        let rows = results.plans().zip(plans()).map(|(plan, name)| {
            labelled(name, columns.iter().map(|&column| Cell { plan, column }).collect())
        });
        return Table::new(["plan".to_owned()].into_iter().chain(names()), rows);
    }
    let rows = names().zip(columns).map(|(name, &column)| {
        labelled(name, results.plans().map(|plan| Cell { plan, column }).collect())
    });
    Table::new(["metric".to_owned()].into_iter().chain(plans()), rows)
}
