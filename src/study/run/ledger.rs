//! The table and chart of what each option and rule added to, or took from, the money and one
//! other main value.

use indexmap::{IndexMap, IndexSet};

use super::charts::highlighted;
use super::measure::Run;
use super::time_axis::sample_note;
use crate::analysis::audit::ledger::{Ledger, chief_values, flows_of};
use crate::answer::chart::{Axis, Chart, Mark, Panel};
use crate::answer::names::{named, offer_named};
use crate::answer::page::{Table, TableCell};
use crate::answer::words::in_unit;
use crate::language::text::spoken;
use crate::model::game::ids::{Offer, ValueId};
use crate::model::game::{Game, Unit};

/// What a row of the table or the chart is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source<'a> {
    Offer(Offer),
    Rule(&'a str),
}

impl Source<'_> {
    pub fn name(self, game: &Game) -> String {
        match self {
            Source::Offer(offer) => game.offer_names(offer).join(": "),
            Source::Rule(rule) => rule.to_owned(),
        }
    }

    fn subject(self, game: &Game) -> String {
        match self {
            Source::Offer(offer) => offer_named(game, offer),
            Source::Rule(rule) => format!("The rule {}", named(&spoken(rule))),
        }
    }
}

/// What each source gained and lost of a value. Money goes by option where it has one.
pub fn sources<'a>(
    game: &Game,
    ledger: &'a Ledger,
    value: ValueId,
) -> IndexMap<Source<'a>, [f64; 2]> {
    if game.value(value).unit != Unit::Money {
        let flows = flows_of(&ledger.flows, value).into_iter();
        return flows.map(|(rule, flow)| (Source::Rule(rule), flow)).collect();
    }
    let mut totals: IndexMap<Source, [f64; 2]> = IndexMap::new();
    for share in ledger.shares.iter().filter(|share| share.value == value) {
        let (source, flow) = match share.offer {
            Some(offer) => (Source::Offer(offer), ledger.of_offer(offer, value)),
            None => (Source::Rule(&share.rule), [share.gained, share.lost]),
        };
        totals.insert(source, flow);
    }
    totals
}

pub fn table(run: &Run) -> Table {
    let (results, game) = (&run.standing.results, &run.standing.results.scenario.game);
    let mut rows = Vec::new();
    for value in chief_values(game, &run.ledgers().raw) {
        let figure =
            |amount: f64| TableCell::figure(in_unit(game, &game.value(value).unit, amount), amount);
        for (plan, ledger) in run.ledgers().iter_enumerated() {
            let flows = sources(game, ledger, value).into_iter();
            rows.extend(flows.map(|(source, [gained, lost])| {
                vec![
                    game.value(value).name.text().into(),
                    results.plan_name(plan).into(),
                    source.name(game).as_str().into(),
                    figure(gained),
                    figure(lost),
                ]
            }));
        }
    }
    Table::new(["value", "plan", "option or rule", "gained", "lost"], rows)
}

pub fn chart(run: &Run) -> Option<Chart> {
    run.audited?;
    let (results, game) = (&run.standing.results, &run.standing.results.scenario.game);
    let highlighted = highlighted(&run.standing);
    let (values, plans) = (chief_values(game, &run.ledgers().raw), highlighted.plans.len() as f64);
    let (mut largest, mut most_rows) = (None, 1);
    let mut panel = |value: ValueId| {
        let (name, unit) = (game.value(value).name.text(), &game.value(value).unit);
        let mut rows: IndexSet<Source> = IndexSet::new();
        let (mut marks, mut amounts) = (Vec::new(), vec![0.0]);
        for (place, &plan) in highlighted.plans.iter().enumerate() {
            let (plan_name, ink) = (results.plan_name(plan), highlighted.ink(plan));
            for (source, [gained, lost]) in sources(game, &run.ledgers()[plan], value) {
                let top = rows.insert_full(source).0 as f64 - 0.42 + 0.84 * place as f64 / plans;
                let [more, less] = [gained, lost].map(|amount| in_unit(game, unit, amount));
                let tip =
                    format!("{plan_name}: {} adds {more} and takes {less}", source.name(game));
                marks.extend(Mark::bar((-lost, top), (gained, top + 0.76 / plans), ink, tip));
                amounts.extend([gained, -lost]);
                for (size, verb, shown) in [(lost, "takes", less), (gained, "adds", more)] {
                    if value == values[0] && largest.as_ref().is_none_or(|(most, _)| size > *most) {
                        let title = format!(
                            "{} changes the {name} most: it {verb} {shown} with the plan {}",
                            source.subject(game),
                            named(plan_name)
                        );
                        largest = Some((size, title));
                    }
                }
            }
        }
        most_rows = most_rows.max(rows.len());
        let x = Axis::new("lost (left) and gained (right)".into(), game, unit, amounts);
        let y = Axis::of_rows(rows.into_iter().map(|source| source.name(game)));
        Panel { title: name.into(), x, y, marks }
    };
    let panels = values.iter().map(|&value| panel(value)).collect();
    let title = largest.map_or("No rule changed any value".to_owned(), |(_, title)| title);
    let subtitle = format!(
        "What each option or rule did in one run, on average, over all members. {}{}",
        sample_note(run),
        highlighted.omission()
    );
    let is_split = run.ledgers().iter().flat_map(|it| &it.shares).any(|it| it.offer.is_some());
    let sheet = if is_split { "money.csv" } else { "ledger.csv" };
    Some(
        Chart::new("ledger", sheet, title, subtitle, panels)
            .with_legend(highlighted.own_legend(&results.scenario))
            .with_rows(most_rows, 30 + 16 * plans as u32),
    )
}
