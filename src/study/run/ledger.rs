//! The table and chart of what each rule added to, or took from, the money and one other main
//! value.

use indexmap::IndexSet;

use super::charts::highlighted;
use super::measure::Run;
use super::time_axis::sample_note;
use crate::analysis::audit::ledger::{chief_values, flows_of};
use crate::answer::chart::{Axis, Chart, Mark, Panel};
use crate::answer::page::{Table, TableCell};
use crate::answer::words::in_unit;
use crate::model::game::ids::ValueId;

pub fn table(run: &Run) -> Table {
    let (results, game) = (&run.standing.results, &run.standing.results.scenario.game);
    let mut rows = Vec::new();
    for value in chief_values(game, &run.ledgers().raw) {
        let figure =
            |amount: f64| TableCell::figure(in_unit(game, &game.value(value).unit, amount), amount);
        for (plan, ledger) in run.ledgers().iter_enumerated() {
            let flows = flows_of(&ledger.flows, value).into_iter();
            rows.extend(flows.map(|(rule, [gained, lost])| {
                vec![
                    game.value(value).name.text().into(),
                    results.plan_name(plan).into(),
                    rule.into(),
                    figure(gained),
                    figure(lost),
                ]
            }));
        }
    }
    Table::new(["value", "plan", "rule", "gained", "lost"], rows)
}

pub fn chart(run: &Run) -> Option<Chart> {
    run.audited?;
    let (results, game) = (&run.standing.results, &run.standing.results.scenario.game);
    let highlighted = highlighted(&run.standing);
    let (values, plans) = (chief_values(game, &run.ledgers().raw), highlighted.plans.len() as f64);
    let (mut largest, mut most_rows) = (None, 1);
    let mut panel = |value: ValueId| {
        let (name, unit) = (game.value(value).name.text(), &game.value(value).unit);
        let mut rules: IndexSet<&str> = IndexSet::new();
        let (mut marks, mut amounts) = (Vec::new(), vec![0.0]);
        for (place, &plan) in highlighted.plans.iter().enumerate() {
            let (plan_name, ink) = (results.plan_name(plan), highlighted.ink(plan));
            for (rule, [gained, lost]) in flows_of(&run.ledgers()[plan].flows, value) {
                let top = rules.insert_full(rule).0 as f64 - 0.42 + 0.84 * place as f64 / plans;
                let [more, less] = [gained, lost].map(|amount| in_unit(game, unit, amount));
                let tip = format!("{plan_name}: {rule} adds {more} and takes {less}");
                marks.extend(Mark::bar((-lost, top), (gained, top + 0.76 / plans), ink, tip));
                amounts.extend([gained, -lost]);
                for (size, verb, shown) in [(lost, "takes", less), (gained, "adds", more)] {
                    if value == values[0] && largest.as_ref().is_none_or(|(most, _)| size > *most) {
                        let title = format!(
                            "The rule {rule} moves {name} most: it {verb} {shown} with {plan_name}"
                        );
                        largest = Some((size, title));
                    }
                }
            }
        }
        most_rows = most_rows.max(rules.len());
        let x = Axis::new("lost (left) and gained (right)".into(), game, unit, amounts);
        let y = Axis::of_rows(rules.into_iter().map(Into::into));
        Panel { title: name.into(), x, y, marks }
    };
    let panels = values.iter().map(|&value| panel(value)).collect();
    let title = largest.map_or("No rule changed any value".to_owned(), |(_, title)| title);
    let subtitle = format!(
        "What each rule did in one trajectory, on average, over all members. {}{}",
        sample_note(run),
        highlighted.omission()
    );
    Some(
        Chart::new("ledger", "ledger.csv", title, subtitle, panels)
            .with_legend(highlighted.own_legend(&results.scenario))
            .with_rows(most_rows, 30 + 16 * plans as u32),
    )
}
