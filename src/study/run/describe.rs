//! The page of `respite run`.

use super::measure::{Example, Run};
use super::question::Question;
use super::{campaign, charts, flow, ledger};
use crate::analysis::results::{Cell, Results};
use crate::answer::key::keyed;
use crate::answer::names::named;
use crate::answer::page::{Item, Page};
use crate::answer::{finding, intents, premises, setbacks, standing, words};
use crate::language::text::grouped;
use crate::model::game::ids::ColumnId;

pub fn brief(run: &Run, question: &Question) -> Page {
    let (standing, results) = (&run.standing, &run.standing.results);
    let mut page = Page {
        finding: Vec::from_iter(campaign::headline(run)),
        basis: words::basis(&results.scenario, results.runs()),
        ..premises::page_of(&results.scenario)
    };
    match page.finding.is_empty() {
        true => page.choices = finding::choices(standing),
        false => {
            page.add_brief("Which to choose", finding::choices(standing).map(Item::from));
            page.notes.push(campaign::TREND_KEY.into());
        }
    }
    finding::add_to(&mut page, standing, question.worth);
    if results.cells().any(|cell| results.of(cell).bin_width > 1) {
        page.basis
            .push_str(" Some results take over 65,536 values, so their percentiles are from bins.");
    }
    page.add("From one adventure to the next", campaign::chart(run).map(Item::from));
    page.add("Cost against effect", charts::effectiveness(standing).map(Item::from));
    page.add_brief("The plans side by side", standing::plans(standing, &question.metrics));
    page.add_keyed("Intents", intents::table(results, &standing.judgements), intents::KEY);
    page.add_next_steps(finding::next_steps(standing, question.worth));
    page.folded()
}

/// What only the HTML page shows.
pub fn add_details(page: &mut Page, run: &Run, breakdown: Vec<Item>, examples: Vec<Example>) {
    let (standing, results) = (&run.standing, &run.standing.results);
    let game = &results.scenario.game;
    let reasons = standing.frontier.iter().flat_map(|frontier| {
        results.plans().map(move |plan| (plan, setbacks::reason(results, &frontier.ranking, plan)))
    });
    let reasons = reasons
        .filter(|(_, reason)| !reason.is_empty())
        .map(|(plan, reason)| format!("{}: {reason}.", named(results.plan_name(plan))));
    page.add("Why the others are not best buys", [Item::List(reasons.collect())]);
    let charts =
        [charts::recovery(standing), Some(charts::outcomes(standing)), Some(charts::timeline(run))];
    page.add("How it goes", charts.into_iter().flatten().map(Item::from));
    page.add("What the unluckiest runs have in common", breakdown);
    if standing.frontier.is_some() {
        page.add("Every metric", means(results, game.party_columns()));
    }
    let mut by_member: Vec<ColumnId> = game
        .columns
        .keys()
        .filter(|&column| game.columns[column].member.is_some() && game.members.len() > 1)
        .collect();
    by_member.sort_by_key(|&column| game.columns[column].member);
    page.add("Each member", means(results, by_member.into_iter()));
    page.add("The flows", flow::chart(run).map(Item::from));
    let ledger = ledger::chart(run).map(|chart| [chart.into(), ledger::table(run).into()]);
    let sources = campaign::sources(run).map(Item::from);
    page.add("Where it all went", sources.into_iter().chain(ledger.into_iter().flatten()));
    let example = |Example { kind, result, log }| {
        let column = game.main_column();
        let (name, result) =
            (words::column_name(game, column), words::amount(game, column, result));
        let title =
            format!("{kind} for {}: {name} {result} (run {})", named(&log.plan), grouped(log.run));
        Item::Log(title, log.into())
    };
    page.add("A typical run and the worst", examples.into_iter().map(example));
    premises::add_premises(page, &results.scenario);
}

/// A table of the columns, with those that never leave 0 named under it instead.
fn means(results: &Results, columns: impl Iterator<Item = ColumnId>) -> Vec<Item> {
    let (zero, shown): (Vec<ColumnId>, Vec<ColumnId>) = columns.partition(|&column| {
        let mut spreads = results.plans().map(|plan| results.of(Cell { plan, column }));
        spreads.all(|spread| (spread.min, spread.max) == (0.0, 0.0))
    });
    let game = &results.scenario.game;
    let zero: Vec<String> = zero.iter().map(|&column| words::column_name(game, column)).collect();
    let table = (!shown.is_empty())
        .then(|| keyed(game, standing::metrics(results, &shown), results.runs()));
    let rest =
        (!zero.is_empty()).then(|| format!("0 in every run of every plan: {}.", zero.join(", ")));
    table.into_iter().flatten().chain(rest.map(Item::Text)).collect()
}
